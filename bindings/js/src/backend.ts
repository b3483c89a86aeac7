import type { Batch, BatchAnswer, Closed, Player, RoomWelcome, TickReport } from "./backend-messages.js";
import { routeOf } from "./client.js";

/** Which rooms a backend wants, and on what terms. */
export interface BackendOptions {
  /** The admin token. */
  token?: string;
  /** Only the rooms of this pool; by default, all. */
  pool?: string;
  /** Whether each new player waits for a batch to `admit` them. */
  admit?: boolean;
  /** Whether to leave rooms to another backend, for as long as that works. */
  standby?: boolean;
  /** Whether the built-in movement stays on, as it does by default. */
  movement?: boolean;
  /** Whether ticks list the moved bodies, as they do by default. */
  moved?: boolean;
  /** Whether the rooms step only when a batch says `step`. */
  stepping?: boolean;
  /** Before Node 22, pass that of `ws`. */
  WebSocket?: unknown;
}

/** One room that the backend owns. */
export interface OwnedRoom {
  name: string;
  welcome: RoomWelcome;
  /** It never rejects. The room runs on while a batch is on its way, so a body in it may be gone, which is no reason to stop. */
  send(batch: Batch): Promise<BatchAnswer>;
}

/** The rules of one room. */
export interface Rules {
  /** After each step. */
  tick?(report: TickReport): void;
  /** With `admit`: someone waits to be let in. */
  knock?(player: Player): void;
  /** The room has ended, or the socket has. */
  close?(closed: Closed): void;
}

export interface Backend {
  /** Resolves when the socket has ended. It does not reconnect: call `ownRooms` again, or leave that to a standby. */
  closed: Promise<Closed>;
  close(): void;
}

type Message = { room: string; id: number } & (
  | { type: "ready" }
  | ({ type: "welcome" } & RoomWelcome)
  | ({ type: "tick" } & TickReport)
  | { type: "knock"; player: Player }
  | ({ type: "closed" } & Closed)
  | BatchAnswer
);

/**
 * Owns the rules of a server's rooms, those that there are and those that come, over one socket. It needs no `init`.
 *
 * ```js
 * await ownRooms("http://127.0.0.1:7878", { pool: "main" }, (room) => ({
 *   tick({ joins }) {
 *     for (const { id } of joins) room.send({ data: [{ of: { player: id }, set: { score: 0 } }] });
 *   },
 * }));
 * ```
 */
export function ownRooms(server: string, options: BackendOptions, start: (room: OwnedRoom) => Rules): Promise<Backend> {
  const { token, WebSocket = globalThis.WebSocket, ...terms } = options;
  const Socket = WebSocket as new (url: string, options: object) => globalThis.WebSocket;
  const url = routeOf(server, ["backend"]).href.replace(/^http/, "ws");
  const socket = new Socket(url, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  const rooms = new Map<string, { rules?: Rules; unanswered: Map<number, (answer: BatchAnswer) => void> }>();
  const gone: BatchAnswer = { type: "refused", error: "this backend does not own the room" };
  let lastId = 0;

  function open(name: string, welcome: RoomWelcome): void {
    const room: Parameters<typeof rooms.set>[1] = { unanswered: new Map() };
    const send = (batch: Batch) =>
      new Promise<BatchAnswer>((resolve) => {
        if (rooms.get(name) !== room) return resolve(gone);
        try {
          socket.send(JSON.stringify({ ...batch, type: "batch", room: name, id: ++lastId }));
          room.unanswered.set(lastId, resolve);
        } catch (error) {
          resolve({ type: "refused", error: (error as Error).message });
        }
      });
    rooms.set(name, room);
    room.rules = start({ name, welcome, send });
  }

  function close(name: string, { code, reason, url: movedTo }: Closed): void {
    const room = rooms.get(name);
    rooms.delete(name);
    room?.unanswered.forEach((resolve) => resolve(gone));
    room?.rules?.close?.({ code, reason, url: movedTo });
  }

  return new Promise((resolve, reject) => {
    const closed = new Promise<Closed>((resolveClosed) => {
      socket.onclose = ({ code, reason }) => {
        for (const name of [...rooms.keys()]) close(name, { code, reason });
        reject(new Error(`${url} closed with ${code}: ${reason}`));
        resolveClosed({ code, reason });
      };
    });
    socket.onerror = (event) => reject(new Error(`cannot open ${url}: ${(event as ErrorEvent).message}`));
    socket.onopen = () => socket.send(JSON.stringify({ type: "own", ...terms }));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data) as Message;
      const room = rooms.get(message.room);
      if (message.type === "ready") resolve({ closed, close: () => socket.close() });
      else if (message.type === "welcome") open(message.room, message);
      else if (message.type === "tick") room?.rules?.tick?.(message);
      else if (message.type === "knock") room?.rules?.knock?.(message.player);
      else if (message.type === "closed") close(message.room, message);
      else if (message.type === "done" || message.type === "refused") {
        room?.unanswered.get(message.id)?.(message);
        room?.unanswered.delete(message.id);
      }
    };
  });
}
