import { Playback, RoomClient, type Body as SeenBody, type Listeners } from "./client.js";
import { ready } from "./load.js";
import { Predictor, type Controls, type Steer } from "./predictor.js";

/** Who joins, and what to call when something comes. */
export interface PredictedOptions extends Omit<Listeners, "onBinary" | "onPlayback"> {
  /** A join token, such as a pool gives. */
  token?: string;
  name?: string;
  /** From an earlier `welcome.player`, to take that seat back after the page is reloaded. */
  resume?: string;
  /** Whether to get `onStatus`. */
  status?: boolean;
  /** The game's own movement. */
  steer?: Steer;
  /** Before Node 22, pass that of `ws`. */
  WebSocket?: unknown;
}

/**
 * A player in a room, whose keys show at once. It reconnects to the same seat, and follows a room that moves.
 *
 * ```js
 * const game = new PredictedClient(seat.url, seat.room, { token: seat.token });
 * requestAnimationFrame(function frame() {
 *   game.press({ direction: [1, 0] });
 *   for (const { x, y, width, height } of game.frame()) context.fillRect(x, y, width, height);
 *   requestAnimationFrame(frame);
 * });
 * ```
 */
export class PredictedClient {
  /** The connection, with the game's `data`, the `grids`, the `names`, and `send`, `leave` and `close`. */
  readonly client: RoomClient;
  /** It is new after each welcome. */
  predictor: Predictor | null = null;
  /** What is not predicted, a little in the past. It is new after each welcome. */
  playback: Playback | null = null;

  readonly #steer: Steer | undefined;
  #held: Controls = {};

  /** `server` and `room` are as for a {@link RoomClient}. */
  constructor(server: string, room: string, options: PredictedOptions = {}) {
    ready();
    const { token, name, resume, status, steer, WebSocket, ...listeners } = options;
    const wants = { status, grids: true, names: true, data: true, predict: true };
    this.#steer = steer;
    this.client = new RoomClient(server, room, { type: "join", token, name, resume, ...wants }, {
      ...listeners,
      WebSocket: WebSocket as typeof globalThis.WebSocket | undefined,
      onWelcome: (welcome) => {
        this.predictor = new Predictor(welcome.tick_rate);
        this.playback = new Playback(welcome);
        this.press(this.#held);
        listeners.onWelcome?.(welcome);
      },
      onUpdate: (update) => {
        this.playback?.push(update, performance.now());
        listeners.onUpdate?.(update);
      },
      onBinary: (message) => {
        this.predictor?.receive(message);
        // A hidden page draws no frames, and its clock must stay in step.
        this.#flush();
      },
    });
  }

  /** Sets the controls. Only changes and payloads are sent, so call it as often as you like. */
  press(controls: Controls): void {
    this.predictor?.press(controls, this.playback?.tick ?? 0, performance.now());
    this.#held = { direction: controls.direction, buttons: controls.buttons };
    this.#flush();
  }

  /** The bodies to draw now, in the world's units: the player's own and those near it as predicted, and the rest a little late. */
  frame(): SeenBody[] {
    const { predictor, playback, client } = this;
    if (!predictor || !playback) return [];
    const now = performance.now();
    this.#flush();
    predictor.advance(now, this.#steer);

    const bodies = new Map(playback.sample(now).map((body) => [body.id, body]));
    for (const { id, weight, ...box } of predictor.drawn()) {
      const [late, newest] = [bodies.get(id), client.bodies.get(id)];
      if (weight === 1 && newest) bodies.set(id, { ...newest, ...box });
      else if (late) Object.assign(late, { x: late.x + weight * (box.x - late.x), y: late.y + weight * (box.y - late.y) });
    }
    return [...bodies.values()];
  }

  #flush(): void {
    for (let message; (message = this.predictor?.pollMessage(performance.now())); ) this.client.sendBinary(message);
  }
}
