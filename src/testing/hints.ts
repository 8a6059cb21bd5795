import { parse } from "jsonc-parser";
import type { Json } from "../../templates/runtime/index.js";

/**
 * The JSON values that a description quotes, with their parts. It may give an example, and it is where
 * a run-time schema's other rules are, such as an `enum` of objects.
 */
export function quotedIn(description = ""): Json[] {
  const starts = description.matchAll(/(?<=^|[\s(`])["[{]/g);
  return [...starts].flatMap(({ index }) => withParts(parse(description.slice(index))));
}

function withParts(json: Json | undefined): Json[] {
  if (json === undefined) return [];
  const parts = typeof json === "object" && json ? Object.values(json) : [];
  return [json, ...parts.flatMap(withParts)];
}
