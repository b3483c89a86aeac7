import { cellOf, propertyNames } from "../generated/world.js";
import { number, whole, xy } from "./check.js";
import { camelCase } from "./errors.js";
import { rich } from "./plain.js";
import type { Changes, Properties } from "./properties.js";
import type { Box, Cell, Contact, Move, Side, Vec2, Xy } from "./types.js";
import * as rows from "./words.js";
import type { World } from "./world.js";

/** The properties that take either spelling of a pair. */
type Pairs = "min" | "size" | "velocity" | "maxSpeed" | "chase" | "surfaceVelocity" | "nudge";

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging -- `defineProperties` adds these. */
export interface Body extends Omit<Properties, Pairs> {
  /** Width and height. Setting it keeps `min`, and does not look for room as `resize` does. */
  get size(): Vec2;
  set size(value: Xy);
  /** A cap on the speed along each axis. */
  get maxSpeed(): Vec2 | null;
  set maxSpeed(value: Xy | null);
  /** Steers it on every tick. */
  get chase(): Properties["chase"];
  set chase(value: Properties<Xy>["chase"]);
  /** Makes a conveyor. */
  get surfaceVelocity(): Vec2;
  set surfaceVelocity(value: Xy);
  /** How far it is shifted to get past a corner. */
  get nudge(): Vec2;
  set nudge(value: Xy);
}

/**
 * A body in a world, or a filled cell of one of its grids. Each of its {@link Properties} can be read and assigned.
 *
 * A world has one such object for each body, so compare them with `===` and use them as keys of a `Map`. None needs freeing.
 * Once the body is removed, using it throws a `not-found` error.
 */
export class Body {
  /** The world that it is in. */
  readonly world: World;
  readonly #key: bigint;

  private constructor(world: World, key: bigint) {
    this.world = world;
    this.#key = key;
    // So that a misspelt property is an error.
    Object.freeze(this);
  }

  /** @internal */
  static make(world: World, key: bigint): Body {
    return new Body(world, key);
  }

  /** All 64 bits of its id. @internal */
  get key(): bigint {
    return this.#key;
  }

  /** Counts from 1 in spawn order, as in every language. Only a `restore` frees one. A cell has a `cell` instead, and gives 0. */
  get id(): number {
    return this.#key <= Number.MAX_SAFE_INTEGER ? Number(this.#key) : 0;
  }

