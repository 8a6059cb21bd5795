// Compares the output folder with what it should hold, and brings it up to date.
// A module is ours if its first line says so; a schema file is ours if one of our modules names it.
import {
  accessSync,
  constants,
  lstatSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { isGenerated } from "../banner.js";
import { ifPermitted, ifPresent } from "../io/disk.js";
import type { Problem } from "../diagnostics/problem.js";
import { TARGET_NAMES } from "../model/targets.js";
import { TEMPORARY, writeTogether } from "../io/write.js";

export interface Change {
  /** Within the output folder. */
  path: string;
  before: string | undefined;
  /** `undefined` to remove the file. */
  after: string | undefined;
}

export const SUBFOLDERS = [
  "runtime/core",
  "runtime/encode",
  "runtime/reply",
  "runtime/stream",
  "runtime",
  "tools",
  "client",
  ...TARGET_NAMES.map((it) => `schemas/${it}`),
];

const IMPORTED = / from ["'](\.[^"']+?)(?:\.[jt]s)?["']/g;
const NAMED_SCHEMA = /\/\/ (schemas\/\w+\/[^/\s]+\.json)\r?\n\s*"?(?:strict|relaxed)"?:/g;

/** Every file that could be ours, with its text. */
export function readFolder(folder: string): Map<string, string> {
  const present = new Map<string, string>();
  for (const sub of ["", ...SUBFOLDERS.map((it) => `${it}/`)]) {
    for (const name of ifPresent(() => readdirSync(`${folder}/${sub}`)) ?? []) {
      const text = /\.(?:ts|json)$|\.gen-schemas-/.test(name)
        ? ifPresent(() => readFileSync(`${folder}/${sub}${name}`, "utf8"))
        : undefined;
      if (text !== undefined) present.set(sub + name, text);
    }
  }
  return present;
}

/** A checkout may have changed the line endings, or an editor added a byte order mark. */
export function normalized(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

export function planChanges(
  folder: string,
  present: Map<string, string>,
  ours: Set<string>,
  files: Map<string, string>,
  cwd: string,
): { changes: Change[]; blocked: Problem[] } {
  const removals = [...ours].filter((path) => present.has(path) && !files.has(path));
  const writes = [...files].filter(([path, text]) => present.get(path) !== text);

  // On a file system that ignores case, a user's `person.ts` is in the way of `Person.ts`.
  const isForeign = ([path, text]: [string, string]): boolean =>
    !ours.has(path) &&
    (text
      ? normalized(text) !== normalized(files.get(path) ?? "")
      : !isImported(path, present, ours));
  const foreign = new Map(
    [...present].filter(isForeign).map(([path]) => [path.toLowerCase(), path]),
  );
  const isFolderOrBrokenLink = (path: string): boolean =>
    !present.has(path) &&
    ifPresent(() => lstatSync(`${folder}/${path}`, { throwIfNoEntry: false }))?.isFile() === false;
  const blocked = writes
    .flatMap(
      ([path]) => foreign.get(path.toLowerCase()) ?? (isFolderOrBrokenLink(path) ? path : []),
    )
    .map((path) => ({
      message: `${relative(cwd, join(folder, path))} was not written by gen-schemas, so it is not overwritten.`,
      fix: "Move or delete it, or choose another folder with --out.",
    }));

  const changes = [...removals, ...writes.map(([path]) => path)].map((path) => ({
    path,
    before: present.get(path),
    after: files.get(path),
  }));
  return { changes, blocked };
}

/** An emptied module has lost its first line, but ours still import it. */
function isImported(path: string, present: Map<string, string>, ours: Set<string>): boolean {
  return [...ours].some((importer) =>
    [...(present.get(importer) ?? "").matchAll(IMPORTED)].some(
      ([, stem]) => `${posix.join(posix.dirname(importer), stem!)}.ts` === path,
    ),
  );
}

export function ownedPaths(present: Map<string, string>): Set<string> {
  const ours = new Set<string>();
  const namers = new Set<string>();
  for (const [path, text] of present) {
    if (!isGenerated(text, path)) continue;
    ours.add(path);
    for (const [, schema] of text.matchAll(NAMED_SCHEMA)) {
      ours.add(schema!);
      namers.add(path);
    }
  }
  // The index still knows a type whose module was deleted or cut short.
  const index = ours.has("index.ts") ? present.get("index.ts")! : "";
  const names = new Set([...index.matchAll(/^export \{ ?([^\s,]+) ?\} from/gm)].map((it) => it[1]));
  for (const path of present.keys()) {
    const name = /^schemas\/\w+\/(.+)\.(?:strict|relaxed)\.json$/.exec(path)?.[1];
    if (names.has(name) && !namers.has(`${name}.ts`)) ours.add(path);
  }
  return ours;
}

/**
 * Nothing is replaced or removed until everything is written. Wherever a run is killed after that,
 * each schema file is still named by a module, and the index exports only modules that are there.
 * Keeps `present` in step with the folder.
 */
export function applyChanges(
  folder: string,
  present: Map<string, string>,
  changes: Change[],
): void {
  const remove = (path: string): void => {
    rmSync(join(folder, path), { force: true });
    present.delete(path);
  };
  // Left by a run that was killed.
  for (const path of present.keys()) if (TEMPORARY.test(path)) remove(path);
  if (!changes.length) return;

  const writes = changes
    .filter((it) => it.after !== undefined)
    .toSorted((a, b) => turnOf(a.path) - turnOf(b.path));
  const removals = changes.filter((it) => it.after === undefined).map((it) => it.path);
  for (const parent of new Set(removals.map(dirname)))
    accessSync(join(folder, parent), constants.W_OK);
  // On a file system that ignores case, removing `person.ts` last would remove the new `Person.ts`.
  const written = new Set(writes.map((it) => it.path.toLowerCase()));
  const goesFirst = (path: string): boolean =>
    !path.endsWith(".ts") || written.has(path.toLowerCase());
  try {
    writeTogether(
      writes.map(({ path, after }) => [`${folder}/${path}`, after!]),
      () =>
        removals
          .filter(goesFirst)
          .toSorted((a, b) => turnOf(b) - turnOf(a))
          .forEach(remove),
    );
    removals.filter((it) => !goesFirst(it)).forEach(remove);
  } finally {
    // Only an empty folder can be removed this way.
    for (const sub of [...SUBFOLDERS, "schemas"])
      if (changes.some((it) => it.path.startsWith(`${sub}/`)))
        ifPermitted(() => rmdirSync(join(folder, sub)));
  }
  for (const { path, after } of writes) present.set(path, after!);
}

/** Shared code, the modules that import it, the index that exports them, and last the schemas. */
function turnOf(path: string): number {
  if (!path.endsWith(".ts")) return 3;
  return path === "index.ts" ? 2 : path.includes("/") ? 0 : 1;
}
