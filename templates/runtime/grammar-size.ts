// Ollama writes a schema's grammar into a buffer, and its runner ends on a grammar that was cut off.
import { isObject, type Fields } from "./core/objects.js";

export const LEAST_GRAMMAR_ROOM = 32_768;
export const MOST_GRAMMAR_ROOM = 1_048_576;
export const ROOM_PER_SCHEMA_BYTE = 4;

/** The room that a schema earns by its own size. */
export function grammarRoom(schema: Fields): number {
  return Math.min(MOST_GRAMMAR_ROOM, ROOM_PER_SCHEMA_BYTE * JSON.stringify(schema).length);
}

/** The rules for strings, numbers, dates and any JSON. */
const BUILT_IN_BYTES = 1600;

/** At least the size of the grammar that llama.cpp's converter makes of a wire schema. */
export function grammarBytes(schema: Fields): number {
  const definitions = Object.entries((schema["$defs"] ?? {}) as Record<string, Fields>);
  return (
    BUILT_IN_BYTES +
    ruleBytes(schema, 0) +
    sum(definitions, ([name, it]) => ruleBytes(it, `ref-defs-${name}`.length))
  );
}

function sum<Item>(items: Item[], size: (item: Item) => number): number {
  return items.reduce((total, it) => total + size(it), 0);
}

/** A value as JSON in a grammar's quotes. UTF-8 takes up to three bytes for a character beyond ASCII. */
const literalBytes = (value: unknown): number =>
  JSON.stringify(JSON.stringify(value)).replace(/[^ -~]/g, "xxx").length;

/** A rule is named by its path from the root, so its size grows with `name`, the length of that. */
function ruleBytes(schema: Fields, name: number): number {
  const { $ref, anyOf, prefixItems, items, type, pattern, format, minimum, maximum } = schema;
  const head = name + 12;
  const child = (it: Fields, step: number): number => name + step + 14 + ruleBytes(it, name + step);
  if (typeof $ref === "string") return head + $ref.length + 4;
  if (Array.isArray(anyOf)) return head + sum(anyOf, (it) => child(it, name ? 4 : 16));
  if (Array.isArray(type)) return head + sum(type, (it) => child({ ...schema, type: it }, 2));
  if (Array.isArray(schema["enum"]))
    return head + 8 + sum(schema["enum"], literalBytes) + 3 * schema["enum"].length;
  if (type === "object") return head + objectBytes(schema, name);
  if (Array.isArray(prefixItems)) return head + 20 + sum(prefixItems, (it) => child(it, 10));
  if (isObject(items)) return head + name + 50 + child(items, 6);
  if (typeof pattern === "string")
    return head + 20 + 4 * pattern.length + (pattern.split("{").length - 1) * (2 * name + 16);
  // A range is spelt out digit by digit.
  if ((minimum ?? maximum) !== undefined)
    return head + 40 + sum([minimum, maximum], (it) => 70 * String(it ?? "").length);
  if (format === "uuid") return head + 120;
  return type && !format ? 0 : head + 20;
}

function objectBytes({ properties, required, additionalProperties }: Fields, name: number): number {
  const needed = new Set(required as string[] | undefined);
  const member = (key: string, schema: Fields): number => {
    const path = name + key.length + 2;
    const pair = 3 * path + literalBytes(key) + 52;
    return pair + (needed.has(key) ? 0 : 4 * path + 42) + ruleBytes(schema, path);
  };
  const entries = Object.entries((properties ?? {}) as Record<string, Fields>);
  const declared = 30 + sum(entries, ([key, schema]) => member(key, schema));
  return (
    declared +
    (isObject(additionalProperties)
      ? member("additional-value", additionalProperties) + name + 20
      : 0)
  );
}
