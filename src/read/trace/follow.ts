// Resolves a written type to its origins: through unions, aliases, type parameters and operators.
import { settled } from "./checked-scope.js";
import { followConditional } from "./conditional.js";
import { withoutDescription, withoutFieldTags } from "../comments/docs.js";
import { intersect } from "./intersect.js";
import { lookUp } from "./indexed-access.js";
import { keysOf } from "./fields.js";
import { possibleKeys } from "./possible-keys.js";
import { referenceName } from "../compiler/syntax.js";
import {
  asUncertain,
  bind,
  mapDocs,
  NO_SCOPE,
  once,
  untraceable,
  originOf,
  typeOfOrigin,
  withDocs,
  withType,
  type Origin,
  type Scope,
  type Expansion,
  type WrittenType,
} from "./origin.js";
import { inStableOrder } from "./stable-order.js";
import { withRivals } from "./twins.js";
import { perSession, type Session } from "../session.js";
import { constraintsIn } from "./hidden-constraints.js";
import { findNode, idOf, isLib, ts, type TS } from "../compiler/ts.js";
import { alternativesOf, builtinName, PRIMITIVE } from "../compiler/questions.js";

const START: Expansion = { aliases: [], inUndecidedBranch: false };
const MAX_ALIASES = 60;

/** What a container holds is followed only when it is read, so a helper may call itself there once more. */
const deferred = (expansion: Expansion): Expansion =>
  expansion.inUndecidedBranch ? { ...expansion, inUndecidedBranch: false } : expansion;

export function written(
  session: Session,
  node: TS.Node,
  scope: Scope,
  expansion: Expansion = START,
  how = follow,
): WrittenType {
  return {
    origins: once(() => how(session, node, scope, expansion)),
    hiddenConstraints: once(() => constraintsIn(session, node, scope)),
    node,
    scope,
  };
}

/** A type argument, tuple element or the like, which may have a comment of its own. */
export const writtenWithComment: typeof written = (session, node, scope, expansion) =>
  written(session, node, scope, expansion, followCommented);

export function followCommented(
  session: Session,
  node: TS.Node,
  scope: Scope,
  expansion: Expansion = START,
): Origin[] {
  const origins = follow(session, node, scope, expansion);
  return ts.isUnionTypeNode(node) ? origins : withDocs(origins, session.docsOf(node));
}

const isGeneric = perSession((session: Session, root: TS.Node): boolean => {
  const isOuterParameter = (node: TS.Node): boolean => {
    if (node.kind === ts.SyntaxKind.ThisType) return true;
    const symbol = ts.isTypeReferenceNode(node) ? session.symbolOf(node.typeName) : undefined;
    if (!symbol || !(symbol.flags & ts.SymbolFlags.TypeParameter)) return false;
    const owner = symbol.declarations![0]!.parent;
    return !ts.findAncestor(
      ts.isInferTypeNode(owner) ? ts.findAncestor(owner, ts.isConditionalTypeNode) : owner,
      (it) => it === root,
    );
  };
  return !!findNode(root, isOuterParameter);
});

function checkedType(session: Session, node: TS.Node, scope: Scope): TS.Type | undefined {
  if (scope !== NO_SCOPE && isGeneric(session, node)) return undefined;
  const { checker } = session;
  return ts.isExpressionWithTypeArguments(node)
    ? checker.getTypeAtLocation(node)
    : checker.getTypeFromTypeNode(node as TS.TypeNode);
}

const keywordOrigins = perSession((_: Session, type: TS.Type) =>
  alternativesOf(type).map((it) => originOf({ type: it })),
);

