// Tells the schemas in a document from its data: examples, defaults, constants and property names.
import { isObject, type Fields } from "../../templates/runtime/core/objects.js";
import { targetOf } from "./parts.js";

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

/** The root, and every schema object that a keyword holds or a reference points at. */
export function schemasIn(root: Fields): Set<Fields> {
  const schemas = new Set([root]);
  for (const schema of schemas) {
    const { $ref } = schema;
    const held = [
      ...HOLD_ONE_OR_A_LIST.flatMap((it) => schema[it]),
      ...HOLD_NAMED.flatMap((it) => Object.values(schema[it] ?? {})),
      typeof $ref === "string" && targetOf($ref, root),
    ];
    for (const it of held) if (isObject(it)) schemas.add(it);
  }
  return schemas;
}
