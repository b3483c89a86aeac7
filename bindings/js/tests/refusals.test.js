// A call that throws has changed nothing, and names its cause.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Replay, World, init, loadLevel } from "jostle";

assert.throws(() => new World(), /await init/);
await init();

const BOX = { min: [5, 0], size: [1, 1] };
const GONE = 2;
const pairs = (...numbers) => Float64Array.from(numbers);

const REFUSALS = [
  [(w) => w.spawn({ min: [0, 0] }), "TypeError", /size/],
  [(w) => w.spawn({ ...BOX, oneWeigh: 2 }), "TypeError", /oneWeigh/],
  [(w) => w.spawn({ ...BOX, mass: "2" }), "TypeError", /mass/],
  [(w) => w.spawn({ ...BOX, gravityScale: NaN }), "RangeError", /gravityScale/],
  [(w) => w.spawn({ ...BOX, kind: "fluid" }), "RangeError", /fluid/],
  [(w) => w.spawn({ ...BOX, layer: 1.5 }), "RangeError", /layer/],
  [(w) => w.spawn({ ...BOX, ignore: new World().spawn(BOX) }), "RangeError", /another world/],
  [(w, h) => h.set({ mass: 5, friction: -1 }), "RangeError", /friction/],
  [(w, h) => (h.velocity = [Infinity, 0]), "RangeError", /velocity/],
  [(w, h) => (h.velocity = [1]), "TypeError", /velocity/],
  [(w, h) => (h.velocityX = "1"), "TypeError", /velocityX/],
  [(w, h) => (h.velocty = [1, 2]), "TypeError", /velocty/],
  [(w, h) => (h.velocity.x = 1), "TypeError", /read only/],
  [(w, h) => h.resize([1, 1], "down"), "RangeError", /down/],
  [(w, h) => h.pastBox(99), "not-found", /99/],
  [(w) => w.body(GONE), "not-found", /2/],
  [(w, h, gone) => gone.min, "not-found", /2/],
  [(w) => w.ray([0, 0], [NaN, 0]), "RangeError", /NaN/],
  [(w) => w.ray([0, 0], [1, 0], { sensor: true }), "TypeError", /sensor/],
  [(w) => w.step(0.016), "TypeError", /tickRate/],
  [(w) => w.spawnMany({ min: [0, 0, 2, 0], size: [1, 1] }), "TypeError", /typed array/],
  [(w) => (w.sleep = false), "TypeError", /sleep/],
  [() => new World(new Map()), "TypeError", /plain object/],
  [(w) => w.events("touch"), "RangeError", /touch/],
  [(w) => w.spawnMany({ min: pairs(0, 0, 1), size: [1, 1] }), "RangeError", /min/],
  [(w) => w.spawnMany({ min: pairs(5, 0, NaN, 0), size: [1, 1] }), "RangeError", /index 1/],
  [(w, h) => w.setVelocities([h], pairs(1)), "RangeError", /velocities/],
  [(w, h) => w.setVelocities([h, GONE], pairs(1, 1, 1, 1)), "not-found", /index 1/],
  [(w, h) => w.teleportMany([h, h], pairs(9, 9, NaN, 0)), "RangeError", /index 1/],
  [(w, h) => w.removeMany([h, GONE]), "not-found", /index 1/],
  [(w, h) => w.readMins([h], new Float32Array(3)), "RangeError", /3/],
  [(w) => w.grids()[0].set([0.5, 0], 0), "RangeError", /column/],
  [(w) => w.grids()[0].write([0, 0], [2, 1], [0, 7]), "not-found", /7/],
  [(w) => w.restore(w), "TypeError", /Checkpoint/],
  [(w) => w.takeRecording(), "RangeError", /not recording/],
  [(w) => World.fromSnapshot(w.snapshot().subarray(0, -1)), "bad-file", /snapshot/],
  [(w) => new Replay(w.snapshot()), "bad-file", /recording/],
];

for (const [call, kind, message] of REFUSALS) {
  test(`${call} changes nothing`, () => {
    const world = new World();
    const [hero, gone] = [world.spawn({ min: [0, 0], size: [1, 2] }), world.spawn(BOX)];
    gone.remove();
    world.addGrid([0, 100], [1, 1]).addKind();
    const before = world.snapshot();
    assert.throws(() => call(world, hero, gone), { [kind.endsWith("Error") ? "name" : "code"]: kind, message });
    assert.deepEqual(world.snapshot(), before);
  });
}

test("a closed world or checkpoint refuses all", () => {
  const world = new World();
  const [hero, checkpoint] = [world.spawn(BOX), world.checkpoint()];
  checkpoint.close();
  assert.throws(() => world.restore(checkpoint), { code: "closed" });
  world.close();
  world.close();
  for (const call of [() => world.step(), () => world.ids(), () => hero.mass, () => hero.remove()]) {
    assert.throws(call, { code: "closed" });
  }
});

test("very many refusals leave a world working", () => {
  const world = new World();
  for (let count = 0; count < 20_000; count++) assert.throws(() => world.spawn({ ...BOX, mass: NaN }));
  assert.equal(world.spawn(BOX).id, 1);
});

test("a map that is not there is named", () => assert.rejects(loadLevel("no such map.tmx"), { code: "system", message: /map\.tmx/ }));
