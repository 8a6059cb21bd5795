// Decides whether a lesser load gives the same result as the full one. It lacks globals and most members of
// library types, so it serves only for syntax that is known never to look at those. Any syntax
// that is not listed here gets the full load.
import { isGlobal, referenceName } from "../compiler/syntax.js";
import { perSession, type Session } from "../session.js";
import { findNode, isForeign, isLib, ts, type TS } from "../compiler/ts.js";

const { SyntaxKind: Kind } = ts;

/** Nodes that mean nothing more than their children put together. */
const COMPOSITE = new Set([
  Kind.InterfaceDeclaration,
  Kind.ClassDeclaration,
  Kind.TypeAliasDeclaration,
  Kind.EnumDeclaration,
  Kind.HeritageClause,
  Kind.TypeLiteral,
  Kind.PropertySignature,
  Kind.IndexSignature,
  Kind.MethodSignature,
  Kind.FunctionType,
  Kind.UnionType,
  Kind.IntersectionType,
  Kind.ParenthesizedType,
  Kind.ArrayType,
  Kind.TupleType,
  Kind.NamedTupleMember,
  Kind.OptionalType,
  Kind.RestType,
  Kind.TemplateLiteralType,
  Kind.TemplateLiteralTypeSpan,
]);

/** Library types that are recognised by name, whatever members they have. */
const BY_NAME = /^(?:(?:Readonly)?(?:Array|Set|Map)|Date|Uint8Array|URL|Promise|Record)$/;

/** Library types that go over the keys of their first argument. */
const OVER_KEYS = /^(?:Partial|Required|Readonly|Pick|Omit)$/;

/** `unknown`: a name may be from a package, which the light load lacks. */
export type Plainness = "plain" | "unknown" | "not plain";

/** Of these declarations, and all that they name. */
export function plainness(
  session: Session,
  declarations: TS.Node[],
  hasPackages: boolean,
): Plainness {
  const pending = new Set(declarations);

  function isPlainReference(node: TS.Node, name: TS.Node): boolean {
    const symbol = session.symbolOf(name);
    if (!symbol) return false;
    const args = (node as TS.TypeReferenceNode).typeArguments ?? [];
    if (symbol.declarations!.some(isLib)) {
      const isKnown = OVER_KEYS.test(symbol.name)
        ? hasOwnKeys(session, node)
        : BY_NAME.test(symbol.name);
      return isKnown && args.every(isPlain);
    }
    for (const it of symbol.declarations!) {
      const isOtherMeaning = ts.isVariableDeclaration(it) && !ts.isTypeQueryNode(node);
      if (!isOtherMeaning) pending.add(ts.isEnumMember(it) ? it.parent : it);
    }
    return args.every(isPlain);
  }

  function isPlain(node: TS.Node): boolean {
    if (ts.isToken(node) || ts.isLiteralTypeNode(node)) return true;
    if (COMPOSITE.has(node.kind)) return !ts.forEachChild(node, (child) => !isPlain(child));
    if (ts.isExpressionWithTypeArguments(node) && !hasOwnKeys(session, node)) return false;
    const name = referenceName(node);
    if (name) return isPlainReference(node, name);
    if (ts.isTypeOperatorNode(node)) {
      const isKeyof = node.operator === Kind.KeyOfKeyword;
      return (!isKeyof || hasOwnKeys(session, node.type)) && isPlain(node.type);
    }
    if (ts.isIndexedAccessTypeNode(node)) {
      const { objectType, indexType } = node;
      const isOwn = indexType.kind === Kind.NumberKeyword || hasOwnKeys(session, objectType);
      return isOwn && isPlain(objectType) && isPlain(indexType);
    }
    if (ts.isTypeParameterDeclaration(node)) {
      const isKeyword = !node.constraint || ts.isToken(node.constraint);
      return isKeyword && (!node.default || isPlain(node.default));
    }
    if (ts.isEnumMember(node)) return !node.initializer || isLiteral(node.initializer);
    if (ts.isParameter(node) || ts.isPropertyDeclaration(node))
      return !!node.type && !ts.isComputedPropertyName(node.name) && isPlain(node.type);
    if (ts.isFunctionDeclaration(node) || ts.isArrowFunction(node))
      return !!node.type && isPlain(node.type) && node.parameters.every(isPlain);
    if (ts.isVariableStatement(node)) return node.declarationList.declarations.every(isPlain);
    if (!ts.isVariableDeclaration(node) || node.type || !node.initializer) return false;
    return isConstLiteral(node.initializer) || isPlainArrow(node.initializer);
  }

  const isPlainArrow = (node: TS.Node): boolean => ts.isArrowFunction(node) && isPlain(node);

  for (const node of pending) {
    if (!hasPackages && isForeign(node)) return "unknown";
    if (!isInModule(node) || !isPlain(node))
      return !hasPackages && hasUnresolvedName(session, node) ? "unknown" : "not plain";
  }
  return "plain";
}

