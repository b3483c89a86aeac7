import { World } from "jostle";

import { Blast } from "./blast.js";
import { COLORS } from "./view.js";

const [WIDTH, HEIGHT] = [120, 60];
const [WALL, HERO, ENEMY, BULLET] = [1, 2, 4, 8];
const [ENEMY_COUNT, ENEMY_SIDE, HERO_SPEED, BULLET_SPEED] = [3000, 0.6, 14, 70];
const BLAST_RELOAD_TICKS = 60;
const WALLS = [
  [0, 0, WIDTH, 1], [0, HEIGHT - 1, WIDTH, 1], [0, 0, 1, HEIGHT], [WIDTH - 1, 0, 1, HEIGHT],
  [26, 8, 2, 19], [26, 33, 2, 19], [92, 8, 2, 19], [92, 33, 2, 19],
  [42, 20, 2, 20], [76, 20, 2, 20], [48, 12, 24, 2], [48, 46, 24, 2],
];

/** A place in the strip along the left or the right wall. */
function entrance() {
  const fromEdge = 2 + 20 * Math.random();
  return [Math.random() < 0.5 ? fromEdge : WIDTH - fromEdge, 2 + (HEIGHT - 4) * Math.random()];
}

/** @returns {import("./main.js").Game} */
export function horde() {
  const world = new World();
  const walls = WALLS.map(([x, y, ...size]) => world.spawn({ kind: "static", min: [x, y], size, layer: WALL }));
  const middle = [WIDTH / 2, HEIGHT / 2];
  // Heavy enough to wade through the crowd, and never swept away by it.
  const hero = world.spawn({ center: middle, size: [1.5, 1.5], layer: HERO, mass: 50, pushable: false });
  const enemies = world.spawnMany({
    center: Float64Array.from(Array.from({ length: ENEMY_COUNT }, entrance).flat()),
    size: [ENEMY_SIDE, ENEMY_SIDE],
    layer: ENEMY,
    soft: true,
    // With no acceleration, the next step would undo a blast.
    chase: { target: hero, speed: 5, acceleration: 30, around: 1 },
  });
  const [previousMins, mins] = [new Float32Array(2 * ENEMY_COUNT), new Float32Array(2 * ENEMY_COUNT)];
  const blast = new Blast(world, { radius: 14, impulse: 35, mask: ENEMY });
  /** @type {Set<import("jostle").Body>} */
  const bullets = new Set();
  let kills = 0;

  /** @param {import("jostle").Vec2} target */
  function shoot(target) {
    const { center } = hero;
    const angle = Math.atan2(target.y - center.y, target.x - center.x) + (Math.random() - 0.5) / 4;
    const velocity = [BULLET_SPEED * Math.cos(angle), BULLET_SPEED * Math.sin(angle)];
    bullets.add(world.spawn({ center, size: [0.4, 0.4], velocity, sensor: true, layer: BULLET, mask: WALL | ENEMY }));
  }

  return {
    world,
    frame: { min: { x: 0, y: 0 }, size: { x: WIDTH, y: HEIGHT } },
    controls: "WASD or arrows: move · Hold the mouse button: shoot · Space: blast",
    beforeStep(input) {
      const { x, y } = input.direction;
      const speed = HERO_SPEED / (Math.hypot(x, y) || 1);
      hero.velocity = [x * speed, y * speed];
      if (input.held("Pointer")) shoot(input.pointer);
      if (input.held("Space") && blast.ticksAgo >= BLAST_RELOAD_TICKS) blast.setOff(hero.center);
    },
    afterStep() {
      // A bullet may cross several bodies in a tick, and only the first counts.
      const hits = world.events("enter").sort((a, b) => a.fraction - b.fraction);
      const killed = new Set();
      for (const { body: bullet, other } of hits) {
        if (killed.has(other) || !bullets.delete(bullet)) continue;
        bullet.remove();
        if (other.layer === ENEMY) killed.add(other);
      }
      // The dead come back at the edge, so the list of ids never changes.
      for (const enemy of killed) enemy.set({ center: entrance(), velocity: [0, 0] });
      kills += killed.size;
    },
    draw(view) {
      for (const wall of walls) view.body(wall, COLORS.wall);
      world.readPreviousMins(enemies, previousMins);
      view.squares(previousMins, world.readMins(enemies, mins), ENEMY_SIDE, ["#b84a62", "#d65a6e", COLORS.enemy]);
      for (const bullet of bullets) view.body(bullet, COLORS.gold);
      blast.draw(view);
      view.body(hero, COLORS.hero);
    },
    score: () => `Kills: ${kills}`,
  };
}
