import { encodeScalar } from "./encoded.js";
import { isPlain } from "./objects.js";

/** Text that is equal for two decoded values exactly when they hold the same data. */
export function fingerprint(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(fingerprint).join()}]`;
  if (value instanceof Map || value instanceof Set) {
    return `<${fingerprint(Array.from(value as Iterable<unknown>))}>`;
  }
  // A class from a codec may keep its state private, and show it only in these.
  if (isPlain(value) && value.constructor !== Object && typeof value.constructor === "function") {
    const { toJSON } = value;
    if (typeof toJSON === "function") return `(${fingerprint(toJSON.call(value))})`;
    if (!Object.keys(value).length) return `(${String(value)})`;
  }
  if (!isPlain(value)) return typeof value + JSON.stringify(encodeScalar(value));
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const fields = keys.map((key) => JSON.stringify(key) + fingerprint(value[key]));
  return `{${fields.sort().join()}}`;
}
