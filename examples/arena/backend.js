// The backend WebSocket, with a promise for each batch.

import WebSocket from "ws";

/** @import { Vector } from "../../crates/net/viewer/client.js" */
/** @typedef {{id: number, body: number, name: string | null}} Player */
/** @typedef {{player: number, tick: number, direction: Vector, buttons: number, payload: string}} Input */
/** @typedef {{tick: number, players: Player[], state: any}} Welcome */
/**
 * @typedef {{tick: number, joins: Player[], respawns: Player[], leaves: number[], inputs: Input[],
 *   moved: {body: number, min: Vector}[]}} Tick
 */
/**
 * @typedef {{commands?: object[], as_of?: number, messages?: {to?: number, data: unknown}[], state?: unknown}} Batch
 */
/** @typedef {(batch: Batch) => Promise<any[] | null>} Send It gives the answers, or `null` for a refusal. */

/**
 * Owns a room's rules for as long as the socket lasts.
 * @param {string} server
 * @param {string} room
 * @param {string | undefined} token
 * @param {(welcome: Welcome, send: Send) => {tick(tick: Tick): void}} startRules
 * @returns {Promise<string>} Why it closed.
 */
export function ownRoom(server, room, token, startRules) {
  const url = new URL(`v1/rooms/${room}/backend`, server).href.replace(/^http/, "ws");
  const socket = new WebSocket(url, { headers: token ? { Authorization: `Bearer ${token}` } : {} });
  /** @type {Map<number, (answers: any[] | null) => void>} */
  const unanswered = new Map();
  let lastId = 0;
  /** @type {ReturnType<typeof startRules>} */
  let rules;

  /** @type {Send} */
  const send = (batch) =>
    new Promise((resolve) => {
      unanswered.set(++lastId, resolve);
      socket.send(JSON.stringify({ type: "batch", id: lastId, ...batch }));
    });

  socket.on("open", () => socket.send(JSON.stringify({ type: "own" })));
  socket.on("message", (text) => {
    const message = JSON.parse(String(text));
    if (message.type === "welcome") rules = startRules(message, send);
    if (message.type === "tick") rules.tick(message);
    // The room runs on while a batch is on its way, so a body in it may be gone. That is no reason to stop.
    if (message.type === "refused") console.error(`refused: ${message.error}`);
    if (message.type === "done" || message.type === "refused") {
      unanswered.get(message.id)?.(message.answers ?? null);
      unanswered.delete(message.id);
    }
  });
  return new Promise((resolve, reject) => {
    socket.on("error", reject);
    socket.on("close", (code, reason) => resolve(`${code} ${reason}`));
  });
}
