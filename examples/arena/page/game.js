// Joins a match, and turns keys into inputs and frames into pictures.

import { Look, PredictedClient, init } from "jostle";
import { CLOAK, FIRE, RANGE, RELOAD_TICKS, TICK_RATE, centerOf, clearFraction, encodeAim, towards } from "../common.js";
import { Picture } from "./draw.js";
import * as hud from "./hud.js";

/** @import { Vector } from "jostle" */
/** @import { Record } from "../common.js" */
/** @import { Figure } from "./draw.js" */

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const nameField = /** @type {HTMLInputElement} */ (document.querySelector("#name"));
const picture = new Picture(canvas);
const loaded = init();

/** @type {Set<string>} */
const keys = new Set();
/** @type {PredictedClient | undefined} */
let game;
/** In the canvas's pixels. @type {Vector} */
let mouse = [canvas.clientWidth / 2, canvas.clientHeight / 2];
let [isFiring, hasClicked, reloadedAt, trouble] = [false, false, 0, ""];

async function join() {
  // The same secret gets the same seat, so a reload goes on with the match.
  const secret = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
  const visitor = sessionStorage.getItem("visitor") ?? secret.join("");
  sessionStorage.setItem("visitor", visitor);
  sessionStorage.setItem("name", nameField.value);
  const [response] = await Promise.all([fetch(`join/${visitor}`, { method: "POST" }), loaded]);
  const { room, token } = await response.json();
  game = new PredictedClient(location.href, room, {
    token,
    name: nameField.value,
    onWelcome: () => (trouble = ""),
    onMessage: hear,
    onClose: ({ reason, retrying }) => (retrying ? (trouble = "Reconnecting…") : showForm(reason)),
  });
}

/** @param {string} why */
function showForm(why) {
  [game, form.hidden] = [undefined, false];
  hud.showBanner("");
  hud.announce([why || "The connection was lost."]);
}

/** @param {number | undefined} player @returns {Record | undefined} */
const recordOf = (player) => /** @type {Record | undefined} */ (game?.client.data.players.get(player ?? 0));
const ownId = () => game?.client.welcome?.player?.id;

/** @param {any} message */
function hear({ shot, frag }) {
  // The player's own shots were drawn as they were fired.
  if (shot && shot.by !== ownId()) picture.addTracer(shot.from, shot.to, shot.team);
  if (shot?.hit) picture.addBurst(shot.to, 1 - shot.team, 8);
  if (shot?.hit && shot.hit === ownId()) picture.flash();
  const [victor, victim] = [recordOf(frag?.by), recordOf(frag?.of)];
  if (!victor || !victim) return;
  picture.addBurst(frag.at, victim.team, 30);
  hud.announce([victor, " got ", victim]);
}

/** @param {Vector} [aim] Given, it fires. */
function press(aim) {
  const held = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => keys.has(code)));
  game?.press({
    direction: [held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft"), held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp")],
    buttons: aim ? FIRE : CLOAK * held("Space"),
    payload: aim && encodeAim(aim),
  });
}

function frame() {
  requestAnimationFrame(frame);
  if (!game) return picture.draw([], [], null);
  const { data, own, tick } = game.client;
  const bodies = game.frame();
  const cover = bodies.filter(({ look }) => !(look & Look.PLAYER));
  /** @type {Figure[]} */
  const figures = bodies.flatMap((body) => {
    const record = recordOf(data.playerOf.get(body.id));
    return record ? [{ ...body, ...record, isOwn: body.id === own?.body }] : [];
  });
  const [self, aim] = [figures.find(({ isOwn }) => isOwn), picture.toWorld(mouse)];

  if (self && (isFiring || hasClicked) && performance.now() >= reloadedAt && data.room.winner === undefined) {
    [reloadedAt, hasClicked] = [performance.now() + (1000 * RELOAD_TICKS) / TICK_RATE, false];
    const [from, rivals] = [centerOf(self), figures.filter(({ team }) => team !== self.team)];
    const reach = RANGE * clearFraction(from, towards(from, aim, RANGE), [...cover, ...rivals]);
    picture.addTracer(from, towards(from, aim, reach), self.team);
    press(aim);
  }
  hasClicked &&= self !== undefined;
  press();
  picture.draw(cover, figures, aim);
  hud.show(data, ownId(), tick, trouble);
  hud.showLead(game.predictor?.lead ?? 0);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  form.hidden = true;
  join().catch(() => showForm("The server cannot be reached."));
});
addEventListener("keydown", (event) => {
  if (!game) return;
  if (/^(Space|Arrow)/.test(event.code)) event.preventDefault();
  keys.add(event.code);
  press();
});
addEventListener("keyup", ({ code }) => (keys.delete(code), press()));
addEventListener("blur", () => (keys.clear(), (isFiring = false), press()));
addEventListener("pointermove", ({ clientX, clientY }) => {
  const { left, top } = canvas.getBoundingClientRect();
  mouse = [clientX - left, clientY - top];
});
canvas.addEventListener("pointerdown", () => (isFiring = hasClicked = true));
addEventListener("pointerup", () => (isFiring = false));

nameField.value = sessionStorage.getItem("name") ?? "";
if (sessionStorage.getItem("visitor")) form.requestSubmit();
frame();
