// The conditions that accept a scalar `v`, and the words for what they expect.
import { EXACT } from "../../../templates/runtime/core/limits.js";
import { listed } from "../../../templates/runtime/core/unions.js";
import {
  CONSTRAINTS,
  has,
  phrase,
  type Constraint,
  type Constraints,
} from "../../model/constraints.js";
import { DECODED } from "../../model/decoded.js";
import {
  membersOf,
  type AnyKind,
  type Literal,
  type Member,
  type Scalar,
  type Shape,
} from "../../model/shape.js";
import { orList } from "../../text.js";
import { jsonLiteral, list, pascalCase, stringLiteral, WIDTH } from "../code.js";

/** Declares a constant of the module, and returns its name. */
export type Constant = (suffix: string, code: string) => string;

const NEGATIONS = { ">=": "<", ">": "<=", "<=": ">", "<": ">=" };

export const ANY_READERS: Record<AnyKind, string> = {
  anything: "rt.anyJson",
  "non-null": "rt.nonNullJson",
  object: "rt.objectJson",
};

const INLINE_LITERALS = 8;

/** It also notes a number that is large enough to have been rounded. */
const numberTest = (v: string): string => `rt.isNumber(${v}, c)`;

const isLarge = (value: Literal): boolean => typeof value === "number" && Math.abs(value) >= EXACT;

/** A runtime reader that does all of the job. */
export function readyReader(shape: Scalar): string | undefined {
  if (shape.kind === "boolean") return "rt.boolean";
  if (shape.kind === "any") return shape.embedded ? undefined : ANY_READERS[shape.accepts];
  if (shape.kind === "string" && shape.into) {
    const decoded = DECODED[shape.into];
    return decoded.is === "key" ? `rt.${decoded.reader}` : undefined;
  }
  if (shape.kind !== "string" && shape.kind !== "number") return undefined;
  const [first, ...others] = shape.constraints;
  return !first
    ? `rt.${shape.kind}`
    : first.keyword === "integer" && !others.length
      ? "rt.integer"
      : undefined;
}

export function decoderOf(member: Member): string | undefined {
  const decoded = member.kind === "string" && member.into && DECODED[member.into];
  return decoded && decoded.is !== "key" ? `rt.${decoded.decoder}(v)` : undefined;
}

/** The property of a layout that names the member's encoder, if it needs one. */
export function encoderOf(member: Member): string[] {
  const decoded = member.kind === "string" && member.into && DECODED[member.into];
  return decoded && decoded.is !== "key" && decoded.encoder
    ? [`encode: rt.${decoded.encoder}`]
    : [];
}

/** Whether `testsOf` is all that reading the member takes. */
export function isTakenAsItIs(member: Member): boolean {
  return (
    member.kind !== "ref" &&
    member.kind !== "any" &&
    !member.codec &&
    !("into" in member && member.into)
  );
}

/** Alternatives, any of which accepts `v` as it is. */
export function testsOf(member: Member, constant: Constant, v = "v"): string[] {
  switch (member.kind) {
    case "null":
      return member.into ? [] : [`${v} === null`];
    case "boolean":
      return [`typeof ${v} === "boolean"`];
    case "enum": {
      const tests = literalTests(member.values, constant, v);
      return member.values.some(isLarge) ? tests.map((it) => `${it} && ${numberTest(v)}`) : tests;
    }
    case "string":
      return member.into
        ? []
        : [
            [
              `typeof ${v} === "string"`,
              ...member.constraints.map((it) => testOf(it, constant, v)),
            ].join(" && "),
          ];
    case "number": {
      const isNumber = member.constraints.some(narrows) ? [] : [numberTest(v)];
      const ordered = member.constraints.toSorted(
        (a, b) => Number(narrows(b)) - Number(narrows(a)),
      );
      return [[...isNumber, ...ordered.map((it) => testOf(it, constant, v))].join(" && ")];
    }
    default:
      return [];
  }
}

function literalTests(values: readonly Literal[], constant: Constant, v: string): string[] {
  if (values.length <= INLINE_LITERALS) return values.map((it) => `${v} === ${jsonLiteral(it)}`);
  const array = constant("Values", list("[", values.map(jsonLiteral), "]", 60));
  return [`${constant("Set", `/* @__PURE__ */ rt.toSet(${array})`)}.has(${v})`];
}

