// The snippets of the server's manual, as they are written but for the port and the size of the load.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { JOSTLE, freePort, start, until } from "./harness.js";

const run = promisify(execFile);

/** The block of code in a page that has these words. */
function snippet(page, words) {
  const text = readFileSync(new URL(`../docs/${page}`, import.meta.url), "utf8");
  return Array.from(text.matchAll(/```\w+\n(.*?)```/gs), ([, code]) => code).find((code) => code.includes(words));
}

async function serve(t) {
  const { firstLine } = await start(t, JOSTLE, ["serve", "--bind", "127.0.0.1:0"]);
  return firstLine.replace("http://", "");
}

test("the client's snippet joins and has bodies to draw", async (t) => {
  const code = snippet("server.md", "new RoomClient").replace("127.0.0.1:7878", await serve(t));
  const ending = "setInterval(() => bodiesToDraw().length > 0 && console.log(client.own.body), 20);";
  const client = new URL("../crates/net/viewer/client.js", import.meta.url);
  const program = code.replace("./client.js", client) + ending;
  const { firstLine } = await start(t, process.execPath, ["--input-type=module", "--eval", program]);
  assert.ok(Number(firstLine) > 0);
});

test("the batch's snippet is answered", async (t) => {
  const script = snippet("protocol.md", "curl").replace("localhost:7878", await serve(t));
  const { stdout } = await run("sh", ["-c", script], { env: { PATH: process.env.PATH } });
  assert.equal(JSON.parse(stdout).answers[1].body, "crate");
});

test("the load's snippet waits for its server, and ends it", async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const script = snippet("server.md", "jostle load")
    .replaceAll("127.0.0.1:7878", address)
    .replace(/--bodies \d+/, "--bodies 100")
    .replace(/--clients \d+ --seconds \d+/, "--clients 3 --seconds 0.2 --json");
  const env = { PATH: `${path.dirname(JOSTLE)}:${process.env.PATH}`, JOSTLE_BIND: address };
  const { stdout } = await run("sh", ["-c", script], { env });
  assert.match(stdout, /"connected": ?3/);
  await until("the server has gone", () => fetch(`http://${address}`).then(() => false, () => true));
});
