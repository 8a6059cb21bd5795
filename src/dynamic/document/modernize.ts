// Respells what older drafts and OpenAPI mean, in place.
import type { Fields } from "../../../templates/runtime/core/objects.js";
import { spellOutDiscriminators } from "./discriminator.js";
import { below, referenceTo, targetOf } from "./pointers.js";
import { schemasIn } from "./positions.js";
import { localizeReferences } from "./references.js";

const STAY_OUTSIDE = ["$schema", "$defs", "definitions", "components", "description", "default"];

export function modernize(root: Fields): void {
  localizeReferences(root);
  const schemas = [...schemasIn(root).keys()];
  schemas.forEach(respell);
  spellOutDiscriminators(root, schemas);
  spellOutNullable(root);
}

function respell(schema: Fields): void {
  for (const keyword of Object.keys(schema))
    if (schema[keyword] === undefined) delete schema[keyword];
  for (const [exclusive, inclusive] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[exclusive] !== "boolean") continue;
    if (schema[exclusive] && inclusive in schema) schema[exclusive] = schema[inclusive];
    else delete schema[exclusive];
  }
}

function spellOutNullable(root: Fields): void {
  const schemas = [...schemasIn(root).keys()];
  const references = schemas.flatMap((it) => {
    const target = typeof it["$ref"] === "string" && targetOf(it["$ref"], root);
    return target ? [{ from: it, target }] : [];
  });
  const holders = new Map<unknown, Fields>();
  for (const schema of schemas) {
    const isNullable = schema["nullable"] === true;
    delete schema["nullable"];
    if (!isNullable) continue;
    const inner = Object.entries(schema).filter(([keyword]) => !STAY_OUTSIDE.includes(keyword));
    for (const [keyword] of inner) delete schema[keyword];
    holders.set(schema, Object.fromEntries(inner));
    schema["anyOf"] = [holders.get(schema), { type: "null" }];
  }
  if (!holders.size) return;
  // What a reference points at may have moved into an `anyOf`.
  const pointers = new Map<unknown, string>([[root, "#"]]);
  for (const [json, pointer] of pointers)
    for (const [key, it] of Object.entries(json as Fields))
      if (typeof it === "object" && it && !pointers.has(it)) pointers.set(it, below(pointer, key));
  for (const { from, target } of references)
    if (pointers.has(target))
      (holders.get(from) ?? from)["$ref"] = referenceTo(pointers.get(target)!);
}
