// Finds the answer in a reply: each candidate gets a role, and the roles decide.
import { scan, type Candidate } from "./candidates.js";
import type { Attempt } from "../core/context.js";
import { StructuredError } from "../core/error.js";
import { fingerprint } from "../core/fingerprint.js";
import type { NamedForm, Result } from "../core/form.js";
import { MAX_ISSUES } from "../core/limits.js";
import { cutOff, loneScalar } from "./lone.js";
import { between, proseAround, withoutReasoning } from "./prose.js";
import { malformed, readLone, resultOf } from "./result.js";
import { isCitation, resemblance } from "./resemblance.js";
import { readValue } from "./root.js";
import {
  endsAtOpenFence,
  isFragment,
  isNotation,
  isQuotation,
  isSlight,
  outermost,
  standsApart,
} from "./surroundings.js";
import { reportsFailure } from "./wording.js";

/**
 * `answer`: a valid value that the reply gives as its own. `quotation`: a valid one that it only mentions.
 * `failure`: an attempt at the type that is broken or does not fit. `other`: JSON about something else.
 * `begun`: a bracket that the reply ends in, which may be prose.
 */
type Role = "answer" | "quotation" | "failure" | "other" | "begun" | "prose";

interface Classified extends Candidate {
  role: Role;
  outcome?: Attempt | undefined;
}

/** For a reply that is not JSON as a whole. */
export function findAnswer(type: NamedForm, text: string, repair: boolean): Result<unknown> {
  const lone = loneScalar(type.form, text, repair);
  if (lone) return readLone(type, lone, repair, "");

  const { candidates, reasoning, endsInReasoning } = scan(text);
  const said = withoutReasoning(text, reasoning);
  // Tags after the first block may stand inside the string that is the answer.
  for (const { end } of reasoning.slice(0, 1).concat(reasoning.slice(1).slice(-1))) {
    const scalar =
      !candidates.some((it) => it.start < end) && loneScalar(type.form, text.slice(end), repair);
    if (scalar) return readLone(type, scalar, repair, proseAround(said.slice(0, end), []));
  }
  if (endsInReasoning)
    throw new StructuredError("truncated", "The reply ends inside its reasoning.");
  if (endsAtOpenFence(said)) throw cutOff();
  return decide(type, said, classify(type, said, outermost(said, candidates), repair), repair);
}

