// Respells what older drafts, OpenAPI and other languages' regular expressions mean, in place.
import { isObject, type Fields } from "../../templates/runtime/objects.js";

const HOLD_ONE_OR_A_LIST = [
  "items",
  "prefixItems",
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "contains",
  "additionalProperties",
  "propertyNames",
];
const HOLD_NAMED = ["properties", "$defs", "definitions"];
const STAY_OUTSIDE = [
  "$schema",
  "$id",
  "$defs",
  "definitions",
  "components",
  "description",
  "default",
];

export function modernize(schema: unknown): void {
  if (!isObject(schema)) return;
  for (const keyword of Object.keys(schema))
    if (schema[keyword] === undefined) delete schema[keyword];
  for (const keyword of HOLD_ONE_OR_A_LIST) [schema[keyword]].flat().forEach(modernize);
  for (const keyword of HOLD_NAMED) Object.values(schema[keyword] ?? {}).forEach(modernize);
  // OpenAPI keeps its schemas here, and references reach them.
  Object.values((schema["components"] as Fields | undefined)?.["schemas"] ?? {}).forEach(modernize);

  if (typeof schema["id"] === "string") delete schema["id"];
  for (const [exclusive, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[exclusive] !== "boolean") continue;
    if (schema[exclusive] && bound in schema) schema[exclusive] = schema[bound];
    else delete schema[exclusive];
  }
  // Under the `u` flag, punctuation that needs no escape may not have one.
  if (typeof schema["pattern"] === "string") {
    schema["pattern"] = schema["pattern"].replace(/\\./gs, (it) =>
      /[ !"#%&',:;<=>@_`~-]/.test(it[1]!) ? `\\x${it.charCodeAt(1).toString(16)}` : it,
    );
  }
  const isNullable = schema["nullable"] === true;
  delete schema["nullable"];
  if (!isNullable) return;
  const inner = Object.entries(schema).filter(([keyword]) => !STAY_OUTSIDE.includes(keyword));
  for (const [keyword] of inner) delete schema[keyword];
  schema["anyOf"] = [Object.fromEntries(inner), { type: "null" }];
}
