import { join, relative } from "node:path";
import { Disk } from "../disk.js";
import { Stop } from "../errors.js";
import { applyChanges, planChanges } from "./folder.js";
import { settingsOf, type Options } from "./options.js";
import { GenerateError } from "./report.js";

export interface GenerateResult {
  /** The output folder. */
  out: string;
  /** The names of the output types. */
  types: string[];
  tools: string[];
  /** Paths within the output folder. */
  written: string[];
  removed: string[];
}

/** Does what the command does. Rejects with a `GenerateError` where the command exits with 1. */
export async function generate(options: Options = {}): Promise<GenerateResult> {
  const settings = settingsOf(options);
  try {
    const { compile, ParseCache } = await import("./compile.js");
    const { folder, files, types, tools } = compile(settings, new Disk(), new ParseCache());
    const changes = planChanges(folder, files, settings.cwd);
    if (options.check && changes.length) {
      const paths = changes.map((it) => `\n  ${relative(settings.cwd, join(folder, it.path))}`);
      throw new Stop({
        message: `The output is stale:${paths.join("")}`,
        fix: "Run gen-schemas without --check.",
      });
    }
    if (!options.check) applyChanges(folder, changes);
    const pathsOf = (isRemoval: boolean): string[] =>
      changes.filter((it) => (it.after === undefined) === isRemoval).map((it) => it.path);
    return { out: folder, types, tools, written: pathsOf(false), removed: pathsOf(true) };
  } catch (error) {
    throw error instanceof Stop ? new GenerateError(error.problems, settings.cwd) : error;
  }
}
