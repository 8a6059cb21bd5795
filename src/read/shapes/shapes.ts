// A checked type and the way it was written, to a shape.
import { annotationToPaste } from "../../diagnostics/problem.js";
import type { Constraints } from "../../model/constraints.js";
import {
  joinText,
  membersOf,
  unionOf,
  type Decoded,
  type Member,
  type Shape,
} from "../../model/shape.js";
import { inheritConstraints } from "../trace/wider-types.js";
import { checkHiddenConstraints, constraintsFor, reportUnapplied } from "./applied-tags.js";
import { describe, meaningOf, mergeMembers, type Alternative } from "./members.js";
import { containerOf, type Place } from "./containers.js";
import { codecsFor, includesAll, type DeclaredCodec } from "./codecs.js";
import { isConstraining, withoutDescription, type Doc } from "../comments/docs.js";
import { matchOrigins, type Match } from "../trace/match.js";
import { isNullishOrigin, typeOfOrigin, type Origin } from "../trace/origin.js";
import { leavesNothing, membersToLeaveOut, noteLeftOut } from "./data-only.js";
import { impossibleMembers } from "./impossible.js";
import { isAnyJson, isNull } from "./json-unions.js";
import { constraintsInOrigins } from "../trace/hidden-constraints.js";
import { decodedAs, scalarOf, type Refusal } from "./scalars.js";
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

const bareReadings = perSession(() => new Map<string, Reading>());

/** Most fields are a keyword, a few literals or a list of those, with no comment and no alias. Each such type is read once. */
export function readShape(
  session: Session,
  type: TS.Type,
  origins: Origin[],
  place: Place,
  fieldDocs: Doc[] = [],
): Reading {
  const isSpecial = fieldDocs.length || place.isKey || place.rules.insideCodecs.length;
  const spelling = isSpecial ? undefined : bareSpelling(origins);
  if (spelling === undefined) return readAnew(session, type, origins, place, fieldDocs);
  const key = `${idOf(type)} ${place.absentIsUndefined} ${place.rules.dataOnly}${spelling}`;
  const known = bareReadings(session, undefined);
  let reading = known.get(key);
  if (reading) return reading;
  reading = readAnew(session, type, origins, place, fieldDocs);
  // Only a list that is written as one is known to be bare all the way down.
  const lists = origins.filter((it) => it.parts[0]!.node).length;
  const isReusable =
    membersOf(reading.shape).filter((it) => it.kind === "ref").length <= lists &&
    !isRefused(reading.shape) &&
    !reading.shape.hasLeftOut;
  if (isReusable) known.set(key, reading);
  return reading;
}

/** For when containers have been left unfilled. */
export function forgetReadings(session: Session): void {
  bareReadings(session, undefined).clear();
}

function bareSpelling(origins: Origin[], isInList = false): string | undefined {
  let spelling = "";
  for (const origin of origins) {
    const own = typeOfOrigin(origin);
    const { node, args, hiddenConstraints } = origin.parts[0]!;
    if (!own || origin.docs.length || origin.uncertain || hiddenConstraints) return undefined;
    if (origin.name ?? origin.unionName ?? origin.widerTypes) return undefined;
    const isList = !isInList && node && ts.isArrayTypeNode(node);
    const inner = isList
      ? bareSpelling(args![0]!.origins(), true)
      : own.flags & PRIMITIVE
        ? ""
        : undefined;
    if (inner === undefined) return undefined;
    spelling += ` ${idOf(own)}(${inner})`;
  }
  return spelling;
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
