// Runs a user's codec between its wire type and the type that it stands for.
import { fail, type Context, type Key, type Reader } from "./context.js";
import { adopt, attempt } from "./unions.js";

export interface Codec {
  decode(wire: never): unknown;
  encode(value: never): unknown;
}

/** `expected` says what a throw means. The exception's own text may hold anything, so it is left out. */
export function coded(
  v: unknown,
  c: Context,
  key: Key,
  codec: Codec,
  readWire: Reader,
  expected: string,
): unknown {
  const { failures } = c;
  // The plain form takes decoded values too, where they cannot be mistaken for JSON.
  const isDecoded = c.typed
    ? v !== undefined
    : isInstance(v) && attempt(readWire, v, c).context.failures;
  let given = v;
  if (isDecoded) c.unsure = true;
  try {
    if (isDecoded) given = codec.encode(v as never);
  } catch {
    return fail(v, c, key, expected);
  }
  const wire = readWire(given, c, key);
  if (c.failures > failures) return undefined;
  try {
    return c.typed ? v : codec.decode(wire as never);
  } catch {
    return fail(v, c, key, expected);
  }
}

function isInstance(v: unknown): boolean {
  const prototype: unknown =
    typeof v === "object" && v !== null && !Array.isArray(v) && Object.getPrototypeOf(v);
  return !!prototype && !!Object.getPrototypeOf(prototype);
}

/** A default is JSON, even among the typed values that are read for encoding. */
export function readDefault(json: unknown, c: Context, key: Key, reader: Reader): unknown {
  c.unsure = true;
  return c.typed
    ? adopt(attempt(reader, json, { ...c, typed: undefined, tried: undefined }), c, key)
    : reader(json, c, key);
}
