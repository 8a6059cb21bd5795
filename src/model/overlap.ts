// Finds union members that one JSON value fits and that would decode it differently.
import * as runtime from "../../templates/runtime/index.js";
import { CONSTRAINTS, limitOf, type Constraint } from "./constraints.js";
import { canBeMistaken, DECODED, type Decoded } from "./decoded.js";
import {
  admitsNull,
  isNever,
  membersOf,
  type Container,
  type Field,
  type Literal,
  type Member,
  type ObjectShape,
  type Scalar,
  type Shape,
  type TupleShape,
  type ArrayShape,
} from "./shape.js";
import { ANYTHING, itemAt, placeAt, placesOf, type Place, type Places } from "./places.js";
import { createTagFinder, differInTag } from "./tags.js";

/** No value fits both. */
const APART = 0;
/** Values that fit both decode alike. */
const ALIKE = 1;
/** The same, but for a `null` that one keeps and the other only tolerates in place of an absent key. */
const NULLS = 2;
/** Some value has two readings. */
const CLASH = 3;
type Verdict = typeof APART | typeof ALIKE | typeof NULLS | typeof CLASH;

export interface Overlap {
  clash?: [Member, Member];
  /** The parser has to prefer the member that keeps a `null`. */
  nulls?: boolean;
}

const worst = (a: Verdict, b: Verdict): Verdict => (a > b ? a : b);

interface Pair {
  a: Container;
  b: Container;
  verdict: Verdict;
  askers: Set<Pair>;
}

/** Deeper pairs wait their turn, which keeps large recursive types within the stack. */
const MAX_NESTED_COMPARISONS = 50;

export type OverlapFinder = (members: readonly Member[]) => Overlap;

