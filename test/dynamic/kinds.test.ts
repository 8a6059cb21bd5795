import { describe, expect, test } from "vitest";
import { dynamicOutput, tool, toolbox } from "../../src/dynamic/index.js";
import { TARGET_NAMES } from "../../src/model/shape.js";
import { throughOpenai, validator } from "../support/judges.js";

const string = { type: "string" };
const number = { type: "number" };
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const map = (more) => ({ type: "object", ...more });
const array = (more) => ({ type: "array", ...more });
const closed = { additionalProperties: false };
const needs = (...required) => ({ required });
// oxlint-disable-next-line unicorn/no-thenable -- It is JSON Schema's keyword.
const when = (condition, then, more = {}) => ({ if: condition, then, ...more });
const kindIs = (kind) => ({ properties: { kind: { const: kind } }, required: ["kind"] });
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const inPlain = (schema) => dynamicOutput("t", schema, { target: "plain" });

const pets = (schemas, mapping?) => ({
  ...ref("Pet"),
  components: {
    schemas: {
      Pet: object(
        { kind: string },
        { oneOf: [ref("Cat"), ref("Dog")], discriminator: { propertyName: "kind", mapping } },
      ),
      ...schemas,
    },
  },
});

/** A schema, values that fit it, and values that do not. */
const KINDS = {
  "a map": [map({ additionalProperties: number }), [{}, { a: 1 }], [{ a: "" }, []]],
  "a bare object": [map({}), [{}, { a: [null] }], [[], null]],
  "any value": [{}, [null, 1, { a: [] }], []],
  "other keys beside properties": [
    object({ a: string }, { additionalProperties: true, maxProperties: 2 }),
    [
      { a: "", b: null },
      { b: 1, c: 2 },
    ],
    [{ a: 1 }, { a: "", b: 1, c: 2 }],
  ],
  "patterns of keys": [
    map({ patternProperties: { "^s\\_": string, "^n": number }, ...closed }),
    [{ s_1: "", n1: 1 }],
    [{ s_1: 1 }, { x: "" }],
  ],
  "keys that no pattern matches": [
    map({ patternProperties: { "^s": string } }),
    [{ x: 1 }],
    [{ s: 1 }],
  ],
  "listed names": [
    map({ propertyNames: { enum: ["a", "b"] }, additionalProperties: number }),
    [{ b: 1 }],
    [{ c: 1 }],
  ],
  "a required key with no schema": [object({ a: string }, needs("b")), [{ b: [1] }], [{ a: "" }]],
  "unevaluated keys": [
    { allOf: [object({ a: string })], unevaluatedProperties: number },
    [{ a: "", b: 1 }],
    [{ b: "" }],
  ],
  "an array without items": [array({}), [[1, null, {}]], [{}]],
  "a tuple": [
    array({ prefixItems: [string, number], items: false, minItems: 1 }),
    [["a"], ["a", 1]],
    [[], [1], ["a", 1, 2]],
  ],
  "an older tuple with more items": [
    array({ items: [string], additionalItems: number, uniqueItems: true, maxItems: 3 }),
    [[], ["a", 1, 2]],
    [
      ["a", "b"],
      ["a", 1, 1],
      ["a", 1, 2, 3],
    ],
  ],
  "unevaluated items": [
    array({ allOf: [{ prefixItems: [string] }], unevaluatedItems: number }),
    [["a", 1]],
    [["a", "b"]],
  ],
  "keys that contains adds": [
    array({ items: object({ a: string }), contains: object({ b: number }, needs("b")) }),
    [[{ a: "" }, { b: 1 }]],
    [[{ a: "" }]],
  ],
  "keys that if adds": [
    object(
      { kind: string, options: object({ a: string }) },
      when(kindIs("x"), object({ x: number, options: object({ b: number }) }, needs("x")), {
        else: object({ y: string }),
      }),
    ),
    [
      { kind: "x", x: 1, options: { a: "", b: 1 } },
      { kind: "y", y: "" },
    ],
    [{ kind: "x" }, { kind: "x", x: "" }],
  ],
  "keys that dependencies add": [
    object(
      { card: number },
      {
        ...needs("card"),
        dependencies: { card: ["name"], name: object({ zip: string }, needs("zip")) },
      },
    ),
    [{ card: 1, name: "", zip: "" }],
    [{ card: 1 }, { card: 1, name: "" }],
  ],
  "keys that dependentSchemas add": [
    object({ card: number }, { dependentSchemas: { card: object({ zip: string }, needs("zip")) } }),
    [{}, { card: 1, zip: "" }],
    [{ card: 1 }],
  ],
  "keys from several members of an anyOf": [
    object(
      { id: string },
      { anyOf: [object({ a: string }, needs("a")), object({ b: number }, needs("b"))] },
    ),
    [{ a: "" }, { a: "", b: 1 }],
    [{ id: "" }],
  ],
  "many unions that hold together": [
    {
      allOf: Array.from({ length: 20 }, (_, i) => ({
        anyOf: [object({ [`a${i}`]: string }), object({ [`b${i}`]: number })],
      })),
    },
    [{ a0: "", b19: 1 }],
    [{ a19: 1, b19: "" }],
  ],
  "an enum of objects": [{ enum: [{ a: 1 }, [1], "a"] }, [{ a: 1 }, [1], "a"], [{ a: 2 }, "b"]],
  "a rule without a type": [{ multipleOf: 0.01 }, [0.07, "a"], [0.070_01]],
  "a pattern with needless escapes": [
    { ...string, pattern: "^\\_{a}[\\w-.]$" },
    ["_{a}-"],
    ["_a-"],
  ],
  "a pattern that the u flag cannot spell": [{ ...string, pattern: "^(?=a)*\\101$" }, ["A"], ["a"]],
  "references by id and anchor": [
    {
      ...object({ a: { $ref: "inner.json" }, b: { $ref: "#word" }, c: { $dynamicRef: "#node" } }),
      $id: "https://example.com/outer.json",
      $dynamicAnchor: "node",
      $defs: {
        it: { ...string, $anchor: "word" },
        inner: { $id: "inner.json", $ref: "#/$defs/it", $defs: { it: number } },
      },
    },
    [{ a: 1, b: "", c: { a: 2 } }],
    [{ a: "" }, { b: 1 }, { c: { a: "" } }],
  ],
  "a reference into a nullable schema": [
    object({
      a: object({ b: string }, { nullable: true }),
      c: { $ref: "#/properties/a/properties/b" },
    }),
    [{ a: null, c: "" }],
    [{ c: 1 }],
  ],
  "a discriminator": [
    pets(
      { Cat: object({ lives: number }), Dog: object({ lives: string }) },
      { cat: ref("Cat").$ref },
    ),
    [{ kind: "cat" }, { kind: "Dog", lives: "" }],
    [{ kind: "cat", lives: "" }, { kind: "Cat" }, {}],
  ],
  "a discriminator whose members extend their union": [
    pets({ Cat: { allOf: [ref("Pet"), object({ lives: number })] }, Dog: { allOf: [ref("Pet")] } }),
    [{ kind: "Cat", lives: 9 }, { kind: "Dog" }],
    [{ kind: "Cow" }],
  ],
  "a discriminator whose members state their tags": [
    pets({ Cat: kindIs("c"), Dog: kindIs("d") }),
    [{ kind: "c" }],
    [{ kind: "Cat" }],
  ],
  "a null where a key is optional": [object({ a: string }), [{}], [{ a: null }]],
  "members that differ in their defaults": [
    {
      anyOf: [
        object({ a: { ...string, default: "x" } }),
        object({ a: { ...string, default: "y" } }),
      ],
    },
    [{}, { a: "z" }],
    [{ a: 1 }],
  ],
};

