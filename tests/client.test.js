import assert from "node:assert/strict";
import { test } from "node:test";
import WebSocket from "ws";
import { Playback, RoomClient, contains, decodeUpdate, encodeInput, kindAt } from "../crates/net/viewer/client.js";
import { join, makeLand, startServer, until } from "./harness.js";

const update = (tick, lists) => ({ tick, own: null, gone: [], shown: [], moved: [], ...lists });
const crate = { id: 1, look: 0, x: 0, y: 0, width: 2, height: 2, user: 0n };
const startPlayback = () => new Playback({ tick: 0, tick_rate: 60, update_rate: 20, quantum: 0.5 });

test("an input has the specified bytes", () => {
  const bytes = encodeInput(300, { tick: 2 ** 35, direction: [-1, 7], buttons: 5, payload: Uint8Array.of(9) });
  assert.deepEqual([...bytes], [1, 172, 2, 128, 128, 128, 128, 128, 1, 129, 127, 5, 9]);
});

test("an update is read from the specified bytes, whatever follows them", () => {
  const largestUser = [...Array(9).fill(255), 1];
  const bytes = [1, 7, 0, ...[2, 3, 4], ...[1, 9, 17, 3, 4, 5, 6, ...largestUser], ...[1, 2, 1, 172, 2]];
  const expected = update(7, {
    gone: [3, 7],
    shown: [{ id: 9, look: 17, x: -2, y: 2, width: 5, height: 6, user: 2n ** 64n - 1n }],
    moved: [{ id: 2, dx: -1, dy: 150 }],
  });
  assert.deepEqual(decodeUpdate(Uint8Array.of(...bytes, 42).buffer), expected);
  assert.throws(() => decodeUpdate(Uint8Array.from(bytes.slice(0, -1)).buffer), RangeError);
  assert.equal(decodeUpdate(Uint8Array.of(99).buffer), null);
});

test("a slope lacks the corner that it faces, and a box lacks none", () => {
  const corners = [[1, 2], [5, 2], [1, 4], [5, 4]];
  const body = (look) => ({ ...crate, look, x: 1, y: 2, width: 4, height: 2 });
  const lacking = (look) => corners.filter((corner) => !contains(body(look), corner));
  assert.deepEqual([33, 97, 161, 225].map(lacking), corners.map((corner) => [corner]));
  assert.deepEqual(lacking(1), []);
  assert.deepEqual([[3, 3], [3, 3.01], [0.9, 2]].map((point) => contains(body(225), point)), [true, false, false]);
});

test("playback glides evenly between updates, and comes to rest on the last", () => {
  const playback = startPlayback();
  playback.push(update(0, { shown: [crate] }), 0);
  const places = [];
  for (let now = 10; now <= 2000; now += 10) {
    if (now % 50 === 0) playback.push(update((now / 50) * 3, { moved: [{ id: 1, dx: 10, dy: 0 }] }), now);
    places.push(playback.sample(now)[0].x);
  }
  for (let frame = 100; frame < places.length; frame++) {
    assert.ok(Math.abs(places[frame] - places[frame - 1] - 1) < 0.05, `frame ${frame}`);
  }
  assert.equal(playback.sample(3000)[0].x, 200);
});

test("playback shows an edit of a paused room, and a tick that goes back", () => {
  const playback = startPlayback();
  playback.push(update(9, { shown: [crate] }), 0);
  playback.push(update(9, { moved: [{ id: 1, dx: 4, dy: 0 }] }), 10);
  assert.equal(playback.sample(1000)[0].x, 2);
  playback.push(update(3, { moved: [{ id: 1, dx: 4, dy: 0 }] }), 1000);
  assert.equal(playback.sample(1000)[0].x, 4);
  assert.equal(playback.tick, 3);
});

