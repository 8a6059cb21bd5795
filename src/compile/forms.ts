// Takes one type through every target: checks, lowering and schemas.
import { checkDefaults } from "../emit/readers/defaults.js";
import type { EmittedForm } from "../emit/modules/definition.js";
import { emitSchema } from "../emit/schema/schema.js";
import { graphOf, MAX_TYPE_DEPTH, type Graph } from "../model/graph.js";
import type { Problem } from "../diagnostics/problem.js";
import { isNever, type Declared } from "../model/shape.js";
import { unroll } from "../model/unroll.js";
import { checkForm } from "../targets/check.js";
import { rulesFor } from "../targets/index.js";
import { checkLimits, measure, type Schema } from "../targets/limits.js";
import { lower, type Lowered } from "../targets/lower.js";
import type { Settings } from "../config/load.js";

export interface BuiltForm extends EmittedForm {
  parserOnly: string[];
}

type Subject = Pick<Declared, "name" | "shape" | "at" | "targets">;

/** The listed targets in order, then `plain`. A form that cannot be built is missing, and has a problem instead. */
export function buildForms(
  subject: Subject,
  settings: Pick<Settings, "targets" | "limits">,
  problems: Problem[],
  optionalsSpent = 0,
): BuiltForm[] {
  const { name, at } = subject;
  const written = graphOf(subject.shape, name);
  if (isTooDeep(written, name, problems)) return [];
  const shape = unroll(subject.shape, written, problems);
  const graph = shape === subject.shape ? written : graphOf(shape, name);
  if (isTooDeep(graph, name, problems)) return [];
  if (isNever(shape)) {
    const fix =
      "Raise @maxDepth, or give the recursion a way to end: an array, an optional field or null.";
    problems.push({
      at,
      path: name,
      message: "No value of this type fits within its @maxDepth.",
      fix,
    });
    return [];
  }

  const plain = lower(shape, graph, rulesFor("plain", {}), name, at);
  const plainProblems = checkForm(plain, name, at);
  problems.push(...plainProblems, ...checkDefaults(plain));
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
      },
    ];
  });
}

function isTooDeep({ tooDeep }: Graph, path: string, problems: Problem[]): boolean {
  if (!tooDeep) return false;
  const message = `This type nests more than ${MAX_TYPE_DEPTH} arrays and objects in each other.`;
  problems.push({ at: tooDeep.at, path, message, fix: "Make it flatter, or lower its @maxDepth." });
  return true;
}
