// The rules of one match. The server steers the players; teams, shots, cloaks and scores are decided here.
//
// All that lasts is in the room's data, so the page draws from it, and another backend can take over from it.

import { CLOAK, CLOAK_REST_TICKS, CLOAK_TICKS, FIRE, HEALTH, RANGE, RELOAD_TICKS, TICK_RATE, decodeAim, towards } from "./common.js";
import { SPAWNS } from "./pool.js";

/** @import { Batch, OwnedRoom, Player, PlayerInput, Rules, TickReport, Vector } from "jostle" */
/** @import { Record } from "./common.js" */
/**
 * @typedef {Required<Record> & {id: number, isBot: boolean, body: number | null, center: Vector, reloadedAt: number}} Fighter
 */

const GOAL = 15;
const RESPAWN_TICKS = 2 * TICK_RATE;
const INTERVAL_TICKS = 5 * TICK_RATE;
// Enough for half a second of round trip, and short of the room's history, which runs on while a ray is on its way.
const REWIND_TICKS = 40;
// A player's clock is not the room's, so their shots may come a little close.
const RELOAD_SLACK_TICKS = 3;
const WALLS = 1;
const EVERYONE = 2 ** 32 - 1;

/** A team's bit, as a layer of bodies and as a sight. @param {number} team */
const bitOf = (team) => 2 << team;

/** @implements {Rules} */
export class Match {
  /** @type {Map<number, Fighter>} By player. */
  #fighters = new Map();
  /** @type {Map<number, number>} The team of each who has been let in, and has yet to join. */
  #expected = new Map();
  /** @type {{score: number[], goal: number, winner: number | null, restartAt: number}} */
  #round = { score: [0, 0], goal: GOAL, winner: null, restartAt: 0 };
  #room;
  #tick;
  #bots;
  #summoned = 0;

