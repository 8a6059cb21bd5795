// Recognises a union that spells out "any JSON", however it is written.
import { alternativesOf, builtinName, isUndefined } from "../compiler/questions.js";
import { ts, type TS } from "../compiler/ts.js";
import type { Session } from "../session.js";
import { kindOf } from "./kinds.js";

const { TypeFlags } = ts;

const SCALARS = TypeFlags.String | TypeFlags.Number | TypeFlags.BooleanLiteral;

export const isNull = (type: TS.Type): boolean => !!(type.flags & TypeFlags.Null);

/** Whether the members take every JSON value, or all but a `null` at the top, and nothing else. */
export function isAnyJson(
  session: Session,
  members: readonly TS.Type[],
  assumed: Set<TS.Type> = new Set(),
): boolean {
  // `boolean` is two members.
  if (members.filter((it) => it.flags & SCALARS).length !== 4) return false;
  const holders = members
    .filter((it) => !(it.flags & SCALARS) && !isNull(it) && !isUndefined(it) && !isSerialisable(it))
    .map((it) => holderOf(session, it));

  function takesAnyJson(type: TS.Type): boolean {
    if (assumed.has(type) || type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return true;
    // Real spellings close their cycle within a few types.
    if (assumed.add(type).size > 20) return false;
    const inner = alternativesOf(type);
    return inner.some(isNull) && isAnyJson(session, inner, assumed);
  }

  return (
    ["array", "object"].every((kind) => holders.some((it) => it?.is === kind)) &&
    holders.every((it) => it && takesAnyJson(it.holds))
  );
}

/** Prisma's `{ toJSON(): unknown }`, which adds nothing to what JSON can say. */
function isSerialisable(type: TS.Type): boolean {
  const properties = type.flags & TypeFlags.Object ? type.getProperties() : [];
  return properties.length === 1 && properties[0]!.name === "toJSON" && !builtinName(type.symbol);
}

/** An array, or an object with only a string index signature. */
function holderOf(session: Session, type: TS.Type): { is: string; holds: TS.Type } | undefined {
  if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) return undefined;
  const kind = kindOf(session, type);
  if ("refused" in kind || (kind.is !== "array" && type.getProperties().length)) return undefined;
  const index = kind.is === "array" ? ts.IndexKind.Number : ts.IndexKind.String;
  const holds = session.checker.getIndexTypeOfType(kind.type, index);
  return holds && { is: kind.is, holds };
}
