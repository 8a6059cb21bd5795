// `gen-schemas explain`: what each target is sent, and at what cost.
import { relative } from "node:path";
import { Disk, slashed } from "../io/disk.js";
import { Stop } from "../diagnostics/errors.js";
import { graphOf } from "../model/graph.js";
import { positionOf, type Problem, type Skipped } from "../diagnostics/problem.js";
import type { Declared, DeclaredTool } from "../model/shape.js";
import { ParseCache, readModel } from "../read/index.js";
import { LIMIT_NOUNS } from "../targets/limits.js";
import { plural } from "../text.js";
import { NO_TYPES } from "../compile/files.js";
import { buildForms, type BuiltForm } from "../compile/forms.js";
import type { Invocation } from "../config/invocation.js";
import { loadSettings } from "../config/load.js";
import { buildTools } from "../compile/tools.js";

/** A type past a limit is explained too, since that is when it helps most. */
export function explain(
  name: string | undefined,
  invocation: Invocation,
): { text: string; problems: Problem[] } {
  const settings = loadSettings(invocation, new Disk());
  const read = (types: string[]): ReturnType<typeof readModel> =>
    readModel({ ...settings, types }, new Disk(), new ParseCache());
  const isWanted = (it: { name: string; wireName: string }): boolean =>
    !name || it.name === name.split(".").at(-1) || it.wireName === name;
  let model = read(settings.types);
  if (name && !model.problems.length && ![...model.outputs, ...model.tools].some(isWanted))
    model = read([name]);
  if (model.problems.length) throw new Stop(...model.problems);
  if (!model.outputs.length && !model.tools.length) throw new Stop(NO_TYPES);

  const problems: Problem[] = [];
  const wanted = [...model.outputs, ...model.tools].filter(isWanted);
  const skipped = new Map(wanted.map((it) => [it.at, skippedIn(it)]));
  const built = [
    ...model.outputs
      .filter(isWanted)
      .map((it) => ({ name: it.name, at: it.at, forms: buildForms(it, settings, problems) })),
    ...buildTools(model.tools, settings, problems)
      .filter((it) => isWanted(it.tool))
      .map((it) => ({ name: `${it.tool.name}()`, at: it.tool.at, forms: it.parameters })),
  ];
  const sections = built.map((it) =>
    [
      it.name,
      ...it.forms.filter((form) => form.listed).flatMap(describeForm),
      ...describeSkipped(skipped.get(it.at)!(), settings.root),
    ].join("\n"),
  );
  return { text: sections.join("\n\n"), problems };
}

/** Call this before the forms are built and its result after, since building drops the defaults that do not fit. */
function skippedIn(declared: Declared & Partial<DeclaredTool>): () => Skipped[] {
  const containers = [declared.shape, declared.result].flatMap((shape) =>
    shape ? [...graphOf(shape).paths.keys()] : [],
  );
  const defaults = containers
    .flatMap((it) => (it.kind === "array" ? [] : it.fields))
    .flatMap((field) => field.default ?? []);
  return () => [
    ...[declared, ...containers].flatMap((it) => it.skipped ?? []),
    ...defaults.flatMap(({ at, misfit }) => (misfit ? [{ at, message: misfit }] : [])),
  ];
}

function describeSkipped(skipped: Skipped[], root: string): string[] {
  const lines = skipped.map(
    ({ at, message }) =>
      `    ${slashed(relative(root, at.file))}:${positionOf(at).line}: ${message}`,
  );
  return lines.length ? ["  tags of packages that are skipped:", ...new Set(lines)] : [];
}

function describeForm({ form, strict, usages, parserOnly }: BuiltForm): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length
      ? [`    ${title}:`, ...[...new Set(lines)].map((it) => `      ${it}`)]
      : [`    ${title}: none`];
  const nullables = [...form.graph.paths.keys()].flatMap((it) =>
    it.kind === "object" ? it.fields.filter((field) => field.nullable) : [],
  );
  return [
    `  ${form.rules.target}`,
    `    size: ${plural(Buffer.byteLength(JSON.stringify(strict)), "byte")}`,
    ...section(
      "budgets",
      usages.map((it) => `${it.count} of ${it.limit} ${LIMIT_NOUNS[it.name]}`),
    ),
    ...section("encodings", [
      ...(form.wrapped ? ['the root, as {"value"}'] : []),
      ...(nullables.length
        ? [`${plural(nullables.length, "optional key")}, as required and nullable`]
        : []),
      ...form.encodings,
    ]),
    ...section("enforced only by the parser", parserOnly),
  ];
}
