// Applies the constraints of a place, and reports each tag that could not apply or be traced.
import {
  CONSTRAINTS,
  contradiction,
  withConstraint,
  type Constraints,
} from "../../model/constraints.js";
import type { Place } from "./containers.js";
import { isConstraining, type Doc } from "../comments/docs.js";
import { isEquivalent, type Match } from "../trace/match.js";
import { isNullishOrigin, typeOfOrigin, type Origin } from "../trace/origin.js";
import type { Session } from "../session.js";
import { sourceOf, ts, type TS } from "../compiler/ts.js";
import { alternativesOf, isNullish, PRIMITIVE } from "../compiler/questions.js";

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
export function reportUnapplied(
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

export function checkHiddenConstraints(
  session: Session,
  { type, origin }: Match,
  docs: Doc[],
  place: Place,
): void {
  const { checker } = session;
  if (isNullish(type)) return;
  // A helper may have made a list readonly, or changed its items.
  const isLike = (other: TS.Type): boolean =>
    (checker.isArrayLikeType(type) && checker.isArrayLikeType(other)) ||
    withPlaceholders(type).some((it) => isEquivalent(checker, it, other));
  const hidden = origin.parts
    .flatMap((part) => part.hiddenConstraints ?? [])
    .find(
      (it) =>
        isConstraining(it.doc) &&
        !docs.includes(it.doc) &&
        (it.type ? alternativesOf(it.type).some(isLike) : !(type.flags & PRIMITIVE)),
    );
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
