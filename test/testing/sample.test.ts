import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { dynamicOutput } from "../../src/dynamic/index.js";
import { FORMATS } from "../../src/model/constraints.js";
import { sample } from "../../src/testing/index.js";
import { validator } from "../support/judges.js";
import { build, project, ROOT, TARGETS } from "../support/project.js";
import { randomTypes, sourceOf } from "../support/random-types.js";

const samples = (type, count = 20, options = {}) =>
  Array.from({ length: count }, (_, seed) => sample(type, { ...options, seed }));
const dynamic = (schema) => dynamicOutput("t", schema, { target: "plain" });
const distinct = (values) => new Set(values.map((it) => fc.stringify(it))).size;

test("samples of random types pass Ajv in every form, and depend on the seed alone", async () => {
  const types = randomTypes(120, Number(process.env.SEED ?? 1));
  const made = project(sourceOf(types));
  await made.generate({ targets: TARGETS });
  const generated = made.load();
  for (const { name, code } of types) {
    const values = samples(generated[name], 8);
    expect(distinct(values), code).toBeGreaterThan(1);
    for (const target of TARGETS) {
      const type = generated[name].for(target);
      const validate = validator(type.schema());
      expect(fc.stringify(sample(type, { seed: 3 })), code).toBe(fc.stringify(values[3]));
      for (const value of values)
        expect(validate(type.toValue(value)) || validate.errors, code).toBe(true);
    }
  }
});

const text = (pattern, more) => ({ type: "string", pattern, ...more });
const exactly = (length) => ({ minLength: length, maxLength: length });
const unique = (items, minItems) => ({ type: "array", items, minItems, uniqueItems: true });
const optionals = (keys, schema) => Object.fromEntries([...keys].map((key) => [key, schema]));

test.each([
  text("^[a-z]+$", { minLength: 40, maxLength: 42 }),
  text("^(\\d+,)*\\d+$", exactly(200)),
  text("^(ab|cdef)*$", exactly(200)),
  text("^\\w+@\\w+\\.\\w+$", exactly(5)),
  text("^(\\d{4}|\\d{100})$", { minLength: 5 }),
  text("^(?!.*[aeiou])[a-z]{40}$"),
  text("^k", exactly(10)),
  text("\\bfoo\\b", { minLength: 9 }),
  text("^\\p{Lu}\\p{Ll}+ \\p{Script=Greek}$"),
  text("^[\\u4e00-\\u9fa5]{2}\\u{1F600}+\\t$", exactly(6)),
  text("^(?=.*\\d)(?=.*[A-Z])(?=.*[!@#])(?!.*\\s).{8,}$", { maxLength: 8 }),
  text("^(?!a)(?<!b)[ab]+(?<=ab)$"),
  text("^(?<quote>['\"])(\\w+)-\\2\\k<quote>$"),
  text("^(0|[1-9]\\d*)\\.(0|[1-9]\\d*)(?:-((?:0|[1-9]\\d*|\\d*[a-z-][0-9a-z-]*)(?:\\.\\w+)*))?$"),
  text("^$|^[A-Z]{2}\\d{2}[A-Z\\d]{30}$", { minLength: 1 }),
  text("^[a-z]+$", { minLength: 20_000 }),
  { type: "string", allOf: [text("^id-"), text("x$"), text("^[a-z-]{12}$")] },
  text("@acme\\.com$", { format: "email" }),
  text("^1999-", { format: "date-time" }),
  text("^s3://", { format: "uri" }),
  text("^10\\.", { format: "ipv4" }),
  text("^[\\dA-F-]+$", { format: "uuid" }),
  { type: "string", format: "email", maxLength: 8 },
  { type: "string", format: "uri", minLength: 300 },
  ...Object.keys(FORMATS).map((format) => ({ type: "string", format })),
  { type: "number", exclusiveMinimum: 0.001, exclusiveMaximum: 0.002 },
  { type: "number", multipleOf: 0.07, minimum: 1, maximum: 2 },
  { type: "number", minimum: 1e300 },
  { type: "integer", multipleOf: 2.5, exclusiveMaximum: -1000 },
  {
    type: "integer",
    allOf: [97, 89].map((multipleOf) => ({ type: "integer", multipleOf })),
    minimum: 1,
  },
  { type: "integer", minimum: Number.MAX_SAFE_INTEGER - 3 },
  unique({ type: "integer" }, 500),
  unique({ type: "number", minimum: 0, maximum: 1 }, 300),
  unique({ type: "integer", minimum: 1, maximum: 60 }, 60),
  unique({ type: "object", properties: optionals("abc", { type: "boolean" }) }, 20),
  { type: "array", prefixItems: [text("^a"), { type: "null" }], items: text("b$"), minItems: 4 },
  { type: "object", propertyNames: text("^[a-f]$"), minProperties: 6 },
  {
    type: "object",
    properties: optionals("abcdef", text("a")),
    minProperties: 2,
    maxProperties: 2,
  },
])("a sample meets %j", (schema) => {
  const validate = validator(schema);
  const values = samples(dynamic(schema));
  for (const value of values) expect(validate(value) || [value, validate.errors]).toBe(true);
  expect(distinct(values)).toBeGreaterThan(1);
});

