// Copies the parts of templates/ that the generated modules use, and no others.
import { posix } from "node:path";
import { INDEX_TYPES, INDEX_VALUES, reexporting } from "../emit/modules/indexes.js";
import { header, INTERNAL, RUNTIME, specifierOf } from "../emit/modules/paths.js";
import type { Destination, OutputFile } from "../emit/modules/paths.js";

/** Gives the text of a file, by its path within templates/. */
export type Templates = (path: string) => string;

const IMPORT = /(?<= from )"(\.[^"]+)\.js"/g;
const EXPORT = /^export \w+ (\w+)/gm;
const USE = /\brt\.\w+/g;

const importsOf = (path: string, text: string): string[] =>
  Array.from(text.matchAll(IMPORT), ([, stem]) => posix.join(posix.dirname(path), `${stem}.ts`));

export function runtimeNamesIn(code: string): string[] {
  return Array.from(new Set(code.match(USE)), (it) => it.slice("rt.".length));
}

/** `used` are the names that modules take from the runtime's index; `entries` are templates that they import. */
export function copyTemplates(
  used: string[],
  entries: string[],
  templates: Templates,
  destination: Destination,
): OutputFile[] {
  const names = new Set([...used, ...INDEX_VALUES, ...INDEX_TYPES]);
  const exporting = importsOf("runtime/index.ts", templates("runtime/index.ts")).filter((path) =>
    Array.from(templates(path).matchAll(EXPORT)).some(([, name]) => names.has(name!)),
  );
  const needed = new Set([...exporting, ...entries]);
  for (const path of needed) for (const it of importsOf(path, templates(path))) needed.add(it);

  const copies = Array.from(needed, (path): OutputFile => {
    const text = templates(path).replace(IMPORT, (_, stem: string) =>
      specifierOf(`${stem}.ts`, destination),
    );
    return [`${INTERNAL}/${path}`, `${header(`${INTERNAL}/${path}`)}\n\n${text}`];
  });
  const modules = exporting.map((it) => posix.relative("/runtime", `/${it}`));
  return [...copies, reexporting(RUNTIME, modules, destination)];
}
