// Questions about declarations as they are written, which need no checker.
import { ts, type TS } from "./ts.js";

/** The name in a node that refers to a declaration. */
export function referenceName(node: TS.Node): TS.Node | undefined {
  if (ts.isTypeReferenceNode(node))
    return ts.isConstTypeReference(node) ? undefined : node.typeName;
  if (ts.isExpressionWithTypeArguments(node)) return node.expression;
  if (ts.isImportTypeNode(node))
    return node.qualifier ?? (node.argument as TS.LiteralTypeNode).literal;
  return ts.isTypeQueryNode(node) ? node.exprName : undefined;
}

export function basesOf(declaration: TS.Node): TS.ExpressionWithTypeArguments[] {
  if (!ts.isInterfaceDeclaration(declaration) && !ts.isClassLike(declaration)) return [];
  return (
    declaration.heritageClauses
      ?.filter((it) => it.token === ts.SyntaxKind.ExtendsKeyword)
      .flatMap((it) => it.types) ?? []
  );
}

export function isGlobal(node: TS.Node): boolean {
  const scope = ts.findAncestor(
    node,
    (it) =>
      ts.isModuleDeclaration(it) &&
      (ts.isStringLiteral(it.name) || !!(it.flags & ts.NodeFlags.GlobalAugmentation)),
  ) as TS.ModuleDeclaration | undefined;
  return scope ? !ts.isStringLiteral(scope.name) : !ts.isExternalModule(node.getSourceFile());
}

type TypeDeclaration =
  TS.InterfaceDeclaration | TS.TypeAliasDeclaration | TS.ClassDeclaration | TS.EnumDeclaration;

export function isTypeDeclaration(node: TS.Node): node is TypeDeclaration {
  return (
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isClassDeclaration(node) ||
    ts.isEnumDeclaration(node)
  );
}

/** Those of a file, and of the namespaces in it. */
export function statementsOf(node: TS.Node | undefined): TS.Statement[] {
  if (node && ts.isModuleDeclaration(node)) return statementsOf(node.body);
  if (!node || !(ts.isSourceFile(node) || ts.isModuleBlock(node))) return [];
  return node.statements.flatMap((it) => (ts.isModuleDeclaration(it) ? statementsOf(it) : [it]));
}
