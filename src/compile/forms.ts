// Takes one type through every target: checks, lowering and schemas.
import { invalidDefaults } from "../emit/readers/defaults.js";
import type { EmittedForm } from "../emit/modules/definition.js";
import { emitSchema } from "../emit/schema/schema.js";
import { graphOf, MAX_TYPE_DEPTH, withoutDefaults, type Graph } from "../model/graph.js";
import type { Problem, Skipped } from "../diagnostics/problem.js";
import { isNever, type Declared, type Shape, type Target } from "../model/shape.js";
import { unroll } from "../model/unroll.js";
import { checkUnions } from "../targets/check.js";
import { rulesFor } from "../targets/index.js";
import { checkLimits, measure, type Schema } from "../targets/limits.js";
import { plainForm, type Lowered, type Subject } from "../targets/lower.js";
import { plain as plainRules } from "../targets/providers/plain.js";
import type { Overrides } from "../targets/rules.js";
import type { ParserOnly } from "../emit/schema/parser-only.js";
import { checkSize } from "../targets/size.js";
import { fit, type Spent } from "./fit.js";

export interface FormSettings extends Overrides {
  targets: readonly Target[];
}

export interface BuiltForm extends EmittedForm {
  parserOnly: ParserOnly[];
  /** The defaults in packages that do not fit, and are left out. */
  skipped: Skipped[];
}

type Targeted = Subject & Pick<Declared, "targets">;

const NOTHING_SPENT: Spent = { optionalProperties: 0, unions: 0 };

/** The listed targets in order, then `plain`. A form that cannot be built is missing, and has a problem instead. */
export function buildForms(
  declared: Targeted,
  settings: FormSettings,
  problems: Problem[],
  spent = NOTHING_SPENT,
): BuiltForm[] {
  const { name, at } = declared;
  const resolved = resolve(declared, problems);
  if (!resolved) return [];
  const { shape, graph, skipped } = resolved;

  const plain = plainForm(shape, plainRules, graph);
  const clashes = checkUnions(plain, name, at);
  problems.push(...clashes);
  if (clashes.length) return [];
  const plainStrict = emitSchema(plain, "strict", name);
  const whole = { form: plain, strict: plainStrict };
  let plainRelaxed: Schema | undefined;
  const listed = declared.targets ?? settings.targets;
  return [...new Set([...listed, "plain" as const])].flatMap((target) => {
    const rules = rulesFor(target, settings);
    const hopeless = checkSize(plainStrict, rules, whole, name, at, MOST_THAT_TEXT_SAVES);
    problems.push(...hopeless);
    if (hopeless.length) return [];
    const { form, strict, usages } =
      target === "plain"
        ? { ...whole, usages: measure(plainStrict, rules, at) }
        : fit({ ...declared, shape }, graph, rules, spent, plainStrict);
    if (isTooDeep(form.graph, name, problems)) return [];
    const own = form === plain ? [] : checkUnions(form, name, at);
    problems.push(
      ...own,
      ...checkLimits(usages, rules, name, at),
      ...checkSize(strict, rules, whole, name, at),
    );
    if (own.length) return [];
    const relax = (it: Lowered): Schema => emitSchema(it, "relaxed", name).schema;
    const relaxed =
      form.encodings.length || form.wrapped ? relax(form) : (plainRelaxed ??= relax(plain));
    const { schema, parserOnly } = strict;
    return [
      {
        form,
        strict: schema,
        relaxed,
        listed: listed.includes(target),
        usages,
        parserOnly,
        skipped,
      },
    ];
  });
}

/** A part is at best this many times smaller as text, so a larger type is refused without trying. */
const MOST_THAT_TEXT_SAVES = 4;

/** The type as every form has it: with `@maxDepth` unrolled, and only the defaults that fit. */
function resolve(
  { name, at, shape: declared }: Targeted,
  problems: Problem[],
): { shape: Shape; graph: Graph; skipped: Skipped[] } | undefined {
  const written = graphOf(declared, name);
  if (isTooDeep(written, name, problems)) return undefined;
  const unrolled = unroll(declared, written, problems);
  const graph = unrolled === declared ? written : graphOf(unrolled, name);
  if (isTooDeep(graph, name, problems)) return undefined;
  if (isNever(unrolled)) {
    problems.push({
      code: "empty-type",
      at,
      path: name,
      message: "No value of this type fits within its @maxDepth.",
      fix: "Raise @maxDepth, or give the recursion a way to end: an array, an optional field or null.",
    });
    return undefined;
  }

  const invalid = invalidDefaults(graph);
  const skipped: Skipped[] = [];
  for (const { foreign, ...fault } of invalid.values()) {
    if (foreign) skipped.push(fault);
    else if (!problems.some((it) => it.at === fault.at))
      problems.push({ code: "default", ...fault, fix: "Write a valid value, as plain JSON." });
  }
  const shape = withoutDefaults(unrolled, invalid);
  return { shape, graph: shape === unrolled ? graph : graphOf(shape, name), skipped };
}

function isTooDeep({ tooDeep }: Graph, path: string, problems: Problem[]): boolean {
  if (!tooDeep) return false;
  const message = `This type nests more than ${MAX_TYPE_DEPTH} arrays and objects in each other.`;
  problems.push({
    code: "limit",
    at: tooDeep.at,
    path,
    message,
    fix: "Make it flatter, or lower its @maxDepth.",
  });
  return true;
}
