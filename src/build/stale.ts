import { relative } from "node:path";
import { structuredPatch } from "diff";
import { slashed } from "../io/disk.js";
import type { Problem } from "../diagnostics/problem.js";
import { plural } from "../text.js";
import { normalized, type Change } from "./folder.js";

const MAX_DIFFS = 4;
const MAX_LINES = 12;
const MAX_WIDTH = 120;

export function staleProblem(
  changes: Change[],
  folder: string,
  cwd: string,
  command: string,
): Problem {
  // A schema's diff says more than its parser's.
  const edits = changes.filter((it) => it.before !== undefined && it.after !== undefined);
  const shown = edits
    .toSorted(
      (a, b) => Number(b.path.endsWith(".strict.json")) - Number(a.path.endsWith(".strict.json")),
    )
    .slice(0, MAX_DIFFS);
  const lines = changes.flatMap((change) => {
    const state =
      change.before === undefined
        ? "missing"
        : change.after === undefined
          ? "no longer needed"
          : "differs";
    return [
      `  ${slashed(relative(cwd, `${folder}/${change.path}`))}: ${state}`,
      ...(shown.includes(change) ? diffOf(change) : []),
    ];
  });
  return {
    code: "stale",
    message: [`The output is stale, in ${plural(changes.length, "file")}:`, ...lines].join("\n"),
    fix: `Run ${command}`,
  };
}

function diffOf({ before, after }: Change): string[] {
  const patch = structuredPatch("", "", normalized(before!), normalized(after!), "", "", {
    context: 1,
    maxEditLength: 500,
  });
  const lines = patch?.hunks.flatMap((it) => it.lines) ?? [];
  const short = lines
    .slice(0, MAX_LINES)
    .map((it) => `    ${it.length > MAX_WIDTH ? `${it.slice(0, MAX_WIDTH)}…` : it}`);
  return lines.length > MAX_LINES ? [...short, "    …"] : short;
}
