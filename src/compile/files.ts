// From the model to the text of every output file. Nothing is written here.
import { resolve } from "node:path";
import { digest, slashed, type Disk } from "../io/disk.js";
import {
  emitIndex,
  emitJson,
  emitModule,
  moduleFileOf,
  schemaFileOf,
  type Destination,
} from "../emit/modules/module.js";
import { emitTools, TOOLS_FILE } from "../emit/modules/tools.js";
import { Stop } from "../diagnostics/errors.js";
import { fingerprintOf } from "../model/fingerprint.js";
import type { Declared } from "../model/shape.js";
import type { Problem } from "../diagnostics/problem.js";
import type { Model } from "../read/index.js";
import { compareText } from "../text.js";
import { buildForms } from "./forms.js";
import { checkNames, checkToolNames } from "./names.js";
import type { Settings } from "../config/load.js";
import { copyTemplates } from "../build/templates.js";
import { buildTools } from "./tools.js";

export interface Output {
  folder: string;
  /** By path within the folder. */
  files: Map<string, string>;
  types: string[];
  tools: string[];
}

export const NO_TYPES: Problem = {
  message: "No types were found to generate.",
  fix: "Tag an exported type, or name one with --type:\n\n/** @structured */\nexport interface Person {\n  name: string;\n}",
};

/** The files of each type, by its fingerprint. Watch mode keeps one, and emits only what has changed. */
export type Emitted = Map<string, [path: string, text: string][]>;

export function emitAll(model: Model, settings: Settings, disk: Disk, emitted?: Emitted): Output {
  const folder = slashed(
    resolve(settings.root, settings.out ?? resolve(model.rootDir ?? settings.root, "generated")),
  );
  const destination: Destination = {
    folder,
    importExtension: settings.importExtension ?? model.importExtension,
  };
  const problems = [
    ...model.problems,
    ...checkNames(model.outputs),
    ...checkToolNames(model.tools),
  ];
  if (!problems.length && !model.outputs.length && !model.tools.length) throw new Stop(NO_TYPES);

  const context = JSON.stringify([destination, settings.targets, settings.limits]);
  const keys = emitted ? model.outputs.map((it) => digest(context + fingerprintOf(it))) : [];
  const earlier = new Map(emitted);
  emitted?.clear();
  const files = new Map<string, string>();
  model.outputs.forEach((output, i) => {
    const own = earlier.get(keys[i]!) ?? filesOf(output, settings, destination, problems);
    if (own) emitted?.set(keys[i]!, own);
    for (const [path, text] of own ?? []) files.set(path, text);
  });
  const tools = buildTools(model.tools, settings, problems);
  if (problems.length) throw new Stop(...problems);
  if (tools.length) files.set(TOOLS_FILE, emitTools(tools, destination));

  const types = model.outputs.map((it) => it.name).toSorted(compareText);
  files.set("index.ts", emitIndex(types, destination));
  for (const name of settings.client
    ? (["runtime", "tools", "client"] as const)
    : (["runtime", "tools"] as const)) {
    for (const [path, text] of copyTemplates(name, destination, disk)) files.set(path, text);
  }
  return { folder, files, types, tools: model.tools.map((it) => it.name) };
}

function filesOf(
  output: Declared,
  settings: Settings,
  destination: Destination,
  problems: Problem[],
): [string, string][] | undefined {
  const forms = buildForms(output, settings, problems);
  if (problems.length) return undefined;
  const files: [string, string][] = [
    [moduleFileOf(output.name), emitModule(output, forms, destination)],
  ];
  for (const { form, strict, relaxed } of forms.filter((it) => it.listed)) {
    files.push([schemaFileOf(output.name, form.rules.target, "strict"), emitJson(strict)]);
    files.push([schemaFileOf(output.name, form.rules.target, "relaxed"), emitJson(relaxed)]);
  }
  return files;
}
