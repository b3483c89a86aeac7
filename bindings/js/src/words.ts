// Reads the answers of the WebAssembly, which `words.rs` writes.

import type { Body } from "./body.js";
import type { Box, Contact, EventKind, Fill, Hit, Nearby, Side, User, Vec2, WorldEvent } from "./types.js";

export const SIDES: readonly Side[] = ["-x", "+x", "-y", "+y"];
const EVENT_KINDS: readonly EventKind[] = ["begin", "ongoing", "end", "enter", "inside", "exit", "crushed", "left"];

/** As `Reading` numbers them. */
export const Reading = { min: 0, max: 1, center: 2, size: 3, velocity: 4, carrierVelocity: 5, push: 6, previousMin: 7 };

export const vec2 = (x: number, y: number): Vec2 => Object.freeze({ x, y });

export const user = (bits: bigint): User => (bits <= Number.MAX_SAFE_INTEGER ? Number(bits) : bits);

/** Finds the one object of a body. */
export interface Handles {
  handle(key: bigint): Body;
}

export class Words {
  readonly #view: DataView;
  readonly #world: Handles;
  #at = 0;

  constructor(words: BigUint64Array, world: Handles) {
    this.#view = new DataView(words.buffer, words.byteOffset, words.byteLength);
    this.#world = world;
  }

  /** All that is left, as rows of one kind. */
  all<Row>(read: (words: Words) => Row): Row[] {
    const rows = [];
    while (this.#at < this.#view.byteLength) rows.push(read(this));
    return rows;
  }

  first<Row>(read: (words: Words) => Row): Row | null {
    return this.#view.byteLength > 0 ? read(this) : null;
  }

  number(): number {
    return this.#view.getFloat64(this.#next(), true);
  }

  count(): number {
    return this.#view.getUint32(this.#next(), true);
  }

  vec2(): Vec2 {
    return vec2(this.number(), this.number());
  }

  side(): Side {
    return SIDES[this.count()];
  }

  user(): User {
    return user(this.#view.getBigUint64(this.#next(), true));
  }

  body(): Body {
    return this.#world.handle(this.#view.getBigUint64(this.#next(), true));
  }

  #next(): number {
    return (this.#at += 8) - 8;
  }
}

export const body = (it: Words): Body => it.body();

export const box = (it: Words): Box => ({ min: it.vec2(), size: it.vec2() });

export const fill = (it: Words): Fill => ({ at: it.vec2(), count: it.vec2(), kind: it.count() });

export const nearby = (it: Words): Nearby => ({ body: it.body(), user: it.user(), distance: it.number() });

export const contact = (it: Words): Contact => ({
  other: it.body(),
  otherUser: it.user(),
  side: it.side(),
  normal: it.vec2(),
});

export const hit = (it: Words): Hit => ({
  body: it.body(),
  user: it.user(),
  side: it.side(),
  normal: it.vec2(),
  fraction: it.number(),
  point: it.vec2(),
});

export const event = (it: Words): WorldEvent => ({
  kind: EVENT_KINDS[it.count()],
  body: it.body(),
  other: it.body(),
  side: it.side(),
  normal: it.vec2(),
  user: it.user(),
  otherUser: it.user(),
  speed: it.number(),
  impulse: it.number(),
  fraction: it.number(),
});
