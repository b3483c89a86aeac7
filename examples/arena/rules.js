// The rules of the arena. The server steers the players; shots, health and scores are decided here.

import { FIRE, decodeAim } from "./controls.js";
import { room } from "./room.js";

/** @import { Vector } from "../../crates/net/viewer/client.js" */
/** @import { Input, Player, Send, Tick, Welcome } from "./backend.js" */
/**
 * @typedef {{id: number, body: number, name: string, score: number, health: number, center: Vector, facing: Vector,
 *   spawnedAt: number, reloadedAt: number}} Fighter
 */

const HEALTH = 3;
const RANGE = 60;
const RELOAD_TICKS = 12;
const TRACER_SPEED = 120;
// Short of the room's history, since the room runs on while the ray is on its way.
const REWIND_TICKS = room.settings.history / 2;
const [HALF_WIDTH, HALF_HEIGHT] = room.settings.player.size.map((length) => length / 2);
const SPAWNS = /** @type {Vector[]} */ (room.settings.spawns);

export class Arena {
  /** @type {Map<number, Fighter>} By player. */
  #fighters = new Map();
  /** @type {Map<string, number>} The tick at which each goes, by name. */
  #tracers = new Map();
  #send;
  #tick;

  /**
   * @param {Welcome} welcome Its `state` is what an earlier backend left.
   * @param {Send} send
   */
  constructor({ tick, players, state }, send) {
    this.#send = send;
    this.#tick = tick;
    for (const player of players) this.#enter(player, state?.scores[player.id] ?? 0);
    for (const name of state?.tracers ?? []) this.#tracers.set(name, tick);
  }

  /** @param {Tick} tick */
  tick({ tick, joins, respawns, leaves, inputs, moved }) {
    this.#tick = tick;
    for (const { body, min } of moved) {
      const fighter = this.#fighterWith(body);
      if (fighter) fighter.center = [min[0] + HALF_WIDTH, min[1] + HALF_HEIGHT];
    }
    for (const player of joins) this.#welcome(player);
    for (const player of respawns) this.#enter(player, this.#fighters.get(player.id)?.score ?? 0);
    for (const id of leaves) this.#seeOff(id);
    for (const input of inputs) this.#obey(input);
    this.#removeSpentTracers();
  }

