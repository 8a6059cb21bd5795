import type { Problem } from "../model/problem.js";
import { docOf, type Doc } from "./docs.js";
import { ts, type TS } from "./ts.js";

/** How much of a project is loaded: its own modules, its packages too, or also the DOM library. */
export const REACH = { own: 0, packages: 1, everything: 2 } as const;

export type Reach = (typeof REACH)[keyof typeof REACH];

/** The state of one reading of one program. */
export class Session {
  readonly program: TS.Program;
  readonly checker: TS.TypeChecker;
  readonly problems: Problem[] = [];
  /** Types that the checker gave up on. An unresolved name or a syntax error explains them better, where there is one. */
  readonly unresolved: Problem[] = [];
  foundCause = false;
  /** What is being read, for problems found on the way. */
  path = "";
  /** The least that must be loaded for this reading to equal that of a full load. */
  needs: Reach = REACH.own;

  readonly #lineComments: boolean;
  readonly #reported = new Set<string>();
  readonly #parsedFiles = new Set<TS.SourceFile>();
  readonly #reach: Reach;
  readonly #interned = new Map<string, number>();

  constructor(program: TS.Program, reach: Reach, lineComments: boolean) {
    this.program = program;
    this.checker = program.getTypeChecker();
    this.#reach = reach;
    this.#lineComments = lineComments;
  }

  /** A short stand-in for a long cache key. */
  readonly intern = (text: string): number => {
    if (!this.#interned.has(text)) this.#interned.set(text, this.#interned.size);
    return this.#interned.get(text)!;
  };

  report(problem: Problem): void {
    const key = `${problem.at?.file}:${problem.at?.offset}:${problem.message}`;
    if (this.#reported.has(key)) return;
    this.#reported.add(key);
    this.problems.push({ path: this.path || undefined, ...problem });
  }

  allProblems(): Problem[] {
    return this.foundCause ? this.problems : [...this.problems, ...this.unresolved];
  }

  need(reach: Reach): void {
    if (reach > this.needs) this.needs = reach;
  }

  /** Something is missing that a wider load may have. */
  needMore(): void {
    this.need(Math.min(this.#reach + 1, REACH.everything) as Reach);
  }

  /** The docs of a node that is being read; their faults are reported. */
  docsOf(node: TS.Node): Doc[] {
    const doc = this.peekDoc(node);
    if (!doc) return [];
    for (const fault of doc.faults) this.report(fault);
    return [doc];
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
        message: `Syntax error: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`,
        fix: "Correct it; types are not read from a file that does not parse.",
      });
    }
  }

  /** What a name stands for, through imports; `undefined` where that is unresolved. */
  symbolOf(name: TS.Node): TS.Symbol | undefined {
    return this.resolved(this.checker.getSymbolAtLocation(name));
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

/** A cache that lasts as long as a session. */
export function perSession<K, V>(
  compute: (session: Session, key: K) => V,
): (session: Session, key: K) => V {
  const caches = new WeakMap<Session, Map<K, V>>();
  return (session, key) => {
    const cache = caches.get(session) ?? caches.set(session, new Map()).get(session)!;
    if (!cache.has(key)) cache.set(key, compute(session, key));
    return cache.get(key) as V;
  };
}