test("a client whose connection is cut comes back to the same body", async (t) => {
  const sockets = [];
  class TrackedSocket extends WebSocket {
    constructor(url) {
      super(url);
      sockets.push(this);
    }
  }
  const client = await join(t, await startServer(t), "main", "Ada", { WebSocket: TrackedSocket });
  const { body } = client.own;
  client.sendInput({ direction: [1, 0] });
  sockets[0].terminate();

  await until("it resumes", () => client.welcome.player.resumed && client.own);
  assert.equal(client.own.body, body);
  assert.equal(client.sendInput({}), 1);
  await until("the input applies", () => client.own.sequence === 1);
});

test("grids are read from the specified bytes, and played back with the bodies", () => {
  const unit = [...new Uint8Array(Float64Array.of(0, 0, 1, 1).buffer)];
  const head = [1, 0, 2, 0, 0, 0];
  const first = [...head, ...[0, 1, 0, 1, ...unit], ...[1, 1, ...unit, 0], ...[1, 1, 0, 32, 0, 3, 2, 221, 7, 0]];
  const playback = startPlayback();
  const play = (bytes) => {
    playback.push(decodeUpdate(Uint8Array.from(bytes).buffer), 0);
    playback.sample(0);
    return playback.grids.get(0);
  };
  const grid = play(first);
  assert.deepEqual([grid.cell, grid.kinds], [[1, 1], [{ look: 1, min: [0, 0], size: [1, 1], user: 0n }]]);
  assert.deepEqual([-33, -32, -30, -29].map((x) => kindAt(grid, [x, 1])), [null, 0, 0, null]);
  assert.equal(play([...head, 0, 1, 0, 0, 0, ...[1, 1, 0, 128, 8, 1]]).chunks.size, 0);
  assert.equal(play([...head, 1, 0, 0]), undefined);
  assert.throws(() => play(first.slice(0, -1)), RangeError);
});

test("a client has the cells of a vast grid as the server does, also after missing edits", async (t) => {
  const server = await startServer(t);
  const { set } = await makeLand(server);
  let socket;
  class TrackedSocket extends WebSocket {
    constructor(url) {
      socket = super(url);
    }
  }
  const client = new RoomClient(server.url, "land", { type: "watch", grids: true }, { WebSocket: TrackedSocket });
  t.after(() => client.leave());
  const agrees = async () => {
    const chunks = [...(client.grids.get(0)?.chunks.values() ?? [])];
    const count = chunks.reduce((sum, { codes }) => sum + codes.filter(Boolean).length, 0);
    return count === (await server.ask("GET", "rooms/land")).cells;
  };
  await until("all the cells have come", agrees);
  await set([100, 100], [70, 3], 3);
  await until("the edit comes", () => kindAt(client.grids.get(0), [169, 102]) === 3);
  socket.terminate();
  await set([0, 0], [500, 500], null);
  await until("it has caught up", agrees);
  assert.equal(client.bodies.size, 0);
});

test("a client that does not ask for grids has boxes, with ids that it can hold", async (t) => {
  const server = await startServer(t);
  const { heightAt, set } = await makeLand(server, { spawns: [[2000, 680]] });
  const client = await join(t, server, "land", "Ada");
  const middle = [2000.5, heightAt(2000) - 0.5].map((units) => units / client.welcome.quantum);
  const isSolid = () => [...client.bodies.values()].some((body) => body.look === 1 && contains(body, middle));
  assert.ok(isSolid() && [...client.bodies.keys()].every(Number.isSafeInteger));
  await set([2000, heightAt(2000) - 1], [1, 1], null);
  await until("the box gives way", () => !isSolid());
});

test("a path prefix is kept, and a connection that fails without a close is tried again", async (t) => {
  const tried = [];
  class Failing {
    constructor(url) {
      tried.push(url);
      queueMicrotask(() => this.onerror());
    }

    close() {}
  }
  const client = new RoomClient("https://game.example/eu/one", "main", { type: "watch" }, { WebSocket: Failing });
  t.after(() => client.leave());
  await until("it tries again", () => tried.length > 1);
  assert.equal(tried[0], "wss://game.example/eu/one/v1/rooms/main/play");
});
