// What a player holds: keys, and on a touch screen a stick and buttons.

import { Button } from "./client.js";
import { element } from "./panel.js";

/** @typedef {{right?: number, up?: number, buttons?: number}} Control */

/** @type {Record<string, Control>} By place on the keyboard. */
const KEYS = {
  ArrowLeft: { right: -1 },
  KeyA: { right: -1 },
  ArrowRight: { right: 1 },
  KeyD: { right: 1 },
  ArrowUp: { up: 1, buttons: Button.JUMP },
  KeyW: { up: 1, buttons: Button.JUMP },
  ArrowDown: { up: -1, buttons: Button.DROP },
  KeyS: { up: -1, buttons: Button.DROP },
  Space: { buttons: Button.JUMP },
  KeyJ: { buttons: 4 },
  KeyK: { buttons: 8 },
  KeyL: { buttons: 16 },
};
// Shares of the stick's reach.
const DEAD_ZONE = 0.2;
const DROP_ZONE = 0.7;

/** @param {EventTarget | null} target */
export function takesText(target) {
  return target instanceof HTMLInputElement && target.type !== "radio";
}

export class Controls {
  /** Whether the keys are the game's, and not the page's. */
  enabled = false;
  /** @type {Map<string | number, Control>} By key, or by pointer. */
  #held = new Map();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#listenToKeyboard();
    this.#listenToTouch(element("stick"), (event) => this.#tilt(event), () => this.#moveKnob(0, 0));
    this.#listenToTouch(element("jump"), () => ({ buttons: Button.JUMP }));
    this.#listenToTouch(element("action"), () => ({ buttons: 4 }));
  }

  /** All that is held, together. */
  get held() {
    const sum = { right: 0, up: 0, buttons: 0 };
    for (const { right = 0, up = 0, buttons = 0 } of this.#held.values()) {
      sum.right += right;
      sum.up += up;
      sum.buttons |= buttons;
    }
    return sum;
  }

  letGo() {
    this.#held.clear();
    this.#moveKnob(0, 0);
    this.#onChange();
  }

  /**
   * @param {string | number} holder
   * @param {Control | undefined} control
   */
  #hold(holder, control) {
    if (JSON.stringify(this.#held.get(holder)) === JSON.stringify(control)) return;
    if (control) this.#held.set(holder, control);
    else this.#held.delete(holder);
    this.#onChange();
  }

  #listenToKeyboard() {
    addEventListener("keydown", (event) => {
      if (takesText(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (!this.enabled || !(event.code in KEYS)) return;
      event.preventDefault();
      this.#hold(event.code, KEYS[event.code]);
    });
    addEventListener("keyup", (event) => this.#hold(event.code, undefined));
    // A key that is let go in another window is never reported here.
    addEventListener("blur", () => this.letGo());
  }

  /**
   * @param {HTMLElement} pad
   * @param {(event: PointerEvent) => Control} read
   * @param {() => void} [onRelease]
   */
  #listenToTouch(pad, read, onRelease) {
    pad.addEventListener("pointerdown", (event) => {
      pad.setPointerCapture(event.pointerId);
      this.#hold(event.pointerId, read(event));
    });
    pad.addEventListener("pointermove", (event) => {
      if (this.#held.has(event.pointerId)) this.#hold(event.pointerId, read(event));
    });
    pad.addEventListener("lostpointercapture", (event) => {
      this.#hold(event.pointerId, undefined);
      onRelease?.();
    });
    pad.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** @param {PointerEvent} event */
  #tilt({ clientX, clientY }) {
    const { left, top, width } = element("stick").getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((along) => (3 * (along - width / 2)) / width);
    const length = Math.max(1, Math.hypot(x, y));
    this.#moveKnob(x / length, y / length);
    // In steps, so that a trembling thumb sends few inputs.
    const [right, up] = [x, -y].map((along) => (Math.abs(along) < DEAD_ZONE ? 0 : Math.round((4 * along) / length) / 4));
    return { right, up, buttons: up <= -DROP_ZONE ? Button.DROP : 0 };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #moveKnob(x, y) {
    element("knob").style.translate = `${70 * x}% ${70 * y}%`;
  }
}
