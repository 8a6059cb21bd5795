// Where a default is left out, since filling it in could change Ajv's verdict or never end.
import { isObject } from "../../templates/runtime/core/objects.js";
import { graphOf, refsOf } from "../model/graph.js";
import type { Field, Shape, Unfinished } from "../model/shape.js";
import { has, valuesOf } from "./keywords.js";
import { commonTo, type Alternative, type Part, type Source } from "./parts.js";

/** Whether a default, at any depth, could change how many members of a `oneOf` a value fits. */
export function couldTipOneOf(rivals: Alternative[][], { areTagged }: Source): boolean {
  return (
    rivals.length > 1 &&
    rivals.flat(2).some((it) => has([it], "oneOf") && !it.unstated?.includes("oneOf")) &&
    !areTagged(rivals.map(commonTo))
  );
}

/** Whether a default, at any depth, could make two values equal or unequal where that counts. */
export function comparesWholeValues(parts: Part[]): boolean {
  return (
    valuesOf(parts, "uniqueItems").includes(true) ||
    [...valuesOf(parts, "const"), ...valuesOf(parts, "enum").flat()].some(
      (it) => typeof it === "object" && it !== null,
    )
  );
}

/** An object in a default takes on its own defaults, which on a cycle leads back to that default. */
export function dropRecursiveDefaults(root: Shape): void {
  const { recursive } = graphOf(root);
  for (const container of recursive) {
    if (container.kind !== "object") continue;
    for (const field of container.fields as readonly Unfinished<Field>[]) {
      const holdsObject = [field.default?.json].flat(Infinity).some(isObject);
      if (holdsObject && refsOf(field.shape).some(({ to }) => recursive.has(to)))
        field.default = undefined;
    }
  }
}
