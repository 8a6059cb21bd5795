// Rewrites a type from the plain form into a target's, encoding what the target lacks.
import { CONSTRAINTS, type Constraint, type Constraints } from "../model/constraints.js";
import { createOverlapFinder, type OverlapFinder } from "../model/overlap.js";
import { graphOf, mapShapes, refsIn, refsOf, type Graph } from "../model/graph.js";
import { childPath, type Source } from "../diagnostics/problem.js";
import {
  entryOf,
  isNever,
  membersOf,
  NEVER,
  unionOf,
  type ArrayShape,
  type Container,
  type Field,
  type Member,
  type ObjectShape,
  type Ref,
  type Shape,
  type TupleShape,
  type Unfinished,
} from "../model/shape.js";
import type { Rules } from "./rules.js";

/** One place where a form differs from the plain one. */
export interface Encoding {
  readonly kind: "json-text" | "entries" | "tuple-object" | "nullable" | "null-marker";
  readonly path: string;
}

export interface Lowered {
  readonly rules: Rules;
  readonly shape: Shape;
  readonly graph: Graph;
  readonly wrapped: boolean;
  /** How it differs from the plain form, the root wrapper aside. */
  readonly encodings: readonly Encoding[];
  /** Each container's plain form, where it has one. */
  readonly plainOf: ReadonlyMap<Container, Container>;
  readonly overlapOf: OverlapFinder;
}

export function lower(
  root: Shape,
  graph: Graph,
  rules: Rules,
  name: string,
  at: Source,
  optionalsSpent = 0,
): Lowered {
  const encodings: Encoding[] = [];
  const overlapOf = createOverlapFinder();
  if (rules.target === "plain")
    return { rules, shape: root, graph, wrapped: false, encodings, plainOf: new Map(), overlapOf };
  const copies = new Map([...graph.paths.keys()].map((it) => [it, {} as Container]));

  function lowerShape(shape: Shape, path: string, source: Source): Shape {
    const members = membersOf(shape).map((member): Member => {
      if (member.kind === "ref") return { ...member, to: copies.get(member.to)! };
      if (member.kind !== "any" || rules.anyJson) return member;
      encodings.push({ kind: "json-text", path });
      const text: Shape = { kind: "any", accepts: member.accepts, embedded: true };
      return { ...wrapper("__json", text, "json", source), description: member.description };
    });
    return shape.kind === "union" ? { ...shape, members, plain: shape.members } : members[0]!;
  }

  for (const [plain, copy] of copies) {
    const path = graph.paths.get(plain)!;
    let lowered = mapShapes(plain, (shape) => lowerShape(shape, path, plain.at));
    if (lowered.kind !== "array" && plain.kind !== "array") {
      lowered.fields.forEach((field: Unfinished<Field>, i) => {
        if (field.default) field.default = { ...field.default, plain: plain.fields[i]!.shape };
      });
    }
    if (lowered.kind === "object" && lowered.index && !rules.maps) {
      encodings.push({ kind: "entries", path });
      lowered = withEntries(lowered);
    } else if (lowered.kind === "tuple" && !takesTuple(rules, lowered)) {
      encodings.push({ kind: "tuple-object", path });
      lowered = tupleAsObject(lowered);
    }
    Object.assign(copy, lowered);
  }

  let shape = lowerShape(root, name, at);
  const objects = [...copies].flatMap(([plain, copy]) =>
    copy.kind === "object" ? [{ copy, path: graph.paths.get(plain)! }] : [],
  );
  const nullable = nullableFields(shape, rules, optionalsSpent);
  for (const { copy, path } of objects) {
    for (const field of copy.fields as readonly Unfinished<Field>[]) {
      if (!nullable(field)) continue;
      field.nullable = true;
      if (rules.optionalKeys === "budgeted")
        encodings.push({ kind: "nullable", path: childPath(path, field.key) });
      if (markNull(field))
        encodings.push({ kind: "null-marker", path: childPath(path, field.key) });
    }
  }

  const wrapped = needsWrapper(shape, rules);
  if (wrapped)
    shape = {
      ...wrapper("value", { ...shape, description: undefined }, "value", at),
      description: shape.description,
    };
  const plainOf = new Map([...copies].map(([plain, copy]) => [copy, plain]));
  return { rules, shape, graph: graphOf(shape, name), wrapped, encodings, plainOf, overlapOf };
}

function wrapper(key: string, shape: Shape, into: "value" | "json" | "null", at: Source): Ref {
  return {
    kind: "ref",
    to: { kind: "object", into, fields: [{ key, shape, at }], constraints: [], at },
  };
}

