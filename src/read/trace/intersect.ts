// The origins of `A & B`: each alternative of one with each of the other.
import { areAlike } from "./alike.js";
import { withoutOpen } from "../comments/docs.js";
import { constraintsInOrigins } from "./hidden-constraints.js";
import { asUncertain, typeOfOrigin, type Origin, type Part } from "./origin.js";
import type { Session } from "../session.js";
import { ts, type TS } from "../compiler/ts.js";
import { isEmptyLiteral, isNullish, PRIMITIVE } from "../compiler/questions.js";

const MAX_ALTERNATIVES = 2000;

export function intersect(session: Session, operands: Origin[][]): Origin[] | undefined {
  // Types with one base each bring its field along.
  const [first, ...others] = operands.filter(
    (it, i) => !operands.slice(0, i).some((earlier) => areSame(earlier, it)),
  );
  let result = first!;
  for (const right of others) {
    if (result.length * right.length > MAX_ALTERNATIVES) return undefined;
    result = result.flatMap((a) => right.flatMap((b) => both(session, a, b)));
  }
  return result;
}

/** With all the `sure` operands and any of the `doubtful` ones: an origin for each choice that has other constraints. */
export function intersectSome(
  session: Session,
  sure: Origin[][],
  doubtful: Origin[][],
): Origin[] | undefined {
  const certain = sure.length ? intersect(session, sure) : [];
  const constrained = doubtful.filter((it) => constraintsInOrigins(session, it).length);
  if (!certain || (sure.length && !constrained.length)) return certain;
  let result = certain;
  for (const operand of constrained) {
    const narrowed = intersect(session, [result, operand]);
    if (!narrowed) return undefined;
    result = [...result, ...narrowed, ...(sure.length ? [] : operand)];
  }
  const others = sure.length ? [] : doubtful.filter((it) => !constrained.includes(it)).flat();
  return asUncertain([...result, ...others]);
}

function areSame(left: Origin[], right: Origin[]): boolean {
  const isSame = (a: Origin, b: Origin): boolean =>
    a.uncertain === b.uncertain &&
    a.docs.length === b.docs.length &&
    a.docs.every((doc, i) => doc === b.docs[i]) &&
    a.parts.every((part, i) => part.type === b.parts[i]?.type) &&
    areAlike(a, b);
  return left.length === right.length && left.every((it, i) => isSame(it, right[i]!));
}

function both({ checker }: Session, a: Origin, b: Origin): Origin[] {
  const docs = [...new Set([...a.docs, ...b.docs])];
  const widerTypes =
    (a.widerTypes ?? b.widerTypes) ? [...(a.widerTypes ?? []), ...(b.widerTypes ?? [])] : undefined;
  const uncertain = !!(a.uncertain || b.uncertain);
  const [x, y] = [typeOfOrigin(a), typeOfOrigin(b)];
  const isWide = (type: TS.Type | undefined): boolean =>
    !!type && (isEmptyLiteral(type) || !!(type.flags & ts.TypeFlags.Unknown));
  if (x && y && (x.flags | y.flags) & PRIMITIVE) {
    const isWithin = (narrow: TS.Type, wide: TS.Type): boolean =>
      isEmptyLiteral(wide)
        ? !isNullish(narrow)
        : !!(wide.flags & ts.TypeFlags.Unknown) ||
          (!!(wide.flags & PRIMITIVE) &&
            !(narrow.flags & ts.TypeFlags.Object) &&
            checker.isTypeAssignableTo(narrow, wide));
    const isMappedKey = a.isMappedKey ?? b.isMappedKey;
    if (isWithin(x, y)) return [{ ...a, docs, widerTypes, uncertain, isMappedKey }];
    if (isWithin(y, x)) return [{ ...b, docs, widerTypes, uncertain, isMappedKey }];
    if (isNullish(x) || isNullish(y) || (x.flags & PRIMITIVE && y.flags & PRIMITIVE)) return [];
  }
  if ((x && x === y && areAlike(a, b)) || isWide(x) || isWide(y))
    return [{ ...(isWide(y) ? a : b), docs, widerTypes, uncertain }];
  const parts: Part[] = [...a.parts, ...b.parts];
  const rivals = a.rivals && b.rivals ? [...a.rivals, ...b.rivals] : (a.rivals ?? b.rivals);
  return [{ parts, docs: docs.map(withoutOpen), widerTypes, uncertain, rivals }];
}
