import { parse } from "jsonc-parser";
import type { Json } from "../../templates/runtime/index.js";

/**
 * The values that a description shows: its examples, and the JSON that it quotes, with the parts of that.
 * A run-time schema's other rules are there as JSON, such as an `enum` of objects.
 */
export function hintsIn(description = ""): Json[] {
  const examples = [...description.matchAll(/(?:@example|\bexample:)\s*`*([^`\n]+)/gi)];
  const quoted = [...description.matchAll(/(?<=^|[\s(`])["[{]/g)];
  return [
    ...quoted.flatMap(({ index }) => withParts(parse(description.slice(index)))),
    ...examples.flatMap(([, text]) => [text!.trim(), ...withParts(parse(text!))]),
  ];
}

function withParts(json: Json | undefined): Json[] {
  if (json === undefined) return [];
  const parts = typeof json === "object" && json ? Object.values(json) : [];
  return [json, ...parts.flatMap(withParts)];
}
