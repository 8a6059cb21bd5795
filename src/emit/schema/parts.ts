// What the model is told about the parts of a type that travel as JSON text.
import { definitionsOf, typeText } from "../../../templates/runtime/prompt.js";
import { slotsOf } from "../../model/graph.js";
import type { Field, Shape } from "../../model/shape.js";
import type { Schema } from "../../targets/limits.js";
import type { Lowered } from "../../targets/lower.js";

interface Texts {
  byPart: Map<Shape, string>;
  /** For the root's description: definitions that several parts use, where repeating them would cost too much. */
  common?: string | undefined;
}

const MAX_REPEATED = 20_000;

export function partsOf({ graph, encodings }: Lowered): Field[] {
  if (!encodings.some((it) => it.kind === "typed-text")) return [];
  return [...graph.paths.keys()]
    .flatMap(slotsOf)
    .flatMap(({ shape, at }) =>
      shape.kind === "any" && shape.of ? { key: "", shape: shape.of, at } : [],
    );
}

/** All parts go into one plain schema, so that they share their definitions. */
export function describeParts(parts: Field[], schemaOf: (all: Shape) => Schema): Texts {
  if (!parts.length) return { byPart: new Map() };
  const fields = parts.map((it, i) => ({ ...it, key: `_${i}` }));
  const root = schemaOf({
    kind: "ref",
    to: { kind: "tuple", fields, constraints: [], at: parts[0]!.at },
  });
  const defined = definitionsOf(root);
  const types = root.prefixItems!.map((it) => typeText(it, root));
  const needs = new Map(types.map((it) => [it.text, it.refs]));
  const users = new Map<string, number>();
  for (const [text, refs] of needs) {
    const all = [...defined(refs).values()];
    needs.set(text, all);
    for (const it of all) users.set(it, (users.get(it) ?? 0) + 1);
  }
  const repeated = [...users].reduce((sum, [text, count]) => sum + text.length * (count - 1), 0);
  const common = new Set(
    [...users].flatMap(([text, count]) => (count > 1 && repeated > MAX_REPEATED ? text : [])),
  );
  const described = new Map(
    [...needs].map(([text, all]) => [
      text,
      ["JSON text of this type:", text, ...all.filter((it) => !common.has(it))].join("\n"),
    ]),
  );
  return {
    byPart: new Map(parts.map(({ shape }, i) => [shape, described.get(types[i]!.text)!])),
    common: common.size ? ["Types that are used in JSON text:", ...common].join("\n") : undefined,
  };
}
