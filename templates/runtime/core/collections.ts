import { fail, leave, noArray, type Context, type Reader } from "./context.js";
import { repeatsIn } from "./fingerprint.js";
import { put, type Fields } from "./objects.js";
import { string } from "./scalars.js";

export interface Entry {
  key: unknown;
  value: unknown;
}

export const isArray = Array.isArray as (v: unknown) => v is unknown[];

export function isSet(v: unknown): v is Set<unknown> {
  return v instanceof Set;
}

export function isMap(v: unknown): v is Map<unknown, unknown> {
  return v instanceof Map;
}

/** A typed `Set` or `Map` as the array that stands for it. */
export function itemsOf(v: Set<unknown> | Map<unknown, unknown>): unknown[] {
  return isSet(v) ? Array.from(v) : Array.from(v, ([key, value]) => ({ key, value }));
}

export function unique(items: unknown[], c: Context): void {
  const repeats = repeatsIn(items);
  items.forEach((item, index) => {
    // An item that failed was read as `undefined`, and has its issue already.
    if (!repeats.has(index) || (item === undefined && c.failures)) return;
    fail(item, c, index, "an item that does not repeat an earlier one", "repeat");
  });
}

export function toSet(items: unknown[]): Set<unknown> {
  return new Set(items);
}

export function toMap(entries: unknown[], c: Context): Map<unknown, unknown> {
  const map = new Map<unknown, unknown>();
  const repeats = repeatsIn((entries as (Entry | undefined)[]).map((it) => it?.key));
  eachEntry(entries, c, (key, value, index) => !repeats.has(index) && map.set(key, value));
  return map;
}

export function toRecord(entries: unknown[], c: Context): Fields {
  const record: Fields = {};
  eachEntry(entries, c, (key, value) => {
    if (Object.hasOwn(record, String(key))) return false;
    put(record, String(key), value);
    return true;
  });
  // `undefined` is an absent key.
  for (const key of Object.keys(record)) if (record[key] === undefined) delete record[key];
  return record;
}

function eachEntry(
  entries: unknown[],
  c: Context,
  add: (key: unknown, value: unknown, index: number) => unknown,
): void {
  (entries as (Entry | undefined)[]).forEach((entry, index) => {
    if (!entry || (entry.key === undefined && c.failures) || add(entry.key, entry.value, index))
      return;
    const mark = c.notes.length;
    fail(entry.key, c, "key", "a key that does not repeat an earlier one", "repeat");
    leave(c, mark, index);
  });
}

/** Appends a tuple's rest items or, when there are none, drops the absent elements at its end. */
export function toTuple(elements: unknown[], required: number, rest?: unknown): unknown[] {
  if (isArray(rest) && rest.length) return elements.concat(rest);
  while (elements.length > required && elements[elements.length - 1] === undefined) elements.pop();
  return elements;
}

export const stringList: Reader = (v, c, key) => {
  if (!isArray(v)) return noArray(v, c, key, stringList);
  const mark = c.notes.length;
  const out = Array<unknown>(v.length);
  for (let i = 0; i < v.length; i++) out[i] = string(v[i], c, i);
  return leave(c, mark, key, out);
};

/** For an optional key that travels as a list of no or one item. */
export function isAbsent(v: unknown): boolean {
  return v == null || (isArray(v) && !v.length);
}
