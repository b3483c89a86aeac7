import { bytes } from "./check.js";
import { ready } from "./load.js";
import { plain } from "./plain.js";
import type { LoadOptions } from "./types.js";
import { World } from "./world.js";

/**
 * Plays a recording from any language, and checks each tick's hash.
 *
 * ```js
 * const replay = new Replay(world.takeRecording());
 * while (replay.step()) draw(replay.world);
 * ```
 */
export class Replay {
  /** The world as far as it has been played. It can be read and copied, but not edited. Closing it frees the replay. */
  readonly world: World;

  /** Opens a recording at its start. With `lenient`, it goes on past a tick that differs. */
  constructor(recording: Uint8Array | ArrayBuffer, { lenient, ...options }: LoadOptions & { lenient?: boolean } = {}) {
    this.world = World.around(ready().World.replay(bytes(recording, "recording"), lenient === true, plain(options)));
  }

  /** Plays the next tick's edits and its step; false if there was none left. It throws `diverged` if that tick differs. */
  step(): boolean {
    return this.world.native.step_replay();
  }

  /** Whether it has been played to where `takeRecording` ended it. One that was only ever flushed just runs out. */
  get hasEnded(): boolean {
    return this.world.native.has_ended();
  }

  /** The first tick that has differed from the recording so far. */
  get firstDifference(): number | null {
    return this.world.native.first_difference() ?? null;
  }

  /** The `stepVersion` that made the recording. */
  get stepVersion(): number {
    return this.world.native.recorded_step_version();
  }
}
