// What the JavaScript tests share: processes that end with their test, and waiting on conditions.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import WebSocket from "ws";
import { RoomClient, request } from "../crates/net/viewer/client.js";

export const ADMIN_TOKEN = "an-admin-token-for-the-tests-only";

export const JOSTLE = process.env.JOSTLE ?? fileURLToPath(new URL("../target/debug/jostle", import.meta.url));
const PATIENCE_MILLISECONDS = 30_000;

/** Gives the first truthy result of `condition`. */
export async function until(what, condition) {
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  while (performance.now() < deadline) {
    const result = await condition();
    if (result) return result;
    await sleep(20);
  }
  throw new Error(`gave up waiting: ${what}`);
}

/** Starts a program for the length of test `t`, and waits for its first line. */
export async function start(t, program, args, settings = {}) {
  // The developer's own settings must not steer a test's server.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(JOSTLE|AGONES)_/.test(name));
  const env = { ...Object.fromEntries(inherited), RUST_LOG: "warn", ...settings };
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  await once(child, "spawn");
  const closed = once(child, "close");
  const stop = async () => {
    child.kill("SIGKILL");
    await closed;
  };
  t.after(stop);
  for await (const firstLine of createInterface(child.stdout)) return { firstLine, stop, child };
  await closed;
  throw new Error(`${program} ended without a word: ${errors}`);
}

/** Starts `jostle serve` on a free port of loopback. `ask` calls its API as the admin. */
export async function startServer(t, ...flags) {
  const { firstLine, child } = await start(t, JOSTLE, ["serve", "--bind", "127.0.0.1:0", "--admin-token", ADMIN_TOKEN, ...flags]);
  const [url] = firstLine.match(/http:\/\/\S+/);
  return { url, child, ask: (method, path, body) => request(url, method, path.split("/"), { token: ADMIN_TOKEN, body }) };
}

/** A port of loopback that was free just now. */
export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Gives a `RoomClient` that has its body, and that collects what the rules tell it in `messages`. */
export async function join(t, server, room, name, options = {}) {
  const messages = [];
  const onMessage = (message) => messages.push(message);
  const client = new RoomClient(server.url, room, { type: "join", name }, { WebSocket, onMessage, ...options });
  t.after(() => client.leave());
  await until(`${name} has a body`, () => client.own);
  return Object.assign(client, { messages });
}

/** Makes the room `land`, of 4,000 by 1,200 cells: hills with caves. The top of column `x` is at `heightAt(x)`. */
export async function makeLand(server, settings = {}) {
  const heightAt = (x) => Math.round(760 + 60 * Math.sin(x / 170) + 12 * Math.sin(x / 23));
  const fills = Array.from({ length: 4000 }, (_, x) => ({ at: [x, 0], count: [1, heightAt(x)], kind: 0 }));
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let cave = 0; cave < 6000; cave++) {
    fills.push({ at: [below(3980), below(660)], count: [2 + below(13), 2 + below(8)], kind: below(2) ? 1 : null });
  }
  const ledge = { min: [0, 0.75], one_way: "+y" };
  const kinds = [{}, { friction: 0.1, user: 5 }, ledge, { slope: ["-x", "+y"] }, { sensor: true }];
  const scene = { format: 1, gravity: [0, -30], grids: [{ name: "ground", cell: [1, 1], kinds, fills }] };
  await server.ask("POST", "rooms", { name: "land", scene, settings });
  const set = (at, count, kind) =>
    server.ask("POST", "rooms/land/commands", { commands: [{ do: "set_cells", grid: "ground", at, count, kind }] });
  return { heightAt, set };
}