/** Anything else may merge with declarations that are not loaded. */
function isInModule(node: TS.Node): boolean {
  return ts.isExternalModule(node.getSourceFile()) && !isGlobal(node);
}

function hasUnresolvedName(session: Session, declaration: TS.Node): boolean {
  return !!findNode(declaration, (node) => {
    const name = referenceName(node);
    return !!name && !session.symbolOf(name);
  });
}

/** An object type with no keys from the library. Its base types are asked about when they are reached. */
function hasOwnKeys(session: Session, node: TS.Node | undefined): boolean {
  if (!node) return false;
  if (ts.isTypeLiteralNode(node)) return true;
  if (ts.isParenthesizedTypeNode(node)) return hasOwnKeys(session, node.type);
  if (ts.isIntersectionTypeNode(node) || ts.isUnionTypeNode(node))
    return node.types.every((it) => hasOwnKeys(session, it));
  const name = referenceName(node);
  const symbol = name && session.symbolOf(name);
  if (!symbol) return false;
  if (ts.isTypeQueryNode(node)) {
    const { initializer } = (symbol.valueDeclaration ?? {}) as Partial<TS.VariableDeclaration>;
    if (!initializer) return !!(symbol.flags & ts.SymbolFlags.Enum);
    return ts.isAsExpression(initializer) && ts.isObjectLiteralExpression(initializer.expression);
  }
  if (symbol.declarations!.some(isLib)) {
    const [first] = (node as TS.TypeReferenceNode).typeArguments ?? [];
    return symbol.name === "Record" || (OVER_KEYS.test(symbol.name) && hasOwnKeys(session, first));
  }
  if (symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class)) return true;
  const known = aliasesWithOwnKeys(session, undefined);
  if (!known.has(symbol)) {
    // An alias may name itself.
    known.set(symbol, false);
    const alias = symbol.declarations!.find(ts.isTypeAliasDeclaration);
    known.set(symbol, hasOwnKeys(session, alias?.type));
  }
  return known.get(symbol)!;
}

const aliasesWithOwnKeys = perSession(() => new Map<TS.Symbol, boolean>());

function isConstLiteral(node: TS.Expression): boolean {
  if (ts.isAsExpression(node))
    return ts.isConstTypeReference(node.type) && isLiteral(node.expression);
  return ts.isStringLiteralLike(node) || ts.isNumericLiteral(node);
}

const LITERAL = new Set([
  Kind.ArrayLiteralExpression,
  Kind.ObjectLiteralExpression,
  Kind.PropertyAssignment,
  Kind.PrefixUnaryExpression,
  Kind.StringLiteral,
  Kind.NoSubstitutionTemplateLiteral,
  Kind.NumericLiteral,
  Kind.TrueKeyword,
  Kind.FalseKeyword,
  Kind.NullKeyword,
]);

function isLiteral(value: TS.Node): boolean {
  const isKey = (node: TS.Node): boolean =>
    ts.isIdentifier(node) && ts.isPropertyAssignment(node.parent) && node.parent.name === node;
  return !findNode(value, (node) => !LITERAL.has(node.kind) && !isKey(node));
}
