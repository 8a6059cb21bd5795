// Pairs the members of a checked union with the origins that they were written as.
import { areAlike } from "./alike.js";
import { keysOf, mappedSource } from "./fields.js";
import { isList } from "./indexed-access.js";
import { possibleKeysOfPart } from "./possible-keys.js";
import { inStableOrder } from "./stable-order.js";
import { checkRival } from "./twins.js";
import { isRest } from "./tuples.js";
import {
  isNullishOrigin,
  untraceable,
  originOf,
  typeOfOrigin,
  withType,
  type Origin,
  type Part,
} from "./origin.js";
import { isConstraining } from "../comments/docs.js";
import { perSession, type Session } from "../session.js";
import { constraintsInOrigins } from "./hidden-constraints.js";
import { idOf, ts, type TS } from "../compiler/ts.js";
import { instantiationOf } from "../compiler/internals.js";
import {
  alternativesOf,
  constituentsOf,
  isNullish,
  isSameType,
  objectFlagsOf,
  PRIMITIVE,
} from "../compiler/questions.js";

export interface Match {
  type: TS.Type;
  origin: Origin;
}

export interface Matching {
  /** In written order. A member comes twice where two aliases of it differ, as in `Email | Url`. */
  matches: Match[];
  /** The origins that the checker's type does not include, as after `Exclude`. */
  unmatched: Origin[];
}

export function matchOrigins(session: Session, type: TS.Type, origins: Origin[]): Matching {
  const byType = new Map<TS.Type | undefined, Origin[]>();
  for (const origin of origins) {
    const key = typeOfOrigin(origin);
    if (!byType.get(key)?.push(origin)) byType.set(key, [origin]);
  }
  const members = alternativesOf(type);
  const isWritten = members.every((member) => byType.has(member));
  const typesOf = new Map<Origin, TS.Type[]>();
  const withoutOrigin: Match[] = [];

  for (const member of isWritten ? members : inStableOrder(session, type)) {
    const found = originsFor(session, member, origins, byType.get(member));
    for (const { rivals } of found.length ? found : (byType.get(member) ?? []))
      for (const [kept, other] of rivals ?? []) checkRival(session, kept, other);
    for (const origin of found)
      if (!typesOf.get(origin)?.push(member)) typesOf.set(origin, [member]);
    if (!found.length)
      withoutOrigin.push({ type: member, origin: fallbackOrigin(session, member, origins) });
  }

  const matches = origins.flatMap((origin): Match[] => {
    const types = typesOf.get(origin) ?? foldedLiteral(session, origin, typesOf);
    return types.map((member) => ({ type: member, origin: withTypes(origin, member) }));
  });
  return {
    matches: [...matches, ...withoutOrigin],
    unmatched: origins.filter((it) => !typesOf.has(it)),
  };
}

function originsFor(
  session: Session,
  member: TS.Type,
  origins: Origin[],
  same: Origin[] | undefined,
): Origin[] {
  const fitting = (test: (part: Part) => unknown): Origin[] | undefined => {
    const found = origins.filter((origin) => origin.parts.every(test));
    return found.length ? found : undefined;
  };
  const isExact = (part: Part): unknown => part.type && isSameType(part.type, member);
  const exact = same ?? fitting(isExact);
  if (isNullish(member)) return exact?.slice(0, 1) ?? [];
  const isUnknown = (part: Part): unknown => part.hiddenConstraints && !part.type;
  const covering = (isLoose: (part: Part) => boolean): Origin[] | undefined => {
    const pieceFor = (part: Part): TS.Type | undefined =>
      constituentFor(session, part, member, isLoose(part));
    return coveringMost(fitting(pieceFor), pieceFor);
  };
  const found =
    exact ?? covering(() => false) ?? covering((part) => !part.type) ?? covering(() => true) ?? [];
  // In `Email | X`, an `X` that cannot be followed may be any string.
  const mayBeWider =
    member.flags & PRIMITIVE &&
    found.some((it) => it.docs.some(isConstraining)) &&
    origins.some((it) => it.parts.some(isUnknown));
  if (exact && !mayBeWider && !found.some((it) => it.uncertain)) return found;

  // Only one of these is the member's real origin. If the choice would change a constraint, none is picked.
  const unknown = origins.filter(
    ({ parts }) =>
      parts.some(isUnknown) &&
      parts.every((part) => isUnknown(part) || constituentFor(session, part, member, true)),
  );
  const candidates = [...found, ...unknown];
  const docsOf = (origin: Origin): string => origin.docs.map(idOf).join();
  const [first, ...others] = candidates;
  const isAgreed = others.every((it) => docsOf(it) === docsOf(first!) && areAlike(it, first!));
  return isAgreed || !constraintsInOrigins(session, candidates).length
    ? candidates.slice(0, 1)
    : [];
}

