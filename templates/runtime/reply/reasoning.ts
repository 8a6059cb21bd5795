// The markers with which models set their reasoning apart: tags, special tokens and fences.

export interface Marker {
  /** A block is closed only by a marker of its own name. */
  name: string;
  closes: boolean;
  length: number;
  /** `[Analysis]` may be a heading, and a tag in a sentence a mention, so it counts only once its closing marker comes. */
  needsPair?: boolean;
}

export const REASONING_WORD: RegExp =
  /think|thought|reason|refle[cx]|réflex|an[aá]l[yi][sz]|scratch|monologue|denk|überleg|razona|raisonn|pens[aé]|мысл|рассужд|анализ|思考|思维|推理|分析|생각/i;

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
  for (const [name, pattern] of text.includes("|") ? TOKENS : []) {
    const match = pattern.exec(text);
    if (match) return { name, closes: !!match[1], length: match[0].length };
  }
  const opening = text.endsWith("]")
    ? text.lastIndexOf("[")
    : Math.max(text.lastIndexOf("<"), text.lastIndexOf("\u25c1"));
  const match = opening >= 0 && TAG.exec(text.slice(opening));
  const label = match ? (match[2] ?? match[4]!) : "";
  if (!match || !REASONING_WORD.test(label)) return undefined;
  const words = label
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[\s:.\u2581_-]+/);
  const closes = !!(match[1] ?? match[3]) || words.some((it) => /^(?:end|close|stop)$/.test(it));
  const lead = text.slice(0, opening);
  // In inline code an opening tag is being talked about, and `Promise<Analysis>` is a type.
  if (!closes && (/(?:^|[^`])`$/.test(lead) || (/\w$/.test(lead) && /^<[A-Z][a-z]/.test(match[0]))))
    return undefined;
  const name = words.filter((it) => !/^(?:start|begin|open|end|close|stop|of)$/.test(it)).join("");
  return {
    name,
    closes,
    length: match[0].length,
    needsPair: (!!match[4] && !name.includes("think")) || /[a-z] $/i.test(lead),
  };
}

export interface Fence {
  /** Its backticks or tildes. */
  bar: string;
  name: string;
  length: number;
}

/** The opening or closing line of a fence, where a text ends with one. */
export function fenceEnding(text: string): Fence | undefined {
  const match = /(`{3,}|~{3,})([\w \t-]*)$/.exec(text);
  return match ? { bar: match[1]!, name: match[2]!.trim(), length: match[0].length } : undefined;
}
