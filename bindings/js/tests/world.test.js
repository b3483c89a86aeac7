// What a scene file cannot reach: handles, arrays, levels and the download.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { Checkpoint, Replay, World, init, loadLevel, stepVersion } from "jostle";

await init();

const beside = (path) => new URL(path, import.meta.url);
const MAP = beside("../../../crates/level/tests/fixtures/cave.tmx");

function yard() {
  const world = new World({ gravity: [0, -30] });
  const floor = world.spawn({ kind: "static", min: [-50, -1], size: [100, 1] });
  return { world, floor, hero: world.spawn({ min: { x: 0, y: 1 }, size: [1, 2], events: true }) };
}

test("the download does not grow past 585 KB", (t) => {
  const size = ["jostle.js", "jostle.wasm"].reduce((sum, file) => sum + gzipSync(readFileSync(beside(`../dist/${file}`))).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 585_000);
});

test("the README runs", () => {
  const readme = readFileSync(beside("../README.md"), "utf8");
  const blocks = Array.from(readme.matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
  const input = `import { ok } from "node:assert"; console.assert = ok; ${blocks.join("")}`;
  const printed = execFileSync(process.execPath, ["--input-type=module"], { input, cwd: beside("..") });
  assert.ok(readme.includes(`// ${printed}`));
});

test("every property can be read, assigned and spawned again", () => {
  const { world, floor, hero } = yard();
  hero.set({ chase: { target: floor, speed: 2, around: 1 }, maxSpeed: [3, 4], user: 2n ** 64n - 1n, ignore: floor });
  const [before, properties] = [world.hash(), hero.properties()];
  Object.assign(hero, properties);
  assert.equal(world.hash(), before);
  assert.deepEqual(world.spawn(properties).properties(), properties);
  assert.ok(hero.chase.target === floor && hero.user === 2n ** 64n - 1n);
});

test("a body is one object, even after a restore brings it back", () => {
  const { world, floor, hero } = yard();
  const checkpoint = world.checkpoint(new Checkpoint());
  while (!hero.isGrounded) world.step();
  assert.ok(world.events("begin")[0].body === hero && hero.contacts()[0].other === floor);
  hero.remove();
  world.restore(checkpoint);
  assert.ok(world.bodies()[1] === hero && hero.min.y === 1);
});

test("a bulk spawn is the same as one at a time", () => {
  const [world, twin] = [new World(), new World()];
  const [center, user] = [Float32Array.of(0, 1, 4, 5), BigUint64Array.of(1n, 2n ** 53n + 1n)];
  const ids = world.spawnMany({ center, user, size: [1, 2], soft: true });
  for (const index of [0, 1]) twin.spawn({ center: center.slice(2 * index, 2 * index + 2), user: user[index], size: [1, 2], soft: true });
  assert.deepEqual(world.diff(twin), []);
  assert.deepEqual(world.readCenters(ids, new Float32Array(4)), center);
});

test("bulk edits and reads agree with a body, and arrays outlast the memory's growth", () => {
  const { world, hero } = yard();
  world.teleportMany([hero], [3, 4]);
  world.setVelocities(Uint32Array.of(hero.id), [6, 0]);
  world.impulseMany([hero.id], [0, 6]);
  world.step();
  const reads = ["readMins", "readPreviousMins", "readSizes", "readVelocities"].map((read) => world[read](world.moved()));
  world.spawnMany({ min: Float64Array.from({ length: 200_000 }, (_, index) => index), size: [1, 1] });
  assert.deepEqual(reads.flatMap((pair) => [...pair]), [hero.min.x, hero.min.y, 3, 4, 1, 2, 6, 5.5]);
  world.removeMany(world.ids());
  assert.equal(world.bodyCount, 0);
});

test("cells are written and read as rows", () => {
  const grid = new World().addGrid([0, 10], [1, 1]);
  const kinds = Int32Array.of(grid.addKind(), -1, grid.addKind({ oneWay: "+y" }), -1, 0, -1);
  grid.write([-1, 0], [3, 2], kinds);
  assert.deepEqual(grid.read([-1, 0], [3, 2]), kinds);
  assert.deepEqual([grid.get([1, 0]), grid.get([0, 0]), grid.filled, grid.body([1, 0]).oneWay], [1, null, 3, "+y"]);
});

for (const grid of [false, true]) {
  test(`a level comes and goes, ${grid ? "as grids" : "as bodies"}`, async () => {
    const [world, level] = [new World(), await loadLevel(MAP, { auto: true, grid })];
    const all = () => world.overlap([-1e4, -1e4], [2e4, 2e4]);
    const placed = level.spawn(world, () => ({ friction: 0.25 }));
    assert.ok(all().length > 0 && all().every((body) => placed.piece(body).source.layer && body.friction === 0.25));
    assert.equal(level.grids.length > 0, grid);
    placed.remove();
    assert.deepEqual(all(), []);
  });
}

test("a level leaves a grid that took its id", async () => {
  const world = new World();
  const placed = (await loadLevel(MAP, { auto: true, grid: true })).spawn(world);
  world.grids()[0].remove();
  const own = world.addGrid([0, 0], [1, 1]);
  own.set([0, 0], own.addKind());
  assert.equal(placed.piece(own.body([0, 0])), null);
  assert.throws(() => world.readMins([own.body([0, 0])]), /is a cell/);
  placed.remove();
  assert.ok(world.grids().length === 1 && own.filled === 1);
});

test("a replay gives each tick, and cannot be edited", () => {
  const { world } = yard();
  world.startRecording();
  const hashes = Array.from({ length: 5 }, () => (world.step(), world.hash()));
  const replay = new Replay(Buffer.concat([world.flushRecording(), world.takeRecording()]));
  assert.deepEqual(hashes.map(() => replay.step() && replay.world.hash()), hashes);
  assert.ok(!replay.step() && replay.hasEnded && replay.stepVersion === stepVersion());
  assert.throws(() => replay.world.step(), RangeError);
});
