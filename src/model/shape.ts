// The model: JSON structure, plus what each part decodes `into`. The reader builds it in the plain
// form, and a target makes a copy in its own. Nothing changes a model once it is read.
import type { Literal } from "../../templates/runtime/core/context.js";
import type { Target } from "../../templates/runtime/core/form.js";
import type { Constraints } from "./constraints.js";
import type { Decoded } from "./decoded.js";
import type { Skipped, Source } from "../diagnostics/problem.js";

export { TARGET_NAMES } from "../../templates/runtime/core/form.js";
export type { Decoded, Literal, Target };

export type Shape = Member | Union;

export type Member = Scalar | Ref;

/** A user's `{ decode, encode }`. One object for each, so that two can be compared by identity. */
export interface Codec {
  readonly name: string;
  readonly export: Export;
}

interface Coded {
  /** The member is this codec's wire type, or one alternative of it, and stands for what that decodes to. */
  readonly codec?: Codec | undefined;
}

export type Scalar = Described &
  Coded &
  (
    | { readonly kind: "string"; readonly constraints: Constraints; readonly into?: Decoded }
    | { readonly kind: "number"; readonly constraints: Constraints }
    | { readonly kind: "boolean" }
    | {
        readonly kind: "enum";
        readonly values: readonly Literal[];
        /** Past a provider's limit, so the values are only described to the model. */
        readonly described?: true;
      }
    | { readonly kind: "null"; readonly into?: "undefined" }
    | {
        readonly kind: "any";
        readonly accepts: AnyKind;
        /** It travels as JSON text. */
        readonly embedded?: true;
        /** What that text must hold, in the plain form, where not any JSON will do. */
        readonly of?: Shape;
        /** Written as a union of all that JSON has. */
        readonly spelledOut?: true;
      }
  );

/** `unknown`, `{}` and `object`. */
export type AnyKind = "anything" | "non-null" | "object";

interface Described {
  readonly description?: string | undefined;
  /** The alias that the type was written as; it names definitions and functions. */
  readonly name?: string | undefined;
  /** On a whole shape: `@dataOnly` has left out some members of its type. */
  readonly hasLeftOut?: true;
}

/** Always flat. Without members it is `never`. */
export interface Union extends Described {
  readonly kind: "union";
  readonly members: readonly Member[];
  /** In a target's form: each member as it is in the plain form. */
  readonly plain?: readonly Shape[];
}

/** One use of a container. Only containers have an identity, so every cycle passes through one. */
export interface Ref extends Described, Coded {
  readonly kind: "ref";
  readonly to: Container;
  readonly depthLimits?: DepthLimit[] | undefined;
}

/** One `@maxDepth` tag; the uses that it covers share this object. */
export interface DepthLimit {
  readonly levels: number;
  readonly at: Source;
}

export type Container = ArrayShape | TupleShape | ObjectShape;

interface ContainerBase extends Described {
  readonly at: Source;
  readonly skipped?: Skipped[];
}

export interface ArrayShape extends ContainerBase {
  readonly kind: "array";
  readonly items: Shape;
  readonly constraints: Constraints;
  /** `optional` and `nullable` stand for their one item or, when empty, for `undefined` and `null`. */
  readonly into?: "set" | "map" | "record" | "optional" | "nullable";
  /** Where it was written as a tuple of one element type. */
  readonly elements?: readonly ("required" | "optional" | "rest")[];
}

export interface TupleShape extends ContainerBase {
  readonly kind: "tuple";
  /** Keyed by label, else `_0`, `_1`. */
  readonly fields: readonly Field[];
  readonly rest?: { readonly key: string; readonly shape: Shape };
  readonly constraints: Constraints;
}

export interface ObjectShape extends ContainerBase {
  readonly kind: "object";
  readonly fields: readonly Field[];
  readonly index?: { readonly key: Shape; readonly value: Shape };
  /** Unknown keys are ignored. */
  readonly open?: boolean;
  /** Keys tagged `@ignore`. */
  readonly ignored?: string[];
  readonly constraints: Constraints;
  /** `entry` is an item of a map; `value` and `json` stand for their one field; `null` is the marker. */
  readonly into?: "entry" | "tuple" | "value" | "json" | "null";
}

export interface Field {
  readonly key: string;
  readonly shape: Shape;
  readonly at: Source;
  readonly optional?: boolean;
  /** Written `a: T | undefined`, so an absent value keeps its key. */
  readonly keepsKey?: boolean;
  readonly default?: Default | undefined;
  /** The provider is sent this optional field as required and nullable. */
  readonly nullable?: boolean;
  /** The provider is sent this optional field as a required list of no or one item. */
  readonly listed?: boolean;
  /** The key in the decoded value, where a provider would refuse that on the wire. */
  readonly decodedKey?: string;
  /** Holds a tuple's rest items, or an index signature's entries. */
  readonly spread?: boolean;
}

export interface Default {
  /** In the plain form. */
  readonly json: unknown;
  readonly at: Source;
  /** From a package, whose tags the user cannot correct: it is left out if it does not fit. */
  readonly foreign: boolean;
  /** In a target's form: the field's plain shape, which reads `json`. */
  readonly plain?: Shape;
}

/** How generated code reaches a declaration. */
export interface Export {
  /** `undefined` for a global. */
  readonly file: string | undefined;
  /** A package's name, where that resolves to `file`. */
  readonly package?: string | undefined;
  /** The exported name, then any names inside namespaces. */
  readonly path: string[];
}

export interface Declared {
  readonly name: string;
  readonly wireName: string;
  readonly description: string | undefined;
  readonly shape: Shape;
  readonly at: Source;
  readonly export: Export;
  /** From `@targets`. */
  readonly targets: Target[] | undefined;
  /** Those outside any container. */
  readonly skipped?: Skipped[];
}

/** Its `shape` is that of its arguments. */
export interface DeclaredTool extends Declared {
  /** What each is given: one of the arguments, all of them as one object, the caller's context or, if ignored, nothing. */
  readonly parameters: (Field | "arguments" | "context" | undefined)[];
  /** How it takes the caller's context, if it does. */
  readonly context: "required" | "optional" | "this" | undefined;
  /** `never` if it returns nothing; none if it may return anything. */
  readonly result: Shape | undefined;
}

/** A part of a model, in the hands of the code that is still making it. */
export type Unfinished<Part> = { -readonly [Key in keyof Part]: Part[Key] };

export const NEVER: Union = { kind: "union", members: [] };

export function membersOf(shape: Shape): readonly Member[] {
  return shape.kind === "union" ? shape.members : [shape];
}

export function isNever(shape: Shape): boolean {
  return shape.kind === "union" && shape.members.length === 0;
}

/** `@ignore` needs a `?`. */
export function canBeIgnored(field: Field | undefined): boolean {
  return !!field?.optional && !field.keepsKey;
}

/** Whether JSON `null` is one of the shape's own values. */
export function admitsNull(shape: Shape): boolean {
  if (shape.kind === "union") return shape.members.some(admitsNull);
  return (
    shape.kind === "null" ||
    (shape.kind === "any" && shape.accepts === "anything" && !shape.embedded)
  );
}

export function joinText(...parts: (string | undefined)[]): string | undefined {
  if (parts.length === 2 && !(parts[0] && parts[1])) return parts[0] || parts[1] || undefined;
  return [...new Set(parts.filter(Boolean))].join("\n") || undefined;
}

/** A union of one member is that member. */
export function unionOf(members: readonly Member[], outer: Described = {}): Shape {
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
