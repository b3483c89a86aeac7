// A client for jostle's network protocol, version 1. It imports nothing and uses no DOM, so it runs in a page, a
// worker or Node.

/** @typedef {[number, number]} Vector */
/** @typedef {{min: Vector, size: Vector}} Box */
/**
 * A body in view. Its `min` corner and its size are whole numbers of the room's `quantum`.
 * @typedef {{id: number, look: number, x: number, y: number, width: number, height: number, user: bigint}} Body
 */
/** @typedef {Box & {body: number, sequence: number, applied: number, velocity: Vector, touching: number}} OwnState */
/** @typedef {{id: number, dx: number, dy: number}} Move */
/**
 * A kind of cell, in the world's units. Its `min` is measured from the corner of the cell.
 * @typedef {Box & {look: number, user: bigint}} CellKind
 */
/**
 * `CHUNK_SIDE` rows of as many cells, from `CHUNK_SIDE` times its column and row. Each is 0 if empty, or its kind plus 1.
 * @typedef {{column: number, row: number, codes: Uint16Array}} Chunk
 */
/**
 * A tile grid, with its chunks that are in view and not empty. Its `revision` rises whenever it changes.
 * @typedef {{id: number, min: Vector, cell: Vector, kinds: CellKind[], chunks: Map<string, Chunk>, revision: number}} Grid
 */
/** @typedef {{column: number, row: number, runs: {start: number, end: number, code: number}[]}} ChunkChange */
/** @typedef {{id: number, layout: {min: Vector, cell: Vector} | null, kinds: CellKind[], chunks: ChunkChange[]}} GridChange */
/**
 * @typedef {{tick: number, own: OwnState | null, gone: number[], shown: Body[], moved: Move[],
 *   grids?: {gone: number[], changed: GridChange[]}, moreCells?: true, cut?: true}} Update
 */
/**
 * `tick` is the step before which it applies, and `seen` the one at which the other bodies were on show.
 * @typedef {{tick?: number, seen?: number, direction?: Vector, buttons?: number, payload?: Uint8Array}} Input
 */
/** @typedef {"room" | {player: number} | {body: number}} Subject */
/** @typedef {{of: Subject, set?: Record<string, any>, player?: number, gone?: true}} DataChange */
/** @typedef {{tick: number, first: number, last: number, paused: boolean, differs_from?: number}} Progress */
/**
 * @typedef {{token?: string, status?: boolean, grids?: boolean, names?: boolean, data?: boolean}
 *   & ({type: "join", name?: string, resume?: string, predict?: boolean} | {type: "watch", view?: Box})} Hello
 */
/**
 * @typedef {{room: string, tick: number, tick_rate: number, update_rate: number, gravity: Vector, quantum: number,
 *   extent: Box, view: Vector, movement: Record<string, number> | null, epoch?: string, step_version?: number,
 *   player: {id: number, body: number, resume: string, resumed: boolean, bodiless?: true} | null}} Welcome
 */
/**
 * @typedef {{name: string, open: boolean, paused: boolean, backend: boolean, failure: string | null, tick: number,
 *   tick_rate: number, bodies: number, awake: number, players: number, spectators: number, late_ticks: number,
 *   skipped_ticks: number, cells?: number, lingering?: number, stalled?: true, tick_ms: number,
 *   phases_ms: [string, number][], awaits_backend?: true, pool?: string, max_players?: number, reserved?: number,
 *   locked?: true, metadata?: Record<string, any>}} RoomStatus
 */
/**
 * @typedef {object} Listeners
 * @property {(welcome: Welcome) => void} [onWelcome] Also after each reconnection.
 * @property {(update: Update) => void} [onUpdate] After `bodies`, `grids`, `own` and `tick` have taken it in.
 * @property {(data: any) => void} [onMessage] From the room's rules.
 * @property {(changes: DataChange[]) => void} [onData] After `data` has taken them in.
 * @property {(message: ArrayBuffer) => void} [onBinary] Any binary message but an update, as for a predictor.
 * @property {(progress: Progress) => void} [onPlayback] Where a recording stands.
 * @property {(room: RoomStatus) => void} [onStatus]
 * @property {(closed: {code: number, reason: string, retrying: boolean}) => void} [onClose]
 */