describe.each(Object.entries(KINDS))("%s", (_, [schema, valid, invalid]) => {
  test.each(TARGET_NAMES)("travels in the %s form", (target) => {
    const T = dynamicOutput("t", schema, { target });
    if (target === "openai") expect(throughOpenai(T.schema())).toEqual(T.schema());
    const isOnWire = validator(T.schema());
    for (const value of valid) {
      const json = T.toValue(value);
      expect([isOnWire(json), T.fromText(JSON.stringify(json))]).toEqual([true, value]);
    }
    for (const value of invalid) expect(() => T.toValue(value)).toThrow("does not fit");
  });
});

test("judges entries once they are decoded", () => {
  const T = dynamicOutput(
    "t",
    object({ it: map({ patternProperties: { "^s": string, "^n": number }, ...closed }) }),
  );
  expect(T.fromValue({ it: [{ key: "n", value: 1 }] })).toEqual({ it: { n: 1 } });
  expect(T.safeFromValue({ it: [{ key: "s", value: 1 }] }).error.issues).toMatchObject([
    { path: ["it", "s"] },
  ]);
});

test("refuses a tuple that skips an element", () => {
  const T = dynamicOutput("t", array({ prefixItems: [{}, number], items: false }));
  expect(T.fromValue({ value: { _0: { __json: "null" }, _1: 1 } })).toEqual([null, 1]);
  expect(T.safeFromValue({ value: { _0: null, _1: 1 } }).ok).toBe(false);
});

