/** @import { Vec2, World } from "jostle" */

const FLASH_TICKS = 15;

/** Throws bodies away from a point, and shows a flash there. */
export class Blast {
  #center = { x: 0, y: 0 };
  #tick = -Infinity;

  /** @param {World} world @param {{ radius: number, impulse: number, mask: number }} options */
  constructor(world, options) {
    this.world = world;
    this.options = options;
  }

  get ticksAgo() {
    return this.world.tick - this.#tick;
  }

  /** @param {Vec2} center @returns {number} How many bodies it threw. */
  setOff(center) {
    const { radius, impulse, mask } = this.options;
    const bodies = this.world.within(center, radius, { mask });
    const pairs = this.world.readCenters(bodies);
    for (let at = 0; at < pairs.length; at += 2) {
      const [x, y] = [pairs[at] - center.x, pairs[at + 1] - center.y];
      const scale = impulse / (Math.hypot(x, y) || 1);
      pairs.set([x * scale, y * scale], at);
    }
    this.world.impulseMany(bodies, pairs);
    [this.#center, this.#tick] = [center, this.world.tick];
    return bodies.length;
  }

  /** @param {import("./view.js").View} view */
  draw(view) {
    const age = this.ticksAgo / FLASH_TICKS;
    if (age < 1) view.disc(this.#center, this.options.radius * Math.sqrt(age), `rgb(255 240 200 / ${(1 - age) / 2})`);
  }
}
