import type { Body } from "./body.js";
import type { Kind, Side, Slope, User, Vec2, Xy } from "./types.js";

/** Steering: each tick, the velocity turns to `speed` from the body's centre towards `target`. */
export interface Chase<Pair = Xy> {
  /** A point, or the centre of a body. The chase ends if that body is removed. */
  readonly target: Body | Pair;
  /** Units a second. */
  readonly speed: number;
  /** The most that the velocity changes in a second. Without it, the body turns at once. */
  readonly acceleration?: number | null;
  /** With a length, it goes round the static bodies that block it, by a field of cells of that size. */
  readonly around?: number | null;
}

/** All that a body can be. Each is an option of `spawn` and `set`, and a property of a {@link Body}. */
export interface Properties<Pair = Vec2> {
  /** What moves it. The default is `dynamic`. */
  kind: Kind;
  /** The corner with the smallest coordinates. */
  min: Pair;
  /** Width and height, each at least 0.001. */
  size: Pair;
  /** Units a second, relative to its carrier if it has one. At most 1,000 units a tick on each axis. */
  velocity: Pair;
  /** A whole number of your own, which comes back in events and hits. */
  user: User;
  /** From 1e-6 to 1e12. The default is 1. */
  mass: number;
  /** From 0, the default, to 1; or to 4 for a static or kinematic bumper. A pair uses the larger of the two. */
  restitution: number;
  /** Coulomb's coefficient; a pair uses the geometric mean. The default is 0 if dynamic, else 1. */
  friction: number;
  /** Multiplies the world's gravity. The default is 1. */
  gravityScale: number;
  /** After gravity and steering, the velocity is divided by 1 + `damping` / tick rate. */
  damping: number;
  /** A cap on the speed along each axis. To leave one free, give it 1e18. */
  maxSpeed: Pair | null;
  /** Steers it on every tick. */
  chase: Chase<Pair> | null;
  /** If false, other dynamic bodies can slow or stop it, but never move it. */
  pushable: boolean;
  /** The layers that it is on, as 32 bits. The default is 1. */
  layer: number;
  /** The layers that it meets; all by default, and `~2` is all but one. A pair meets if each one's mask has a bit of the other's layer. */
  mask: number;
  /** One body that it never meets, such as its shooter. */
  ignore: Body | null;
  /** It blocks nothing and is blocked by nothing, and detects what it meets. */
  sensor: boolean;
  /** Layers that it detects as a sensor would, among the bodies that it does not block. It needs `events`. */
  detect: number;
  /** Only this face blocks. Not on dynamic bodies. */
  oneWay: Side | null;
  /** Whether a kinematic body takes its riders along, as it does by default. */
  carry: boolean;
  /** Makes a conveyor. Not on dynamic bodies. */
  surfaceVelocity: Pair;
  /** The side that it stands on. With `null`, where the world's gravity mainly points. */
  down: Side | null;
  /** How far it is shifted to get past a corner: y climbs steps, and x slips a jump past a ceiling. */
  nudge: Pair;
  /** Whether it reports events. A new body does if it is a sensor. */
  events: boolean;
  /** Two soft bodies meet as discs, and give way. To any other it is the same exact box. Only on dynamic bodies. */
  soft: boolean;
  /** It keeps its speed in the world when it leaves a carrier or lands on one. Only on dynamic bodies. */
  inherit: boolean;
  /** It carries what stands on it. Only on dynamic bodies. */
  rideable: boolean;
  /** A body that it goes along with, as a sword does with its bearer. Only on kinematic bodies. */
  attach: Body | null;
  /** How fast its own time runs, from 0 to 16. The default is 1. */
  timeScale: number;
  /** The longest push that may free it from a wall; if it needs more, it is `crushed`. Only on dynamic bodies. */
  maxEject: number | null;
  /** Makes it a right triangle. Not on dynamic bodies. */
  slope: Slope | null;
  /** The steepest slope that is ground to it, as rise over run. The default is 1. Only on dynamic bodies. */
  maxSlope: number;
  /** No slope is ground to it: it slides down, unless friction holds it. Only on dynamic bodies. */
  slides: boolean;
  /** If it stood on the ground and is not moving up, it follows a drop of up to this. Only on dynamic bodies. */
  snap: number;
}

/** Any of a body's properties. */
export interface Changes extends Partial<Properties<Xy>> {
  /** Its middle, in place of `min`. */
  center?: Xy;
}

/** A new body: a `size`, a `min` or a `center`, and any other properties. */
export type BodyOptions = Changes & { size: Xy } & ({ min: Xy } | { center: Xy });

/** One number, or an x and a y, for each of many new bodies. */
export type Column = Float64Array | Float32Array | Int32Array | Uint32Array | BigUint64Array;

/** Many new bodies. A typed array has a value for each, and anything else holds for all. */
export type ManyOptions = {
  [Key in keyof Changes]: Changes[Key] | (NonNullable<Changes[Key]> extends boolean | string | Slope ? never : Column);
} & { size: Xy | Column } & ({ min: Column } | { center: Column });
