// An unresolved name makes the checker answer `any`, or quietly leave out a base type's fields.
// So every name that a type depends on is looked up before the checker's answer is used.
import { perSession, type Session } from "../session.js";
import { checkTagPlacement } from "./check-tag-placement.js";
import { basesOf, isTypeDeclaration, referenceName } from "../compiler/syntax.js";
import { isForeign, isLib, sourceAt, sourceOf, ts, type TS } from "../compiler/ts.js";

const visitedIn = perSession(() => new Set<TS.Symbol>());

/** Checks the names in a written type, and in the aliases and base types that it names. */
export function checkNames(session: Session, root: TS.Node): void {
  session.read.add(root);
  if (ts.isToken(root)) return;
  const visited = visitedIn(session, undefined);
  const pending = [root];
  const named: TS.Symbol[] = [];

  function visit(node: TS.Node, inCondition: boolean): void {
    // Fields are checked when they are read, so one that `Omit` leaves out does not matter.
    if (ts.isTypeLiteralNode(node) && !inCondition) return checkComputedKeys(session, node.members);
    if (ts.isParameter(node) && !inCondition) return;
    if (ts.isPropertySignature(node) && node.type) session.read.add(node.type);
    const name = referenceName(node);
    const symbol = name && session.symbolOf(name);
    // `globalThis` is the one name that has no declaration.
    if (name && !symbol && name.end > name.pos && name.getText() !== "globalThis")
      reportUnresolved(session, name);
    if (symbol && (ts.isTypeQueryNode(node) || (ts.isImportTypeNode(node) && node.isTypeOf)))
      checkValue(session, symbol);
    else if (symbol && !visited.has(symbol)) {
      visited.add(symbol);
      named.push(symbol);
      pending.push(...dependenciesOf(session, symbol));
    }
    ts.forEachChild(node, (child) =>
      visit(child, inCondition || (ts.isConditionalTypeNode(node) && child === node.extendsType)),
    );
  }

  for (const node of pending) visit(node, false);
  for (const symbol of named.toReversed()) resolveInherited(session, symbol);
}

/**
 * Asked for the end of a long chain of `extends Omit<…>`, the checker passes its depth limit and
 * answers `any`. `tsc` does not, as it meets the links first to last; so they are resolved that way here.
 */
function resolveInherited({ checker }: Session, symbol: TS.Symbol): void {
  const hasGenericBase = symbol.declarations!.some(
    (it) => !isLib(it) && basesOf(it).some((base) => base.typeArguments),
  );
  if (hasGenericBase) checker.getDeclaredTypeOfSymbol(symbol).getProperties();
}

/** Checks a type's declarations, and the names that they use. */
export function checkSymbol(session: Session, symbol: TS.Symbol): void {
  const visited = visitedIn(session, undefined);
  if (visited.has(symbol)) return;
  visited.add(symbol);
  for (const node of dependenciesOf(session, symbol)) checkNames(session, node);
}

function dependenciesOf(session: Session, symbol: TS.Symbol): TS.Node[] {
  const declarations = symbol.declarations ?? [];
  if (symbol.flags & ts.SymbolFlags.TypeParameter || declarations.some(isLib)) return [];
  return declarations.flatMap((declaration) => {
    session.checkSyntax(declaration.getSourceFile());
    checkEncoding(session, declaration);
    if (!ts.isModuleDeclaration(declaration) && !ts.isSourceFile(declaration))
      checkTagPlacement(session, declaration);
    if (isTypeDeclaration(declaration)) session.read.add(declaration);
    const defaults = ts
      .getEffectiveTypeParameterDeclarations(declaration as TS.InterfaceDeclaration)
      .flatMap((it) => it.default ?? []);
    if (ts.isTypeAliasDeclaration(declaration)) return [declaration.type, ...defaults];
    if (ts.isInterfaceDeclaration(declaration) || ts.isClassLike(declaration))
      checkComputedKeys(session, declaration.members);
    return [...basesOf(declaration), ...defaults];
  });
}

/** Bytes that are not UTF-8 arrive as U+FFFD, and would go into literals and descriptions as that. */
export function checkEncoding(session: Session, declaration: TS.Node): void {
  const file = declaration.getSourceFile();
  if (!hasInvalidBytes(session, file) || isForeign(file)) return;
  const start = session.peekDoc(declaration)?.description?.includes("\uFFFD")
    ? declaration.pos
    : declaration.getStart();
  const offset = file.text.indexOf("\uFFFD", start);
  if (offset < 0 || offset >= declaration.end) return;
  session.report({
    at: sourceAt(file, offset),
    code: "syntax",
    message: "This character is not valid UTF-8.",
    fix: "Save the file as UTF-8.",
  });
}

const hasInvalidBytes = perSession((_: Session, file: TS.SourceFile) =>
  file.text.includes("\uFFFD"),
);

function checkComputedKeys(
  session: Session,
  members: readonly (TS.TypeElement | TS.ClassElement)[],
): void {
  for (const { name } of members) {
    if (!name || !ts.isComputedPropertyName(name)) continue;
    const { flags } = session.checker.getTypeAtLocation(name.expression);
    if (flags & ts.TypeFlags.Any) reportUnresolved(session, name.expression);
  }
}

/** Checks the annotation of a value, or else the expression that its type is inferred from. */
function checkValue(session: Session, symbol: TS.Symbol): void {
  if (symbol.flags & ts.SymbolFlags.Enum) return checkSymbol(session, symbol);
  for (const declaration of symbol.declarations ?? []) {
    if (isForeign(declaration)) continue;
    session.checkSyntax(declaration.getSourceFile());
    checkEncoding(session, declaration);
    const { type, initializer } = declaration as Partial<TS.VariableDeclaration>;
    if (session.read.has((type ?? initializer)!)) continue;
    if (type) checkNames(session, type);
    else if (initializer) noteInferred(session, initializer);
  }
}

/** Notes an expression as read, with the unannotated constants that it is made from. */
function noteInferred(session: Session, root: TS.Expression): void {
  const pending = new Set([root]);
  function visit(node: TS.Node): void {
    const source = ts.isIdentifier(node) ? session.valueNamed(node)?.valueDeclaration : undefined;
    if (source && ts.isVariableDeclaration(source) && !source.type && source.initializer)
      pending.add(source.initializer);
    if (!ts.isFunctionLike(node)) ts.forEachChild(node, visit);
  }
  for (const node of pending) {
    if (!session.read.has(node)) visit(node);
    session.read.add(node);
  }
}

function reportUnresolved(session: Session, name: TS.Node): void {
  session.foundCause = true;
  let first = name;
  while (ts.isQualifiedName(first) || ts.isPropertyAccessExpression(first))
    first = first.getChildAt(0);
  const declaration = session.checker.getSymbolAtLocation(first)?.declarations?.[0];
  const specifier = ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier;
  const from = specifier?.getText();
  if (from && session.isOutput(from.slice(1, -1), specifier!.getSourceFile().fileName))
    return session.report({
      at: sourceOf(name),
      code: "not-found",
      message: `${name.getText()} is imported from ${from}, the generated output. Types are not read from there, as the output is made from them.`,
      fix: "Import it from the file that declares it.",
    });
  session.report({
    at: sourceOf(name),
    code: "not-found",
    message: `The name ${name.getText()} cannot be resolved${from ? `; it is imported from ${from}` : ""}.`,
    fix: from
      ? "Install the package or its types, or correct the import."
      : "Declare it, or import it.",
  });
}
