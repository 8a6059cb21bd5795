// The checker forgets how a type was written: `Email` arrives as `string`, and unions lose their
// order. These structures keep the written form beside each checked type.
import type { Doc } from "../comments/docs.js";
import { isNullish } from "../compiler/questions.js";
import type { TS } from "../compiler/ts.js";

/** One alternative of a written type, once unions, aliases and type parameters are resolved. */
export interface Origin {
  /** More than one in an intersection. */
  parts: Part[];
  /** Of the fields and aliases on the way here, outermost first. */
  docs: Doc[];
  /** Those docs that describe this very type, not one use of it. */
  own?: Doc[] | undefined;
  /** The alias of this very type, and that of a union that it is in. */
  name?: string | undefined;
  unionName?: string | undefined;
  /** From a branch that may not be the one that the checker took. */
  uncertain?: boolean;
  /** What it was also declared as, such as a base type's field. Their constraints hold too. */
  widerTypes?: Origin[][] | undefined;
  /** An argument that a helper may have given back as it is, with each of the helper's other arguments. */
  rivals?: [kept: Origin, other: Origin][] | undefined;
  /** It is the `K` of a mapped type, so `T[K]` is a field again and not only its type. */
  isMappedKey?: boolean | undefined;
  /** Of the `Rest` in `[infer First, ...infer Rest]`, which is written nowhere as a tuple. */
  elements?: Elements;
}

/** The origins of each element of a tuple. */
export type Elements = (() => Origin[])[];

export interface Part {
  /** The checked type, where it can be had. */
  type?: TS.Type | undefined;
  /** An array, tuple, object or mapped type as written. */
  node?: TS.Node | undefined;
  /** An interface or a class; for `typeof`, the value. */
  symbol?: TS.Symbol | undefined;
  /** Its type arguments, or an array's item. */
  args?: WrittenType[] | undefined;
  scope?: Scope | undefined;
  expansion?: Expansion | undefined;
  /** Set where the syntax cannot be followed: the constraints that may be hidden in it. */
  hiddenConstraints?: HiddenConstraint[] | undefined;
}

/** The aliases being expanded, and whether an undecided branch was taken among them. */
export interface Expansion {
  aliases: readonly TS.Node[];
  inUndecidedBranch: boolean;
}

/** A constrained declaration that is mentioned in syntax that cannot be followed. */
export interface HiddenConstraint {
  name: string;
  doc: Doc;
  /** None for a container that is written inside a generic type. */
  type: TS.Type | undefined;
}

/** A type as written, which is followed only when it is asked for. */
export interface WrittenType {
  origins: () => Origin[];
  hiddenConstraints: () => HiddenConstraint[];
  /** The syntax that it follows, if any. */
  node?: TS.Node;
  scope?: Scope;
}

export interface Scope {
  bindings: ReadonlyMap<TS.Symbol, WrittenType>;
  /** Stands for the type parameters that have no binding. */
  otherParameters?: WrittenType | undefined;
}

export const NO_SCOPE: Scope = { bindings: new Map() };

export function bind(scope: Scope, symbol: TS.Symbol, written: WrittenType): Scope {
  return {
    bindings: new Map(scope.bindings).set(symbol, written),
    otherParameters: scope.otherParameters,
  };
}

export function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

export function originOf(part: Part): Origin {
  return { parts: [part], docs: [] };
}

/** Key by key, since a spread that adds a key is slow, and gives V8 many kinds of part to tell apart. */
export function withType(part: Part, type: TS.Type): Part {
  const { node, symbol, args, scope, expansion, hiddenConstraints } = part;
  return { type, node, symbol, args, scope, expansion, hiddenConstraints };
}

/** The key that a mapped type has got to. */
export function mappedKey(type: TS.Type): WrittenType {
  const origins = [{ ...originOf({ type }), isMappedKey: true }];
  return { origins: () => origins, hiddenConstraints: () => [] };
}

export function untraceable(hiddenConstraints: HiddenConstraint[]): WrittenType {
  const origins = [originOf({ hiddenConstraints })];
  return { origins: () => origins, hiddenConstraints: () => hiddenConstraints };
}

export function withDocs(origins: Origin[], docs: Doc[]): Origin[] {
  return docs.length
    ? origins.map((origin) => ({ ...origin, docs: [...docs, ...origin.docs] }))
    : origins;
}

export function asUncertain(origins: Origin[]): Origin[] {
  return origins.map((it) => ({ ...it, uncertain: true }));
}

export function mapDocs(origins: Origin[], change: (doc: Doc) => Doc): Origin[] {
  return origins.map((origin) => ({
    ...origin,
    docs: origin.docs.map(change),
    own: origin.own?.map(change),
  }));
}

export function typeOfOrigin({ parts }: Origin): TS.Type | undefined {
  return parts.length === 1 ? parts[0]!.type : undefined;
}

export function isNullishOrigin(origin: Origin): boolean {
  const type = typeOfOrigin(origin);
  return !!type && isNullish(type);
}
