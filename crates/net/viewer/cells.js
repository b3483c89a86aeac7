// The cells of tile grids, as things to draw: boxes from near, and pixels from afar.

import { CHUNK_SIDE, Look, kindAt } from "./client.js";

/** @import { Body, Box, Chunk, Grid, Vector } from "./client.js" */
/** @import { Camera } from "./draw.js" */
/** @typedef {{grid: Grid, at: Vector}} Cell */

/**
 * @param {Grid} grid
 * @param {Vector} point
 * @returns {Cell}
 */
export function cellUnder(grid, [x, y]) {
  const { min, cell } = grid;
  return { grid, at: [Math.floor((x - min[0]) / cell[0]), Math.floor((y - min[1]) / cell[1])] };
}

/**
 * What fills a cell, in the world's units.
 * @param {Cell} cell
 */
export function cellBody({ grid, at }) {
  const kind = kindAt(grid, at);
  return kind === null ? undefined : rowBody(grid, kind, at[0], at[1], 1);
}

/**
 * @param {Grid} grid
 * @param {number} kind
 * @param {number} column
 * @param {number} row
 * @param {number} length In cells.
 * @returns {Body}
 */
function rowBody({ min: origin, cell, kinds }, kind, column, row, length) {
  const { look, min, size, user } = kinds[kind];
  const [x, y] = [origin[0] + column * cell[0] + min[0], origin[1] + row * cell[1] + min[1]];
  return { id: 0, look, x, y, width: size[0] + (length - 1) * cell[0], height: size[1], user };
}

/**
 * Visits the cells that meet `view` as bodies. Those of a row are joined where that looks the same.
 * @param {Grid} grid
 * @param {Box} view
 * @param {(body: Body) => void} visit
 */
export function eachCellBox(grid, { min, size }, visit) {
  const first = cellUnder(grid, min).at;
  const last = cellUnder(grid, [min[0] + size[0], min[1] + size[1]]).at;
  for (const { column, row, codes } of grid.chunks.values()) {
    const [left, bottom] = [column * CHUNK_SIDE, row * CHUNK_SIDE];
    const [start, end] = [Math.max(0, first[0] - left), Math.min(CHUNK_SIDE, last[0] - left + 1)];
    for (let y = Math.max(0, first[1] - bottom); start < end && y < CHUNK_SIDE && bottom + y <= last[1]; y++) {
      for (let x = start, length; x < end; x += length) {
        const code = codes[y * CHUNK_SIDE + x];
        length = 1;
        if (code === 0) continue;
        const kind = grid.kinds[code - 1];
        const joins = kind.size[0] === grid.cell[0] && !(kind.look & (Look.SLOPE | Look.SENSOR));
        while (joins && x + length < end && codes[y * CHUNK_SIDE + x + length] === code) length++;
        visit(rowBody(grid, code - 1, left + x, bottom + y, length));
      }
    }
  }
}

/** A picture of grids in which each pixel has the colour of the cell under it. It costs the same however many they are. */
export class Overview {
  #colourOf;
  #canvas = document.createElement("canvas");
  #image = new ImageData(1, 1);
  /** @type {unknown[]} All that the picture was made from. */
  #made = [];

  /** @param {(look: number) => string} colourOf As `#rrggbbaa`. */
  constructor(colourOf) {
    this.#colourOf = colourOf;
  }

  /**
   * @param {Camera} camera
   * @param {Grid[]} grids
   */
  picture(camera, grids) {
    const { center, scaleY, width, height } = camera;
    const wanted = [...center, scaleY, width, height, ...grids.flatMap((grid) => [grid, grid.revision])];
    if (wanted.length === this.#made.length && wanted.every((part, index) => part === this.#made[index])) {
      return this.#canvas;
    }
    this.#made = wanted;
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.#canvas, { width, height });
    }
    const pixels = new Uint32Array(this.#image.data.buffer).fill(0);
    for (const grid of grids) {
      const palette = this.#palette(grid);
      for (const chunk of grid.chunks.values()) paintChunk(pixels, camera, grid, chunk, palette);
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    return this.#canvas;
  }

  /**
   * The pixel for each code.
   * @param {Grid} grid
   */
  #palette({ kinds }) {
    const palette = new Uint32Array(kinds.length + 1);
    const bytes = new DataView(palette.buffer);
    kinds.forEach(({ look }, kind) => bytes.setUint32(4 * (kind + 1), parseInt(this.#colourOf(look).slice(1), 16)));
    return palette;
  }
}

/**
 * @param {Uint32Array} pixels
 * @param {Camera} camera
 * @param {Grid} grid
 * @param {Chunk} chunk
 * @param {Uint32Array} palette
 */
function paintChunk(pixels, camera, { min, cell }, { column, row, codes }, palette) {
  const [cornerX, stepX] = [camera.screenX(min[0] + column * CHUNK_SIDE * cell[0]), cell[0] * camera.scale];
  const [cornerY, stepY] = [camera.screenY(min[1] + row * CHUNK_SIDE * cell[1]), cell[1] * camera.scaleY];
  const [left, right] = pixelSpan(cornerX, stepX, camera.width);
  const [top, bottom] = pixelSpan(cornerY, stepY, camera.height);
  for (let y = top; y < bottom && left < right; y++) {
    const [from, to] = [lineUnder(y, cornerY, stepY) * CHUNK_SIDE, y * camera.width];
    for (let x = left; x < right; x++) {
      const code = codes[from + lineUnder(x, cornerX, stepX)];
      if (code > 0) pixels[to + x] = palette[code];
    }
  }
}

/**
 * The pixels on the canvas that a chunk covers along one axis: at least one, so that it does not vanish from afar.
 * @param {number} corner
 * @param {number} step Pixels a cell.
 * @param {number} limit
 */
function pixelSpan(corner, step, limit) {
  const ends = [corner, corner + CHUNK_SIDE * step];
  const start = Math.round(Math.min(...ends));
  return [Math.max(0, start), Math.min(limit, Math.max(start + 1, Math.round(Math.max(...ends))))];
}

/**
 * The column or row of a chunk that is under the middle of a pixel.
 * @param {number} pixel
 * @param {number} corner
 * @param {number} step
 */
function lineUnder(pixel, corner, step) {
  return Math.min(CHUNK_SIDE - 1, Math.max(0, Math.floor((pixel + 0.5 - corner) / step)));
}
