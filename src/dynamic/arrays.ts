// What each position of an array may hold.
import { contradiction, limitOf, type Constraints } from "../model/constraints.js";
import { constraintsOf, has, literalsOf, valuesOf } from "./keywords.js";
import {
  allOf,
  holds,
  someOf,
  withLoose,
  type Alternative,
  type Part,
  type Source,
} from "./parts.js";
import { heldBy, type Located } from "./document/positions.js";
import { typesOf } from "./scalars.js";

export interface ArrayPlan {
  /** The first items, where each has its own schema. */
  elements: Alternative[][];
  rest: Alternative[];
  constraints: Constraints;
}

function layoutOf({ schema, pointer }: Part): { elements: Located[]; rest: Located[] } {
  const [elements, rest] = Array.isArray(schema["items"])
    ? ["items", "additionalItems"]
    : ["prefixItems", "items"];
  return { elements: heldBy(schema, pointer, elements), rest: heldBy(schema, pointer, rest) };
}

/** `undefined` where no array fits. */
export function planArray(parts: Part[], source: Source): ArrayPlan | undefined {
  const flatten = (it: Located): Alternative[] => source.flatten(...it);
  const held = parts.filter(holds);
  const layouts = new Map(parts.map((it) => [it, layoutOf(it)]));
  const under = (some: Part[], keyword: string): Located[] =>
    some.flatMap(({ schema, pointer }) => heldBy(schema, pointer, keyword));

  function itemAt(index: number): Alternative[] {
    const schemas = (part: Part): Located[] => {
      const { elements, rest } = layouts.get(part)!;
      return index < elements.length ? [elements[index]!] : rest;
    };
    const lists = held.flatMap(schemas).map(flatten);
    const contained = under(parts, "contains");
    if (!lists.length && has(held, "unevaluatedItems") && !contained.length)
      lists.push(
        someOf([...parts.flatMap(schemas), ...under(parts, "unevaluatedItems")].map(flatten)),
      );
    const items = allOf([...lists, [source.reach(contained, "possible")]]);
    return withLoose(
      items,
      parts.filter((it) => !holds(it)),
      schemas,
      source,
    );
  }

  const constraints = constraintsOf(held, "array");
  const least = limitOf(constraints, "minItems") ?? 0;
  const most = limitOf(constraints, "maxItems") ?? Infinity;
  const prefixOf = (some: Part[]): number =>
    Math.max(0, ...some.map((it) => layouts.get(it)!.elements.length));
  // Where only a condition tells the positions apart, they share one shape.
  const length = Math.min(most, prefixOf(held));
  const elements = Array.from({ length }, (_, i) => itemAt(i));
  const later = Array.from({ length: prefixOf(parts) - length + 1 }, (_, i) => itemAt(length + i));
  const rest = length && length === most ? [] : someOf(later);

  const choices = rest.map((it) => literalsOf(it.filter(holds))?.length ?? Infinity);
  const repeats =
    valuesOf(held, "uniqueItems").includes(true) &&
    least > choices.reduce((sum, it) => sum + it, length);
  const lacksContained =
    !valuesOf(held, "minContains").includes(0) &&
    under(held, "contains").some(
      (it) =>
        !most ||
        allOf([[...elements.flat(), ...rest], flatten(it)]).every(
          (both) => typesOf(both.filter(holds))?.length === 0,
        ),
    );
  if (contradiction(constraints) || repeats || lacksContained) return undefined;
  return { elements, rest, constraints };
}
