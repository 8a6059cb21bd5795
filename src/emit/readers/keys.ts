// The code that looks at the keys of a closed object.
import type { Field } from "../../model/shape.js";
import { list, stringLiteral, WIDTH } from "../code.js";

export function keyList(fields: readonly Field[]): string {
  const keys = fields.map((it) => stringLiteral(it.key));
  return list("[", keys, "]", 70);
}

/**
 * Sets `count` to the number of keys, or to 0 if one is unknown. Each is looked at, or a getter could make room
 * for an unknown one. The loop calls nothing, which lets V8 keep it tight.
 */
export function keyCount(fields: readonly Field[], object: string): string {
  const tests = fields.map((field) => `k === ${stringLiteral(field.key)}`);
  const line = tests.join(" || ");
  const isKnown = line.length < WIDTH - 20 ? line : tests.join(" ||\n    ");
  return `let count = 0;
for (const k in ${object})
  if (${isKnown}) count++;
  else {
    count = 0;
    break;
  }`;
}
