// The canvas. It always shows the whole arena.

import { Look } from "jostle";
import { HEALTH, SIZE, centerOf, towards } from "../common.js";

/** @import { SeenBody, Vector } from "jostle" */
/** @import { Box, Record } from "../common.js" */
/** @typedef {Box & Record & {isOwn: boolean}} Figure */

const COLOURS = ["#4cc9f0", "#ff9f43"];
const BASE_WIDTH = 5;
const BORDER = 1;

export class Picture {
  #canvas;
  #context;
  /** Each is drawn with how much of its life is left, from 1 to 0. @type {{until: number, life: number, paint(left: number): void}[]} */
  #effects = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * @param {Vector} pixel
   * @returns {Vector}
   */
  toWorld([x, y]) {
    const { scale, left, top } = this.#layout();
    return [(x - left) / scale, (y - top) / scale];
  }

  /**
   * @param {Vector} from
   * @param {Vector} to
   * @param {number} team
   */
  addTracer(from, to, team) {
    this.#add(220, (left) => this.#line(from, to, COLOURS[team], 0.04 + 0.12 * left));
  }

  /**
   * @param {Vector} at
   * @param {number} team
   * @param {number} count
   */
  addBurst([x, y], team, count) {
    const sparks = Array.from({ length: count }, () => [2 * Math.PI * Math.random(), Math.sqrt(count) * 0.5 * Math.random()]);
    this.#add(450, (left) => {
      this.#context.fillStyle = COLOURS[team];
      for (const [angle, reach] of sparks) {
        const distance = reach * (1 - left ** 2);
        this.#context.fillRect(x + distance * Math.cos(angle) - 0.1, y + distance * Math.sin(angle) - 0.1, 0.2, 0.2);
      }
    });
  }

  /** The player has been hit. */
  flash() {
    this.#add(250, () => this.#box({ x: 0, y: 0, width: SIZE[0], height: SIZE[1] }, "#ff2a4a30"));
  }

  /**
   * @param {SeenBody[]} cover
   * @param {Figure[]} figures
   * @param {Vector | null} aim
   */
  draw(cover, figures, aim) {
    const [context, now] = [this.#context, performance.now()];
    this.#begin();
    this.#floor();
    for (const body of cover) {
      const isWall = (body.look & Look.KIND) === Look.STATIC;
      this.#box(body, isWall ? "#39466b" : "#8a6d4b", isWall ? 0 : 0.15);
    }
    for (const figure of figures) this.#figure(figure, aim);
    this.#effects = this.#effects.filter(({ until }) => until > now);
    for (const { until, life, paint } of this.#effects) paint((context.globalAlpha = (until - now) / life));
    context.globalAlpha = 1;
  }

  #layout() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const scale = Math.min(width / (SIZE[0] + 2 * BORDER), height / (SIZE[1] + 2 * BORDER));
    return { scale, left: (width - scale * SIZE[0]) / 2, top: (height - scale * SIZE[1]) / 2 };
  }

  #begin() {
    const [canvas, { scale, left, top }] = [this.#canvas, this.#layout()];
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#context.reset();
    this.#context.scale(devicePixelRatio, devicePixelRatio);
    this.#context.transform(scale, 0, 0, scale, left, top);
  }

  #floor() {
    const [width, height] = SIZE;
    this.#box({ x: 0, y: 0, width, height }, "#131a2c");
    COLOURS.forEach((colour, team) => {
      this.#box({ x: team * (width - BASE_WIDTH), y: 0, width: BASE_WIDTH, height }, `${colour}14`);
    });
    for (let x = 2; x < width; x += 2) this.#line([x, 0], [x, height], "#ffffff08", 0.04);
    for (let y = 1; y < height; y += 2) this.#line([0, y], [width, y], "#ffffff08", 0.04);
  }

  /**
   * @param {Figure} figure
   * @param {Vector | null} aim
   */
  #figure(figure, aim) {
    const [context, center, { x, y, name, team, health, cloakedUntil, isOwn }] = [this.#context, centerOf(figure), figure];
    context.globalAlpha = cloakedUntil ? 0.3 : 1;
    this.#box(figure, COLOURS[team], 0.2);
    if (isOwn && aim) this.#line(center, towards(center, aim, 0.95), "#fff", 0.22);
    if (isOwn) this.#box({ x: x + 0.27, y: y + 0.27, width: 0.46, height: 0.46 }, "#fff", 0.23);
    for (let pip = 0; pip < HEALTH; pip++) {
      this.#box({ x: x + 0.35 * pip, y: y - 0.35, width: 0.3, height: 0.16 }, pip < health ? "#7be495" : "#ffffff20");
    }
    // Browsers lay out tiny fonts badly, however far they are scaled up.
    context.save();
    context.transform(0.04, 0, 0, 0.04, center[0], y - 0.55);
    Object.assign(context, { font: "13px system-ui", textAlign: "center", fillStyle: isOwn ? "#fff" : "#aab6d3" });
    context.fillText(name, 0, 0, 140);
    context.restore();
    context.globalAlpha = 1;
  }

  /**
   * @param {number} life In milliseconds.
   * @param {(left: number) => void} paint
   */
  #add(life, paint) {
    // A hidden page draws nothing, and must not pile them up.
    if (!document.hidden) this.#effects.push({ until: performance.now() + life, life, paint });
  }

  /**
   * @param {Box} box
   * @param {string} colour
   */
  #box({ x, y, width, height }, colour, radius = 0) {
    this.#context.fillStyle = colour;
    this.#context.beginPath();
    this.#context.roundRect(x, y, width, height, radius);
    this.#context.fill();
  }

  /**
   * @param {Vector} from
   * @param {Vector} to
   * @param {string} colour
   * @param {number} width
   */
  #line(from, to, colour, width) {
    Object.assign(this.#context, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
    this.#context.beginPath();
    this.#context.moveTo(...from);
    this.#context.lineTo(...to);
    this.#context.stroke();
  }
}
