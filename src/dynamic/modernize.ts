// Respells what older drafts, OpenAPI and other languages' regular expressions mean, in place.
import type { Fields } from "../../templates/runtime/core/objects.js";
import { schemasIn } from "./positions.js";

const STAY_OUTSIDE = [
  "$schema",
  "$id",
  "$defs",
  "definitions",
  "components",
  "description",
  "default",
];

export function modernize(root: Fields): void {
  for (const schema of schemasIn(root)) respell(schema);
}

function respell(schema: Fields): void {
  for (const keyword of Object.keys(schema))
    if (schema[keyword] === undefined) delete schema[keyword];
  if (typeof schema["id"] === "string") delete schema["id"];
  for (const [exclusive, inclusive] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[exclusive] !== "boolean") continue;
    if (schema[exclusive] && inclusive in schema) schema[exclusive] = schema[inclusive];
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
