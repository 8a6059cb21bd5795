// Watch mode reads again only the files that an edit can bear on: those that import the edited one, however indirectly.
import type { Declared } from "../../model/shape.js";
import { ts, type TS } from "../compiler/ts.js";

/** For each file, what each of its imports resolved to; `""` for nothing. */
export type Imports = Map<string, string[]>;

/** All that the types of a program depend on. */
export interface Snapshot {
  /** The options of the reading and of the compiler, and the order of the shared files. */
  setting: string;
  /** The files that bear on all others. */
  shared: string[];
  /** `traits` is all that is known of a file besides its text. */
  files: Map<string, { text: string; traits: string; imports: string[] }>;
}

/** The last reading without problems, of each project and load. */
export type Earlier = Map<string, { snapshot: Snapshot; outputs: Map<string, Declared[]> }>;

/** `declare global`, `declare module "a"` or `export as namespace A`. */
const reachesOut = (node: TS.Node): boolean =>
  ts.isNamespaceExportDeclaration(node) ||
  (ts.isModuleDeclaration(node) &&
    (ts.isStringLiteral(node.name) || !!(node.flags & ts.NodeFlags.GlobalAugmentation)));

const reaching = new WeakMap<TS.SourceFile, boolean>();

/** Whether it bears on files that do not import it. */
function reachesAll(file: TS.SourceFile): boolean {
  if (!reaching.has(file))
    reaching.set(
      file,
      !ts.isExternalModule(file) ||
        file.statements.some(reachesOut) ||
        file.text.includes("@codec"),
    );
  return reaching.get(file)!;
}

/** `searched` are the files whose tags are read. */
export function snapshotOf(
  program: TS.Program,
  imports: Imports,
  searched: Set<string>,
  settings: unknown,
): Snapshot {
  const all = program.getSourceFiles();
  const shared = all.filter(reachesAll).map((it) => it.fileName);
  // Where letter case does not count, an import may spell a path otherwise than the program does.
  const loadedAs = (path: string): string => (path && program.getSourceFile(path)?.fileName) ?? "";
  const files: Snapshot["files"] = new Map();
  for (const { fileName, text, impliedNodeFormat } of all) {
    const paths = imports.get(fileName)?.map(loadedAs) ?? [];
    const traits = [impliedNodeFormat, searched.has(fileName), paths].join();
    files.set(fileName, { text, traits, imports: paths });
  }
  const setting = JSON.stringify([settings, program.getCompilerOptions(), shared]);
  return { setting, shared, files };
}

/** The earlier outputs of each file that no change since then can bear on. */
export function stillValid(earlier: Earlier, key: string, now: Snapshot): Map<string, Declared[]> {
  const { snapshot: before, outputs = [] } = earlier.get(key) ?? {};
  if (before?.setting !== now.setting) return new Map();
  const importers = new Map<string, string[]>();
  const affected = new Set<string>();
  for (const [path, { text, traits, imports }] of now.files) {
    for (const it of imports) if (!importers.get(it)?.push(path)) importers.set(it, [path]);
    const was = before.files.get(path);
    if (was?.text !== text || was.traits !== traits) affected.add(path);
  }
  for (const path of affected) for (const it of importers.get(path) ?? []) affected.add(it);
  if (now.shared.some((it) => affected.has(it))) return new Map();
  return new Map([...outputs].filter(([path]) => now.files.has(path) && !affected.has(path)));
}
