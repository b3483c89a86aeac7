// The client, the predictor and the backend, against a real server.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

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
  const [rules, player] = Array.from(page.matchAll(/```js\n(.*?)```/gs), ([, block]) => block);
  const browser = `globalThis.WebSocket = WebSocket;
    const requestAnimationFrame = (frame) => setTimeout(frame, 16);
    const draw = (bodies, data) => bodies.length && console.log(data.players.get(1).ammo);`;
  const program = rules.replace("http://127.0.0.1:7878", url) + browser + player;
  assert.equal((await start(t, process.execPath, ["--input-type=module", "--eval", program])).firstLine, "6");
});

test("all who ride a lift are drawn on it, a body that is taken away never jumps back, and time stops with the socket", async (t) => {
  const server = await startServer(t);
  const lift = { kind: "kinematic", min: [-5, -1], size: [30, 1], velocity: [0, 4] };
  const crates = [0, 1].map((y) => ({ min: [15, y], size: [1, 1] }));
  const rising = { format: 1, gravity: [0, -30], bodies: [lift, ...crates] };
  await server.ask("PUT", "pools/game", { scene: rising, settings: { ...settings, spawns: [[0, 12]] } });
  const game = await play(t, server);
  const { body } = game.client.own;
  await until("the player has landed", () => game.frame() && game.client.own.touching & 4);
  const since = game.client.tick;
  await until("that is on show", () => game.frame() && game.playback.tick > since);
  const drawn = new Map(game.frame().map(({ id, y }) => [id, y]));
  for (const [id, above] of [[2, 1], [3, 2], [body, 1]]) assert.ok(Math.abs(drawn.get(id) - drawn.get(1) - above) < 0.05, `${id}`);

  await server.ask("POST", `rooms/${game.room}/commands`, { players: [{ player: 1, body: null }] });
  await until("the body is gone", () => {
    const own = game.frame().find(({ id }) => id === body);
    assert.ok(!own || game.client.own);
    return !game.client.own;
  });
  game.client.close();
  const last = game.frame();
  await sleep(50);
  assert.deepEqual(game.frame(), last);
  assert.throws(() => game.press({ button: 1 }), TypeError);
  assert.throws(() => game.press({ direction: [NaN, 0] }), RangeError);
});
