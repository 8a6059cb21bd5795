// Every constraint tag. To add one, add an entry here, and the function that it names to the runtime.
// It is described to each model until a target lists it under `takes`.
import type { Context } from "../../templates/runtime/core/context.js";
import { choicePhrase } from "../../templates/runtime/core/choice.js";
import {
  readCount,
  readFlag,
  readNumber,
  readOneOf,
  readPattern,
  readPositive,
  type Argument,
} from "./arguments.js";
import type { RuntimeName } from "./runtime-names.js";

export const FORMATS = {
  date: "isDate",
  time: "isTime",
  "date-time": "isDateTime",
  duration: "isDuration",
  email: "isEmail",
  hostname: "isHostname",
  ipv4: "isIpv4",
  ipv6: "isIpv6",
  uuid: "isUuid",
  uri: "isUri",
  "uri-reference": "isUriReference",
  "json-pointer": "isJsonPointer",
} as const satisfies Record<string, RuntimeName<(text: string) => boolean>>;

export type Format = keyof typeof FORMATS;

type Value = number | string | true;

/** Compares a number, or the size of an array or a record, with the tag's value. */
interface Compare {
  kind: "compare";
  operator: ">=" | ">" | "<=" | "<";
}

/** Calls a function with the JSON value and the tag's value. */
interface Call<Json> {
  kind: "call";
  test: RuntimeName<(json: Json, value: never) => boolean>;
}

/** Takes the place of the test that the value is a number. */
interface Narrow {
  kind: "narrow";
  test: RuntimeName<(json: unknown) => json is number>;
}

/** The tag's value picks the function. */
interface Choose {
  kind: "choose";
  tests: Record<string, RuntimeName<(text: string) => boolean>>;
}

/** The tag's value is compiled once, into an object that tests each string. */
interface Compile {
  kind: "compile";
  compiler: RuntimeName<(source: string) => { test(text: string): boolean }>;
}

/** Looks the string up in the list that `withChoices` has given for the tag's alias. */
interface Choice {
  kind: "choice";
}

/** Runs over an array's items once they are decoded, and reports its own issues. */
interface Inspect {
  kind: "inspect";
  inspector: RuntimeName<(items: unknown[], c: Context) => void>;
}

type Definition<Name> = {
  /** `false` turns the tag off. */
  read(argument: string): Argument<Value | false>;
  /** What stays where the tag is given twice. */
  keep: "larger" | "smaller" | "both";
  /** On a lower limit: the upper limits that it must not pass. */
  opposites?: Name[];
  /** The constraint in words, for error messages and for models. */
  phrase(value: Value): string;
  /** What people may write in its place. That is an error, which suggests the tag. */
  abbreviation?: string;
} & (
  | { on: "number"; check: Compare | Call<number> | Narrow }
  | {
      on: "string";
      check: Call<string> | Choose | Compile | Choice;
      /** A stream may show the string before it is complete. */
      streams?: true;
    }
  | { on: "array"; check: Compare | Call<unknown[]> | Inspect }
  | {
      on: "record";
      check: Compare | Call<Record<string, unknown>>;
      /** The same constraint where the record travels as an array of entries. */
      onEntries: Name;
    }
);

/** Lets entries name each other, with the compiler checking the names. */
function define<Name extends string>(
  table: Record<Name, Definition<NoInfer<Name>>>,
): Readonly<Record<Name, Definition<Name>>> {
  return table;
}

const counted = (value: Value, noun: string): string => `${value} ${noun}${value === 1 ? "" : "s"}`;

