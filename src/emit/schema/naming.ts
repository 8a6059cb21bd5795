// A model reads the names of definitions, so a name has to be true at each place that refers to it.
import { pascalCase } from "../code.js";
import type { SchemaNode } from "./sharing.js";

const MAX_LENGTH = 48;

/** `AddressListOrNull` says enough; this also ends the walk on a cycle. */
const MAX_LEVELS = 3;

/** The name of the node's type, else one that says only what its structure is. */
export function definitionName(node: SchemaNode): string {
  return nameOf(node, MAX_LEVELS).slice(0, MAX_LENGTH) || "Type";
}

function nameOf({ typeName, body }: SchemaNode, levels: number): string {
  if (typeName) return pascalCase(typeName);
  if (body.inner) return nameOf(body.inner, levels);
  if (body["enum"]) return "Enum";
  if (body["prefixItems"]) return "Tuple";
  if (body["items"]) return `${levels ? nameOf(body["items"] as SchemaNode, levels - 1) : ""}List`;
  const members = body["anyOf"] as SchemaNode[] | undefined;
  if (members)
    return levels && members.length === 2
      ? members.map((it) => nameOf(it, levels - 1)).join("Or")
      : "Union";
  return [body["type"] ?? "any"]
    .flat()
    .map((it) => pascalCase(String(it)))
    .join("Or");
}
