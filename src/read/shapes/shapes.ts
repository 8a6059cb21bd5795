// A checked type and the way it was written, to a shape.
import { annotationToPaste } from "../../diagnostics/problem.js";
import {
  CONSTRAINTS,
  contradiction,
  withConstraint,
  type Constraints,
} from "../../model/constraints.js";
import {
  joinText,
  membersOf,
  unionOf,
  type Decoded,
  type Literal,
  type Member,
  type Shape,
} from "../../model/shape.js";
import { inheritConstraints } from "../trace/wider-types.js";
import { containerOf, type Place } from "./containers.js";
import { codecsFor, includesAll, type DeclaredCodec } from "./codecs.js";
import { isConstraining, withoutDescription, type Doc } from "../comments/docs.js";
import { isEquivalent, matchOrigins, type Match } from "../trace/match.js";
import { typeOfOrigin, type Origin } from "../trace/origin.js";
import { leavesNothing, membersToLeaveOut, noteLeftOut } from "./data-only.js";
import { impossibleMembers } from "./impossible.js";
import { isAnyJson, isNull } from "./json-unions.js";
import { constraintsInOrigins } from "../trace/hidden-constraints.js";
import { decodedAs, enumMemberOf, scalarOf, type Refusal } from "./scalars.js";
import { perSession, type Session } from "../session.js";
import { idOf, sourceOf, ts, type TS } from "../compiler/ts.js";
import { isErrorType } from "../compiler/internals.js";
import { alternativesOf, isNullish, isUndefined, PRIMITIVE } from "../compiler/questions.js";

/** Stands in for a type that was refused, so that the rest can still be checked. */
export const REFUSED: Member = { kind: "enum", values: ["(refused)"] };

/** The shapes that hold the stand-in. A user's literal may have the same text. */
const refusedShapes = new WeakSet<Shape>([REFUSED]);

export interface Reading {
  shape: Shape;
  /** The docs that cover the whole shape, outermost first. */
  docs: Doc[];
}

interface Alternative {
  member: Member;
  docs: Doc[];
  match: Match;
}

const bareReadings = perSession(() => new Map<string, Reading>());

/** Most fields are a keyword or a few literals, with no comment and no alias. Each such type is read once. */
export function readShape(
  session: Session,
  type: TS.Type,
  origins: Origin[],
  place: Place,
  fieldDocs: Doc[] = [],
): Reading {
  const isSpecial = fieldDocs.length || place.isKey || place.rules.insideCodecs.length;
  let key = isSpecial ? "" : `${idOf(type)} ${place.absentIsUndefined}`;
  for (const origin of origins) {
    const own = typeOfOrigin(origin);
    const isBare =
      own &&
      own.flags & PRIMITIVE &&
      !origin.docs.length &&
      !(origin.name ?? origin.unionName ?? origin.widerTypes ?? origin.parts[0]!.hiddenConstraints);
    key = key && isBare && !origin.uncertain ? `${key} ${idOf(own)}` : "";
  }
  const known = bareReadings(session, undefined);
  let reading = known.get(key);
  if (reading) return reading;
  reading = readAnew(session, type, origins, place, fieldDocs);
  const isReusable =
    membersOf(reading.shape).every((it) => it.kind !== "ref") &&
    !isRefused(reading.shape) &&
    !reading.shape.hasLeftOut;
  if (key && isReusable) known.set(key, reading);
  return reading;
}

export function isRefused(shape: Shape): boolean {
  return refusedShapes.has(shape);
}

