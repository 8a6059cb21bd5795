import type { OptionalKeys } from "../../templates/runtime/core/form.js";
import type { Constraint, Constraints, Format, Keyword } from "../model/constraints.js";
import type { Literal, ObjectShape, Target, TupleShape } from "../model/shape.js";

/** What a provider can be sent. Whatever it cannot take is encoded, or left to the parser. */
export interface Rules {
  target: Target;
  /** `budgeted`: real while `optionalProperties` lasts, then nullable. */
  optionalKeys: "real" | "nullable" | "budgeted";
  /** `additionalProperties` with a schema; `alone` allows no `properties` beside it. */
  maps: boolean | "alone";
  /** `prefixItems`; `fixed` allows no optional or rest element. */
  tuples: "none" | "fixed" | "all";
  /** A schema for any JSON: the empty one, or a recursive union of all that JSON has. */
  anyJson: false | "empty" | "union";
  root: "object" | "typed" | "anything";
  recursion: "none" | "through-optional" | "anywhere";
  /** `"$ref": "#"` */
  rootRef: boolean;
  /** The `default` keyword. */
  defaults: boolean;
  /** `type` may list any scalar types. Otherwise it lists only one and `null`. */
  typeLists?: true;
  /** `enum` and `const`, with no `type` beside them. */
  bareLiterals?: true;
  /** An object with no required key needs no `required`. */
  omitsEmptyRequired?: true;
  /** The provider bills for the schema, so it is written in few tokens rather than few bytes. */
  savesTokens?: true;
  /** The provider writes required keys first, whatever the schema's order. */
  requiredFirst?: true;
  /** Enum values may come back in another letter case. */
  anyCase?: true;
  /** The constraints that it is sent, always or on a condition. Any other is described. */
  takes: Partial<Record<Keyword, true | Condition>>;
  /** Keywords that the config leaves to the parser, whatever `takes` says. */
  withheld?: readonly Keyword[] | undefined;
  takesLiteral?(value: Literal): boolean;
  /** Whether a property may have this name. One that may not is renamed on the wire. */
  takesKey?(key: string): boolean;
  /** What a tool's name must match, and the keys of its arguments on the wire. */
  toolNames?: { name?: RegExp; key?: RegExp };
  limits: Limits;
}

/** Whether a constraint is sent, or what is sent in its place. `all` has every constraint on the same value. */
export type Condition = (value: Constraint["value"], all: Constraints) => boolean | Constraint;

/** The constraint as the provider is sent it, if it is. */
export function asSent(
  { takes, withheld }: Rules,
  constraint: Constraint,
  all: Constraints,
): Constraint | undefined {
  // Only a mark, which the runtime replaces or removes before the schema is sent.
  if (constraint.keyword === "choices") return constraint;
  const condition = takes[constraint.keyword];
  const verdict = condition === true || condition?.(constraint.value, all);
  const sent = verdict === true ? constraint : verdict || undefined;
  return withheld?.some((it) => it === constraint.keyword || it === sent?.keyword)
    ? undefined
    : sent;
}

export function patterns(respell: (pattern: string) => string | undefined): Condition {
  return (pattern) => {
    const value = respell(String(pattern));
    return value !== undefined && { keyword: "pattern", value };
  };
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
  /** Bytes of the grammar that a server makes of a schema. Four times the schema's own bytes are always allowed, up to 1 MiB. */
  grammarBytes?: Count;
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

export function takesTuple({ tuples }: Rules, tuple: TupleShape): boolean {
  return (
    tuples === "all" ||
    (tuples === "fixed" && !tuple.rest && !tuple.fields.some((it) => it.optional))
  );
}

export function takesMap({ maps }: Rules, { fields }: ObjectShape): boolean {
  return maps === "alone" ? !fields.length : maps;
}

/** What a user can change of the targets' rules. */
export interface Overrides {
  limits: Partial<Record<Target, Limits>>;
  withhold?: Withhold | undefined;
}

export type Withhold = Partial<Record<Exclude<Target, "plain">, Exclude<Keyword, "integer">[]>>;
