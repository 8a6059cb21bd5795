// Rewrites a type from the plain form into a target's, encoding what the target lacks.
import type { Source } from "../diagnostics/problem.js";
import { CONSTRAINTS, type Constraint, type Constraints } from "../model/constraints.js";
import { graphOf, mapShapes, slotPath, slotsOf, type Graph } from "../model/graph.js";
import { createOverlapFinder, type OverlapFinder } from "../model/overlap.js";
import { entryOf, isNever, membersOf, NEVER, unionOf } from "../model/shape.js";
import type {
  ArrayShape,
  Container,
  Field,
  Member,
  ObjectShape,
  Ref,
  Shape,
  TupleShape,
  Unfinished,
} from "../model/shape.js";
import { encodeAbsence } from "./absence.js";
import { wrapper, type Encoding } from "./encodings.js";
import { renameKeys } from "./keys.js";
import { tellApart } from "./lookalikes.js";
import { takesMap, takesTuple, type Rules } from "./rules.js";

export interface Lowered {
  readonly rules: Rules;
  readonly shape: Shape;
  readonly graph: Graph;
  readonly wrapped: boolean;
  /** How it differs from the plain form, the root wrapper aside. */
  readonly encodings: readonly Encoding[];
  /** What each container was lowered from, where it has such a source. */
  readonly plainOf: ReadonlyMap<Container, Container>;
  readonly overlapOf: OverlapFinder;
}

export interface Subject {
  readonly name: string;
  readonly shape: Shape;
  readonly at: Source;
  /** Its keys are a tool's arguments, for which a provider may have rules of their own. */
  readonly isTool?: boolean;
}

/** What has to be encoded further, so that a type fits its provider's limits. */
export interface Plan {
  /** The places that travel as JSON text. */
  readonly asText?: ReadonlySet<Shape>;
  /** The places whose enums are only described. */
  readonly described?: ReadonlySet<Shape>;
  /** For a type that was unfolded: each place as it is in the plain form. */
  readonly originals?: ReadonlyMap<Shape, Shape>;
  /** Set once the budget of unions is short: how many nullable places are to become lists. */
  readonly unionsToSave?: number;
  /** Optional keys that other tools of the request have used. */
  readonly optionalsSpent?: number;
}

export function plainForm(shape: Shape, rules: Rules, graph: Graph = graphOf(shape)): Lowered {
  const overlapOf = createOverlapFinder();
  return { rules, shape, graph, wrapped: false, encodings: [], plainOf: new Map(), overlapOf };
}

/** `graph` has the containers of the subject that are not inside JSON text. */
export function lower(subject: Subject, graph: Graph, rules: Rules, plan: Plan): Lowered {
  const { name, at } = subject;
  const encodings: Encoding[] = [];
  const copies = new Map<Container, Container>();
  for (const container of graph.paths.keys()) copies.set(container, {} as Container);
  const originalOf = (shape: Shape): Shape => plan.originals?.get(shape) ?? shape;

  /** `shape` is the root, or one that `owner` holds. */
  function note(kind: Encoding["kind"], shape: Shape, owner: Container | undefined): void {
    const slot = owner && slotsOf(owner).find((it) => it.shape === shape)!;
    encodings.push({ kind, path: slot ? slotPath(graph.paths.get(owner)!, slot) : name });
  }

  function lowerMember(member: Member, shape: Shape, owner: Container | undefined): Member {
    if (member.kind === "ref") return { ...member, to: copies.get(member.to)! };
    if (member.kind === "enum" && plan.described?.has(shape)) {
      note("described-enum", shape, owner);
      return { ...member, described: true };
    }
    if (member.kind !== "any" || rules.anyJson) return member;
    note("json-text", shape, owner);
    const text: Shape = { kind: "any", accepts: member.accepts, embedded: true };
    const { description, codec } = member;
    return { ...wrapper("__json", text, "json", owner?.at ?? at), description, codec };
  }

  function lowerShape(shape: Shape, owner?: Container): Shape {
    if (plan.asText?.has(shape)) {
      note("typed-text", shape, owner);
      return asText(originalOf(shape), owner?.at ?? at);
    }
    if (shape.kind !== "union" && !shape.codec) return lowerMember(shape, shape, owner);
    const members = membersOf(shape).map((it) => lowerMember(it, shape, owner));
    const plain = membersOf(originalOf(shape));
    return shape.kind === "union"
      ? { ...shape, members, plain }
      : { kind: "union", members, plain };
  }

  const plainOf = new Map<Container, Container>();
  for (const [plain, copy] of copies) {
    plainOf.set(copy, plain);
    const path = graph.paths.get(plain)!;
    let lowered = mapShapes(plain, (shape) => lowerShape(shape, plain));
    if (lowered.kind !== "array" && plain.kind !== "array") {
      lowered.fields.forEach((field: Unfinished<Field>, i) => {
        if (field.default)
          field.default = { ...field.default, plain: originalOf(plain.fields[i]!.shape) };
      });
    }
    if (lowered.kind === "object" && lowered.index && !takesMap(rules, lowered)) {
      encodings.push({ kind: "entries", path });
      lowered = withEntries(lowered);
    } else if (lowered.kind === "tuple" && !takesTuple(rules, lowered)) {
      encodings.push({ kind: "tuple-object", path });
      lowered = tupleAsObject(lowered);
    }
    Object.assign(copy, lowered);
  }

  let shape = lowerShape(subject.shape);
  const wrapped = needsWrapper(shape, rules);
  if (wrapped) {
    const { description } = shape;
    shape = { ...wrapper("value", { ...shape, description: undefined }, "value", at), description };
  }
  // These steps change the copies in place. Only those that add containers need the graph anew.
  let own = graphOf(shape, name);
  const step = (added: Encoding[], mayAddContainers = true): void => {
    for (const it of added) encodings.push(it);
    if (added.length && mayAddContainers) own = graphOf(shape, name);
  };
  step(renameKeys(shape, own, rules, subject.isTool), false);
  step(encodeAbsence(shape, own, rules, plan));
  const apart = tellApart(shape, own, name, at);
  step(apart.encodings);
  return { rules, shape, graph: own, wrapped, encodings, plainOf, overlapOf: apart.overlapOf };
}

/** A `null` stays outside the text, so that it is spelt as everywhere else. */
function asText(shape: Shape, at: Source): Shape {
  const isNull = (it: Member): boolean => it.kind === "null" && !it.codec;
  const nulls = membersOf(shape).filter(isNull);
  const present = membersOf(shape).filter((it) => !isNull(it));
  const of = shape.kind === "union" ? unionOf(present) : { ...shape, description: undefined };
  const text = wrapper(
    "__json",
    { kind: "any", accepts: "anything", embedded: true, of },
    "json",
    at,
  );
  const { description } = shape;
  return nulls.length
    ? { kind: "union", members: [text, ...nulls], plain: [of, ...nulls], description }
    : { ...text, description };
}

function needsWrapper(shape: Shape, { root }: Rules): boolean {
  if (root !== "object") return root === "typed" && shape.kind === "any";
  return shape.kind !== "ref" || shape.to.kind !== "object" || !!shape.to.into;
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
