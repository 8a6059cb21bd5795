// Measures a wire schema as its provider would.
import { grammarBytes, grammarRoom } from "../../templates/runtime/grammar-size.js";
import type { Problem, Source } from "../diagnostics/problem.js";
import { grouped } from "../text.js";
import type { Limits, Rules } from "./rules.js";

export interface Schema {
  [keyword: string]: unknown;
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
  anyOf?: Schema[];
  enum?: unknown[];
}

export interface WireSchema {
  schema: Schema;
  /** The field that each property's schema was made from. */
  sources(): Map<Schema, Source>;
}

type Measured = Exclude<keyof Limits, "largeEnumValues" | "strictTools" | "bytes">;

export interface Usage {
  name: Measured;
  count: number;
  limit: number;
  /** What each place adds to the count. */
  shares(): Map<Source, number>;
}

export const LIMIT_NOUNS: Record<Measured, string> = {
  properties: "properties",
  depth: "levels of nested objects",
  enumValues: "enum values",
  characters: "characters of names and enum values",
  largeEnumCharacters: "characters in one large enum",
  optionalProperties: "optional properties",
  unions: "union-typed or nullable places",
  grammarBytes: "bytes of grammar",
};

export function childrenOf(schema: Schema): Schema[] {
  const { properties, items, prefixItems, anyOf, additionalProperties } = schema;
  let children = properties ? Object.values(properties) : [];
  if (prefixItems) children = children.concat(prefixItems);
  if (anyOf) children = children.concat(anyOf);
  if (typeof items === "object") children.push(items);
  if (typeof additionalProperties === "object") children.push(additionalProperties as Schema);
  return children;
}

const lengthOf = (values: unknown[]): number =>
  values.reduce((sum: number, it) => sum + String(it).length, 0);

/** The root or a definition, as far as its references. */
interface Part {
  /** Unknown while it is being walked. */
  depth: number | undefined;
  uses: number;
  /** Where each of its references leads, but for those that close a cycle. */
  refs: Part[];
  optionalProperties: number;
  unions: number;
}

/** What one schema adds to a count, at each use of `part` if there is one. */
type Note = (name: Measured, amount: number, at: Source, part?: Part) => void;

export function measure(wire: WireSchema, { limits }: Rules, at: Source): Usage[] {
  const names = Object.keys(limits).filter((it) => it in LIMIT_NOUNS) as Measured[];
  if (!names.length) return [];
  const counts = countsOf(wire, limits, at);
  return names.map((name) => ({
    name,
    count: counts[name],
    limit: Math.max(limits[name]!, name === "grammarBytes" ? grammarRoom(wire.schema) : 0),
    shares: () => sharesOf(name, wire, limits, at),
  }));
}

function sharesOf(
  name: Measured,
  wire: WireSchema,
  limits: Limits,
  rootAt: Source,
): Map<Source, number> {
  const notes: Parameters<Note>[] = [];
  countsOf(wire, limits, rootAt, (...it) => notes.push(it));
  const shares = new Map<Source, number>();
  for (const [counted, amount, at, part] of notes)
    if (counted === name && amount)
      shares.set(at, (shares.get(at) ?? 0) + amount * (part?.uses ?? 1));
  return shares;
}

function countsOf(
  { schema: root, sources }: WireSchema,
  limits: Limits,
  rootAt: Source,
  note?: Note,
): Record<Measured, number> {
  const counts = {
    properties: 0,
    depth: 0,
    enumValues: 0,
    characters: 0,
    largeEnumCharacters: 0,
    optionalProperties: 0,
    unions: 0,
    grammarBytes: 0,
  };
  const places = note && sources();
  const parts = new Map<string, Part>();
  const finished: Part[] = [];

  function add(name: Measured, amount: number, at: Source): void {
    counts[name] =
      name === "largeEnumCharacters" ? Math.max(counts[name], amount) : counts[name] + amount;
    note?.(name, amount, at);
  }

  function addAtEachUse(
    name: "optionalProperties" | "unions",
    amount: number,
    at: Source,
    part: Part,
  ): void {
    part[name] += amount;
    note?.(name, amount, at, part);
  }

  function enter(ref: string, schema: Schema, at: Source): Part {
    const part: Part = { depth: undefined, uses: 0, refs: [], optionalProperties: 0, unions: 0 };
    parts.set(ref, part);
    part.depth = walk(schema, part, at);
    finished.push(part);
    return part;
  }

  /** Counts a schema under the field that it stands in, and gives its levels of objects. */
  function walk(schema: Schema, part: Part, outer: Source): number {
    const at = places?.get(schema) ?? outer;
    const { $ref, type, properties, anyOf } = schema;
    if ($ref) {
      const target =
        parts.get($ref) ?? enter($ref, root.$defs![$ref.slice("#/$defs/".length)]!, at);
      if (target.depth !== undefined) part.refs.push(target);
      return target.depth ?? 0;
    }
    if (anyOf || Array.isArray(type)) addAtEachUse("unions", 1, at, part);
    const values = schema["const"] === undefined ? schema.enum : [schema["const"]];
    if (values) {
      add("enumValues", values.length, at);
      add("characters", lengthOf(values), at);
      if (typeof values[0] === "string" && values.length > (limits.largeEnumValues ?? 0))
        add("largeEnumCharacters", lengthOf(values), at);
    }
    if (properties) {
      const keys = Object.keys(properties);
      add("properties", keys.length, at);
      add("characters", lengthOf(keys), at);
      addAtEachUse("optionalProperties", keys.length - (schema.required?.length ?? 0), at, part);
    }
    if (type !== "object" && type !== "array" && !anyOf) return 0;
    let depth = 0;
    for (const child of childrenOf(schema)) depth = Math.max(depth, walk(child, part, at));
    if (type !== "object") return depth;
    // The first object of each height stands for that level.
    if (depth === counts.depth) add("depth", 1, at);
    return depth + 1;
  }

  enter("#", root, rootAt).uses = 1;
  // Budgets count a definition at each use; sizes count it once.
  for (const { uses, refs, optionalProperties, unions } of finished.toReversed()) {
    for (const it of refs) it.uses += uses;
    counts.optionalProperties += uses * optionalProperties;
    counts.unions += uses * unions;
  }
  if (root.$defs) add("characters", lengthOf(Object.keys(root.$defs)), rootAt);
  if (limits.grammarBytes !== undefined) add("grammarBytes", grammarBytes(root), rootAt);
  return counts;
}

export function checkLimits(
  usages: Usage[],
  { target }: Rules,
  name: string,
  at: Source,
): Problem[] {
  return usages
    .filter((usage) => usage.count > usage.limit)
    .map(({ name: limitName, count, limit, shares }) => ({
      code: "limit",
      at,
      path: name,
      message: `The ${target} schema has ${grouped(count)} ${LIMIT_NOUNS[limitName]}; the limit is ${grouped(limit)}.`,
      fix: `No encoding fits a limit this low. Raise limits.${target}.${limitName} in the config.`,
      related: [...shares()]
        .toSorted((a, b) => b[1] - a[1])
        .slice(0, 5)
        .map(([source, share]) => ({ at: source, note: `adds ${grouped(share)}` })),
    }));
}
