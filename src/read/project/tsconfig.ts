// Finds the tsconfig, the projects that it stands for, and the files in which to look for tags.
import type { Dirent } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { slashed, type Disk } from "../../io/disk.js";
import { Stop, UsageError } from "../../diagnostics/errors.js";
import type { Problem } from "../../diagnostics/problem.js";
import { matchFiles } from "../compiler/internals.js";
import { ts, type TS } from "../compiler/ts.js";

export interface Project {
  folder: string;
  options: TS.CompilerOptions;
  /** Every file of the project. */
  files: string[];
  /** Where to look for tags, if not in all of them. */
  searched?: string[];
}

export const SOURCE_FILE = /\.[cm]?tsx?$/;

export function findProjects(
  disk: Disk,
  cwd: string,
  project: string | undefined,
  patterns: string[],
): Project[] {
  const config = project === undefined ? nearestConfig(disk, cwd) : namedConfig(disk, cwd, project);
  const sources = (): string[] =>
    listFiles(disk, cwd, [".ts", ".tsx", ".mts", ".cts"], undefined, ["src"]);
  let projects: Project[] = config
    ? projectsOf(disk, config, new Set())
    : [{ folder: cwd, options: {}, files: sources() }];
  if (config && project === undefined && dirname(config) !== cwd) {
    // A tsconfig above this package gives it its options, but neither other packages' types nor a place for the output.
    const within = projects.map((it) => ({
      ...it,
      searched: it.files.filter((file) => file.startsWith(`${cwd}/`)),
    }));
    if (!within.some((it) => it.searched.length)) within[0]!.searched = sources();
    projects = within.map((it) => ({ ...it, options: { ...it.options, rootDir: cwd } }));
  }
  if (!patterns.length) return projects;

  const files = patterns.flatMap((pattern) =>
    filesMatching(
      disk,
      cwd,
      pattern,
      patterns.filter((it) => it.startsWith("!")),
    ),
  );
  const ownerOf = (file: string): Project =>
    projects.find((it) => it.files.includes(file)) ?? projects[0]!;
  return projects.map((it) => ({
    ...it,
    searched: [...new Set(files)]
      .filter((file) => projects.length === 1 || ownerOf(file) === it)
      .toSorted(),
  }));
}

function nearestConfig(disk: Disk, cwd: string): string | undefined {
  return ts.findConfigFile(cwd, (path) => disk.kind(path) === "file");
}

function namedConfig(disk: Disk, cwd: string, project: string): string {
  const path = slashed(resolve(cwd, project));
  const config = disk.kind(path) === "folder" ? `${path}/tsconfig.json` : path;
  if (disk.kind(config) !== "file") throw new UsageError(`There is no tsconfig at ${project}.`);
  return config;
}

function filesMatching(disk: Disk, cwd: string, pattern: string, exclusions: string[]): string[] {
  if (pattern.startsWith("!")) return [];
  const path = slashed(resolve(cwd, pattern));
  const kind = disk.kind(path);
  if (kind === "file" && SOURCE_FILE.test(path)) return [path];
  const { globSync, convertPathToPattern }: typeof import("tinyglobby") = createRequire(
    import.meta.url,
  )("tinyglobby");
  const files = globSync(
    [kind === "folder" ? `${convertPathToPattern(path)}/**` : pattern, ...exclusions],
    {
      cwd,
      absolute: true,
      ignore: pattern.includes("node_modules") ? [] : ["**/node_modules/**"],
      fs: {
        readdirSync: ((folder: string): Dirent[] =>
          disk.entries(slashed(resolve(folder)))) as never,
      },
    },
  ).filter((file) => SOURCE_FILE.test(file));
  if (!files.length) throw new UsageError(`No TypeScript file matches ${pattern}.`);
  return files;
}

/** An option or value that is newer or older than this compiler, and an empty file list. */
const HARMLESS = new Set([5023, 5024, 5025, 6046, 18002, 18003]);

