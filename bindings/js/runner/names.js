// What a scene file and a log call bodies and grids.

/** @import { Body, Grid, World } from "jostle" */

export class Names {
  /** @type {Map<string, Body>} */ #bodies = new Map();
  /** @type {Map<Body | Grid, string>} */ #names = new Map();
  /** @type {Map<string, Grid>} */ #grids = new Map();
  #world;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
  }

  /** @param {Body} body @param {string | null} name */
  nameBody(body, name) {
    this.#bodies.delete(this.#names.get(body) ?? "");
    this.#names.delete(body);
    if (name === null) return;
    if (this.#bodies.get(name)?.exists) throw new Error(`the name "${name}" is taken`);
    this.#bodies.set(name, body);
    this.#names.set(body, name);
  }

  /** @param {Grid} grid @param {string | undefined} name */
  nameGrid(grid, name) {
    this.#grids.delete(this.#names.get(grid) ?? "");
    this.#names.delete(grid);
    if (name === undefined) return;
    this.#grids.set(name, grid);
    this.#names.set(grid, name);
  }

  /** The body that last had a name or has an id, even if it is gone. @param {string | number} reference */
  recall(reference) {
    if (typeof reference === "number") return this.#world.contains(reference) ? this.#world.body(reference) : null;
    const [, grid, x, y] = /^(.*)\[\s*(-?\d+)\s*,\s*(-?\d+)\s*\]$/.exec(reference) ?? [];
    const cell = () => (grid === undefined ? null : this.#findGrid(grid)?.body([Number(x), Number(y)]));
    return this.#bodies.get(reference) ?? cell() ?? null;
  }

  /** @param {string | number} reference @returns {Body | null} */
  find(reference) {
    const body = this.recall(reference);
    return body && body.exists ? body : null;
  }

  /** @param {string | number} reference */
  body(reference) {
    return this.find(reference) ?? missing("body", reference);
  }

  /** @param {string | number} reference */
  grid(reference) {
    return this.#findGrid(reference) ?? missing("grid", reference);
  }

  /** @param {Body} body */
  refer(body) {
    const { cell } = body;
    return cell ? `${this.referToGrid(cell.grid)}[${cell.at.x},${cell.at.y}]` : (this.#names.get(body) ?? body.id);
  }

  /** @param {Grid} grid */
  referToGrid(grid) {
    return this.#names.get(grid) ?? grid.id;
  }

  /** @param {string | number} reference */
  #findGrid(reference) {
    const named = typeof reference === "string" ? this.#grids.get(reference) : undefined;
    return this.#world.grids().find((grid) => (named ? grid === named : String(grid.id) === String(reference)));
  }
}

/** @param {string} what @param {string | number} reference @returns {never} */
function missing(what, reference) {
  throw new Error(`there is no ${what} ${JSON.stringify(reference)}`);
}
