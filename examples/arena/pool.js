// What each room is made from: walls, cover and crates, seen from above, and the same from either end.

import { SIZE, TICK_RATE } from "./common.js";

/** @import { Vector } from "jostle" */

const [WIDTH, HEIGHT] = SIZE;

/**
 * @param {Vector} point
 * @returns {Vector}
 */
const opposite = ([x, y]) => [WIDTH - x, HEIGHT - y];

/** @type {Vector[]} */
const BASE = [[2.5, 4], [2.5, 10], [2.5, 16], [2.5, 22]];
/** Where each team starts. */
export const SPAWNS = [BASE, BASE.map(opposite)];

/** @type {{center: Vector, size: Vector}[]} */
const WALLS = [
  { center: [WIDTH / 2, -0.5], size: [WIDTH + 2, 1] },
  { center: [-0.5, HEIGHT / 2], size: [1, HEIGHT] },
  { center: [6.5, 13], size: [1, 8] },
  { center: [8, 4], size: [1, 3] },
  { center: [8, 22], size: [1, 3] },
  { center: [15, 18.5], size: [5, 1] },
  { center: [14.5, 8.5], size: [2, 2] },
  { center: [22, 4.5], size: [1, 4] },
];
/** @type {Vector[]} */
const CRATES = [[12, 13], [17, 23], [18.5, 8], [22, 17.5]];

export const pool = {
  settings: {
    max_players: 8,
    needs_backend: true,
    end_when_empty: 5,
    linger: 10,
    history: 60,
    update_rate: 30,
    player: { size: [1, 1] },
    movement: { speed: 9, acceleration: 90, air_acceleration: 0, jump_speed: 0 },
    view: [2 * WIDTH + 4, 2 * HEIGHT + 4],
  },
  scene: {
    format: 1,
    tick_rate: TICK_RATE,
    bodies: [
      { kind: "static", center: [WIDTH / 2, HEIGHT / 2], size: [3, 3] },
      ...WALLS.flatMap(({ center, size }) => [center, opposite(center)].map((at) => ({ kind: "static", center: at, size }))),
      ...CRATES.flatMap((at) => [at, opposite(at)]).map((center) => ({ center, size: [1.6, 1.6], mass: 1.5, damping: 6 })),
    ],
  },
};
