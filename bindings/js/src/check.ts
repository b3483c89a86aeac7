// WebAssembly turns anything into a number without a word, so arguments are checked here first.

import type { Pairs, Vec2, Xy } from "./types.js";

export const MOST_U32 = 2 ** 32 - 1;

export function wrongType(name: string, wanted: string, value: unknown): TypeError {
  const given = Array.isArray(value) ? `a list of ${value.length}` : value === null ? "null" : typeof value;
  return new TypeError(`${name} must be ${wanted}, not ${given}`);
}

export function number(value: number, name: string): number {
  if (typeof value !== "number") throw wrongType(name, "a number", value);
  return value;
}

export function whole(value: number, name: string, least: number, most: number): number {
  if (Number.isInteger(number(value, name)) && value >= least && value <= most) return value;
  throw new RangeError(`${name} must be a whole number from ${least} to ${most}, not ${value}`);
}

export function xy(value: Xy, name: string): [number, number] {
  const list = value as readonly number[] | undefined;
  const [x, y] = list?.length === 2 ? [list[0], list[1]] : [(value as Vec2)?.x, (value as Vec2)?.y];
  if (typeof x !== "number" || typeof y !== "number") throw wrongType(name, "[x, y] or {x, y}, as numbers", value);
  return [x, y];
}

/** A column and a row. */
export function place(value: Xy): [number, number] {
  const [x, y] = xy(value, "at");
  return [whole(x, "a column", -(2 ** 31), 2 ** 31 - 1), whole(y, "a row", -(2 ** 31), 2 ** 31 - 1)];
}

/** So many columns and rows. */
export function extent(value: Xy): [number, number] {
  const [columns, rows] = xy(value, "count");
  return [whole(columns, "count", 0, MOST_U32), whole(rows, "count", 0, MOST_U32)];
}

export function isTypedArray(value: unknown): value is Float64Array {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

export function numbers(values: Pairs | ArrayLike<number>, name: string): Float64Array {
  if (values instanceof Float64Array) return values;
  if (isTypedArray(values)) return Float64Array.from(values);
  if (!Array.isArray(values)) throw wrongType(name, "an array of numbers", values);
  return Float64Array.from(values, (value: number, index) => number(value, `${name}[${index}]`));
}

export function bytes(value: Uint8Array | ArrayBuffer, name: string): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) throw wrongType(name, "a Uint8Array or an ArrayBuffer", value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

export function instance<T>(value: T, type: { name: string; prototype: T }, name: string): T {
  if (Object.prototype.isPrototypeOf.call(type.prototype, value as object)) return value;
  throw wrongType(name, `a ${type.name}`, value);
}