  /** Its place, if it is of a tile grid. That holds even after the cell is emptied. */
  get cell(): Cell | null {
    const [grid, x, y] = cellOf(this.#key);
    return grid === undefined ? null : { grid: this.world.gridHandle(grid), at: rows.vec2(x, y) };
  }

  /** Whether it is in the world. */
  get exists(): boolean {
    return this.world.native.contains(this.#key);
  }

  /** The corner with the smallest coordinates. Setting it teleports the body. */
  get min(): Vec2 {
    return this.#pair(rows.Reading.min);
  }

  set min(min: Xy) {
    this.teleport(min);
  }

  /** Its middle. Setting it teleports the body. */
  get center(): Vec2 {
    return this.#pair(rows.Reading.center);
  }

  set center(center: Xy) {
    this.world.native.teleport_center(this.#key, ...xy(center, "center"));
  }

  /** The corner with the largest coordinates. */
  get max(): Vec2 {
    return this.#pair(rows.Reading.max);
  }

  /** Units a second, relative to its carrier if it has one. */
  get velocity(): Vec2 {
    return this.#pair(rows.Reading.velocity);
  }

  set velocity(velocity: Xy) {
    this.world.native.set_velocity(this.#key, ...xy(velocity, "velocity"));
  }

  /** Its velocity along x. Setting it leaves y to gravity. */
  get velocityX(): number {
    return this.world.native.coordinate(this.#key, rows.Reading.velocity, 0);
  }

  set velocityX(speed: number) {
    this.world.native.set_velocity(this.#key, number(speed, "velocityX"), undefined);
  }

  /** Its velocity along y. Set it to jump. */
  get velocityY(): number {
    return this.world.native.coordinate(this.#key, rows.Reading.velocity, 1);
  }

  set velocityY(speed: number) {
    this.world.native.set_velocity(this.#key, undefined, number(speed, "velocityY"));
  }

  /** The velocity that its carrier lent it in the last step. */
  get carrierVelocity(): Vec2 {
    return this.#pair(rows.Reading.carrierVelocity);
  }

  /** How far it really moved in the last step, less what its velocity asked for. */
  get push(): Vec2 {
    return this.#pair(rows.Reading.push);
  }

  /** Its `min` before the last step, for drawing between ticks. */
  get previousMin(): Vec2 {
    return this.#pair(rows.Reading.previousMin);
  }

  /** Its sides that touch a blocking body. */
  get touching(): Side[] {
    return Array.from(this.world.native.touching(this.#key), (side) => rows.SIDES[side]);
  }

  /** Whether its `down` side touches a blocking body. */
  get isGrounded(): boolean {
    return this.world.native.is_grounded(this.#key);
  }

  /** Whether it is not static and meets the world's suspended region. */
  get isSuspended(): boolean {
    return this.world.native.is_suspended(this.#key);
  }

  /** The blocking bodies that it touches, by side and then in spawn order. */
  contacts(): Contact[] {
    return this.world.words(this.world.native.contacts(this.#key)).all(rows.contact);
  }

  /** Every property, as options that can be spawned again. */
  properties(): Properties {
    return describe((index) => this.world.native.get(this.#key, index), this.world);
  }

  /** Where step `tick` left it, even if it has been removed since. The tick must be in the world's `history`. */
  pastBox(tick: number): Box {
    return rows.box(this.world.words(this.world.native.past_box(this.#key, whole(tick, "tick", 0, Number.MAX_SAFE_INTEGER))));
  }

  /** Changes any of its properties at once. A cell cannot be changed: give it another kind. */
  set(changes: Changes): void {
    this.world.native.set(this.#key, this.world.plain(changes));
  }

  /** Adds `impulse` over its mass to a dynamic body's velocity. */
  impulse(impulse: Xy): void {
    this.world.native.impulse(this.#key, ...xy(impulse, "impulse"));
  }

  /** Puts it at `min`. It meets nothing on the way. */
  teleport(min: Xy): void {
    this.world.native.teleport(this.#key, ...xy(min, "min"));
  }

  /** Sends a kinematic body to `min`. It gets there in the next step, exactly, and stops. */
  moveTo(min: Xy): void {
    this.world.native.move_to(this.#key, ...xy(min, "min"));
  }

  /** Moves it now, sliding along what it meets. It pushes nothing. */
  moveBy(by: Xy): Move {
    return this.#move(by, false);
  }

  /** What `moveBy` would do, without doing it. */
  testMove(by: Xy): Move {
    return this.#move(by, true);
  }

  /** Resizes it if there is room, and says whether there was. Its `anchor` side stays put. */
  resize(size: Xy, anchor: Side): boolean {
    return this.world.native.resize(this.#key, ...xy(size, "size"), anchor);
  }

  /** Lets it fall through the one-way bodies that it stands on, and says whether it did. */
  dropThrough(): boolean {
    return this.world.native.drop_through(this.#key);
  }

  /** Removes it, or empties its cell. Its contacts end in the next step. */
  remove(): void {
    this.world.native.remove(this.#key);
  }

  /** Such as `Body 7`. */
  toString(): string {
    const { cell } = this;
    return cell ? `Body at (${cell.at.x}, ${cell.at.y}) in grid ${cell.grid.id}` : `Body ${this.id}`;
  }

  /** What `JSON.stringify` shows of it. */
  toJSON(): { id: number; min?: Vec2; size?: Vec2; velocity?: Vec2 } {
    const { id } = this;
    return !this.world.isClosed && this.exists ? { id, min: this.min, size: this.size, velocity: this.velocity } : { id };
  }

  /** What Node's console shows of it. @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `<${this}>`;
  }

  #pair(pair: number): Vec2 {
    const { native } = this.world;
    return rows.vec2(native.coordinate(this.#key, pair, 0), native.coordinate(this.#key, pair, 1));
  }

  #move(by: Xy, isTest: boolean): Move {
    const words = this.world.words(this.world.native.move_by(this.#key, ...xy(by, "by"), isTest));
    return { min: words.vec2(), hits: words.all(rows.hit) };
  }
}

let names: string[] = [];

/** Gives `Body` an accessor for each property that the WebAssembly knows. @internal */
export function defineProperties(): void {
  names = propertyNames().map(camelCase);
  for (const [index, name] of names.entries()) {
    if (name in Body.prototype) continue;
    Object.defineProperty(Body.prototype, name, {
      get(this: Body): unknown {
        return rich(this.world.native.get(this.key, index), this.world);
      },
      set(this: Body, value: unknown) {
        this.set({ [name]: value ?? null });
      },
    });
  }
}

/** @internal */
export function describe(valueAt: (index: number) => unknown, world: World): Properties {
  return Object.fromEntries(names.map((name, index) => [name, rich(valueAt(index), world)])) as unknown as Properties;
}
