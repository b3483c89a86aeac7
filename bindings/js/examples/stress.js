import { World } from "jostle";

import { Blast } from "./blast.js";
import { COLORS } from "./view.js";

const [WALL, BOX] = [1, 2];
const SPACING = 1.4;
const RAINBOW = Array.from({ length: 24 }, (_, index) => `oklch(75% 0.13 ${270 - 11 * index})`);

/** @param {number} count @returns {import("./main.js").Game} */
export function stress(count) {
  // The room, gravity and the blast grow with the count, so that each count looks alike.
  const height = Math.round(Math.sqrt(1.8 * count));
  const [width, rim] = [2 * height, height / 60];
  const world = new World({ gravity: [0, -height] });
  const frame = { min: { x: -rim, y: -rim }, size: { x: width + 2 * rim, y: height + 2 * rim } };
  const walls = [
    ...[-rim, height].map((y) => ({ min: [-rim, y], size: [frame.size.x, rim] })),
    ...[-rim, width].map((x) => ({ min: [x, -rim], size: [rim, frame.size.y] })),
  ].map((box) => world.spawn({ ...box, kind: "static", layer: WALL }));

  const columns = Math.floor(width / SPACING);
  const [previousMins, mins] = [new Float32Array(2 * count), new Float32Array(2 * count)];
  for (let index = 0; index < count; index++) {
    mins[2 * index] = SPACING * (index % columns) + (SPACING - 1) * Math.random();
    mins[2 * index + 1] = 0.4 * height + SPACING * Math.floor(index / columns);
  }
  const boxes = world.spawnMany({ min: mins, size: [1, 1], layer: BOX, friction: 0.3 });
  const blast = new Blast(world, { radius: height / 4, impulse: 1.5 * height, mask: BOX });
  let thrown = 0;

  return {
    world,
    frame,
    controls: "Click: blast (boxes at rest sleep, and cost next to nothing)",
    beforeStep(input) {
      if (input.pressed("Pointer")) thrown += blast.setOff(input.pointer);
    },
    draw(view) {
      for (const wall of walls) view.body(wall, COLORS.wall);
      view.squares(world.readPreviousMins(boxes, previousMins), world.readMins(boxes, mins), 0.92, RAINBOW);
      blast.draw(view);
    },
    score: () => `Thrown: ${thrown.toLocaleString("en")} · Awake: ${world.awake.toLocaleString("en")}`,
  };
}
