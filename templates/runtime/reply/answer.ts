// Finds the answer in a reply: each candidate gets a role, and the roles decide.
import { scan, type Candidate } from "./candidates.js";
import type { Attempt } from "../core/context.js";
import { StructuredError } from "../core/error.js";
import { fingerprint } from "../core/fingerprint.js";
import type { NamedForm, Result } from "../core/form.js";
import { MAX_ISSUES } from "../core/limits.js";
import { cutOff, loneScalar } from "./lone.js";
import { between, proseAround, withoutReasoning } from "./prose.js";
import { malformed, readLone, readParsed, resultOf } from "./result.js";
import { isCitation, resemblance, type Resemblance } from "./resemblance.js";
import { readValue } from "./root.js";
import {
  before,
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

/** For a reply that is not JSON as a whole. A caller that takes only the value needs no prose. */
export function findAnswer(
  type: NamedForm,
  text: string,
  repair: boolean,
  withProse = true,
): Result<unknown> {
  const lone = loneScalar(type.form, text, repair);
  if (lone) return readLone(type, lone, repair, "");

  const { candidates, reasoning, endsInReasoning } = scan(text);
  const said = withoutReasoning(text, reasoning);
  // Tags after the first block may stand inside the string that is the answer.
  const blocks =
    reasoning.length > 2 ? [reasoning[0]!, reasoning[reasoning.length - 1]!] : reasoning;
  for (const { end } of blocks) {
    const scalar =
      !candidates.some((it) => it.start < end) && loneScalar(type.form, text.slice(end), repair);
    if (scalar) return readLone(type, scalar, repair, proseAround(said.slice(0, end), []));
  }
  if (endsInReasoning)
    throw new StructuredError("truncated", "The reply ends inside its reasoning.");
  if (endsAtOpenFence(said)) throw cutOff();
  const like = resemblance(type);
  const all = classify(type, like, said, outermost(said, candidates), repair);
  const chosen = decide(like, said, all);
  if (chosen.role !== "answer") return failureOf(said, chosen, repair);
  const prose = withProse ? proseAround(said, having(all, "answer")) : "";
  return resultOf(chosen.outcome!, chosen.repairs, prose);
}

function classify(
  type: NamedForm,
  like: Resemblance,
  text: string,
  candidates: Candidate[],
  repair: boolean,
): Classified[] {
  let followsUnclosed = false;
  return candidates.map((candidate) => {
    const { finding, start, end, isClosed, repairs, json, parsed } = candidate;
    const isJson = finding === "json";
    // To read a citation with every repair would cost more than all the rest of a short reply.
    const isAside = isJson && end - start < 13 && like.isMereCitation(text.slice(start, end));
    let { issue } = candidate;
    let outcome: Attempt | undefined;
    if (isJson && !isAside && !issue && (repair || !repairs)) {
      const strict = readParsed(type.form, json, parsed ?? "");
      if ("code" in strict) issue = strict;
      else outcome = readValue(type, json, repair, strict);
    }
    const role = isAside ? "prose" : roleOf(like, text, candidate, outcome, followsUnclosed);
    followsUnclosed ||= finding === "broken" && !isClosed;
    // A spread here would take a quarter of a short reply's time.
    return { finding, start, end, isClosed, issue, repairs, json, parsed, role, outcome };
  });
}

function roleOf(
  like: Resemblance,
  text: string,
  candidate: Candidate,
  outcome: Attempt | undefined,
  followsUnclosed: boolean,
): Role {
  const { finding, start, end } = candidate;
  if (finding === "cut") throw cutOff();
  if (finding === "begun") {
    const isQuoted = /^(["'`]).\1/.test(text.slice(Math.max(0, start - 1), start + 2));
    if (!isQuoted && (like.takesArrays || text[start] === "{")) throw cutOff();
    return "begun";
  }
  if (isNotation(text, candidate)) return "prose";
  if (outcome && !outcome.context.failures) {
    if (isFragment(text, candidate, followsUnclosed)) return "failure";
    if (!isQuotation(text, candidate) && !like.endsWithOwnKey(before(text, candidate)))
      return "answer";
    // `[1]` or `{}` says nothing about the answer if only a repair makes it fit.
    return outcome.context.notes.length && isSlight(text, candidate) ? "prose" : "quotation";
  }
  const own = text.slice(start, end);
  if (
    like.isAttempt(own, finding !== "prose" || own.includes('":')) ||
    isOtherAnswer(text, candidate)
  )
    return "failure";
  return finding === "prose" || isCitation(own) ? "prose" : "other";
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

const having = (all: Classified[], role: Role): Classified[] =>
  all.filter((it) => it.role === role);

const isValid = ({ role }: Classified): boolean => role === "answer" || role === "quotation";

/** The answer, or else the attempt whose faults are to be reported. */
function decide(like: Resemblance, text: string, all: Classified[]): Classified {
  let answer: Classified | undefined;
  let failure: Classified | undefined;
  let valid = 0;
  for (const it of all) {
    if (it.role === "answer") answer = it;
    if (it.role === "failure") failure = it;
    if (isValid(it)) valid++;
  }
  // Beside other JSON, an empty or slight value is no more likely to be the answer than that is.
  if (answer && isSlight(text, answer)) failure ??= having(all, "other").pop();

  if (!answer && having(all, "begun").length) throw cutOff();
  if (failure && !(answer && answer.start > failure.start)) return failure;
  const differ =
    valid > 1 && new Set(all.filter(isValid).map((it) => fingerprint(it.outcome!.value))).size > 1;
  if (failure || differ || (answer && hasHeadlessAttempt(like, text, all, answer)))
    throw new StructuredError("ambiguous", "The reply has more than one answer, and they differ.");
  if (answer) return answer;
  if (valid)
    throw new StructuredError(
      "no-json",
      "The reply mentions a value, but does not answer with it. Write the JSON on its own.",
    );
  const [longest] = having(all, "other").sort((a, b) => b.end - b.start - (a.end - a.start));
  if (longest) return longest;
  throw new StructuredError("no-json", "The reply has no JSON answer outside its reasoning.");
}

/** Whether the prose has keys or items and then a closing bracket: an attempt too broken to scan. */
function hasHeadlessAttempt(
  like: Resemblance,
  text: string,
  all: Classified[],
  answer: Classified,
): boolean {
  // Most replies have no closing bracket outside their answer.
  const isOutside = (char: string): boolean =>
    text.includes(char, answer.end) || text.slice(0, answer.start).includes(char);
  if (like.takesArrays && isOutside("]") && /["\d]\s{0,20}\]/.test(between(text, all))) return true;
  if (!isOutside("}") && !text.includes("\uff5d")) return false;
  const prose = between(
    text,
    all.filter((it) => it.finding !== "prose"),
  );
  const closed = ` ${prose.slice(0, Math.max(prose.lastIndexOf("}"), prose.lastIndexOf("\uff5d")) + 1)}`;
  return closed.includes('":') || like.hasOwnKey(closed);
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
