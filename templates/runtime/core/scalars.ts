import { fail, mismatch, type Context, type Reader } from "./context.js";
import { StructuredError } from "./error.js";
import { EXACT } from "./limits.js";

export function isNumber(v: unknown, c: Context): v is number {
  if (typeof v !== "number") return false;
  if (Math.abs(v) < EXACT) return true;
  c.unsure = true;
  return Number.isFinite(v);
}

/** Past 2^53 a JSON integer has already lost digits, so it is refused. */
export const isInteger = (v: unknown): v is number => Number.isSafeInteger(v);

export const string: Reader = (v, c, key) =>
  typeof v === "string" ? v : fail(v, c, key, "a string");

export const number: Reader = (v, c, key) =>
  isNumber(v, c) ? v : mismatch(v, c, key, "a number", number);

export const integer: Reader = (v, c, key) =>
  isInteger(v) ? v : mismatch(v, c, key, "a safe integer", integer);

export const boolean: Reader = (v, c, key) =>
  typeof v === "boolean" ? v : mismatch(v, c, key, "a boolean", boolean);

export const nothing: Reader = (v, c, key) => fail(v, c, key, "no value here");

/** JSON Schema measures strings in code points, of which each takes one or two UTF-16 units. */
export function minLength(text: string, limit: number): boolean {
  return text.length >= limit * 2 || codePoints(text) >= limit;
}

export function maxLength(text: string, limit: number): boolean {
  return text.length <= limit || codePoints(text) <= limit;
}

function codePoints(text: string): number {
  let count = 0;
  for (let i = 0; i < text.length; i += text.codePointAt(i)! > 0xffff ? 2 : 1) count++;
  return count;
}

/** Allows for binary fractions, by which 0.07 / 0.01 is not quite 7. */
export function multipleOf(value: number, step: number): boolean {
  if (Number.isInteger(step)) return value % step === 0;
  const times = value / step;
  return Math.abs(Math.round(times) - times) <= Math.max(1e-9, Math.abs(times) * 2 ** -51);
}

export function pattern(source: string): { test(text: string): boolean } {
  const regex = new RegExp(source, "u");
  return {
    test(text) {
      try {
        return regex.test(text);
      } catch (cause) {
        // The engine runs out of stack where a group repeats millions of times.
        const summary = `A string of ${text.length} characters is too long to match against /${source}/.`;
        throw new StructuredError("limit", summary, [], { cause });
      }
    },
  };
}
