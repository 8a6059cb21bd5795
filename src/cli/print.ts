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

/** One line that each step overwrites. The compiler blocks timers, so it cannot wait to see whether a build is slow. */
export function printProgress(step: string | undefined): void {
  const { stderr } = process;
  if (!stderr.isTTY) return;
  stderr.cursorTo(0);
  stderr.clearLine(0);
  if (step) stderr.write(`${step.slice(0, (stderr.columns || 80) - 2)}…`);
}

export function printNotice(message: string): void {
  printProgress(undefined);
  console.error(message);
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
