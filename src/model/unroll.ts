// Turns each `@maxDepth` into structure: a copy of the recursive types for each level that it allows.
import { limitOf, withConstraint } from "./constraints.js";
import { graphOf, mapShapes, refsIn, refsOf, type Graph } from "./graph.js";
import type { Problem } from "../diagnostics/problem.js";
import {
  isNever,
  membersOf,
  unionOf,
  type Container,
  type DepthLimit,
  type Member,
  type Ref,
  type Shape,
} from "./shape.js";

const MAX_COPIES = 5000;

interface Counter {
  limit: DepthLimit;
  counts: (ref: Ref) => boolean;
  /** The containers below which a counted use can still come. */
  above: Set<Container>;
}

/** Levels used so far by each counter; `undefined` above its tag. */
type Levels = (number | undefined)[];

export function unroll(root: Shape, graph: Graph, problems: Problem[]): Shape {
  const refs = refsOf(root);
  for (const container of graph.paths.keys()) for (const ref of refsIn(container)) refs.push(ref);
  const limits = new Set(refs.filter((ref) => ref.depthLimits).flatMap((ref) => ref.depthLimits!));
  if (!limits.size) return root;

  const counters = [...limits].map((limit) => counterFor(limit, refs, graph));
  for (const { limit, above } of counters) {
    if (above.size) continue;
    const message = "@maxDepth cannot apply: this type is not recursive.";
    problems.push({
      code: "tag",
      at: limit.at,
      message,
      fix: "Remove the tag, or move it to a type that contains itself.",
    });
  }

  const copies = new Map<Container, Map<string, Container>>();
  const pending: [copy: Container, levels: Levels][] = [];

  function rewriteRef(ref: Ref, outer: Levels): Member[] {
    const levels = counters.map(({ limit, counts }, i) => {
      const used = outer[i] ?? (ref.depthLimits?.includes(limit) ? 0 : undefined);
      return used !== undefined && counts(ref) ? used + 1 : used;
    });
    if (counters.some(({ limit }, i) => (levels[i] ?? 0) > limit.levels)) return [];
    const kept = levels.map((used, i) => (counters[i]!.above.has(ref.to) ? used : undefined));
    const byLevels = copies.get(ref.to) ?? copies.set(ref.to, new Map()).get(ref.to)!;
    let to = byLevels.get(kept.join());
    if (!to) {
      byLevels.set(kept.join(), (to = { ...ref.to }));
      pending.push([to, kept]);
    }
    return [{ ...ref, to, depthLimits: undefined }];
  }

  const rewrite = (shape: Shape, levels: Levels): Shape =>
    replaceMembers(shape, (member) =>
      member.kind === "ref" ? rewriteRef(member, levels) : [member],
    );

  const unrolled = rewrite(root, []);
  for (const [copy, levels] of pending) {
    Object.assign(
      copy,
      mapShapes(copy, (shape) => rewrite(shape, levels)),
    );
    if (pending.length <= MAX_COPIES) continue;
    const message = `Unrolling @maxDepth takes more than ${MAX_COPIES} types.`;
    problems.push({ code: "limit", at: counters[0]!.limit.at, message, fix: "Lower the depth." });
    return root;
  }
  return prune(
    unrolled,
    pending.map(([copy]) => copy),
  );
}

function counterFor(limit: DepthLimit, refs: Ref[], graph: Graph): Counter {
  const isTagged = (ref: Ref): boolean => ref.depthLimits?.includes(limit) ?? false;
  const tagged = refs.filter(isTagged);
  const below = [...graphOf({ kind: "union", members: tagged }).paths.keys()];
  let counts = isTagged;
  if (!below.some((container) => refsIn(container).some(isTagged))) {
    // The tag stands outside the cycle, as on a field of a package's type: count the first recursive types below it.
    const reached = new Set(tagged.map((ref) => ref.to));
    for (const it of reached)
      if (!graph.recursive.has(it)) for (const ref of refsIn(it)) reached.add(ref.to);
    counts = (ref) => reached.has(ref.to) && graph.recursive.has(ref.to);
  }
  const above = new Set<Container>();
  for (let size = -1; size < above.size;) {
    size = above.size;
    for (const it of below.toReversed())
      if (refsIn(it).some((ref) => counts(ref) || above.has(ref.to))) above.add(it);
  }
  return { limit, counts, above };
}

function replaceMembers(shape: Shape, replace: (member: Member) => Member[]): Shape {
  const members = membersOf(shape).flatMap(replace);
  return shape.kind === "union" ? { ...shape, members } : unionOf(members);
}

/** Removes the copies that no value fits, since they need a level that is not allowed. */
function prune(root: Shape, copies: Container[]): Shape {
  const empty = new Set<Container>();
  const without = (shape: Shape): Shape =>
    replaceMembers(shape, (member) =>
      member.kind === "ref" && empty.has(member.to) ? [] : [member],
    );
  for (let size = -1; size < empty.size;) {
    size = empty.size;
    for (const copy of copies.toReversed()) {
      Object.assign(copy, mapShapes(copy, without));
      if (isEmpty(copy)) empty.add(copy);
      else if (copy.kind === "array" && isNever(copy.items)) {
        const constraints = withConstraint(copy.constraints, { keyword: "maxItems", value: 0 });
        Object.assign(copy, { constraints });
      }
    }
  }
  return without(root);
}

function isEmpty(container: Container): boolean {
  if (container.kind === "array")
    return isNever(container.items) && !!limitOf(container.constraints, "minItems");
  return container.fields.some((field) => !field.optional && isNever(field.shape));
}
