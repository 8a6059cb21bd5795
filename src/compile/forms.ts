// Takes one type through every target: checks, lowering and schemas.
import { invalidDefaults } from "../emit/readers/defaults.js";
import type { EmittedForm } from "../emit/modules/definition.js";
import { emitSchema } from "../emit/schema/schema.js";
import { graphOf, MAX_TYPE_DEPTH, withoutDefaults, type Graph } from "../model/graph.js";
import type { Problem, Skipped } from "../diagnostics/problem.js";
import { isNever, type Declared, type Shape, type Target } from "../model/shape.js";
import { unroll } from "../model/unroll.js";
import { checkForm } from "../targets/check.js";
import { rulesFor } from "../targets/index.js";
import { checkLimits, measure, type Schema } from "../targets/limits.js";
import { lower, type Lowered } from "../targets/lower.js";
import type { Limits } from "../targets/rules.js";
import type { ParserOnly } from "../emit/schema/parser-only.js";

export interface FormSettings {
  targets: readonly Target[];
  limits: Partial<Record<Target, Limits>>;
}

export interface BuiltForm extends EmittedForm {
  parserOnly: ParserOnly[];
  /** The defaults in packages that do not fit, and are left out. */
  skipped: Skipped[];
}

type Subject = Pick<Declared, "name" | "shape" | "at" | "targets">;

/** The listed targets in order, then `plain`. A form that cannot be built is missing, and has a problem instead. */
export function buildForms(
  subject: Subject,
  settings: FormSettings,
  problems: Problem[],
  optionalsSpent = 0,
): BuiltForm[] {
  const { name, at } = subject;
  const resolved = resolve(subject, problems);
  if (!resolved) return [];
  const { shape, graph, skipped } = resolved;

  const plain = lower(shape, graph, rulesFor("plain", {}), name, at);
  const plainProblems = checkForm(plain, name, at);
  problems.push(...plainProblems);
  let plainRelaxed: Schema | undefined;
  const listed = subject.targets ?? settings.targets;
  return [...new Set([...listed, "plain" as const])].flatMap((target) => {
    const rules = rulesFor(target, settings.limits);
    const form = target === "plain" ? plain : lower(shape, graph, rules, name, at, optionalsSpent);
    if (isTooDeep(form.graph, name, problems)) return [];
    const own = form === plain ? [] : checkForm(form, name, at);
    problems.push(...own.filter((it) => !plainProblems.some((known) => known.at === it.at)));
    if (own.length || plainProblems.length) return [];
    const strict = emitSchema(form, "strict", name);
    const usages = measure(strict, rules, at);
    problems.push(...checkLimits(usages, rules, name, at));
    const relax = (it: Lowered): Schema => emitSchema(it, "relaxed", name).schema;
    const relaxed =
      form.encodings.length || form.wrapped ? relax(form) : (plainRelaxed ??= relax(plain));
    return [
      {
        form,
        strict: strict.schema,
        relaxed,
        listed: listed.includes(target),
        usages,
        parserOnly: strict.parserOnly,
        skipped,
      },
    ];
  });
}

/** The type as every form has it: with `@maxDepth` unrolled, and only the defaults that fit. */
function resolve(
  { name, at, shape: declared }: Subject,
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
