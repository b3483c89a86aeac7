/**
 * A deterministic 2D physics world for axis-aligned boxes. Start at {@link init} and {@link World}, or for a game on a
 * server at {@link PredictedClient} and {@link ownRooms}.
 *
 * @packageDocumentation
 */

export { ownRooms } from "./backend.js";
export type { Backend, BackendOptions, OwnedRoom, Rules } from "./backend.js";
export type * from "./backend-messages.js";
export { Body } from "./body.js";
export { Button, CHUNK_SIDE, GameData, Look, Playback, RoomClient, kindAt, request } from "./client.js";
export type { Body as SeenBody, Grid as SeenGrid, Hello, Input, Listeners, OwnState } from "./client.js";
export type { Progress, RoomStatus, Subject, Update, Vector, Welcome } from "./client.js";
export { JostleError, type ErrorCode } from "./errors.js";
export { Grid } from "./grid.js";
export { Level, PlacedLevel, loadLevel } from "./level.js";
export type { LevelGrid, LevelOptions, Piece, Source, SpawnPoint } from "./level.js";
export { init, stepVersion, type Modules, type WasmSource } from "./load.js";
export { PredictedClient, type PredictedOptions } from "./predicted-client.js";
export { Predictor, type Controls, type Drawn, type Pilot, type Steer } from "./predictor.js";
export type * from "./properties.js";
export { Replay } from "./replay.js";
export type * from "./types.js";
export { Checkpoint, World } from "./world.js";
