// Patterns as llama.cpp, Ollama and xgrammar all take them. Each turns a pattern into grammar rules
// for the whole of a string's JSON text, and knows little of the syntax.
import type { AST } from "@eslint-community/regexpp";
import { parsePattern } from "./patterns.js";

/** llama.cpp makes a rule of each repetition, and drops a grammar from about twice this many. */
export const MAX_REPEATS = 1000;

interface Piece {
  text: string;
  canBeEmpty: boolean;
  /** The counted repetitions in it, multiplied where they nest. */
  repeats: number;
}

/** The same pattern in the syntax that grammars know, if there is one that matches the same strings. */
export function grammarPattern(pattern: string): string | undefined {
  const { alternatives } = parsePattern(pattern);
  const isAnchored = alternatives.every(
    ({ elements }) => elements[0]?.raw === "^" && elements.at(-1)!.raw === "$",
  );
  if (!isAnchored) return undefined;
  const whole = choice(alternatives.map(({ elements }) => elements.slice(1, -1)));
  if (!whole || whole.repeats > MAX_REPEATS) return undefined;
  return alternatives.length > 1 ? `^(${whole.text})$` : `^${whole.text}$`;
}

function choice(alternatives: AST.Element[][]): Piece | undefined {
  const rows = alternatives.map((elements) => elements.map(piece));
  if (!rows.every((row) => row.every((it) => it !== undefined))) return undefined;
  return {
    text: rows.map((row) => row.map((it) => it.text).join("")).join("|"),
    canBeEmpty: rows.some((row) => row.every((it) => it.canBeEmpty)),
    repeats: rows.flat().reduce((sum, it) => sum + it.repeats, 0),
  };
}

function piece(element: AST.Element): Piece | undefined {
  switch (element.type) {
    case "Group":
    case "CapturingGroup": {
      if (element.type === "Group" && element.modifiers) return undefined;
      const inner = choice(element.alternatives.map((it) => it.elements));
      return inner && { ...inner, text: `(${inner.text})` };
    }
    case "Quantifier":
      return repeated(element);
    default: {
      const characters = charactersOf(element);
      if (!characters?.length || !characters.every(isWrittenAsItIs)) return undefined;
      return { text: oneOf([...new Set(characters)]), canBeEmpty: false, repeats: 0 };
    }
  }
}

const SIGNS: Record<string, string> = { "0,1": "?", "0,": "*", "1,": "+" };

function repeated({ element, min, max }: AST.Quantifier): Piece | undefined {
  const inner = piece(element);
  // To repeat what can be empty is left recursion, which ends Ollama's runner.
  if (!inner || !max || (inner.canBeEmpty && max > 1)) return undefined;
  const range = min === max ? `${min}` : `${min},${max === Infinity ? "" : max}`;
  const count = max === Infinity ? min : max;
  return {
    text: inner.text + (SIGNS[range] ?? `{${range}}`),
    canBeEmpty: inner.canBeEmpty || !min,
    repeats: count > 1 ? count * Math.max(1, inner.repeats) : inner.repeats,
  };
}

/** JSON escapes some characters, and llama.cpp cuts those beyond ASCII into bytes. */
const isWrittenAsItIs = (character: string): boolean => /[ !#-[\]-~]/.test(character);

const between = (first: number, last: number): string[] =>
  Array.from({ length: last - first + 1 }, (_, i) => String.fromCodePoint(first + i));

const DIGITS = between(0x30, 0x39);
const WORD = [...between(0x41, 0x5a), ...between(0x61, 0x7a), ...DIGITS, "_"];

/** Nothing for what is not a small set of characters. */
function charactersOf(node: AST.Node): string[] | undefined {
  switch (node.type) {
    case "Character":
      return [String.fromCodePoint(node.value)];
    case "CharacterClassRange":
      return node.max.value < 0x80 ? between(node.min.value, node.max.value) : undefined;
    case "CharacterSet":
      return { "\\d": DIGITS, "\\w": WORD }[node.raw];
    case "CharacterClass": {
      const parts = node.elements.map(charactersOf);
      return !node.negate && parts.every((it) => it !== undefined) ? parts.flat() : undefined;
    }
    default:
      return undefined;
  }
}

/** In a class only brackets can be escaped. Outside one, llama.cpp joins an escape to the text before it. */
function oneOf(characters: string[]): string {
  const [first] = characters;
  if (characters.length === 1 && first === "^") return "(\\^)";
  if (characters.length === 1 && !"$.*+?()[]{}|".includes(first!)) return first!;
  const runs: string[][] = [];
  for (const character of characters.filter((it) => it !== "^" && it !== "-")) {
    const follows = runs.at(-1)?.at(-1)!.charCodeAt(0) === character.charCodeAt(0) - 1;
    if (follows) runs.at(-1)!.push(character);
    else runs.push([character]);
  }
  const text = runs
    .map((run) => run.map((it) => ("[]".includes(it) ? `\\${it}` : it)))
    .map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join("")))
    .join("");
  // `^` cannot come first, and `-` is itself only at an end.
  const signs = ["^", "-"].filter((it) => characters.includes(it)).join("");
  return text ? `[${text}${signs}]` : "[-^]";
}