function projectsOf(disk: Disk, path: string, seen: Set<string>): Project[] {
  if (seen.has(path)) return [];
  seen.add(path);
  const errors: TS.Diagnostic[] = [];
  const parsed = ts.getParsedCommandLineOfConfigFile(path, undefined, {
    useCaseSensitiveFileNames: ts.sys.useCaseSensitiveFileNames,
    getCurrentDirectory: () => dirname(path),
    fileExists: (file) => disk.kind(file) === "file",
    readFile: (file) => readText(disk, file),
    readDirectory: (folder, extensions, excludes, includes, depth) =>
      listFiles(disk, folder, extensions, excludes, includes, depth),
    onUnRecoverableConfigFileDiagnostic: (error) => errors.push(error),
  });
  if (parsed)
    errors.push(
      ...ts.getConfigFileParsingDiagnostics(parsed).filter((it) => !HARMLESS.has(it.code)),
    );
  if (!parsed || errors.length)
    throw new Stop(...errors.map((error) => configProblem(error, path)));

  // The kinds of module that are being added are versions of Node's.
  const isNewModule = parsed.errors.some((it) => String(it.messageText).includes("'--module'"));
  if (isNewModule) parsed.options.module = ts.ModuleKind.NodeNext;
  const own = {
    folder: dirname(path),
    options: parsed.options,
    files: parsed.fileNames.filter((it) => SOURCE_FILE.test(it)),
  };
  // A solution file has no files of its own.
  const references = own.files.length ? [] : (parsed.projectReferences ?? []);
  const referenced = references.flatMap((it) =>
    projectsOf(disk, ts.resolveProjectReferencePath(it), seen),
  );
  return referenced.length ? referenced : [own];
}

function configProblem(error: TS.Diagnostic, path: string): Problem {
  return {
    at: error.file && {
      file: error.file.fileName,
      text: error.file.text,
      offset: error.start ?? 0,
    },
    code: "project",
    message: ts.flattenDiagnosticMessageText(error.messageText, " "),
    fix: `Correct ${error.file ? "the tsconfig" : path}, or install the package that it extends.`,
  };
}

export function readText(disk: Disk, path: string): string | undefined {
  const bytes = disk.bytes(path);
  return bytes && ts.sys.readFile(path);
}

/** The compiler's own matching of `include` and `exclude`, over recorded listings. */
function listFiles(
  disk: Disk,
  folder: string,
  extensions: readonly string[],
  excludes: readonly string[] | undefined,
  includes: readonly string[],
  depth?: number,
): string[] {
  const entries = (path: string): { files: string[]; directories: string[] } => {
    const all = disk.entries(path);
    const kindOf = (it: Dirent): string =>
      it.isSymbolicLink() ? disk.kind(join(path, it.name)) : it.isDirectory() ? "folder" : "file";
    const named = (kind: string): string[] =>
      all.filter((it) => kindOf(it) === kind).map((it) => it.name);
    return { files: named("file"), directories: named("folder") };
  };
  const realpath = (path: string): string => disk.realpath(path);
  return matchFiles(
    folder,
    extensions,
    excludes,
    includes,
    ts.sys.useCaseSensitiveFileNames,
    folder,
    depth,
    entries,
    realpath,
  );
}

export type ImportExtension = ".js" | ".ts" | "none";

export function importExtensionOf({ options, folder }: Project, disk: Disk): ImportExtension {
  const { module, moduleResolution } = options;
  if (options.rewriteRelativeImportExtensions) return ".ts";
  if (moduleResolution === ts.ModuleResolutionKind.Bundler || module === ts.ModuleKind.Preserve)
    return "none";
  if (options.allowImportingTsExtensions) return ".ts";
  const isNode = module !== undefined && module >= ts.ModuleKind.Node16;
  if (isNode || !options.configFilePath) return ".js";
  const manifest = ts.findConfigFile(folder, (path) => disk.kind(path) === "file", "package.json");
  const isEsm =
    manifest &&
    ts.readConfigFile(manifest, (path) => readText(disk, path)).config?.type === "module";
  return isEsm ? ".js" : "none";
}