export function follow(
  session: Session,
  node: TS.Node,
  outerScope: Scope,
  expansion: Expansion = START,
): Origin[] {
  if ((ts.isToken(node) && node.kind !== ts.SyntaxKind.ThisType) || ts.isLiteralTypeNode(node)) {
    return keywordOrigins(session, session.checker.getTypeFromTypeNode(node as TS.TypeNode));
  }
  if (ts.isParenthesizedTypeNode(node))
    return followCommented(session, node.type, outerScope, expansion);
  if (ts.isUnionTypeNode(node)) {
    return node.types
      .flatMap((it) => followCommented(session, it, outerScope, expansion))
      .map((it) => (it.unionName ? { ...it, unionName: undefined } : it));
  }
  const type = checkedType(session, node, outerScope);
  const scope = type ? NO_SCOPE : outerScope;
  const origins = followOperator(session, node, scope, expansion);
  if (origins) return type ? withCheckedType(session, origins, type) : origins;
  const hiddenConstraints = constraintsIn(session, node, scope);
  const symbol = ts.isTypeQueryNode(node) ? session.symbolOf(node.exprName) : undefined;
  if (!type) return untraceable(hiddenConstraints).origins();
  return inStableOrder(session, type).map((it) =>
    originOf({ type: it, hiddenConstraints, symbol }),
  );
}

/** Gives a single origin the type that the checker has for the whole. */
export function withCheckedType(session: Session, origins: Origin[], type: TS.Type): Origin[] {
  const [only] = origins;
  if (!only || origins.length > 1 || only.parts.length > 1 || only.parts[0]!.type === type)
    return origins;
  if (!type.isUnion()) return [{ ...only, parts: [withType(only.parts[0]!, type)] }];
  return only.parts[0]!.hiddenConstraints
    ? inStableOrder(session, type).map((it) => ({
        ...only,
        parts: [withType(only.parts[0]!, it)],
      }))
    : origins;
}

function followOperator(
  session: Session,
  node: TS.Node,
  scope: Scope,
  expansion: Expansion,
): Origin[] | undefined {
  if (ts.isArrayTypeNode(node))
    return [
      originOf({ node, args: [written(session, node.elementType, scope, deferred(expansion))] }),
    ];
  if (ts.isTupleTypeNode(node) || ts.isTypeLiteralNode(node) || ts.isFunctionTypeNode(node))
    return [originOf({ node, scope, expansion })];
  if (ts.isMappedTypeNode(node)) return followMapped(session, node, scope);
  if (ts.isConditionalTypeNode(node)) return followConditional(session, node, scope, expansion);
  if (ts.isIntersectionTypeNode(node)) {
    return intersect(
      session,
      node.types.map((it) => followCommented(session, it, scope, expansion)),
    );
  }
  if (ts.isIndexedAccessTypeNode(node)) return followIndex(session, node, scope, expansion);
  if (ts.isTypeOperatorNode(node)) {
    const operand = follow(session, node.type, scope, expansion);
    return node.operator === ts.SyntaxKind.KeyOfKeyword ? followKeyof(session, operand) : operand;
  }
  const name = referenceName(node);
  const symbol = name && session.symbolOf(name);
  if (!symbol) return undefined;
  if (ts.isTypeQueryNode(node)) {
    const { type } = (symbol.valueDeclaration ?? {}) as Partial<TS.VariableDeclaration>;
    if (
      !type ||
      symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Method) ||
      expansion.aliases.includes(type)
    )
      return undefined;
    const otherParameters = untraceable(constraintsIn(session, node, scope));
    const origins = follow(
      session,
      type,
      { bindings: new Map(), otherParameters },
      { ...expansion, aliases: [...expansion.aliases, type] },
    );
    const docs =
      symbol.flags & ts.SymbolFlags.Property ? session.docsOf(symbol.valueDeclaration!) : [];
    return withDocs(origins, docs.map(withoutFieldTags));
  }
  if (symbol.flags & ts.SymbolFlags.TypeParameter)
    return (scope.bindings.get(symbol) ?? scope.otherParameters)?.origins();
  const inArguments = symbol.flags & ts.SymbolFlags.Interface ? deferred(expansion) : expansion;
  const args =
    (node as TS.TypeReferenceNode).typeArguments?.map((it) =>
      writtenWithComment(session, it, scope, inArguments),
    ) ?? [];
  return followSymbol(session, symbol, args, expansion);
}

