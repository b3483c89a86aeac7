// Plays a scene file with the package's own calls. It runs in a browser too.

import { World } from "jostle";

import { Names } from "./names.js";

/** @import { Body, Filter } from "jostle" */
/** @typedef {Record<string, any>} Json */

/** The keys that may name a body which has yet to come. */
const LINKS = ["chase", "ignore", "attach"];
const SECTIONS = ["format", "tick_rate", "gravity", "bounds", "history", "bodies", "grids", "suspended", "script"];

/** @param {string} key */
const camelCase = (key) => key.replace(/_([a-z])/g, (_, first) => first.toUpperCase());

/** @param {string} key @param {any} value */
const linked = (key, value) => (key === "chase" ? (Array.isArray(value?.target) ? null : value?.target) : value) ?? null;

export class Scene {
  /** @type {Map<Body, Json>} */ #waiting = new Map();
  /** @type {Json[]} */ #script;

  /** @param {any} file */
  constructor(file) {
    const unknown = Object.keys(file).find((key) => !SECTIONS.includes(key));
    if (unknown !== undefined) throw new Error(`a scene has no "${unknown}"`);
    if (file.format !== 1) throw new Error("the scene's format must be 1");
    const { tick_rate: tickRate, gravity, bounds, history } = file;
    this.world = new World({ tickRate, gravity, bounds, history });
    this.names = new Names(this.world);
    this.#script = file.script ?? [];
    for (const keys of file.bodies ?? []) this.#spawn(keys);
    for (const keys of file.grids ?? []) this.#addGrid(keys);
    for (const { min, size } of file.suspended ?? []) this.world.suspendRegion(min, size);
  }

  /** Applies the next tick's commands and steps. Gives each command that has an answer, and that answer. */
  step() {
    const tick = this.world.tick + 1;
    const due = this.#script.filter((cue) => cue.tick <= tick && tick <= (cue.until ?? cue.tick));
    const answers = due.map((cue) => ({ verb: cue.do.toLowerCase(), answer: this.#apply(cue) }));
    this.world.step();
    return answers.filter(({ answer }) => answer !== undefined);
  }

  /** @param {Json} cue @returns {any} */
  #apply({ tick: _tick, until: _until, do: verb, ...it }) {
    const { world, names } = this;
    const body = () => names.body(it.body);
    const filter = () => this.#filter(it);
    // prettier-ignore
    switch (verb.toLowerCase()) {
      case "spawn": return this.#spawn(it.body);
      case "remove": return body().remove();
      case "set": return this.#set(body(), { ...it, body: undefined });
      case "set_velocity": return setVelocity(body(), it.velocity);
      case "impulse": return body().impulse(it.impulse);
      case "teleport": return body().teleport(it.min);
      case "move_to": return body().moveTo(it.min);
      case "move": return body().moveBy(it.by).hits;
      case "test_move": return body().testMove(it.by).hits;
      case "resize": return body().resize(it.size, it.anchor);
      case "drop_through": return void body().dropThrough();
      case "set_gravity": return void (world.gravity = it.gravity);
      case "suspend_region": return world.suspendRegion(it.min, it.size);
      case "resume_region": return world.resumeRegion(it.min, it.size);
      case "add_grid": return this.#addGrid(it.grid);
      case "remove_grid": return names.grid(it.grid).remove();
      case "add_cell_kind": return void names.grid(it.grid).addKind(this.#options(it.kind));
      case "set_cells": return this.#fill(names.grid(it.grid), it);
      case "get_cells": return names.grid(it.grid).fillsIn(it.at, it.count ?? [1, 1]);
      case "ray": return world.ray(it.from, it.to, filter());
      case "ray_all": return world.rayAll(it.from, it.to, filter());
      case "cast": return world.cast(it.min, it.size, it.by, filter());
      case "cast_all": return world.castAll(it.min, it.size, it.by, filter());
      case "overlap": return world.overlap(it.min, it.size, filter());
      case "point": return world.point(it.at, filter());
      case "within": return world.within(it.at, it.radius, filter());
      case "nearest": return world.nearest(it.at, it.count, it.radius ?? undefined, filter());
      default: throw new Error(`there is no command "${verb}"`);
    }
  }

  /** @param {Json} keys */
  #spawn(keys) {
    this.#note(this.world.spawn(this.#options(keys)), keys);
  }

  /** @param {Body} body @param {Json} keys */
  #set(body, keys) {
    body.set(this.#options(keys));
    this.#note(body, keys);
  }

  /** @param {Json} keys */
  #addGrid({ name, min = [0, 0], cell, kinds = [], fills = [] }) {
    const grid = this.world.addGrid(min, cell);
    this.names.nameGrid(grid, name);
    for (const keys of kinds) grid.addKind(this.#options(keys));
    for (const fill of fills) this.#fill(grid, fill);
  }

  /** @param {import("jostle").Grid} grid @param {Json} fill */
  #fill(grid, { at, count = [1, 1], kind }) {
    grid.fill(at, count, kind);
    this.#completeLinks();
  }

  /** Keeps what the world cannot: a name, and links to bodies that are not there yet. @param {Body} body @param {Json} keys */
  #note(body, keys) {
    if (keys.name !== undefined) this.names.nameBody(body, keys.name);
    const links = LINKS.map((key) => /** @type {const} */ ([key, key in keys ? keys[key] : this.#waiting.get(body)?.[key]]));
    const absent = links.filter(([key, value]) => linked(key, value) !== null && !this.names.find(linked(key, value)));
    if (absent.length > 0) this.#waiting.set(body, Object.fromEntries(absent));
    else this.#waiting.delete(body);
    this.#completeLinks();
  }

  #completeLinks() {
    for (const [body, links] of this.#waiting) {
      const hasCome = Object.entries(links).some(([key, value]) => this.names.find(linked(key, value)));
      if (hasCome && this.#waiting.delete(body) && body.exists) this.#set(body, links);
    }
  }

  /** @param {Json} keys @returns {any} */
  #options({ name: _name, ...keys }) {
    const options = Object.fromEntries(Object.entries(keys).map(([key, value]) => [camelCase(key), value]));
    for (const key of LINKS.filter((link) => linked(link, keys[link]) !== null)) {
      const other = this.names.find(linked(key, keys[key]));
      options[key] = other && key === "chase" ? { ...keys.chase, target: other } : other;
    }
    return options;
  }

  /** @param {Json} keys @returns {Filter} */
  #filter({ mask, ignore, sensors, one_ways: oneWays, as_of: asOf }) {
    return { mask, sensors, oneWays, asOf, ignore: (ignore ?? null) === null ? null : this.names.recall(ignore) };
  }
}

/** @param {Body} body @param {[number | null, number | null]} velocity */
function setVelocity(body, [x, y]) {
  if (x === null) body.velocityY = y ?? body.velocityY;
  else if (y === null) body.velocityX = x;
  else body.velocity = [x, y];
}