/** Those that account for the most pieces of an intersection, and if possible have no part to spare. */
function coveringMost(
  origins: Origin[] | undefined,
  pieceFor: (part: Part) => TS.Type | undefined,
): Origin[] | undefined {
  if (!origins || origins.length < 2) return origins;
  const counts = origins.map(
    ({ parts }) => new Set(parts.flatMap((it) => constituentsOf(pieceFor(it)!))).size,
  );
  const most = Math.max(...counts);
  const fullest = origins.filter((_, i) => counts[i] === most);
  const snug = fullest.filter((it) => it.parts.length <= most);
  return snug.length ? snug : fullest;
}

/** The piece of `member` that `part` describes. A loose match goes by declaration, whatever the type arguments. */
function constituentFor(
  session: Session,
  part: Part,
  member: TS.Type,
  loosely: boolean,
): TS.Type | undefined {
  const { checker } = session;
  const { type, node, symbol, args } = part;
  const pieces = constituentsOf(member);
  if (type) {
    const isIncluded = constituentsOf(type).every((it) =>
      pieces.some((piece) => isSameType(it, piece)),
    );
    if (isIncluded) return type;
    return loosely ? pieces.find((piece) => isEquivalent(checker, piece, type)) : undefined;
  }
  return pieces.find((piece) => {
    const isListPiece = checker.isArrayType(piece) || checker.isTupleType(piece);
    if (args)
      return (
        (symbol ? piece.symbol === symbol : checker.isArrayType(piece)) &&
        (loosely || hasArguments(session, piece, part))
      );
    if (!node) return false;
    if (ts.isTupleTypeNode(node))
      return loosely || (node.elements.length && node.elements.every(isRest))
        ? isListPiece
        : checker.isTupleType(piece);
    if (ts.isMappedTypeNode(node) && isListPiece) {
      const source = mappedSource(session, part);
      return (
        loosely ||
        !source ||
        source.parts.some((it) => it.hiddenConstraints) ||
        isList(session, source)
      );
    }
    return (
      piece.symbol?.declarations?.includes(node as TS.Declaration) &&
      (loosely || isInstance(session, piece, part))
    );
  });
}

function hasArguments({ checker }: Session, type: TS.Type, { args }: Part): boolean {
  const actual =
    objectFlagsOf(type) & ts.ObjectFlags.Reference
      ? checker.getTypeArguments(type as TS.TypeReference)
      : [];
  return args!.every((it, i) => !actual[i] || couldBe(it.origins(), actual[i]));
}

const instances = perSession((_session: Session, _part: Part) => new Map<TS.Type, boolean>());

/** Kept, since each level of nested helpers asks about all those below it. */
function isInstance(session: Session, type: TS.Type, part: Part): boolean {
  const known = instances(session, part);
  if (!known.has(type))
    known.set(type, hasKeys(session, type, part) && hasBindings(session, type, part));
  return known.get(type)!;
}

function hasKeys(session: Session, type: TS.Type, part: Part): boolean {
  const { sure, isOpen } = possibleKeysOfPart(session, part);
  const listed = new Set(keysOf(session, originOf(part)));
  const actual = new Set(type.getProperties().map((it) => it.name));
  return (
    [...sure].every((it) => actual.has(it)) && (isOpen || [...actual].every((it) => listed.has(it)))
  );
}

/** Tells apart the instances of one object type that a distributive type has made. */
function hasBindings(session: Session, type: TS.Type, { scope }: Part): boolean {
  const { checker } = session;
  const written = [...(scope?.bindings.values() ?? [])].flatMap((it) =>
    it.origins().map(typeOfOrigin),
  );
  const actual = instantiationOf(type).flatMap((it) => alternativesOf(it.argument));
  if (written.includes(undefined))
    return instantiationOf(type).every(({ parameter, argument }) => {
      const origins = scope!.bindings.get(parameter.symbol)?.origins();
      const objects = alternativesOf(argument).filter((it) => it.isIntersection());
      return (
        !origins || objects.every((it) => origins.some((own) => couldDescribe(session, own, it)))
      );
    });
  if (!actual.length) return true;
  const same = new Set(written);
  return actual.every(
    (it) =>
      same.has(it) ||
      it.flags & ts.TypeFlags.TypeParameter ||
      written.some((own) => isEquivalent(checker, own!, it)),
  );
}

