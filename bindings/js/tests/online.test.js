// The client, the predictor and the backend, against a real server.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { PredictedClient, Predictor, init, ownRooms } from "jostle";
import WebSocket from "ws";

import { ADMIN_TOKEN, JOSTLE, start, startServer, until } from "../../../tests/harness.js";

await init();

const scene = { format: 1, bodies: [{ kind: "static", min: [3, -5], size: [1, 10] }] };
const settings = { player: { size: [1, 1] }, spawns: [[0, 0]], movement: null };

async function play(t, server, options) {
  const { url, room, token } = await server.ask("POST", "pools/game/join", { sub: "ada" });
  const game = new PredictedClient(url, room, { token, WebSocket, ...options });
  t.after(() => game.client.leave());
  await until("it predicts", () => game.frame() && game.predictor?.predictedUpdates > 3);
  return Object.assign(game, { room });
}

test("a game's own function is predicted, and shows before the server has heard of a key", async (t) => {
  const server = await startServer(t);
  await server.ask("PUT", "pools/game", { scene, settings });
  const payloads = new Set();
  const steer = (world, [{ body, direction, payload, isOwn }]) => {
    assert.ok(isOwn && world.contains(1));
    body.velocity = [600 * direction[0], 0];
    payloads.add(String(payload));
  };
  const game = await play(t, server, { steer });
  game.press({ direction: [1, 0], payload: Uint8Array.of(7) });
  game.frame();
  assert.equal(game.predictor.world.body(game.client.own.body).min.x, 2);
  assert.deepEqual([game.client.own.min[0], [...payloads]], [-0.5, ["", "7"]]);
  await until("the server, which has no such rule, corrects it", () => game.frame() && game.predictor.correctedUpdates > 0);
});

test("a backend talks with a player, who follows the room to another server and has its data whole", async (t) => {
  const [old, next] = [await startServer(t), await startServer(t)];
  await old.ask("PUT", "pools/game", { scene, settings });
  await assert.rejects(ownRooms(old.url, { WebSocket }, () => ({})), /401/);
  const [answers, closings] = [[], []];
  const backend = await ownRooms(old.url, { token: ADMIN_TOKEN, pool: "game", WebSocket }, (room) => ({
    async tick({ messages }) {
      for (const { player, data } of messages) {
        answers.push(await room.send({ data: [{ of: { player }, set: data }, { of: "room", set: { round: 1 } }] }));
        answers.push(await room.send({ commands: [{ do: "remove", body: 99 }] }));
      }
    },
    close: ({ code }) => closings.push(code),
  }));
  t.after(() => backend.close());
  const game = await play(t, old);
  game.client.send({ motto: "onward" });
  await until("the data", () => game.client.data.players.get(1)?.motto === "onward" && answers.length === 2);
  assert.deepEqual(answers.map(({ type }) => type), ["done", "refused"]);

  const [headers, path, { epoch }] = [{ authorization: `Bearer ${ADMIN_TOKEN}` }, `v1/rooms/${game.room}/snapshot`, game.client.welcome];
  const body = await (await fetch(`${old.url}/${path}`, { headers })).arrayBuffer();
  await fetch(`${next.url}/${path}`, { method: "PUT", headers, body });
  await old.ask("POST", `rooms/${game.room}/redirect`, { url: next.url });
  await until("it predicts there", () => game.frame() && game.client.welcome.epoch !== epoch && game.predictor.predictedUpdates > 0);
  const { welcome, data, own } = game.client;
  assert.deepEqual([welcome.player.resumed, data.room, data.players.get(1), data.playerOf.get(own.body)], [true, { round: 1 }, { motto: "onward" }, 1]);
  assert.deepEqual(closings, [4010]);
});

test("a predictor refuses what it cannot use", () => {
  assert.throws(() => new Predictor(0), RangeError);
  const predictor = new Predictor(60);
  assert.equal(predictor.receive(Uint8Array.of(1, 0)), false);
  assert.throws(() => predictor.receive(Uint8Array.of(2, 9, 9)), { code: "bad-file" });
  assert.throws(() => predictor.press({ buttons: 256 }, 0, 0), RangeError);
  assert.throws(() => predictor.advance(NaN), RangeError);
  assert.deepEqual(predictor.drawn(), []);
});

test("the manual's game seats a player, who is told their secret", async (t) => {
  const { firstLine: url } = await start(t, JOSTLE, ["serve", "--bind", "127.0.0.1:0"]);
  const page = readFileSync(new URL("../../../docs/multiplayer.md", import.meta.url), "utf8");
  const code = Array.from(page.matchAll(/```js\n(.*?)```/gs), ([, block]) => block).join("");
  const ending = "setInterval(frame, 16, (bodies, data) => bodies.length && console.log(data.players.get(1).ammo));";
  const program = code.replace("http://127.0.0.1:7878", url) + ending;
  assert.equal((await start(t, process.execPath, ["--input-type=module", "--eval", program])).firstLine, "6");
});
