// Follows a conditional type into the branch that the checker takes, or into both where that cannot be told.
import { CONSTRAINTS } from "../../model/constraints.js";
import { withoutDescription } from "../comments/docs.js";
import { withCarriedTags } from "./carried-tags.js";
import { distribute, follow, written } from "./follow.js";
import { lookUp } from "./indexed-access.js";
import {
  asUncertain,
  bind,
  NO_SCOPE,
  once,
  untraceable,
  typeOfOrigin,
  withDocs,
  type Origin,
  type Scope,
  type Expansion,
  type WrittenType,
} from "./origin.js";
import { fitsTuplePattern, isRest, shareOut, typeIn } from "./tuples.js";
import type { Session } from "../session.js";
import { constraintsIn, constraintsInParameters } from "./hidden-constraints.js";
import { findNode, ts, type TS } from "../compiler/ts.js";
import { hasSymbolKey } from "../compiler/internals.js";
import { builtinName, isArraySymbol, isReadonlyAlias, PRIMITIVE } from "../compiler/questions.js";

/** A helper that calls itself can double its undecided origins at each step. */
const MAX_UNDECIDED = 4000;

export function followConditional(
  session: Session,
  node: TS.ConditionalTypeNode,
  outer: Scope,
  expansion: Expansion,
): Origin[] | undefined {
  const branches = (scope: Scope, checked: Origin[]): Origin[] => {
    const holds = findNode(node.extendsType, ts.isInferTypeNode)
      ? matchesPattern(session, checked, withoutReadonly(session, node.extendsType))
      : isAssignable(session, checked, follow(session, node.extendsType, scope, expansion));
    const next = holds === undefined ? { ...expansion, inUndecidedBranch: true } : expansion;
    const origins = [
      ...(holds === false
        ? []
        : follow(session, node.trueType, withInferred(session, node, scope, checked), next)),
      ...(holds ? [] : follow(session, node.falseType, scope, next)),
    ];
    // `[T] extends [U]` is about `T`, and only keeps a union in one piece.
    const [only, second] = ts.isTupleTypeNode(node.checkType) ? node.checkType.elements : [];
    const given =
      only && !second && !isRest(only) ? follow(session, typeIn(only), scope, expansion) : checked;
    return withCarriedTags(session, given, holds === undefined ? asUncertain(origins) : origins);
  };
  const origins =
    distribute(session, node.checkType, outer, (scope, alternative) =>
      // Whether or not it is there, its branch is the same.
      alternative.uncertain
        ? asUncertain(branches(scope, [{ ...alternative, uncertain: false }]))
        : branches(scope, [alternative]),
    ) ?? branches(outer, follow(session, node.checkType, outer, expansion));
  return origins.filter((it) => it.uncertain).length > MAX_UNDECIDED ? undefined : origins;
}

function certainTypes(origins: Origin[]): TS.Type[] | undefined {
  const types = origins.map((it) => (it.uncertain ? undefined : typeOfOrigin(it)));
  return types.includes(undefined) ? undefined : (types as TS.Type[]);
}

function isAssignable({ checker }: Session, from: Origin[], to: Origin[]): boolean | undefined {
  const targets = certainTypes(to);
  const takesObjects = targets?.some((it) => it.flags & ts.TypeFlags.NonPrimitive);
  const sources = certainTypes(takesObjects ? from.filter((it) => !isWrittenAsObject(it)) : from);
  if (!sources || !targets || sources.some((it) => it.flags & ts.TypeFlags.Any)) return undefined;
  return sources.every((source) =>
    targets.some((target) => checker.isTypeAssignableTo(source, target)),
  );
}

/** Within a generic type it has no checked type, but its syntax tells. A part that cannot be followed may be `any`. */
function isWrittenAsObject({ parts }: Origin): boolean {
  return (
    parts.every(({ node, args }) => node ?? args) &&
    parts.some(({ node, args }) => args ?? !ts.isMappedTypeNode(node!))
  );
}

