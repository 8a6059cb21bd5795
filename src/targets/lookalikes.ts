// Union members that look alike only in a target's form, as `string[] | Record<string, string>` do
// where both are arrays, get a spelling that tells them apart: one of them goes under a key of its own.
import type { Source } from "../diagnostics/problem.js";
import { slotPath, slotsOf, type Graph } from "../model/graph.js";
import { createOverlapFinder, isPlainlyApart, type OverlapFinder } from "../model/overlap.js";
import type { Member, Shape, Unfinished, Union } from "../model/shape.js";
import { wrapper, type Encoding } from "./encodings.js";

interface Outcome {
  encodings: Encoding[];
  /** Has seen the unions as they are now. */
  overlapOf: OverlapFinder;
}

/** Changes the unions of `graph` in place. */
export function tellApart(root: Shape, graph: Graph, name: string, at: Source): Outcome {
  const unions: { union: Unfinished<Union>; at: Source; path: () => string }[] = [];
  const add = (shape: Shape, source: Source, path: () => string): void => {
    if (shape.kind === "union" && !isPlainlyApart(shape.members))
      unions.push({ union: shape, at: source, path });
  };
  // Innermost first, since members that differ further in need no more.
  for (const container of graph.groups.flat())
    for (const slot of slotsOf(container))
      add(slot.shape, slot.at, () => slotPath(graph.paths.get(container)!, slot));
  add(root, at, () => name);

  const encodings: Encoding[] = [];
  const wrappers = new Set<Member>();
  let overlapOf = createOverlapFinder();
  for (const { union, at: source, path } of unions) {
    for (let clash; (clash = overlapOf(union.members).clash);) {
      const member = clash.findLast(isRecord) ?? clash[1];
      // Not even a key of its own tells it from an object that takes any key. That is reported.
      if (clash.some((it) => wrappers.has(it))) break;
      const index = union.members.indexOf(member);
      const isKeyFree = !union.members.some((it) => wrappers.has(it));
      const key = isRecord(member) && isKeyFree ? "__entries" : `__option${index + 1}`;
      const { description, codec } = member;
      const inner = { ...member, description: undefined, codec: undefined };
      const wrapped = { ...wrapper(key, inner, "value", source), description, codec };
      wrappers.add(wrapped);
      union.members = union.members.with(index, wrapped);
      encodings.push({ kind: "told-apart", path: path() });
      overlapOf = createOverlapFinder();
    }
  }
  return { encodings, overlapOf };
}

function isRecord(member: Member): boolean {
  return member.kind === "ref" && member.to.kind === "array" && member.to.into === "record";
}