function readAnew(
  session: Session,
  type: TS.Type,
  origins: Origin[],
  place: Place,
  fieldDocs: Doc[],
): Reading {
  session.path = place.path;
  if (isErrorType(type)) {
    session.unresolved.push({
      at: sourceOf(place.node),
      path: place.path,
      code: "type-error",
      message: "The compiler cannot work out this type.",
      fix: "Run tsc, and correct the error that it reports here or in what this type is made from.",
    });
    return { shape: REFUSED, docs: [] };
  }
  const leftOut = [...leaveOut(session, type, place), ...impossibleMembers(session, type)];
  const marked = (shape: Shape): Shape => (leftOut.length ? { ...shape, hasLeftOut: true } : shape);
  const members = alternativesOf(type).filter((it) => !leftOut.includes(it));
  const codecs = codecsFor(session, members, place);
  const json = codecs.length ? undefined : readAnyJson(session, members, origins, fieldDocs);
  if (json) return { ...json, shape: marked(json.shape) };

  const matching = matchOrigins(session, type, origins);
  const matches = matching.matches.filter((it) => !leftOut.includes(it.type));
  const unmatched = [
    ...matching.unmatched,
    ...matching.matches.filter((it) => leftOut.includes(it.type)).map((it) => it.origin),
  ];
  for (const match of matches)
    if (match.origin.widerTypes) match.origin = inheritConstraints(session, match);
  const applied = new Set<object>();
  const alternatives = matches
    .filter((match) => !(place.absentIsUndefined && isUndefined(match.type)))
    .flatMap((match): Alternative | Alternative[] => {
      const codec = codecs.find((it) => includesAll(it.decoded, [match.type]));
      if (codec) {
        const carried = matches.filter((it) => includesAll(codec.decoded, [it.type]));
        return match === carried[0]
          ? readWire(session, codec, carried, fieldDocs, place, applied)
          : [];
      }
      const docs = [...new Set([...fieldDocs, ...match.origin.docs])];
      checkHiddenConstraints(session, match, docs, place);
      const member = readMember(session, match, docs, place, applied);
      const own = member.kind === "ref" ? (match.origin.own ?? []) : [];
      return { member, docs: docs.filter((doc) => !own.includes(doc)), match };
    });
  const hasRefused = alternatives.some((it) => it.member === REFUSED);
  if (!hasRefused) reportUnapplied(session, type, matches, fieldDocs, unmatched, applied);

  const present = alternatives.filter((it) => it.member.kind !== "null");
  const covered = present.length ? present : alternatives;
  const common =
    covered[0]?.docs.filter((doc) => covered.every((it) => it.docs.includes(doc))) ?? fieldDocs;
  const names = new Set(covered.map((it) => it.match.origin.unionName));
  const shape = marked(
    unionOf(mergeMembers(session, alternatives, common), {
      description: joinText(
        describe(common),
        suggestions(session, matching.unmatched, members, common),
      ),
      name: names.size === 1 ? [...names][0] : undefined,
    }),
  );
  if (hasRefused) refusedShapes.add(shape);
  return {
    shape,
    docs: [...common, ...(covered.length === 1 ? (covered[0]!.match.origin.own ?? []) : [])],
  };
}

/** Where nothing at all would remain, the members are read, so that the error names the cause. */
function leaveOut(session: Session, type: TS.Type, place: Place): TS.Type[] {
  const members = membersToLeaveOut(session, type, place);
  if (leavesNothing(type, members) && !alternativesOf(type).some(isNullish)) return [];
  for (const it of members) noteLeftOut(session, place, it);
  return members;
}

/** A union of all that JSON has is `unknown`, unless a tag says more of it. */
function readAnyJson(
  session: Session,
  members: TS.Type[],
  origins: Origin[],
  fieldDocs: Doc[],
): Reading | undefined {
  if (!isAnyJson(session, members)) return undefined;
  const written = [...fieldDocs, ...origins.flatMap((it) => it.docs)];
  if (
    written.some((it) => isConstraining(it) || it.open) ||
    constraintsInOrigins(session, origins).length
  )
    return undefined;
  // A package's comment on its JSON type is about the type system, not about the data.
  const present = origins.filter((it) => !isNullishOrigin(it));
  const shared = present[0]?.docs.filter(
    (doc) =>
      present.every((it) => it.docs.includes(doc)) &&
      !(doc.foreign && ts.isTypeAliasDeclaration(doc.node)),
  );
  const docs = [...new Set([...fieldDocs, ...(shared ?? [])])];
  const accepts = members.some(isNull) ? "anything" : "non-null";
  return { shape: { kind: "any", accepts, spelledOut: true, description: describe(docs) }, docs };
}