/** Decides the common patterns: `(infer U)[]`, `[infer A, ...infer B]`, `Box<infer U>` and `(...args: any) => infer U`. */
function matchesPattern(
  session: Session,
  checked: Origin[],
  outerPattern: TS.TypeNode,
): boolean | undefined {
  const tuple = unwrap(outerPattern);
  if (ts.isTupleTypeNode(tuple)) return fitsTuplePattern(session, checked, tuple);
  const [type, ...others] = certainTypes(checked) ?? [];
  if (!type || others.length) return undefined;
  if (ts.isFunctionTypeNode(outerPattern) && ts.isInferTypeNode(outerPattern.type)) {
    const takesAnything = /^\.\.\.\w+: ?(?:any|never)(?:\[\])?$/.test(
      outerPattern.parameters.map((it) => it.getText()).join(),
    );
    return takesAnything ? type.getCallSignatures().length > 0 : undefined;
  }
  if (lacksRequiredKey(session, type, outerPattern)) return false;
  const isReadonly = ts.isTypeOperatorNode(outerPattern);
  const pattern = isReadonly ? outerPattern.type : outerPattern;
  const symbol = ts.isTypeReferenceNode(pattern) ? session.symbolOf(pattern.typeName) : undefined;
  const args = argumentsOf(pattern);
  if (!args?.every((it) => ts.isInferTypeNode(it) && !it.typeParameter.constraint))
    return undefined;
  if (symbol && isKindOf(type.symbol, symbol)) return true;
  if (symbol && !isArraySymbol(symbol))
    return type.flags & PRIMITIVE && symbol.flags & ts.SymbolFlags.Interface ? false : undefined;
  if (!session.checker.isArrayLikeType(type)) return false;
  return (
    isReadonly || symbol?.name === "ReadonlyArray" || type.symbol?.name === "Array" || undefined
  );
}

/** No string or `Date` is a `{ select: infer S }`, however that pattern is spelt. */
function lacksRequiredKey({ checker }: Session, type: TS.Type, node: TS.TypeNode): boolean {
  const pattern = checker.getTypeFromTypeNode(node);
  const isFixed =
    pattern.flags & ts.TypeFlags.Object &&
    pattern.symbol?.declarations?.every(
      (it) => ts.isTypeLiteralNode(it) || ts.isInterfaceDeclaration(it),
    );
  if (!isFixed || !(type.flags & (PRIMITIVE | ts.TypeFlags.Object))) return false;
  const own = checker.getApparentType(type);
  return pattern
    .getProperties()
    .some(
      (it) =>
        !(it.flags & ts.SymbolFlags.Optional) &&
        !hasSymbolKey(it) &&
        !checker.getPropertyOfType(own, it.name),
    );
}

function argumentsOf(pattern: TS.Node): TS.Node[] | undefined {
  if (ts.isArrayTypeNode(pattern)) return [unwrap(pattern.elementType)];
  return ts.isTypeReferenceNode(pattern) ? pattern.typeArguments?.slice() : undefined;
}

/** As a pattern, `Readonly<Set<infer U>>` takes what `Set<infer U>` does. */
function withoutReadonly(session: Session, node: TS.TypeNode): TS.TypeNode {
  const isReadonly =
    ts.isTypeReferenceNode(node) &&
    isReadonlyAlias(session.symbolOf(node.typeName)?.declarations?.[0]);
  const inner = isReadonly ? node.typeArguments?.[0] : undefined;
  return inner && ts.isTypeReferenceNode(inner) ? inner : node;
}

/** Whether each instance of `symbol` is one of `wanted`, with the same type arguments. */
function isKindOf(symbol: TS.Symbol | undefined, wanted: TS.Symbol): boolean {
  return symbol === wanted || builtinName(wanted) === `Readonly${builtinName(symbol)}`;
}

function unwrap(node: TS.Node): TS.Node {
  return ts.isParenthesizedTypeNode(node) || ts.isTypeOperatorNode(node) ? unwrap(node.type) : node;
}

/** Binds each `infer U` to the part of the checked type that stands where it does. */
function withInferred(
  session: Session,
  node: TS.ConditionalTypeNode,
  outer: Scope,
  checked: Origin[],
): Scope {
  let scope = outer;
  const hiddenConstraints = once(() => [
    ...constraintsIn(session, node.checkType, outer),
    ...(ts.isFunctionTypeNode(node.extendsType) && !ts.isInferTypeNode(node.extendsType.type)
      ? constraintsInParameters(session, checked)
      : []),
  ]);
  findNode(node.extendsType, (it) => {
    if (!ts.isInferTypeNode(it)) return false;
    const origins = once(() => {
      const found = checked.map((origin) =>
        inferred(
          session,
          withoutReadonly(session, node.extendsType),
          it,
          origin,
          hiddenConstraints,
        ),
      );
      return found.includes(undefined)
        ? untraceable(hiddenConstraints()).origins()
        : (found.flat() as Origin[]);
    });
    const binding: WrittenType = { origins, hiddenConstraints };
    scope = bind(scope, session.symbolOf(it.typeParameter.name)!, binding);
    return false;
  });
  return scope;
}

