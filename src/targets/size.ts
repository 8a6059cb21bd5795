// The one limit that no encoding gets round: a schema too large for any model to use.
import { annotationToPaste, type Problem, type Source } from "../diagnostics/problem.js";
import { slotsOf } from "../model/graph.js";
import { canBeIgnored } from "../model/shape.js";
import { grouped } from "../text.js";
import { fieldsToCut } from "./cuts.js";
import type { Lowered } from "./lower.js";
import { childrenOf, type Schema, type WireSchema } from "./limits.js";
import type { Rules } from "./rules.js";

const MAX_BYTES = 1_000_000;

const texts = new WeakMap<Schema, string>();

/** Made once, to be both measured and embedded. */
export function jsonOf(schema: Schema): string {
  if (!texts.has(schema)) texts.set(schema, JSON.stringify(schema));
  return texts.get(schema)!;
}

const sizes = new WeakMap<Schema, number>();

export function bytesOf(schema: Schema): number {
  if (!sizes.has(schema)) sizes.set(schema, Buffer.byteLength(jsonOf(schema)));
  return sizes.get(schema)!;
}

/** The plain form is for storage too, so it has no limit unless one is set. */
const byteLimitOf = ({ target, limits }: Rules): number =>
  limits.bytes ?? (target === "plain" ? Infinity : MAX_BYTES);

export function isTooLarge({ schema }: WireSchema, rules: Rules, allowance = 1): boolean {
  const limit = byteLimitOf(rules);
  // A character takes three bytes at most, and counting them is slow.
  const room = limit * allowance;
  return room < Infinity && 3 * jsonOf(schema).length > room && bytesOf(schema) > room;
}

/** The plain form shows what each field leads to, which JSON text hides. */
interface Plain {
  form: Lowered;
  strict: WireSchema;
}

export function checkSize(
  wire: WireSchema,
  rules: Rules,
  plain: Plain,
  name: string,
  at: Source,
  allowance = 1,
): Problem[] {
  if (!isTooLarge(wire, rules, allowance)) return [];
  const { target } = rules;
  const related = heaviestFields(plain.strict);
  const optional = new Set(
    [...plain.form.graph.paths.keys()]
      .flatMap(slotsOf)
      .flatMap((it) => (canBeIgnored(it.field) ? it.at : [])),
  );
  const cuts = fieldsToCut(plain.form.shape, byteLimitOf(rules) / bytesOf(wire.schema));
  const toIgnore = cuts.length ? cuts : [related.find((it) => optional.has(it.at))?.at];
  const toPaste = toIgnore.map((it) => annotationToPaste(it, "@ignore")).join("");
  return [
    {
      code: "limit",
      at,
      path: name,
      message: `The ${target} schema would have about ${grouped(bytesOf(wire.schema))} bytes, which no model can use; the limit is ${grouped(byteLimitOf(rules))}.`,
      fix: `Ask for less with Pick or Omit, or leave parts out with @ignore. To raise the limit, set limits.${target}.bytes in the config.${toPaste}`,
      related,
    },
  ];
}

/** The outermost fields, by the size of all that they lead to. */
function heaviestFields(wire: WireSchema): NonNullable<Problem["related"]> {
  const [root, sources] = [wire.schema, wire.sources()];
  const next = (schema: Schema): Schema[] =>
    schema.$ref ? [root.$defs?.[schema.$ref.slice("#/$defs/".length)] ?? {}] : childrenOf(schema);
  const fields = new Set<Schema>();
  const above = new Set([root]);
  for (const schema of above)
    for (const it of next(schema)) (sources.has(it) ? fields : above).add(it);

  // Each definition's own references, so that a field's weight is a short walk.
  const references = new Map<Schema, Schema[]>();
  const definitionsIn = (schema: Schema): Schema[] => {
    if (!references.has(schema))
      references.set(
        schema,
        schema.$ref ? next(schema) : [...new Set(childrenOf(schema).flatMap(definitionsIn))],
      );
    return references.get(schema)!;
  };
  const weightOf = (field: Schema): number => {
    const reached = new Set([field]);
    for (const schema of reached) for (const it of definitionsIn(schema)) reached.add(it);
    return [...reached].reduce((sum, it) => sum + bytesOf(it), 0);
  };
  return [...fields]
    .slice(0, 300)
    .map((it) => ({ at: sources.get(it)!, weight: weightOf(it) }))
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, 5)
    .map(({ at, weight }) => ({ at, note: `leads to ${grouped(weight)} bytes` }));
}
