// The model: JSON structure, plus what each part decodes `into`. The reader builds it in the plain
// form, and a target rewrites it into its own.
import type { Literal } from "../../templates/runtime/core/context.js";
import type { Target } from "../../templates/runtime/core/form.js";
import type { Constraints } from "./constraints.js";
import type { Skipped, Source } from "../diagnostics/problem.js";

export type { Literal, Target };

export type Shape = Member | Union;

export type Member = Scalar | Ref;

export type Scalar = Described &
  (
    | { kind: "string"; constraints: Constraints; into?: Decoded }
    | { kind: "number"; constraints: Constraints }
    | { kind: "boolean" }
    | { kind: "enum"; values: Literal[] }
    | { kind: "null"; into?: "undefined" }
    | { kind: "any"; accepts: AnyKind; embedded?: true }
  );

export type Decoded = "date" | "bigint" | "bytes" | "url" | "numeric-key";

/** `unknown`, `{}` and `object`. */
export type AnyKind = "anything" | "non-null" | "object";

interface Described {
  description?: string | undefined;
  /** The alias that the type was written as; it names definitions and functions. */
  name?: string | undefined;
}

/** Always flat. Without members it is `never`. */
export interface Union extends Described {
  kind: "union";
  members: Member[];
  /** In a target's form: each member as it is in the plain form. */
  plain?: Member[];
  /** Members overlap in that one keeps a `null` which another would take for an absent key. */
  keepsNulls?: boolean;
}

/** One use of a container. Only containers have an identity, so every cycle passes through one. */
export interface Ref extends Described {
  kind: "ref";
  to: Container;
  depthLimits?: DepthLimit[] | undefined;
}

/** One `@maxDepth` tag; the uses that it covers share this object. */
export interface DepthLimit {
  levels: number;
  at: Source;
}

export type Container = ArrayShape | TupleShape | ObjectShape;

interface ContainerBase extends Described {
  at: Source;
  skipped?: Skipped[];
}

export interface ArrayShape extends ContainerBase {
  kind: "array";
  items: Shape;
  constraints: Constraints;
  into?: "set" | "map" | "record";
  /** Where it was written as a tuple of one element type. */
  elements?: ("required" | "optional" | "rest")[];
}

export interface TupleShape extends ContainerBase {
  kind: "tuple";
  /** Keyed by label, else `_0`, `_1`. */
  fields: Field[];
  rest?: { key: string; shape: Shape };
  constraints: Constraints;
}

export interface ObjectShape extends ContainerBase {
  kind: "object";
  fields: Field[];
  index?: { key: Shape; value: Shape };
  /** Unknown keys are ignored. */
  open?: boolean;
  /** Keys tagged `@ignore`. */
  ignored?: string[];
  constraints: Constraints;
  /** `entry` is an item of a map; `value` and `json` stand for their one field; `null` is the marker. */
  into?: "entry" | "tuple" | "value" | "json" | "null";
}

export interface Field {
  key: string;
  shape: Shape;
  at: Source;
  optional?: boolean;
  /** Written `a: T | undefined`, so an absent value keeps its key. */
  keepsKey?: boolean;
  default?: Default | undefined;
  /** The provider is sent this optional field as required and nullable. */
  nullable?: boolean;
  /** Holds a tuple's rest items, or an index signature's entries. */
  spread?: boolean;
}

export interface Default {
  /** In the plain form. */
  json: unknown;
  at: Source;
  /** From a package, whose tags the user cannot correct: it is left out if it does not fit. */
  foreign: boolean;
  /** Why it was left out. */
  misfit?: string;
  /** In a target's form: the field's plain shape, which reads `json`. */
  plain?: Shape;
}

/** How generated code reaches a declaration. */
export interface Export {
  /** `undefined` for a global. */
  file: string | undefined;
  /** A package's name, where that resolves to `file`. */
  package?: string | undefined;
  /** The exported name, then any names inside namespaces. */
  path: string[];
}

export interface Declared {
  name: string;
  wireName: string;
  description: string | undefined;
  shape: Shape;
  at: Source;
  export: Export;
  /** From `@targets`. */
  targets: Target[] | undefined;
  /** Those outside any container. */
  skipped?: Skipped[];
}

/** Its `shape` is that of its arguments. */
export interface DeclaredTool extends Declared {
  /** In order, with `undefined` for one that is ignored; none if the function takes the arguments as one object. */
  parameters: (Field | undefined)[] | undefined;
  /** `never` if it returns nothing; none if it may return anything. */
  result: Shape | undefined;
}

export const NEVER: Union = { kind: "union", members: [] };

export function membersOf(shape: Shape): Member[] {
  return shape.kind === "union" ? shape.members : [shape];
}

export function isNever(shape: Shape): boolean {
  return shape.kind === "union" && shape.members.length === 0;
}

/** Whether JSON `null` is one of the shape's own values. */
export function admitsNull(shape: Shape): boolean {
  return membersOf(shape).some(
    (it) => it.kind === "null" || (it.kind === "any" && it.accepts === "anything" && !it.embedded),
  );
}

export function joinText(...parts: (string | undefined)[]): string | undefined {
  return [...new Set(parts.filter(Boolean))].join("\n") || undefined;
}

/** A union of one member is that member. */
export function unionOf(members: Member[], outer: Described = {}): Shape {
  const [only] = members;
  if (!only || members.length > 1) return { kind: "union", members, ...outer };
  if (!outer.description && !outer.name) return only;
  return {
    ...only,
    name: only.name ?? outer.name,
    description: joinText(outer.description, only.description),
  };
}

/** `{ key, value }`: one item of a map that travels as an array. */
export function entryOf(key: Shape, value: Shape, at: Source): Ref {
  const fields = [
    { key: "key", shape: key, at },
    { key: "value", shape: value, at },
  ];
  return { kind: "ref", to: { kind: "object", into: "entry", fields, constraints: [], at } };
}
