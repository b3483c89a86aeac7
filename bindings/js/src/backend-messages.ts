// What passes between a backend and a server, with the keys of the wire. The checkout's `docs/protocol.md` explains each.

import type { Subject, Vector } from "./client.js";

/** Any JSON of the game's own, or in a form of a scene file. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Only the game knows its shape.
export type Json = any;

/** A body's id or its name. */
export type Reference = number | string;

export interface Player {
  id: number;
  /** If they are `bodiless`, an id that no body has. */
  body: number;
  /** Unchecked text. */
  name: string | null;
  sub: string | null;
  connected: boolean;
  bodiless?: true;
  claims?: Record<string, Json>;
}

export interface Spectator {
  id: number;
  sub: string | null;
  claims?: Record<string, Json>;
}

/** A room, as a backend takes it over. */
export interface RoomWelcome {
  tick: number;
  tick_rate: number;
  epoch: string;
  pool: string | null;
  settings: { max_players: number | null; locked: boolean; metadata: Record<string, Json> };
  players: Player[];
  spectators: Spectator[];
  /** What an earlier backend left. */
  state: Json;
  roles: PlayerOrder[];
  bodies: { body: number; seen_by: number }[];
  data: { of: Subject; set: Record<string, Json>; seen_by: number }[];
  sources?: Json[];
}

export interface PlayerInput {
  player: number;
  sequence: number;
  /** The step before which it was to apply. */
  tick: number;
  /** The tick at which its player saw the others, by their own word. */
  seen: number;
  direction: Vector;
  buttons: number;
  /** In base64. */
  payload: string;
}

/** What has happened in one step. */
export interface TickReport {
  tick: number;
  joins: Player[];
  respawns: Player[];
  leaves: number[];
  drops: number[];
  resumes: number[];
  spectator_joins: Spectator[];
  spectator_leaves: number[];
  inputs: PlayerInput[];
  messages: { player: number; data: Json }[];
  events: Json[];
  moved: { body: number; min: Vector; velocity: Vector }[];
}

/** Changes to one player. */
export interface PlayerOrder {
  player: number;
  /** A new body, with these keys over the room's `player`; or with `null`, none. */
  body?: Record<string, Json> | null;
  /** Keys over the room's `movement`; or with `null`, none. */
  movement?: { speed?: number; acceleration?: number; air_acceleration?: number; jump_speed?: number } | null;
  sight?: number;
  seen_by?: number;
  focus?: Vector | Reference | null;
}

/** It applies between two steps, whole or not at all. */
export interface Batch {
  commands?: Json[];
  as_of?: number;
  admit?: { player: number; refuse?: string }[];
  players?: PlayerOrder[];
  spectators?: { spectator: number; sight?: number; kick?: string }[];
  bodies?: { body: Reference; seen_by: number }[];
  data?: { of: "room" | { player: number } | { body: Reference }; set: Record<string, Json>; seen_by?: number }[];
  messages?: { to?: number | number[]; seen_by?: number; data: Json }[];
  kick?: { player: number; reason?: string }[];
  read?: Reference[];
  settings?: { max_players?: number | null; locked?: boolean; metadata?: Record<string, Json> };
  state?: Json;
  end?: string;
  step?: boolean;
}

export type BatchAnswer =
  | { type: "done"; tick: number; answers: Json[]; players?: (Player | null)[]; read?: Json[] }
  | { type: "refused"; error: string; index?: number };

/** A WebSocket's close code, and a sentence. */
export interface Closed {
  code: number;
  reason: string;
  /** Where a room has moved to. */
  url?: string | null;
}