/**
 * The type argument that `origin` was given, if it is an instance of the generic type `symbol`. Constraints
 * that a wrapper cannot have, as in `@minimum 1` on `Generated<number>`, are meant for what it wraps.
 */
function argumentFor(
  session: Session,
  { parts: [part], docs }: Origin,
  symbol: TS.Symbol,
  index: number,
): Origin[] | undefined {
  const alias = symbol.declarations?.find(ts.isTypeAliasDeclaration);
  const parameter = alias && alias.type === part?.node ? alias.typeParameters?.[index] : undefined;
  const argument = parameter
    ? part!.scope?.bindings.get(session.symbolOf(parameter.name)!)
    : isKindOf(part?.symbol, symbol)
      ? part!.args?.[index]
      : undefined;
  const isWrapper = parameter ? ts.isTypeLiteralNode(alias!.type) : !builtinName(symbol);
  const meant = docs.filter(
    ({ constraints }) =>
      isWrapper &&
      constraints.length &&
      constraints.every((it) => CONSTRAINTS[it.keyword].on !== "record"),
  );
  return argument && withDocs(argument.origins(), meant.map(withoutDescription));
}

function inferred(
  session: Session,
  outerPattern: TS.Node,
  wanted: TS.Node,
  origin: Origin,
  hiddenConstraints: WrittenType["hiddenConstraints"],
): Origin[] | undefined {
  const pattern = unwrap(outerPattern);
  if (pattern === wanted) return [origin];
  const { checker } = session;
  const holdsWanted = (node: TS.Node | undefined): boolean =>
    !!node && node.pos <= wanted.pos && wanted.end <= node.end;
  const [part] = origin.parts;
  let inner: TS.Node | undefined;
  let origins: Origin[] | undefined;
  if (ts.isTypeLiteralNode(pattern)) {
    const field = pattern.members.filter(ts.isPropertySignature).find(holdsWanted);
    inner = field?.type;
    origins =
      field && ts.isIdentifier(field.name)
        ? lookUp(session, origin, checker.getStringLiteralType(field.name.text))
        : undefined;
  } else if (ts.isTupleTypeNode(pattern)) {
    const index = pattern.elements.findIndex(holdsWanted);
    const place = pattern.elements[index]!;
    const shares = shareOut(session, [origin], pattern);
    inner = typeIn(place);
    if (shares && isRest(place)) {
      const [rest] = untraceable(hiddenConstraints()).origins();
      origins = [{ ...rest!, elements: shares[index]! }];
    } else if (shares) origins = shares[index]![0]!();
    else if (!pattern.elements.slice(0, index + 1).some(isRest))
      origins = lookUp(session, origin, checker.getNumberLiteralType(index));
  } else if (ts.isFunctionTypeNode(pattern) && holdsWanted(pattern.type)) {
    const signature = part?.node ?? part?.symbol?.valueDeclaration;
    const fn = signature && ts.isVariableDeclaration(signature) ? signature.initializer : signature;
    const isPlain =
      fn &&
      ts.isFunctionLike(fn) &&
      !fn.typeParameters &&
      (part!.symbol?.declarations?.length ?? 1) === 1;
    inner = pattern.type;
    origins =
      isPlain && fn.type ? written(session, fn.type, part!.scope ?? NO_SCOPE).origins() : undefined;
  } else {
    const index = argumentsOf(pattern)?.findIndex(holdsWanted) ?? -1;
    const symbol = ts.isTypeReferenceNode(pattern) ? session.symbolOf(pattern.typeName) : undefined;
    inner = argumentsOf(pattern)?.[index];
    if (ts.isArrayTypeNode(pattern) || isArraySymbol(symbol))
      origins = lookUp(session, origin, checker.getNumberType());
    else if (symbol) origins = argumentFor(session, origin, symbol, index);
  }
  const found =
    inner && origins?.map((it) => inferred(session, inner, wanted, it, hiddenConstraints));
  return !found || found.includes(undefined) ? undefined : (found.flat() as Origin[]);
}