function couldDescribe(session: Session, { parts }: Origin, type: TS.Type): boolean {
  return parts.every(
    (part) => part.hiddenConstraints ?? constituentFor(session, part, type, false),
  );
}

export function isEquivalent(checker: TS.TypeChecker, a: TS.Type, b: TS.Type): boolean {
  if (isSameType(a, b)) return true;
  return (
    !!(a.flags & b.flags & ts.TypeFlags.Object) &&
    checker.isTypeAssignableTo(a, b) &&
    checker.isTypeAssignableTo(b, a)
  );
}

function couldBe(origins: Origin[], type: TS.Type): boolean {
  const types = origins.map(typeOfOrigin);
  return (
    types.includes(undefined) ||
    alternativesOf(type).every((it) => types.some((own) => isSameType(own!, it)))
  );
}

/** Comparing a literal with an object type is slow, and the checker never folds it into one. */
const canFold = (type: TS.Type): boolean =>
  constituentsOf(type).some((it) => !(it.flags & ts.TypeFlags.Object));

/** The checker folds `Email | "none"` into `string`, which would put the literal under the constraint. */
function foldedLiteral(
  { checker }: Session,
  origin: Origin,
  typesOf: Map<Origin, TS.Type[]>,
): TS.Type[] {
  const type = typeOfOrigin(origin);
  if (!type || origin.uncertain || !(type.flags & PRIMITIVE) || isNullish(type)) return [];
  const covering = [...typesOf].filter(([, types]) =>
    types.some((it) => canFold(it) && checker.isTypeAssignableTo(type, it)),
  );
  const isNarrowed = ([other]: [Origin, TS.Type[]]): boolean =>
    other.docs.some((doc) => isConstraining(doc) && !origin.docs.includes(doc));
  return covering.length && covering.every(isNarrowed) ? [type] : [];
}

function fallbackOrigin(session: Session, member: TS.Type, origins: Origin[]): Origin {
  const present = origins.filter((it) => !isNullishOrigin(it));
  const docs = present[0]?.docs.filter((doc) => present.every((it) => it.docs.includes(doc))) ?? [];
  const hiddenConstraints = isNullish(member) ? [] : constraintsInOrigins(session, origins);
  return withTypes({ ...originOf({ hiddenConstraints }), docs }, member);
}

/** Gives each part its checked type, and a part that could not be followed its declaration, where it has one. */
function withTypes(origin: Origin, member: TS.Type): Origin {
  if (typeOfOrigin(origin) === member && !origin.parts[0]!.hiddenConstraints) return origin;
  const pieces = constituentsOf(member);
  const parts = origin.parts.flatMap((part): Part[] => {
    if (!part.hiddenConstraints) {
      if (origin.parts.length === 1) return [withType(part, member)];
      const own = pieces.filter(
        (it) =>
          it.symbol && (it.symbol === part.symbol || it.symbol.declarations?.[0] === part.node),
      );
      // Instances of one generic type stand in the order that they were written in.
      const peers = origin.parts.filter(
        (it) => (it.symbol ?? it.node) === (part.symbol ?? part.node),
      );
      const piece = own.length === peers.length ? own[peers.indexOf(part)] : undefined;
      return [part.type || !piece ? part : withType(part, piece)];
    }
    const { hiddenConstraints } = part;
    return (
      origin.parts.length === 1 ? pieces : part.type ? constituentsOf(part.type) : [undefined]
    ).map((type) => {
      const isDeclared =
        type &&
        objectFlagsOf(type) & (ts.ObjectFlags.ClassOrInterface | ts.ObjectFlags.Reference) &&
        type.symbol;
      if (!isDeclared || type.symbol.name.endsWith("Array")) return { type, hiddenConstraints };
      const parameters = (type as TS.TypeReference).target?.localTypeParameters ?? [];
      return {
        type,
        symbol: type.symbol,
        args: parameters.map(() => untraceable(hiddenConstraints)),
      };
    });
  });
  return { ...origin, parts };
}
