// A player that hunts, strafes and cloaks. It knows only what any player is sent, so a cloak fools it too.

import { Look, RoomClient } from "jostle";
import WebSocket from "ws";
import { CLOAK, FIRE, RANGE, RELOAD_TICKS, SIZE, centerOf, clearFraction, encodeAim, towards } from "./common.js";

/** @import { Vector } from "jostle" */
/** @import { Box } from "./common.js" */

// A bot that never waited or missed would be no fun.
const REACTION_TICKS = 28;
const SCATTER = 0.2;
const FAVOURITE_DISTANCE = 10;
const TURNS = [0, 0.5, 1, 1.6, 2.2, 3];

/**
 * @param {string} server
 * @param {string} room
 * @param {{name: string, token: string}} identity
 * @returns {Promise<void>} When it has a seat, or has been refused one.
 */
export function startBot(server, room, identity) {
  let [side, turnAt, fireAt] = [1, 0, 0];
  /** @type {Vector} */
  let haunt = [0, 0];

  /** @param {RoomClient} client */
  function think(client) {
    const { self, rivals, cover } = survey(client);
    if (!self) return;
    if (client.tick >= turnAt) {
      [side, turnAt] = [Math.random() < 0.5 ? 1 : -1, client.tick + 40 + 80 * Math.random()];
      haunt = [SIZE[0] * (0.15 + 0.7 * Math.random()), SIZE[1] * (0.05 + 0.9 * Math.random())];
    }
    const target = rivals.find((rival) => distance(self, rival) < 0.75 * RANGE && clearFraction(self, rival, cover) === 1);
    const goal = target ?? (rivals[0] && side > 0 ? rivals[0] : haunt);
    const strafe = target ? side * Math.min(2.4, (1.5 * FAVOURITE_DISTANCE) / distance(self, target)) : 0;
    const direction = avoid(self, Math.atan2(goal[1] - self[1], goal[0] - self[0]) + strafe, side, cover);

    if (!target) fireAt = Math.max(fireAt, client.tick + REACTION_TICKS);
    if (!target || client.tick < fireAt) return client.sendInput({ direction, buttons: !target && Math.random() < 0.004 ? CLOAK : 0 });
    fireAt = client.tick + RELOAD_TICKS * (1.5 + Math.random());
    const [x, y] = target.map((axis) => axis + SCATTER * distance(self, target) * (Math.random() - 0.5));
    client.sendInput({ direction, buttons: FIRE, payload: encodeAim([x, y]), seen: client.tick });
  }

  return new Promise((resolve) => {
    /** @type {RoomClient} */
    const client = new RoomClient(server, room, { type: "join", data: true, ...identity }, {
      WebSocket,
      onUpdate: () => think(client),
      onData: () => client.data.players.has(client.welcome?.player?.id ?? 0) && resolve(),
      onClose: () => (client.close(), resolve()),
    });
  });
}

/**
 * Where it is, its rivals from the nearest on, and what blocks its way and its shots.
 * @param {RoomClient} client
 */
function survey({ welcome, own, bodies, data }) {
  const quantum = welcome?.quantum ?? 0;
  const boxes = Array.from(bodies.values(), ({ id, look, x, y, width, height }) => {
    return { id, look, x: x * quantum, y: y * quantum, width: width * quantum, height: height * quantum };
  });
  /** @param {number} body */
  const teamOf = (body) => data.players.get(data.playerOf.get(body) ?? 0)?.team;
  const self = boxes.filter(({ id }) => id === own?.body).map(centerOf).at(0);
  const rivals = boxes.filter(({ id, look }) => look & Look.PLAYER && teamOf(id) !== teamOf(own?.body ?? 0)).map(centerOf);
  if (self) rivals.sort((a, b) => distance(self, a) - distance(self, b));
  return { self, rivals, cover: boxes.filter(({ look }) => !(look & Look.PLAYER)) };
}

/**
 * The free direction that is nearest to an angle, turning to one side.
 * @param {Vector} self
 * @param {number} angle
 * @param {number} side
 * @param {Box[]} cover
 * @returns {Vector}
 */
function avoid(self, angle, side, cover) {
  const grown = cover.map(({ x, y, width, height }) => ({ x: x - 0.4, y: y - 0.4, width: width + 0.8, height: height + 0.8 }));
  const ways = TURNS.map((turn) => /** @type {Vector} */ ([Math.cos(angle + side * turn), Math.sin(angle + side * turn)]));
  return ways.find(([x, y]) => clearFraction(self, towards(self, [self[0] + x, self[1] + y], 1.5), grown) === 1) ?? ways[0];
}

/**
 * @param {Vector} a
 * @param {Vector} b
 */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
