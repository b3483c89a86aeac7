import { init } from "jostle";

import { horde } from "./horde.js";
import { Input } from "./input.js";
import { platformer } from "./platformer.js";
import { stress } from "./stress.js";
import { View } from "./view.js";

/**
 * @typedef {object} Game
 * @property {import("jostle").World} world
 * @property {import("jostle").Box} frame The part of the world that is shown.
 * @property {string} controls
 * @property {(input: Input) => void} beforeStep
 * @property {() => void} [afterStep]
 * @property {(view: View) => void} draw
 * @property {() => string} score
 */

// A machine that cannot keep up plays in slow motion, rather than falling ever further behind.
const MOST_TICKS_A_FRAME = 3;

const element = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const boxCount = /** @type {HTMLSelectElement} */ (element("select"));
const view = new View(/** @type {HTMLCanvasElement} */ (element("canvas")));
const input = new Input(view);

/** @type {Record<string, () => Game>} */
const GAMES = { "#platformer": platformer, "#horde": horde, "#stress": () => stress(Number(boxCount.value)) };

/** @type {Game} */
let game;
let [owedTicks, lastFrameMs, stepMs] = [0, 0, 0];

function start() {
  const hash = location.hash in GAMES ? location.hash : "#platformer";
  game?.world.close();
  game = GAMES[hash]();
  input.forgetPresses();
  for (const tab of document.querySelectorAll("a")) tab.ariaCurrent = String(tab.hash === hash);
  boxCount.hidden = hash !== "#stress";
  element("#controls").textContent = `${game.controls} · R: restart`;
}

function tick() {
  if (input.pressed("KeyR")) start();
  game.beforeStep(input);
  input.forgetPresses();
  const startMs = performance.now();
  game.world.step();
  // An average, as a browser's clock is too coarse for one step.
  stepMs += (performance.now() - startMs - stepMs) / Math.min(game.world.tick, 30);
  game.afterStep?.();
}

/** @param {number} nowMs */
function playFrame(nowMs) {
  owedTicks = Math.min(owedTicks + ((nowMs - lastFrameMs) / 1000) * game.world.tickRate, MOST_TICKS_A_FRAME);
  lastFrameMs = nowMs;
  for (; owedTicks >= 1; owedTicks--) tick();

  view.begin(game.frame, owedTicks);
  game.draw(view);
  const bodies = game.world.bodyCount.toLocaleString("en");
  element("#score").textContent = game.score();
  element("#cost").textContent = `${bodies} bodies · ${stepMs.toFixed(2)} ms a step`;
  requestAnimationFrame(playFrame);
}

await init();
start();
addEventListener("hashchange", start);
boxCount.addEventListener("change", start);
requestAnimationFrame(playFrame);
