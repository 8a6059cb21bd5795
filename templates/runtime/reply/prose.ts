// What a reply says outside its reasoning and its answer.
import type { Span } from "./candidates.js";
import { Pattern } from "./pattern.js";

/** The text with its reasoning turned into blank lines, so that every offset stays. */
export function withoutReasoning(text: string, reasoning: Span[]): string {
  let rest = "";
  let kept = text.length;
  for (let i = reasoning.length; i--;) {
    const { start, end } = reasoning[i]!;
    if (start >= kept) continue;
    rest = "\n".repeat(Math.min(end, kept) - start) + text.slice(end, kept) + rest;
    kept = start;
  }
  return text.slice(0, kept) + rest;
}

/** What a text has between spans, which are in order. */
export function between(text: string, spans: Span[]): string {
  const ends = [0, ...spans.map((it) => it.end)];
  return ends.map((end, i) => text.slice(end, spans[i]?.start)).join(" ");
}

const OPENING = /* @__PURE__ */ new Pattern(/(?:<[\w-]+>\s*)?(?:[`*]+|(?:`{3,}|~{3,})\w*)?/);
const CLOSING = /* @__PURE__ */ new Pattern(/\s*[`~*]*(?:\s*<\/[\w-]+>)?(?:\.(?!\S))?/);
/** A chat template's own tokens, with the word that some of them take. */
const TOKEN = /<\|(?:start|channel|constrain)\|>\w*|<[|\uff5c][\w\u2581]{1,40}[|\uff5c]>/g;

/** The prose around the answers, less the fences, tags and tokens that only frame them. */
export function proseAround(text: string, answers: Span[]): string {
  let prose = "";
  for (let i = 0; i <= answers.length; i++) {
    const next = i < answers.length ? answers[i]!.start : undefined;
    let piece = text.slice(i && answers[i - 1]!.end, next);
    if (!piece) continue;
    if (piece.includes("<")) piece = piece.replace(TOKEN, "");
    piece = (i ? piece.slice(CLOSING.skip(piece)) : piece).trim();
    if (next !== undefined)
      piece = piece.slice(0, piece.length - OPENING.lengthAtEnd(piece.slice(-60))).trimEnd();
    if (piece.includes("\n\n\n")) piece = piece.replace(/\n{3,}/g, "\n\n");
    if (piece) prose += prose ? `\n${piece}` : piece;
  }
  return prose;
}
