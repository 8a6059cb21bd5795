// Compares the output folder with what it should hold, and brings it up to date.
// A module is ours if its first line says so; a schema file is ours if one of our modules names it.
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isGenerated } from "../banner.js";
import { ifPresent, writeAtomically } from "../disk.js";
import type { Problem } from "../model/problem.js";
import { TARGET_NAMES } from "../model/targets.js";

export interface Change {
  /** Within the output folder. */
  path: string;
  before: string | undefined;
  /** `undefined` to remove the file. */
  after: string | undefined;
}

export const SUBFOLDERS = ["runtime", "client", ...TARGET_NAMES.map((it) => `schemas/${it}`)];

const TEMPORARY = /\.gen-schemas-\d+\.tmp$/;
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
    !!text && !ours.has(path) && normalized(text) !== normalized(files.get(path) ?? "");
  const foreign = new Map(
    [...present].filter(isForeign).map(([path]) => [path.toLowerCase(), path]),
  );
  const blocked = writes
    .flatMap(([path]) => foreign.get(path.toLowerCase()) ?? [])
    .map((path) => ({
      message: `${relative(cwd, join(folder, path))} was not written by gen-schemas, so it is not overwritten.`,
      fix: "Move or delete it, or choose another folder with --out.",
    }));

  // Whenever a run is killed, each schema file on disk must still be named by a module.
  const isModule = ({ path }: Change): number => Number(path.endsWith(".ts"));
  const change = (path: string): Change => ({
    path,
    before: present.get(path),
    after: files.get(path),
  });
  const changes = [
    ...removals.map(change).toSorted((a, b) => isModule(a) - isModule(b)),
    ...writes.map(([path]) => change(path)).toSorted((a, b) => isModule(b) - isModule(a)),
  ];
  return { changes, blocked };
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

/** Keeps `present` in step with the folder. */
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
  for (const { path, after } of changes) if (after === undefined) remove(path);
  if (changes.some((it) => it.after === undefined)) {
    for (const sub of [...SUBFOLDERS, "schemas"]) removeIfEmpty(join(folder, sub));
  }
  const writes = changes.filter((it) => it.after !== undefined);
  for (const parent of new Set(writes.map((it) => dirname(it.path))))
    mkdirSync(join(folder, parent), { recursive: true });
  for (const { path, after } of writes) {
    writeAtomically(`${folder}/${path}`, after!);
    present.set(path, after!);
  }
}

function removeIfEmpty(folder: string): void {
  if (ifPresent(() => readdirSync(folder))?.length === 0) ifPresent(() => rmdirSync(folder));
}
