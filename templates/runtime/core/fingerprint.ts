import { encodeScalar } from "./encoded.js";
import { MAX_DEPTH } from "./limits.js";
import { isPlain } from "./objects.js";

/** Stands for what lies deeper than a fingerprint looked. JSON text never holds it. */
const UNSEEN = "\0";

/** Text that is equal for two decoded values exactly when they hold the same data, down to `levels`. */
export function fingerprint(value: unknown, levels: number = Infinity): string {
  if (typeof value !== "object") return typeof value + JSON.stringify(encodeScalar(value));
  if (!levels) return UNSEEN;
  const inner = (part: unknown): string => fingerprint(part, levels - 1);
  if (Array.isArray(value)) return `[${value.map(inner).join()}]`;
  if (value instanceof Map || value instanceof Set)
    return `<${inner(Array.from(value as Iterable<unknown>))}>`;
  if (!isPlain(value)) return typeof value + JSON.stringify(encodeScalar(value));
  // A class from a codec may keep its state private, and show it only in these.
  if (value.constructor !== Object && typeof value.constructor === "function") {
    const { toJSON } = value;
    if (typeof toJSON === "function") return `(${inner(toJSON.call(value))})`;
    if (!Object.keys(value).length) return `(${JSON.stringify(String(value))})`;
  }
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const fields = keys.map((key) => JSON.stringify(key) + inner(value[key]));
  return `{${fields.sort().join()}}`;
}

/**
 * The indexes of the values that repeat an earlier one. It looks deeper only into values that
 * are still alike, so that each level of a recursive type does not walk all that is below it.
 */
export function repeatsIn(values: unknown[]): Set<number> {
  const repeats = new Set<number>();
  const compare = (indexes: number[], levels: number): void => {
    const scalars = new Set<unknown>();
    const alike = new Map<string, number[]>();
    for (const index of indexes) {
      const value = values[index];
      if (typeof value === "object") {
        const text = fingerprint(value, levels);
        if (!alike.get(text)?.push(index)) alike.set(text, [index]);
      } else if (scalars.size === scalars.add(value).size) repeats.add(index);
    }
    alike.forEach((group, text) => {
      if (group.length < 2) return;
      if (text.includes(UNSEEN)) compare(group, levels > MAX_DEPTH ? Infinity : levels * 4);
      else for (const index of group.slice(1)) repeats.add(index);
    });
  };
  if (values.length > 1) compare(Array.from(values.keys()), 1);
  return repeats;
}
