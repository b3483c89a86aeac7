// Makes the arena's room if it is missing, runs its rules, and adds bots.

import { parseArgs } from "node:util";
import { request } from "../../crates/net/viewer/client.js";
import { ownRoom } from "./backend.js";
import { startBot } from "./bot.js";
import { room } from "./room.js";
import { Arena } from "./rules.js";

const { values, positionals } = parseArgs({
  options: { bots: { type: "string", default: "0" } },
  allowPositionals: true,
});
const [server = "http://127.0.0.1:7878"] = positionals;
const token = process.env.JOSTLE_ADMIN_TOKEN;

/** @type {{rooms: {name: string}[]}} */
const { rooms } = await request(server, "GET", ["rooms"], { token });
if (!rooms.some(({ name }) => name === room.name)) await request(server, "POST", ["rooms"], { token, body: room });

const reason = await ownRoom(server, room.name, token, (welcome, send) => {
  console.log(`Play at ${new URL(`#room=${room.name}`, server)}`);
  for (let number = 1; number <= Number(values.bots); number++) startBot(server, { name: `Bot ${number}`, token });
  return new Arena(welcome, send);
});
console.error(`The server closed the connection: ${reason}`);
// The bots would go on trying to reconnect.
process.exit(1);
