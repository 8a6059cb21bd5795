// What the text around a candidate says about it.
import type { Candidate } from "./candidates.js";
import { disowns } from "./wording.js";

function isFollowedBy(pattern: RegExp, text: string, { end }: Candidate): boolean {
  pattern.lastIndex = end;
  return pattern.test(text);
}

const before = (text: string, { start }: Candidate): string =>
  text.slice(Math.max(0, start - 120), start);

const after = (text: string, { end }: Candidate): string => text.slice(end, end + 120);

const sticky = (pattern: RegExp): RegExp => new RegExp(pattern.source, "y");

const SEPARATOR = /* @__PURE__ */ sticky(/\s*[,\]}]/);
const NOTHING_MORE = /* @__PURE__ */ sticky(/\s*$/);
const LINE_END = /* @__PURE__ */ sticky(/[ \t`*]*(?:[\r\n<]|$)/);
const ANOTHER_KEY = /* @__PURE__ */ sticky(
  /[\s,\]}]*(["'])[^"'\n]{0,100}\1\s*:\s*(?:["'\d[{-]|true|false|null|\w*$)|\s*,\s*"[^"\n]*"?$/,
);
const STRAY_END = /* @__PURE__ */ sticky(/\s*,[^[\]{}]*[\]}]|[^[\]{}\n]*"[ \t]*[\]}](?!["'`])/);

const SENTENCE_OPEN = /* @__PURE__ */ new RegExp("[\\p{L}\\p{M}\\p{N},:=\uff0c\uff1a]$", "u");
const RUNS_ON = /* @__PURE__ */ new RegExp("[\\p{L},;\u060c\u2013\u2014\u3001\uff0c\uff1b]", "u");

/** Of brackets in prose and what stands inside them, keeps the inner unless it stands there as a value would. */
export function outermost(text: string, candidates: Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  let enclosure: Candidate | undefined;
  for (const candidate of candidates.reverse()) {
    const { finding, start, isClosed } = candidate;
    if (!enclosure || start <= enclosure.start || finding === "cut" || finding === "begun") {
      if (finding === "prose") enclosure = candidate;
      kept.push(candidate);
    } else if (finding === "prose" ? !isClosed : !isInValuePosition(text, candidate)) {
      kept.push(candidate);
    }
  }
  kept.sort((a, b) => a.start - b.start);
  // Brackets in prose can be an attempt only by the text before what they hold.
  kept.forEach((it, i) => {
    if (it.finding === "prose") it.end = Math.min(it.end, kept[i + 1]?.start ?? it.end);
  });
  return kept;
}

function isInValuePosition(text: string, candidate: Candidate): boolean {
  const head = before(text, candidate).trimEnd().slice(-2);
  if (isFollowedBy(SEPARATOR, text, candidate)) return /[:,[{]$/.test(head);
  return isFollowedBy(NOTHING_MORE, text, candidate) && /[,[{]$|["'\u201d]:$/.test(head);
}

/** What stands around it shows that it is part of a value whose brackets or quotes are amiss. */
export function isFragment(text: string, candidate: Candidate, followsUnclosed: boolean): boolean {
  const head = before(text, candidate).trimEnd();
  return (
    (text[candidate.end] === '"' && !head.endsWith('"')) ||
    (head.endsWith(":") && /[,{]\s*(["'])[^"'\n]*\1\s*:$/.test(head)) ||
    isFollowedBy(ANOTHER_KEY, text, candidate) ||
    isFollowedBy(STRAY_END, text, candidate) ||
    (followsUnclosed && isFollowedBy(SEPARATOR, text, candidate))
  );
}

/** `Item[]`, `data["key"]`, a checkbox, a footnote or the body of a declaration: code or Markdown, and no JSON. */
export function isNotation(text: string, candidate: Candidate): boolean {
  const { start, end, finding } = candidate;
  const head = before(text, candidate);
  if (text[start] === "{")
    return finding !== "json" && /\b(?:interface \w+(?: extends \w+)?|type \w+ =)\s*$/.test(head);
  const isFootnote = /(?:^|\n)$/.test(head) && /^\[\d+\]:? +\w/.test(text.slice(start, start + 12));
  if (isFootnote && start > 0) return true;
  if (/\w/.test(head.slice(-1))) return !/```\w+$/.test(head);
  return end - start === 3 && text[start + 1] === " " && /[-*+.] $/.test(head.slice(-2));
}

/** It has its lines to itself, but for a fence, a tag, or a lead-in that ends with a colon. */
export function standsApart(text: string, candidate: Candidate): boolean {
  const head = before(text, candidate);
  const line = head.slice(head.lastIndexOf("\n") + 1);
  return /(?:^|[>:\uff1a]|```\w*)[ \t`*]*$/.test(line) && isFollowedBy(LINE_END, text, candidate);
}

/** A citation or a pair of empty brackets, which fits many a type by chance. */
export function isSlight(text: string, { start, end }: Candidate): boolean {
  return end - start < 33 && /^(?:\[[\d,\s]*\]|\{\s*\})$/.test(text.slice(start, end));
}

/** The start of a line in a list, a block quote or a table. */
const LISTED = /(?:^|\n)[ \t]*(?:(?:[-*+>]|\d+[.)]|[a-z]\))[ \t]|\d+\u3001|[|\u2022\u30fb])[^\n]*$/;

/** Whether the reply mentions a value rather than answers with it. */
export function isQuotation(text: string, candidate: Candidate): boolean {
  const head = before(text, candidate);
  const tail = after(text, candidate);
  if (LISTED.test(head.length < 120 ? head : `.${head}`)) return true;
  const lead = withoutMarkup(head);
  const isIntroduced = /[:=\uff1a]$/.test(lead);
  const isInQuotes = SENTENCE_OPEN.test(lead) && /["'\u201c\u00ab]$/.test(head);
  if ((isInQuotes || isSlight(text, candidate)) && !isIntroduced && !standsApart(text, candidate))
    return true;
  const rest = tail.replace(/^(?:\s*(?:```|~~~)|[`*_"'\u201d\u00bb)])*/, "");
  return disowns(lead, rest) || (SENTENCE_OPEN.test(lead) && goesOn(rest, isIntroduced));
}

/** The text before a value, less the fence, quote or emphasis that opens it. */
function withoutMarkup(head: string): string {
  let end = head.length;
  for (;;) {
    while (end && /[\s`*_"'\u201c\u00ab(~]/.test(head[end - 1]!)) end--;
    const fence = /(?:```|~~~)\w+$/.exec(head.slice(Math.max(0, end - 12), end));
    if (!fence) return head.slice(0, end);
    end -= fence[0].length;
  }
}

/** Whether the sentence that led up to a value goes on after it. */
function goesOn(rest: string, isIntroduced: boolean): boolean {
  const [, space = "", first = ""] = /^(\s*)(\S)/.exec(rest) ?? [];
  const isLowerCase = first !== first.toUpperCase();
  if (space.includes("\n")) return !isIntroduced && isLowerCase;
  // After a colon and the value, a capital letter starts a new sentence.
  const isCapital = first !== first.toLowerCase();
  return RUNS_ON.test(first) && !(isIntroduced && isCapital);
}

/** A fence that names its language has been opened, and nothing has come. */
export function endsAtOpenFence(text: string): boolean {
  return /```json\w*$/.test(text.trimEnd().slice(-12));
}
