import fc from "fast-check";

const ATOMS = String.raw`a b - / \/ \. \^ \$ \[ \] \| \x61 \d \w [a-c] [\^-] [+--] [[\]] [\]-a] [&&~] [\d\-.] [\^a] [,-/] \u{62}`;
const { sequence } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...ATOMS.split(" ")),
    fc
      .tuple(fc.constantFrom("(", "(?:"), fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }))
      .map(([open, rows]) => `${open}${rows.join("|")})`),
  ),
  sequence: fc
    .array(fc.tuple(tie("atom"), fc.constantFrom("", "", "", "?", "+", "*?", "{2}", "{0,2}")), {
      minLength: 1,
      maxLength: 2,
    })
    .map((it) => it.flat().join("")),
}));

/** Anchored, and full of the punctuation that engines read differently. */
export const randomPatterns = (count, seed) =>
  fc.sample(sequence, { seed, numRuns: count }).map((it) => `^${it}$`);
