/* global document, addEventListener, requestAnimationFrame */

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { PredictedClient, init, request } from "jostle";
import WebSocket from "ws";
import { launchChromium } from "../../tests/chromium.js";
import { ADMIN_TOKEN, JOSTLE, start, until } from "../../tests/harness.js";
import { CLOAK, FIRE, centerOf, decodeAim, encodeAim } from "./common.js";

await init();

async function startArena(t, ...flags) {
  const started = {};
  // Before the harness kills it, so that it takes its server along.
  t.after(() => started.child?.kill() && once(started.child, "exit"));
  const main = fileURLToPath(new URL("main.js", import.meta.url));
  const settings = { JOSTLE, JOSTLE_ADMIN_TOKEN: ADMIN_TOKEN };
  Object.assign(started, await start(t, process.execPath, [main, "--port", "0", ...flags], settings));
  const [site, server] = started.firstLine.match(/http:\/\/[\d.:]+/g);
  return { site, ask: (method, path, body) => request(server, method, path.split("/"), { token: ADMIN_TOKEN, body }) };
}

/** A player as the page is one, who draws sixty frames a second. */
async function join(t, { site, ask }, name) {
  const { room, token } = await (await fetch(`${site}/join/${randomBytes(16).toString("hex")}`, { method: "POST" })).json();
  const messages = [];
  const game = new PredictedClient(site, room, { token, name, WebSocket, onMessage: (message) => messages.push(message) });
  const frames = setInterval(() => game.frame(), 16);
  t.after(() => (clearInterval(frames), game.client.leave()));
  await until(`${name} predicts`, () => game.predictor?.predictedUpdates > 20);
  const { id } = game.client.welcome.player;
  const place = (min) => ask("POST", `rooms/${room}/commands`, { commands: [{ do: "teleport", body: game.client.own.body, min }] });
  const see = ({ client }) => game.frame().find((body) => body.id === client.own?.body);
  return Object.assign(game, { id, room, messages, place, see, record: () => game.client.data.players.get(id) });
}

for (const lag of [100, 250]) {
  test(`at ${lag} ms, a running shooter who aims true hits a running target`, async (t) => {
    const arena = await startArena(t, "--fill", "0", "--lag", String(lag));
    const [ada, bob] = [await join(t, arena, "Ada"), await join(t, arena, "Bob")];
    const shots = () => ada.messages.filter(({ shot }) => shot);
    for (let count = 1; count <= 8; count++) {
      await until("Bob is alive", () => bob.record().health > 0 && bob.client.own);
      const way = count % 2 ? 1 : -1;
      await Promise.all([ada.place([1, 12.5 - 8 * way]), bob.place([4.5, 12.5 + 8 * way])]);
      await until("Ada sees both in place", () => ada.see(bob)?.y === 12.5 + 8 * way && ada.see(ada).x === 1);
      ada.press({ direction: [0, way] });
      bob.press({ direction: [0, -way] });
      await until("both run, and have all but met", () => way * (ada.see(bob).y - ada.see(ada).y) < 3);
      ada.press({ direction: [0, way], buttons: FIRE, payload: encodeAim(centerOf(ada.see(bob))) });
      for (const player of [ada, bob]) player.press({});
      await until("the shot", () => shots().length === count);
      await until("both stand", () => [ada, bob].every(({ client }) => !client.own?.velocity[1]));
      await until("Bob feels it", () => bob.record().health === (9 - count) % 3 || !shots().at(-1).shot.hit);
    }
    assert.deepEqual(shots().map(({ shot }) => shot.hit), Array(8).fill(bob.id));
    assert.deepEqual(bob.client.data.room.score, [2, 0]);
  });

  test(`at ${lag} ms, a key shows within two frames in Chromium`, async (t) => {
    const { site } = await startArena(t, "--fill", "0", "--lag", String(lag));
    const [browser, errors, counts] = [await launchChromium(), [], []];
    t.after(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(site);
    await page.fill("#name", "<b>Ada</b>");
    await page.click("button");
    await until("it predicts", async () => parseInt((await page.textContent("#lead")).slice(11)) >= lag);
    assert.equal(await page.textContent("#team-0"), "<b>Ada</b> 0/0");

    for (const key of ["s", "w", "s", "w", "s", "w"]) {
      const watch = await page.evaluateHandle(watchForChange);
      await page.keyboard.down(key);
      counts.push(await watch.evaluate(({ frames }) => frames));
      await page.keyboard.up(key);
    }
    t.diagnostic(`frames from a key to its picture: ${counts}`);
    assert.ok(counts.every((count) => count >= 1 && count <= 2), String(counts));
    assert.deepEqual(errors, []);
  });
}

/** In the page: waits for the picture to stand still. `frames` then counts those from the next key to the first that differs. */
async function watchForChange() {
  const canvas = document.querySelector("canvas");
  const pixels = () => canvas.getContext("2d").getImageData(0, 0, canvas.width / 5, canvas.height).data;
  let last = pixels();
  const hasChanged = async () => {
    await new Promise(requestAnimationFrame);
    const before = last;
    return (last = pixels()).some((value, index) => value !== before[index]);
  };
  for (let still = 0; still < 25; ) still = (await hasChanged()) ? 0 : still + 1;
  const count = async () => {
    let frames = 1;
    while (!(await hasChanged())) frames++;
    return frames;
  };
  return { frames: new Promise((resolve) => addEventListener("keydown", resolve, { once: true })).then(count) };
}

test("a cloak hides a player from the other team alone, until they fire", async (t) => {
  const arena = await startArena(t, "--fill", "0");
  const [ada, bob, eve] = [await join(t, arena, "Ada"), await join(t, arena, "Bob"), await join(t, arena, "Eve")];
  assert.deepEqual([ada, bob, eve].map((player) => player.record().team), [0, 1, 0]);
  await bob.place(ada.client.own.min.map((axis) => axis + 1.5));
  const body = ada.client.own.body;
  await until("Bob has a copy of Ada", () => bob.predictor.world.contains(body));

  ada.press({ buttons: CLOAK });
  await until("Bob loses her", () => !bob.see(ada) && !bob.predictor.world.contains(body));
  assert.ok(eve.see(ada) && eve.client.data.players.get(ada.id).cloakedUntil > 0);
  assert.equal(bob.client.data.players.get(ada.id).cloakedUntil, undefined);
  ada.press({ buttons: FIRE, payload: encodeAim([0, 0]) });
  await until("Bob sees her again", () => bob.see(ada));
});

test("bots fill a match and fight, a ninth player gets a new room, and rooms end when their people have gone", async (t) => {
  const arena = await startArena(t);
  const ada = await join(t, arena, "Ada");
  const teams = () => Array.from(ada.client.data.players.values(), ({ team }) => team).sort().join("");
  await until("three against three", () => teams() === "000111");
  await until("a bot hits", () => ada.messages.some(({ shot }) => shot?.hit));

  const players = [ada];
  while (players.length < 9) players.push(await join(t, arena, `Player ${players.length}`));
  assert.deepEqual(players.map(({ room }) => room === ada.room), [...Array(8).fill(true), false]);
  assert.equal(teams(), "00001111");
  for (const { client } of players) client.leave();
  await until("no room is left", async () => (await arena.ask("GET", "rooms")).rooms.length === 0);
});

test("rubbish is no aim", () => {
  assert.deepEqual(decodeAim(encodeAim([5, -1.5])), [5, -1.5]);
  for (const payload of [new Uint8Array(3), encodeAim([NaN, 0]), encodeAim([0, Infinity])]) assert.equal(decodeAim(payload), null);
});
