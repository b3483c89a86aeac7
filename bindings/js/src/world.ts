import * as native from "../generated/world.js";
import { Body } from "./body.js";
import { MOST_U32, bytes, instance, isTypedArray, number, numbers, whole, wrongType, xy } from "./check.js";
import { JostleError } from "./errors.js";
import { Grid } from "./grid.js";
import { Handles } from "./handles.js";
import { ready } from "./load.js";
import { plain, snakeCase } from "./plain.js";
import type { BodyOptions, ManyOptions } from "./properties.js";
import type { Bodies, Box, EventKind, Filter, Hit, LoadOptions, Nearby, Pairs, PairsOut } from "./types.js";
import type { Side, Vec2, WorldEvent, WorldOptions, Xy } from "./types.js";
import * as rows from "./words.js";

/**
 * Boxes, and the rules that move them one fixed tick at a time. Edit it, call `step`, then read bodies and `events`.
 *
 * The garbage collector frees it in the end; `close` does so at once.
 *
 * ```js
 * const world = new World({ gravity: [0, -30] });
 * world.spawn({ kind: "static", min: [-50, -1], size: [100, 1] });
 * const hero = world.spawn({ min: [0, 5], size: [0.8, 1.6] });
 * while (!hero.isGrounded) world.step();
 * ```
 */
export class World {
  readonly #native: native.World;
  readonly #bodies = new Handles();
  readonly #grids: Grid[] = [];

  /** An empty world at tick 0. */
  constructor(options?: WorldOptions) {
    this.#native = options instanceof native.World ? options : new (ready().World)(plain(options));
    // So that a misspelt property is an error.
    if (new.target === World) Object.freeze(this);
  }

  /** The world in a `snapshot` from any language, which has the same future as the original. */
  static fromSnapshot(snapshot: Uint8Array | ArrayBuffer, options?: LoadOptions): World {
    return World.around(ready().World.load(bytes(snapshot, "snapshot"), plain(options)));
  }

  // The step

  /** Advances the world by one tick, whose length is set by `tickRate`. */
  step(...none: []): void {
    if (none.length > 0) throw new TypeError("step takes no time: give the world a tickRate");
    this.#native.step();
  }

