// A conditional type may build its result anew, as in `T extends (infer U)[] ? Deep<U>[] : T`.
// Some tags of what it was given still hold for that result.
import { ignoreOnly, isConstraining, mustBeTraced } from "../comments/docs.js";
import { itemsOf, keyedParts } from "./indexed-access.js";
import { isNullishOrigin, withDocs, type Origin } from "./origin.js";
import type { Session } from "../session.js";
import { ts } from "../compiler/ts.js";

/** A recursive type has collections at every level. */
const MAX_LEVELS = 4;

/** `@ignore` holds for whatever is made of a field, and a collection's constraints for one that nests as deeply. */
export function withCarriedTags(session: Session, given: Origin[], results: Origin[]): Origin[] {
  const sources = given.filter((it) => !isNullishOrigin(it));
  const tagged = (sources[0]?.docs ?? []).filter(
    (doc) => mustBeTraced(doc) && sources.every((it) => it.docs.includes(doc)),
  );
  if (!tagged.length) return results;
  return results.flatMap((result) => {
    const lacking = tagged.filter((doc) => !result.docs.includes(doc));
    if (lacking.some(isConstraining) && sources.some((it) => nestsAlike(session, it, result)))
      return withDocs([result], lacking);
    return withDocs([result], lacking.filter((doc) => doc.ignore).map(ignoreOnly));
  });
}

function nestsAlike(session: Session, source: Origin, result: Origin): boolean {
  const levels = levelsOf(session, source, 0).filter(Boolean);
  return levels.length > 0 && levelsOf(session, result, 0).some((it) => levels.includes(it));
}

/** For each alternative of its innermost items, how many collections they stand in. */
function levelsOf(session: Session, origin: Origin, level: number): number[] {
  const items = level < MAX_LEVELS ? membersOf(session, origin) : undefined;
  return items ? items.flatMap((it) => levelsOf(session, it, level + 1)) : [level];
}

function membersOf(session: Session, origin: Origin): Origin[] | undefined {
  const [keyed] = keyedParts(session, origin);
  if (keyed) return keyed.args?.at(-1)?.origins();
  const { node } = origin.parts[0]!;
  return node && !ts.isArrayTypeNode(node) ? undefined : itemsOf(session, origin);
}
