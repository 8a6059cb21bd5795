// Arrays, tuples, sets and maps.
import { withConstraint, type Constraints } from "../../model/constraints.js";
import { DECODED } from "../../model/decoded.js";
import { lengths } from "../../model/overlap.js";
import {
  admitsNull,
  entryOf,
  isNever,
  joinText,
  membersOf,
  NEVER,
  type ArrayShape,
  type Field,
  type Shape,
  type TupleShape,
} from "../../model/shape.js";
import { withWiderParts } from "../trace/wider-types.js";
import { codecsOf } from "./codecs.js";
import type { Job, Place } from "./containers.js";
import { intersect } from "../trace/intersect.js";
import { itemsOf, keyedParts } from "../trace/indexed-access.js";
import { untraceable, type Origin } from "../trace/origin.js";
import type { Session } from "../session.js";
import { readShape, refuse } from "./shapes.js";
import { constraintsInOrigins } from "../trace/hidden-constraints.js";
import { idOf, ts, type TS } from "../compiler/ts.js";
import { alternativesOf, constituentsOf, PRIMITIVE } from "../compiler/questions.js";

type Filled<T> = Omit<T, "at">;

export function inside(job: Job, step: string): Place {
  return { path: job.place.path + step, node: job.place.node, parent: job, rules: job.place.rules };
}

export function untracedOrigins(session: Session, job: Job): Origin[] {
  return untraceable(constraintsInOrigins(session, [{ ...job.origin, docs: [] }])).origins();
}

function argumentsOf({ checker }: Session, job: Job): readonly TS.Type[] {
  return checker.getTypeArguments(job.type as TS.TypeReference);
}

function list(items: Shape, constraints: Constraints): Filled<ArrayShape> {
  return {
    kind: "array",
    items,
    constraints: isNever(items)
      ? withConstraint(constraints, { keyword: "maxItems", value: 0 })
      : constraints,
  };
}

function itemOrigins(session: Session, job: Job, index?: number): Origin[] {
  const origins = itemsOf(session, job.origin, index) ?? untracedOrigins(session, job);
  return withWiderParts(session, origins, job.origin, (wider) => itemsOf(session, wider, index));
}

export function arrayOf(session: Session, job: Job): Filled<ArrayShape> {
  const item = session.checker.getIndexTypeOfType(job.type, ts.IndexKind.Number)!;
  return list(
    readShape(session, item, itemOrigins(session, job), inside(job, "[]")).shape,
    job.constraints,
  );
}

export function collectionOf(session: Session, job: Job): Filled<ArrayShape> {
  const read = (index: number, step: string): Shape => {
    const argumentOf = (origin: Origin): Origin[] | undefined => {
      const found = keyedParts(session, origin).filter((it) => it.args?.[index]);
      return found.length
        ? intersect(
            session,
            found.map((it) => it.args![index]!.origins()),
          )
        : undefined;
    };
    const origins = withWiderParts(
      session,
      argumentOf(job.origin) ?? untracedOrigins(session, job),
      job.origin,
      argumentOf,
    );
    return readShape(session, argumentsOf(session, job)[index]!, origins, inside(job, step)).shape;
  };
  if (job.type.symbol.name.endsWith("Map")) {
    return {
      ...list(entryOf(read(0, "[key]"), read(1, "[*]"), job.container.at), job.constraints),
      into: "map",
    };
  }
  const items = read(0, "[]");
  // Equal objects are distinct members of a Set, but equal primitives would collapse into one.
  const hasPrimitives = membersOf(items).some((it) =>
    it.codec
      ? codecsOf(session).some(
          ({ codec, decoded }) =>
            codec === it.codec &&
            decoded.flatMap(constituentsOf).some((type) => type.flags & PRIMITIVE),
        )
      : it.kind !== "ref" &&
        (it.kind !== "string" || !it.into || DECODED[it.into].is === "primitive"),
  );
  const constraints = hasPrimitives
    ? withConstraint(job.constraints, { keyword: "uniqueItems", value: true })
    : job.constraints;
  return { ...list(items, constraints), into: "set" };
}

