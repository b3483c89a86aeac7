// Properties and options as the WebAssembly has them: keys as in a scene file, pairs as lists and a body as `{ body }`.

import { isTypedArray, wrongType } from "./check.js";
import { camelCase } from "./errors.js";
import { type Handles, user, vec2 } from "./words.js";

/** The id of a body of the world at hand; `undefined` for what is no body. */
type KeyOf = (value: object) => bigint | undefined;

/** Deeper than any property or option goes. */
const MOST_DEPTH = 3;

export const snakeCase = (key: string): string => key.replace(/[A-Z]/g, (first) => `_${first.toLowerCase()}`);

/** A key whose value is `undefined` counts as left out. */
export function plain(options: object | undefined, keyOf?: KeyOf, depth = 0): object | undefined {
  if (options === undefined) return undefined;
  if (typeof options !== "object" || options === null || Symbol.iterator in options || keyOf?.(options) !== undefined) {
    throw wrongType("the options", "a plain object", options);
  }
  const given: [string, unknown][] = [];
  for (const key in options) if (Reflect.get(options, key) !== undefined) given.push([key, Reflect.get(options, key)]);
  return Object.fromEntries(given.map(([key, value]) => [snakeCase(key), plainValue(value, keyOf, depth + 1)]));
}

function plainValue(value: unknown, keyOf: KeyOf | undefined, depth: number): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value) || depth > MOST_DEPTH) return value;
  if (isTypedArray(value)) return Array.from(value);
  const body = keyOf?.(value);
  if (body !== undefined) return { body };
  return "x" in value && "y" in value ? [value.x, value.y] : plain(value, keyOf, depth);
}

/** The way back, for the value of a property. */
export function rich(value: unknown, world: Handles): unknown {
  if (typeof value === "bigint") return user(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return typeof value[0] === "number" ? vec2(value[0], value[1]) : Object.freeze(value);
  if ("body" in value) return world.handle(value.body as bigint);
  const entries = Object.entries(value).map(([key, part]) => [camelCase(key), rich(part, world)]);
  return Object.freeze(Object.fromEntries(entries));
}
