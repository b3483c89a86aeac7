import type * as native from "../generated/world.js";
import { bytes, number, whole, xy } from "./check.js";
import type { Vector } from "./client.js";
import { ready } from "./load.js";
import type { Body } from "./body.js";
import type { Xy } from "./types.js";
import { World } from "./world.js";

/** The state of a player's controls. */
export interface Controls {
  /** Along the world's axes, from -1 to 1. */
  direction?: Xy;
  /** `Button.JUMP`, `Button.DROP`, and six bits of the game's own. */
  buttons?: number;
  /** The game's own, such as an aim. */
  payload?: Uint8Array;
}

/** A player's body, and what steers it in the coming step. Of another player, only the direction, jump and drop are known. */
export interface Pilot {
  body: Body;
  isOwn: boolean;
  direction: Vector;
  buttons: number;
  /** That of an input that applies in this step, or else empty. */
  payload: Uint8Array;
  /** What they held in the step before, which is what a `stepping` backend has heard of. */
  heard: { direction: Vector; buttons: number };
}

/**
 * Does to the world what the server's rules do before a step, after the built-in movement if that is on. A tick comes up again
 * after each rollback, so keep any state in the world, as in a body's `user`. A body that it spawns is in `Predictor.drawn`, but
 * in `PredictedClient.frame` only once the server has told of it.
 */
export type Steer = (world: World, pilots: Pilot[]) => void;

/** Where to draw a body that is predicted, in the world's units. */
export interface Drawn {
  id: number;
  x: number;
  y: number;
  width: number;
  height: number;
  /** How far to trust this over the place that updates give: 1 for the player and what is near, 0 for other players. */
  weight: number;
}

/**
 * Shows a player's keys at once, by running the server's own step ahead of it. It does no I/O and reads no clock: `now` is in
 * milliseconds, from any start. Each socket that has joined with `predict` needs a new one. {@link PredictedClient} does all that.
 */
export class Predictor {
  /** Exact copies of the bodies near the player, as of the last `advance`. Each rollback overwrites it. */
  readonly world = new World();
  readonly #native: native.Predictor;

  /** For a room with the `tick_rate` of its welcome. */
  constructor(tickRate: number) {
    if (!(number(tickRate, "tickRate") > 0)) throw new RangeError(`tickRate must be above 0, not ${tickRate}`);
    this.#native = new (ready().Predictor)(tickRate);
  }

  /** Takes a binary message from the server, and tells whether it was one for a predictor. */
  receive(message: Uint8Array | ArrayBuffer): boolean {
    return this.#native.receive(bytes(message, "message"));
  }

  /**
   * Sets the controls, for the first step that they can reach in time, and gives that tick. `seen` is the tick at which the other
   * bodies are on show. If they are as before and have no payload, it sends nothing and gives `null`. A change of buttons
   * always goes out. Past 125 a second, other changes wait for a moment, and a newer direction or payload replaces theirs.
   */
  press(controls: Controls, seen: number, now: number): number | null {
    const { direction, buttons, payload } = checked(controls);
    const [x, y] = direction.map((axis) => Math.round(127 * Math.max(-1, Math.min(1, axis))));
    return this.#native.press(x, y, buttons, payload, Math.round(number(seen, "seen")), seconds(now)) ?? null;
  }

  /** The next binary message to send, at once. Ask in each frame until there is none. */
  pollMessage(now: number): Uint8Array | null {
    return this.#native.poll_message(seconds(now)) ?? null;
  }

  /** Brings `world` to the present. */
  advance(now: number, steer?: Steer): void {
    for (let rows; (rows = this.#native.next_step(this.world.native, seconds(now))); ) {
      steer?.(this.world, split(rows, 8).map((row) => this.#pilot(row)));
    }
  }

  /** The bodies near the player that are not static, as of the last `advance`. There are none while the player has no body. */
  drawn(): Drawn[] {
    const rows = split(this.#native.drawn(this.world.native), 6);
    return rows.map(([id, x, y, width, height, weight]) => ({ id, x, y, width, height, weight }));
  }

  /** How many ticks the moment on show is past the last that the server has told of. */
  get lead(): number {
    return this.#native.lead();
  }

  /** How many updates have told of a tick that had been predicted. */
  get predictedUpdates(): number {
    return this.#native.predicted_updates();
  }

  /** How many of those changed the place or the velocity of the player's body, by however little. */
  get correctedUpdates(): number {
    return this.#native.corrected_updates();
  }

  #pilot([id, isOwn, x, y, buttons, heardX, heardY, heardButtons]: Float64Array): Pilot {
    return {
      body: this.world.body(id),
      isOwn: isOwn === 1,
      direction: [x, y],
      buttons,
      payload: isOwn ? this.#native.payload() : new Uint8Array(),
      heard: { direction: [heardX, heardY], buttons: heardButtons },
    };
  }
}

/** @internal */
export function checked(controls: Controls): { direction: Vector; buttons: number; payload: Uint8Array } {
  const { direction = [0, 0], buttons = 0, payload = new Uint8Array(), ...rest } = controls;
  const [[unknown], axes] = [Object.keys(rest), xy(direction, "direction")];
  if (unknown !== undefined) throw new TypeError(`controls have no "${unknown}"`);
  if (axes.some(Number.isNaN)) throw new RangeError("direction must not be NaN");
  return { direction: axes, buttons: whole(buttons, "buttons", 0, 255), payload: bytes(payload, "payload") };
}

function seconds(now: number): number {
  if (!Number.isFinite(number(now, "now"))) throw new RangeError(`now must be finite, not ${now}`);
  return now / 1000;
}

function split(rows: Float64Array, width: number): Float64Array[] {
  return Array.from({ length: rows.length / width }, (_, index) => rows.subarray(index * width, (index + 1) * width));
}