function classify(
  type: NamedForm,
  text: string,
  candidates: Candidate[],
  repair: boolean,
): Classified[] {
  const like = resemblance(type.form);
  let followsUnclosed = false;

  function roleOf(candidate: Candidate, outcome: Attempt | undefined): Role {
    const { finding, start, end } = candidate;
    const own = text.slice(start, end);
    if (finding === "cut") throw cutOff();
    if (finding === "begun") {
      const isQuoted = /^(["'`]).\1/.test(text.slice(Math.max(0, start - 1), start + 2));
      if (!isQuoted && (like.takesArrays || own[0] === "{")) throw cutOff();
      return "begun";
    }
    if (isNotation(text, candidate)) return "prose";
    if (outcome && !outcome.context.failures) {
      const head = text.slice(Math.max(0, start - 120), start);
      if (isFragment(text, candidate, followsUnclosed)) return "failure";
      if (!isQuotation(text, candidate) && !like.endsWithOwnKey(head)) return "answer";
      // `[1]` or `{}` says nothing about the answer if only a repair makes it fit.
      return outcome.context.notes.length && isSlight(text, candidate) ? "prose" : "quotation";
    }
    if (
      like.isAttempt(own, finding !== "prose" || own.includes('":')) ||
      isOtherAnswer(text, candidate)
    )
      return "failure";
    return finding === "prose" || isCitation(own) ? "prose" : "other";
  }

  return candidates.map((candidate) => {
    const { finding, start, end, isClosed, issue, repairs, json } = candidate;
    const isReadable = finding === "json" && !issue && (repair || !repairs);
    const outcome = isReadable ? readValue(type, json, repair) : undefined;
    const role = roleOf(candidate, outcome);
    followsUnclosed ||= finding === "broken" && !isClosed;
    // A spread here would take a quarter of a short reply's time.
    return { finding, start, end, isClosed, issue, repairs, json, role, outcome };
  });
}

/** An object with none of the type's keys that is given as the answer all the same, such as an error. */
function isOtherAnswer(text: string, candidate: Candidate): boolean {
  const { finding, start, end } = candidate;
  const own = text.slice(start, end);
  if (!/^\{\s*["'\u201c]/.test(own)) return false;
  if (reportsFailure(own)) return true;
  const opensReply = /^\s*(?:```\w*\s*)?$/.test(text.slice(Math.max(0, start - 2000), start));
  const opensLine = /\n[ \t]*$/.test(text.slice(Math.max(0, start - 40), start));
  return opensReply || (finding !== "json" && (opensLine || standsApart(text, candidate)));
}

function decide(
  type: NamedForm,
  text: string,
  all: Classified[],
  repair: boolean,
): Result<unknown> {
  const having = (...roles: Role[]): Classified[] => all.filter((it) => roles.includes(it.role));
  const answers = having("answer");
  const valid = having("answer", "quotation");
  const answer = answers[answers.length - 1];
  // Beside other JSON, an empty or slight value is no more likely to be the answer than that is.
  const failure =
    having("failure").pop() ??
    (answer && isSlight(text, answer) ? having("other").pop() : undefined);

  if (!answer && having("begun").length) throw cutOff();
  if (failure && !(answer && answer.start > failure.start)) return failureOf(text, failure, repair);
  const differ =
    valid.length > 1 && new Set(valid.map((it) => fingerprint(it.outcome!.value))).size > 1;
  if (failure || differ || (answer && hasHeadlessAttempt(type, text, all)))
    throw new StructuredError("ambiguous", "The reply has more than one answer, and they differ.");
  if (answer) return resultOf(answer.outcome!, answer.repairs, proseAround(text, answers));
  if (valid.length)
    throw new StructuredError(
      "no-json",
      "The reply mentions a value, but does not answer with it. Write the JSON on its own.",
    );
  const [longest] = having("other").sort((a, b) => b.end - b.start - (a.end - a.start));
  if (longest) return failureOf(text, longest, repair);
  throw new StructuredError("no-json", "The reply has no JSON answer outside its reasoning.");
}

/** Whether the prose has keys or items and then a closing bracket: an attempt too broken to scan. */
function hasHeadlessAttempt(type: NamedForm, text: string, all: Classified[]): boolean {
  const prose = between(
    text,
    all.filter((it) => it.finding !== "prose"),
  ).join(" ");
  const { hasOwnKey, takesArrays } = resemblance(type.form);
  const closed = ` ${prose.slice(0, Math.max(prose.lastIndexOf("}"), prose.lastIndexOf("\uff5d")) + 1)}`;
  return (
    closed.includes('":') ||
    hasOwnKey(closed) ||
    (takesArrays && /["\d]\s{0,20}\]/.test(between(text, all).join(" ")))
  );
}

function failureOf(text: string, attempt: Classified, repair: boolean): Result<unknown> {
  const { finding, start, end, issue, repairs, outcome } = attempt;
  // A stray quote makes the brackets after it seem to be inside a string.
  const hasStrayQuote =
    issue &&
    /^"[^`]/.test(issue.received!) &&
    /"[^"]*[\]}]$/.test(text.slice(start, end).trimEnd().slice(-200));
  if (!attempt.isClosed && !hasStrayQuote) throw cutOff();
  if (outcome?.context.failures) return resultOf(outcome);
  if (issue) throw malformed([issue]);
  const faults =
    repairs && !repair
      ? repairs
          .slice(0, MAX_ISSUES)
          .map(({ kind, path }) => ({ path, message: `expected strict JSON, received ${kind}` }))
      : [
          {
            path: [],
            message: finding === "json" ? PIECE : "expected keys and strings in double quotes",
          },
        ];
  throw malformed(faults.map((it) => ({ code: "syntax", ...it })));
}

const PIECE = "expected one value, received a piece of a larger one";