describe("a tool", () => {
  const EITHER = object(
    { id: string, url: string, limit: { ...number, default: 9 } },
    { anyOf: [needs("id"), needs("url")] },
  );
  const definitionOf = (schema, target, constraint) =>
    toolbox([tool({ parameters: dynamicOutput("t", schema), run: () => null })]).definitions(
      { target },
      constraint,
    )[0].schema;

  test.each(TARGET_NAMES)("with a choice of required keys is one object for %s", (target) => {
    expect(Object.keys(definitionOf(EITHER, target, "strict").properties)).toEqual([
      "id",
      "url",
      "limit",
    ]);
  });

  test("says which keys are missing, and keeps its other defaults", () => {
    const T = dynamicOutput("t", EITHER);
    expect(T.fromValue({ id: null, url: "u", limit: null })).toEqual({ url: "u", limit: 9 });
    expect(T.schema().description).toContain('{"required":["url"]}');
    expect(() => T.fromValue({ id: null, url: null })).toThrow(/'id', or .*'url'/);
  });

  test("may take a union of objects", () => {
    const schema = { type: "object", oneOf: [kindIs("a"), kindIs("b")] };
    expect(definitionOf(schema, "openai", "none").type).toBe("object");
  });

  test("has keys that Anthropic takes, and gets its own back", () => {
    const T = dynamicOutput("t", object({ "filter[name]": string }), { target: "anthropic" });
    const json = T.toValue({ "filter[name]": "a" });
    expect(Object.keys(json)).toEqual([expect.stringMatching(/^[\w.-]+$/)]);
    expect(T.fromValue(json)).toEqual({ "filter[name]": "a" });
  });
});

describe("a default", () => {
  const a = { ...string, default: "d" };

  test.each([
    ["of another type", object({ a: { ...string, default: 1 } }), {}],
    ["that only Ajv refuses", object({ a: { ...a, not: { const: "d" } } }), {}],
    ["that needs itself", object({ a: { $ref: "#", default: {} } }), {}],
    [
      "that would need another key",
      object({ a, b: string }, { dependentRequired: { a: ["b"] } }),
      {},
    ],
    ["that would meet a condition", object({ a }, when(needs("a"), needs("b"))), {}],
    [
      "that would make items equal",
      array({ items: object({ a }), uniqueItems: true }),
      [{}, { a: "d" }],
    ],
    [
      "that an outer rule forbids",
      object({ in: object({ a }) }, { not: object({ in: needs("a") }) }),
      { in: {} },
    ],
    [
      "that would fit a second member",
      { oneOf: [object({ a }), object({ a: string }, needs("a"))] },
      {},
    ],
  ])("%s is skipped", (_, schema, value) => {
    expect(inPlain(schema).fromValue(value)).toEqual(value);
  });

  test.each([
    [object({ a }, { minProperties: 1 })],
    [object({ a, b: string }, { anyOf: [needs("a"), needs("b")] })],
  ])("does not stand in for a key that %j asks for", (schema) => {
    expect(inPlain(schema).safeFromValue({}).ok).toBe(false);
  });

  test("is applied in a tagged member of a oneOf", () => {
    const T = inPlain({ oneOf: [{ allOf: [kindIs("x"), object({ a })] }, kindIs("y")] });
    expect(T.fromValue({ kind: "x" })).toEqual({ kind: "x", a: "d" });
  });
});

describe("a schema that no value fits", () => {
  const EMPTY = [
    { allOf: [string, number] },
    { ...string, minLength: 2, maxLength: 1 },
    { type: "integer", exclusiveMinimum: 1, exclusiveMaximum: 2 },
    { enum: [1], minimum: 2 },
    { ...string, not: string },
    { oneOf: [string, string] },
    object({ a: false }, needs("a")),
    object({ a: string }, { ...needs("b"), ...closed }),
    object({ a: string }, { ...closed, minProperties: 2 }),
    object({ a: string }, { ...needs("a"), not: needs("a") }),
    object({ a: string }, { ...closed, anyOf: [needs("b"), needs("c")] }),
    object({ a: string }, { ...needs("a"), ...closed, dependencies: { a: ["b"] } }),
    object({ a: string }, { ...needs("a"), ...closed, dependentSchemas: { a: needs("b") } }),
    object({ a: string }, { ...needs("a"), ...closed, ...when(needs("a"), needs("b")) }),
    object({ a: string }, { ...closed, ...when(needs("a"), needs("b"), { else: needs("c") }) }),
    object(
      { a: { const: 1 } },
      { ...needs("a"), ...closed, ...when({ properties: { a: { const: 1 } } }, needs("b")) },
    ),
    { allOf: [object({ a: string }, closed), object({ b: string }, needs("b"))] },
    map({ propertyNames: { maxLength: 1 }, ...needs("ab") }),
    array({ items: false, minItems: 1 }),
    array({ prefixItems: [string], items: false, minItems: 2 }),
    array({ items: { enum: [1, 2] }, uniqueItems: true, minItems: 3 }),
    array({ items: string, contains: number }),
  ];

  test.each([...EMPTY, object({ next: { $ref: "#" } }, needs("next"))])(
    "is refused: %j",
    (schema) => {
      expect(() => dynamicOutput("t", schema)).toThrow("no value fits it");
    },
  );

  test.each(EMPTY)("is left off the wire as an optional key: %j", (it) => {
    expect(dynamicOutput("t", object({ it, b: string })).schema().required).toEqual(["b"]);
  });
});

test.each(["\\Aa\\z", "[[:alpha:]]\\_", "(?i)a"])(
  "refuses the pattern %s of another language",
  (pattern) => {
    expect(() => dynamicOutput("t", object({ a: { ...string, pattern } }))).toThrow(
      /at #\/properties\/a[^]*regular expression/,
    );
  },
);
