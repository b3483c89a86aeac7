// What the page, the rules and the bots agree on.

/** @import { Vector } from "jostle" */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/**
 * The data on a player. Only their own team sees the two ticks of the cloak.
 * @typedef {{name: string, team: number, health: number, frags: number, deaths: number, backAt: number,
 *   cloakedUntil?: number, cloakReadyAt?: number}} Record
 */

export const FIRE = 4;
export const CLOAK = 8;

export const SIZE = /** @type {Vector} */ ([44, 26]);
export const TICK_RATE = 60;
export const TEAMS = ["Blue", "Orange"];
export const HEALTH = 3;
export const RANGE = 24;
export const RELOAD_TICKS = 18;
export const CLOAK_TICKS = 4 * TICK_RATE;
export const CLOAK_REST_TICKS = 7 * TICK_RATE;

/**
 * An input's payload is the point that its player aims at. Unlike a direction, that stays true if the shooter is a little
 * further on when the shot is fired.
 * @param {Vector} point
 */
export function encodeAim([x, y]) {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat32(0, x);
  view.setFloat32(4, y);
  return new Uint8Array(view.buffer);
}

/**
 * @param {Uint8Array} payload
 * @returns {Vector | null}
 */
export function decodeAim(payload) {
  if (payload.length !== 8) return null;
  const view = new DataView(payload.buffer, payload.byteOffset);
  const [x, y] = [view.getFloat32(0), view.getFloat32(4)];
  return Number.isFinite(x + y) ? [x, y] : null;
}

/**
 * @param {Box} box
 * @returns {Vector}
 */
export const centerOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/**
 * The point at a distance from `from`, on the way through `through`.
 * @param {Vector} from
 * @param {Vector} through
 * @param {number} distance
 * @returns {Vector}
 */
export function towards([x, y], through, distance) {
  const angle = Math.atan2(through[1] - y, through[0] - x);
  return [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
}

/**
 * How far along a line the first of these boxes is, from 0 to 1.
 * @param {Vector} from
 * @param {Vector} to
 * @param {Box[]} boxes
 */
export function clearFraction(from, to, boxes) {
  let nearest = 1;
  for (const { x, y, width, height } of boxes) {
    const [xs, ys] = [[x, x + width], [y, y + height]].map((edges, axis) =>
      edges.map((edge) => (edge - from[axis]) / (to[axis] - from[axis])),
    );
    const enter = Math.max(Math.min(...xs), Math.min(...ys), 0);
    if (enter <= Math.min(Math.max(...xs), Math.max(...ys))) nearest = Math.min(nearest, enter);
  }
  return nearest;
}
