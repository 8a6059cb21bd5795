// The origins of `A & B`: each alternative of one with each of the other.
import { areAlike } from "./alike.js";
import { withoutOpen } from "../comments/docs.js";
import { typeOfOrigin, type Origin, type Part } from "./origin.js";
import type { Session } from "../session.js";
import { ts, type TS } from "../compiler/ts.js";
import { isEmptyLiteral, isNullish, PRIMITIVE } from "../compiler/questions.js";

const MAX_ALTERNATIVES = 2000;

export function intersect(session: Session, operands: Origin[][]): Origin[] | undefined {
  if (operands.reduce((count, it) => count * it.length, 1) > MAX_ALTERNATIVES) return undefined;
  return operands.reduce((left, right) =>
    left.flatMap((a) => right.flatMap((b) => both(session, a, b))),
  );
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
    if (isWithin(x, y)) return [{ ...a, docs, widerTypes, uncertain }];
    if (isWithin(y, x)) return [{ ...b, docs, widerTypes, uncertain }];
    if (isNullish(x) || isNullish(y) || (x.flags & PRIMITIVE && y.flags & PRIMITIVE)) return [];
  }
  if ((x && x === y && areAlike(a, b)) || isWide(x) || isWide(y))
    return [{ ...(isWide(y) ? a : b), docs, widerTypes, uncertain }];
  const parts: Part[] = [...a.parts, ...b.parts];
  return [{ parts, docs: docs.map(withoutOpen), widerTypes, uncertain }];
}
