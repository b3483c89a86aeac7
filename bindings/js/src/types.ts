import type { Body } from "./body.js";
import type { Grid } from "./grid.js";

/** Two numbers, as they come out. It is a frozen copy: to change a body, assign it a whole new one. */
export interface Vec2 {
  readonly x: number;
  readonly y: number;
}

/** Two numbers, as they go in: `[x, y]`, or anything with an `x` and a `y`. */
export type Xy = readonly [x: number, y: number] | readonly number[] | Vec2;

/** A box, by its corner with the smallest coordinates and its size. */
export interface Box<Pair = Vec2> {
  readonly min: Pair;
  readonly size: Pair;
}

/** A face of a box, named for the way that it looks. */
export type Side = "-x" | "+x" | "-y" | "+y";

/** The two sides towards which a slanted face looks. With y up, `["-x", "+y"]` is a floor that rises to the right. */
export type Slope = readonly [Side, Side];

/**
 * - `dynamic`: gravity, steering and other bodies move it.
 * - `static`: it stays where it is put.
 * - `kinematic`: it follows its velocity whatever is in the way, and pushes and carries dynamic bodies.
 */
export type Kind = "dynamic" | "static" | "kinematic";

/** 64 bits of your own. It comes back as a `bigint` only if it is over `Number.MAX_SAFE_INTEGER`. */
export type User = number | bigint;

/** What changes the cost of a world and what it remembers, and never its future. */
export interface LoadOptions {
  /** Whether what rests is left out of the step, as it is by default. */
  sleep?: boolean;
  /** How many ticks back a query may look, with `asOf`. The default is 0. */
  history?: number;
}

/** Sets up a world. */
export interface WorldOptions extends LoadOptions {
  /** Units a second, squared. The default is none. Units and the direction of y are yours. */
  gravity?: Xy;
  /** Steps a second. The default is 60. */
  tickRate?: number;
  /** A moving body wholly outside this box is removed, with a `left` event. */
  bounds?: Box<Xy> | null;
}

/** Which bodies a query sees. By default: all but sensors. */
export interface Filter {
  /** Only bodies on one of these layers. */
  mask?: number;
  /** Not this body, such as the one that is looking. */
  ignore?: Body | null;
  /** Sensors too. */
  sensors?: boolean;
  /** One-way bodies too, as it does by default. */
  oneWays?: boolean;
  /** The bodies as this step left them, and not as they are. It must be in the world's `history`. */
  asOf?: number | null;
}

/**
 * - `begin`, `ongoing`, `end`: a contact's first tick, each later one, and the first without it.
 * - `enter`, `inside`, `exit`: the same for sharing area with something detected.
 * - `crushed`: each tick in which the body has no room.
 * - `left`: the body left the world's bounds, and was removed.
 */
export type EventKind = "begin" | "ongoing" | "end" | "enter" | "inside" | "exit" | "crushed" | "left";

/** Something that happened in the last step, told from the view of a body that has its `events` on. */
export interface WorldEvent {
  readonly kind: EventKind;
  /** To whom. It may have been removed since. */
  readonly body: Body;
  /** With whom. It too may have been removed. On `left` it is `body` again. */
  readonly other: Body;
  /** The face of `body`. */
  readonly side: Side;
  /** The unit vector from the face of `other` towards `body`. */
  readonly normal: Vec2;
  /** The `user` of `body`. */
  readonly user: User;
  /** The `user` of `other`. */
  readonly otherUser: User;
  /** On `begin` and `ongoing`, the speed at which the two were closing; else 0. */
  readonly speed: number;
  /** On `begin` and `ongoing`, the momentum that passed between them in this tick; else 0. */
  readonly impulse: number;
  /** On `enter`, the fraction of the tick at which it happened; else 0. */
  readonly fraction: number;
}

/** A body that a ray, a cast or a move ran into. */
export interface Hit {
  readonly body: Body;
  /** Its `user`. */
  readonly user: User;
  /** Its face that was hit. */
  readonly side: Side;
  /** The unit vector that points out of that face. */
  readonly normal: Vec2;
  /** How far along the way, from 0 to 1. */
  readonly fraction: number;
  /** Where the tip of the ray, or the `min` of the box, was then. */
  readonly point: Vec2;
}

/** A body that is near a point. */
export interface Nearby {
  readonly body: Body;
  /** Its `user`. */
  readonly user: User;
  /** From the point to the nearest part of it. */
  readonly distance: number;
}

/** A blocking body whose face lies against another's. */
export interface Contact {
  readonly other: Body;
  /** The `user` of `other`. */
  readonly otherUser: User;
  /** The face of the body that was asked. */
  readonly side: Side;
  /** The unit vector from the face of `other` towards the body. */
  readonly normal: Vec2;
}

/** Where a move ends, and what it ran into. */
export interface Move {
  /** The body's `min` after the move. */
  readonly min: Vec2;
  /** What stopped it, in order: at most one body on each axis. */
  readonly hits: readonly Hit[];
}

/** A place in a tile grid. */
export interface Cell {
  readonly grid: Grid;
  /** Its column and its row. */
  readonly at: Vec2;
}

/** A rectangle of cells that are all of one kind. */
export interface Fill {
  /** Its first column and row. */
  readonly at: Vec2;
  /** How many columns and rows it has. */
  readonly count: Vec2;
  /** An index into the grid's kinds. */
  readonly kind: number;
}

/** Many bodies: their ids, as `spawnMany` gives them, or a list of bodies and ids. */
export type Bodies = Float64Array | Uint32Array | readonly (Body | number)[];

/** An x and a y for each of many bodies, in turn. */
export type Pairs = Float64Array | Float32Array | readonly number[];

/** Receives an x and a y for each of many bodies, in turn. */
export type PairsOut = Float64Array | Float32Array;