test.each([
  [{ enum: [{ a: 1 }, [2]] }, (it) => it.a === 1 || it[0] === 2],
  [{ type: "array", contains: { const: 5 } }, (it) => it.includes(5)],
  [{ type: "integer", minimum: 0, maximum: 1, not: { const: 0 } }, (it) => it === 1],
  [{ type: "number", not: { minimum: 0 } }, (it) => it < 0],
  [{ type: "string", format: "iso-time" }, (it) => /^\d\d:\d\d/.test(it)],
  [
    {
      type: "object",
      properties: optionals("abc", text("a")),
      oneOf: [{ required: ["a"] }, { required: ["b"] }],
    },
    (it) => "a" in it !== "b" in it,
  ],
  [
    {
      type: "object",
      patternProperties: { "^s": { type: "string" }, "^n": { type: "number" } },
      additionalProperties: false,
      minProperties: 4,
    },
    (it) => Object.entries(it).every(([key, value]) => (typeof value)[0] === key[0]),
  ],
])("a sample keeps the rule of %j, which the wire only describes", (schema, holds) => {
  expect(samples(dynamic(schema)).filter((it) => !holds(it))).toEqual([]);
});

describe("compiled types", () => {
  let types;
  beforeAll(async () => {
    const fields = (count, type) => Array.from({ length: count }, (_, i) => `f${i}?: ${type}`);
    types = await build(
      `import { Decimal } from "decimal.js";
      const check = (isValid: boolean) => { if (!isValid) throw new Error("no"); };
      class Iban { #text: string; constructor(text: string) { this.#text = text; } text() { return this.#text; } }
      class Sku { #text: string; constructor(text: string) { this.#text = text; } text() { return this.#text; } }
      class Moment { #date: Date; constructor(text: string) { this.#date = new Date(text); } text() { return this.#date.toISOString(); } }
      /** @codec */ export const decimal = { decode: (text: string) => new Decimal(text), encode: (value: Decimal) => value.toFixed() };
      /** @codec */ export const moment = { decode: (text: string) => new Moment(text), encode: (value: Moment) => value.text() };
      /** @codec */ export const iban = { decode: (text: string) => (check(text === "DE89 3704"), new Iban(text)), encode: (value: Iban) => value.text() };
      /** Such as "SKU/1". */ type SkuText = string;
      /** @codec */ export const sku = { decode: (text: SkuText) => (check(text.startsWith("SKU/")), new Sku(text)), encode: (value: Sku) => value.text() };
      /** @choices */ export type Label = string;
      /** @structured */ export interface Priced { total: Decimal; tip: Decimal | null; byName: Map<string, Decimal>; at: Moment; sku: Sku }
      /** @structured */ export interface Payment { to: { account: Iban }; note: string }
      /** @structured */ export interface Refund { /** @example DE89 3704 */ account: Iban }
      /** @structured */ export interface Payee { ${fields(12, "Iban").join(";")}; last: Iban | null }
      /** @structured */ export interface Triage { label: Label; scores: Record<Label, number> }
      /** @structured */ export interface Span { start: Date; end: Date; note?: string; size: bigint; tags: Set<"a" | "b"> }
      /** @structured */ export type Sum = number | { left: Sum; right: Sum; more: Sum[] };
      /** @structured */ export interface Wide { ${fields(400, "Wide").join(";")} }`,
      { packages: true, targets: ["plain"] },
    );
  });

  test("values are decoded, and an optional field comes and goes", () => {
    const spans = samples(types.Span);
    expect(spans[0]).toMatchObject({ start: expect.any(Date), tags: expect.any(Set) });
    expect(typeof spans[0].size).toBe("bigint");
    expect(distinct(spans.map((it) => "note" in it))).toBe(2);
  });

  test("recursive and wide types stay small, and reach their last field", () => {
    const values = [...samples(types.Sum, 100), ...samples(types.Wide, 30)];
    const sizes = values.map((it) => JSON.stringify(it).length);
    expect(Math.max(...sizes)).toBeLessThan(3000);
    expect(values.some((it) => it.left?.left)).toBe(true);
    expect(values.some((it) => JSON.stringify(it).includes("f399"))).toBe(true);
  });

  test("codecs get text that they can decode, and encode again", () => {
    const values = samples(types.Priced);
    for (const { total, at, sku } of values) {
      expect(total.isFinite()).toBe(true);
      expect(at.text()).toMatch(/^\d{4}-/);
      expect(sku.text()).toBe("SKU/1");
    }
    expect(distinct(values.map((it) => it.total.toFixed()))).toBeGreaterThan(10);
    expect(values.filter((it) => it.tip).length).toBeGreaterThan(4);
  });

  test("a codec that takes no guess is named, with the way out", () => {
    expect(() => sample(types.Payment)).toThrow(/examples: [^]*\n- to\.account: .*valid iban/);
    expect(sample(types.Payment, { examples: [1, "DE89 3704"] }).to.account.text()).toBe(
      "DE89 3704",
    );
    expect(sample(types.Refund).account.text()).toBe("DE89 3704");
    expect(samples(types.Payee, 3)).toEqual(Array(3).fill({ last: null }));
  });

  test("choices hold for values and keys", () => {
    const values = samples(types.Triage.withChoices({ Label: ["bug", "billing"] }));
    expect(new Set(values.map((it) => it.label))).toEqual(new Set(["bug", "billing"]));
    const keys = values.flatMap((it) => Object.keys(it.scores));
    expect(new Set(keys)).toEqual(new Set(["bug", "billing"]));
  });

  test("refinements hold, and one that nothing meets is named", () => {
    const Ordered = types.Span.refine((span, report) => {
      if (span.end <= span.start) report(["end"], "must be after the start");
      if (!span.note) report(["note"], "is needed");
      return { ...span, note: span.note?.toUpperCase() };
    });
    for (const { start, end, note } of samples(Ordered)) {
      expect(end > start).toBe(true);
      expect(note).toMatch(/^[^a-z]+$/);
    }
    const Never = types.Span.refine((_, report) => report(["size"], "is never right"));
    expect(() => sample(Never)).toThrow("- size: is never right");
  });
});

