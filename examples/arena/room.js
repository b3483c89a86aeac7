// The room as the admin API makes it: walls, cover and some crates, seen from above.

export const room = {
  name: "arena",
  settings: {
    player: { size: [1, 1] },
    spawns: [[3, 3], [37, 3], [37, 21], [3, 21]],
    view: [80, 48],
    history: 30,
    linger: 10,
  },
  scene: {
    format: 1,
    tick_rate: 60,
    bodies: [
      { kind: "static", min: [-1, -1], size: [42, 1] },
      { kind: "static", min: [-1, 24], size: [42, 1] },
      { kind: "static", min: [-1, 0], size: [1, 24] },
      { kind: "static", min: [40, 0], size: [1, 24] },
      { kind: "static", center: [20, 12], size: [6, 4] },
      { kind: "static", center: [9, 12], size: [1, 8] },
      { kind: "static", center: [31, 12], size: [1, 8] },
      { center: [14, 7], size: [1.5, 1.5], mass: 2, damping: 4 },
      { center: [26, 7], size: [1.5, 1.5], mass: 2, damping: 4 },
      { center: [14, 17], size: [1.5, 1.5], mass: 2, damping: 4 },
      { center: [26, 17], size: [1.5, 1.5], mass: 2, damping: 4 },
    ],
  },
};
