// The controls of a recording: play, pause and seek.

import { element, field, showError } from "./panel.js";

/** @import { Progress } from "./client.js" */

export class Transport {
  /** @type {Progress | undefined} */
  #progress;
  /** Until the server has got there, the slider stays where it was put. @type {number | undefined} */
  #goal;
  #scrub;

  /** @param {(change: {paused?: boolean, seek?: number}) => void} scrub */
  constructor(scrub) {
    this.#scrub = scrub;
    element("play-pause").addEventListener("click", () => this.#toggle());
    field("position").addEventListener("input", () => {
      this.#goal = field("position").valueAsNumber;
      scrub({ seek: this.#goal });
    });
  }

  hide() {
    this.#progress = this.#goal = undefined;
    element("transport").hidden = true;
  }

  /**
   * @param {Progress} progress
   * @param {number} tickRate
   */
  show(progress, tickRate) {
    const { tick, first, last, paused, differs_from: differsFrom } = progress;
    if (differsFrom !== undefined && this.#progress?.differs_from === undefined) {
      showError(`from tick ${differsFrom}, this server does not play it as it was recorded`);
    }
    this.#progress = progress;
    if (this.#goal !== undefined && Math.abs(tick - Math.min(this.#goal, last)) <= tickRate) this.#goal = undefined;
    element("transport").hidden = false;
    element("play-pause").textContent = paused ? "Play" : "Pause";
    element("clock").textContent = [tick, last].map((it) => minutes((it - first) / tickRate)).join(" / ");
    Object.assign(field("position"), { min: first, max: last, value: this.#goal ?? tick });
  }

  #toggle() {
    if (!this.#progress) return;
    const { tick, first, last, paused } = this.#progress;
    this.#scrub({ paused: !paused, seek: paused && tick === last ? first : undefined });
  }
}

/** @param {number} seconds */
function minutes(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
