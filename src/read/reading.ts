// Reads the output types and tools of one project.
import { posix, resolve } from "node:path";
import { slashed, type Disk } from "../io/disk.js";
import { Stop } from "../diagnostics/errors.js";
import type { Annotation, Problem } from "../diagnostics/problem.js";
import type { Declared, DeclaredTool } from "../model/shape.js";
import { typeErrors } from "./project/type-errors.js";
import { readOutput, typesNamed, type Wanted } from "./roots/outputs.js";
import { snapshotOf, stillValid, type Earlier } from "./project/earlier.js";
import { plainness } from "./project/light-load.js";
import { Loader, type ParseCache, type Load } from "./project/loader.js";
import { importExtensionOf, type ImportExtension, type Project } from "./project/tsconfig.js";
import { Session } from "./session.js";
import { isTypeDeclaration } from "./compiler/syntax.js";
import { taggedIn, tagOffsets } from "./roots/find-tagged.js";
import { annotate } from "./roots/annotations.js";
import { addCodec } from "./roots/codecs.js";
import { readTool } from "./roots/tools.js";
import { isForeign, sourceOf, ts, type TS } from "./compiler/ts.js";

export interface ReadOptions {
  root: string;
  files: string[];
  project?: string;
  types: string[];
  lineComments: boolean;
  annotations: Annotation[];
  out?: string;
  /** Told what is being done, which may take a while. */
  progress?: ((step: string) => void) | undefined;
  /** Told about how many declarations a project has to read, before it is loaded. */
  onProject?(count: number, layout: Layout): void;
  /** Told each output type as soon as it is read. The model may yet go without it. */
  onOutput?(output: Declared): void;
  /** Kept between readings, to spare those of files that no edit bears on. */
  earlier?: Earlier | undefined;
  /** Skips the light load. The result is the same; tests compare the two. */
  loadEverything?: boolean;
}

/** What a project says of where the output goes, and how that imports. */
export interface Layout {
  rootDir: string | undefined;
  importExtension: ImportExtension;
}

export interface Reading {
  outputs: Declared[];
  tools: DeclaredTool[];
  problems: Problem[];
  /** The `--type` names that this project has. */
  named: string[];
  annotated: Annotation[];
}

export function layoutOf(project: Project, disk: Disk): Layout {
  return { rootDir: project.options.rootDir, importExtension: importExtensionOf(project, disk) };
}

/** The checker, and following syntax, recurse as deeply as a type is written. */
function reportingOverflow<T>(session: Session, node: TS.Node, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Stop(...session.allProblems(), {
      at: sourceOf(node),
      code: "limit",
      message: "This type is too deeply nested for the compiler.",
      fix: "Make it flatter.",
    });
  }
}

export function outputFolder(
  { root, out }: Pick<ReadOptions, "root" | "out">,
  rootDir: string | undefined,
): string {
  return slashed(resolve(root, out ?? resolve(rootDir ?? root, "generated")));
}

function readRoot<T extends Declared>(
  session: Session,
  node: TS.Node,
  read: () => T | undefined,
): T[] {
  const skipped = (session.skipped = []);
  const result = reportingOverflow(session, node, read);
  return result ? [{ ...result, skipped }] : [];
}

