import { respell } from "../../model/respell.js";
import { refusal } from "./pointers.js";

/** `\A`, `[[:alpha:]]` and `a{,3}` mean one thing to their author, and another to JavaScript. */
const FOREIGN = /\\(?![bBcdDfknrsStuvwWx])[A-Za-z]|\[:\w+:\]|&&\[|\{,\d+\}/;

/** The pattern as the `u` flag wants it, which parsers and providers use; if it can be spelt so. */
export function unicodePattern(pattern: string): string | undefined {
  return isUnicode(pattern) ? pattern : [respell(pattern)].find(isUnicode);
}

function isUnicode(pattern: string): boolean {
  try {
    return RegExp(pattern, "u").unicode;
  } catch {
    return false;
  }
}

/** Refuses a pattern that JavaScript cannot read as it was meant. */
export function regexOf(pattern: string, place: () => string): RegExp {
  const unicode = unicodePattern(pattern);
  if (unicode !== undefined) return new RegExp(unicode, "u");
  try {
    return new RegExp(pattern, FOREIGN.test(pattern.replaceAll("\\\\", "")) ? "u" : "");
  } catch (error) {
    throw refusal(place(), (error as Error).message);
  }
}

export const matchesEveryKey = (pattern: string): boolean =>
  /^(?:\^?(?:\.\*|\(\.\*\))\$?|\^?)$/.test(pattern);