export function anyOf(tests: string[]): string {
  const parts = tests.length > 1 ? tests.map((it) => (it.includes("&&") ? `(${it})` : it)) : tests;
  return parts.join(parts.join(" || ").length < WIDTH - 20 ? " || " : " ||\n  ");
}

/** A test that spares the call of a reader, which would give the value back as it is. `first` and `again` mention it. */
export function shortcutOf(shape: Shape, first: string, again: string): string | undefined {
  if (shape.kind === "union" || shape.kind === "ref" || shape.codec) return undefined;
  if (shape.kind === "enum") {
    const [tag, second] = shape.values;
    const isTag = typeof tag === "string" && second === undefined;
    return isTag ? `${first} === ${jsonLiteral(tag)}` : undefined;
  }
  if (readyReader(shape) !== `rt.${shape.kind}`) return undefined;
  const test = `typeof ${first} === "${shape.kind}"`;
  return shape.kind === "number" ? `${test} && Math.abs(${again}) < 2 ** 53` : test;
}

const narrows = ({ keyword }: Constraint): boolean => CONSTRAINTS[keyword].check.kind === "narrow";

function testOf({ keyword, value }: Constraint, constant: Constant, v = "v"): string {
  const { check } = CONSTRAINTS[keyword];
  const literal = jsonLiteral(value);
  switch (check.kind) {
    case "compare":
      return `${v} ${check.operator} ${literal}`;
    case "call":
      return `rt.${check.test}(${v}${value === true ? "" : `, ${literal}`})`;
    case "narrow":
      return `rt.${check.test}(${v})`;
    case "choose":
      return `rt.${check.tests[value as string]}(${v})`;
    case "compile":
      return `${constant(pascalCase(keyword), `/* @__PURE__ */ rt.${check.compiler}(${literal})`)}.test(${v})`;
    case "choice":
      return `rt.isChoice(${v}, c, ${literal})`;
    case "inspect":
      throw new Error(`@${keyword} is checked once the items are decoded.`);
  }
}

/** The string values that a repair of letter case may choose from. */
export function spellingsOf(members: readonly Member[], constant: Constant): string[] {
  const values = members.flatMap((it) =>
    it.kind === "enum" && typeof it.values[0] === "string" ? it.values : [],
  );
  const code = list("[", values.map(jsonLiteral), "]", 60);
  return !values.length
    ? []
    : [values.length > INLINE_LITERALS || code.includes("\n") ? constant("Values", code) : code];
}

/** The aliases whose run-time lists the members are held to. */
export function choicesOf(members: readonly Member[]): string[] {
  return members.flatMap((it) =>
    it.kind === "string"
      ? it.constraints.flatMap(({ keyword, value }) => (keyword === "choices" ? String(value) : []))
      : [],
  );
}

/** Statements that check an array or a record before its parts are read. */
export function wholeChecks(constraints: Constraints, size: string, constant: Constant): string[] {
  return constraints.flatMap((constraint) => {
    const { check } = CONSTRAINTS[constraint.keyword];
    if (check.kind === "inspect") return [];
    const expected = stringLiteral(phrase(constraint));
    return check.kind === "compare"
      ? `if (${size} ${NEGATIONS[check.operator]} ${constraint.value}) rt.fail(v, c, key, ${expected}, "size");`
      : `if (!${testOf(constraint, constant)}) rt.fail(v, c, key, ${expected});`;
  });
}

/** Statements that check the decoded items in `out`. */
export function itemChecks(constraints: Constraints): string[] {
  return constraints.flatMap(({ keyword }) => {
    const { check } = CONSTRAINTS[keyword];
    return check.kind === "inspect" ? `rt.${check.inspector}(out, c);` : [];
  });
}

/** Whether a stream may show the member's text before it is complete. */
export function streamsText(member: Member): boolean {
  return (
    member.kind === "string" &&
    !member.into &&
    member.constraints.every(({ keyword }) => "streams" in CONSTRAINTS[keyword])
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
      return listed([...member.values]);
    case "string":
      return member.into
        ? DECODED[member.into].expectation
        : qualified("a string", member.constraints);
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