/** Reads from a light load where that is sure to give the same result, else from a full one. */
export function readProject(
  project: Project,
  options: ReadOptions,
  disk: Disk,
  parsed: ParseCache,
): Reading {
  const loader = new Loader(project, disk, parsed);
  const ownFiles = loader.ownFiles();
  const listed = new Set(project.files);
  const searched =
    project.searched ??
    ownFiles.filter((it) => listed.has(it) || it.startsWith(`${project.folder}/`));
  const having = (files: string[], test: (text: string) => unknown): string[] =>
    files.filter((it) => test(loader.text(it) ?? ""));

  const tagCounts = searched.map((it) => tagOffsets(loader.text(it) ?? "").length);
  const tagged = searched.filter((_, i) => tagCounts[i]);
  const mentioning = options.types.map((name) => {
    const files = having(searched, (text) => text.includes(name.split(".")[0]!));
    return files.length
      ? files
      : having(searched, (text) => /\bexport\s+(?:type\s+)?\*/.test(text));
  });
  const roots = [...new Set([...tagged, ...mentioning.flat()])];
  if (!roots.length) return { outputs: [], tools: [], problems: [], named: [], annotated: [] };
  options.onProject?.(
    tagCounts.reduce((sum, it) => sum + it, options.types.length),
    layoutOf(project, disk),
  );
  const augmenting = having(ownFiles, (text) => /\bdeclare\s+module\b/.test(text));

  const out = outputFolder(options, project.options.rootDir);
  const isOutput = (specifier: string, from: string): boolean => {
    const file = loader.resolve(specifier, from)?.resolvedFileName;
    if (file) return loader.text(file) === undefined;
    // Before the first build, there is nothing to resolve.
    const path = posix.join(posix.dirname(from), specifier);
    return specifier.startsWith(".") && [path, posix.dirname(path)].includes(out);
  };

  /** Gives the load to try next, if this one does not serve. */
  function readWith(load: Load): Reading | Load {
    const isLight = load !== "full";
    // One order for both loads, since merged declarations follow it.
    const rootNames = [
      ...new Set([...augmenting, ...roots, ...(load === "light" ? [] : ownFiles)]),
    ];
    options.progress?.("Loading the project");
    const program = loader.program(rootNames, load);
    const session = new Session(program, options.lineComments, isOutput);
    annotate(session, options.annotations);
    const mustReload = (): boolean => isLight && session.needsFullLoad;
    const filesOf = (paths: string[]): TS.SourceFile[] =>
      paths.flatMap((it) => program.getSourceFile(it) ?? []);

    // Only a reading shows which annotations are in use.
    const earlier = options.annotations.length ? undefined : options.earlier;
    const key = `${load} ${project.options.configFilePath}`;
    // As JSON, the options are all the settings and none of the callbacks.
    const snapshot =
      earlier &&
      snapshotOf(
        program,
        loader.imports,
        new Set(filesOf(tagged).map((it) => it.fileName)),
        options,
      );
    const byFile = snapshot ? stillValid(earlier, key, snapshot) : new Map<string, Declared[]>();
    const toRead = filesOf(tagged).filter((it) => !byFile.has(it.fileName));
    for (const it of toRead) byFile.set(it.fileName, []);

    const all = toRead.flatMap((file) => taggedIn(session, file));
    const codecs = all.flatMap(({ node, doc }) =>
      doc.codec && ts.isVariableStatement(node) ? [node] : [],
    );
    if (isLight && codecs.length) return "full";
    for (const it of codecs) reportingOverflow(session, it, () => addCodec(session, loader, it));
    const declarations = all.filter((it) => !codecs.some((codec) => codec === it.node));
    const wanted: Wanted[] = declarations.flatMap(({ node }) =>
      isTypeDeclaration(node)
        ? [{ symbol: session.symbolDeclaredBy(node), taggedIn: node.getSourceFile().fileName }]
        : [],
    );
    const named = options.types.filter((name, i) => {
      const found = typesNamed(session, name, filesOf(mentioning[i]!));
      wanted.push(...found);
      return found.length;
    });
    const nodes = [
      ...declarations.map((it) => it.node),
      ...wanted.flatMap((it) => it.symbol.declarations!.filter(isTypeDeclaration)),
    ];
    const withoutOverflow = <T>(run: () => T): T =>
      reportingOverflow(session, nodes[0] ?? codecs[0]!, run);
    const verdict =
      isLight && withoutOverflow(() => plainness(session, nodes, load === "packages"));
    if (verdict && verdict !== "plain") return verdict === "unknown" ? "packages" : "full";

    const seen = new Set<unknown>();
    const untagged: Declared[] = [];
    for (const it of wanted) {
      const isRepeat =
        seen.has(it.symbol) && (it.via?.path.at(-1) ?? it.symbol.name) === it.symbol.name;
      seen.add(it.symbol);
      options.progress?.(`Reading ${it.symbol.name}`);
      if (isRepeat || mustReload()) continue;
      const node = it.symbol.declarations![0]!;
      for (const output of readRoot(session, node, () => readOutput(session, loader, it))) {
        (it.taggedIn ? byFile.get(it.taggedIn)! : untagged).push(output);
        if (!session.problems.length && !session.unresolved.length) options.onOutput?.(output);
      }
    }
    const outputs = [...filesOf(tagged).flatMap((it) => byFile.get(it.fileName)!), ...untagged];
    const tools = declarations.flatMap((it) =>
      isTypeDeclaration(it.node) || mustReload()
        ? []
        : readRoot(session, it.node, () => readTool(session, loader, it)),
    );
    if (mustReload()) return "full";
    const errors = session.problems.length
      ? []
      : withoutOverflow(() =>
          typeErrors(session, () => (isLight ? undefined : loader.lenientProgram(rootNames))),
        );
    const problems = errors.length ? errors : session.allProblems();
    if (snapshot && !problems.length) {
      // Tools share one module, and codecs serve all types, so each has to be of the same reading as the rest.
      // How a package's type is imported depends on more than its file.
      for (const { node } of all)
        if (!isTypeDeclaration(node) || isForeign(node))
          byFile.delete(node.getSourceFile().fileName);
      earlier.set(key, { snapshot, outputs: byFile });
    }
    // What is missing from the light load may be the cause.
    return isLight && problems.length
      ? "full"
      : { outputs, tools, named, problems, annotated: [...session.usedAnnotations] };
  }

  const needsEverything = options.loadEverything || options.annotations.length > 0;
  let outcome = readWith(needsEverything ? "full" : "light");
  while (typeof outcome === "string") outcome = readWith(outcome);
  return outcome;
}
