// An intersection of two unions has a member for each pair, and the checker keeps some that no value fits,
// such as `"array" & string[]`.
import { alternativesOf, PRIMITIVE } from "../compiler/questions.js";
import { ts, type TS } from "../compiler/ts.js";
import { perSession, type Session } from "../session.js";

const verdicts = perSession(() => new Map<TS.Type, boolean>());

/** A type can expand without end. It is refused when it is read. */
const MAX_DEPTH = 3;

/** None where no other member would remain, so that reading them names the cause. */
export function impossibleMembers(session: Session, type: TS.Type): TS.Type[] {
  const members = alternativesOf(type);
  if (members.length < 2) return [];
  const found = members.filter((it) => isImpossible(session, it, 0));
  return found.length < members.length ? found : [];
}

function isImpossible(session: Session, type: TS.Type, depth: number): boolean {
  if (!type.isIntersection() || depth > MAX_DEPTH) return false;
  const known = verdicts(session, depth);
  if (!known.has(type)) known.set(type, hasConflict(session, type, depth));
  return known.get(type)!;
}

function hasConflict(session: Session, type: TS.IntersectionType, depth: number): boolean {
  const { checker } = session;
  const arrays = type.types.filter((it) => checker.isArrayType(it));
  const tuples = type.types.filter((it) => checker.isTupleType(it));
  const isPrimitive = type.types.some((it) => it.flags & PRIMITIVE);
  if (isPrimitive) return arrays.length + tuples.length > 0;
  if (arrays.length)
    return tuples.some((tuple) =>
      requiredTypes(checker, tuple, /^\d+$/).some((element) =>
        arrays.some((it) => areDisjoint(element, it.getNumberIndexType()!)),
      ),
    );
  return (
    !tuples.length &&
    requiredTypes(checker, type).some((field) =>
      alternativesOf(field).every((it) => isImpossible(session, it, depth + 1)),
    )
  );
}

function requiredTypes(checker: TS.TypeChecker, type: TS.Type, key = /^/): TS.Type[] {
  return type
    .getProperties()
    .filter((it) => !(it.flags & ts.SymbolFlags.Optional) && key.test(it.name))
    .map((it) => checker.getTypeOfSymbol(it));
}

const { StringLike, NumberLike, BooleanLike } = ts.TypeFlags;

/** Whether each is made of strings, numbers or booleans, and they have none of these kinds in common. */
function areDisjoint(a: TS.Type, b: TS.Type): boolean {
  const [kindsA, kindsB] = [a, b].map((type) =>
    alternativesOf(type).map((it) =>
      [StringLike, NumberLike, BooleanLike].find((kind) => it.flags & kind),
    ),
  );
  return kindsA!.every((it) => it && !kindsB!.includes(it)) && kindsB!.every(Boolean);
}
