import assert from "node:assert/strict";
import { test } from "node:test";
import WebSocket from "ws";
import { Playback, contains, decodeUpdate, encodeInput } from "../crates/net/viewer/client.js";
import { join, startServer, until } from "./harness.js";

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
