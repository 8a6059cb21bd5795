import { relative } from "node:path";
import type { GenerateResult } from "../build/generate.js";
import { GenerateError } from "../diagnostics/report.js";
import type { Rebuild } from "../build/watch.js";
import { Stop, UsageError } from "../diagnostics/errors.js";
import { plural } from "../text.js";

export function summary({ out, types, tools, written, removed }: GenerateResult): string {
  const subject =
    plural(types.length, "type") + (tools.length ? ` and ${plural(tools.length, "tool")}` : "");
  const changes =
    written.length + removed.length
      ? `${written.length} written, ${removed.length} removed`
      : "up to date";
  return `${subject} in ${relative(".", out) || "."}: ${changes}`;
}

/** Prints an error and gives its exit code. Only a fault of our own has a stack trace. */
export function printError(error: unknown): number {
  if (error instanceof Stop) return printError(new GenerateError(error.problems, process.cwd()));
  const isExplained = error instanceof UsageError || (error as NodeJS.ErrnoException).syscall;
  console.error(
    error instanceof GenerateError
      ? error.message
      : isExplained
        ? `error: ${(error as Error).message}`
        : error,
  );
  return error instanceof UsageError ? 2 : 1;
}

export function printRebuild({ changed, milliseconds, outcome }: Rebuild): void {
  const more = changed.length > 1 ? ` and ${changed.length - 1} more` : "";
  const cause = changed.length ? `${relative(".", changed[0]!)}${more} changed` : "Watching";
  if (outcome instanceof Error) printError(outcome);
  else if (!changed.length) for (const note of outcome.notes) console.log(note);
  const result = outcome instanceof Error ? "Failed; the earlier output is kept" : summary(outcome);
  console.log(`${cause}. ${result} (${Math.round(milliseconds)} ms)`);
}
