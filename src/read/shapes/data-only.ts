// What `@dataOnly` leaves out: the types that JSON cannot hold, and those that cannot do without one.
import { hasSymbolKey } from "../compiler/internals.js";
import { alternativesOf, isNullish } from "../compiler/questions.js";
import { sourceOf, ts, type TS } from "../compiler/ts.js";
import { perSession, type Session } from "../session.js";
import { codecsFor, includesAll } from "./codecs.js";
import type { Place } from "./containers.js";
import { kindOf } from "./kinds.js";
import { scalarOf } from "./scalars.js";

/** Only a type that expands without end has so many required parts. It is refused when it is read. */
const MAX_STEPS = 5000;
const MAX_DEPTH = 100;

const verdicts = perSession(() => new Map<TS.Type, boolean>());

/** The members of a type that are not data. None, unless `@dataOnly` is in force. */
export function membersToLeaveOut(session: Session, root: TS.Type, place: Place): TS.Type[] {
  if (!place.rules.dataOnly) return [];
  const { checker } = session;
  const known = verdicts(session, undefined);
  // Each is taken for data while its parts are looked at, since it may be among them.
  const assumed = new Set<TS.Type>();
  let steps = 0;

  function notData(type: TS.Type, depth: number): TS.Type[] {
    const members = alternativesOf(type);
    const coded = codecsFor(session, members, place).flatMap((it) => it.decoded);
    return members.filter((it) => !includesAll(coded, [it]) && !isData(it, depth));
  }

  function isData(type: TS.Type, depth: number): boolean {
    if (known.has(type)) return known.get(type)!;
    if (assumed.has(type) || depth > MAX_DEPTH || ++steps > MAX_STEPS) return true;
    const earlier = assumed.size;
    assumed.add(type);
    if (hasDataParts(type, depth + 1)) return true;
    // What was found since may rest on the assumption.
    for (const it of [...assumed].slice(earlier)) assumed.delete(it);
    known.set(type, false);
    return false;
  }

  function hasDataParts(type: TS.Type, depth: number): boolean {
    const scalar = scalarOf(checker, type);
    if (scalar) return !("refused" in scalar && scalar.isNotData);
    const kind = kindOf(session, type);
    if ("refused" in kind) return !kind.isNotData;
    const hasValue = (part: TS.Type): boolean => !leavesNothing(part, notData(part, depth));
    if (kind.is === "array")
      return hasValue(checker.getIndexTypeOfType(kind.type, ts.IndexKind.Number)!);
    const canFill = (part: TS.Type): boolean =>
      alternativesOf(part).some(isNullish) || hasValue(part);
    if (kind.is !== "object") {
      const reference = kind.type as TS.TypeReference;
      const count = reference.target.typeParameters?.length ?? 0;
      return checker.getTypeArguments(reference).slice(0, count).every(canFill);
    }
    const required = type.getProperties().filter((it) => !(it.flags & ts.SymbolFlags.Optional));
    return (
      required.every((it) => !hasSymbolKey(it) && canFill(checker.getTypeOfSymbol(it))) &&
      checker.getIndexInfosOfType(type).every((it) => hasValue(it.type))
    );
  }

  const found = notData(root, 0);
  if (steps <= MAX_STEPS) for (const it of assumed) known.set(it, true);
  return found;
}

/** Whether no more than `null` and `undefined` remain without these members. */
export function leavesNothing(type: TS.Type, leftOut: TS.Type[]): boolean {
  return (
    leftOut.length > 0 && alternativesOf(type).every((it) => isNullish(it) || leftOut.includes(it))
  );
}

/** For `explain`. */
export function noteLeftOut(session: Session, place: Place, member?: TS.Type): void {
  const what = member ? `: the member ${session.checker.typeToString(member)}` : "";
  session.skipped.push({ at: sourceOf(place.node), message: place.path + what, isLeftOut: true });
}
