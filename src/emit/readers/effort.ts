// How much of a reader is written out. That is faster than calls of the runtime, but more code slows an import.
import type { Graph } from "../../model/graph.js";
import { membersOf, type Container, type Field, type ObjectShape } from "../../model/shape.js";
import { isTakenAsItIs } from "./checks.js";

/** `costliest` writes out the tests of keys and numbers, and `all` those of every plain scalar too. */
export type Effort = "calls" | "costliest" | "all";

export function effortFor(container: Container, graph: Graph): Effort {
  if (container.kind === "array") return "all";
  // A row's list does its common case.
  if (!isNarrow(container) || isListedRow(container, graph)) return "calls";
  const path = graph.paths.get(container) ?? "";
  const [rootPath] = graph.paths.values();
  return /\[\*?\]/.test(path) ? "all" : path === rootPath ? "costliest" : "calls";
}

/**
 * Up to this many fields, an object's scalars and keys are tested in its own reader. Past it, comparing
 * each key with all the others is slower than a call, and so is the type checking of so many branches.
 */
const MAX_INLINE_FIELDS = 16;

export function isNarrow(container: Container): boolean {
  return container.kind === "array" || container.fields.length <= MAX_INLINE_FIELDS;
}

/** The type of a list's items, if they are rows: objects of scalars that need no decoding. */
export function rowOf(list: Container): ObjectShape | undefined {
  if (list.kind !== "array") return undefined;
  const { items } = list;
  return items.kind === "ref" && !items.codec && isRow(items.to) ? items.to : undefined;
}

const listedRows = new WeakMap<Graph["paths"], Set<Container | undefined>>();

function isListedRow(container: Container, { paths }: Graph): boolean {
  if (!listedRows.has(paths)) listedRows.set(paths, new Set(Array.from(paths.keys(), rowOf)));
  return listedRows.get(paths)!.has(container);
}

function isRow(container: Container): container is ObjectShape {
  return (
    container.kind === "object" &&
    !container.index &&
    !container.open &&
    !container.into &&
    !container.constraints.length &&
    isNarrow(container) &&
    container.fields.some((it) => !it.optional) &&
    container.fields.every(isCopied)
  );
}

function isCopied(field: Field): boolean {
  const members = membersOf(field.shape);
  return (
    ![field.default, field.keepsKey, field.listed, field.spread].some(Boolean) &&
    field.decodedKey === undefined &&
    !(field.key in Object.prototype) &&
    members.length > 0 &&
    members.every(isTakenAsItIs)
  );
}