/** It remembers its answers, so the check of a union and its reader share the work. */
export function createOverlapFinder(): OverlapFinder {
  const answers = new Map<readonly Member[], Overlap>();
  const pairs = new Map<Container, Map<Container, Pair>>();
  const unsettled = new Set<Pair>();
  const comparing: Pair[] = [];
  const tagsOf = createTagFinder();

  function shapes(a: Shape, b: Shape): Verdict {
    if (a.kind !== "union" && b.kind !== "union") return members(a, b);
    let verdict: Verdict = APART;
    for (const x of membersOf(a))
      for (const y of membersOf(b)) verdict = worst(verdict, members(x, y));
    return verdict;
  }

  function members(a: Member, b: Member): Verdict {
    const verdict = wires(a, b);
    return a.codec === b.codec || verdict === APART ? verdict : CLASH;
  }

  function wires(a: Member, b: Member): Verdict {
    if (a.kind === "any" && !a.embedded) return besideAny(a, b);
    if (b.kind === "any" && !b.embedded) return besideAny(b, a);
    if (a.kind === "any" && b.kind === "any") return shapes(a.of ?? ANYTHING, b.of ?? ANYTHING);
    if (a.kind !== "ref" && b.kind !== "ref") return scalars(a, b);
    if (a.kind !== "ref" || b.kind !== "ref") return APART;
    if (a.to === b.to) return ALIKE;
    return differInTag(tagsOf(a), tagsOf(b)) ? APART : remembered(a.to, b.to);
  }

  /** A pair counts as apart until it is known to be worse. Those that asked about it are then compared again. */
  function remembered(a: Container, b: Container): Verdict {
    const row = pairs.get(a) ?? pairs.set(a, new Map()).get(a)!;
    let pair = row.get(b);
    if (!pair) {
      row.set(b, (pair = { a, b, verdict: APART, askers: new Set() }));
      if (comparing.length < MAX_NESTED_COMPARISONS) compare(pair);
      else unsettled.add(pair);
    }
    if (comparing.length) pair.askers.add(comparing.at(-1)!);
    return pair.verdict;
  }

  function compare(pair: Pair): void {
    unsettled.delete(pair);
    comparing.push(pair);
    const verdict = containers(pair.a, pair.b);
    comparing.pop();
    if (verdict <= pair.verdict) return;
    pair.verdict = verdict;
    for (const asker of pair.askers) unsettled.add(asker);
  }

  const ANY_ARRAY = { kind: "array", items: ANYTHING, constraints: [] } as unknown as Container;
  const ANY_OBJECT = {
    kind: "object",
    fields: [],
    index: { value: ANYTHING },
    constraints: [],
  } as unknown as Container;

  function besideAny(any: Scalar & { kind: "any" }, other: Member): Verdict {
    if (other.kind === "ref")
      return remembered(other.to.kind === "object" ? ANY_OBJECT : ANY_ARRAY, other.to);
    if (other.kind === "any") return ALIKE;
    if (any.accepts === "object" || (other.kind === "null" && any.accepts === "non-null"))
      return APART;
    return "into" in other ? CLASH : ALIKE;
  }

  function containers(a: Container, b: Container): Verdict {
    if (a.kind === "object" && b.kind === "object") return objects(a, b);
    return a.kind === "object" || b.kind === "object" ? APART : lists(a, b);
  }

  function lists(a: ArrayShape | TupleShape, b: ArrayShape | TupleShape): Verdict {
    const [minA, maxA] = lengths(a);
    const [minB, maxB] = lengths(b);
    const min = Math.max(minA, minB);
    const max = Math.min(maxA, maxB);
    if (min > max) return APART;
    const distinct =
      Math.max(...[a, b].map((it) => (it.kind === "tuple" ? it.fields.length : 0))) + 1;
    let verdict: Verdict = intoOf(a) === intoOf(b) ? ALIKE : CLASH;
    for (let i = 0; i < Math.min(max, distinct); i++) {
      const item = values(itemAt(a, i), itemAt(b, i));
      if (item === APART) return i < min ? APART : verdict;
      verdict = worst(verdict, item);
    }
    return verdict;
  }

  function objects(a: ObjectShape, b: ObjectShape): Verdict {
    // The parser looks for the null marker first, so only a type that declares its key can clash with it.
    if (a.into === "null" || b.into === "null") {
      if (a.into === b.into) return ALIKE;
      const declares = [a, b].every(
        (it) => it.index || it.fields.some((field) => field.key === "__null"),
      );
      if (!declares) return APART;
    }
    let verdict: Verdict = a.into === b.into ? ALIKE : CLASH;
    const [placesA, placesB] = [placesOf(a), placesOf(b)];
    // Literals first: they may settle the matter without a walk through the rest.
    const differsIn = ({ key, shape }: Field): boolean =>
      shape.kind === "enum" && values(placeAt(placesA, key), placeAt(placesB, key)) === APART;
    if (placesA.required.some(differsIn)) return APART;
    if (lacks(placesA, placesB) || lacks(placesB, placesA)) return APART;
    for (const { key } of a.fields.concat(b.fields.filter((it) => !placesA.byKey.has(it.key)))) {
      const x = placeAt(placesA, key);
      const y = placeAt(placesB, key);
      const present = values(x, y);
      if (present === APART && !(x.optional && y.optional)) return APART;
      const absent = x.optional && y.optional && !sameDefault(x, y) ? CLASH : ALIKE;
      const isRenamed = present !== APART && x.decodedKey !== y.decodedKey;
      verdict = isRenamed ? CLASH : worst(verdict, worst(present, absent));
    }
    if (a.into === "tuple" && a.fields.map(keyOf).join() !== b.fields.map(keyOf).join())
      return CLASH;
    return worst(verdict, values(placesA.others, placesB.others));
  }

  /** Compares what two places make of a value that is present. */
  function values(a: Place, b: Place): Verdict {
    const verdict = shapes(a.shape, b.shape);
    if (!a.dropped !== !b.dropped && verdict !== APART) return CLASH;
    const absentA = takesNullAsAbsent(a);
    const absentB = takesNullAsAbsent(b);
    if (absentA && absentB) return worst(verdict, ALIKE);
    const other = absentA ? b : absentB ? a : undefined;
    if (!other || !admitsNull(other.shape)) return verdict;
    const absent = other === a ? b : a;
    const isOnlyTolerated =
      !absent.nullable &&
      !absent.default &&
      !membersOf(other.shape).some((it) => "into" in it && it.kind === "null");
    return worst(verdict, other.dropped ? ALIKE : isOnlyTolerated ? NULLS : CLASH);
  }

  function find(list: readonly Member[]): Overlap {
    let nulls = false;
    const tags = list.map(tagsOf);
    // Literals never clash with each other, and a JSON Schema may have thousands as members.
    const isLiteral = (i: number): boolean => list[i]!.kind === "enum" && !list[i]!.codec;
    const all = [...list.keys()];
    const others = all.filter((i) => !isLiteral(i));
    for (const i of all) {
      const rivals = isLiteral(i) ? others : all;
      for (let n = rivals === all ? i + 1 : 0; n < rivals.length; n++) {
        const j = rivals[n]!;
        if (j < i || differInTag(tags[i]!, tags[j]!)) continue;
        const verdict = members(list[i]!, list[j]!);
        if (verdict === CLASH) return { clash: [list[i]!, list[j]!] };
        nulls ||= verdict === NULLS;
      }
    }
    return { nulls };
  }

  return (list) => {
    while (!answers.has(list)) {
      const overlap = find(list);
      if (overlap.clash || !unsettled.size) answers.set(list, overlap);
      else for (const pair of unsettled) compare(pair);
    }
    return answers.get(list)!;
  };
}