export function tupleOf(session: Session, job: Job): Filled<ArrayShape> | Filled<TupleShape> {
  const { elementFlags, labeledElementDeclarations } = (job.type as TS.TupleTypeReference).target;
  const types = argumentsOf(session, job)
    .slice(0, elementFlags.length)
    .map((it) => narrowed(session, it, job));
  const labels = elementFlags.map(
    (_, i) => (labeledElementDeclarations?.[i]?.name as TS.Identifier | undefined)?.text,
  );
  const keys = labels.map((label, i) => label ?? `_${i}`);
  const fields = elementFlags.map((flags, i): Field => {
    const optional = !!(flags & ts.ElementFlags.Optional);
    const place = { ...inside(job, `[${i}]`), absentIsUndefined: optional };
    const { shape } = readShape(session, types[i]!, itemOrigins(session, job, i), place);
    return {
      key: new Set(keys).size === keys.length ? keys[i]! : `_${i}`,
      shape,
      optional,
      at: job.container.at,
    };
  });

  const restAt = elementFlags.findIndex((flags) => flags & ts.ElementFlags.Variable);
  const tuple: TupleShape = {
    ...job.container,
    kind: "tuple",
    fields: fields.filter((_, i) => i !== restAt),
    constraints: job.constraints,
    ...(restAt >= 0 && { rest: fields[restAt]! }),
  };

  if (new Set(fields.map((it) => identityOf(it.shape))).size <= 1) {
    const [min, max] = lengths(tuple);
    let { constraints } = job;
    if (min > 0) constraints = withConstraint(constraints, { keyword: "minItems", value: min });
    if (max < Infinity)
      constraints = withConstraint(constraints, { keyword: "maxItems", value: max });
    const order = labels.some(Boolean) ? `In order: ${keys.join(", ")}.` : undefined;
    return {
      ...list(fields[0]?.shape ?? NEVER, constraints),
      description: joinText(job.container.description, order),
      elements: fields.map((it, i) =>
        i === restAt ? "rest" : it.optional ? "optional" : "required",
      ),
    };
  }
  if (restAt >= 0 && restAt < fields.length - 1) {
    const refusal = {
      refused: "has elements after its rest element, which JSON Schema cannot state",
      fix: "Put the rest element last, or use an object.",
    };
    refuse(session, job.type, refusal, job.place);
  } else if (fields.slice(0, -1).some((it) => it.optional && admitsNull(it.shape))) {
    const refusal = {
      refused:
        "has an element before its last that may be null or absent, which a JSON array cannot keep apart",
      fix: "Drop the ? or the null, or use an object.",
    };
    refuse(session, job.type, refusal, job.place);
  } else if (job.constraints.length) {
    refuse(
      session,
      job.type,
      { refused: "mixes element types, so tags on it cannot apply", fix: "Remove the tags." },
      job.place,
    );
  }
  return tuple;
}

/** An element of `[A, ...A[]] & B[]` is both an `A` and a `B`. */
function narrowed(session: Session, element: TS.Type, { items, type, place }: Job): TS.Type {
  if (!items || items === element || items.flags & WIDE) return element;
  if (element.flags & WIDE) return items;
  const isWithin = (narrow: TS.Type, wide: TS.Type): boolean =>
    alternativesOf(narrow).every((it) => it.flags & PRIMITIVE) &&
    session.checker.isTypeAssignableTo(narrow, wide);
  if (isWithin(items, element)) return items;
  if (!isWithin(element, items)) {
    const refusal = {
      refused: "is intersected with an array of another item type",
      fix: "Give both the same item type, or use an array with @minItems.",
    };
    refuse(session, type, refusal, place);
  }
  return element;
}

const WIDE = ts.TypeFlags.Any | ts.TypeFlags.Unknown;

function identityOf(shape: Shape): string {
  return JSON.stringify(shape, (key, value) =>
    key === "to" ? idOf(value) : key === "depthLimits" ? value?.map(idOf) : value,
  );
}
