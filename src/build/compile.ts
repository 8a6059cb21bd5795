// From the model to the text of every output file. Nothing is written here.
import { resolve } from "node:path";
import { slashed } from "../disk.js";
import {
  emitIndex,
  emitJson,
  emitModule,
  moduleFileOf,
  schemaFileOf,
  type Destination,
} from "../emit/module.js";
import { emitTools, TOOLS_FILE } from "../emit/tools.js";
import { Stop } from "../errors.js";
import type { Problem } from "../model/problem.js";
import type { Model } from "../read/index.js";
import { compareText } from "../text.js";
import { buildForms } from "./forms.js";
import { checkNames, checkToolNames } from "./names.js";
import type { Settings } from "../config/load.js";
import { copyTemplates } from "./templates.js";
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

export function emitAll(model: Model, settings: Settings): Output {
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

  const files = new Map<string, string>();
  for (const output of model.outputs) {
    const forms = buildForms(output, settings, problems);
    if (problems.length) continue;
    files.set(moduleFileOf(output.name), emitModule(output, forms, destination));
    for (const { form, strict, relaxed } of forms.filter((it) => it.listed)) {
      files.set(schemaFileOf(output.name, form.rules.target, "strict"), emitJson(strict));
      files.set(schemaFileOf(output.name, form.rules.target, "relaxed"), emitJson(relaxed));
    }
  }
  const tools = buildTools(model.tools, settings, problems);
  if (problems.length) throw new Stop(...problems);
  if (tools.length) files.set(TOOLS_FILE, emitTools(tools, destination));

  const types = model.outputs.map((it) => it.name).toSorted(compareText);
  files.set("index.ts", emitIndex(types, destination));
  for (const name of settings.client ? (["runtime", "client"] as const) : (["runtime"] as const)) {
    for (const [path, text] of copyTemplates(name, destination)) files.set(path, text);
  }
  return { folder, files, types, tools: model.tools.map((it) => it.name) };
}
