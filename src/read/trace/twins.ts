// To the compiler, two types that differ only in tags are equal. A helper such as type-fest's `Merge<A, B>` then
// gives back `A` in place of the type that it would have built, and the tags of `B` would be lost.
import { areAlike } from "./alike.js";
import { keysOf } from "./fields.js";
import { constraintsInOrigins } from "./hidden-constraints.js";
import { isEquivalent } from "./match.js";
import { typeOfOrigin, type Origin, type WrittenType } from "./origin.js";
import type { Session } from "../session.js";
import { PRIMITIVE } from "../compiler/questions.js";
import { sourceOf } from "../compiler/ts.js";

/** Where a helper either gives an argument back or builds a type, notes on that argument the ones that only go into the building. */
export function withRivals(results: Origin[], args: WrittenType[]): Origin[] {
  if (args.length < 2 || results.filter((it) => it.uncertain).length < 2) return results;
  const given = args.flatMap((it) => it.origins());
  const isIn = (origins: Origin[], { parts }: Origin): boolean =>
    origins.some((it) => it.parts[0] === parts[0]);
  const rivals = given.filter((it) => !isIn(results, it));
  if (!rivals.length || results.every((it) => isIn(given, it))) return results;
  return results.map((kept) => {
    if (!kept.uncertain || !isIn(given, kept)) return kept;
    const pairs = rivals.map((it): [Origin, Origin] => [kept, it]);
    return { ...kept, rivals: [...(kept.rivals ?? []), ...pairs] };
  });
}

/** For an argument that the checker's type has turned out to keep. */
export function checkRival(session: Session, kept: Origin, other: Origin): void {
  const [a, b] = [typeOfOrigin(kept), typeOfOrigin(other)];
  if (((a?.flags ?? 0) | (b?.flags ?? 0)) & PRIMITIVE) return;
  const [keys, others] = [new Set(keysOf(session, kept)), keysOf(session, other)];
  if (!keys.size || keys.size !== others.length || !others.every((it) => keys.has(it))) return;
  const [tagged] = constraintsInOrigins(session, [other, kept]);
  if (!tagged || areAlike(kept, other) || (a && b && !isEquivalent(session.checker, a, b))) return;
  session.report({
    at: sourceOf(tagged.doc.node),
    code: "untraced-constraint",
    message:
      "A helper type is given two types that differ at most in tags, so the compiler keeps only one.",
    fix: "Use the one that you mean, or A & B for the tags of both.",
  });
}
