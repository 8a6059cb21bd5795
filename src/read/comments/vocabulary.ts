// The vocabulary of tags, and how a comment's text divides into tags and prose.
import { distance } from "fastest-levenshtein";
import { CONSTRAINTS, KEYWORDS } from "../../model/constraints.js";

const OWN_TAGS = [
  "structured",
  "tool",
  "codec",
  "dataOnly",
  "targets",
  "exportAs",
  "default",
  "ignore",
  "maxDepth",
  "additionalProperties",
  "asType",
];

/** Tags of ts-json-schema-generator that would change what is valid, and that have no meaning here. */
const UNSUPPORTED = [
  "const",
  "contains",
  "propertyNames",
  "if",
  "then",
  "else",
  "nullable",
  "ref",
  "items",
  "patternProperties",
  "dependentRequired",
  "minContains",
  "maxContains",
];

const SYNONYMS = new Map([
  ["TJS-type", "asType"],
  ["hidden", "ignore"],
  ["defaultValue", "default"],
  ["defaultvalue", "default"],
]);

const TAGS = [...KEYWORDS, ...OWN_TAGS];

const ABBREVIATIONS = new Map(KEYWORDS.map((it) => [CONSTRAINTS[it].abbreviation, it]));

/** JSDoc's own tags that are one letter away from one of ours. */
const JSDOC_TAGS = ["exports"];

/** The tag that `word` is probably a misspelling of. */
export function nearMiss(word: string, tags: string[] = TAGS): string | undefined {
  if (JSDOC_TAGS.includes(word)) return undefined;
  const lower = word.toLowerCase();
  const letters = (text: string): string => [...text].toSorted().join("");
  return tags.find((tag) => {
    const name = tag.toLowerCase();
    if (name === lower) return tag !== word;
    if (name.length < 6 || name[0] !== lower[0] || Math.abs(name.length - lower.length) > 2)
      return false;
    return distance(name, lower) <= (name.length > 8 ? 2 : 1) || letters(name) === letters(lower);
  });
}

export interface RawTag {
  name: string;
  argument: string;
  /** From the start of the comment. */
  index: number;
  text: string;
  /** Prose that has not ended stands before it on its line. */
  inSentence: boolean;
  /** Set when the tag cannot be used. */
  fault?: { message: string; fix: string };
}

const WORD = /```[^]*?```|`[^`\n]*`|(?<![\p{L}\d"'`/\\@])@([A-Za-z][\w-]*)(?![\w-]*[/@])/gu;
const JSON_TEXT = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[[\]{}]/g;

export function splitTags(body: string): { prose: string; tags: RawTag[] } {
  const tags: RawTag[] = [];
  let prose = "";
  let position = 0;
  for (let tag = nextTag(body, 0); tag;) {
    const start = tag.index + tag.text.length;
    const valueEnd = tag.name === "default" ? jsonEnd(body, start) : start;
    const next = nextTag(body, valueEnd);
    const lineEnd = valueEnd + /^.*/.exec(body.slice(valueEnd))![0].length;
    const end = tag.name === "description" ? start : Math.min(lineEnd, next?.index ?? Infinity);
    // `@description` ends private text, so it stays until that is cut out.
    prose += body.slice(position, tag.name === "description" ? end : tag.index);
    position = end;
    if (tag.name !== "description") {
      tags.push({
        ...tag,
        argument: body.slice(start, end).trim(),
        text: body.slice(tag.index, end).trim(),
      });
    }
    tag = next;
  }
  return { prose: prose + body.slice(position), tags };
}

function nextTag(body: string, from: number): RawTag | undefined {
  WORD.lastIndex = from;
  for (let match = WORD.exec(body); match; match = WORD.exec(body)) {
    const word = match[1];
    if (!word) continue;
    const name = SYNONYMS.get(word) ?? word.replace(/^TJS-/, "");
    const before = /.*$/.exec(body.slice(Math.max(0, match.index - 200), match.index))![0];
    const inSentence = /[^\s.!?:)] *$/.test(before) && !/(?<!\S)@\w/.test(before);
    const tag = { name, argument: "", index: match.index, text: match[0], inSentence };
    if (word === "hidden" && inSentence) continue;
    if (/\S$/.test(before)) {
      if (!TAGS.includes(name)) continue;
      const fix = "Put it after the prose, with a space before it, or in backticks if it is prose.";
      return { ...tag, fault: { message: `@${word} is joined to the text before it.`, fix } };
    }
    if (TAGS.includes(name) || name === "description") return tag;
    const startsLine = !before.trim() || word.startsWith("TJS-");
    if (startsLine && UNSUPPORTED.includes(name)) {
      return {
        ...tag,
        fault: {
          message: `@${name} is not supported.`,
          fix: "Say it in the type, or check it with refine().",
        },
      };
    }
    const isTagLike = startsLine || /^ +-?\d/.test(body.slice(WORD.lastIndex));
    const meant = nearMiss(name) ?? (isTagLike ? ABBREVIATIONS.get(name) : undefined);
    if (meant) {
      const fix = `Write @${meant}, or put the word in backticks if it is prose.`;
      return {
        ...tag,
        fault: { message: `@${word} is not a tag, but looks like @${meant}.`, fix },
      };
    }
  }
  return undefined;
}

/** The end of a JSON value, which may span lines and hold `@` in its strings. */
function jsonEnd(body: string, start: number): number {
  if (!/^[ \t]*["'[{]/.test(body.slice(start))) return start;
  let depth = 0;
  for (const token of body.slice(start).matchAll(JSON_TEXT)) {
    if (token[0].length === 1) depth += "[{".includes(token[0]) ? 1 : -1;
    if (depth <= 0) return start + token.index + token[0].length;
  }
  return start;
}
