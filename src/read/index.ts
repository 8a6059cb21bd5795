// TypeScript to model.
import { posix, resolve } from "node:path";
import { slashed, type Disk } from "../io/disk.js";
import { Stop } from "../diagnostics/errors.js";
import type { Annotation, Problem } from "../diagnostics/problem.js";
import type { Declared, DeclaredTool } from "../model/shape.js";
import { typeErrors } from "./project/type-errors.js";
import { readOutput, typesNamed, type Wanted } from "./roots/outputs.js";
import { arePlain } from "./project/light-load.js";
import { Loader, ParseCache, type Load } from "./project/loader.js";
import {
  findProjects,
  importExtensionOf,
  type ImportExtension,
  type Project,
} from "./project/tsconfig.js";
import { Session } from "./session.js";
import { isTypeDeclaration } from "./compiler/syntax.js";
import { taggedIn, tagOffsets } from "./roots/find-tagged.js";
import { annotate, unusedAnnotation } from "./roots/annotations.js";
import { addCodec } from "./roots/codecs.js";
import { readTool } from "./roots/tools.js";
import { forgetIds, sourceOf, ts, type TS } from "./compiler/ts.js";

export { ParseCache };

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
  /** Skips the light load. The result is the same; tests compare the two. */
  loadEverything?: boolean;
}

export interface Model {
  outputs: Declared[];
  tools: DeclaredTool[];
  problems: Problem[];
  rootDir: string | undefined;
  importExtension: ImportExtension;
}

interface Reading {
  outputs: Declared[];
  tools: DeclaredTool[];
  problems: Problem[];
  /** The `--type` names that this project has. */
  named: string[];
  annotated: Annotation[];
}

export function readModel(options: ReadOptions, disk: Disk, parsed: ParseCache): Model {
  parsed.nextBuild();
  const projects = findProjects(disk, options.root, options.project, options.files);
  const readings = projects.map((project) => readProject(project, options, disk, parsed));
  forgetIds();
  const missing = options.types.filter((name) => !readings.some((it) => it.named.includes(name)));
  const problems = readings.flatMap((it) => it.problems);
  // Another problem may have kept the reader from getting there.
  const unused = options.annotations.filter(
    (annotation) => !problems.length && !readings.some((it) => it.annotated.includes(annotation)),
  );
  const main =
    projects[readings.findIndex((it) => it.outputs.length + it.tools.length)] ?? projects[0]!;
  return {
    outputs: distinct(readings.flatMap((it) => it.outputs)),
    tools: distinct(readings.flatMap((it) => it.tools)),
    problems: [
      ...problems,
      ...unused.map(unusedAnnotation),
      ...missing.map((name): Problem => ({
        code: "not-found",
        message: `--type ${name}: no file that was searched exports a type of that name.`,
        fix: `Check the spelling, and that it is exported. For a package's type, add: export type { ${name} } from "the-package";`,
      })),
    ],
    rootDir: main.options.rootDir,
    importExtension: importExtensionOf(main, disk),
  };
}

/** Projects of one solution may share files. */
function distinct<T extends Declared>(items: T[]): T[] {
  return [...new Map(items.map((it) => [`${it.at.file}:${it.at.offset}:${it.name}`, it])).values()];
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
function readProject(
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

  const tagged = having(searched, (text) => tagOffsets(text).length);
  const mentioning = options.types.map((name) => {
    const files = having(searched, (text) => text.includes(name.split(".")[0]!));
    return files.length
      ? files
      : having(searched, (text) => /\bexport\s+(?:type\s+)?\*/.test(text));
  });
  const roots = [...new Set([...tagged, ...mentioning.flat()])];
  if (!roots.length) return { outputs: [], tools: [], problems: [], named: [], annotated: [] };
  const augmenting = having(ownFiles, (text) => /\bdeclare\s+module\b/.test(text));

  const out = outputFolder(options, project.options.rootDir);
  const isOutput = (specifier: string, from: string): boolean => {
    const file = loader.resolve(specifier, from)?.resolvedFileName;
    if (file) return loader.text(file) === undefined;
    // Before the first build, there is nothing to resolve.
    const path = posix.join(posix.dirname(from), specifier);
    return specifier.startsWith(".") && [path, posix.dirname(path)].includes(out);
  };

  function readWith(load: Load): Reading | undefined {
    const isLight = load === "light";
    // One order for both loads, since merged declarations follow it.
    const rootNames = [...new Set([...augmenting, ...roots, ...(isLight ? [] : ownFiles)])];
    options.progress?.("Loading the project");
    const program = loader.program(rootNames, load);
    const session = new Session(program, options.lineComments, isOutput);
    annotate(session, options.annotations);
    const mustReload = (): boolean => isLight && session.needsFullLoad;
    const filesOf = (paths: string[]): TS.SourceFile[] =>
      paths.flatMap((it) => program.getSourceFile(it) ?? []);

    const all = filesOf(tagged).flatMap((file) => taggedIn(session, file));
    const codecs = all.flatMap(({ node, doc }) =>
      doc.codec && ts.isVariableStatement(node) ? [node] : [],
    );
    if (isLight && codecs.length) return undefined;
    for (const it of codecs) reportingOverflow(session, it, () => addCodec(session, loader, it));
    const declarations = all.filter((it) => !codecs.some((codec) => codec === it.node));
    const wanted: Wanted[] = declarations.flatMap(({ node }) =>
      isTypeDeclaration(node) ? [{ symbol: session.symbolDeclaredBy(node) }] : [],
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
    if (isLight && !withoutOverflow(() => arePlain(session, nodes))) return undefined;

    const seen = new Set<unknown>();
    const outputs = wanted.flatMap((it) => {
      const isRepeat =
        seen.has(it.symbol) && (it.via?.path.at(-1) ?? it.symbol.name) === it.symbol.name;
      seen.add(it.symbol);
      options.progress?.(`Reading ${it.symbol.name}`);
      return isRepeat || mustReload()
        ? []
        : readRoot(session, it.symbol.declarations![0]!, () => readOutput(session, loader, it));
    });
    const tools = declarations.flatMap((it) =>
      isTypeDeclaration(it.node) || mustReload()
        ? []
        : readRoot(session, it.node, () => readTool(session, loader, it)),
    );
    if (mustReload()) return undefined;
    const errors = session.problems.length
      ? []
      : withoutOverflow(() =>
          typeErrors(session, () => (isLight ? undefined : loader.lenientProgram(rootNames))),
        );
    const problems = errors.length ? errors : session.allProblems();
    // What is missing from the light load may be the cause.
    return isLight && problems.length
      ? undefined
      : { outputs, tools, named, problems, annotated: [...session.usedAnnotations] };
  }

  const needsEverything = options.loadEverything || options.annotations.length > 0;
  return (needsEverything ? undefined : readWith("light")) ?? readWith("full")!;
}
