import { readLevel } from "../generated/level.js";
import type { Body } from "./body.js";
import { bytes } from "./check.js";
import { camelCase } from "./errors.js";
import type { Grid } from "./grid.js";
import { download, loadLevelReader, locate } from "./load.js";
import { plain } from "./plain.js";
import type { Changes } from "./properties.js";
import type { Fill, Side, Slope, Vec2 } from "./types.js";
import { vec2 } from "./words.js";
import type { World } from "./world.js";

/** One selector, such as `layer:Ground`, `class:plank`, `name:hero` or `property:solid`, or several. */
type Selectors = string | readonly string[];

/** What to take from a level: the flags of `jostle import`. With no selector, it picks what is plainly solid. */
export interface LevelOptions {
  /** Selects solids. */
  solid?: Selectors;
  /** Selects one-way platforms. */
  oneWay?: Selectors;
  /** Selects sensors. */
  sensor?: Selectors;
  /** Selects spawn points. */
  spawn?: Selectors;
  /** Selects tiles that each stay a piece of their own. */
  unmerged?: Selectors;
  /** Makes tiles into slopes, by the heights of their left and right edges, as in `tile:2=0,1`. */
  slope?: Selectors;
  /** Turns polygons, ellipses, turned rectangles and slanted tiles into boxes and slopes. */
  polygons?: boolean;
  /** Lets solid selectors take tile objects. */
  tileObjects?: boolean;
  /** Makes a tile grid of each layer's tiles, so that a game can take out or put in any one of them. */
  grid?: boolean;
  /** Picks solids, slopes and ledges as it does with no selector, even though there are some. */
  auto?: boolean;
  /** Reads one level of an LDtk project, or one map of a Tiled world. */
  level?: string;
  /** The text of a file of flags that serves all of a game's maps. */
  selectors?: string;
  /**
   * Gives each file in place of a download: the level, and those that it refers to, by their paths from the level's folder.
   * Use it with an archive, or with a bundler that renames files.
   */
  open?: (path: string) => File | Promise<File>;
}

type File = string | Uint8Array | ArrayBuffer;

/** The tile or object behind a piece or a spawn point. A merged piece gives its top left tile. */
export interface Source {
  /** The name of the LDtk level, or of the map in a Tiled world. */
  readonly level: string | null;
  /** The name of the layer. */
  readonly layer: string;
  /** The column and row of a tile in its layer. */
  readonly cell: Vec2 | null;
  /** The id of the tile within its tileset, or the value of an IntGrid cell. */
  readonly tileId: number | null;
  /** The name of the tile's tileset. */
  readonly tileset: string | null;
  /** The id of a Tiled object. */
  readonly objectId: number | null;
  /** The name of an object, or the identifier of an LDtk entity. */
  readonly name: string | null;
  /** Its class in Tiled, or the identifier of an LDtk entity or IntGrid value. */
  readonly type: string | null;
  /** Its custom properties, and those of its template, its tile and its layer. */
  readonly properties: Readonly<Record<string, unknown>>;
}

/** One box or slope of a level. */
export interface Piece {
  /** The top left corner. */
  readonly min: Vec2;
  readonly size: Vec2;
  /** Which half of its box it fills, if it is a slope. */
  readonly slope: Slope | null;
  /** The only face that blocks, if it is one-way. */
  readonly oneWay: Side | null;
  /** Whether it only notices what overlaps it. */
  readonly sensor: boolean;
  /** With `grid`, a tile's global id in Tiled, and its IntGrid value or its id in LDtk. Otherwise 0. */
  readonly user: number;
  readonly source: Source;
}

/** A place where the game puts something of its own. */
export interface SpawnPoint {
  /** Its name or, failing that, its class or its layer's name. */
  readonly name: string;
  /** The position that the editor shows: an object's anchor, an entity's pivot, a cell's top left. */
  readonly position: Vec2;
  /** The top left corner of its box, before any rotation. */
  readonly min: Vec2;
  /** The size of its box, which is zero for a point. */
  readonly size: Vec2;
  /** Degrees clockwise around `position`. */
  readonly rotation: number;
  readonly source: Source;
}

/** The tiles of one layer. */
export interface LevelGrid {
  /** That of its layer, numbered if it repeats. */
  readonly name: string;
  /** The top left corner of cell (0, 0). */
  readonly min: Vec2;
  readonly cellSize: Vec2;
  /** A piece for each tile in use, whose `min` is measured from the corner of its cell. */
  readonly kinds: readonly Piece[];
  readonly fills: readonly Fill[];
}

/** The boxes, slopes and spawn points of a Tiled map or an LDtk project, in pixels with y down. */
export class Level {
  /** Every box and slope that is in no grid. */
  declare readonly pieces: readonly Piece[];
  /** With the option `grid`, one for each layer of tiles. */
  declare readonly grids: readonly LevelGrid[];
  /** What the option `spawn` selected, in the order of the file. */
  declare readonly spawnPoints: readonly SpawnPoint[];
  /** The width and height of a tile. */
  declare readonly tileSize: Vec2;
  /** What was picked and skipped, and what the import may have got wrong. */
  declare readonly notes: readonly string[];

  private constructor() {}