test("what cannot be sampled is refused with its cause", () => {
  const code = { type: "string", allOf: [text("^a"), text("^b")] };
  expect(() => sample(dynamic({ properties: { code }, required: ["code"] }))).toThrow(
    /No sample of t[^]*- code: expected a string \(matching/,
  );
  expect(samples(dynamic({ properties: { code } }), 5)).toEqual(Array(5).fill({}));
  expect(() => sample(dynamic(unique({ type: "boolean" }, 3)))).toThrow("No sample of t");
  expect(() => sample(dynamic({ type: "array", minItems: 1e9 }))).toThrow("too many for a sample");
  expect(() => sample(dynamic({ type: "null" }), { seed: 0.5 })).toThrow("32-bit integer");
  expect(() => sample({ type: "string" })).toThrow("takes an output type");
});

test("the entry never loads the compiler", () => {
  const script = `const { sample } = await import(${JSON.stringify(`${ROOT}/dist/src/testing/index.js`)});
    const { createRequire } = await import("node:module");
    console.log(typeof sample, Object.keys(createRequire(import.meta.url).cache).join());`;
  const { stdout } = project({ "run.js": script }).exec(process.execPath, "run.js");
  expect(stdout).toMatch(/^function .*jsonc-parser/);
  expect(stdout).not.toMatch(/ts-morph|typescript/);
});
