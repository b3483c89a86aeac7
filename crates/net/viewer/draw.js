// The camera, and the picture of a room.

import { Look } from "./client.js";
import { Overview, eachCellBox } from "./cells.js";

/** @import { Body, Box, Grid, Vector } from "./client.js" */
/**
 * @typedef {object} Frame
 * @property {Body[]} bodies In the world's units.
 * @property {Grid[]} grids
 * @property {number | undefined} ownBody
 * @property {number | undefined} selectedBody
 * @property {Body | undefined} selectedCell
 * @property {Map<number, string>} labels By body.
 * @property {Box | null} sight All that a player is told of.
 */

const BACKGROUND = "#0d1220";
const TEXT = "#e8ecf6";
const OWN_PLAYER = "#ffd166";
const OTHER_PLAYER = "#ff7096";
const STATIC = "#2f3b59";
const ONE_WAY = "#6b7fb3";
const KINEMATIC = "#a78bfa";
const SENSOR = "#7ee787";
const DYNAMIC = ["#4cc9f0", "#4aa3f0", "#5e8bf5", "#45d4c8", "#86dcf7"];
// Smaller cells are too many to draw one by one, and too small to show a shape.
const SMALL_CELL_PIXELS = 6;
const LABEL_WIDTH = 160;
const LABEL_HEIGHT = 13;

const overview = new Overview((look) => (look & Look.SENSOR ? `${SENSOR}55` : `${staticColour(look)}ff`));

/** Maps the world to the canvas, in CSS pixels. */
export class Camera {
  /** @type {Vector} */
  center = [0, 0];
  /** Pixels a unit. */
  scale = 16;
  yUp = true;
  width = 1;
  height = 1;
  #fittedScale = 16;

  /** Pixels down the screen for a unit of y. */
  get scaleY() {
    return this.yUp ? -this.scale : this.scale;
  }

  /** @param {number} x */
  screenX(x) {
    return this.width / 2 + (x - this.center[0]) * this.scale;
  }

  /** @param {number} y */
  screenY(y) {
    return this.height / 2 + (y - this.center[1]) * this.scaleY;
  }

  /**
   * @param {Vector} pixel
   * @returns {Vector}
   */
  toWorld([x, y]) {
    return [this.center[0] + (x - this.width / 2) / this.scale, this.center[1] + (y - this.height / 2) / this.scaleY];
  }

  /**
   * @param {number} times How much wider and higher than the canvas.
   * @returns {Box}
   */
  view(times) {
    const [width, height] = [(times * this.width) / this.scale, (times * this.height) / this.scale];
    return { min: [this.center[0] - width / 2, this.center[1] - height / 2], size: [width, height] };
  }

  /**
   * @param {Box} box
   * @param {boolean} [fills] Whether the box is to fill the canvas, rather than be seen whole.
   */
  fit({ min, size }, fills = false) {
    this.center = [min[0] + size[0] / 2, min[1] + size[1] / 2];
    const scales = [this.width / (size[0] || 1), this.height / (size[1] || 1)];
    this.scale = this.#fittedScale = fills ? Math.max(...scales) : 0.94 * Math.min(...scales);
  }

  /** @param {Vector} pixels How far the picture is dragged. */
  pan([dx, dy]) {
    this.center = [this.center[0] - dx / this.scale, this.center[1] - dy / this.scaleY];
  }