  /** @internal */
  static parse(json: string): Level {
    const { properties, ...level } = JSON.parse(json) as { properties: string[] };
    const sets: unknown[] = properties.map((text) => Object.freeze(JSON.parse(text)));
    return Object.assign(new Level(), revive(level, sets));
  }

  /**
   * Adds its grids, and a static body for each piece: all or none. `adjust` may give other properties to a piece or a kind
   * of cell, such as no friction to ice.
   */
  spawn(world: World, adjust?: (piece: Piece) => Changes | undefined): PlacedLevel {
    const options = (piece: Piece) => {
      const { min, size, slope, oneWay, sensor, user } = piece;
      return { kind: "static" as const, min, size, slope, oneWay, sensor, user, ...adjust?.(piece) };
    };
    const before = world.checkpoint();
    try {
      const grids = this.grids.map((layer): [Grid, LevelGrid] => {
        const grid = world.addGrid(layer.min, layer.cellSize);
        for (const kind of layer.kinds) grid.addKind(options(kind));
        for (const { at, count, kind } of layer.fills) grid.fill(at, count, kind);
        return [grid, layer];
      });
      const pieces = this.pieces.map((piece): [Body, Piece] => [world.spawn(options(piece)), piece]);
      return PlacedLevel.make(new Map(pieces), new Map(grids));
    } catch (error) {
      world.restore(before);
      throw error;
    } finally {
      before.close();
    }
  }
}

/** The bodies and the grids that a level made in a world. */
export class PlacedLevel {
  /** Each body, and the piece that it was made from. */
  readonly pieces: ReadonlyMap<Body, Piece>;
  /** Each grid, by its name. */
  readonly grids: ReadonlyMap<string, Grid>;
  readonly #layers: Map<Grid, LevelGrid>;
  readonly #blanks: Map<Grid, string>;

  private constructor(pieces: Map<Body, Piece>, layers: Map<Grid, LevelGrid>) {
    this.pieces = pieces;
    this.grids = new Map(Array.from(layers, ([grid, { name }]) => [name, grid]));
    this.#layers = layers;
    this.#blanks = new Map(Array.from(layers, ([grid, { kinds }]) => [grid, blank(grid, kinds.length)]));
  }

  /** @internal */
  static make(pieces: Map<Body, Piece>, layers: Map<Grid, LevelGrid>): PlacedLevel {
    return new PlacedLevel(pieces, layers);
  }

  /** The piece behind a body, or the kind that fills a cell; `null` if it is not of this level. */
  piece(body: Body): Piece | null {
    const { cell } = body;
    if (cell === null) return this.pieces.get(body) ?? null;
    return (body.exists && this.#owns(cell.grid) && this.#layers.get(cell.grid)?.kinds[cell.grid.get(cell.at) ?? -1]) || null;
  }

  /** Takes what is left of the level out of the world again. */
  remove(): void {
    for (const body of this.pieces.keys()) if (body.exists) body.remove();
    for (const grid of this.#layers.keys()) if (this.#owns(grid)) grid.remove();
  }

  /** The game may have removed one, and another grid taken its id. */
  #owns(grid: Grid): boolean {
    const layer = this.#layers.get(grid);
    return !!layer && grid.world.grids().includes(grid) && blank(grid, layer.kinds.length) === this.#blanks.get(grid);
  }
}

/** A grid's layout and its first kinds. */
function blank(grid: Grid, kinds: number): string {
  const described = [grid.min, grid.cellSize, grid.kinds().slice(0, kinds)];
  return JSON.stringify(described, (_, value: unknown) => (typeof value === "bigint" ? `${value}` : value));
}

/**
 * Reads a Tiled map or world or an LDtk project, and the files that it refers to. `where` is a URL, or in Node a path.
 * The first call fetches the level reader, which is a module of its own.
 */
export async function loadLevel(where: string | URL, { open, ...options }: LevelOptions = {}): Promise<Level> {
  const [url] = await Promise.all([locate(where), loadLevelReader()]);
  const name = decodeURIComponent(url.pathname.split("/").at(-1) ?? "");
  const beside = (path: string) => (path === name ? url : new URL(path.split("/").map(encodeURIComponent).join("/"), url));
  const fetchFile = async (path: string) => {
    const file = await (open ? open(path) : download(beside(path)));
    return typeof file === "string" ? new TextEncoder().encode(file) : bytes(file, path);
  };

  // The reader cannot wait for a file, so it starts again once those that it missed have come, or failed to.
  const files = new Map<string, Uint8Array | string>([[name, await fetchFile(name)]]);
  for (;;) {
    const missed = new Set<string>();
    try {
      const json = readLevel(name, plain(options), (path: string) => files.get(path) ?? void missed.add(path));
      if (missed.size === 0) return Level.parse(json);
    } catch (error) {
      if (missed.size === 0) throw error;
    }
    for (const path of missed) files.set(path, await fetchFile(path).catch((error: Error) => error.message));
  }
}

/** Gives the reader's JSON this package's spelling. */
function revive(value: unknown, sets: unknown[]): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    return typeof value[0] === "number" ? vec2(value[0], value[1]) : value.map((item) => revive(item, sets));
  }
  const entry = ([key, part]: [string, unknown]) => [camelCase(key), key === "properties" ? sets[part as number] : revive(part, sets)];
  return Object.fromEntries(Object.entries(value).map(entry));
}
