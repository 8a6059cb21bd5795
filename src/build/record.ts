// What a build saw and what it left. If both are still so, building again would change nothing.
import { posix } from "node:path";
import {
  ancestorsOf,
  digest,
  digestOfSmallFile,
  Disk,
  ifPermitted,
  type Fact,
} from "../io/disk.js";
import { cacheFolderOf } from "../io/package.js";
import { listFolder, readOutputFile, SUBFOLDERS } from "./folder.js";

export interface BuildRecord {
  inputs: Fact[];
  /** Missing if the build failed before it knew its output folder. */
  output?: {
    folder: string;
    /** The digest of every file in it, the user's too. */
    digests: Record<string, string>;
    /** Our own files and folders, which do not count as inputs though a tsconfig may include them. */
    own: string[];
  };
}

export function recordOf(
  disk: Disk,
  root: string,
  folder: string,
  digests: Record<string, string>,
  ownFiles: Iterable<string>,
): BuildRecord {
  const folders = [...ancestorsOf(folder), ...SUBFOLDERS.map((it) => `${folder}/${it}`)];
  const outputs = new Set([
    ...folders,
    ...[...ownFiles].filter((it) => it.endsWith(".ts")).map((it) => `${folder}/${it}`),
  ]);
  const cacheFolders = ancestorsOf(cacheFolderOf(root));
  const own = new Set([...outputs, ...cacheFolders]);
  // A folder that this build has made was not there to be listed.
  for (const it of [...folders, ...cacheFolders].toSorted())
    if (disk.lacked(it) || disk.lacked(posix.dirname(it))) disk.answer("entries", it);
  return {
    inputs: disk
      .facts()
      .filter(
        ([question, path]) =>
          question === "entries" || question === "formatting" || !outputs.has(path),
      )
      .map((fact) => withoutOwn(fact, own)),
    output: { folder, digests, own: [...own] },
  };
}

function withoutOwn([question, path, answer]: Fact, own: Set<string>): Fact {
  if (question !== "entries") return [question, path, answer];
  return [
    question,
    path,
    answer
      .split("/")
      .filter((name) => !own.has(path === "/" ? path + name : `${path}/${name}`))
      .join("/"),
  ];
}

/** The inputs that are no longer as recorded; failing those, such outputs. */
export function* changesSince({ inputs, output }: BuildRecord): Generator<string> {
  const disk = new Disk();
  const own = new Set(output?.own);
  let areInputsSame = true;
  for (const [question, path, recorded] of inputs) {
    if (question === "bytes" && hasDigest(path, recorded)) continue;
    const [, , answer] = withoutOwn([question, path, disk.answer(question, path)], own);
    if (answer === recorded) continue;
    areInputsSame = false;
    if (question !== "entries") yield path;
    else
      for (const name of difference(recorded.split("/"), answer.split("/")))
        yield posix.join(path, name);
  }
  if (!output || !areInputsSame) return;
  const { folder, digests } = output;
  const listed = listFolder(folder);
  for (const path of listed) {
    const recorded = digests[path];
    if (hasDigest(`${folder}/${path}`, recorded)) continue;
    const text = readOutputFile(folder, path);
    if (recorded !== (text === undefined ? text : digest(text))) yield `${folder}/${path}`;
  }
  const stillThere = new Set(listed);
  for (const path in digests) if (!stillThere.has(path)) yield `${folder}/${path}`;
}

/** A quick look, which may fail to see that a file is the same. */
function hasDigest(path: string, recorded: string | undefined): boolean {
  return !!recorded && ifPermitted(() => digestOfSmallFile(path)) === recorded;
}

function difference(a: string[], b: string[]): string[] {
  const [inA, inB] = [new Set(a), new Set(b)];
  return [...a, ...b].filter((it) => it && inA.has(it) !== inB.has(it));
}
