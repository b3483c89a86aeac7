import { Body } from "./body.js";
import type { World } from "./world.js";

/**
 * The one object of each body that the program still holds. Removal does not end that, as events and a restored
 * checkpoint may name the body again.
 */
export class Handles {
  readonly #held = new Map<bigint, WeakRef<Body>>();
  #sweepAt = 1024;

  get(world: World, key: bigint): Body {
    let body = this.#held.get(key)?.deref();
    if (body === undefined) {
      if (this.#held.size >= this.#sweepAt) this.#sweep();
      this.#held.set(key, new WeakRef((body = Body.make(world, key))));
    }
    return body;
  }

  #sweep(): void {
    for (const [key, body] of this.#held) if (body.deref() === undefined) this.#held.delete(key);
    this.#sweepAt = 1024 + 2 * this.#held.size;
  }
}