export function followSymbol(
  session: Session,
  symbol: TS.Symbol,
  args: WrittenType[],
  expansion: Expansion = START,
): Origin[] | undefined {
  if (symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class))
    return [originOf({ symbol, args })];
  if (symbol.flags & (ts.SymbolFlags.Enum | ts.SymbolFlags.EnumMember))
    return followEnum(session, symbol);
  const alias = symbol.declarations?.find(ts.isTypeAliasDeclaration);
  if (!alias) return undefined;
  if (alias.type.kind === ts.SyntaxKind.IntrinsicKeyword)
    return symbol.name === "NoInfer" ? args[0]?.origins() : undefined;
  if (symbol.name === "Awaited" && isLib(alias)) return args[0] && awaited(args[0].origins());
  if (
    expansion.aliases.length > MAX_ALIASES ||
    (expansion.inUndecidedBranch && expansion.aliases.includes(alias))
  )
    return undefined;
  if (!alias.typeParameters) return plainAlias(session, alias)();
  const inner = { ...expansion, aliases: [...expansion.aliases, alias] };
  return withRivals(followAlias(session, alias, scopeOf(session, alias, args), inner), args);
}

/** The library's own definition infers through `then`, which cannot be followed. */
export function awaited(origins: Origin[]): Origin[] {
  return origins.flatMap((origin) => {
    const { symbol, args } = origin.parts[0]!;
    return /^Promise(?:Like)?$/.test(builtinName(symbol) ?? "") && args?.[0]
      ? awaited(args[0].origins())
      : [origin];
  });
}

const plainAlias = perSession((session: Session, alias: TS.TypeAliasDeclaration) => {
  let origins: Origin[] | undefined;
  let started = false;
  return (): Origin[] | undefined => {
    if (started) return origins;
    started = true;
    return (origins = followAlias(session, alias, NO_SCOPE, START));
  };
});

function followAlias(
  session: Session,
  alias: TS.TypeAliasDeclaration,
  scope: Scope,
  expansion: Expansion,
): Origin[] {
  const origins = followCommented(session, alias.type, scope, expansion);
  // The comment on a helper such as `DeepPartial` is about the helper, not about the data.
  const isHelper = alias.typeParameters && !ts.isTypeLiteralNode(alias.type);
  const docs = isHelper ? session.docsOf(alias).map(withoutDescription) : session.docsOf(alias);
  const name = isHelper ? undefined : alias.name.text;
  const [only] = origins;
  if (!only || origins.length > 1)
    return withDocs(origins, docs).map((it) => (name ? { ...it, unionName: name } : it));
  const isNamedAlready =
    only.name ?? (only.parts.length === 1 && only.parts[0]!.symbol && !only.parts[0]!.args?.length);
  if (isNamedAlready) return withDocs(origins, docs);
  return [{ ...only, docs: [...docs, ...only.docs], own: [...docs, ...(only.own ?? [])], name }];
}

function followEnum(session: Session, symbol: TS.Symbol): Origin[] {
  const declarations = symbol.declarations!.filter(ts.isEnumDeclaration);
  const docs = declarations.flatMap((it) => session.docsOf(it));
  const unionName = declarations.length ? symbol.name : undefined;
  return inStableOrder(session, session.checker.getDeclaredTypeOfSymbol(symbol)).map((type) => ({
    parts: [{ type }],
    docs,
    unionName,
  }));
}

/** Binds a declaration's type parameters. */
export function scopeOf(session: Session, declaration: TS.Declaration, args: WrittenType[]): Scope {
  const parameters = (declaration as TS.InterfaceDeclaration).typeParameters ?? [];
  let scope: Scope = { bindings: new Map() };
  parameters.forEach((parameter, i) => {
    const argument = args[i] ?? (parameter.default && written(session, parameter.default, scope));
    if (argument) scope = bind(scope, session.symbolOf(parameter.name)!, argument);
  });
  return scope;
}

