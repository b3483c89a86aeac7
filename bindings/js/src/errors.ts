/**
 * - `not-found`: no such body, grid, kind of cell or tick. A body that was removed gives this.
 * - `closed`: the world or the checkpoint was closed.
 * - `bad-file`: a snapshot, a recording, a level or a server's excerpt is malformed.
 * - `diverged`: a replay did not go as it was recorded.
 * - `system`: a file could not be read, or `init` has not finished.
 */
export type ErrorCode = "not-found" | "closed" | "bad-file" | "diverged" | "system";

/**
 * A refusal that is neither a `TypeError`, for a wrong type or an unknown key, nor a `RangeError`, for a wrong value.
 * A call that throws any of the three has changed nothing.
 */
export class JostleError extends Error {
  override readonly name = "JostleError";
  /** What kind of refusal it is. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** @internal */
export const camelCase = (text: string): string => text.replace(/_([a-z])/g, (_, first: string) => first.toUpperCase());

/** Makes what the WebAssembly throws. @internal */
export function failure(cause: ErrorCode | "invalid" | "wrong-type", message: string): Error {
  // The world calls a property by its key in a scene file. Quotes and paths are the user's own text.
  const reworded = message.replace(/^(at index \d+: )?[a-z_]+(?= )|(?<= has no ")[a-z_]+/g, camelCase);
  if (cause === "invalid") return new RangeError(reworded);
  return cause === "wrong-type" ? new TypeError(reworded) : new JostleError(cause, message);
}
