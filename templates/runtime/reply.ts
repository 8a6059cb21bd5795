// Chooses the answer among a reply's candidates, or says why there is none.
import { checkText, scan, type Candidate } from "./candidates.js";
import { invalid, type Attempt } from "./context.js";
import { StructuredError, type Issue } from "./error.js";
import { fingerprint } from "./fingerprint.js";
import { readValue, type Form, type Result } from "./form.js";
import { parseJson } from "./json.js";
import { MAX_ISSUES } from "./limits.js";
import { repairsOf } from "./repair.js";
import { findRepeat } from "./repeats.js";
import { isCitation, resemblance } from "./resemblance.js";
import {
  endsAtOpenFence,
  isAside,
  isExample,
  isFragment,
  isNotation,
  outermost,
} from "./surroundings.js";

export function readText(form: Form, text: string, repair: boolean): Result<unknown> {
  checkText(text);
  let json = parseJson(text);
  const repeat = findRepeat(json === undefined ? "" : text, json);
  if (repeat) throw malformed([repeat]);
  if (json === undefined) json = loneScalar(text);
  if (json === undefined) {
    const { candidates, reasoningEnds, endsInReasoning } = scan(text);
    // Tags after the first block may stand inside the string that is the answer.
    for (const end of reasoningEnds.slice(0, 1).concat(reasoningEnds.slice(1).slice(-1))) {
      if (json === undefined && !candidates.some((it) => it.start < end))
        json = loneScalar(text.slice(end));
    }
    if (json === undefined && endsInReasoning) {
      throw new StructuredError("truncated", "The reply ends inside its reasoning.");
    }
    if (json === undefined) return choose(form, text, outermost(text, candidates), repair);
  }
  return resultOf(readValue(form, json, repair));
}

function resultOf({ value, context }: Attempt, candidate?: Candidate): Result<unknown> {
  if (!context.failures)
    return { ok: true, value, repairs: repairsOf(context, candidate?.repairs) };
  return { ok: false, error: invalid(context) };
}

const malformed = (issues: Issue[]): StructuredError =>
  new StructuredError("invalid", "The answer is not well-formed JSON:", issues);

const cutOff = (): StructuredError =>
  new StructuredError("truncated", "The reply ends before its JSON is complete.");

/** A string, number or the like that is all of the text, or all of one fence. */
function loneScalar(text: string): unknown {
  const whole = text.trim();
  const fence = /^```\w*[ \t]*\r?\n/.exec(whole)?.[0];
  const isClosed = !fence || whole.endsWith("```");
  const body = (fence ? whole.slice(fence.length, isClosed ? -3 : undefined) : whole).trim();
  if (body[0] === "{" || body[0] === "[") return undefined;
  // The brackets in a string that was cut off must not be taken for candidates.
  if (body[0] === '"' && !body.replace(/\\[^]/g, "").includes('"', 1)) throw cutOff();
  const json = parseJson(body);
  if (typeof json === "number" && !isClosed) throw cutOff();
  return json;
}

function choose(
  form: Form,
  text: string,
  candidates: Candidate[],
  repair: boolean,
): Result<unknown> {
  const { isAttempt, takesArrays } = resemblance(form);
  const textOf = ({ start, end }: Candidate): string => text.slice(start, end);
  let answer: { candidate: Candidate; outcome: Attempt } | undefined;
  /** The last attempt at the type that failed after the answer; failing that, the longest other JSON. */
  let attempt: Candidate | undefined;
  let other: Candidate | undefined;
  let isBegun = false;
  let followsUnclosed = false;
  /** The other valid values. An aside is never the answer, but one that differs casts doubt on it. */
  const prints = new Set<string>();
  if (endsAtOpenFence(text)) throw cutOff();

  for (const candidate of candidates) {
    const { finding, start, end } = candidate;
    if (finding === "cut") throw cutOff();
    if (finding === "begun") {
      const isQuoted = /^(["'`]).\1/.test(text.slice(Math.max(0, start - 1), start + 2));
      if (!isQuoted && (takesArrays || text[start] === "{")) throw cutOff();
      isBegun = true;
      continue;
    }
    if (finding === "broken" && !candidate.isClosed) followsUnclosed = true;
    if (isNotation(text, candidate)) continue;
    const outcome =
      finding === "json" && !candidate.issue && (repair || !candidate.repairs)
        ? readValue(form, candidate.json, repair)
        : undefined;
    if (finding === "json" && isAside(text, candidate)) {
      if (outcome && !outcome.context.notes.length) prints.add(fingerprint(outcome.value));
    } else if (
      outcome &&
      !outcome.context.failures &&
      !isFragment(text, candidate, followsUnclosed)
    ) {
      // After a failed attempt a valid value is its correction, unless it only shows what one would look like.
      if (attempt && isExample(text, candidate)) continue;
      if (answer && prints.size < 2) prints.add(fingerprint(answer.outcome.value));
      answer = { candidate, outcome };
      attempt = undefined;
    } else if (outcome?.context.failures === 0 || isAttempt(textOf(candidate), finding !== "prose"))
      attempt = candidate;
    else if (
      finding !== "prose" &&
      !isCitation(textOf(candidate)) &&
      (!other || end - start > other.end - other.start)
    )
      other = candidate;
  }

  if (answer && prints.size && prints.add(fingerprint(answer.outcome.value)).size > 1) {
    throw new StructuredError(
      "ambiguous",
      "The reply has more than one valid answer, and they differ.",
    );
  }
  if (answer && !attempt) return resultOf(answer.outcome, answer.candidate);
  if (isBegun && !answer) throw cutOff();
  const failed = attempt ?? other;
  if (!failed) throw new StructuredError("no-json", "The reply has no JSON answer.");
  // A stray quote makes the brackets after it seem to be inside a string.
  const hasStrayQuote =
    failed.issue &&
    /^"[^`]/.test(failed.issue.received!) &&
    /"[^"]*[\]}]$/.test(textOf(failed).trimEnd().slice(-200));
  if (!failed.isClosed && !hasStrayQuote) throw cutOff();
  const outcome =
    failed.finding === "json" && !failed.issue ? readValue(form, failed.json, repair) : undefined;
  if (outcome?.context.failures) return resultOf(outcome);
  throw malformed(syntaxIssues(failed, repair));
}

function syntaxIssues({ finding, issue, repairs }: Candidate, repair: boolean): Issue[] {
  if (issue) return [issue];
  if (repairs && !repair) {
    return repairs
      .slice(0, MAX_ISSUES)
      .map(({ kind, path }) => ({ path, message: `expected strict JSON, received ${kind}` }));
  }
  const message =
    finding === "json"
      ? "expected one value, received a piece of a larger one"
      : "expected keys and strings in double quotes";
  return [{ path: [], message }];
}