function isNullishOrigin(origin: Origin): boolean {
  const type = typeOfOrigin(origin);
  return !!type && isNullish(type);
}

/** The checker folds `"calm" | "firm" | string` into `string`. The words still tell a model what is usual. */
function suggestions(
  session: Session,
  unmatched: Origin[],
  members: TS.Type[],
  common: Doc[],
): string | undefined {
  const words = unmatched.flatMap((origin) => {
    const type = typeOfOrigin(origin);
    if (origin.uncertain || !(type?.isStringLiteral() || type?.isNumberLiteral())) return [];
    const wide = type.isStringLiteral() ? ts.TypeFlags.String : ts.TypeFlags.Number;
    if (!members.some((it) => it.flags & wide)) return [];
    const meaning = joinText(
      meaningOf(session, type.value, type),
      describe(origin.docs.filter((doc) => !common.includes(doc))),
    );
    return [{ text: JSON.stringify(type.value), meaning }];
  });
  if (!words.length) return undefined;
  const texts = [...new Set(words.map((it) => it.text))];
  const meanings = [...new Set(words.map((it) => it.meaning))].map(
    (meaning) =>
      meaning &&
      `${words
        .filter((it) => it.meaning === meaning)
        .map((it) => it.text)
        .join(", ")} = ${meaning}`,
  );
  return joinText(`Such as ${texts.join(", ")}.`, ...meanings);
}

/** A codec's wire type, in place of the members that it stands for. The tags that cover them all constrain it. */
function readWire(
  session: Session,
  { codec, wire }: DeclaredCodec,
  carried: Match[],
  fieldDocs: Doc[],
  place: Place,
  applied: Set<object>,
): Alternative[] {
  const match = carried[0]!;
  const shared = match.origin.docs.filter((doc) =>
    carried.every((it) => it.origin.docs.includes(doc)),
  );
  const docs = [...new Set([...fieldDocs, ...shared])];
  for (const it of carried) checkHiddenConstraints(session, it, docs, place);
  // `decode` is owed the whole of its wire type.
  const rules = { dataOnly: false, insideCodecs: [...place.rules.insideCodecs, codec] };
  const reading = readShape(
    session,
    wire.type,
    wire.origins,
    { path: place.path, node: wire.node, parent: place.parent, rules },
    [...docs.map(withoutDescription), ...wire.docs],
  );
  // That reading has reported the tags that do not fit.
  for (const doc of docs)
    for (const tag of [...doc.constraints, doc.open, doc.depth]) if (tag) applied.add(tag);
  const members = membersOf(reading.shape);
  const inner = members.find((it) => it.codec)?.codec;
  if (inner)
    session.report({
      at: sourceOf(wire.node),
      code: "signature",
      message: `The wire type of ${codec.name} is itself carried by the codec ${inner.name}.`,
      fix: `Take the wire type of ${inner.name}, and call ${inner.name} from ${codec.name}.`,
    });
  if (inner || isRefused(reading.shape)) return [{ member: REFUSED, docs, match }];
  const all = members.length > 1 ? [...new Set([...docs, ...reading.docs])] : docs;
  return members.map((it) => ({ member: { ...it, codec }, docs: all, match }));
}

export function describe(docs: Doc[]): string | undefined {
  return docs.length ? joinText(...docs.map((doc) => doc.description)) : undefined;
}

function readMember(
  session: Session,
  match: Match,
  docs: Doc[],
  place: Place,
  applied: Set<object>,
): Member {
  const scalar = scalarOf(session.checker, match.type);
  const constrain = (kind: string, base: Constraints): Constraints =>
    constraintsFor(session, docs, kind, base, applied);
  const member = scalar ?? containerOf(session, match, docs, place, constrain, applied);
  if ("refused" in member) return refuse(session, match.type, member, place);
  if (member.kind === "ref") return member;
  if (member.kind === "string" && member.into)
    return { ...member, into: spellingOf(member.into, docs, applied) };
  const { name } = match.origin;
  if (member.kind === "number" || member.kind === "string") {
    return { ...member, name, constraints: constrain(member.kind, member.constraints) };
  }
  return member;
}

