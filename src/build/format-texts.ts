// Each call of Prettier has a cost of its own, so short modules go through it together where that gives the same text.
import type * as Prettier from "prettier";
import { digest } from "../io/disk.js";

/** How many modules are handled at once. */
export const BATCH = 8;

/** A text that has no options stays as it is. */
export async function formatTexts(
  prettier: typeof Prettier,
  texts: string[],
  options: (Prettier.Options | undefined)[],
): Promise<string[]> {
  const format = (text: string, own: Prettier.Options): Promise<string> =>
    // The two parsers give the same text, and this one is faster. A plugin may extend only the other.
    prettier.format(text, own.plugins?.length ? own : { parser: "babel-ts", ...own });
  const [first] = options;
  const settings = new Set(options.map((it) => it && JSON.stringify({ ...it, filepath: "" })));
  if (!first || settings.size > 1 || !goesByStatement(first))
    return Promise.all(texts.map((text, i) => (options[i] ? format(text, options[i]) : text)));
  // No text can hold its own digest.
  const border = `// ${digest(texts.join())}`;
  const whole = await format(texts.join(`\n${border}\n`), first);
  return whole.split(new RegExp(`\\r?\\n${border}\\r?\\n`));
}

/** Plugins, pragmas, ranges and other parsers look at a file as a whole. */
function goesByStatement({ plugins, endOfLine, ...others }: Prettier.Options): boolean {
  return (
    !plugins?.length &&
    endOfLine !== "cr" &&
    !Object.entries(others).some(([name, value]) => value && /Pragma$|^range|^parser$/.test(name))
  );
}
