import { World } from "jostle";

import { COLORS } from "./view.js";

// # is rock, < and > are slopes, - is a ledge, x is a crate and o is a coin.
const MAP = [
  "#..................................#",
  "#..................................#",
  "#................o..o..............#",
  "#.o.o.o........................o...#",
  "#..................................#",
  "#######---...................-----.#",
  "####...............................#",
  "##.............................o...#",
  "#........................o...-----.#",
  "#.........o........................#",
  "#.......................###....o...#",
  "#.......................###..-----.#",
  "#.......<###>....x......###........#",
  "#....o.<#####>...x..x...###....o...#",
  "####################################",
  "####################################",
].reverse();
const [RUN_SPEED, JUMP_SPEED, LIFT_SPEED] = [8, 18.5, 4];
const [LIFT_LEFT, LIFT_RIGHT] = [11, 24];
// A jump may be pressed this long before a landing, or after a run off an edge.
const GRACE_TICKS = 6;

/** @returns {import("./main.js").Game} */
export function platformer() {
  const world = new World({ gravity: [0, -50] });
  const frame = { min: { x: 0, y: 0 }, size: { x: MAP[0].length, y: MAP.length } };
  const grid = world.addGrid([0, 0], [1, 1]);
  /** @type {Record<string, number>} */
  const kinds = {
    "#": grid.addKind(),
    "<": grid.addKind({ slope: ["-x", "+y"] }),
    ">": grid.addKind({ slope: ["+x", "+y"] }),
    "-": grid.addKind({ min: [0, 0.75], oneWay: "+y" }),
  };
  grid.write([0, 0], frame.size, [...MAP.join("")].map((symbol) => kinds[symbol] ?? -1));
  // The walls go on above the picture, higher than any jump.
  for (const x of [0, frame.size.x - 1]) grid.fill([x, frame.size.y], [1, 4], kinds["#"]);

  const centersOf = (/** @type {string} */ symbol) =>
    MAP.flatMap((row, y) => [...row].flatMap((found, x) => (found === symbol ? [[x + 0.5, y + 0.5]] : [])));
  const crates = centersOf("x").map((center) => world.spawn({ center, size: [1, 1], friction: 0.4 }));
  const coins = centersOf("o").map((center) => world.spawn({ kind: "static", center, size: [0.6, 0.6], sensor: true }));
  const lift = world.spawn({ kind: "kinematic", min: [LIFT_LEFT, 10.5], size: [4, 0.5], oneWay: "+y" });
  const hero = world.spawn({ min: [2, 2], size: [0.8, 1.4], mass: 2, nudge: [0.2, 0.3], snap: 0.3 });

  const [rock, ledges] = [new Path2D(), new Path2D()];
  for (const [x, y] of centersOf("#")) rock.rect(x - 0.5, y - 0.5, 1, 1);
  for (const [x, y] of centersOf("<")) rock.addPath(new Path2D(`M ${x - 0.5} ${y - 0.5} h 1 v 1 z`));
  for (const [x, y] of centersOf(">")) rock.addPath(new Path2D(`M ${x - 0.5} ${y - 0.5} h 1 l -1 1 z`));
  for (const [x, y] of centersOf("-")) ledges.rect(x - 0.5, y + 0.25, 1, 0.25);

  let [groundedTick, jumpTick] = [-Infinity, -Infinity];
  return {
    world,
    frame,
    controls: "A D or ← →: run · Space, W or ↑: jump · S or ↓: drop through a ledge",
    beforeStep(input) {
      if (lift.min.x <= LIFT_LEFT) lift.velocityX = LIFT_SPEED;
      if (lift.min.x >= LIFT_RIGHT) lift.velocityX = -LIFT_SPEED;

      hero.velocityX = RUN_SPEED * input.direction.x;
      if (hero.isGrounded) groundedTick = world.tick;
      if (input.pressed("Space") || input.pressed("KeyW")) jumpTick = world.tick;
      if (world.tick - Math.min(groundedTick, jumpTick) <= GRACE_TICKS) {
        hero.velocityY = JUMP_SPEED;
        groundedTick = jumpTick = -Infinity;
      } else if (input.pressed("KeyS")) hero.dropThrough();
    },
    afterStep() {
      for (const { body, other } of world.events("enter")) if (other === hero) body.remove();
    },
    draw(view) {
      view.context.fillStyle = COLORS.wall;
      view.context.fill(rock);
      view.context.fillStyle = "#93a4c8";
      view.context.fill(ledges);
      for (const coin of coins) if (coin.exists) view.disc(coin.center, 0.3, COLORS.gold);
      crates.forEach((crate, index) => view.body(crate, index % 2 ? "#b9794a" : "#d2955f"));
      view.body(lift, "#6aa9ff");
      view.body(hero, COLORS.hero);
    },
    score: () => `Coins: ${coins.filter((coin) => !coin.exists).length} of ${coins.length}`,
  };
}
