// Loads the compiler that ts-morph ships, without ts-morph's wrappers, which reading does not use.
import { createRequire } from "node:module";
import type * as morph from "ts-morph";
import { derived, requireCompiled } from "../../io/startup.js";

const require = createRequire(import.meta.url);
const COMMON = require.resolve("@ts-morph/common");

// This file is private to the package, which is why package.json pins its exact version.
const compiler = requireCompiled("compiler", createRequire(COMMON).resolve("./typescript"));

/** A copy, since each export of the compiler is a getter. */
export const ts = { ...(compiler as typeof morph.ts) };

/** All that the light load has of the standard library. The first refers to the last two. */
export const LEAST_LIBS = [
  "lib.es5.d.ts",
  "lib.es2015.collection.d.ts",
  "lib.decorators.d.ts",
  "lib.decorators.legacy.d.ts",
];

const libs: Record<string, Record<string, string>> = {};

/** The libraries are strings in a script of 3 MB, which most builds need not load. */
export function libText(name: string): string | undefined {
  const isLeast = LEAST_LIBS.includes(name);
  const group = isLeast ? "least-libs" : "other-libs";
  libs[group] ??= derived(group, COMMON, () => {
    const all: { fileName: string; text: string }[] = require(COMMON).getLibFiles();
    const wanted = all.filter((it) => LEAST_LIBS.includes(it.fileName) === isLeast);
    return Object.fromEntries(wanted.map((it) => [it.fileName, it.text]));
  });
  return libs[group][name];
}
