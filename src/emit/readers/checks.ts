// The conditions that accept a scalar `v`, and the words for what they expect.
import { listed } from "../../../templates/runtime/core/unions.js";
import {
  FORMATS,
  has,
  phrase,
  type Constraint,
  type Constraints,
  type Format,
} from "../../model/constraints.js";
import {
  membersOf,
  type AnyKind,
  type Member,
  type Scalar,
  type Shape,
} from "../../model/shape.js";
import { orList } from "../../text.js";
import { jsonLiteral, list, stringLiteral } from "../code.js";

/** Declares a constant of the module, and returns its name. */
export type Constant = (suffix: string, code: string) => string;

const COMPARISONS = { minimum: ">=", exclusiveMinimum: ">", maximum: "<=", exclusiveMaximum: "<" };

const DECODED = {
  date: ["rt.toDate", "an RFC 3339 date-time with a time zone"],
  bigint: ["rt.toBigInt", "an integer in a string of digits"],
  bytes: ["rt.toBytes", "base64 text"],
  url: ["rt.toUrl", "an absolute URL, percent-encoded as in RFC 3986"],
  "numeric-key": ["", "a number as the key"],
} as const;

export const ANY_READERS: Record<AnyKind, string> = {
  anything: "rt.anyJson",
  "non-null": "rt.nonNullJson",
  object: "rt.objectJson",
};

const INLINE_LITERALS = 8;

/** A runtime reader that does all of the job. */
export function readyReader(shape: Scalar): string | undefined {
  if (shape.kind === "boolean") return "rt.boolean";
  if (shape.kind === "any") return shape.embedded ? undefined : ANY_READERS[shape.accepts];
  if (shape.kind === "string" && shape.into)
    return shape.into === "numeric-key" ? "rt.numericKey" : undefined;
  if (shape.kind !== "string" && shape.kind !== "number") return undefined;
  const [first, ...others] = shape.constraints;
  return !first
    ? `rt.${shape.kind}`
    : first.keyword === "integer" && !others.length
      ? "rt.integer"
      : undefined;
}

export function decoderOf(member: Member): string | undefined {
  return member.kind === "string" && member.into ? `${DECODED[member.into][0]}(v)` : undefined;
}

/** Alternatives, any of which accepts `v` as it is. */
export function testsOf(member: Member, constant: Constant): string[] {
  switch (member.kind) {
    case "null":
      return member.into ? [] : ["v === null"];
    case "boolean":
      return ['typeof v === "boolean"'];
    case "enum":
      if (member.values.length <= INLINE_LITERALS)
        return member.values.map((it) => `v === ${jsonLiteral(it)}`);
      return [
        `${constant("Set", `/* @__PURE__ */ rt.toSet(${constant("Values", list("[", member.values.map(jsonLiteral), "]", 60))})`)}.has(v)`,
      ];
    case "string":
      return member.into
        ? []
        : [
            ['typeof v === "string"', ...member.constraints.map((it) => testOf(it, constant))].join(
              " && ",
            ),
          ];
    case "number": {
      const bounds = member.constraints
        .filter((it) => it.keyword !== "integer")
        .map((it) => testOf(it, constant));
      return [
        [has(member.constraints, "integer") ? "rt.isInteger(v)" : "rt.isNumber(v)", ...bounds].join(
          " && ",
        ),
      ];
    }
    default:
      return [];
  }
}

function testOf({ keyword, value }: Constraint, constant: Constant): string {
  if (keyword === "format") return `rt.${FORMATS[value as Format]}(v)`;
  if (keyword === "pattern")
    return `${constant("Pattern", `/* @__PURE__ */ rt.pattern(${stringLiteral(value as string)})`)}.test(v)`;
  return keyword in COMPARISONS
    ? `v ${COMPARISONS[keyword as "minimum"]} ${value}`
    : `rt.${keyword}(v, ${value})`;
}

/** The string values that a repair of letter case may choose from. */
export function spellingsOf(members: Member[], constant: Constant): string[] {
  const values = members.flatMap((it) =>
    it.kind === "enum" && typeof it.values[0] === "string" ? it.values : [],
  );
  const code = list("[", values.map(jsonLiteral), "]", 60);
  return !values.length
    ? []
    : [values.length > INLINE_LITERALS || code.includes("\n") ? constant("Values", code) : code];
}

/** Statements that report a size outside its bounds. */
export function sizeChecks(constraints: Constraints, size: string): string[] {
  return constraints
    .filter((it) => it.keyword !== "uniqueItems")
    .map(
      (it) =>
        `if (${size} ${it.keyword.startsWith("min") ? "<" : ">"} ${it.value}) rt.fail(v, c, key, ${stringLiteral(phrase(it))}, "size");`,
    );
}

export function expectation(shape: Shape): string {
  return orList([...new Set(membersOf(shape).map(expectationOf))]);
}

function expectationOf(member: Member): string {
  switch (member.kind) {
    case "ref":
      return member.to.kind !== "object"
        ? "an array"
        : member.to.into === "null"
          ? '{"__null": true}'
          : "an object";
    case "enum":
      return listed(member.values);
    case "string":
      return member.into ? DECODED[member.into][1] : qualified("a string", member.constraints);
    case "number":
      return qualified(
        has(member.constraints, "integer") ? "a safe integer" : "a number",
        member.constraints,
      );
    case "any":
      return member.accepts === "object" ? "an object or array" : "a JSON value";
    default:
      return member.kind === "null" ? "null" : "a boolean";
  }
}

function qualified(noun: string, constraints: Constraints): string {
  const phrases = constraints.filter((it) => it.keyword !== "integer").map(phrase);
  return phrases.length ? `${noun} (${phrases.join(", ")})` : noun;
}
