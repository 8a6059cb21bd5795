// Tells the schemas in a document from its data: examples, defaults, constants and property names.
import { isObject, type Fields } from "../../../templates/runtime/core/objects.js";
import { below, targetOf } from "./pointers.js";

const HOLD_ONE_OR_A_LIST = [
  "items",
  "prefixItems",
  "additionalItems",
  "unevaluatedItems",
  "contains",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "if",
  "then",
  "else",
];
const HOLD_NAMED = [
  "properties",
  "patternProperties",
  "dependentSchemas",
  "dependencies",
  "$defs",
  "definitions",
];

/** What a keyword holds, with its pointer: one schema, each of a list, or each of a map. */
export function heldBy(schema: Fields, pointer: string, keyword: string): Located[] {
  const value = schema[keyword];
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value) && !HOLD_NAMED.includes(keyword))
    return [[value, below(pointer, keyword)]];
  return Object.entries(value).map(([key, it]) => [it, below(pointer, keyword, key)]);
}

export type Located = [schema: unknown, pointer: string];

const holdersIn = (schema: Fields): string[] =>
  Object.keys(schema).filter((it) => HOLD_ONE_OR_A_LIST.includes(it) || HOLD_NAMED.includes(it));

/** The most parts that lie along one way into a schema, counting those beside the way. References end it. */
export function breadthOf(schema: unknown): number {
  if (!isObject(schema)) return 0;
  const held = holdersIn(schema)
    .filter((it) => it !== "$defs" && it !== "definitions")
    .flatMap((it) => heldBy(schema, "", it));
  return held.length + held.reduce((most, [it]) => Math.max(most, breadthOf(it)), 0);
}

/** The root, and every schema object that a keyword holds or a reference points at, with its pointer. */
export function schemasIn(root: Fields): Map<Fields, string> {
  const schemas = new Map([[root, "#"]]);
  for (const [schema, pointer] of schemas) {
    const { $ref } = schema;
    const held = holdersIn(schema).flatMap((it) => heldBy(schema, pointer, it));
    const target = typeof $ref === "string" && targetOf($ref, root);
    if (target) held.push([target, decodeURIComponent($ref as string)]);
    for (const [it, at] of held) if (isObject(it) && !schemas.has(it)) schemas.set(it, at);
  }
  return schemas;
}
