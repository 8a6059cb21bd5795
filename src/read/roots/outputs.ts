// Reads one output type.
import type { Source } from "../../diagnostics/problem.js";
import {
  TARGET_NAMES,
  isNever,
  membersOf,
  type Declared,
  type Export,
  type Shape,
  type Target,
} from "../../model/shape.js";
import { fillContainers, USUAL_RULES } from "../shapes/containers.js";
import type { Doc } from "../comments/docs.js";
import { exportOf, exportPathOf } from "./exports.js";
import { followSymbol } from "../trace/follow.js";
import { checkSymbol } from "../trace/check-names.js";
import type { Loader } from "../project/loader.js";
import type { Session } from "../session.js";
import { describe } from "../shapes/members.js";
import { readShape } from "../shapes/shapes.js";
import { isGlobal, isTypeDeclaration } from "../compiler/syntax.js";
import { instanceWithDefaults } from "../compiler/internals.js";
import { isForeign, sourceOf, ts, type TS } from "../compiler/ts.js";

export interface Wanted {
  symbol: TS.Symbol;
  /** The file that has its tag. */
  taggedIn?: string;
  /** Where a `--type` was found, when that is not where it is declared. */
  via?: { file: TS.SourceFile; path: string[] };
}

export function readOutput(
  session: Session,
  loader: Loader,
  { symbol, via }: Wanted,
): Declared | undefined {
  const declarations = symbol.declarations!.filter(isTypeDeclaration);
  const node = declarations[0]!;
  const at = sourceOf(node);
  const path = via?.path ?? exportPathOf(session, node, symbol);
  const name = path && path.at(-1) !== "default" ? path.at(-1)! : (node.name?.text ?? "default");
  session.path = name;
  const docs = declarations.flatMap((it) => session.docsOf(it));
  checkSymbol(session, symbol);

  if (!path)
    session.report({
      at,
      code: "not-exported",
      message: `${name} is not exported, so generated code cannot import it.`,
      fix: "Export it.",
    });
  if (!ts.isEnumDeclaration(node) && node.typeParameters?.some((it) => !it.default)) {
    const fix = `Tag an alias that gives its arguments: /** @structured */ export type My${name} = ${name}<string>.`;
    session.report({
      at,
      code: "generic",
      message: `${name} is generic, so it has no single schema.`,
      fix,
    });
    return undefined;
  }
  const origins = followSymbol(session, symbol, []) ?? [];
  const { shape } = readShape(session, instanceOf(session, symbol, node), origins, {
    path: name,
    node,
    parent: undefined,
    rules: { ...USUAL_RULES, dataOnly: docs.some((doc) => doc.dataOnly) },
  });
  if (!fillContainers(session)) return undefined;
  session.path = name;
  if (isNever(shape)) {
    session.report({
      at,
      code: "empty-type",
      message: `No value fits ${name}: it is never.`,
      fix: "Correct the type.",
    });
    return undefined;
  }
  const exported: Export = exportOf(loader, via?.file ?? node, path ?? [name]);
  const exportName = docs.find((doc) => doc.exportAs)?.exportAs?.argument ?? name;
  const structured = docs.find((doc) => doc.structured)?.structured;
  const wireName = wireNameOf(session, structured, exportName, at);
  return {
    name: exportName,
    wireName,
    description: describe(docs) ?? descriptionOf(shape),
    shape,
    at,
    export: exported,
    targets: targetsOf(session, docs),
  };
}

/** A generic type whose parameters all have defaults stands for its instance with those. */
function instanceOf({ checker }: Session, symbol: TS.Symbol, node: TS.Node): TS.Type {
  const declaration = node as TS.InterfaceDeclaration;
  return declaration.typeParameters
    ? instanceWithDefaults(checker, declaration)
    : checker.getDeclaredTypeOfSymbol(symbol);
}

function descriptionOf(shape: Shape): string | undefined {
  const [only, ...others] = membersOf(shape);
  return (
    shape.description ?? (only?.kind === "ref" && !others.length ? only.to.description : undefined)
  );
}

export function wireNameOf(
  session: Session,
  tag: Doc["structured"],
  name: string,
  at: Source,
  tagName = "structured",
): string {
  const wireName = tag?.argument || name;
  if (!/^[\w-]{1,64}$/.test(wireName)) {
    session.report({
      at: tag?.argument ? tag.at : at,
      code: "name",
      message: `${JSON.stringify(wireName)} cannot be sent as a name: providers take 1 to 64 ASCII letters, digits, _ and -.`,
      fix: `Name it with @${tagName} my_name. A description goes before the tag, or on the next line.`,
    });
  }
  return wireName;
}

export function targetsOf(session: Session, docs: Doc[]): Target[] | undefined {
  const tag = docs.find((doc) => doc.targets)?.targets;
  if (!tag) return undefined;
  const names = [...new Set(tag.argument.split(/[\s,]+/).filter(Boolean))] as Target[];
  if (names.length && names.every((it) => TARGET_NAMES.includes(it))) return names;
  session.report({
    at: tag.at,
    code: "tag",
    message: `@targets needs a list of ${TARGET_NAMES.join(", ")}.`,
    fix: "Correct the list.",
  });
  return undefined;
}

/** The distinct types that `--type name` may mean. */
export function typesNamed(session: Session, name: string, files: TS.SourceFile[]): Wanted[] {
  const path = name.split(".");
  const member = (scope: TS.Symbol | undefined, key: string): TS.Symbol | undefined =>
    scope &&
    session.resolved(session.checker.getExportsOfModule(scope).find((it) => it.name === key));
  const found = new Map<TS.Symbol, Wanted>();
  for (const file of files) {
    session.checkSyntax(file);
    const module = session.symbolOf(file);
    const global = module
      ? undefined
      : session.checker.resolveName(
          path[0]!,
          file,
          ts.SymbolFlags.Type | ts.SymbolFlags.Namespace,
          false,
        );
    const fallback = member(module, "default");
    const isDefault = fallback?.declarations!.some(
      (it) => ts.getNameOfDeclaration(it)?.getText() === name,
    );
    const symbol = module
      ? (path.reduce(member, module) ?? (isDefault ? fallback : undefined))
      : path.slice(1).reduce(member, global);
    const declaration = symbol?.declarations?.find(isTypeDeclaration);
    if (module && !symbol && file.statements.some(ts.isExportDeclaration))
      session.needsFullLoad = true;
    if (!symbol || !declaration || found.has(symbol) || (!module && !isGlobal(declaration)))
      continue;
    const isImportable =
      !isForeign(declaration) && exportPathOf(session, declaration, symbol)?.at(-1) === path.at(-1);
    found.set(
      symbol,
      isImportable || !module || symbol === fallback ? { symbol } : { symbol, via: { file, path } },
    );
  }
  return [...found.values()];
}