const takesNullAsAbsent = (place: Place): boolean | undefined =>
  place.declared && place.optional && !admitsNull(place.shape);

/** Whether `other` requires a key that `object` cannot have. */
const lacks = (object: Places, other: Places): boolean =>
  isNever(object.others.shape) && other.required.some((it) => !object.byKey.has(it.key));

const keyOf = (field: Field): string => field.key;

const intoOf = (list: ArrayShape | TupleShape): string | undefined =>
  list.kind === "array" ? list.into : undefined;

const sameDefault = (a: Place, b: Place): boolean =>
  a.default && b.default
    ? runtime.fingerprint([a.default.json]) === runtime.fingerprint([b.default.json])
    : a.default === b.default;

export function lengths(list: ArrayShape | TupleShape): [min: number, max: number] {
  const min = limitOf(list.constraints, "minItems") ?? 0;
  const max = limitOf(list.constraints, "maxItems") ?? Infinity;
  if (list.kind === "array") return [min, max];
  const required = list.fields.filter((field) => !field.optional).length;
  return [Math.max(min, required), Math.min(max, list.rest ? Infinity : list.fields.length)];
}

function scalars(a: Scalar, b: Scalar): Verdict {
  if (a.kind === "enum")
    return a.values.reduce((most: Verdict, value) => worst(most, literal(value, b)), APART);
  if (b.kind === "enum") return scalars(b, a);
  if (a.kind === "any" || b.kind === "any") {
    return a.kind === "string" || b.kind === "string" ? CLASH : APART;
  }
  if (a.kind !== b.kind) return APART;
  if (a.kind !== "string" || b.kind !== "string")
    return "into" in a === "into" in b ? ALIKE : CLASH;
  if (a.into === b.into) return ALIKE;
  return !a.into || !b.into || canBeMistaken(a.into, b.into) ? CLASH : APART;
}

function literal(value: Literal, other: Scalar): Verdict {
  if (other.kind === "enum") return other.values.includes(value) ? ALIKE : APART;
  if (other.kind === "any") return typeof value === "string" ? CLASH : APART;
  if (other.kind !== typeof value) return APART;
  if (other.kind !== "string") return ALIKE;
  const text = value as string;
  if (other.into) return decodes(text, other.into) ? CLASH : APART;
  return other.constraints.every((it) => meets(text, it)) ? ALIKE : APART;
}

function decodes(text: string, into: Decoded): boolean {
  const decoded = DECODED[into];
  return decoded.is === "key"
    ? meets(text, decoded.spelling)
    : runtime[decoded.decoder](text) !== undefined;
}

function meets(text: string, { keyword, value }: Constraint): boolean {
  const definition = CONSTRAINTS[keyword];
  if (definition.on !== "string") return true;
  const { check } = definition;
  switch (check.kind) {
    case "choice":
      return true;
    case "call":
      return runtime[check.test](text, value as never);
    case "choose":
      return runtime[check.tests[value as string]!](text);
    case "compile":
      return runtime[check.compiler](value as string).test(text);
  }
}

/** Whether a union is one type or `null`, as most are, and needs no closer look. */
export function isPlainlyApart(members: readonly Member[]): boolean {
  const [first, second] = members;
  return (
    !second ||
    (members.length === 2 &&
      first!.kind !== "null" &&
      first!.kind !== "any" &&
      second.kind === "null")
  );
}