  /** @param {Player} player */
  #welcome(player) {
    const { name } = this.#enter(player, 0);
    this.#tell(player.id, { kind: "help", text: "J fires the way that you last moved." });
    this.#announce({ kind: "join", text: `${name} joined` });
  }

  /** @param {number} id */
  #seeOff(id) {
    const fighter = this.#fighters.get(id);
    this.#fighters.delete(id);
    if (fighter) this.#announce({ kind: "leave", text: `${fighter.name} left` });
  }

  /**
   * @param {Player} player
   * @param {number} score
   */
  #enter({ id, body, name }, score) {
    /** @type {Fighter} */
    const fighter = {
      id,
      body,
      name: name || `Player ${id}`,
      score,
      health: HEALTH,
      center: SPAWNS[0],
      facing: [1, 0],
      spawnedAt: 0,
      reloadedAt: 0,
    };
    this.#fighters.set(id, fighter);
    this.#spawn(fighter);
    return fighter;
  }

  /** @param {Fighter} fighter It starts afresh, as far from its nearest rival as it can. */
  #spawn(fighter) {
    const rivals = [...this.#fighters.values()].filter((other) => other !== fighter);
    const clearances = SPAWNS.map(([x, y]) =>
      Math.min(...rivals.map(({ center }) => Math.hypot(center[0] - x, center[1] - y))),
    );
    const [x, y] = (fighter.center = SPAWNS[clearances.indexOf(Math.max(...clearances))]);
    fighter.health = HEALTH;
    fighter.spawnedAt = this.#tick;
    this.#send({ commands: [{ do: "teleport", body: fighter.body, min: [x - HALF_WIDTH, y - HALF_HEIGHT] }] });
  }

  /** @param {Input} input */
  #obey({ player, tick, direction: [x, y], buttons, payload }) {
    const fighter = this.#fighters.get(player);
    if (!fighter) return;
    const length = Math.hypot(x, y);
    if (length > 0) fighter.facing = [x / length, y / length];
    if (!(buttons & FIRE) || this.#tick < fighter.reloadedAt) return;
    fighter.reloadedAt = this.#tick + RELOAD_TICKS;
    this.#fire(fighter, decodeAim(payload) ?? fighter.facing, tick || this.#tick);
  }

  /**
   * Casts the ray in the world as the shooter saw it, so that nobody has to lead a target to make up for lag.
   * @param {Fighter} shooter
   * @param {Vector} aim
   * @param {number} seenTick The player's claim, which is trusted only so far.
   */
  async #fire(shooter, aim, seenTick) {
    const asOf = Math.min(Math.max(seenTick, this.#tick - REWIND_TICKS, shooter.spawnedAt), this.#tick);
    const from = shooter.center;
    const to = [from[0] + RANGE * aim[0], from[1] + RANGE * aim[1]];
    const answers = await this.#send({ as_of: asOf, commands: [{ do: "ray", from, to, ignore: shooter.body }] });
    if (!answers) return;
    const [hit] = answers;
    this.#addTracer(`tracer-${shooter.id}-${shooter.reloadedAt}`, from, aim, RANGE * (hit?.fraction ?? 1));
    const victim = this.#fighterWith(hit?.body);
    // A hit on an earlier life does not count against this one.
    if (victim && victim.spawnedAt < asOf) this.#wound(victim, shooter);
  }

  /**
   * @param {Fighter} victim
   * @param {Fighter} shooter
   */
  #wound(victim, shooter) {
    const health = --victim.health;
    this.#tell(victim.id, { kind: "hit", health, text: `Hit by ${shooter.name}: ${health} left` });
    if (health > 0) return;
    shooter.score++;
    this.#spawn(victim);
    this.#announce({ kind: "frag", text: `${shooter.name} got ${victim.name}, and has ${shooter.score}` });
  }

  /**
   * A spark that shows the shot, and meets nothing.
   * @param {string} name
   * @param {Vector} center
   * @param {Vector} aim
   * @param {number} distance
   */
  #addTracer(name, center, aim, distance) {
    const velocity = aim.map((axis) => axis * TRACER_SPEED);
    const body = { name, kind: "kinematic", center, size: [0.35, 0.35], velocity, layer: 0, mask: 0 };
    this.#tracers.set(name, this.#tick + (room.scene.tick_rate * distance) / TRACER_SPEED);
    this.#send({ commands: [{ do: "spawn", body }], state: this.#state() });
  }

  #removeSpentTracers() {
    for (const [name, spentAt] of this.#tracers) {
      if (this.#tick < spentAt) continue;
      this.#tracers.delete(name);
      this.#send({ commands: [{ do: "remove", body: name }], state: this.#state() });
    }
  }

  /**
   * @param {number} player
   * @param {object} data
   */
  #tell(player, data) {
    this.#send({ messages: [{ to: player, data }] });
  }

  /** @param {{kind: string, text: string}} news It goes to everyone, with the scores. */
  #announce(news) {
    const scores = [...this.#fighters.values()].map(({ id, name, score }) => ({ id, name, score }));
    this.#send({ messages: [{ data: { ...news, scores } }], state: this.#state() });
  }

  /** What the next backend needs in order to carry on. */
  #state() {
    const scores = Object.fromEntries([...this.#fighters.values()].map(({ id, score }) => [id, score]));
    return { scores, tracers: [...this.#tracers.keys()] };
  }

  /** @param {number | undefined} body */
  #fighterWith(body) {
    return [...this.#fighters.values()].find((fighter) => fighter.body === body);
  }
}
