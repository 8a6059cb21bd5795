import { isObject } from "../../templates/runtime/core/objects.js";
import { MAX_DEPTH } from "../../templates/runtime/core/limits.js";
import { tooDeep } from "../../templates/runtime/core/error.js";

/**
 * A copy in which every `type: "object"` is closed and requires all its keys. Nothing is made
 * nullable; `dynamicOutput` does that.
 */
export function tighten<T>(schema: T): T {
  const copy = copyOf(schema, 0);
  close(copy);
  return copy as T;
}

export function copyOf(json: unknown, depth: number): unknown {
  if (typeof json !== "object" || json === null) return json;
  if (depth >= MAX_DEPTH) throw tooDeep();
  if (Array.isArray(json)) return json.map((it) => copyOf(it, depth + 1));
  return Object.fromEntries(Object.entries(json).map(([key, it]) => [key, copyOf(it, depth + 1)]));
}

function close(schema: unknown): void {
  if (!isObject(schema)) return;
  const { type, properties, required } = schema;
  if ([type].flat().includes("object")) {
    schema["additionalProperties"] = false;
    schema["required"] = [
      ...new Set([
        ...(Array.isArray(required) ? required : []),
        ...(isObject(properties) ? Object.keys(properties) : []),
      ]),
    ];
  }
  for (const keyword of ["properties", "$defs", "definitions"]) {
    const named = schema[keyword];
    if (isObject(named)) Object.values(named).forEach(close);
  }
  for (const keyword of ["items", "allOf", "anyOf", "oneOf"])
    [schema[keyword]].flat().forEach(close);
}
