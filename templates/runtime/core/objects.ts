import { accepts, fail, type Context, type Reader } from "./context.js";

export type Fields = Record<string, unknown>;

export function isObject(v: unknown): v is Fields {
  return typeof v === "object" && v !== null && !Array.isArray(v);
}

/** For types without a required key, where a `Map` or a `Date` would pass for an empty object. */
export function isPlain(v: unknown): v is Fields {
  return (
    isObject(v) &&
    (v.constructor === Object || Object.prototype.toString.call(v) === "[object Object]")
  );
}

/** For keys such as `constructor`, which every object inherits. */
export function own(v: Fields, key: string): unknown {
  return Object.hasOwn(v, key) ? v[key] : undefined;
}

/** Assignment that treats `__proto__` as any other key. */
export function put(out: Fields, key: string, value: unknown): void {
  if (key !== "__proto__") out[key] = value;
  else
    Object.defineProperty(out, key, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
}

/** Reports unknown keys, and counts the others. They mostly come as listed, which takes one comparison each. */
export function closed(v: Fields, c: Context, keys: string[], ignored?: string[]): void {
  let count = 0;
  for (const key in v) if (key !== keys[count++]) return search(v, c, keys, ignored);
  c.keys += count;
}

function search(v: Fields, c: Context, keys: string[], ignored?: string[]): void {
  let next = 0;
  for (const key in v) {
    // Where keys are only left out, the search goes on from the last one found.
    while (next < keys.length && keys[next] !== key) next++;
    next = next < keys.length ? next + 1 : keys.indexOf(key) + 1;
    if (next) c.keys++;
    else unknownKey(v, c, key, ignored);
  }
}

function unknownKey(v: Fields, c: Context, key: string, ignored?: string[]): void {
  const value = own(v, key);
  if (value === undefined) return;
  if (c.typed && (c.typed.strip || ignored?.includes(key))) c.dropped++;
  else fail(value, c, key, "no such key", "unknown-key");
}

/** For an open type with no required key, which `{"error": "…"}` would otherwise fit as `{}`. */
export function someKnown(v: Fields, c: Context, keys: string[]): void {
  if (c.typed || keys.some((key) => Object.hasOwn(v, key))) return;
  for (const key of Object.keys(v))
    fail(v[key], c, key, `one of the type's own keys, such as "${keys[0]}"`, "unknown-key");
}

/** Marks a parsed object in which a comment may stand for entries that were left out. */
export const GAP: unique symbol = /* @__PURE__ */ Symbol();

export function checkGap(v: Fields, c: Context): void {
  if (GAP in v) fail(v, c, undefined, "every entry written out, with no comments", "syntax");
}

/** Reads the keys that an index signature covers: all but the `known` ones. `undefined` is an absent key. */
export function indexed(
  v: Fields,
  c: Context,
  out: Fields,
  readKey: Reader,
  readValue: Reader,
  known?: string[],
): void {
  checkGap(v, c);
  for (const key of Object.keys(v)) {
    c.keys++;
    if (v[key] === undefined || known?.includes(key)) continue;
    if (c.typed?.strip && !accepts(readKey, key)) c.dropped++;
    else {
      readKey(key, c, key);
      const value = readValue(v[key], c, key);
      if (value !== undefined) put(out, key, value);
    }
  }
}

/** A key of `Record<number, V>`, spelt as JavaScript spells that number. */
export const numericKey: Reader = (v, c, key) =>
  Number.isFinite(Number(v)) && String(Number(v)) === v
    ? v
    : fail(v, c, key, "a number as the key");

export function countKeys(v: Fields): number {
  let count = 0;
  for (const key of Object.keys(v)) if (v[key] !== undefined) count++;
  return count;
}

/** Joins the entries of an index signature, which travel under `key`, with the known fields. */
export function spread(
  entries: unknown,
  c: Context,
  key: string,
  out: Fields,
  known: string[],
): void {
  if (!isObject(entries)) return;
  for (const name of Object.keys(entries)) {
    if (known.includes(name)) fail(name, c, key, "keys that are not fields of the object");
    else put(out, name, entries[name]);
  }
}

/** Stands for a real `null` where plain `null` means "absent". */
export function isNullMarker(v: unknown): boolean {
  return isObject(v) && v["__null"] === true && countKeys(v) === 1;
}