  /**
   * @param {number} factor
   * @param {Vector} pixel The place that stays put.
   */
  zoom(factor, pixel) {
    const [x, y] = this.toWorld(pixel);
    this.scale = Math.min(Math.max(this.scale * factor, this.#fittedScale / 50), this.#fittedScale * 2000);
    this.pan([pixel[0] - this.screenX(x), pixel[1] - this.screenY(y)]);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Frame} frame
 */
export function draw(context, camera, { bodies, grids, ownBody, selectedBody, selectedCell, labels, sight }) {
  const density = context.canvas.width / camera.width;
  context.setTransform(density, 0, 0, density, 0, 0);
  context.fillStyle = BACKGROUND;
  context.fillRect(0, 0, camera.width, camera.height);
  drawGrid(context, camera);
  drawCells(context, camera, grids);

  const onTop = [];
  for (const body of bodies) {
    if (body.look & Look.PLAYER || body.id === selectedBody) onTop.push(body);
    if (!(body.look & Look.PLAYER)) drawBody(context, camera, body);
  }
  for (const body of onTop) {
    const rectangle = rectangleOf(camera, body);
    const own = body.id === ownBody;
    if (body.look & Look.PLAYER) drawPlayer(context, rectangle, own ? OWN_PLAYER : OTHER_PLAYER);
    if (body.id === selectedBody) drawSelection(context, camera, body);
  }
  /** @type {Rectangle[]} */
  const taken = [];
  for (const body of onTop.sort((a, b) => Number(b.id === ownBody) - Number(a.id === ownBody))) {
    const text = body.id === ownBody ? "You" : labels.get(body.id);
    if (text) drawLabel(context, rectangleOf(camera, body), text, taken);
  }
  if (selectedCell) drawSelection(context, camera, selectedCell);
  if (sight) dimOutside(context, camera, sight);
}

/** @typedef {[left: number, top: number, width: number, height: number]} Rectangle */

/**
 * @param {Camera} camera
 * @param {{x: number, y: number, width: number, height: number}} box
 * @returns {Rectangle} At least a pixel each way, so that nothing vanishes from afar.
 */
function rectangleOf(camera, { x, y, width, height }) {
  const top = camera.screenY(camera.yUp ? y + height : y);
  return [camera.screenX(x), top, Math.max(1, width * camera.scale), Math.max(1, height * camera.scale)];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 */
function drawGrid(context, camera) {
  const spacing = 2 ** Math.ceil(Math.log2(32 / camera.scale)) * camera.scale;
  context.fillStyle = "#141b2e";
  for (let x = camera.screenX(0) % spacing; x < camera.width; x += spacing) {
    context.fillRect(Math.round(x), 0, 1, camera.height);
  }
  for (let y = camera.screenY(0) % spacing; y < camera.height; y += spacing) {
    context.fillRect(0, Math.round(y), camera.width, 1);
  }
}

/** @param {number} look */
function staticColour(look) {
  return look & Look.ONE_WAY ? ONE_WAY : STATIC;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Grid[]} grids
 */
function drawCells(context, camera, grids) {
  const far = grids.filter(({ cell }) => Math.sqrt(cell[0] * cell[1]) * camera.scale < SMALL_CELL_PIXELS);
  if (far.length > 0) context.drawImage(overview.picture(camera, far), 0, 0);
  for (const grid of grids) {
    if (!far.includes(grid)) eachCellBox(grid, camera.view(1), (body) => drawBody(context, camera, body));
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number} look Of a slope.
 * @param {Rectangle} rectangle
 */
function traceSlope(context, camera, look, [left, top, width, height]) {
  const facesUp = Boolean(look & Look.FACES_POS_Y) === camera.yUp;
  const [backX, frontX] = look & Look.FACES_POS_X ? [left, left + width] : [left + width, left];
  const [backY, frontY] = facesUp ? [top + height, top] : [top, top + height];
  context.beginPath();
  context.moveTo(backX, backY);
  context.lineTo(frontX, backY);
  context.lineTo(backX, frontY);
  context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number} look
 * @param {Rectangle} rectangle
 */
function fillShape(context, camera, look, rectangle) {
  if (!(look & Look.SLOPE)) return context.fillRect(...rectangle);
  traceSlope(context, camera, look, rectangle);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number} look
 * @param {Rectangle} rectangle
 */
function strokeShape(context, camera, look, rectangle) {
  if (!(look & Look.SLOPE)) return context.strokeRect(...rectangle);
  traceSlope(context, camera, look, rectangle);
  // A mitre would run far past a sharp tip.
  context.lineJoin = "round";
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Body} body
 */
function drawBody(context, camera, body) {
  const { id, look, user } = body;
  const rectangle = rectangleOf(camera, body);
  const [left, top, width, height] = rectangle;
  const kind = look & Look.KIND;
  if (look & Look.SENSOR) {
    context.fillStyle = `${SENSOR}22`;
    fillShape(context, camera, look, rectangle);
    context.strokeStyle = `${SENSOR}aa`;
    context.lineWidth = 1;
    strokeShape(context, camera, look, rectangle);
  } else if (kind === Look.STATIC) {
    // Out to whole pixels, or seams would show between tiles.
    const [x, y] = [Math.floor(left), Math.floor(top)];
    context.fillStyle = staticColour(look);
    fillShape(context, camera, look, [x, y, Math.ceil(left + width) - x, Math.ceil(top + height) - y]);
  } else {
    // Bodies with the same `user` share a colour.
    const shade = (user ? Number(user % 1000n) : id) % DYNAMIC.length;
    context.fillStyle = kind === Look.KINEMATIC ? KINEMATIC : DYNAMIC[shade];
    // A hairline apart, so that a pile reads as boxes.
    const gap = Math.min(width, height) > 4 ? 0.5 : 0;
    fillShape(context, camera, look, [left + gap, top + gap, width - 2 * gap, height - 2 * gap]);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Rectangle} rectangle
 * @param {string} colour
 */
function drawPlayer(context, [left, top, width, height], colour) {
  context.fillStyle = `${colour}30`;
  context.beginPath();
  context.roundRect(left - 4, top - 4, width + 8, height + 8, 6);
  context.fill();
  context.fillStyle = colour;
  context.fillRect(left, top, width, height);
}

/**
 * Above the body, on the lowest line where it covers no other label. In a throng it is left out.
 * @param {CanvasRenderingContext2D} context
 * @param {Rectangle} rectangle
 * @param {string} text
 * @param {Rectangle[]} taken
 */
function drawLabel(context, [left, top, width], text, taken) {
  context.font = "600 12px system-ui, sans-serif";
  const length = Math.min(context.measureText(text).width, LABEL_WIDTH);
  const x = left + (width - length) / 2;
  /** @param {number} line */
  const isFree = (line) => !taken.some(([x0, y0, w, h]) => x < x0 + w + 4 && x0 < x + length + 4 && Math.abs(line - y0) < h);
  const y = [0, 1, 2, 3].map((up) => top - 10 - up * (LABEL_HEIGHT + 1)).find(isFree);
  if (y === undefined) return;
  taken.push([x, y, length, LABEL_HEIGHT]);
  context.lineJoin = "round";
  context.lineWidth = 4;
  context.strokeStyle = BACKGROUND;
  context.strokeText(text, x, y, LABEL_WIDTH);
  context.fillStyle = TEXT;
  context.fillText(text, x, y, LABEL_WIDTH);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Body} body
 */
function drawSelection(context, camera, body) {
  const [left, top, width, height] = rectangleOf(camera, body);
  context.strokeStyle = TEXT;
  context.lineWidth = 2;
  strokeShape(context, camera, body.look, [left - 3, top - 3, width + 6, height + 6]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Box} sight
 */
function dimOutside(context, camera, { min: [x, y], size: [width, height] }) {
  context.fillStyle = "#05070ea0";
  context.beginPath();
  context.rect(0, 0, camera.width, camera.height);
  context.rect(...rectangleOf(camera, { x, y, width, height }));
  context.fill("evenodd");
}
