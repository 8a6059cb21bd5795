// The markers with which models set their reasoning apart: tags, special tokens and fences.
import { remembering } from "./memo.js";

export interface Marker {
  /** A block is closed only by a marker of its own name. */
  name: string;
  closes: boolean;
  length: number;
  /** `[Analysis]` may be a heading, and a tag in a sentence a mention, so it counts only once its closing marker comes. */
  needsPair: boolean;
}

/** A string, since bundlers escape those. One character beyond ASCII makes V8 hold a whole bundle as two-byte text. */
const REASONING_WORD =
  "think|thought|reason|refle[cx]|réflex|an[aá]l[yi][sz]|scratch|monologue|denk|überleg|razona|raisonn|pens[aé]|мысл|рассужд|анализ|思考|思维|推理|分析|생각";

let reasoningWord: RegExp | undefined;

export function speaksOfReasoning(name: string): boolean {
  return (reasoningWord ??= new RegExp(REASONING_WORD, "i")).test(name);
}

/** `<think>`, `</seed:think>`, `<|START_THINKING|>`, `◁think▷`, `[THINK]` */
const TAG =
  /[<\u25c1][|\uff5c]?(\/?)([^\s<>|\uff5c/"]+)[|\uff5c]?(?:\s(?:[^<>]*[^<>/])?)?[>\u25b7]$|\[(\/?)((?:(?:begin|start|end) )?[^\s[\]/",]+)\]$/i;

/** Markers of several tokens. The group says whether one closes. */
const TOKENS: [name: string, pattern: RegExp][] = [
  ["harmony", /<\|channel\|>(?:analysis|(final))[^<]*(?:<\|constrain\|>[^<]*)?<\|message\|>$/i],
  ["channel", /<\|channel>$|<(channel)\|>$/],
  ["sep", /<\|(?:open|(close))\|>\w*(?:think|thought|reason)\w*<\|sep\|>$/i],
];

/** The marker that a text ends with. */
export function markerEnding(text: string): Marker | undefined {
  const isSquare = text[text.length - 1] === "]";
  let opening = text.lastIndexOf(isSquare ? "[" : "<");
  if (!isSquare && text.includes("\u25c1", opening)) opening = text.lastIndexOf("\u25c1");
  if (opening < 0) return undefined;
  const tag = text.slice(opening);
  // The last token of each has a bar at one end.
  if (tag[1] === "|" || tag[tag.length - 2] === "|") {
    for (const [name, pattern] of TOKENS) {
      const match = pattern.exec(text);
      if (match) return { name, closes: !!match[1], length: match[0].length, needsPair: false };
    }
  }
  const marker = markerOf(tag);
  if (!marker || marker.closes || !opening) return marker;
  const lead = text.slice(Math.max(0, opening - 2), opening);
  // In inline code an opening tag is being talked about, and `Promise<Analysis>` is a type.
  if (/(?:^|[^`])`$/.test(lead) || (/\w$/.test(lead) && /^<[A-Z][a-z]/.test(tag))) return undefined;
  return /[a-z] $/i.test(lead) ? { ...marker, needsPair: true } : marker;
}

/** What a tag means, wherever it stands. */
const markerOf = /* @__PURE__ */ remembering((tag): Marker | undefined => {
  const match = speaksOfReasoning(tag) && TAG.exec(tag);
  const label = match ? (match[2] ?? match[4]!) : "";
  if (!match || !speaksOfReasoning(label)) return undefined;
  const words = label
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[\s:.\u2581_-]+/);
  const closes = !!(match[1] ?? match[3]) || words.some((it) => /^(?:end|close|stop)$/.test(it));
  const name = words.filter((it) => !/^(?:start|begin|open|end|close|stop|of)$/.test(it)).join("");
  return { name, closes, length: tag.length, needsPair: !!match[4] && !name.includes("think") };
});

export interface Fence {
  /** Its backticks or tildes. */
  bar: string;
  name: string;
  length: number;
}

/** The line of a fence, for a text that has no more than a name after its last backtick or tilde. */
export function fenceEnding(text: string): Fence | undefined {
  let last = text.length - 1;
  while (last > 0 && text[last] !== "`" && text[last] !== "~") last--;
  let first = last;
  while (first > 0 && text[first - 1] === text[last]) first--;
  if (last - first < 2) return undefined;
  return {
    bar: text.slice(first, last + 1),
    name: text.slice(last + 1).trim(),
    length: text.length - first,
  };
}
