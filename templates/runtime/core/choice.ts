// Checks the strings of a `@choices` alias, whose values are given at run time.
import { mismatch, type Context, type Key, type Literal, type Reader } from "./context.js";
import { listed } from "./unions.js";

/** How descriptions and issues speak of such a string. */
export function choicePhrase(name: string): string {
  return `from the list ${name}`;
}

/** Until its list is given, any string will do. */
export function isChoice(v: string, c: Context, name: string): boolean {
  return c.choices?.get(name)?.has(v) ?? true;
}

export function wrongChoice(
  names: string[],
  v: unknown,
  c: Context,
  key: Key,
  expected: string,
  reader: Reader,
  literals: Literal[] = [],
): unknown {
  let [words, spellings] = [expected, literals];
  for (const name of names) {
    const values = Array.from(c.choices?.get(name) ?? []);
    if (!values.length) continue;
    words = words.replace(choicePhrase(name), () => listed(values));
    spellings = spellings.concat(values);
  }
  return mismatch(v, c, key, words, reader, spellings);
}
