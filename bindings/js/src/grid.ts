import { cellId } from "../generated/world.js";
import { type Body, describe } from "./body.js";
import { extent, numbers, place, whole, xy } from "./check.js";
import type { Changes, Properties } from "./properties.js";
import type { Box, Fill, Vec2, Xy } from "./types.js";
import * as rows from "./words.js";
import type { World } from "./world.js";

/**
 * Static bodies on a lattice, at about two bytes each: a palette of kinds, and for each cell a kind or none. It has no edge.
 *
 * Hits, contacts and events give a filled cell as a {@link Body}, whose `cell` tells where it is.
 */
export class Grid {
  /** The world that it is in. */
  readonly world: World;
  /** From 0 to 127. Once it is removed, a later grid may take its id, and this object then stands for that one. */
  readonly id: number;

  private constructor(world: World, id: number) {
    this.world = world;
    this.id = id;
    Object.freeze(this);
  }

  /** @internal */
  static make(world: World, id: number): Grid {
    return new Grid(world, id);
  }

  /** The smallest corner of cell (0, 0). */
  get min(): Vec2 {
    return this.#facts().min;
  }

  /** The width and height of a cell. */
  get cellSize(): Vec2 {
    return this.#facts().cellSize;
  }

  /** How many cells are filled. */
  get filled(): number {
    return this.#facts().filled;
  }

  /** The smallest box that holds all that is in its cells; `null` if it is empty. */
  get bounds(): Box | null {
    return this.world.words(this.world.native.grid_bounds(this.id)).first(rows.box);
  }

  /** Its palette. The `min` of each is measured from the corner of its cell. */
  kinds(): Properties[] {
    return Array.from({ length: this.#facts().kinds }, (_, kind) => {
      const values = this.world.native.cell_kind(this.id, kind);
      return describe((index) => values[index], this.world);
    });
  }

  /**
   * Adds a kind of cell, and returns its index. It has any properties of a static body. Its `min` is measured from the corner
   * of the cell, and with no `size` it fills the cell from there on.
   */
  addKind(properties: Changes = {}): number {
    return this.world.native.add_cell_kind(this.id, this.world.plain(properties));
  }

  /** The kind of a cell; `null` if it is empty. */
  get(at: Xy): number | null {
    return this.world.native.get_cell(this.id, ...place(at)) ?? null;
  }

  /** Fills one cell with a kind, or empties it. */
  set(at: Xy, kind: number | null): void {
    this.fill(at, [1, 1], kind);
  }

  /** Fills so many columns and rows, from the cell `at`, with a kind, or empties them. */
  fill(at: Xy, count: Xy, kind: number | null): void {
    const index = kind === null || kind === -1 ? undefined : whole(kind, "kind", 0, 65534);
    this.world.native.set_cells(this.id, ...place(at), ...extent(count), index);
  }

  /** The kinds of a rectangle of cells, row by row, with -1 for an empty one. */
  read(at: Xy, count: Xy): Int32Array {
    return this.world.native.read_cells(this.id, ...place(at), ...extent(count));
  }

  /** Gives each cell of a rectangle its own kind, as `read` lists them. */
  write(at: Xy, count: Xy, kinds: ArrayLike<number>): void {
    this.world.native.write_cells(this.id, ...place(at), ...extent(count), numbers(kinds, "kinds"));
  }

  /** Rectangles that cover the filled cells and no others, for drawing. */
  fills(): Fill[] {
    return this.world.words(this.world.native.fills(this.id)).all(rows.fill);
  }

  /** As `fills`, for one rectangle of cells. */
  fillsIn(at: Xy, count: Xy): Fill[] {
    return this.world.words(this.world.native.fills_in(this.id, ...place(at), ...extent(count))).all(rows.fill);
  }

  /** The column and row of the cell that holds a point, filled or not. */
  cellAt(point: Xy): Vec2 {
    const [column, row] = this.world.native.cell_at(this.id, ...xy(point, "point"));
    return rows.vec2(column, row);
  }

  /** The body that fills a cell; `null` if it is empty. */
  body(at: Xy): Body | null {
    const key = this.get(at) === null ? undefined : cellId(this.id, ...place(at));
    return key === undefined ? null : this.world.handle(key);
  }

  /** Removes it and all its cells. */
  remove(): void {
    this.world.native.remove_grid(this.id);
  }

  #facts(): { min: Vec2; cellSize: Vec2; kinds: number; filled: number } {
    const words = this.world.words(this.world.native.grid_facts(this.id));
    return { min: words.vec2(), cellSize: words.vec2(), kinds: words.count(), filled: words.count() };
  }
}
