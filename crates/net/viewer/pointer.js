// Dragging, pinching, scrolling and clicking on the canvas.

/** @import { Vector } from "./client.js" */
/** @import { Camera } from "./draw.js" */

const DRAG_PIXELS = 4;

/** @param {Vector[]} places One finger, or two. */
function gripOf([first, second = first]) {
  /** @type {Vector} */
  const middle = [(first[0] + second[0]) / 2, (first[1] + second[1]) / 2];
  return { middle, span: Math.hypot(first[0] - second[0], first[1] - second[1]) };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {(point: Vector) => void} onClick In the world's units.
 */
export function listenToPointer(canvas, camera, onClick) {
  /** @type {Map<number, Vector>} */
  const pressed = new Map();
  let isClick = false;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
    isClick = pressed.size === 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pressed.get(event.pointerId);
    if (!last || (isClick && Math.hypot(event.offsetX - last[0], event.offsetY - last[1]) < DRAG_PIXELS)) return;
    isClick = false;
    const before = gripOf([...pressed.values()]);
    const after = gripOf([...pressed.set(event.pointerId, [event.offsetX, event.offsetY]).values()]);
    camera.pan([after.middle[0] - before.middle[0], after.middle[1] - before.middle[1]]);
    if (before.span > 0 && after.span > 0) camera.zoom(after.span / before.span, after.middle);
  });
  canvas.addEventListener("pointerup", (event) => {
    const last = pressed.get(event.pointerId);
    if (last && isClick) onClick(camera.toWorld(last));
  });
  canvas.addEventListener("lostpointercapture", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
      camera.zoom(Math.exp(-pixels / 500), [event.offsetX, event.offsetY]);
    },
    { passive: false },
  );
}
