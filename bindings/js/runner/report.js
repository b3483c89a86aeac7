// A line of `--log`.

/** @import { Body, Fill, Hit, Nearby, Vec2, World, WorldEvent } from "jostle" */
/** @import { Scene } from "./scene.js" */

/** @param {World} world */
export const hashOf = (world) => world.hash().toString(16).padStart(16, "0");

/** @param {Vec2} pair */
const list = ({ x, y }) => [x, y];

/** Names sort before ids. @param {string | number} a @param {string | number} b */
const byReference = (a, b) => (typeof a === typeof b ? Number(a > b) - Number(a < b) : typeof a === "string" ? -1 : 1);

/** @param {Scene} scene @param {{ verb: string, answer: any }[]} answers */
export function logLine({ world, names }, answers) {
  /** @param {Body} body */
  const cellOf = ({ cell }) => cell && { cell: { grid: names.referToGrid(cell.grid), at: list(cell.at) } };

  /** @param {Hit | Nearby} found */
  const named = ({ body, user }) => ({ body: names.refer(body), ...cellOf(body), user });

  /** @param {Hit} it */
  const hit = (it) => ({ ...named(it), side: it.side, normal: list(it.normal), fraction: it.fraction, point: list(it.point) });

  /** @param {WorldEvent} it */
  const event = ({ kind, body, other, side, normal, user, otherUser, speed, impulse, fraction }) => ({
    kind,
    body: names.refer(body),
    other: other === body ? null : names.refer(other),
    ...(cellOf(body) ?? cellOf(other)),
    side,
    normal: list(normal),
    user,
    other_user: other === body ? 0 : otherUser,
    ...((kind === "begin" || kind === "ongoing") && { speed, impulse: [normal.x * impulse, normal.y * impulse] }),
    ...(kind === "enter" && { fraction }),
  });

  /** @param {{ verb: string, answer: any }} given */
  const told = ({ verb, answer }) => {
    if (verb === "resize") return answer;
    if (verb === "ray" || verb === "cast") return answer && hit(answer);
    if (verb === "nearest") return answer.map((/** @type {Nearby} */ it) => ({ ...named(it), distance: it.distance }));
    if (verb === "get_cells") return answer.map((/** @type {Fill} */ it) => ({ ...it, at: list(it.at), count: list(it.count) }));
    if (!["overlap", "point", "within"].includes(verb)) return answer.map(hit);
    return answer.map((/** @type {Body} */ body) => names.refer(body)).sort(byReference);
  };

  return {
    tick: world.tick,
    hash: hashOf(world),
    events: world.events().map(event),
    answers: answers.map(told),
    bodies: world.bodies().map((body) => ({
      name: names.refer(body),
      min: list(body.min),
      size: list(body.size),
      velocity: list(body.velocity),
      push: list(body.push),
      touching: body.touching,
    })),
  };
}
