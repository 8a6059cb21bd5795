// The markers with which models set their reasoning apart.

export interface Marker {
  /** A block is closed only by a marker of its own name. */
  name: string;
  closes: boolean;
}

const NAMED =
  /(?:<|\u25c1|\[)(\/?)((?:\w+:)?(?:think|thinking|thought|reasoning|scratchpad|analysis))(?:\s[^<>]*)?[>\u25b7\]]$/i;

const TOKENS: [token: string, name: string, closes: boolean][] = [
  ["<|channel|>analysis<|message|>", "harmony", false],
  ["<|channel|>final<|message|>", "harmony", true],
  ["<|channel|>final <|constrain|>json<|message|>", "harmony", true],
  ["<|begin_of_thought|>", "thought", false],
  ["<|end_of_thought|>", "thought", true],
  ["<|channel>", "channel", false],
  ["<channel|>", "channel", true],
];

/** The marker that a text ends with. */
export function markerEnding(text: string): Marker | undefined {
  const token = text.includes("|") ? TOKENS.find(([it]) => text.endsWith(it)) : undefined;
  if (token) return { name: token[1], closes: token[2] };
  const match =
    (text.endsWith("]") ? text.endsWith("THINK]") : /[<\u25c1]/.test(text)) && NAMED.exec(text);
  // In inline code, an opening tag is being talked about.
  if (!match || (!match[1] && /(?:^|[^`])`$/.test(text.slice(0, match.index)))) return undefined;
  return { name: match[2]!.toLowerCase(), closes: !!match[1] };
}
