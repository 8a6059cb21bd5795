// Writes a string of a given length that matches several patterns at once. Each pattern is laid over
// the same row of cells, and narrows the characters that each cell may hold.
import { RegExpParser, type AST } from "@eslint-community/regexpp";
import type { Chance } from "./chance.js";
import { fill, narrowed, type Cell, type Style } from "./characters.js";

type Part = AST.Pattern | AST.Alternative | AST.Element;

export type Lengths = [min: number, max: number];

export interface Pattern {
  regex: RegExp;
  tree: AST.Pattern;
  /** Of the part of a string that it matches. */
  lengths: Lengths;
}

/** A pattern is laid at random, so one way of laying it may fail where another works. */
const LAYINGS = 8;

export function patternOf(source: string): Pattern {
  const tree = new RegExpParser().parsePattern(source, 0, source.length, { unicode: true });
  return { regex: new RegExp(source, "u"), tree, lengths: lengthsOf(tree) };
}

const measured = new WeakMap<Part, Lengths>();

function lengthsOf(part: Part): Lengths {
  if (!measured.has(part)) {
    // A group may refer back to itself.
    measured.set(part, [0, 0]);
    measured.set(part, measure(part));
  }
  return measured.get(part)!;
}

function measure(part: Part): Lengths {
  switch (part.type) {
    case "Assertion":
      return [0, 0];
    case "Alternative":
      return total(part.elements);
    case "Backreference":
      return lengthsOf([part.resolved].flat()[0]!);
    case "Quantifier": {
      const [min, max] = lengthsOf(part.element);
      return [min * part.min, max && part.max && max * part.max];
    }
    default:
      return "alternatives" in part ? widest(part.alternatives) : [1, 1];
  }
}

const total = (parts: Part[]): Lengths =>
  parts.map(lengthsOf).reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0]);

const widest = (parts: Part[]): Lengths =>
  parts.map(lengthsOf).reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);

/** A length that the part can match, with few repeats. Many between its least and its most cannot be. */
export function someLength(part: Part, chance: Chance): number {
  if (part.type === "Assertion") return 0;
  if ("alternatives" in part) return someLength(chance.pick(part.alternatives), chance);
  if (part.type === "Alternative")
    return part.elements.reduce((sum, it) => sum + someLength(it, chance), 0);
  if (part.type !== "Quantifier") return lengthsOf(part)[0];
  return Math.min(part.max, part.min + chance.between(0, 2)) * someLength(part.element, chance);
}

/** One try. Negative lookarounds are left to chance, so the caller tests what it gets. */
export function tryText(
  patterns: Pattern[],
  size: number,
  style: Style,
  chance: Chance,
): string | undefined {
  let cells = Array.from<Cell | undefined>({ length: size });
  const captures = new Map<Part, [start: number, length: number]>();
  /** The cells that repeat an earlier one. */
  let copies = new Map<number, number>();

  const narrow = (at: number, set: string): boolean =>
    (cells[at] = narrowed(cells[at], set)).characters.length > 0;

  function lay(part: Part, start: number, length: number): boolean {
    switch (part.type) {
      case "Assertion":
        return layAssertion(part, start);
      case "Alternative":
        return laySequence(part.elements, start, length);
      case "Quantifier":
        return layRepeats(part, start, length);
      case "Backreference": {
        const [from, captured] = captures.get([part.resolved].flat()[0]!) ?? [0, 0];
        if (captured !== length) return false;
        for (let i = 0; i < length; i++) copies.set(start + i, from + i);
        return true;
      }
      case "Character":
        return narrow(start, `\\u{${part.value.toString(16)}}`);
      default:
        if (!("alternatives" in part)) return narrow(start, part.raw);
        captures.set(part, [start, length]);
        return layOneOf(part.alternatives, start, length);
    }
  }

  function layOneOf(parts: Part[], start: number, length: number): boolean {
    const fitting = parts.filter((it) => lengthsOf(it)[0] <= length && length <= lengthsOf(it)[1]);
    return fitting.length > 0 && lay(chance.pick(fitting), start, length);
  }

  function laySequence(parts: Part[], start: number, length: number): boolean {
    const shares = parts.map((it) => lengthsOf(it)[0]);
    const rooms = parts.map((it, i) => Math.min(lengthsOf(it)[1] - shares[i]!, length));
    let spare = length - total(parts)[0];
    let room = rooms.reduce((sum, it) => sum + it, 0);
    for (const i of spare ? chance.shuffled([...parts.keys()]) : []) {
      room -= rooms[i]!;
      const extra = chance.between(Math.max(0, spare - room), Math.min(spare, rooms[i]!));
      shares[i]! += extra;
      spare -= extra;
    }
    let end = start;
    return parts.every((it, i) => lay(it, (end += shares[i]!) - shares[i]!, shares[i]!));
  }

  function layRepeats(part: AST.Quantifier, start: number, length: number): boolean {
    const [min, max] = lengthsOf(part.element);
    const fewest = Math.max(part.min, length && Math.max(1, Math.ceil(length / max)));
    const most = Math.min(part.max, min ? Math.floor(length / min) : Math.max(fewest, length));
    if (fewest > most) return false;
    // At either extreme the repeats are of one length, which suits a group with gaps in its lengths.
    const count = chance.pick([fewest, most, chance.between(fewest, most)]);
    return laySequence(Array<Part>(count).fill(part.element), start, length);
  }

  function layAssertion(part: AST.Assertion, at: number): boolean {
    switch (part.kind) {
      case "start":
        return at === 0;
      case "end":
        return at === size;
      case "word": {
        const isWord = chance.coin();
        const side = (i: number, word: boolean): boolean =>
          i < 0 || i >= size ? !word : narrow(i, word ? "\\w" : "\\W");
        return side(at - 1, isWord) && side(at, isWord === part.negate);
      }
      default: {
        if (part.negate) return true;
        const isAhead = part.kind === "lookahead";
        const length = lengthWithin(widest(part.alternatives), isAhead ? size - at : at);
        return length >= 0 && layOneOf(part.alternatives, isAhead ? at : at - length, length);
      }
    }
  }

  /** Often the longest, which is what anchors ask for. Negative where there is none. */
  function lengthWithin([min, max]: Lengths, room: number): number {
    const longest = Math.min(max, room);
    return min > longest ? -1 : chance.coin() ? longest : chance.between(min, longest);
  }

  function layPattern({ tree, lengths }: Pattern): boolean {
    const before = { cells, copies };
    for (let i = 0; i < LAYINGS; i++) {
      [cells, copies] = [[...before.cells], new Map(before.copies)];
      captures.clear();
      const length = lengthWithin(lengths, size);
      if (length < 0) return false;
      const start = chance.pick([0, size - length, chance.between(0, size - length)]);
      if (lay(tree, start, length)) return true;
    }
    return false;
  }

  if (!patterns.every(layPattern)) return undefined;
  const characters = fill(cells, style, chance);
  for (const [to, from] of copies) characters[to] = characters[from]!;
  return characters.join("");
}
