// What a reply says outside its reasoning and its answer.
import type { Span } from "./candidates.js";

/** The text with its reasoning turned into blank lines, so that every offset stays. */
export function withoutReasoning(text: string, reasoning: Span[]): string {
  const pieces: string[] = [];
  let kept = text.length;
  for (const { start, end } of reasoning.slice().reverse()) {
    if (start >= kept) continue;
    pieces.push(text.slice(end, kept), "\n".repeat(Math.min(end, kept) - start));
    kept = start;
  }
  return text.slice(0, kept) + pieces.reverse().join("");
}

/** The stretches of a text between spans, which are in order. */
export function between(text: string, spans: Span[]): string[] {
  const ends = [0, ...spans.map((it) => it.end)];
  return ends.map((end, i) => text.slice(end, spans[i]?.start));
}

const OPENING = /(?:<[\w-]+>\s*)?(?:(?:`{3,}|~{3,})\w*|[`*]+)?$/;
const CLOSING = /^\s*[`~*]*(?:\s*<\/[\w-]+>)?(?:\.(?!\S))?/;
/** A chat template's own tokens, with the word that some of them take. */
const TOKEN = /<\|(?:start|channel|constrain)\|>\w*|<[|\uff5c][\w\u2581]{1,40}[|\uff5c]>/g;

/** The prose around the answers, less the fences, tags and tokens that only frame them. */
export function proseAround(text: string, answers: Span[]): string {
  const pieces = between(text, answers).map((piece, i) => {
    const rest = piece
      .replace(TOKEN, "")
      .replace(i ? CLOSING : "", "")
      .trim();
    return i < answers.length
      ? (rest.slice(0, -60) + rest.slice(-60).replace(OPENING, "")).trimEnd()
      : rest;
  });
  return pieces
    .filter(Boolean)
    .join("\n")
    .replace(/\n{3,}/g, "\n\n");
}
