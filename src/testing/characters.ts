// The characters that one position of a string may hold. The regex engine says what a set contains.
import type { Chance } from "./chance.js";

export interface Cell {
  /** Lookaheads for the sets that its character must be in, such as `(?=\d)(?=[^0])`. */
  conditions: string;
  /** Some of the characters that are. */
  characters: string[];
}

/** Code points, the most readable first. A range is searched only where the earlier ones have nothing. */
const RANGES: [first: number, last: number][] = [
  [0x20, 0x7e],
  [0xa0, 0xd7ff],
  [0, 0x9f],
  [0xe000, 0x10ffff],
];

const MOST_CHARACTERS = 100;

const alphabets: string[] = [];
const cells = new Map<string, Cell>();

export function narrowed(cell: Cell | undefined, set: string): Cell {
  const conditions = `${cell?.conditions ?? ""}(?=${set})`;
  if (!cells.has(conditions))
    cells.set(conditions, { conditions, characters: charactersMeeting(conditions) });
  return cells.get(conditions)!;
}

function charactersMeeting(conditions: string): string[] {
  const regex = new RegExp(`${conditions}[^]`, "gu");
  const found: string[] = [];
  for (const [index, [first, last]] of RANGES.entries()) {
    const alphabet = (alphabets[index] ??= Array.from({ length: last - first + 1 }, (_, i) =>
      String.fromCodePoint(first + i),
    ).join(""));
    for (const [character] of alphabet.matchAll(regex))
      if (found.push(character) === MOST_CHARACTERS) break;
    if (found.length) break;
  }
  return found;
}

/**
 * `plain`: letters and digits, where a cell allows them. `alike`: the same character wherever
 * the same are allowed, which gets past most negative lookarounds.
 */
export type Style = "plain" | "any" | "alike";

export function fill(row: (Cell | undefined)[], style: Style, chance: Chance): string[] {
  const rank = chance.between(0, MOST_CHARACTERS);
  return row.map((cell = narrowed(undefined, "[^]")) => {
    const { characters } = cell;
    if (style === "alike") return characters[rank % characters.length]!;
    const isPlain = style === "plain" && characters.some((it) => /[a-z\d]/.test(it));
    return chance.pick(isPlain ? narrowed(cell, "[a-z\\d]").characters : characters);
  });
}
