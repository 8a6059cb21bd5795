// Readers for `unknown`, `{}` and `object`.
import { descend, fail, leave, mismatch, type Context, type Key, type Reader } from "./context.js";
import { checkGap, countKeys, isPlain, put, type Fields } from "./objects.js";
import { findLoss } from "./losses.js";
import { isNumber } from "./scalars.js";

export const anyJson: Reader = (given, c, key) => {
  const v = c.typed?.toJson && given !== undefined ? c.typed.toJson(given) : given;
  if (v === null || typeof v === "string" || typeof v === "boolean" || isNumber(v, c)) return v;
  if (!Array.isArray(v) && !isData(v)) return fail(v, c, key, "a JSON value");
  descend(c);
  const mark = c.notes.length;
  const out = Array.isArray(v)
    ? Array.from(v, (item, i) => anyJson(c.typed?.toJson ? (item ?? null) : item, c, i))
    : copyFields(v, c);
  c.depth--;
  return leave(c, mark, key, out);
};

/** A class that hides its state or has a `toJSON` would lose data, or leak it, if its keys were copied. */
function isData(v: unknown): v is Fields {
  if (!isPlain(v)) return false;
  const prototype: unknown = Object.getPrototypeOf(v);
  const isLiteral = !prototype || !Object.getPrototypeOf(prototype);
  return isLiteral || (typeof v["toJSON"] !== "function" && countKeys(v) > 0);
}

function copyFields(v: Fields, c: Context): Fields {
  checkGap(v, c);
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

const isCapital = (code: number): boolean => code >= 65 && code <= 90;

/** The value of JSON text, or `undefined` where it is none. */
export function parseJson(text: string): unknown {
  // Most other text is told by its start or its end, which spares a slow exception.
  const closer = text[0] === "{" ? "}" : text[0] === "[" ? "]" : "";
  const mayBeJson = closer
    ? text[text.length - 1] === closer || text.trimEnd().endsWith(closer)
    : !isCapital(text.charCodeAt(0)) && /^\s*(?:[[{"\d-]|true|false|null)/.test(text);
  if (!mayBeJson) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function embedded(v: unknown, c: Context, key: Key, reader: Reader): unknown {
  c.unsure = true;
  const json = typeof v === "string" ? parseJson(v) : undefined;
  if (json === undefined) return fail(v, c, key, "JSON text in a string");
  const loss = findLoss(v as string, json);
  return loss
    ? fail(v, c, key, `JSON text with ${loss.expected}`, loss.code)
    : reader(json, c, key);
}