  /**
   * What happened in the last step to the bodies that have their `events` on. With `kinds`, only those. They come in order of
   * ids, not of time. Several may name one body, so ask whether it `exists` before removing it.
   */
  events(...kinds: EventKind[]): WorldEvent[] {
    return this.words(this.#native.events(kinds)).all(rows.event);
  }

  /** The last step that was taken. The first is 1. */
  get tick(): number {
    return this.#native.tick();
  }

  /** Steps a second. */
  get tickRate(): number {
    return this.#native.tick_rate();
  }

  /** Units a second, squared. */
  get gravity(): Vec2 {
    return this.words(this.#native.gravity()).vec2();
  }

  set gravity(gravity: Xy) {
    this.#native.set_gravity(...xy(gravity, "gravity"));
  }

  /** Where gravity mainly points: the side that bodies stand on by default. */
  get down(): Side | null {
    return rows.SIDES[this.#native.down() ?? -1] ?? null;
  }

  /** The box outside which bodies are removed. */
  get bounds(): Box | null {
    return this.words(this.#native.bounds()).first(rows.box);
  }

  /** How many bodies the next step will work on: those neither static nor asleep. */
  get awake(): number {
    return this.#native.awake();
  }

  /** Turns sleep on or off. Results are the same either way. */
  setSleep(sleep: boolean): void {
    if (typeof sleep !== "boolean") throw wrongType("sleep", "true or false", sleep);
    this.#native.set_sleep(sleep);
  }

  /** Stops time for each body that touches a box, or comes to it later, as when a game unloads the cells there. */
  suspendRegion(min: Xy, size: Xy): void {
    this.#native.suspend_region(...xy(min, "min"), ...xy(size, "size"));
  }

  /** Takes a box out of the suspended region. */
  resumeRegion(min: Xy, size: Xy): void {
    this.#native.resume_region(...xy(min, "min"), ...xy(size, "size"));
  }

  /** The suspended region, as boxes that do not overlap. */
  suspendedRegion(): Box[] {
    return this.words(this.#native.suspended_region()).all(rows.box);
  }

  // Bodies and grids

  /** Adds a body. If it is inside another, the next step pushes it out. */
  spawn(options: BodyOptions): Body {
    return this.handle(this.#native.spawn(this.plain(options)));
  }

  /** The body with this id. It throws if there is none. */
  body(id: number): Body {
    if (!this.contains(id)) throw new JostleError("not-found", `there is no body ${id}`);
    return this.handle(BigInt(id));
  }

  /** Whether there is a body with this id. */
  contains(id: number): boolean {
    return whole(id, "id", 0, Number.MAX_SAFE_INTEGER) > 0 && this.#native.contains(BigInt(id));
  }

  /** Every body but the cells of grids, in spawn order. */
  bodies(): Body[] {
    return Array.from(this.ids(), (id) => this.handle(BigInt(id)));
  }

  /** How many bodies there are, less the cells of grids. */
  get bodyCount(): number {
    return this.#native.len();
  }

  /** Adds a tile grid with no kinds and no cells filled. Its cell (0, 0) is the box of size `cellSize` at `min`. */
  addGrid(min: Xy, cellSize: Xy): Grid {
    return this.gridHandle(this.#native.add_grid(...xy(min, "min"), ...xy(cellSize, "cellSize")));
  }

  /** Every tile grid, in order of id. */
  grids(): Grid[] {
    return Array.from(this.#native.grids(), (id) => this.gridHandle(id));
  }

  // Many bodies at once

  /**
   * Adds a body for each place in the typed array `min` or `center`, and returns their ids. It adds all or none.
   *
   * ```js
   * const ids = world.spawnMany({ min: Float64Array.of(0, 0, 2, 0), mass: Float64Array.of(1, 5), size: [1, 1] });
   * ```
   */
  spawnMany(options: ManyOptions): Float64Array {
    const entries = Object.entries(options);
    const columns = entries.filter(([, value]) => isTypedArray(value));
    const places = entries.find(([key, value]) => ["min", "center"].includes(key) && value !== undefined);
    if (places && !isTypedArray(places[1])) throw wrongType(places[0], "a typed array, such as a Float64Array", places[1]);
    return this.#native.spawn_many(
      this.plain(Object.fromEntries(entries.filter(([, value]) => !isTypedArray(value)))),
      columns.map(([key]) => snakeCase(key)),
      columns.map(([key, value]) => (value instanceof BigUint64Array ? value : numbers(value as Pairs, key))),
    );
  }

  /** The id of every body but the cells of grids, in spawn order. */
  ids(): Float64Array {
    return this.#native.ids();
  }

  /** The ids of the bodies that the last step moved, in spawn order. */
  moved(): Float64Array {
    return this.#native.moved();
  }

  /** The `min` of each body, as x and y in turn. It fills `out` if there is one, which must have just that length. */
  readMins<Out extends PairsOut = Float64Array>(bodies: Bodies, out?: Out): Out {
    return this.#read(rows.Reading.min, bodies, out);
  }

  /** As `readMins`, for each `center`. */
  readCenters<Out extends PairsOut = Float64Array>(bodies: Bodies, out?: Out): Out {
    return this.#read(rows.Reading.center, bodies, out);
  }

  /** As `readMins`, for each `size`. */
  readSizes<Out extends PairsOut = Float64Array>(bodies: Bodies, out?: Out): Out {
    return this.#read(rows.Reading.size, bodies, out);
  }

  /** As `readMins`, for each `velocity`. */
  readVelocities<Out extends PairsOut = Float64Array>(bodies: Bodies, out?: Out): Out {
    return this.#read(rows.Reading.velocity, bodies, out);
  }

  /** As `readMins`, for each `previousMin`. */
  readPreviousMins<Out extends PairsOut = Float64Array>(bodies: Bodies, out?: Out): Out {
    return this.#read(rows.Reading.previousMin, bodies, out);
  }

  /** Sets the velocity of each body, or of none. */
  setVelocities(bodies: Bodies, velocities: Pairs): void {
    this.#native.set_velocities(this.#ids(bodies), numbers(velocities, "velocities"));
  }

  /** Teleports each body, or none. */
  teleportMany(bodies: Bodies, mins: Pairs): void {
    this.#native.teleport_many(this.#ids(bodies), numbers(mins, "mins"));
  }

  /** Gives an impulse to each body, or to none. */
  impulseMany(bodies: Bodies, impulses: Pairs): void {
    this.#native.impulse_many(this.#ids(bodies), numbers(impulses, "impulses"));
  }

  /** Removes each body, or none. */
  removeMany(bodies: Bodies): void {
    this.#native.remove_many(this.#ids(bodies));
  }

  // Queries

  /** The first body on the way from one point to another. Edges count as solid, so no ray slips through a seam. */
  ray(from: Xy, to: Xy, filter?: Filter): Hit | null {
    return this.#ray(from, to, false, filter).first(rows.hit);
  }

  /** Every body on a ray, nearest first. */
  rayAll(from: Xy, to: Xy, filter?: Filter): Hit[] {
    return this.#ray(from, to, true, filter).all(rows.hit);
  }

  /** The first body that a box would run into as it moves `by`. It slides freely along what it only touches. */
  cast(min: Xy, size: Xy, by: Xy, filter?: Filter): Hit | null {
    return this.#cast(min, size, by, false, filter).first(rows.hit);
  }

  /** Every body in the way of a cast, nearest first. */
  castAll(min: Xy, size: Xy, by: Xy, filter?: Filter): Hit[] {
    return this.#cast(min, size, by, true, filter).all(rows.hit);
  }

  /** The bodies that share area with a box, in spawn order. */
  overlap(min: Xy, size: Xy, filter?: Filter): Body[] {
    return this.words(this.#native.overlap(...xy(min, "min"), ...xy(size, "size"), this.plain(filter))).all(rows.body);
  }

  /** The bodies that a point is in or on, in spawn order. */
  point(at: Xy, filter?: Filter): Body[] {
    return this.words(this.#native.point(...xy(at, "at"), this.plain(filter))).all(rows.body);
  }

  /** The bodies of which some part is no further than `radius` from a point, in spawn order. */
  within(at: Xy, radius: number, filter?: Filter): Body[] {
    return this.words(this.#native.within(...xy(at, "at"), number(radius, "radius"), this.plain(filter))).all(rows.body);
  }

  /** Up to `count` bodies within `radius` of a point, nearest first. */
  nearest(at: Xy, count = 1, radius = Infinity, filter?: Filter): Nearby[] {
    const limits = [whole(count, "count", 0, MOST_U32), number(radius, "radius")] as const;
    return this.words(this.#native.nearest(...xy(at, "at"), ...limits, this.plain(filter))).all(rows.nearby);
  }

  /** How many ticks back a query may look, with `asOf`. */
  get history(): number {
    return this.#native.history();
  }

  set history(ticks: number) {
    this.#native.set_history(whole(ticks, "history", 0, MOST_U32));
  }

  /** The ticks that the history holds; `null` until a step has added one. */
  get pastTicks(): { first: number; last: number } | null {
    const [first, last] = this.#native.past_ticks();
    return first === undefined ? null : { first, last };
  }

  // Saving and rewinding

  /** A hash of all that decides its future, the same on every machine and in every language. */
  hash(): bigint {
    return this.#native.hash();
  }

  /** How another world differs in all that the hash covers, one line each. */
  diff(other: World): string[] {
    return this.#native.diff(instance(other, World, "other").#native);
  }

  /** The world as bytes, for a file or the wire. */
  snapshot(): Uint8Array {
    return this.#native.snapshot();
  }

  /** Another world with the same future. Its bodies have the same ids. */
  copy(): World {
    return World.around(this.#native.copy());
  }

  /** Notes the world as it is, for `restore`. A game that does so on every tick should overwrite old ones, as `into`. */
  checkpoint(into: Checkpoint = new Checkpoint()): Checkpoint {
    this.#native.checkpoint_into(instance(into, Checkpoint, "into").native);
    return into;
  }

  /**
   * Becomes the world in a checkpoint, which may be of any world, with its events and its next id. Each `Body` then stands
   * for the one with its id, so drop those that were spawned since: their ids will be used again.
   */
  restore(checkpoint: Checkpoint): void {
    this.#native.restore(instance(checkpoint, Checkpoint, "checkpoint").native);
  }

  /** Starts a recording, in place of any under way: a snapshot, and then every edit and each step's hash. */
  startRecording(): void {
    this.#native.start_recording();
  }

  /** Whether a recording is under way. */
  get isRecording(): boolean {
    return this.#native.is_recording();
  }

  /** Hands over what has been recorded since the last call, and goes on recording. The parts, joined, are the recording. */
  flushRecording(): Uint8Array {
    return this.#native.flush_recording();
  }

  /** Ends the recording, and returns all of it that was not flushed. */
  takeRecording(): Uint8Array {
    return this.#native.take_recording();
  }

  /** Frees it now. Any later use of it or its bodies throws a `closed` error, but closing it again does nothing. */
  close(): void {
    this.#native.close();
  }

  /** Whether it has been closed. */
  get isClosed(): boolean {
    return this.#native.is_closed();
  }

  /** @internal */
  static around(inner: native.World): World {
    return new World(inner as unknown as WorldOptions);
  }

  /** @internal */
  get native(): native.World {
    return this.#native;
  }

  /** @internal */
  handle(key: bigint): Body {
    return this.#bodies.get(this, key);
  }

  /** @internal */
  gridHandle(id: number): Grid {
    return (this.#grids[id] ??= Grid.make(this, id));
  }

  /** @internal */
  words(words: BigUint64Array): rows.Words {
    return new rows.Words(words, this);
  }

  /** @internal */
  plain(options: object | undefined): object | undefined {
    return plain(options, (value) => (value instanceof Body ? this.#own(value).key : undefined));
  }

  #own(body: Body): Body {
    if (body.world !== this) throw new RangeError(`${body} is of another world`);
    return body;
  }

  #ids(bodies: Bodies): Float64Array {
    const idOf = (body: Body): number => {
      if (this.#own(body).id === 0) throw new RangeError(`${body} is a cell: bulk calls take none, so use its grid`);
      return body.id;
    };
    const ids = Array.isArray(bodies) ? bodies.map((it) => (it instanceof Body ? idOf(it) : it)) : bodies;
    return numbers(ids as Pairs, "bodies");
  }

  #read<Out extends PairsOut>(reading: number, bodies: Bodies, given?: Out): Out {
    const ids = this.#ids(bodies);
    const out = given ?? new Float64Array(2 * ids.length);
    if (!(out instanceof Float64Array || out instanceof Float32Array)) {
      throw wrongType("out", "a Float64Array or a Float32Array", out);
    }
    this.#native.read(reading, ids, out as Float64Array);
    return out as Out;
  }

  #ray(from: Xy, to: Xy, all: boolean, filter?: Filter): rows.Words {
    return this.words(this.#native.ray(...xy(from, "from"), ...xy(to, "to"), all, this.plain(filter)));
  }

  #cast(min: Xy, size: Xy, by: Xy, all: boolean, filter?: Filter): rows.Words {
    return this.words(this.#native.cast(...xy(min, "min"), ...xy(size, "size"), ...xy(by, "by"), all, this.plain(filter)));
  }
}

/** A world at one moment, to go back to. It copies the bodies that are awake, and shares the rest with the world. */
export class Checkpoint {
  readonly #native = new (ready().Checkpoint)();

  /** The world's tick when this was taken. */
  get tick(): number {
    return this.#native.tick();
  }

  /** What the world's `snapshot` gave when this was taken. */
  snapshot(): Uint8Array {
    return this.#native.snapshot();
  }

  /** Frees it now, and not when the garbage collector does. */
  close(): void {
    this.#native.close();
  }

  /** @internal */
  get native(): native.Checkpoint {
    return this.#native;
  }
}