export const Look = Object.freeze({
  KIND: 3,
  STATIC: 1,
  KINEMATIC: 2,
  SENSOR: 4,
  ONE_WAY: 8,
  PLAYER: 16,
  SLOPE: 32,
  FACES_POS_X: 64,
  FACES_POS_Y: 128,
});
export const Button = Object.freeze({ JUMP: 1, DROP: 2 });
export const CHUNK_SIDE = 32;

const INPUT = 1;
const TIMED_INPUT = 2;
const UPDATE = 1;
const HAS_OWN_STATE = 1;
const HAS_GRIDS = 2;
const MORE_CELLS = 4;
const CUT = 8;
// What a WebSocket reports when the connection is lost without a word.
const DROPPED = 1006;
const RETRIED_CODES = new Set([1001, DROPPED, 1012, 4008, 4010, 4013]);

class Reader {
  #view;
  #offset = 0;

  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.#view = new DataView(buffer);
  }

  byte() {
    return this.#view.getUint8(this.#offset++);
  }

  // With arithmetic, since JavaScript's shifts keep only 32 bits.
  varint() {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.byte();
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }

  bigVarint() {
    for (let value = 0n, shift = 0n; ; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  zigzag() {
    const value = this.varint();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  /** @returns {Vector} */
  vector() {
    this.#offset += 16;
    return [this.#view.getFloat64(this.#offset - 16, true), this.#view.getFloat64(this.#offset - 8, true)];
  }

  /**
   * @template Entry
   * @param {(id: number) => Entry} readEntry
   */
  list(readEntry) {
    let id = 0;
    return this.counted(() => readEntry((id += this.varint())));
  }

  /**
   * @template Entry
   * @param {() => Entry} readEntry
   */
  counted(readEntry) {
    const entries = [];
    for (let left = this.varint(); left > 0; left--) entries.push(readEntry());
    return entries;
  }
}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Update | null} `null` for a type of message that this client does not know.
 * @throws {RangeError} If the message is cut short.
 */
export function decodeUpdate(buffer) {
  const read = new Reader(buffer);
  if (read.byte() !== UPDATE) return null;
  const [tick, flags] = [read.varint(), read.byte()];
  return {
    tick,
    own: flags & HAS_OWN_STATE ? decodeOwnState(read) : null,
    gone: read.list((id) => id),
    shown: read.list((id) => ({
      id,
      look: read.byte(),
      x: read.zigzag(),
      y: read.zigzag(),
      width: read.varint(),
      height: read.varint(),
      user: read.bigVarint(),
    })),
    moved: read.list((id) => ({ id, dx: read.zigzag(), dy: read.zigzag() })),
    ...(flags & HAS_GRIDS ? { grids: decodeGrids(read) } : {}),
    ...(flags & MORE_CELLS ? { moreCells: true } : {}),
    ...(flags & CUT ? { cut: true } : {}),
  };
}

/** @param {Reader} read */
function decodeGrids(read) {
  return {
    gone: read.counted(() => read.byte()),
    changed: read.counted(() => ({
      id: read.byte(),
      layout: read.byte() ? { min: read.vector(), cell: read.vector() } : null,
      kinds: read.counted(() => ({ look: read.byte(), min: read.vector(), size: read.vector(), user: read.bigVarint() })),
      chunks: read.counted(() => ({ column: read.zigzag(), row: read.zigzag(), runs: decodeRuns(read) })),
    })),
  };
}

/** @param {Reader} read */
function decodeRuns(read) {
  const runs = [];
  for (let start = 0, end; start < CHUNK_SIDE ** 2; start = end) {
    end = start + read.varint();
    const code = read.varint() - 1;
    if (code >= 0) runs.push({ start, end, code });
  }
  return runs;
}

/** @param {Reader} read */
function decodeOwnState(read) {
  return {
    body: read.varint(),
    sequence: read.varint(),
    applied: read.varint(),
    min: read.vector(),
    size: read.vector(),
    velocity: read.vector(),
    touching: read.byte(),
  };
}

/**
 * @param {number} sequence
 * @param {Input} input
 */
export function encodeInput(sequence, { tick = 0, seen, direction = [0, 0], buttons = 0, payload = new Uint8Array() }) {
  const axes = direction.map((axis) => Math.round(127 * Math.max(-1, Math.min(1, axis))));
  const head = seen === undefined ? [INPUT] : [TIMED_INPUT, ...encodeVarint(Math.round(seen))];
  return Uint8Array.from([...head, ...encodeVarint(sequence), ...encodeVarint(tick), ...axes, buttons, ...payload]);
}

/** @param {number} value */
function encodeVarint(value) {
  const bytes = [];
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push(128 + (value % 128));
  return [...bytes, value];
}

/**
 * @param {Map<number, Body>} bodies
 * @param {Update} update
 */
function applyUpdate(bodies, { gone, shown, moved }) {
  for (const id of gone) bodies.delete(id);
  for (const body of shown) bodies.set(body.id, { ...body });
  for (const { id, dx, dy } of moved) {
    const body = bodies.get(id);
    if (!body) throw new RangeError(`body ${id} moved before it was shown`);
    body.x += dx;
    body.y += dy;
  }
}

/**
 * @param {Map<number, Grid>} grids
 * @param {Update} update
 */
function applyGrids(grids, update) {
  for (const id of update.grids?.gone ?? []) grids.delete(id);
  for (const { id, layout, kinds, chunks } of update.grids?.changed ?? []) {
    if (layout) grids.set(id, { id, ...layout, kinds: [], chunks: new Map(), revision: 0 });
    const grid = grids.get(id);
    if (!grid) throw new RangeError(`grid ${id} changed before it was shown`);
    grid.revision++;
    for (const kind of kinds) grid.kinds.push(kind);
    for (const { column, row, runs } of chunks) {
      const key = `${column},${row}`;
      const chunk = grid.chunks.get(key) ?? { column, row, codes: new Uint16Array(CHUNK_SIDE ** 2) };
      for (const { start, end, code } of runs) chunk.codes.fill(code, start, end);
      if (chunk.codes.some((code) => code > 0)) grid.chunks.set(key, chunk);
      else grid.chunks.delete(key);
    }
  }
}

/**
 * @param {Grid} grid
 * @param {Vector} at A cell's column and row.
 * @returns {number | null} Its index into `kinds`, or `null` if it is empty or out of view.
 */
export function kindAt({ chunks }, [x, y]) {
  const [column, row] = [Math.floor(x / CHUNK_SIDE), Math.floor(y / CHUNK_SIDE)];
  const code = chunks.get(`${column},${row}`)?.codes[(y - row * CHUNK_SIDE) * CHUNK_SIDE + x - column * CHUNK_SIDE];
  return code ? code - 1 : null;
}

/**
 * Whether a point is in a body or on its edge. A slope fills only half of its box.
 * @param {Omit<Body, "id">} body
 * @param {Vector} point In the body's units.
 */
export function contains({ look, x, y, width, height }, point) {
  const [alongX, alongY] = [(point[0] - x) / width, (point[1] - y) / height];
  if (!(alongX >= 0 && alongX <= 1 && alongY >= 0 && alongY <= 1)) return false;
  if (!(look & Look.SLOPE)) return true;
  return (look & Look.FACES_POS_X ? alongX : 1 - alongX) + (look & Look.FACES_POS_Y ? alongY : 1 - alongY) <= 1;
}

/** What the rules say of the room, of its players and of the bodies in view, as far as this client may see it. */
export class GameData {
  /** @type {Record<string, any>} */
  room = {};
  /** @type {Map<number, Record<string, any>>} By player. */
  players = new Map();
  /** @type {Map<number, Record<string, any>>} By body. */
  bodies = new Map();
  /** @type {Map<number, number>} The player who steers each body in view. */
  playerOf = new Map();

  /** @param {DataChange[]} changes */
  apply(changes) {
    for (const { of, set, player, gone } of changes) {
      /** @param {Record<string, any> | undefined} old */
      const merged = (old) => Object.fromEntries(Object.entries({ ...old, ...set }).filter(([, it]) => it !== null));
      if (of === "room") this.room = gone ? {} : merged(this.room);
      if (typeof of !== "object") continue;
      const [sheets, id] = "body" in of ? [this.bodies, of.body] : [this.players, of.player];
      if (gone) sheets.delete(id);
      else sheets.set(id, merged(sheets.get(id)));
      if (player !== undefined) this.playerOf.set(id, player);
      else if ("body" in of) this.playerOf.delete(id);
    }
  }
}

/**
 * A player or a spectator in one room. It reconnects when the protocol advises it, to the same body, and follows a room that
 * moves to another server.
 */
export class RoomClient {
  /** @type {Welcome | null} */
  welcome = null;
  /** @type {Map<number, Body>} What is in view, as of the last update. */
  bodies = new Map();
  /** @type {Map<number, Grid>} By id, if the hello asked for `grids`. If not, cells are among `bodies`. */
  grids = new Map();
  /** @type {Map<number, string>} Those of the players in view, by body, if the hello asked for `names`. */
  names = new Map();
  /** If the hello asked for `data`. It is new after each welcome. */
  data = new GameData();
  /** @type {OwnState | null} */
  own = null;
  tick = 0;

  #url;
  #hello;
  #options;
  #socket;
  #ready = false;
  #left = false;
  #sequence = 0;
  #failures = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /**
   * @param {string} server Such as `http://127.0.0.1:7878` or `https://example.com/game`, or the `url` that a pool gives.
   * @param {string | {recording: string}} room
   * @param {Hello} hello
   * @param {Listeners & {WebSocket?: unknown}} [options] Before Node 22, pass the `WebSocket` of `ws`.
   */
  constructor(server, room, hello, options = {}) {
    const path = typeof room === "string" ? ["rooms", room] : ["recordings", room.recording];
    const isWhole = /\/v1\/rooms\/[^/]+\/play$/.test(server);
    this.#url = (isWhole ? server : routeOf(server, [...path, "play"]).href).replace(/^http/, "ws");
    this.#hello = { ...hello };
    this.#options = options;
    this.#socket = this.#connect();
  }

  /** Whether it has been welcomed, on a socket that is still open. */
  get isConnected() {
    return this.#ready;
  }

  /**
   * Sends an input, which holds until the next one.
   * @param {Input} input
   * @returns {number | null} Its sequence number, or `null` if it was dropped for want of a connection.
   */
  sendInput(input) {
    if (!this.#ready) return null;
    this.#socket.send(encodeInput(++this.#sequence, input));
    return this.#sequence;
  }

  /**
   * Sends any JSON to the room's rules.
   * @param {unknown} data
   * @returns {boolean} False if it was dropped for want of a connection.
   */
  send(data) {
    if (this.#ready) this.#socket.send(JSON.stringify({ type: "message", data: data ?? null }));
    return this.#ready;
  }

  /** @param {Uint8Array} message One that a predictor has made. That numbers the inputs, so do not also use `sendInput`. */
  sendBinary(message) {
    if (this.#ready) this.#socket.send(message);
  }

  /** @param {{paused?: boolean, seek?: number}} change What a recording is to do. */
  scrub(change) {
    if (this.#ready) this.#socket.send(JSON.stringify({ type: "playback", ...change }));
  }

  /** @param {Box} view What a spectator sees from now on. */
  setView(view) {
    if (this.#hello.type !== "watch") throw new Error("a player's view follows their body");
    this.#hello.view = view;
    if (this.#ready) this.#socket.send(JSON.stringify({ type: "view", ...view }));
  }

  /** Closes for good, and gives up the body. No listener is called afterwards. */
  leave() {
    if (this.#hello.type === "join" && this.#socket.readyState === this.#socket.OPEN) {
      this.#socket.send(JSON.stringify({ type: "leave" }));
    }
    this.close();
  }

  /** As `leave`, but the body lingers, to be resumed. */
  close() {
    clearTimeout(this.#retry);
    this.#left = true;
    this.#ready = false;
    this.#socket.close();
  }

  #connect() {
    const socket = new /** @type {typeof WebSocket} */ (this.#options.WebSocket ?? WebSocket)(this.#url);
    socket.binaryType = "arraybuffer";
    let [hasOpened, hasClosed] = [false, false];
    /** @param {{code: number, reason: string}} closed */
    const close = ({ code, reason }) => {
      if (hasClosed) return;
      hasClosed = true;
      this.#closed(code, reason);
    };
    socket.onopen = () => {
      hasOpened = true;
      socket.send(JSON.stringify(this.#hello));
    };
    // A close tells more than an error, but in Node 22 none follows a connection that fails.
    socket.onerror = () => hasOpened || close({ code: DROPPED, reason: "" });
    socket.onclose = close;
    socket.onmessage = ({ data }) => {
      if (this.#left) return;
      if (typeof data === "string") this.#receiveText(JSON.parse(data));
      else this.#receiveBinary(data);
    };
    return socket;
  }

  /** @param {any} message */
  #receiveText(message) {
    if (message.type === "welcome") this.#welcomed(message);
    else if (message.type === "message") this.#options.onMessage?.(message.data);
    else if (message.type === "status") this.#options.onStatus?.(message.room);
    else if (message.type === "names") for (const [body, name] of message.names) this.names.set(body, name);
    else if (message.type === "playback") this.#options.onPlayback?.(message);
    else if (message.type === "moved") this.#url = message.url;
    else if (message.type === "data") {
      this.data.apply(message.changes);
      this.#options.onData?.(message.changes);
    }
  }

  /** @param {Welcome} welcome */
  #welcomed(welcome) {
    this.welcome = welcome;
    this.tick = welcome.tick;
    this.own = null;
    this.bodies.clear();
    this.grids.clear();
    this.names.clear();
    this.data = new GameData();
    this.#ready = true;
    this.#sequence = 0;
    if (this.#hello.type === "join") this.#hello.resume = welcome.player?.resume;
    // The view may have changed since the hello went out.
    else if (this.#hello.view) this.setView(this.#hello.view);
    this.#options.onWelcome?.(welcome);
  }

  /** @param {ArrayBuffer} message */
  #receiveBinary(message) {
    const update = decodeUpdate(message);
    if (!update) return this.#options.onBinary?.(message);
    applyUpdate(this.bodies, update);
    applyGrids(this.grids, update);
    for (const id of update.gone) this.names.delete(id);
    // Only now, since a server that is short of memory closes just after its welcome.
    this.#failures = 0;
    this.tick = update.tick;
    this.own = update.own;
    this.#options.onUpdate?.(update);
  }

  /**
   * @param {number} code
   * @param {string} reason
   */
  #closed(code, reason) {
    this.#ready = false;
    if (this.#left) return;
    const retrying = RETRIED_CODES.has(code);
    if (retrying) {
      // At random, so that a restarted server does not meet all of its players at once.
      const delay = Math.min(250 * 2 ** this.#failures++, 8000) * (0.5 + Math.random());
      this.#retry = setTimeout(() => (this.#socket = this.#connect()), delay);
    }
    this.#options.onClose?.({ code, reason, retrying });
  }
}

/** Plays one socket's updates back a little late, so that there is always a next place for a body to glide to. */
export class Playback {
  /** The moment on show, with a fraction. As an input's `seen`, it tells the rules what the player saw. */
  tick;
  /** @type {Map<number, Grid>} In step with the bodies of the last `sample`. */
  grids = new Map();

  #welcome;
  /** @type {Map<number, Body>} As of `#toTick`. */
  #bodies = new Map();
  /** @type {Map<number, Move>} How they got there from `#fromTick`. */
  #moves = new Map();
  /** @type {Update[]} */
  #waiting = [];
  #fromTick;
  #toTick;
  #newestTick;
  #newestAt = 0;
  #sampledAt = 0;

  /** @param {Welcome} welcome */
  constructor(welcome) {
    this.#welcome = welcome;
    this.tick = this.#fromTick = this.#toTick = this.#newestTick = welcome.tick;
  }

  /**
   * @param {Update} update
   * @param {number} now In milliseconds.
   */
  push(update, now) {
    const { tick_rate: tickRate, update_rate: updateRate } = this.#welcome;
    const gap = update.tick - this.#newestTick;
    const hasJumped = gap < 0 || gap > tickRate * (2 + 1 / updateRate);
    this.#waiting.push(update);
    this.#newestTick = update.tick;
    this.#newestAt = now;
    // A hidden page takes no samples, and must not pile up updates.
    while (this.#waiting.length > (hasJumped ? 0 : 16)) this.#playNext();
    if (hasJumped) this.tick = this.#fromTick = update.tick;
  }

  /**
   * @param {number} now In milliseconds.
   * @returns {Body[]} The bodies at this moment, in the world's units.
   */
  sample(now) {
    this.#advanceClock(now);
    while (this.#waiting.length > 0 && this.tick >= this.#toTick) this.#playNext();
    const span = this.#toTick - this.#fromTick;
    const behind = span > 0 ? (this.#toTick - this.tick) / span : 0;
    const { quantum } = this.#welcome;
    return Array.from(this.#bodies.values(), ({ id, look, x, y, width, height, user }) => {
      const move = this.#moves.get(id);
      return {
        id,
        look,
        x: (x - behind * (move?.dx ?? 0)) * quantum,
        y: (y - behind * (move?.dy ?? 0)) * quantum,
        width: width * quantum,
        height: height * quantum,
        user,
      };
    });
  }

  /** @param {number} now */
  #advanceClock(now) {
    const { tick_rate: tickRate, update_rate: updateRate } = this.#welcome;
    const seconds = Math.max(0, now - this.#sampledAt) / 1000;
    this.#sampledAt = now;
    // One update behind to have somewhere to go, and half of another for jitter.
    const wanted = this.#newestTick + tickRate * ((now - this.#newestAt) / 1000 - 1.5 / updateRate);
    const steady = this.tick + seconds * tickRate;
    const eased = steady + (wanted - steady) * Math.min(1, 4 * seconds);
    this.tick = Math.min(Math.max(eased, this.tick, this.#fromTick), this.#newestTick);
  }

  #playNext() {
    const [update] = this.#waiting.splice(0, 1);
    applyUpdate(this.#bodies, update);
    applyGrids(this.grids, update);
    this.#moves = new Map(update.moved.map((move) => [move.id, move]));
    this.#fromTick = this.#toTick;
    this.#toTick = update.tick;
  }
}

/**
 * @param {string} server Its path is a folder, with or without a last slash, unless it ends in the name of a page.
 * @param {(string | number)[]} path
 */
export function routeOf(server, path) {
  const base = new URL(server);
  if (!/(\/|\.html?)$/.test(base.pathname)) base.pathname += "/";
  return new URL(`v1/${path.map(encodeURIComponent).join("/")}`, base);
}

/**
 * Calls the JSON API, and throws the server's sentence if it refuses.
 * @param {string} server
 * @param {string} method
 * @param {(string | number)[]} path What follows `/v1`, such as `["rooms", "main", "pause"]`.
 * @param {{token?: string, body?: unknown}} [options]
 * @returns {Promise<any>}
 */
export async function request(server, method, path, { token, body } = {}) {
  const headers = new Headers();
  // A header holds bytes.
  if (token) headers.set("authorization", `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`);
  if (body !== undefined) headers.set("content-type", "application/json");
  const response = await fetch(routeOf(server, path), { method, headers, body: JSON.stringify(body) });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.error ?? `the server answered ${response.status}`);
}
