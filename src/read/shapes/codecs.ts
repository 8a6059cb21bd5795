// Which members of a type a user's codec stands for.
import type { Codec } from "../../model/shape.js";
import type { Doc } from "../comments/docs.js";
import { isSameType, objectFlagsOf } from "../compiler/questions.js";
import { sourceOf, ts, type TS } from "../compiler/ts.js";
import { perSession, type Session } from "../session.js";
import type { Origin } from "../trace/origin.js";
import type { Place } from "./containers.js";

export interface DeclaredCodec {
  codec: Codec;
  node: TS.Node;
  /** The members of the type that it stands for. */
  decoded: readonly TS.Type[];
  wire: { type: TS.Type; origins: Origin[]; docs: Doc[]; node: TS.Node };
}

/** The project's codecs, which are all found before any type is read. */
export const codecsOf = (session: Session): DeclaredCodec[] => lists(session, undefined);

const lists = perSession((): DeclaredCodec[] => []);

export function includesAll(types: readonly TS.Type[], wanted: readonly TS.Type[]): boolean {
  return wanted.every((it) => types.some((type) => isSameInstance(type, it)));
}

/** The checker may make a new object for each mention of `Box<string>`. */
function isSameInstance(a: TS.Type, b: TS.Type, depth = 0): boolean {
  if (isSameType(a, b)) return true;
  const [x, y] = [a, b] as [TS.TypeReference, TS.TypeReference];
  return (
    depth < 10 &&
    !!(objectFlagsOf(a) & objectFlagsOf(b) & ts.ObjectFlags.Reference) &&
    x.target === y.target &&
    x.typeArguments!.every((it, i) => isSameInstance(it, y.typeArguments![i]!, depth + 1))
  );
}

/** The codecs whose whole type is among `members`. One for `Date | string` goes before one for `Date`. */
export function codecsFor(
  session: Session,
  members: readonly TS.Type[],
  place: Place,
): DeclaredCodec[] {
  if (place.isKey) return [];
  const fitting = codecsOf(session).filter(
    (it) => includesAll(members, it.decoded) && !place.rules.insideCodecs.includes(it.codec),
  );
  const widest = fitting.filter(
    (it) => !fitting.some((other) => other !== it && includesAll(other.decoded, it.decoded)),
  );
  for (const [i, one] of widest.entries()) {
    const other = widest
      .slice(0, i)
      .find((it) => it.decoded.some((type) => includesAll(one.decoded, [type])));
    if (other)
      session.report({
        at: sourceOf(place.node),
        code: "ambiguous-union",
        message: `The codecs ${other.codec.name} and ${one.codec.name} both stand for a member of this union.`,
        fix: "Add a codec for the whole union.",
      });
  }
  return widest;
}
