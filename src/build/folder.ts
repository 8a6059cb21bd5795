// Compares the output folder with what it should hold, and brings it up to date.
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { TOOLING } from "../compile/tooling.js";
import { INTERNAL, isForReading } from "../emit/modules/paths.js";
import { ifPermitted, ifPresent } from "../io/disk.js";
import type { Problem } from "../diagnostics/problem.js";
import { TARGET_NAMES } from "../model/shape.js";
import { TEMPORARY, writeTogether } from "../io/write.js";
import { MANIFEST, manifestOf } from "./ownership.js";

export interface Change {
  /** Within the output folder. */
  path: string;
  before: string | undefined;
  /** `undefined` to remove the file. */
  after: string | undefined;
}

/** Inner folders first. `runtime` is where format 1 kept the shared code. */
export const SUBFOLDERS = [
  ...[
    "runtime/core",
    "runtime/encode",
    "runtime/reply",
    "runtime/stream",
    "runtime",
    "tools",
    "client/providers",
    "client",
    "frameworks",
    "shared",
  ].map((it) => `${INTERNAL}/${it}`),
  ...TARGET_NAMES.map((it) => `schemas/${it}`),
  INTERNAL,
  "schemas",
  "client",
  "runtime",
];

/** Every path that could be a file of ours. */
export function listFolder(folder: string): string[] {
  return ["", ...SUBFOLDERS.map((it) => `${it}/`)].flatMap((sub) =>
    (ifPresent(() => readdirSync(`${folder}/${sub}`)) ?? [])
      .filter((name) => /\.(?:ts|json|txt|gitattributes|gen-schemas-\d+\.tmp)$/.test(name))
      .map((name) => sub + name),
  );
}

export function readOutputFile(folder: string, path: string): string | undefined {
  return ifPresent(() => readFileSync(`${folder}/${path}`, "utf8"));
}

/** Those files with their texts. A file whose text is `known` is not read. */
export function readFolder(
  folder: string,
  known?: (path: string) => string | undefined,
): Map<string, string> {
  const present = new Map<string, string>();
  for (const path of listFolder(folder)) {
    const text = known?.(path) ?? readOutputFile(folder, path);
    if (text !== undefined) present.set(path, text);
  }
  return present;
}

/** A checkout may have changed the line endings, or an editor added a byte order mark. */
export function normalized(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** Adds the manifest to `files`, and takes out the tooling files that the user has their own of. */
export function planChanges(
  folder: string,
  present: Map<string, string>,
  ours: Set<string>,
  files: Map<string, string>,
  cwd: string,
): { changes: Change[]; blocked: Problem[] } {
  const isForeign = ([path, text]: [string, string]): boolean =>
    !ours.has(path) && (!files.has(path) || normalized(text) !== normalized(files.get(path)!));
  for (const [path] of TOOLING)
    if (present.has(path) && isForeign([path, present.get(path)!])) files.delete(path);
  files.set(MANIFEST, manifestOf(files.keys()));
  const removals = [...ours].filter((path) => present.has(path) && !files.has(path));
  const writes = [...files].filter(([path, text]) => present.get(path) !== text);

  // On a file system that ignores case, a user's `person.ts` is in the way of `Person.ts`.
  const foreign = new Map(
    [...present].filter(isForeign).map(([path]) => [path.toLowerCase(), path]),
  );
  const absent = new Set(SUBFOLDERS.filter((it) => !existsSync(`${folder}/${it}`)));
  const isFolderOrBrokenLink = (path: string): boolean =>
    !present.has(path) &&
    !absent.has(dirname(path)) &&
    ifPresent(() => lstatSync(`${folder}/${path}`, { throwIfNoEntry: false }))?.isFile() === false;
  const blocked = writes
    .flatMap(
      ([path]) => foreign.get(path.toLowerCase()) ?? (isFolderOrBrokenLink(path) ? path : []),
    )
    .map((path) => ({
      code: "in-the-way" as const,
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

/**
 * Nothing is replaced or removed until everything is written. Wherever a run is killed after that,
 * the manifest lists each file of ours, and the index exports only modules that are there.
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
  const goesFirst = (path: string): boolean => written.has(path.toLowerCase());
  const manifest = writes.find((it) => it.path === MANIFEST)?.after;
  // Until they are gone, the files to be removed stay on the list.
  const textOf = ({ path, after }: Change): string =>
    path === MANIFEST && removals.length ? `${after}${removals.join("\n")}\n` : after!;
  try {
    const isNew = (it: Change): boolean => it.before === undefined && !removals.length;
    writeTogether(
      writes.map((it) => [`${folder}/${it.path}`, textOf(it), isNew(it)]),
      () => removals.filter(goesFirst).forEach(remove),
    );
    removals
      .filter((it) => !goesFirst(it))
      .toSorted((a, b) => turnOf(b) - turnOf(a))
      .forEach(remove);
    if (manifest && removals.length) writeTogether([[`${folder}/${MANIFEST}`, manifest]]);
  } finally {
    // Only an empty folder can be removed this way.
    for (const sub of SUBFOLDERS)
      if (changes.some((it) => it.path.startsWith(`${sub}/`)))
        ifPermitted(() => rmdirSync(join(folder, sub)));
  }
  for (const { path, after } of writes) present.set(path, after!);
}

/** The manifest, internal code, the modules that import it, the index that exports them, and last the rest. */
function turnOf(path: string): number {
  if (!path.endsWith(".ts")) return path === MANIFEST ? 0 : 4;
  return path === "index.ts" ? 3 : isForReading(path) ? 2 : 1;
}
