import type { Annotation, Problem, Skipped } from "../diagnostics/problem.js";
import { docOf, type Doc } from "./comments/docs.js";
import { ts, type TS } from "./compiler/ts.js";
import { alternativesOf, PRIMITIVE } from "./compiler/questions.js";

/** The state of one reading of one program. */
export class Session {
  readonly program: TS.Program;
  readonly checker: TS.TypeChecker;
  readonly problems: Problem[] = [];
  /** Types that the checker gave up on. An unresolved name or a syntax error explains them better, where there is one. */
  readonly unresolved: Problem[] = [];
  foundCause = false;
  /** The syntax that the result rests on, for the compiler to check. */
  readonly read = new Set<TS.Node>();
  /** Collects the skipped tags of the container or the root that is being read. */
  skipped: Skipped[] = [];
  /** What is being read, for problems found on the way. */
  path = "";
  /** Set once this reading may depend on something that the light load lacks. */
  needsFullLoad = false;

  /** The annotations that the result rests on. */
  readonly usedAnnotations = new Set<Annotation>();
  /** Whether an import is of this tool's own output, which is never read. */
  readonly isOutput: (specifier: string, from: string) => boolean;

  /** One for each use of `perSession`. */
  readonly caches = Array.from({ length: cacheCount }, () => new Map<unknown, unknown>());

  readonly #annotations = new Map<TS.Node, [Annotation, Doc][]>();
  readonly #lineComments: boolean;
  readonly #reported = new Set<string>();
  readonly #parsedFiles = new Set<TS.SourceFile>();

  constructor(program: TS.Program, lineComments: boolean, isOutput: Session["isOutput"]) {
    this.isOutput = isOutput;
    this.program = program;
    this.#lineComments = lineComments;
    const checker = program.getTypeChecker();
    const isPrimitive = (type: TS.Type): boolean =>
      alternativesOf(type).every((it) => it.flags & PRIMITIVE);
    // The answers to these two can depend on the members of library types.
    this.checker = {
      ...checker,
      isTypeAssignableTo: (source, target) => {
        if (source !== target && !(isPrimitive(source) && isPrimitive(target)))
          this.needsFullLoad = true;
        return checker.isTypeAssignableTo(source, target);
      },
      getApparentType: (type) => {
        this.needsFullLoad = true;
        return checker.getApparentType(type);
      },
    };
  }

  report(problem: Problem): void {
    const key = `${problem.at?.file}:${problem.at?.offset}:${problem.message}`;
    if (this.#reported.has(key)) return;
    this.#reported.add(key);
    this.problems.push({ path: this.path || undefined, ...problem });
  }

  allProblems(): Problem[] {
    return this.foundCause ? this.problems : [...this.problems, ...this.unresolved];
  }

  /** A tag that cannot be used is an error, except in a package, which the user cannot correct. */
  reject(doc: Doc, problem: Problem & Skipped): void {
    if (!doc.foreign) this.report(problem);
    else if (!doc.inherited) this.skipped.push({ at: problem.at, message: problem.message });
  }

  /** The docs of a node that is being read; their faults are reported. */
  docsOf(node: TS.Node): Doc[] {
    const docs = this.peekDocs(node);
    if (!docs.length) return docs;
    for (const doc of docs)
      if (!doc.foreign) for (const fault of doc.faults) this.report({ ...fault, code: "tag" });
    return docs;
  }

  /** A node's annotations, then its own comment. */
  peekDocs(node: TS.Node): Doc[] {
    const own = this.peekDoc(node);
    const annotated = this.#annotations.get(node);
    if (!annotated) return own ? [own] : [];
    for (const [annotation] of annotated) this.usedAnnotations.add(annotation);
    return [...annotated.map(([, doc]) => doc), ...(own ? [own] : [])];
  }

  annotate(node: TS.Node, annotation: Annotation, doc: Doc): void {
    this.#annotations.set(node, [...(this.#annotations.get(node) ?? []), [annotation, doc]]);
  }

  peekDoc(node: TS.Node): Doc | undefined {
    return docOf(node, this.#lineComments);
  }

  checkSyntax(file: TS.SourceFile): void {
    if (this.#parsedFiles.has(file)) return;
    this.#parsedFiles.add(file);
    // After the first few, a parser's errors mostly follow from the earlier ones.
    for (const error of this.program.getSyntacticDiagnostics(file).slice(0, 3)) {
      this.foundCause = true;
      this.report({
        at: { file: file.fileName, text: file.text, offset: error.start },
        path: undefined,
        code: "syntax",
        message: `Syntax error: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`,
        fix: "Correct it; types are not read from a file that does not parse.",
      });
    }
  }

  /** What a name stands for, through imports; `undefined` where that is unresolved. */
  symbolOf(name: TS.Node): TS.Symbol | undefined {
    return this.resolved(this.checker.getSymbolAtLocation(name));
  }

  /** The value that a name in an expression stands for. In `{ a }`, that is the variable and not the key. */
  valueNamed(name: TS.Node): TS.Symbol | undefined {
    return ts.isShorthandPropertyAssignment(name.parent)
      ? this.resolved(this.checker.getShorthandAssignmentValueSymbol(name.parent))
      : this.symbolOf(name);
  }

  symbolDeclaredBy(node: TS.DeclarationStatement): TS.Symbol {
    const name = node.name ?? ts.getModifiers(node as TS.ClassDeclaration)!.at(-1)!;
    return this.checker.getExportSymbolOfSymbol(this.symbolOf(name)!);
  }

  resolved(found: TS.Symbol | undefined): TS.Symbol | undefined {
    const symbol =
      found && found.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(found) : found;
    return symbol?.declarations?.length ? symbol : undefined;
  }
}

let cacheCount = 0;

/** A cache that lasts as long as a session. */
export function perSession<K, V>(
  compute: (session: Session, key: K) => V,
): (session: Session, key: K) => V {
  const slot = cacheCount++;
  return (session, key) => {
    const cache = session.caches[slot] as Map<K, V>;
    let value = cache.get(key);
    if (value === undefined && !cache.has(key)) cache.set(key, (value = compute(session, key)));
    return value as V;
  };
}
