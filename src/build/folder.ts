// Compares the output folder with what it should hold, and brings it up to date.
// A module is ours if its first line says so; a schema file is ours if one of our modules names it.
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { isGenerated } from "../banner.js";
import { ifPresent } from "../disk.js";
import { Stop } from "../errors.js";
import { TARGET_NAMES } from "../model/targets.js";

export interface Change {
  /** Within the output folder. */
  path: string;
  before: string | undefined;
  /** `undefined` to remove the file. */
  after: string | undefined;
}

export const SUBFOLDERS = ["runtime", "client", ...TARGET_NAMES.map((it) => `schemas/${it}`)];

const TEMPORARY = /\.gen-schemas-(\d+)\.tmp$/;
const NAMED_SCHEMA = /(?<=^ *\/\/ |^\t*\/\/ )schemas\/\w+\/.+\.json$/gm;

function listFolder(folder: string): string[] {
  return ["", ...SUBFOLDERS].flatMap((sub) => {
    const entries = ifPresent(() => readdirSync(join(folder, sub), { withFileTypes: true })) ?? [];
    return entries
      .filter((it) => !it.isDirectory())
      .map((it) => (sub ? `${sub}/${it.name}` : it.name));
  });
}

/** A checkout may have changed the line endings, or an editor added a byte order mark. */
export function normalized(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

export function planChanges(folder: string, files: Map<string, string>, cwd: string): Change[] {
  const present = new Map<string, string>();
  for (const path of listFolder(folder).filter((it) => /\.(?:ts|json)$/.test(it))) {
    const text = ifPresent(() => readFileSync(join(folder, path), "utf8"));
    if (text !== undefined) present.set(path, normalized(text));
  }
  const ours = ownedPaths(present);
  const removals = [...ours].filter((path) => present.has(path) && !files.has(path));
  const writes = [...files].filter(([path, text]) => present.get(path) !== normalized(text));

  // On a file system that ignores case, a user's `person.ts` is in the way of `Person.ts`.
  const foreign = new Map(
    [...present]
      .filter(([path, text]) => text && !ours.has(path))
      .map(([path]) => [path.toLowerCase(), path]),
  );
  const blocked = writes.flatMap(([path]) => foreign.get(path.toLowerCase()) ?? []);
  if (blocked.length) {
    const fix = "Move or delete it, or choose another folder with --out.";
    throw new Stop(
      ...blocked.map((path) => ({
        message: `${relative(cwd, join(folder, path))} was not written by gen-schemas, so it is not overwritten.`,
        fix,
      })),
    );
  }

  // Whenever a run is killed, each schema file on disk must still be named by a module.
  const isModule = ({ path }: Change): number => Number(path.endsWith(".ts"));
  const change = (path: string): Change => ({
    path,
    before: present.get(path),
    after: files.get(path),
  });
  return [
    ...removals.map(change).toSorted((a, b) => isModule(a) - isModule(b)),
    ...writes.map(([path]) => change(path)).toSorted((a, b) => isModule(b) - isModule(a)),
  ];
}

function ownedPaths(present: Map<string, string>): Set<string> {
  const ours = new Set<string>();
  for (const [path, text] of present) {
    if (!isGenerated(text, path)) continue;
    ours.add(path);
    for (const [schema] of text.matchAll(NAMED_SCHEMA)) ours.add(schema);
  }
  // The index still knows a type whose module was deleted or cut short.
  const index = ours.has("index.ts") ? present.get("index.ts")! : "";
  const names = new Set([...index.matchAll(/^export \{ ?([^\s,]+) ?\} from/gm)].map((it) => it[1]));
  for (const path of present.keys()) {
    if (names.has(/^schemas\/\w+\/(.+)\.(?:strict|relaxed)\.json$/.exec(path)?.[1] ?? ""))
      ours.add(path);
  }
  return ours;
}

export function applyChanges(folder: string, changes: Change[]): void {
  for (const path of listFolder(folder)) {
    const pid = TEMPORARY.exec(path)?.[1];
    if (pid && !isRunning(Number(pid))) rmSync(join(folder, path), { force: true });
  }
  const made = new Set<string>();
  for (const { path, after } of changes) {
    const file = join(folder, path);
    if (after === undefined) {
      rmSync(file, { force: true });
      continue;
    }
    if (!made.has(dirname(file))) mkdirSync(dirname(file), { recursive: true });
    made.add(dirname(file));
    const temporary = `${file}.gen-schemas-${process.pid}.tmp`;
    writeFileSync(temporary, after);
    renameSync(temporary, file);
  }
  if (changes.some((it) => it.after === undefined))
    for (const sub of [...SUBFOLDERS, "schemas"]) removeIfEmpty(join(folder, sub));
}

function removeIfEmpty(folder: string): void {
  if (ifPresent(() => readdirSync(folder))?.length === 0) ifPresent(() => rmdirSync(folder));
}

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
