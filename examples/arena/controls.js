// The game's own part of an input, which the players and the rules share.

/** @import { Vector } from "../../crates/net/viewer/client.js" */

/** The first of the game's buttons: J in the viewer. */
export const FIRE = 4;

/** @param {Vector} direction */
export function encodeAim([x, y]) {
  const payload = Buffer.alloc(4);
  payload.writeFloatLE(Math.atan2(y, x));
  return payload;
}

/**
 * @param {string} base64 From a player, so it may be anything.
 * @returns {Vector | null} Of length 1.
 */
export function decodeAim(base64) {
  const payload = Buffer.from(base64, "base64");
  const angle = payload.length === 4 ? payload.readFloatLE() : NaN;
  return Number.isFinite(angle) ? [Math.cos(angle), Math.sin(angle)] : null;
}
