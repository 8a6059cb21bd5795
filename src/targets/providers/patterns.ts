// Patterns as hosted providers take them. Their engines are Rust's and Python's, not JavaScript's.
import { RegExpParser, visitRegExpAST, type AST } from "@eslint-community/regexpp";

export function parsePattern(pattern: string): AST.Pattern {
  return new RegExpParser().parsePattern(pattern, 0, pattern.length, { unicode: true });
}

/**
 * The same pattern in a spelling that every engine reads alike. There is none for lookaround,
 * backreferences, word boundaries, Unicode classes, flags, or repeat counts past `maxCount`.
 */
export function simplePattern(pattern: string, maxCount = Infinity): string | undefined {
  let isSimple = true;
  let written = "";
  let copied = 0;
  const need = (condition: boolean): void => void (isSimple &&= condition);
  const replace = (start: number, end: number, text: string): void => {
    written += pattern.slice(copied, start) + text;
    copied = end;
  };
  visitRegExpAST(parsePattern(pattern), {
    onAssertionEnter: ({ kind }) => need(kind === "start" || kind === "end"),
    onBackreferenceEnter: () => need(false),
    onModifiersEnter: () => need(false),
    onCharacterSetEnter: ({ kind }) => need(kind !== "property"),
    onQuantifierEnter: ({ min, max }) => need((max === Infinity ? min : max) <= maxCount),
    onCapturingGroupEnter: ({ start, alternatives }) => replace(start, alternatives[0]!.start, "("),
    onCharacterClassEnter({ start, end, elements, negate }) {
      if (!elements.length) replace(start, end, negate ? "[\\s\\S]" : "[^\\s\\S]");
    },
    onCharacterEnter(character) {
      need(character.value < 0xd800 || character.value > 0xdfff);
      replace(character.start, character.end, portable(character, pattern));
    },
  });
  return isSimple ? written + pattern.slice(copied) : undefined;
}

function portable({ raw, value, parent, start, end }: AST.Character, pattern: string): string {
  if (value > 0xffff) return String.fromCodePoint(value);
  const escaped = `\\u${value.toString(16).padStart(4, "0")}`;
  // Only JavaScript has these escapes.
  if (["\\c", "\\0", "\\b", "\\u{"].some((it) => raw.startsWith(it))) return escaped;
  if (parent.type === "Alternative" || parent.type === "Quantifier") return raw;
  // In a class, Rust reads `[` as the start of another, and `&&`, `--` and `~~` as operators.
  if (raw === "[") return "\\[";
  const isDoubled = "&-~".includes(raw) && [pattern[start - 1], pattern[end]].includes(raw);
  return isDoubled ? escaped : raw;
}