/** Calls `each` once for every alternative of a type parameter, as distributive types do, or every group of them. */
export function distribute(
  session: Session,
  node: TS.Node,
  scope: Scope,
  each: (scope: Scope, alternative: Origin) => Origin[],
  groupOf?: (alternative: Origin) => string | undefined,
): Origin[] | undefined {
  const symbol = ts.isTypeReferenceNode(node) ? session.symbolOf(node.typeName) : undefined;
  const binding = symbol && scope.bindings.get(symbol);
  if (!binding) return undefined;
  const groups = new Map<string | number, Origin[]>();
  binding.origins().forEach((origin, i) => {
    const key = groupOf?.(origin) ?? i;
    if (!groups.get(key)?.push(origin)) groups.set(key, [origin]);
  });
  const { hiddenConstraints } = binding;
  return [...groups.values()].flatMap((origins) =>
    each(bind(scope, symbol, { origins: () => origins, hiddenConstraints }), origins[0]!),
  );
}

function followMapped(session: Session, node: TS.MappedTypeNode, scope: Scope): Origin[] {
  const { constraint } = node.typeParameter;
  const isPrimitive = (source: Origin): boolean =>
    !!((typeOfOrigin(source)?.flags ?? 0) & PRIMITIVE);
  // The result has the source's structure, so a limit on its items or depth still holds.
  const each = (inner: Scope, source: Origin): Origin[] =>
    isPrimitive(source) ? [source] : [{ parts: [{ node, scope: inner }], docs: source.docs }];
  // Which uncertain alternative is real is settled later, by the checker's type argument.
  const groupOf = (source: Origin): string | undefined =>
    source.uncertain && !isPrimitive(source) ? source.docs.map(idOf).join() : undefined;
  const distributed =
    constraint &&
    ts.isTypeOperatorNode(constraint) &&
    distribute(session, constraint.type, scope, each, groupOf);
  return distributed || [originOf({ node, scope })];
}

function followIndex(
  session: Session,
  node: TS.IndexedAccessTypeNode,
  scope: Scope,
  expansion: Expansion,
): Origin[] | undefined {
  const index = follow(session, node.indexType, scope, expansion);
  const keys = index.map(typeOfOrigin);
  const objects = follow(session, node.objectType, scope, expansion);
  const type = objects.some((it) => it.uncertain) && checkedType(session, node.objectType, scope);
  const found = (type ? settled(session, type, objects) : objects).flatMap((object) =>
    keys.map((key) => key && lookUp(session, object, key)),
  );
  if (found.includes(undefined)) return undefined;
  const origins = found.flat() as Origin[];
  if (index.every((it) => it.isMappedKey)) return origins;
  return mapDocs(origins, withoutFieldTags).map((it) => ({ ...it, isMappedKey: undefined }));
}

function followKeyof(session: Session, operand: Origin[]): Origin[] | undefined {
  const { checker } = session;
  const [only] = operand;
  if (!only || operand.length > 1) return undefined;
  const type = typeOfOrigin(only);
  if (type && checker.getIndexInfosOfType(type).length) return undefined;
  const { sure, isOpen } = possibleKeys(session, only);
  const keys = keysOf(session, only).flatMap((key) => {
    const text = originOf({ type: checker.getStringLiteralType(key) });
    // `0` and `"0"` are one key, and two types.
    if (String(Number(key)) === key)
      return asUncertain([originOf({ type: checker.getNumberLiteralType(Number(key)) }), text]);
    return sure.has(key) && !only.uncertain ? text : asUncertain([text]);
  });
  return isOpen ? [...keys, ...untraceable([]).origins()] : keys;
}
