// Starts a server, gives it the arena's pool, owns that pool's rooms, and serves the page.

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { ownRooms, request } from "jostle";
import WebSocket from "ws";
import { startBot } from "./bot.js";
import { pool } from "./pool.js";
import { Match } from "./rules.js";
import { serveSite } from "./site.js";

const { values } = parseArgs({
  options: {
    host: { type: "string", default: "127.0.0.1" },
    port: { type: "string", default: "8080" },
    fill: { type: "string", default: "6" },
    lag: { type: "string", default: "0" },
    record: { type: "string" },
  },
});
const [port, fill, lag] = /** @type {const} */ ([["port", 65535], ["fill", 7], ["lag", 1000]]).map(([flag, most]) => {
  const value = Number(values[flag]);
  if (Number.isInteger(value) && value >= 0 && value <= most) return value;
  return fail(`--${flag} must be a whole number from 0 to ${most}`);
});

const token = process.env.JOSTLE_ADMIN_TOKEN ?? randomBytes(32).toString("hex");
const server = await startServer();
/**
 * @param {string} method
 * @param {string[]} path
 * @param {unknown} body
 */
const ask = (method, path, body) => request(server, method, path, { token, body });

await ask("PUT", ["pools", "arena"], pool);
let bots = 0;
const backend = await ownRooms(server, { token, pool: "arena", admit: true, WebSocket }, (room) => {
  async function summon() {
    const name = `Bot ${++bots}`;
    const seat = await ask("POST", ["rooms", room.name, "tokens"], { sub: name, claims: { bot: true } });
    await startBot(server, room.name, { name, token: seat.token });
  }
  return new Match(room, { fill, summon });
});

const reserve = (/** @type {string} */ sub) => ask("POST", ["pools", "arena", "join"], { sub });
const site = await serveSite({ host: values.host, port, lag }, new URL(server), reserve).catch((error) => fail(error.message));
console.log(`Play at http://${values.host}:${site}/ and look behind the scenes at ${server}/#token=${token}`);
fail(`the server closed the connection: ${(await backend.closed).reason}`);

/** It ends with this program. @returns {Promise<string>} Its address. */
async function startServer() {
  const flags = ["--bind", "127.0.0.1:0", "--rooms", "0", "--open=false", ...(values.record ? ["--record", values.record] : [])];
  const env = { RUST_LOG: "warn", ...process.env, JOSTLE_ADMIN_TOKEN: token };
  const child = spawn(process.env.JOSTLE ?? "jostle", ["serve", ...flags], { env, stdio: ["ignore", "pipe", "inherit"] });
  child.on("error", (error) => fail(`cannot start the server: ${error.message}`));
  child.on("exit", () => process.exit(1));
  process.on("exit", () => child.kill());
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(0));
  return (await once(createInterface(child.stdout), "line"))[0];
}

/**
 * @param {string} why
 * @returns {never}
 */
function fail(why) {
  console.error(why);
  process.exit(1);
}
