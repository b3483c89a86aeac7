/**
 * A deterministic 2D physics world for axis-aligned boxes. Start at {@link init} and {@link World}.
 *
 * @packageDocumentation
 */

export { Body } from "./body.js";
export { JostleError, type ErrorCode } from "./errors.js";
export { Grid } from "./grid.js";
export { Level, PlacedLevel, loadLevel } from "./level.js";
export type { LevelGrid, LevelOptions, Piece, Source, SpawnPoint } from "./level.js";
export { init, stepVersion, type Modules, type WasmSource } from "./load.js";
export type * from "./properties.js";
export { Replay } from "./replay.js";
export type * from "./types.js";
export { Checkpoint, World } from "./world.js";
