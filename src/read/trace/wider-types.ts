// A redeclared field is still its base type's field, and a known key is still under its index
// signature. The checker keeps only the narrower type; the constraints of the wider types hold too.
import { areAlike } from "./alike.js";
import { constraintsOnly, type Doc } from "../comments/docs.js";
import type { Match } from "./match.js";
import { declarationsOf } from "./fields.js";
import { typeOfOrigin, type Origin } from "./origin.js";
import type { Session } from "../session.js";
import { constraintsInOrigins } from "./hidden-constraints.js";
import { ts } from "../compiler/ts.js";
import { PRIMITIVE } from "../compiler/questions.js";

/** Each wider type is a union. Those without constraints make no difference, and are left out. */
export function withWiderTypes(
  session: Session,
  origins: Origin[],
  widerTypes: (Origin[] | undefined)[],
): Origin[] {
  const kept = widerTypes.filter((it): it is Origin[] => !!it && isConstrained(session, it));
  return kept.length
    ? origins.map((origin) => ({ ...origin, widerTypes: [...(origin.widerTypes ?? []), ...kept] }))
    : origins;
}

function isConstrained(session: Session, origins: Origin[]): boolean {
  return (
    origins.some((it) => it.widerTypes ?? it.docs.some((doc) => doc.constraints.length)) ||
    constraintsInOrigins(session, origins).length > 0
  );
}

/** Gives a part of a container, such as a field, that same part of each of the container's wider types. */
export function withWiderParts(
  session: Session,
  origins: Origin[],
  container: Origin,
  partOf: (wider: Origin) => Origin[] | undefined,
): Origin[] {
  return container.widerTypes
    ? withWiderTypes(session, origins, container.widerTypes.flat().map(partOf))
    : origins;
}

/** Narrows each wider type to the one alternative that the member falls under, and takes over its constraints. */
export function inheritConstraints(session: Session, { type, origin }: Match): Origin {
  const chosen: Origin[] = [];
  const docs: Doc[] = [];
  const pending = [...origin.widerTypes!];
  const hiddenConstraints = [];
  for (const alternatives of pending) {
    for (const part of alternatives.flatMap((it) => it.parts))
      hiddenConstraints.push(...(part.hiddenConstraints ?? []));
    const fitting = alternatives.filter((it) => {
      const wider = typeOfOrigin(it);
      return wider && !(wider.flags & ts.TypeFlags.Any)
        ? session.checker.isTypeAssignableTo(type, wider)
        : !(type.flags & PRIMITIVE);
    });
    const [only] = fitting;
    if (!only || fitting.some((it) => !isConstrained(session, [it]))) continue;
    if (fitting.length > 1) {
      hiddenConstraints.push(...constraintsInOrigins(session, fitting));
      continue;
    }
    docs.push(...only.docs.map(constraintsOnly));
    pending.push(...(only.widerTypes ?? []));
    const bare = { parts: only.parts, docs: [] };
    const isKnown = chosen.some(
      (it) => areAlike(it, bare) && it.parts.every((part, i) => part.type === bare.parts[i]!.type),
    );
    if (!isKnown && !isExtended(session, origin, bare)) chosen.push(bare);
  }
  const remaining = type.flags & PRIMITIVE ? [] : chosen.map((it) => [it]);
  return {
    ...origin,
    parts:
      hiddenConstraints.length && type.flags & PRIMITIVE
        ? [{ type, hiddenConstraints }]
        : origin.parts,
    docs: [...origin.docs, ...docs],
    widerTypes: remaining.length ? remaining : undefined,
  };
}

/** An interface that the type extends has already given it its constraints. */
function isExtended(session: Session, origin: Origin, { parts }: Origin): boolean {
  return parts.every(
    ({ symbol, args }) =>
      symbol && args?.length === 0 && declarationsOf(session, origin).includes(symbol),
  );
}
