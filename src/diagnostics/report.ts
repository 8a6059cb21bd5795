import { relative } from "node:path";
import { slashed } from "../io/disk.js";
import { positionOf, type Problem, type Source } from "./problem.js";
import { compareText, plural } from "../text.js";

export interface Diagnostic {
  /** Stays the same when the message changes. */
  code: Problem["code"];
  message: string;
  fix: string;
  /** Within the type, as in `Invoice.lines[].when`. */
  path?: string;
  /** Relative to the working directory. */
  file?: string;
  line?: number;
  column?: number;
}

/** Problems in the types, or stale output. The message is the report that the command prints. */
export class GenerateError extends Error {
  override name = "GenerateError";
  readonly problems: Diagnostic[];

  constructor(found: Problem[], cwd: string) {
    const problems = inOrder(found);
    super(
      `${problems.map((it) => render(it, cwd)).join("\n\n")}${problems.length > 1 ? `\n\n${plural(problems.length, "problem")}.` : ""}`,
    );
    this.problems = problems.map(({ code, message, fix, path, at }) => {
      const position = at && positionOf(at);
      return {
        code,
        message,
        fix,
        ...(path && { path }),
        ...(at && {
          file: slashed(relative(cwd, at.file)),
          line: position!.line,
          column: position!.column,
        }),
      };
    });
  }
}

/** By place, and once each, though several types or targets may have met the same one. */
function inOrder(problems: Problem[]): Problem[] {
  const byPlace = new Map(
    problems.toReversed().map((it) => [`${it.at?.file}:${it.at?.offset}:${it.message}`, it]),
  );
  return [...byPlace.values()]
    .toReversed()
    .toSorted(
      (a, b) =>
        compareText(a.at?.file ?? "", b.at?.file ?? "") ||
        (a.at?.offset ?? 0) - (b.at?.offset ?? 0),
    );
}

function render({ code, at, path, message, fix, related = [] }: Problem, cwd: string): string {
  const place = (source: Source): string => {
    const { line, column } = positionOf(source);
    return `${slashed(relative(cwd, source.file))}:${line}:${column}`;
  };
  return [
    `${at ? `${place(at)} - ` : ""}error: ${path ? `${path}: ` : ""}${message}`,
    ...(at ? excerpt(at) : []),
    ...related.map((it) => `  ${place(it.at)} (${it.note}): ${visiblePart(it.at).text.trim()}`),
    `  fix: ${fix.replace(/\n(?=.)/g, "\n    ")}`,
    `  code: ${code}`,
  ].join("\n");
}

function excerpt(at: Source): string[] {
  const { text, column } = visiblePart(at);
  const line = String(positionOf(at).line);
  return [
    `  ${line} | ${text}`,
    `  ${" ".repeat(line.length)} | ${text.slice(0, column - 1).replace(/[^\t]/g, " ")}^`,
  ];
}

/** Of a very long line, the part around the place. */
function visiblePart(at: Source): { text: string; column: number } {
  const { lineText, column } = positionOf(at);
  const start = lineText.length > 200 ? Math.max(0, column - 80) : 0;
  return { text: lineText.slice(start, start + 200), column: column - start };
}
