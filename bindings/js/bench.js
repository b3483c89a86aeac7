// Races the SIMD build of Rapier, with every place read on every tick. `docs/performance.md` has the method.
//
//     node bindings/js/bench.js JOSTLE [SCENE]...

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import RAPIER from "@dimforge/rapier2d-simd-compat";
import { init } from "jostle";

import { hashOf } from "./runner/report.js";
import { Scene } from "./runner/scene.js";

const BODIES = 10_000;
const TICKS = 300;
/** The engines take turns of so many ticks, so that a slow spell of the machine falls on both. */
const TURN = 20;
const SCENES = ["gas", "horde", "pile", "level", "mixed", "bullets"];

/** @param {string} jostle @param {string} name @returns {any} */
function stressScene(jostle, name) {
  const folder = mkdtempSync(join(tmpdir(), "jostle-"));
  const file = join(folder, "scene.json");
  try {
    execFileSync(jostle, ["run", `stress:${name}`, "--bodies", `${BODIES}`, "--ticks", "0", "--out", file], { stdio: "pipe" });
    return JSON.parse(readFileSync(file, "utf8"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The milliseconds of one turn. @param {() => void} tick */
function time(tick) {
  const start = performance.now();
  for (let count = 0; count < TURN; count++) tick();
  return performance.now() - start;
}

/** @param {any} scene */
function inJostle(scene) {
  const { world } = new Scene(scene);
  world.setSleep(false);
  const ids = world.ids().filter((_, index) => scene.bodies[index].kind !== "static");
  const places = new Float64Array(2 * ids.length);
  const tick = () => {
    world.step();
    world.readCenters(ids, places);
  };
  return { world, tick };
}

/** @param {any} scene */
function inRapier({ gravity = [0, 0], bodies }) {
  const world = new RAPIER.World({ x: gravity[0], y: gravity[1] });
  /** @type {{ body: RAPIER.RigidBody, chase: any }[]} */
  const movers = [];
  for (const { kind, min, size, velocity, mass = 1, restitution = 0, friction = kind ? 1 : 0, chase } of bodies) {
    const [x, y] = [min[0] + size[0] / 2, min[1] + size[1] / 2];
    const collider = RAPIER.ColliderDesc.cuboid(size[0] / 2, size[1] / 2).setMass(mass);
    collider.setRestitution(restitution).setRestitutionCombineRule(RAPIER.CoefficientCombineRule.Max);
    collider.setFriction(friction).setFrictionCombineRule(RAPIER.CoefficientCombineRule.Min);
    if (kind === "static") {
      world.createCollider(collider.setTranslation(x, y));
      continue;
    }
    const definition = RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y).setLinvel(velocity[0], velocity[1]);
    const body = world.createRigidBody(definition.lockRotations().setCanSleep(false));
    world.createCollider(collider, body);
    movers.push({ body, chase });
  }
  const places = new Float64Array(2 * movers.length);
  const tick = () => {
    world.step();
    movers.forEach(({ body, chase }, index) => {
      const { x, y } = body.translation();
      [places[2 * index], places[2 * index + 1]] = [x, y];
      if (!chase) return;
      const [dx, dy] = [chase.target[0] - x, chase.target[1] - y];
      const scale = chase.speed / (Math.sqrt(dx * dx + dy * dy) || 1);
      body.setLinvel({ x: dx * scale, y: dy * scale }, false);
    });
  };
  return { world, tick };
}

const [jostle, ...chosen] = process.argv.slice(2);
await Promise.all([init(), RAPIER.init()]);
console.log(`Node ${process.versions.node}, Rapier ${RAPIER.version()}\n`);
console.log("| Scene | jostle, ms | Rapier, ms | Times as fast | Hash |\n| --- | ---: | ---: | ---: | --- |");
for (const name of chosen.length > 0 ? chosen : SCENES) {
  const scene = stressScene(jostle, name);
  const [ours, theirs] = [{ ...inJostle(scene), ms: 0 }, { ...inRapier(scene), ms: 0 }];
  for (let ticks = 0; ticks < TICKS; ticks += TURN) for (const it of [ours, theirs]) it.ms += time(it.tick) / TICKS;
  const figures = [ours.ms.toFixed(2), theirs.ms.toFixed(1), (theirs.ms / ours.ms).toFixed(1)];
  console.log(`| \`${name}\` | ${figures.join(" | ")} | ${hashOf(ours.world)} |`);
  ours.world.close();
  theirs.world.free();
}
