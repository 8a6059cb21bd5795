// What the text around a candidate says about it.
import type { Candidate } from "./candidates.js";

function isFollowedBy(pattern: RegExp, text: string, { end }: Candidate): boolean {
  pattern.lastIndex = end;
  return pattern.test(text);
}

const before = (text: string, { start }: Candidate): string =>
  text.slice(Math.max(0, start - 120), start);

const sticky = (pattern: RegExp): RegExp => new RegExp(pattern.source, "y");

const SEPARATOR = /* @__PURE__ */ sticky(/\s*[,\]}]/);
const NOTHING_MORE = /* @__PURE__ */ sticky(/\s*$/);
const LINE_END = /* @__PURE__ */ sticky(/[ \t`]*(?:[\r\n<]|$)/);
const ANOTHER_KEY = /* @__PURE__ */ sticky(
  /[\s,\]}]*(["'])[^"'\n]{0,100}\1\s*:|\s*,\s*"[^"\n]*"?$/,
);
const STRAY_END = /* @__PURE__ */ sticky(/\s*,[^[\]{}]*[\]}]|[^[\]{}\n]*"[ \t]*[\]}](?!["'`])/);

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
      // The enclosure can be an attempt only by the text before this.
      enclosure.end = start;
      kept.push(candidate);
    }
  }
  return kept.sort((a, b) => a.start - b.start);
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

/** `Item[]`, `data["key"]` or a checkbox: code or Markdown, and no JSON. */
export function isNotation(text: string, candidate: Candidate): boolean {
  const { start, end } = candidate;
  if (text[start] !== "[") return false;
  const head = before(text, candidate);
  if (/\w/.test(head.slice(-1))) return !/```\w+$/.test(head);
  return end - start === 3 && text[start + 1] === " " && /[-*+.] $/.test(head.slice(-2));
}

/** `[1]`, `[]` or `{}` in the run of a sentence, which fits many a type by chance. */
export function isAside(text: string, candidate: Candidate): boolean {
  const { start, end } = candidate;
  if (end - start > 5 || !/^(?:\[\d{0,3}\]|\{\})$/.test(text.slice(start, end))) return false;
  const lines = before(text, candidate);
  const head = lines.slice(lines.lastIndexOf("\n") + 1).trimEnd();
  if (/(?:[:=]|\b(?:is|are))[ `]*$/.test(head)) return false;
  return !(/(?:^|[>\]]|```\w*)`?$/.test(head) && isFollowedBy(LINE_END, text, candidate));
}

/** The sentence that leads up to it offers it as an illustration. */
export function isExample(text: string, candidate: Candidate): boolean {
  const lead = before(text, candidate).replace(/(?:\s|```\w*)+$/, "");
  return /\b(?:example|instance|e\.g\.|such as|like|template)(?!\w)[^.!?\n]{0,40}$/i.test(lead);
}

/** A fence that names its language has been opened, and nothing has come. */
export function endsAtOpenFence(text: string): boolean {
  return /```json\w*$/.test(text.trimEnd().slice(-12));
}
