import { childPath, type Source } from "../diagnostics/problem.js";
import { type Container, type Field, type Member, type Ref, type Shape } from "./shape.js";

/** A place in a container that holds a shape. */
export interface Slot {
  shape: Shape;
  at: Source;
  field?: Field;
  /** What the slot adds to a path, where that is not the field's key. */
  step?: string;
}

export function slotsOf(container: Container): Slot[] {
  const { at } = container;
  if (container.kind === "array") return [{ shape: container.items, at, step: "[]" }];
  const slots: Slot[] = container.fields.map((field) => ({
    shape: field.shape,
    at: field.at,
    field,
  }));
  if (container.kind === "tuple" && container.rest)
    slots.push({ shape: container.rest.shape, at, step: "[]" });
  if (container.kind === "object" && container.index) {
    slots.push(
      { shape: container.index.key, at, step: "[key]" },
      { shape: container.index.value, at, step: "[*]" },
    );
  }
  return slots;
}

export function slotPath(path: string, slot: Slot): string {
  return slot.step ? path + slot.step : childPath(path, slot.field!.key);
}

export function refsOf(shape: Shape): Ref[] {
  if (shape.kind === "union") return shape.members.filter((member) => member.kind === "ref");
  return shape.kind === "ref" ? [shape] : [];
}

export function refsIn(container: Container): Ref[] {
  const refs: Ref[] = [];
  for (const { shape } of slotsOf(container)) {
    if (shape.kind === "ref") refs.push(shape);
    else if (shape.kind === "union") for (const it of refsOf(shape)) refs.push(it);
  }
  return refs;
}

/** A copy of a container with each of its shapes replaced. */
export function mapShapes(
  container: Container,
  map: (shape: Shape, field?: Field) => Shape,
): Container {
  if (container.kind === "array") return { ...container, items: map(container.items) };
  const fields = container.fields.map((field) => ({ ...field, shape: map(field.shape, field) }));
  if (container.kind === "tuple") {
    const { rest } = container;
    return { ...container, fields, ...(rest && { rest: { ...rest, shape: map(rest.shape) } }) };
  }
  const { index } = container;
  return {
    ...container,
    fields,
    ...(index && { index: { key: index.key, value: map(index.value) } }),
  };
}

/** A copy of a shape and of all that is below it, in which the given fields have no default. */
export function withoutDefaults(root: Shape, fields: ReadonlyMap<Field, unknown>): Shape {
  if (!fields.size) return root;
  const copies = new Map([...graphOf(root).paths.keys()].map((it) => [it, {} as Container]));
  const copyMember = (member: Member): Member =>
    member.kind === "ref" ? { ...member, to: copies.get(member.to)! } : member;
  const copyShape = (shape: Shape): Shape =>
    shape.kind === "union"
      ? { ...shape, members: shape.members.map(copyMember) }
      : copyMember(shape);
  const strip = (field: Field): Field =>
    fields.has(field) ? { ...field, default: undefined } : field;
  for (const [original, copy] of copies) {
    const stripped =
      original.kind === "array" ? original : { ...original, fields: original.fields.map(strip) };
    Object.assign(copy, mapShapes(stripped, copyShape));
  }
  return copyShape(root);
}

/** Containers within containers. Passes over the model recurse, so this keeps them within the stack. */
export const MAX_TYPE_DEPTH = 400;

export interface Graph {
  /** Each container, outermost first, with the first path that reaches it. */
  paths: Map<Container, string>;
  /** The containers on a cycle. */
  recursive: Set<Container>;
  /** The containers that reach each other, or one alone. Each group comes after those that it reaches. */
  groups: Container[][];
  /** A container past `MAX_TYPE_DEPTH`; the rest of the graph is then incomplete. */
  tooDeep: Container | undefined;
}

/** Walks the containers below `root`, finding cycles as Tarjan's components. */
export function graphOf(
  root: Shape,
  rootPath = "",
  follow: (slot: Slot) => boolean = () => true,
): Graph {
  const graph: Graph = { paths: new Map(), recursive: new Set(), groups: [], tooDeep: undefined };
  const open: Container[] = [];
  const openAt = new Map<Container, number>();

  function visit(container: Container, path: string, depth: number): number {
    if (depth > MAX_TYPE_DEPTH) graph.tooDeep ??= container;
    if (graph.tooDeep) return Infinity;
    graph.paths.set(container, path);
    const position = open.push(container) - 1;
    openAt.set(container, position);
    let lowest = Infinity;
    for (const slot of slotsOf(container)) {
      const { kind } = slot.shape;
      if ((kind !== "ref" && kind !== "union") || !follow(slot)) continue;
      for (const { to } of refsOf(slot.shape)) {
        const reached = graph.paths.has(to)
          ? (openAt.get(to) ?? Infinity)
          : visit(to, slotPath(path, slot), depth + 1);
        lowest = Math.min(lowest, reached);
      }
    }
    if (lowest < position) return lowest;
    const group = open.splice(position);
    graph.groups.push(group);
    for (const member of group) {
      openAt.delete(member);
      if (lowest === position) graph.recursive.add(member);
    }
    return Infinity;
  }

  for (const { to } of refsOf(root)) if (!graph.paths.has(to)) visit(to, rootPath, 1);
  return graph;
}

/** How many containers lie between the root and each one, by the shortest way. */
export function distances(
  root: Shape,
  follow: (slot: Slot) => boolean = () => true,
): Map<Container, number> {
  const found = new Map(refsOf(root).map(({ to }) => [to, 0]));
  for (const [container, distance] of found) {
    for (const slot of slotsOf(container).filter(follow))
      for (const { to } of refsOf(slot.shape)) if (!found.has(to)) found.set(to, distance + 1);
  }
  return found;
}
