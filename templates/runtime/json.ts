// Readers for `unknown`, `{}` and `object`.
import { descend, fail, leave, mismatch, type Context, type Key, type Reader } from "./context.js";
import { isPlain, put, type Fields } from "./objects.js";
import { findRepeat } from "./repeats.js";
import { isNumber } from "./scalars.js";

export const anyJson: Reader = (v, c, key) => {
  if (v === null || typeof v === "string" || typeof v === "boolean" || isNumber(v)) return v;
  if (!Array.isArray(v) && !isPlain(v)) return fail(v, c, key, "a JSON value");
  descend(c);
  const mark = c.notes.length;
  const out = Array.isArray(v) ? Array.from(v, (item, i) => anyJson(item, c, i)) : copyFields(v, c);
  c.depth--;
  return leave(c, mark, key, out);
};

function copyFields(v: Fields, c: Context): Fields {
  const out: Fields = {};
  for (const key of Object.keys(v))
    if (v[key] !== undefined) put(out, key, anyJson(v[key], c, key));
  return out;
}

export const nonNullJson: Reader = (v, c, key) =>
  v === null ? fail(v, c, key, "a JSON value other than null") : anyJson(v, c, key);

export const objectJson: Reader = (v, c, key) =>
  typeof v === "object" && v !== null
    ? anyJson(v, c, key)
    : mismatch(v, c, key, "an object or array", objectJson);

/** The value of JSON text, or `undefined` where it is none. */
export function parseJson(text: string): unknown {
  // Most other text is told by its start, which spares a slow exception.
  if (text[0] !== "{" && !/^\s*(?:[[{"\d-]|true|false|null)/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function embedded(v: unknown, c: Context, key: Key, reader: Reader): unknown {
  const json = typeof v === "string" ? parseJson(v) : undefined;
  if (json === undefined) return fail(v, c, key, "JSON text in a string");
  return findRepeat(v as string, json)
    ? fail(v, c, key, "JSON text that repeats no key")
    : reader(json, c, key);
}