/** `@format` chooses among the spellings of a decoded type. A second, other format cannot apply. */
function spellingOf(usual: Decoded, docs: Doc[], applied: Set<object>): Decoded {
  let chosen: Decoded | undefined;
  for (const tag of docs.flatMap((doc) => doc.constraints)) {
    const into = tag.keyword === "format" ? decodedAs(usual, tag.value) : undefined;
    chosen ??= into;
    if (into && into === chosen) applied.add(tag);
  }
  return chosen ?? usual;
}

/** The nearest field that `@ignore` can take out, with this place in it. */
function optionalFieldAround(place: Place | undefined): TS.Node | undefined {
  if (!place) return undefined;
  const { questionToken } = place.node as Partial<TS.PropertySignature>;
  return questionToken ? place.node : optionalFieldAround(place.parent?.place);
}

export function refuse(
  session: Session,
  type: TS.Type,
  { refused, fix }: Refusal,
  place: Place,
): Member {
  const field = optionalFieldAround(place);
  session.report({
    at: sourceOf(place.node),
    path: place.path,
    code: "unsupported-type",
    message: `${session.checker.typeToString(type)} ${refused}.`,
    fix: fix + annotationToPaste(field && sourceOf(field), "@ignore"),
  });
  return REFUSED;
}

export function constraintsFor(
  session: Session,
  docs: Doc[],
  kind: string,
  base: Constraints,
  applied: Set<object>,
): Constraints {
  let constraints = base;
  for (const tag of docs.flatMap((doc) => doc.constraints)) {
    if (CONSTRAINTS[tag.keyword].on !== kind) continue;
    applied.add(tag);
    constraints = withConstraint(constraints, { keyword: tag.keyword, value: tag.value });
    const conflict = contradiction(constraints);
    if (conflict)
      session.report({
        at: tag.at,
        code: "empty-type",
        message: `No value meets both ${conflict}.`,
        fix: "Correct one of them.",
      });
  }
  return constraints;
}

const NEEDS = {
  number: "a number",
  string: "a string",
  array: "an array, a tuple, a Set or a Map",
  record: "a Record with no other keys",
};

/** A tag must constrain at least one member, unless that member was taken out of the union. */
function reportUnapplied(
  session: Session,
  type: TS.Type,
  matches: Match[],
  fieldDocs: Doc[],
  unmatched: Origin[],
  applied: Set<object>,
): void {
  const excluded = unmatched.filter((it) => !isNullishOrigin(it) && !isCovered(session, it, type));
  for (const doc of new Set([...fieldDocs, ...matches.flatMap((it) => it.origin.docs)])) {
    if (excluded.some((it) => it.docs.includes(doc))) continue;
    checkApplied(session, doc, applied, () =>
      session.checker.typeToString(session.checker.getNonNullableType(type)),
    );
  }
}

/** Part of the type after all, as a `string` is of `unknown`. */
function isCovered({ checker }: Session, origin: Origin, type: TS.Type): boolean {
  const own = typeOfOrigin(origin);
  return !!own && checker.isTypeAssignableTo(own, type);
}

export function checkApplied(
  session: Session,
  doc: Doc,
  applied: Set<object>,
  typeText: () => string,
): void {
  if (doc.inherited) return;
  if (doc.foreign) for (const fault of doc.faults) session.reject(doc, fault);
  const cannotApply = (name: string, at: Doc["constraints"][number]["at"], needs: string): void =>
    session.reject(doc, {
      at,
      code: "tag",
      message: `@${name} cannot apply to ${typeText()}: it needs ${needs}.`,
      fix: "Remove the tag. To constrain an array's items, put the tag on an alias of the item type.",
    });
  for (const tag of doc.constraints)
    if (!applied.has(tag)) cannotApply(tag.keyword, tag.at, NEEDS[CONSTRAINTS[tag.keyword].on]);
  if (doc.open && !applied.has(doc.open))
    cannotApply("additionalProperties", doc.open.at, "an object type without an index signature");
  if (doc.depth && !applied.has(doc.depth))
    cannotApply("maxDepth", doc.depth.at, "a recursive type");
}

