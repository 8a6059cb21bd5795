// What the text around a candidate says about it.
import type { Candidate } from "./candidates.js";
import { Pattern } from "./pattern.js";
import { DENIAL, disowns } from "./wording.js";

/** How many characters on each side of a candidate are looked at. */
const NEARBY = 120;

export const before = (text: string, { start }: Candidate): string =>
  text.slice(Math.max(0, start - NEARBY), start);

const SEPARATOR = /* @__PURE__ */ new Pattern(/\s*[,\]}]/);
const NOTHING_MORE = /* @__PURE__ */ new Pattern(/\s*$/);
const LINE_END = /* @__PURE__ */ new Pattern(/[ \t`*]*(?:[\r\n<]|$)/);
const KEY = /* @__PURE__ */ new Pattern(/[,{]\s*(?:"[^"'\n]*"|'[^"'\n]*')\s*:/);
/** Another key, whole or cut off, or a stray closing bracket. */
const MORE_JSON = /* @__PURE__ */ new Pattern(
  /[\s,\]}]*(["'])[^"'\n]{0,100}\1\s*:\s*(?:["'\d[{-]|true|false|null|\w*$)|\s*,(?:\s*"[^"\n]*"?$|[^[\]{}]*[\]}])|[^[\]{}\n]*"[ \t]*[\]}](?!["'`])/,
);

const SENTENCE_OPEN = /* @__PURE__ */ new Pattern("[\\p{L}\\p{M}\\p{N},，]", "u");
const RUNS_ON = /* @__PURE__ */ new Pattern("[\\p{L},;\u060c\u2013\u2014\u3001\uff0c\uff1b]", "u");

/** Of brackets in prose and what stands inside them, keeps the inner unless it stands there as a value would. */
export function outermost(text: string, candidates: Candidate[]): Candidate[] {
  // Most stand side by side.
  if (candidates.every((it, i) => !i || it.start >= candidates[i - 1]!.end)) return candidates;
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
  if (SEPARATOR.isAt(text, candidate.end)) return /[:,[{]$/.test(head);
  return NOTHING_MORE.isAt(text, candidate.end) && /[,[{]$|["'\u201d]:$/.test(head);
}

/** What stands around it shows that it is part of a value whose brackets or quotes are amiss. */
export function isFragment(text: string, candidate: Candidate, followsUnclosed: boolean): boolean {
  const { end } = candidate;
  const head = before(text, candidate).trimEnd();
  return (
    (head.slice(-1) === ":" && KEY.ends(head)) ||
    (end < text.length &&
      ((text[end] === '"' && !head.endsWith('"')) ||
        MORE_JSON.isAt(text, end) ||
        (followsUnclosed && SEPARATOR.isAt(text, end))))
  );
}

const DECLARATION = /* @__PURE__ */ new Pattern(
  /\b(?:interface \w+(?: extends \w+)?|type \w+ =)\s*/,
);
/** The end of a word that does not name a fence. */
const NAME = /* @__PURE__ */ new Pattern("\\w(?<!```\\w+)");

/** `Item[]`, `data["key"]`, a checkbox, a footnote or the body of a declaration: code or Markdown, and no JSON. */
export function isNotation(text: string, candidate: Candidate): boolean {
  const { start, end, finding } = candidate;
  if (text[start] === "{") return finding !== "json" && DECLARATION.ends(before(text, candidate));
  const head = before(text, candidate);
  return (
    NAME.ends(head) ||
    (head.endsWith("\n") && /^\[\d+\]:? +\w/.test(text.slice(start, start + 12))) ||
    (end - start === 3 && text[start + 1] === " " && /[-*+.] $/.test(head.slice(-2)))
  );
}

const LEAD_IN = /* @__PURE__ */ new Pattern(/(?:^|[\n>:\uff1a]|```\w*)[ \t`*]*/);

/** It has its lines to itself, but for a fence, a tag, or a lead-in that ends with a colon. */
export function standsApart(text: string, candidate: Candidate): boolean {
  return (
    (!candidate.start || LEAD_IN.ends(before(text, candidate))) &&
    LINE_END.isAt(text, candidate.end)
  );
}

/** A citation or a pair of empty brackets, which fits many a type by chance. */
export function isSlight(text: string, { start, end }: Candidate): boolean {
  return end - start < 33 && /^(?:\[[\d,\s]*\]|\{\s*\})$/.test(text.slice(start, end));
}

/** A line of a list, a block quote or a table. Only its start is tested for a marker. */
const LISTED = /* @__PURE__ */ new Pattern(
  "(?=[ \\t]*(?:(?:[-*+>]|\\d+[.)]|[a-z]\\))[ \\t]|\\d+、|[|•・]))(?:^|(?<=\\n))[^\\n]*",
);

/** The fence, quote or emphasis that opens a value, and that which closes it. */
const OPENING = /* @__PURE__ */ new Pattern(/(?:[\s`*_"'\u201c\u00ab(~]+|(?:```|~~~)\w{1,9})*/);
const CLOSING = /* @__PURE__ */ new Pattern(/(?:\s*(?:```|~~~)|[`*_"'\u201d\u00bb)])*/);
const OPENING_QUOTE = /* @__PURE__ */ new Pattern(/["'\u201c\u00ab]/);

function withoutOpening(head: string): string {
  const lead = head.trimEnd();
  // Most end in a colon, which spares the search.
  return lead.endsWith(":") ? lead : lead.slice(0, lead.length - OPENING.lengthAtEnd(lead));
}

/** Whether the reply mentions a value rather than answers with it. */
export function isQuotation(text: string, candidate: Candidate): boolean {
  const head = before(text, candidate);
  if (LISTED.ends(head.length < NEARBY ? head : `.${head}`)) return true;
  const lead = withoutOpening(head);
  const last = lead.slice(-1);
  const isIntroduced = last === ":" || last === "=" || last === "\uff1a";
  const isInSentence = isIntroduced || SENTENCE_OPEN.ends(lead);
  if (
    !isIntroduced &&
    ((isInSentence && OPENING_QUOTE.ends(head)) || isSlight(text, candidate)) &&
    !standsApart(text, candidate)
  )
    return true;
  if (disowns(lead)) return true;
  const tail = text.slice(candidate.end, candidate.end + NEARBY);
  const rest = tail && tail.slice(CLOSING.skip(tail));
  return rest !== "" && (DENIAL.isAt(rest, 0) || (isInSentence && goesOn(rest, isIntroduced)));
}

const LINE_BREAK = /* @__PURE__ */ new Pattern(/\s*\n/);

/** Whether the sentence that led up to a value goes on after it. */
function goesOn(rest: string, isIntroduced: boolean): boolean {
  const first = rest.trimStart().charAt(0);
  if (LINE_BREAK.isAt(rest, 0)) return !isIntroduced && first !== first.toUpperCase();
  // After a colon and the value, a capital letter starts a new sentence.
  return RUNS_ON.isAt(first, 0) && !(isIntroduced && first !== first.toLowerCase());
}

const OPEN_FENCE = /* @__PURE__ */ new Pattern(/```json\w{0,5}/);

/** A fence that names its language has been opened, and nothing has come. */
export function endsAtOpenFence(text: string): boolean {
  return OPEN_FENCE.ends(text.trimEnd());
}
