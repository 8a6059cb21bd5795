// From the model to the text of every output file. Nothing is read or written here.
import { Stop } from "../diagnostics/errors.js";
import type { Problem } from "../diagnostics/problem.js";
import { emitClientIndex, emitIndex } from "../emit/modules/indexes.js";
import { emitModules } from "../emit/modules/module.js";
import { schemaFileOf, type Destination, type OutputFile } from "../emit/modules/paths.js";
import { emitTools, TOOLBOX_MODULE } from "../emit/modules/tools.js";
import { emitSchemaFile } from "../emit/schema/json.js";
import type { Declared, DeclaredTool } from "../model/shape.js";
import { compareText } from "../text.js";
import { fitNotes } from "./fit.js";
import { buildForms } from "./forms.js";
import { checkNames, checkToolNames } from "./names.js";
import { copyTemplates, runtimeNamesIn, type Templates } from "./runtime.js";
import { TOOLING } from "./tooling.js";
import { buildTools } from "./tools.js";

type FormSettings = Parameters<typeof buildTools>[1];

export interface Job {
  model: { outputs: Declared[]; tools: DeclaredTool[]; problems: Problem[] };
  settings: FormSettings & { client: boolean };
  destination: Destination;
  templates: Templates;
}

export interface Output {
  folder: string;
  /** By path within the folder. */
  files: Map<string, string>;
  types: string[];
  tools: string[];
  /** One line for each type that had to be encoded further to fit a provider's limits. */
  notes: string[];
}

export const NO_TYPES: Problem = {
  code: "not-found",
  message: "No types were found to generate.",
  fix: "Tag an exported type, or name one with --type:\n\n/** @structured */\nexport interface Person {\n  name: string;\n}",
};

/** Some files, and the names that they take from the runtime. */
export interface Part {
  files: OutputFile[];
  uses: string[];
  notes: string[];
}

/** All that the files of one type depend on, besides the type. */
export type Emitting = Pick<Job, "settings" | "destination">;

/** Gives a type's part if it has been emitted before, and else calls `emit`. */
export type PartCache = (output: Declared, emit: () => Part | undefined) => Part | undefined;

export const NO_CACHE: PartCache = (_output, emit) => emit();

export function compile(job: Job, cache = NO_CACHE): Output {
  const { model, settings, destination } = job;
  const problems = [
    ...model.problems,
    ...checkNames(model.outputs),
    ...checkToolNames(model.tools),
  ];
  if (!problems.length && !model.outputs.length && !model.tools.length) throw new Stop(NO_TYPES);

  const parts = model.outputs.flatMap(
    (output) => cache(output, () => partOf(output, job, problems)) ?? [],
  );
  const tools = buildTools(model.tools, settings, problems);
  if (problems.length) throw new Stop(...problems);
  if (tools.length)
    parts.push(
      withUses(
        emitTools(tools, destination),
        tools.flatMap((it) => fitNotes(`${it.tool.name}()`, it.parameters)),
      ),
    );

  const types = model.outputs.map((it) => it.name).toSorted(compareText);
  const entries = [
    ...(tools.length ? [TOOLBOX_MODULE] : []),
    ...(settings.client ? ["client/index.ts"] : []),
  ];
  const files = new Map([
    ...parts.flatMap((it) => it.files),
    emitIndex(types, tools.length > 0, destination),
    ...(settings.client ? [emitClientIndex(destination)] : []),
    ...copyTemplates(
      parts.flatMap((it) => it.uses),
      entries,
      job.templates,
      destination,
    ),
  ]);
  const hasSchemas = model.outputs.length > 0;
  for (const [path, text] of TOOLING)
    if (hasSchemas || !path.startsWith("schemas/")) files.set(path, text);
  const notes = parts.flatMap((it) => it.notes);
  return {
    folder: destination.folder,
    files,
    notes,
    types,
    tools: model.tools.map((it) => it.name),
  };
}

function withUses(modules: OutputFile[], notes: string[]): Part {
  return { files: modules, notes, uses: modules.flatMap(([, text]) => runtimeNamesIn(text)) };
}

/** Nothing if there is a problem. The first file is the module that people read. */
export function partOf(
  output: Declared,
  { settings, destination }: Emitting,
  problems: Problem[] = [],
): Part | undefined {
  const forms = buildForms(output, settings, problems);
  if (problems.length) return undefined;
  const part = withUses(emitModules(output, forms, destination), fitNotes(output.name, forms));
  for (const { form, strict, relaxed } of forms.filter((it) => it.listed)) {
    part.files.push(
      [schemaFileOf(output.name, form.rules.target, "strict"), emitSchemaFile(strict)],
      [schemaFileOf(output.name, form.rules.target, "relaxed"), emitSchemaFile(relaxed)],
    );
  }
  return part;
}
