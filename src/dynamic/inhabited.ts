// Takes out of a model the containers that no value fits.
import { limitOf, withConstraint } from "../model/constraints.js";
import { mapShapes } from "../model/graph.js";
import {
  isNever,
  membersOf,
  unionOf,
  type Container,
  type Member,
  type Shape,
} from "../model/shape.js";

/** `containers` has each that is filled in, outermost first. They are changed in place. */
export function withoutEmpty(root: Shape, containers: Container[]): Shape {
  // It grows from nothing, so a type that always needs another of itself is never added.
  const inhabited = new Set<Container>();
  const hasValue = (it: Member): boolean => it.kind !== "ref" || inhabited.has(it.to);
  for (let size = -1; size < inhabited.size;) {
    size = inhabited.size;
    for (const it of containers.toReversed())
      if (neededBy(it).every((shape) => membersOf(shape).some(hasValue))) inhabited.add(it);
  }
  const prune = (shape: Shape): Shape =>
    membersOf(shape).every(hasValue)
      ? shape
      : unionOf(membersOf(shape).filter(hasValue), { description: shape.description });
  for (const it of containers) {
    const pruned = mapShapes(it, prune);
    Object.assign(it, pruned, withoutNever(pruned));
  }
  return prune(root);
}

function neededBy(container: Container): Shape[] {
  if (container.kind === "array")
    return limitOf(container.constraints, "minItems") ? [container.items] : [];
  const needed = container.fields.filter((it) => !it.optional).map((it) => it.shape);
  if (container.kind === "object" && limitOf(container.constraints, "minProperties"))
    needed.push(container.index!.value);
  return needed;
}

/** An array ends before the first position that nothing fits. */
function withoutNever(container: Container): object {
  if (container.kind === "object") return {};
  const none = { keyword: "maxItems", value: 0 } as const;
  if (container.kind === "array")
    return isNever(container.items)
      ? { constraints: withConstraint(container.constraints, none) }
      : {};
  const { fields } = container;
  const end = fields.findIndex((it) => isNever(it.shape));
  if (end === 0) return { kind: "array", items: fields[0]!.shape, constraints: [none] };
  if (end > 0) return { fields: fields.slice(0, end), rest: undefined };
  return container.rest && isNever(container.rest.shape) ? { rest: undefined } : {};
}
