// How a form spells "no value": a key left out, a null, or an empty list where the budgets for both are spent.
import { childPath, type Source } from "../diagnostics/problem.js";
import { refsOf, refsIn, type Graph } from "../model/graph.js";
import { isNever, membersOf, unionOf } from "../model/shape.js";
import type { ArrayShape, Container, Field, Ref, Shape, Unfinished } from "../model/shape.js";
import { wrapper, type Encoding } from "./encodings.js";
import type { Rules } from "./rules.js";

interface Budgets {
  readonly optionalsSpent?: number;
  readonly unionsToSave?: number;
}

/** A field, or an array's items. */
interface Place {
  owner: Container;
  field: Unfinished<Field> | undefined;
}

/** Changes the containers of `graph` in place. */
export function encodeAbsence(
  root: Shape,
  graph: Graph,
  rules: Rules,
  budgets: Budgets,
): Encoding[] {
  const { optionalsSpent = 0, unionsToSave = 0 } = budgets;
  if (rules.optionalKeys === "real" && !unionsToSave) return [];
  // Any place may become a list. Without lists, only the optional ones change.
  const places: Place[] = [];
  for (const owner of graph.paths.keys()) {
    if (owner.kind === "array" && unionsToSave) places.push({ owner, field: undefined });
    if (owner.kind !== "object") continue;
    for (const field of owner.fields)
      if (unionsToSave || field.optional) places.push({ owner, field });
  }
  const pathOf = ({ owner, field }: Place): string =>
    field ? childPath(graph.paths.get(owner)!, field.key) : `${graph.paths.get(owner)}[]`;
  let known: Map<Container, number> | undefined;
  const usesOf = ({ owner }: Place): number => (known ??= countUses(root, graph)).get(owner)!;
  const optional = places.filter(({ field }) => field?.optional && !isNever(field.shape));

  let left =
    rules.optionalKeys === "nullable"
      ? 0
      : (rules.limits.optionalProperties ?? Infinity) - optionalsSpent;
  // A field that is a union already costs nothing more as a nullable one, so the others choose first.
  const isUnion = ({ field }: Place): number => Number(membersOf(field!.shape).length > 1);
  for (const place of left > 0 ? optional.toSorted((a, b) => isUnion(a) - isUnion(b)) : optional) {
    if (left > 0 && usesOf(place) <= left) left -= usesOf(place);
    else place.field!.nullable = true;
  }

  const encodings: Encoding[] = [];
  let saved = 0;
  // The most used save the most. Of the others, the last declared go first.
  const listable = unionsToSave
    ? places
        .filter(isOnlyNullable)
        .toReversed()
        .toSorted((a, b) => usesOf(b) - usesOf(a))
    : [];
  for (const place of listable) {
    if (saved >= unionsToSave) break;
    saved += usesOf(place);
    makeList(place);
    encodings.push({ kind: "list", path: pathOf(place) });
  }

  for (const place of optional.filter((it) => it.field!.nullable)) {
    if (rules.optionalKeys === "budgeted")
      encodings.push({ kind: "nullable", path: pathOf(place) });
    if (markNull(place.field!)) encodings.push({ kind: "null-marker", path: pathOf(place) });
  }
  return encodings;
}

const shapeAt = ({ owner, field }: Place): Shape => field?.shape ?? (owner as ArrayShape).items;

/** Whether the place is a union only because it may be null or absent. */
function isOnlyNullable(place: Place): boolean {
  const members = membersOf(shapeAt(place));
  const present = members.filter((it) => it.kind !== "null" || it.codec);
  return (
    present.length === 1 &&
    (members.length === 2 || (members.length === 1 && !!place.field?.nullable))
  );
}

/** A field that may be absent and may be null becomes a list in a list. */
function makeList(place: Place): void {
  const { owner, field } = place;
  const shape = shapeAt(place);
  const at = field?.at ?? owner.at;
  const members = membersOf(shape);
  const index = members.findIndex((it) => it.kind !== "null" || it.codec);
  const empty = members[1 - index];
  const plain = shape.kind === "union" && shape.plain?.[index];
  let listed: Shape =
    shape.kind === "union" ? members[index]! : { ...shape, description: undefined };
  if (plain && members[index]!.codec)
    listed = { kind: "union", members: [members[index]!], plain: [plain] };
  if (empty) listed = listOf(listed, "into" in empty ? "optional" : "nullable", at);
  if (field?.nullable) {
    listed = listOf(listed, "optional", at);
    field.nullable = false;
    field.listed = true;
  }
  listed = { ...listed, description: shape.description };
  if (field) field.shape = listed;
  else (owner as Unfinished<ArrayShape>).items = listed;
}

function listOf(items: Shape, into: "optional" | "nullable", at: Source): Ref {
  const description = into === "optional" ? "Empty for no value." : "Empty for null.";
  const constraints = [{ keyword: "maxItems", value: 1 } as const];
  return { kind: "ref", to: { kind: "array", items, into, constraints, description, at } };
}

/** In a nullable field `null` means absent, so a real `null` needs another spelling. */
function markNull(field: Unfinished<Field>): boolean {
  const members = membersOf(field.shape);
  if (!members.some((it) => it.kind === "null") || field.default?.json === null) return false;
  const { to } = wrapper("__null", { kind: "enum", values: [true] }, "null", field.at);
  const description = "Sets the field to null. A plain null leaves it unset.";
  const marker: Ref = { kind: "ref", to: { ...to, name: "Null", description } };
  const marked = members.map((it) => (it.kind === "null" ? { ...marker, codec: it.codec } : it));
  field.shape =
    field.shape.kind === "union"
      ? { ...field.shape, members: marked }
      : unionOf(marked, { description: field.shape.description });
  return true;
}

/** How often each container occurs once every reference is expanded. */
function countUses(root: Shape, { groups }: Graph): Map<Container, number> {
  const uses = new Map(refsOf(root).map(({ to }) => [to, 1]));
  for (const container of groups.toReversed().flat()) {
    for (const { to } of refsIn(container))
      uses.set(to, (uses.get(to) ?? 0) + (uses.get(container) ?? 0));
  }
  return uses;
}
