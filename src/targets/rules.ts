import type { OptionalKeys } from "../../templates/runtime/core/form.js";
import type { Constraint, Constraints, Format, Keyword } from "../model/constraints.js";
import type { Literal, Target, TupleShape } from "../model/shape.js";

/** What a provider can be sent. Whatever it cannot take is encoded, or left to the parser. */
export interface Rules {
  target: Target;
  /** `budgeted`: real while `optionalProperties` lasts, then nullable. */
  optionalKeys: "real" | "nullable" | "budgeted";
  /** `additionalProperties` with a schema. */
  maps: boolean;
  /** `prefixItems`; `fixed` allows no optional or rest element. */
  tuples: "none" | "fixed" | "all";
  /** The empty schema. */
  anyJson: boolean;
  root: "object" | "typed" | "anything";
  recursion: "none" | "through-optional" | "anywhere";
  /** `"$ref": "#"` */
  rootRef: boolean;
  /** The `default` keyword. */
  defaults: boolean;
  /** The provider writes required keys first, whatever the schema's order. */
  requiredFirst?: true;
  /** Enum values may come back in another letter case. */
  anyCase?: true;
  /** The constraints that it is sent, always or on a condition. Any other is described. */
  takes: Partial<Record<Keyword, true | Condition>>;
  takesLiteral?(value: Literal): boolean;
  /** Whether a property may have this name. One that may not is renamed on the wire. */
  takesKey?(key: string): boolean;
  /** What a tool's name must match, and the keys of its arguments on the wire. */
  toolNames?: { name?: RegExp; key?: RegExp };
  limits: Limits;
}

/** `all` has every constraint on the same value. */
export type Condition = (value: Constraint["value"], all: Constraints) => boolean;

export function takes(rules: Rules, { keyword, value }: Constraint, all: Constraints): boolean {
  // Only a mark, which the runtime replaces or removes before the schema is sent.
  const condition = keyword === "choices" || rules.takes[keyword];
  return condition === true || !!condition?.(value, all);
}

export function formats(...names: Format[]): Condition {
  return (value) => names.includes(value as Format);
}

export function atMost(limit: number): Condition {
  return (value) => Number(value) <= limit;
}

/** @integer @minimum 0 */
type Count = number;

export interface Limits {
  /** Properties in all of a schema's objects. */
  properties?: Count;
  /** Levels of nested objects. */
  depth?: Count;
  /** Values in all of a schema's enums. */
  enumValues?: Count;
  /** Characters in property names, definition names and enum values. */
  characters?: Count;
  /** The number of values above which an enum is large. */
  largeEnumValues?: Count;
  /** Characters in one large enum. */
  largeEnumCharacters?: Count;
  /** Optional properties in one request. */
  optionalProperties?: Count;
  /** Union-typed and nullable places in one request. */
  unions?: Count;
  /** Strict tools in one request. */
  strictTools?: Count;
  /** Bytes of the wire schema. */
  bytes?: Count;
}

export function optionalKeysOf(rules: Rules): OptionalKeys {
  return rules.optionalKeys === "nullable" ? "nullable" : rules.requiredFirst ? "last" : "in-place";
}

export const COMMON_FORMATS: Format[] = [
  "date-time",
  "date",
  "time",
  "duration",
  "email",
  "hostname",
  "ipv4",
  "ipv6",
  "uuid",
];

/** Without lookaround, named groups, backreferences, word boundaries or Unicode classes. */
export function isSimplePattern(pattern: string): boolean {
  return !/\(\?[^:]|\\(?:[1-9kbBpP]|u\{)/.test(pattern.replace(/\\[\\(]/g, ""));
}

export function takesTuple({ tuples }: Rules, tuple: TupleShape): boolean {
  return (
    tuples === "all" ||
    (tuples === "fixed" && !tuple.rest && !tuple.fields.some((it) => it.optional))
  );
}