function needsWrapper(shape: Shape, { root }: Rules): boolean {
  if (root !== "object") return root === "typed" && shape.kind === "any";
  return shape.kind !== "ref" || shape.to.kind !== "object" || !!shape.to.into;
}

function takesTuple({ tuples }: Rules, tuple: TupleShape): boolean {
  return (
    tuples === "all" ||
    (tuples === "fixed" && !tuple.rest && !tuple.fields.some((it) => it.optional))
  );
}

function tupleAsObject({ rest, ...tuple }: TupleShape): ObjectShape {
  const { at } = tuple;
  const items: Ref | undefined = rest && {
    kind: "ref",
    to: { kind: "array", items: rest.shape, constraints: [], at },
  };
  const spread: Field[] = items ? [{ key: rest!.key, shape: items, spread: true, at }] : [];
  return { ...tuple, kind: "object", into: "tuple", fields: [...tuple.fields, ...spread] };
}

function withEntries({ index, ...object }: ObjectShape): Container {
  const { at } = object;
  const key: Shape =
    index!.key.kind === "string" && index!.key.into
      ? { kind: "number", constraints: [] }
      : index!.key;
  const constraints: Constraints = isNever(index!.value)
    ? [{ keyword: "maxItems", value: 0 }]
    : object.constraints.map(onEntries);
  const items = isNever(index!.value) ? NEVER : entryOf(key, index!.value, at);
  const entries: ArrayShape = { kind: "array", into: "record", items, constraints, at };
  if (!object.fields.length)
    return { ...entries, name: object.name, description: object.description };
  let name = "__entries";
  while (object.fields.some((field) => field.key === name)) name += "_";
  const shape: Ref = {
    kind: "ref",
    to: entries,
    description: "Any other keys of this object, with their values.",
  };
  return { ...object, fields: [...object.fields, { key: name, shape, spread: true, at }] };
}

function onEntries({ keyword, value }: Constraint): Constraint {
  const definition = CONSTRAINTS[keyword];
  return { keyword: definition.on === "record" ? definition.onEntries : keyword, value };
}

/** In a nullable field `null` means absent, so a real `null` needs another spelling. */
function markNull(field: Unfinished<Field>): boolean {
  const members = membersOf(field.shape);
  if (!members.some((it) => it.kind === "null") || field.default?.json === null) return false;
  const { to } = wrapper("__null", { kind: "enum", values: [true] }, "null", field.at);
  const description = "Sets the field to null. A plain null leaves it unset.";
  const marker: Ref = { kind: "ref", to: { ...to, name: "Null", description } };
  const marked = members.map((it) => (it.kind === "null" ? marker : it));
  field.shape =
    field.shape.kind === "union"
      ? { ...field.shape, members: marked }
      : unionOf(marked, { description: field.shape.description });
  return true;
}

function nullableFields(root: Shape, rules: Rules, spent: number): (field: Field) => boolean {
  const isOptional = (field: Field): boolean => !!field.optional && !isNever(field.shape);
  if (rules.optionalKeys !== "budgeted")
    return (field) => rules.optionalKeys === "nullable" && isOptional(field);

  const fields = [...usesOf(root)].flatMap(([container, uses]) =>
    container.kind === "object"
      ? container.fields.filter(isOptional).map((field) => ({ field, uses }))
      : [],
  );
  // A field that is a union already costs nothing more as a nullable one, so the others choose first.
  const isUnion = ({ field }: (typeof fields)[number]): number =>
    Number(field.shape.kind === "union");
  let left = (rules.limits.optionalProperties ?? Infinity) - spent;
  const nullable = new Set<Field>();
  for (const { field, uses } of fields.toSorted((a, b) => isUnion(a) - isUnion(b))) {
    if (uses <= left) left -= uses;
    else nullable.add(field);
  }
  return (field) => nullable.has(field);
}

/** How often each container occurs once every reference is expanded, in written order. */
function usesOf(root: Shape): Map<Container, number> {
  const uses = new Map<Container, number>();
  const finished: Container[] = [];
  const visit = ({ to }: Ref): void => {
    if (uses.has(to)) return;
    uses.set(to, 0);
    refsIn(to).forEach(visit);
    finished.push(to);
  };
  refsOf(root).forEach(visit);
  for (const { to } of refsOf(root)) uses.set(to, 1);
  for (const container of finished.toReversed()) {
    for (const { to } of refsIn(container)) uses.set(to, uses.get(to)! + uses.get(container)!);
  }
  return uses;
}