  /**
   * @param {OwnedRoom} room
   * @param {{fill: number, summon: () => Promise<void>}} bots They fill a room with people in it up to so many players.
   */
  constructor(room, bots) {
    const { tick, players, data } = room.welcome;
    this.#room = room;
    this.#tick = tick;
    this.#bots = bots;
    Object.assign(this.#round, data.find(({ of }) => of === "room")?.set);
    this.#publishRound();
    for (const player of players) {
      const kept = data.filter(({ of }) => typeof of === "object" && "player" in of && of.player === player.id);
      this.#spawn(Object.assign(this.#enlist(player, this.#smallerTeam(false)), ...kept.map(({ set }) => set)));
    }
  }

  /** Nobody sees a newcomer until they have a team, and a place in its base. @param {Player} player */
  knock(player) {
    const team = this.#smallerTeam(player.claims?.bot === true);
    this.#expected.set(player.id, team);
    setTimeout(() => this.#expected.delete(player.id), 5000).unref();
    this.#send({ admit: [{ player: player.id }], players: [{ player: player.id, body: null, sight: bitOf(team) }] });
  }

  /** @param {TickReport} report */
  tick({ tick, joins, respawns, leaves, drops, inputs, moved }) {
    this.#tick = tick;
    for (const player of joins) this.#spawn(this.#enlist(player, this.#expected.get(player.id) ?? this.#smallerTeam(false)));
    for (const { id, body } of respawns) this.#with(id, (fighter) => fighter.health > 0 && (fighter.body = body));
    for (const id of drops) this.#with(id, (fighter) => fighter.isBot && this.#dismiss(fighter));
    for (const id of leaves) this.#fighters.delete(id);
    for (const { body, min } of moved) {
      const fighter = this.#fighterWith(body);
      if (fighter) fighter.center = [min[0] + 0.5, min[1] + 0.5];
    }
    for (const input of inputs) this.#with(input.player, (fighter) => this.#obey(fighter, input));
    for (const fighter of this.#fighters.values()) {
      if (fighter.health === 0 && tick >= fighter.backAt) this.#spawn(fighter);
      if (fighter.cloakedUntil > 0 && tick >= fighter.cloakedUntil) this.#uncloak(fighter);
    }
    if (this.#round.winner !== null && tick >= this.#round.restartAt) this.#restart();
    if (tick % 15 === 0) this.#fillWithBots();
  }

  /** People are shared out evenly first, and the bots then even out the rest. @param {boolean} isForBot */
  #smallerTeam(isForBot) {
    const weights = [0, 0];
    for (const { team, isBot } of this.#fighters.values()) weights[team] += isBot || isForBot ? 1 : 100;
    for (const team of this.#expected.values()) weights[team] += 1;
    return weights[1] < weights[0] ? 1 : 0;
  }

  /**
   * @param {Player} player
   * @param {number} team
   */
  #enlist({ id, name, claims }, team) {
    /** @type {Fighter} */
    const fighter = {
      ...{ id, team, name: name || `Player ${id}`, isBot: claims?.bot === true, body: null, center: SPAWNS[team][0] },
      ...{ health: 0, frags: 0, deaths: 0, backAt: 0, reloadedAt: 0, cloakedUntil: 0, cloakReadyAt: 0 },
    };
    this.#expected.delete(id);
    this.#fighters.set(id, fighter);
    return fighter;
  }

  /** At the point of its base that is furthest from everyone. @param {Fighter} fighter */
  #spawn(fighter) {
    const others = [...this.#fighters.values()].filter((other) => other !== fighter && other.health > 0);
    const spawns = SPAWNS[fighter.team];
    const clearances = spawns.map(([x, y]) => Math.min(...others.map(({ center }) => Math.hypot(center[0] - x, center[1] - y))));
    const center = spawns[clearances.indexOf(Math.max(...clearances))];
    Object.assign(fighter, { center, body: null, health: HEALTH, backAt: 0, cloakedUntil: 0, cloakReadyAt: 0 });
    const layer = bitOf(fighter.team);
    this.#publish(fighter, { players: [{ player: fighter.id, body: { center, layer }, sight: layer, seen_by: EVERYONE }] });
  }

  /**
   * @param {Fighter} fighter
   * @param {PlayerInput} input
   */
  #obey(fighter, { buttons, payload, seen }) {
    if (fighter.body === null || this.#round.winner !== null) return;
    const aim = decodeAim(Buffer.from(payload, "base64"));
    if (buttons & FIRE && aim && this.#tick >= fighter.reloadedAt - RELOAD_SLACK_TICKS) {
      fighter.reloadedAt = Math.max(fighter.reloadedAt, this.#tick) + RELOAD_TICKS;
      if (fighter.cloakedUntil > 0) this.#uncloak(fighter);
      this.#fire(fighter, aim, seen);
    } else if (buttons & CLOAK && this.#tick >= fighter.cloakReadyAt) {
      fighter.cloakedUntil = this.#tick + CLOAK_TICKS;
      fighter.cloakReadyAt = fighter.cloakedUntil + CLOAK_REST_TICKS;
      this.#publish(fighter, { players: [{ player: fighter.id, seen_by: bitOf(fighter.team) }] });
    }
  }

  /** @param {Fighter} fighter */
  #uncloak(fighter) {
    [fighter.cloakedUntil, fighter.cloakReadyAt] = [0, this.#tick + CLOAK_REST_TICKS];
    this.#publish(fighter, { players: [{ player: fighter.id, seen_by: EVERYONE }] });
  }

  /**
   * The shot starts where the shooter is as the input applies, which is where they predicted. It meets the others where the
   * shooter saw them, so nobody has to lead a target.
   * @param {Fighter} shooter
   * @param {Vector} aim
   * @param {number} seen The player's claim, which is trusted only so far.
   */
  async #fire(shooter, aim, seen) {
    const from = shooter.center;
    const ray = { do: "ray", from, to: towards(from, aim, RANGE), mask: WALLS | bitOf(1 - shooter.team) };
    const asOf = Math.min(Math.max(seen, this.#tick - REWIND_TICKS, 1), this.#tick);
    const answer = await this.#send({ as_of: asOf, commands: [ray] });
    if (answer.type !== "done") return;
    const [hit] = answer.answers;
    // Each life has a body of its own, so a hit on an earlier one finds nobody.
    const victim = hit && this.#fighterWith(hit.body);
    const shot = { by: shooter.id, team: shooter.team, from, to: towards(from, aim, RANGE * (hit?.fraction ?? 1)), hit: victim?.id };
    this.#send({ messages: [{ data: { shot } }] });
    if (victim && this.#round.winner === null) this.#wound(victim, shooter);
  }

  /**
   * @param {Fighter} victim
   * @param {Fighter} shooter
   */
  #wound(victim, shooter) {
    if (--victim.health > 0) return victim.cloakedUntil > 0 ? this.#uncloak(victim) : this.#publish(victim);
    Object.assign(victim, { body: null, deaths: victim.deaths + 1, backAt: this.#tick + RESPAWN_TICKS, cloakedUntil: 0 });
    const frag = { by: shooter.id, of: victim.id, at: victim.center };
    this.#publish(victim, { players: [{ player: victim.id, body: null }], messages: [{ data: { frag } }] });
    shooter.frags++;
    this.#publish(shooter);
    if (++this.#round.score[shooter.team] >= GOAL) {
      Object.assign(this.#round, { winner: shooter.team, restartAt: this.#tick + INTERVAL_TICKS });
    }
    this.#publishRound();
  }

  #restart() {
    Object.assign(this.#round, { score: [0, 0], winner: null });
    this.#publishRound();
    for (const fighter of this.#fighters.values()) this.#spawn(Object.assign(fighter, { frags: 0, deaths: 0 }));
  }

  /** One at a time. With no people left the bots go too, and the room ends. */
  #fillWithBots() {
    const all = [...this.#fighters.values()];
    const bots = all.filter(({ isBot }) => isBot);
    const wanted = bots.length < all.length ? Math.max(0, this.#bots.fill - (all.length - bots.length)) : 0;
    if (bots.length > wanted) {
      const larger = 2 * all.filter(({ team }) => team === 1).length > all.length ? 1 : 0;
      this.#dismiss(bots.find(({ team }) => team === larger) ?? bots[0]);
    } else if (bots.length + this.#summoned < wanted) {
      this.#summoned++;
      this.#bots.summon().catch(console.error).finally(() => this.#summoned--);
    }
  }

  /** @param {Fighter} bot */
  #dismiss({ id }) {
    this.#fighters.delete(id);
    this.#send({ kick: [{ player: id, reason: "no longer needed" }] });
  }

  /**
   * @param {Fighter} fighter
   * @param {Batch} [more] What has to change in the same instant.
   */
  #publish({ id, name, team, health, frags, deaths, backAt, cloakedUntil, cloakReadyAt }, more) {
    const of = { player: id };
    const secret = { of, set: { cloakedUntil, cloakReadyAt }, seen_by: bitOf(team) };
    this.#send({ ...more, data: [{ of, set: { name, team, health, frags, deaths, backAt } }, secret] });
  }

  #publishRound() {
    this.#send({ data: [{ of: "room", set: this.#round }] });
  }

  /** @param {Batch} batch */
  async #send(batch) {
    const answer = await this.#room.send(batch);
    if (answer.type === "refused") console.error(`${this.#room.name}: ${answer.error}`);
    return answer;
  }

  /**
   * @param {number} player
   * @param {(fighter: Fighter) => unknown} action
   */
  #with(player, action) {
    const fighter = this.#fighters.get(player);
    if (fighter) action(fighter);
  }

  /** @param {number} body */
  #fighterWith(body) {
    return [...this.#fighters.values()].find((fighter) => fighter.body === body);
  }
}