/** In the order in which they are checked and written. */
export const CONSTRAINTS = define({
  integer: {
    on: "number",
    read: readFlag,
    keep: "both",
    phrase: () => "whole",
    check: { kind: "narrow", test: "isInteger" },
    abbreviation: "int",
  },
  minimum: {
    on: "number",
    read: readNumber,
    keep: "larger",
    phrase: (value) => `at least ${value}`,
    check: { kind: "compare", operator: ">=" },
    opposites: ["maximum", "exclusiveMaximum"],
    abbreviation: "min",
  },
  exclusiveMinimum: {
    on: "number",
    read: readNumber,
    keep: "larger",
    phrase: (value) => `more than ${value}`,
    check: { kind: "compare", operator: ">" },
    opposites: ["maximum", "exclusiveMaximum"],
  },
  maximum: {
    on: "number",
    read: readNumber,
    keep: "smaller",
    phrase: (value) => `at most ${value}`,
    check: { kind: "compare", operator: "<=" },
    abbreviation: "max",
  },
  exclusiveMaximum: {
    on: "number",
    read: readNumber,
    keep: "smaller",
    phrase: (value) => `less than ${value}`,
    check: { kind: "compare", operator: "<" },
  },
  multipleOf: {
    on: "number",
    read: readPositive,
    keep: "both",
    phrase: (value) => `a multiple of ${value}`,
    check: { kind: "call", test: "multipleOf" },
  },
  minLength: {
    on: "string",
    read: readCount,
    keep: "larger",
    phrase: (value) => `at least ${counted(value, "character")}`,
    check: { kind: "call", test: "minLength" },
    opposites: ["maxLength"],
    streams: true,
    abbreviation: "minLen",
  },
  maxLength: {
    on: "string",
    read: readCount,
    keep: "smaller",
    phrase: (value) => `at most ${counted(value, "character")}`,
    check: { kind: "call", test: "maxLength" },
    streams: true,
    abbreviation: "maxLen",
  },
  pattern: {
    on: "string",
    read: readPattern,
    keep: "both",
    phrase: (value) => `matching /${value}/`,
    check: { kind: "compile", compiler: "pattern" },
    abbreviation: "regex",
  },
  format: {
    on: "string",
    read: readOneOf(Object.keys(FORMATS)),
    keep: "both",
    phrase: (value) => `format ${value}`,
    check: { kind: "choose", tests: FORMATS },
  },
  choices: {
    on: "string",
    read: readFlag,
    keep: "both",
    phrase: (value) => choicePhrase(String(value)),
    check: { kind: "choice" },
  },
  minItems: {
    on: "array",
    read: readCount,
    keep: "larger",
    phrase: (value) => `at least ${counted(value, "item")}`,
    check: { kind: "compare", operator: ">=" },
    opposites: ["maxItems"],
  },
  maxItems: {
    on: "array",
    read: readCount,
    keep: "smaller",
    phrase: (value) => `at most ${counted(value, "item")}`,
    check: { kind: "compare", operator: "<=" },
  },
  uniqueItems: {
    on: "array",
    read: readFlag,
    keep: "both",
    phrase: () => "no repeated items",
    check: { kind: "inspect", inspector: "unique" },
    abbreviation: "unique",
  },
  minProperties: {
    on: "record",
    read: readCount,
    keep: "larger",
    phrase: (value) => `at least ${counted(value, "key")}`,
    check: { kind: "compare", operator: ">=" },
    opposites: ["maxProperties"],
    onEntries: "minItems",
  },
  maxProperties: {
    on: "record",
    read: readCount,
    keep: "smaller",
    phrase: (value) => `at most ${counted(value, "key")}`,
    check: { kind: "compare", operator: "<=" },
    onEntries: "maxItems",
  },
});

export type Keyword = keyof typeof CONSTRAINTS;

export const KEYWORDS = Object.keys(CONSTRAINTS) as readonly Keyword[];

export function isKeyword(name: string): name is Keyword {
  return Object.hasOwn(CONSTRAINTS, name);
}

export interface Constraint {
  readonly keyword: Keyword;
  readonly value: Value;
}

/** All of them must hold. */
export type Constraints = readonly Constraint[];

/** Of two limits of one kind the tighter stays; other constraints add up. */
export function withConstraint(constraints: Constraints, added: Constraint): Constraints {
  const { keyword, value } = added;
  const { keep } = CONSTRAINTS[keyword];
  const implies = (it: Constraint): boolean =>
    it.keyword === keyword &&
    (keep === "both"
      ? it.value === value
      : keep === "larger"
        ? it.value >= value
        : it.value <= value);
  if (constraints.some(implies)) return constraints;
  const kept = keep === "both" ? constraints : constraints.filter((it) => it.keyword !== keyword);
  return [...kept, added].toSorted(
    (a, b) => KEYWORDS.indexOf(a.keyword) - KEYWORDS.indexOf(b.keyword),
  );
}

export function has(constraints: Constraints, keyword: Keyword): boolean {
  return constraints.some((it) => it.keyword === keyword);
}

export function limitOf(constraints: Constraints, keyword: Keyword): number | undefined {
  return constraints.find((it) => it.keyword === keyword)?.value as number | undefined;
}

/** Names two limits that no value meets. */
export function contradiction(constraints: Constraints): string | undefined {
  for (const { keyword: lower, value: low } of constraints) {
    for (const upper of CONSTRAINTS[lower].opposites ?? []) {
      const high = limitOf(constraints, upper) ?? Infinity;
      if (Number(low) > high || (low === high && [lower, upper].some(excludesItsLimit)))
        return `@${lower} ${low} and @${upper} ${high}`;
    }
  }
  return undefined;
}

function excludesItsLimit(keyword: Keyword): boolean {
  const { check } = CONSTRAINTS[keyword];
  return check.kind === "compare" && (check.operator === ">" || check.operator === "<");
}

export function phrase({ keyword, value }: Constraint): string {
  return CONSTRAINTS[keyword].phrase(value);
}
