// Most large unions are told apart by a field such as `kind: "leaf"`. Their pairs of members run into
// millions, so this test allocates nothing for a pair.
import type { Container, Literal, Member } from "./shape.js";

/** An object's required fields that have only one value. */
type Tags = readonly { key: string; value: Literal }[];

const NONE: Tags = [];

export function createTagFinder(): (member: Member) => Tags {
  const known = new Map<Container, Tags>();
  return (member) => {
    if (member.kind !== "ref" || member.to.kind !== "object") return NONE;
    let tags = known.get(member.to);
    if (!tags) {
      tags = member.to.fields.flatMap(({ key, shape, optional }) =>
        !optional && shape.kind === "enum" && shape.values.length === 1
          ? { key, value: shape.values[0]! }
          : [],
      );
      known.set(member.to, tags);
    }
    return tags;
  };
}

export function differInTag(a: Tags, b: Tags): boolean {
  for (const x of a) for (const y of b) if (x.key === y.key && x.value !== y.value) return true;
  return false;
}
