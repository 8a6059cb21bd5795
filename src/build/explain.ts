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
import { ruleInWords } from "../emit/schema/parser-only.js";
import type { Encoding } from "../targets/encodings.js";

const ENCODINGS: Record<Encoding["kind"], string> = {
  "json-text": 'any JSON, as text in {"__json"}',
  entries: 'index signature, as [{"key", "value"}]',
  "tuple-object": "tuple, as an object",
  nullable: "nullable, as the optional keys are used up",
  "null-marker": 'null, as {"__null": true}',
  "renamed-key": "renamed on the wire",
  "told-apart": "one member under a key of its own, to tell it from another",
  list: "as a list of no or one item, to fit",
  "typed-text": 'as text in {"__json"}, to fit; only the parser checks it',
  "described-enum": "its values only described, to fit",
};

/** A type past a limit is explained too, since that is when it helps most. */
export function explain(
  name: string | undefined,
  invocation: Invocation,
): { text: string; problems: Problem[] } {
  const settings = loadSettings(invocation, new Disk());
  const read = (types: string[]): ReturnType<typeof readModel> =>
    readModel({ ...settings, types }, new Disk(), new ParseCache());
  const isWanted = (it: Declared): boolean =>
    !name ||
    [it.name, it.export.path.at(-1)].includes(name.split(".").at(-1)) ||
    it.wireName === name;
  let model = read(settings.types);
  if (name && !model.problems.length && ![...model.outputs, ...model.tools].some(isWanted))
    model = read([name]);
  if (model.problems.length) throw new Stop(...model.problems);
  if (!model.outputs.length && !model.tools.length) throw new Stop(NO_TYPES);

  const problems: Problem[] = [];
  const built = [
    ...model.outputs.filter(isWanted).map((it) => {
      const forms = buildForms(it, settings, problems);
      return { name: it.name, forms, skipped: skippedIn(it, forms) };
    }),
    ...buildTools(model.tools, settings, problems)
      .filter((it) => isWanted(it.tool))
      .map((it) => ({
        name: `${it.tool.name}()`,
        forms: it.parameters,
        skipped: skippedIn(it.tool, [...it.parameters, ...(it.result ?? [])]),
      })),
  ];
  const sections = built.map((it) =>
    [
      it.name,
      ...it.forms.filter((form) => form.listed).flatMap(describeForm),
      ...describeSkipped(it.skipped, settings.root),
    ].join("\n"),
  );
  return { text: sections.join("\n\n"), problems };
}

function skippedIn(declared: Declared & Partial<DeclaredTool>, forms: BuiltForm[]): Skipped[] {
  const containers = [declared.shape, declared.result].flatMap((shape) =>
    shape ? [...graphOf(shape).paths.keys()] : [],
  );
  return [declared, ...containers, ...forms].flatMap((it) => it.skipped ?? []);
}

function describeSkipped(skipped: Skipped[], root: string): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length ? [`  ${title}:`, ...new Set(lines.map((it) => `    ${it}`))] : [];
  const located = ({ at, message }: Skipped): string =>
    `${slashed(relative(root, at.file))}:${positionOf(at).line}: ${message}`;
  return [
    ...section(
      "left out by @dataOnly",
      skipped.filter((it) => it.isLeftOut).map((it) => it.message),
    ),
    ...section(
      "tags of packages that are skipped",
      skipped.filter((it) => !it.isLeftOut).map(located),
    ),
  ];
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
      ...form.encodings.map(({ kind, path }) => `${path}: ${ENCODINGS[kind]}`),
    ]),
    ...section(
      "enforced only by the parser",
      parserOnly.map((it) => `${it.path}: ${ruleInWords(it)}`),
    ),
  ];
}
