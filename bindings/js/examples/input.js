/** @type {Record<string, string>} */
const ARROWS = { ArrowLeft: "KeyA", ArrowRight: "KeyD", ArrowUp: "KeyW", ArrowDown: "KeyS" };

/** Keys by their `code`, with the arrows as WASD, and the pointer's button as `Pointer`. */
export class Input {
  #held = new Set();
  // A press lasts until a tick has seen it, so a tap between two ticks is not lost.
  #pressed = new Set();
  /** In the world's units. */
  pointer = { x: 0, y: 0 };

  /** @param {import("./view.js").View} view */
  constructor(view) {
    addEventListener("keydown", (event) => {
      if (!event.repeat && !event.ctrlKey && !event.metaKey) this.#press(ARROWS[event.code] ?? event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(ARROWS[event.code] ?? event.code));
    view.canvas.addEventListener("pointerdown", (event) => {
      this.pointer = view.toWorld(event);
      this.#press("Pointer");
    });
    view.canvas.addEventListener("pointermove", (event) => (this.pointer = view.toWorld(event)));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => this.#held.delete("Pointer"));
    addEventListener("blur", () => this.#held.clear());
  }

  /** @param {string} code */
  #press(code) {
    this.#held.add(code);
    this.#pressed.add(code);
  }

  /** @param {string} code */
  pressed(code) {
    return this.#pressed.has(code);
  }

  /** @param {string} code */
  held(code) {
    return this.#held.has(code) || this.pressed(code);
  }

  get direction() {
    return { x: +this.held("KeyD") - +this.held("KeyA"), y: +this.held("KeyW") - +this.held("KeyS") };
  }

  forgetPresses() {
    this.#pressed.clear();
  }
}
