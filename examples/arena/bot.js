// A player that roams and shoots at the nearest rival. It knows only what any player is sent.

import WebSocket from "ws";
import { Look, RoomClient } from "../../crates/net/viewer/client.js";
import { FIRE, encodeAim } from "./controls.js";
import { room } from "./room.js";

/** @import { Listeners, Vector } from "../../crates/net/viewer/client.js" */

const TURN_TICKS = 45;
// A bot that never missed would be no fun.
const SCATTER_RADIANS = 0.4;

/**
 * @param {string} server
 * @param {{name: string, token?: string}} identity
 * @param {Listeners} [listeners]
 */
export function startBot(server, identity, listeners) {
  /** @type {Vector} */
  let direction = [0, 0];
  let turnAt = 0;
  const options = { ...listeners, onUpdate, WebSocket: /** @type {any} */ (WebSocket) };
  const client = new RoomClient(server, room.name, { type: "join", ...identity }, options);

  function onUpdate() {
    if (client.tick >= turnAt) {
      const angle = 2 * Math.PI * Math.random();
      direction = [Math.cos(angle), Math.sin(angle)];
      turnAt = client.tick + TURN_TICKS;
    }
    const rival = toNearestRival(client);
    const shot = rival && { buttons: FIRE, payload: encodeAim(scatter(rival)) };
    client.sendInput({ tick: client.tick, direction, ...shot });
  }

  return client;
}

/**
 * @param {Vector} aim
 * @returns {Vector}
 */
function scatter([x, y]) {
  const angle = Math.atan2(y, x) + SCATTER_RADIANS * (Math.random() - 0.5);
  return [Math.cos(angle), Math.sin(angle)];
}

/** @param {RoomClient} client */
function toNearestRival({ bodies, own }) {
  const self = own && bodies.get(own.body);
  if (!self) return undefined;
  return [...bodies.values()]
    .filter((body) => body.look & Look.PLAYER && body !== self)
    .map((rival) => /** @type {Vector} */ ([rival.x - self.x, rival.y - self.y]))
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))
    .at(0);
}
