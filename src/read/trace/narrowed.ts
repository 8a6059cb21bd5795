// A redeclared field is still its base type's field, and a known key is still under its index
// signature. The checker keeps only the narrower type; the wider ones are its bounds, whose constraints hold too.
import { areAlike } from "./alike.js";
import { constraintsOnly, type Doc } from "../comments/docs.js";
import type { Match } from "./match.js";
import { declarationsOf } from "./members.js";
import { typeOfOrigin, type Origin } from "./origin.js";
import type { Session } from "../session.js";
import { suspectsOfOrigins } from "./untraced.js";
import { ts } from "../compiler/ts.js";
import { PRIMITIVE } from "../compiler/questions.js";

/** Each bound is a union. Those without constraints make no difference, and are left out. */
export function withBounds(
  session: Session,
  origins: Origin[],
  bounds: (Origin[] | undefined)[],
): Origin[] {
  const kept = bounds.filter((it): it is Origin[] => !!it && isConstrained(session, it));
  return kept.length
    ? origins.map((origin) => ({ ...origin, bounds: [...(origin.bounds ?? []), ...kept] }))
    : origins;
}

function isConstrained(session: Session, origins: Origin[]): boolean {
  return (
    origins.some((it) => it.bounds ?? it.docs.some((doc) => doc.constraints.length)) ||
    suspectsOfOrigins(session, origins).length > 0
  );
}

/** The bounds of a part of a container, such as a field: that same part of each of the container's bounds. */
export function withInnerBounds(
  session: Session,
  origins: Origin[],
  container: Origin,
  partOf: (bound: Origin) => Origin[] | undefined,
): Origin[] {
  return container.bounds
    ? withBounds(session, origins, container.bounds.flat().map(partOf))
    : origins;
}

/** Narrows each bound to the one alternative that the member falls under, and takes over its constraints. */
export function settleBounds(session: Session, { type, origin }: Match): Origin {
  const settled: Origin[] = [];
  const docs: Doc[] = [];
  const pending = [...origin.bounds!];
  const suspects = [];
  for (const alternatives of pending) {
    const fitting = alternatives.filter((it) => {
      const wider = typeOfOrigin(it);
      return wider && !(wider.flags & ts.TypeFlags.Any)
        ? session.checker.isTypeAssignableTo(type, wider)
        : !(type.flags & PRIMITIVE);
    });
    const [only] = fitting;
    if (!only || fitting.some((it) => !isConstrained(session, [it]))) continue;
    if (fitting.length > 1) {
      suspects.push(...suspectsOfOrigins(session, fitting));
      continue;
    }
    docs.push(...only.docs.map(constraintsOnly));
    pending.push(...(only.bounds ?? []));
    const bare = { parts: only.parts, docs: [] };
    const isKnown = settled.some(
      (it) => areAlike(it, bare) && it.parts.every((part, i) => part.type === bare.parts[i]!.type),
    );
    if (!isKnown && !isExtended(session, origin, bare)) settled.push(bare);
  }
  const bounds = type.flags & PRIMITIVE ? [] : settled.map((it) => [it]);
  return {
    ...origin,
    parts: suspects.length && type.flags & PRIMITIVE ? [{ type, suspects }] : origin.parts,
    docs: [...origin.docs, ...docs],
    bounds: bounds.length ? bounds : undefined,
  };
}

/** An interface that the type extends has already given it its constraints. */
function isExtended(session: Session, origin: Origin, { parts }: Origin): boolean {
  return parts.every(
    ({ symbol, args }) =>
      symbol && args?.length === 0 && declarationsOf(session, origin).includes(symbol),
  );
}
