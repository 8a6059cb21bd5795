// Which files of the output folder are ours to overwrite and remove: those that its manifest lists.
import { isGenerated } from "../banner.js";
import { INTERNAL, isForReading, moduleFileOf } from "../emit/modules/paths.js";
import { compareText } from "../text.js";

export const MANIFEST = `${INTERNAL}/files.txt`;

const FIRST_LINE = "# The files that gen-schemas wrote here. Format 2.";

/** One path to a line, so that two branches merge, and a conflict leaves it readable. */
export function manifestOf(paths: Iterable<string>): string {
  const others = [...new Set(paths)].filter((it) => it !== MANIFEST);
  return `${[FIRST_LINE, ...others.toSorted(compareText)].join("\n")}\n`;
}

export function ownedPaths(present: Map<string, string>): Set<string> {
  const manifest = present.get(MANIFEST);
  const lines = manifest?.includes(FIRST_LINE) ? manifest.split(/\r?\n/) : undefined;
  if (!lines) return ownedWithoutManifest(present);
  // A module that the user has written anew is theirs.
  const isTakenOver = (path: string, text: string): boolean =>
    isForReading(path) && !!text.trim() && !isGenerated(text);
  const listed = lines.filter((it) => present.has(it) && !isTakenOver(it, present.get(it)!));
  return new Set([MANIFEST, ...listed]);
}

/** For format 1, which had no manifest: modules name themselves, and the index or a module names each type. */
function ownedWithoutManifest(present: Map<string, string>): Set<string> {
  const ours = new Set(
    [...present].filter(([path, text]) => isGenerated(text, path)).map(([path]) => path),
  );
  // A first build may have been killed just as it made the file.
  if (ours.size || present.get(MANIFEST) === "") ours.add(MANIFEST);
  const index = ours.has("index.ts") ? present.get("index.ts")! : "";
  const exported = new Set(index.split(/[\s{}]+/));
  for (const path of present.keys()) {
    const [, name] = /^schemas\/\w+\/(.+)\.(?:strict|relaxed)\.json$/.exec(path) ?? [];
    if (!name) continue;
    const module = ours.has(moduleFileOf(name)) ? present.get(moduleFileOf(name))! : "";
    const isFormat1 = module.includes("// schemas/");
    if (isFormat1 ? module.includes(`// ${path}`) : module || exported.has(name)) ours.add(path);
  }
  return ours;
}
