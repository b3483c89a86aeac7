/** @import { Body, Box, Vec2 } from "jostle" */

export const COLORS = { sky: "#181e2c", wall: "#46536f", hero: "#6ee7b7", gold: "#ffd166", enemy: "#ef6f7b" };

/** Draws in the world's units, with y up. */
export class View {
  /** From 0, which draws bodies as they were before the last step, to 1, which draws them as they are. */
  blend = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** @param {Box} frame @param {number} blend */
  begin({ min, size }, blend) {
    const { canvas, context } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((css) => Math.round(css * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    const scale = Math.min(width / size.x, height / size.y);
    const [left, bottom] = [(width - scale * size.x) / 2, (height + scale * size.y) / 2];
    context.setTransform(scale, 0, 0, -scale, left - scale * min.x, bottom + scale * min.y);
    this.blend = blend;
    this.box(min, size, COLORS.sky);
  }

  /** @param {PointerEvent} event @returns {Vec2} */
  toWorld({ offsetX, offsetY }) {
    const pixel = { x: offsetX * devicePixelRatio, y: offsetY * devicePixelRatio };
    return this.context.getTransform().inverse().transformPoint(pixel);
  }

  /** @param {Vec2} min @param {Vec2} size @param {string} color */
  box(min, size, color) {
    this.context.fillStyle = color;
    this.context.fillRect(min.x, min.y, size.x, size.y);
  }

  /** @param {Vec2} center @param {number} radius @param {string} color */
  disc(center, radius, color) {
    this.context.fillStyle = color;
    this.context.beginPath();
    this.context.arc(center.x, center.y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  /** @param {Body} body @param {string} color */
  body({ previousMin: from, min: to, size }, color) {
    this.box({ x: from.x + (to.x - from.x) * this.blend, y: from.y + (to.y - from.y) * this.blend }, size, color);
  }

  /**
   * Each color takes an equal run of the squares.
   * @param {Float32Array} from @param {Float32Array} to @param {number} side @param {string[]} colors
   */
  squares(from, to, side, colors) {
    const { context, blend } = this;
    const run = 2 * Math.ceil(to.length / 2 / colors.length);
    for (let at = 0; at < to.length; at += 2) {
      if (at % run === 0) context.fillStyle = colors[at / run];
      const x = from[at] + (to[at] - from[at]) * blend;
      const y = from[at + 1] + (to[at + 1] - from[at + 1]) * blend;
      context.fillRect(x, y, side, side);
    }
  }
}