function checkHiddenConstraints(
  session: Session,
  { type, origin }: Match,
  docs: Doc[],
  place: Place,
): void {
  const { checker } = session;
  if (isNullish(type)) return;
  const isLike = (other: TS.Type): boolean =>
    withPlaceholders(type).some((it) => isEquivalent(checker, it, other));
  const hidden = origin.parts
    .flatMap((part) => part.hiddenConstraints ?? [])
    .find((it) => !docs.includes(it.doc) && alternativesOf(it.type).some(isLike));
  if (!hidden) return;
  session.report({
    at: sourceOf(place.node),
    code: "untraced-constraint",
    message: `The constraints on ${hidden.name} may apply to this ${checker.typeToString(type)}, but cannot be traced to it.`,
    fix: "Write this type out, or give the function or constant that it comes from a type annotation.",
  });
}

function withPlaceholders(type: TS.Type): TS.Type[] {
  if (type.flags & ts.TypeFlags.StringMapping)
    return [type, ...withPlaceholders((type as TS.StringMappingType).type)];
  return type.flags & ts.TypeFlags.TemplateLiteral
    ? [type, ...(type as TS.TemplateLiteralType).types.flatMap(withPlaceholders)]
    : [type];
}

/** Gathers literals into one enum, puts `null` last, and gives each member the descriptions that are its alone. */
function mergeMembers(session: Session, alternatives: Alternative[], common: Doc[]): Member[] {
  const members: Member[] = [];
  const seen = new Set<unknown>();
  const literals = new Map<Literal, string | undefined>();
  let enumAt = -1;
  for (const { member, docs, match } of alternatives) {
    const description = joinText(
      describe(docs.filter((doc) => !common.includes(doc))),
      member.description,
    );
    if (member.kind === "enum" && !member.codec) {
      const [value] = member.values as [Literal];
      if (enumAt < 0) enumAt = members.push(member) - 1;
      literals.set(
        value,
        joinText(literals.get(value), meaningOf(session, value, match.type), description),
      );
      continue;
    }
    const identity =
      member.kind === "ref" ? member.to : JSON.stringify({ ...member, name: undefined });
    if (!seen.has(identity))
      members.push(description && member.kind !== "null" ? { ...member, description } : member);
    seen.add(identity);
  }
  if (enumAt >= 0) members.splice(enumAt, 1, ...literalMembers(literals));
  return members.toSorted((a, b) => Number(a.kind === "null") - Number(b.kind === "null"));
}

/** A numeric enum's values mean nothing to a model without their names. */
function meaningOf(session: Session, value: Literal, type: TS.Type): string | undefined {
  const member = enumMemberOf(type);
  if (!member) return undefined;
  const name = typeof value === "number" ? (member.name as TS.Identifier).text : undefined;
  const docs = session.docsOf(member);
  for (const doc of docs) checkApplied(session, doc, new Set(), () => "an enum member");
  return [name, describe(docs)].filter(Boolean).join(": ") || undefined;
}

function literalMembers(literals: Map<Literal, string | undefined>): Member[] {
  const notes = (values: Literal[]): string | undefined => {
    const byNote = new Map<string | undefined, string[]>();
    for (const value of values) {
      const text = JSON.stringify(value);
      if (!byNote.get(literals.get(value))?.push(text)) byNote.set(literals.get(value), [text]);
    }
    return joinText(...[...byNote].map(([note, texts]) => note && `${texts.join(", ")} = ${note}`));
  };
  const isBoolean = literals.has(true) && literals.has(false);
  // Providers take only enums whose values are of one type.
  const kinds = [...new Set([...literals.keys()].map((it) => typeof it))];
  return kinds.map((kind) => {
    const values = [...literals.keys()].filter((it) => typeof it === kind);
    const description = notes(values);
    return kind === "boolean" && isBoolean
      ? { kind, description }
      : { kind: "enum", values, description };
  });
}
