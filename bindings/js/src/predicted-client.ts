import { blend } from "./blend.js";
import { Playback, RoomClient, type Body as SeenBody, type Listeners } from "./client.js";
import { ready } from "./load.js";
import { Predictor, checked, type Controls, type Steer } from "./predictor.js";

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
  /** The bodies that were last drawn wholly as predicted. Their late copies must not show when they are gone. */
  #present = new Set<number>();
  /** Time stands still while there is no connection. */
  #now = 0;
  #canPredict = true;

  /** `server` and `room` are as for a {@link RoomClient}. */
  constructor(server: string, room: string, options: PredictedOptions = {}) {
    ready();
    const { token, name, resume, status, steer, WebSocket, ...listeners } = options;
    const wants = { status, grids: true, names: true, data: true, predict: true };
    this.#steer = steer;
    this.client = new RoomClient(server, room, { type: "join", token, name, resume, ...wants }, {
      ...listeners,
      WebSocket,
      onWelcome: (welcome) => {
        this.predictor = new Predictor(welcome.tick_rate);
        this.playback = new Playback(welcome);
        this.#canPredict = true;
        this.#present.clear();
        this.press(this.#held);
        listeners.onWelcome?.(welcome);
      },
      onUpdate: (update) => {
        this.playback?.push(update, performance.now());
        listeners.onUpdate?.(update);
      },
      onBinary: (message) => {
        try {
          if (this.#canPredict) this.predictor?.receive(message);
        } catch (error) {
          this.#canPredict = false;
          console.warn(`jostle plays on without prediction: ${(error as Error).message}`);
        }
        // A hidden page draws no frames, and its clock must stay in step.
        this.#flush();
      },
    });
  }

  /** Sets the controls. Call it as often as you like: {@link Predictor.press} says what is sent. */
  press(controls: Controls): void {
    const { payload, ...held } = checked(controls);
    this.#held = held;
    if (this.client.isConnected) this.predictor?.press({ ...held, payload }, this.playback?.tick ?? 0, performance.now());
    this.#flush();
  }

  /** The bodies to draw now, in the world's units: the player's own and those near it as predicted, and the rest a little late. */
  frame(): SeenBody[] {
    const { predictor, playback, client } = this;
    if (!predictor || !playback || !client.welcome) return [];
    if (client.isConnected) this.#now = performance.now();
    this.#flush();
    predictor.advance(this.#now, this.#steer);

    const predicted = new Map(this.#canPredict ? predictor.drawn().map((body) => [body.id, body]) : []);
    const late = playback.sample(this.#now);
    const gone = new Set(late.map(({ id }) => id).filter((id) => this.#present.has(id) && !client.bodies.has(id)));
    const bodies = new Map(blend(late, predicted, client.welcome).map((body) => [body.id, body]));
    gone.forEach((id) => bodies.delete(id));
    this.#present = gone;
    for (const { weight, ...box } of predicted.values()) {
      const newest = weight === 1 && client.bodies.get(box.id);
      if (!newest) continue;
      bodies.set(box.id, { ...newest, ...box });
      this.#present.add(box.id);
    }
    return [...bodies.values()];
  }

  #flush(): void {
    for (let message; (message = this.predictor?.pollMessage(performance.now())); ) this.client.sendBinary(message);
  }
}
