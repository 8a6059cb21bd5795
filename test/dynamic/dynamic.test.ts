import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import * as api from "../../src/dynamic/index.js";
import { CLIENTS, clientsOf } from "../support/clients.js";
import { throughOpenai, validator } from "../support/judges.js";
import { build, faults, project, ROOT } from "../support/project.js";
import { startProvider } from "../support/provider.js";
import { corrupted, randomTypes, sourceOf } from "../support/random-types.js";

const { dynamicOutput, tighten } = api;
const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
});
const string = { type: "string" };

describe("tighten", () => {
  const open = { type: "object", properties: { a: string } };
  const tight = { ...open, additionalProperties: false, required: ["a"] };

  test("keeps existing required entries first, even those with no property", () => {
    expect(tighten(object({ a: string, b: string, c: string }, ["c", "gone"])).required).toEqual([
      "c",
      "gone",
      "a",
      "b",
    ]);
    expect(tighten({ type: "object", additionalProperties: true })).toEqual({
      type: "object",
      additionalProperties: false,
      required: [],
    });
  });

  test("descends through properties, items, combinators and definitions, and no further", () => {
    const places = (it) => ({
      properties: { type: it },
      items: it,
      allOf: [it],
      anyOf: [it],
      oneOf: [it],
      $defs: { a: it },
      definitions: { a: it },
    });
    const others = {
      $ref: "#/x",
      ...Object.fromEntries(["if", "then", "else"].map((it) => [it, open])),
      not: open,
      default: open,
      additionalProperties: open,
    };
    const schema = { ...places(open), ...others };
    const before = structuredClone(schema);
    expect(tighten(schema)).toEqual({ ...places(tight), ...others });
    expect(tighten(tighten(schema))).toEqual(tighten(schema));
    expect(schema).toEqual(before);
    expect([true, string].map(tighten)).toEqual([true, string]);
  });
});

describe("dynamicOutput", () => {
  const ORDER = {
    ...object(
      {
        id: { type: "integer", minimum: 1 },
        note: string,
        size: { enum: ["s", "m"], default: "m" },
        lines: { type: "array", items: { $ref: "#/definitions/line" } },
      },
      ["id", "lines"],
    ),
    $schema: "http://json-schema.org/draft-07/schema#",
    definitions: { line: object({ sku: string, gift: { type: "boolean" } }, ["sku"]) },
  };

  test("makes optional properties nullable, drops those nulls and applies defaults", () => {
    const Order = dynamicOutput("order", ORDER);
    const json = { id: 1, note: null, size: null, lines: [{ sku: "a", gift: null }] };
    expect(throughOpenai(Order.schema())).toEqual(Order.schema());
    expect(tighten(Order.schema())).toEqual(Order.schema());
    expect([Order.schema(), Order.relaxedSchema()].map((it) => validator(it)(json))).toEqual([
      true,
      true,
    ]);
    expect(Order.fromValue(json)).toStrictEqual({ id: 1, size: "m", lines: [{ sku: "a" }] });
    expect(faults(Order, { id: null, lines: [{}], other: 1 })).toEqual([
      "id",
      "lines.0.sku",
      "other",
    ]);
    expect(Order.fromText("So: {id: '2', lines: []}").id).toBe(2);
    expect(Order.stream().push('{"id": 1, "note": "Frag')).toEqual({ id: 1, note: "Frag" });
  });

  test.each([
    [{ oneOf: [{ type: "number" }, { type: "integer" }] }, 1.5, 1],
    [{ type: "string", not: { const: "x" } }, "y", "x"],
    [{ type: "string", format: "regex" }, "a+", "("],
    [
      { allOf: [object({ a: string }), object({ b: string, a: { minLength: 2 } })] },
      { a: "aa", b: "" },
      { a: "a", b: "" },
    ],
    [
      {
        ...object({ k: string }),
        anyOf: [object({ k: { const: "x" }, x: string }), object({ k: { const: "y" } })],
      },
      { k: "y" },
      { k: "x" },
    ],
    [
      { ...object({ a: string, b: string }, []), dependentRequired: { a: ["b"] } },
      { a: "", b: "" },
      { a: "", b: null },
    ],
    [{ anyOf: [{ $ref: "#" }, { type: "null" }], description: "Again." }, { it: null }, { it: 1 }],
    [{ type: "string", nullable: true }, null, 1],
    [{ nullable: true, allOf: [string] }, null, 1],
    [{ ...string, id: "old", oneOf: undefined, pattern: "^\\d\\-[\\w\\-]$" }, "1--", "1a"],
    [{ type: "number", minimum: 0, exclusiveMinimum: true, multipleOf: 0.01 }, 123456789.07, 0],
    [{ anyOf: [{ not: {} }, string] }, "a", 1],
    [
      {
        ...object({ a: { ...string, default: "d" }, b: string }, []),
        not: { required: ["a", "b"] },
      },
      { b: "" },
      { a: "", b: "" },
    ],
  ])("enforces %j", (it, good, bad) => {
    const T = dynamicOutput("t", object({ it }));
    expect(throughOpenai(T.schema())).toEqual(T.schema());
    expect(T.fromValue({ it: good })).toEqual({ it: good });
    expect(faults(T, { it: bad })).toEqual([expect.stringMatching(/^it/)]);
  });

  describe("tells keywords from data", () => {
    const PAIR = { ...object({ a: string, b: string }, []), dependentRequired: { a: ["b"] } };
    const TUPLE = { type: "array", items: [string] };

    test.each([
      { examples: [{ items: [] }] },
      { $schema: "https://json-schema.org/draft/2020-12/schema", examples: [{ items: [] }] },
      { $schema: "https://json-schema.org/draft/2019-09/schema", $defs: { unused: TUPLE } },
      { default: { items: [] } },
      { "x-ui": TUPLE },
      { not: { const: { items: [] } } },
      { not: { enum: [{ items: [] }] } },
      { dependentRequired: { a: ["b"], items: ["b"] } },
      { definitions: { unused: TUPLE } },
      { example: { $id: "1", $anchor: "no anchor", other: { $id: "1" } } },
    ])("keeps dependentRequired beside %j", (more) => {
      const T = dynamicOutput("t", { ...PAIR, ...more });
      expect([{ a: "", b: "" }, { a: "" }].map((it) => T.safeFromValue(it).ok)).toEqual([
        true,
        false,
      ]);
    });

    test.each([
      [{ items: [{ const: "x" }] }, {}],
      [{ items: [{ const: "x" }] }, { $schema: "http://json-schema.org/draft-07/schema#" }],
      [{ $ref: "#/x-shared/first" }, { "x-shared": { first: { items: [{ const: "x" }] } } }],
      [{ prefixItems: [{ const: "x" }] }, { examples: [{ items: [] }] }],
    ])("reads the tuple in %j, beside %j", (not, more) => {
      const T = dynamicOutput("t", {
        ...object({ it: { type: "array", items: string, not } }),
        ...more,
      });
      expect(
        [
          ["y", "x"],
          ["x", "y"],
        ].map((it) => faults(T, { it })),
      ).toEqual([[], ["it"]]);
    });

    test("refuses a tuple of another draft than the rest", () => {
      for (const more of [
        { $schema: "https://json-schema.org/draft/2020-12/schema" },
        { not: { prefixItems: [string] } },
      ])
        expect(() => dynamicOutput("t", { ...PAIR, $defs: { a: TUPLE }, ...more })).toThrow(
          "not JSON Schema",
        );
    });

    test("respells a schema wherever a reference finds it, and no data", () => {
      const data = { id: "a", nullable: true, $id: "b" };
      const T = dynamicOutput("t", {
        ...object(
          {
            a: { $ref: "#/x-shared/a" },
            b: {
              ...object({ id: string, nullable: { type: "boolean" }, $id: string }),
              default: data,
            },
          },
          ["a"],
        ),
        "x-shared": { a: { type: "number", minimum: 0, exclusiveMinimum: true, nullable: true } },
      });
      expect(T.fromValue({ a: null })).toEqual({ a: null, b: data });
      expect(faults(T, { a: 0 })).toEqual(["a"]);
    });

    test("reports properties that are named like keywords", () => {
      const notX = { ...string, not: { const: "x" } };
      const keys = ["contains", "oneOf", "items", "not"];
      const T = dynamicOutput("t", object(Object.fromEntries(keys.map((it) => [it, notX]))));
      expect(faults(T, Object.fromEntries(keys.map((it) => [it, "x"])))).toEqual(keys);
    });
  });

  test("names every place that only Ajv refuses", () => {
    const list = { type: "array", items: string, contains: { const: "x" } };
    expect(faults(dynamicOutput("t", object({ a: list, b: list })), { a: ["y"], b: [] })).toEqual([
      "a",
      "b",
    ]);
  });

  test("wraps a root that is no object", () => {
    expect(
      dynamicOutput("t", { type: "array", items: string }).fromValue({ value: ["a"] }),
    ).toEqual(["a"]);
  });

  test.each([
    [{ type: "text" }, /not JSON Schema/],
    [
      { $ref: "#/properties/meta/$defs/none", $defs: { none: { minLength: -1 } } },
      /not JSON Schema/,
    ],
  ])("refuses %j with its path", (it, message) => {
    const error = expect.objectContaining({
      kind: "config",
      message: expect.stringMatching(message),
    });
    const create = () => dynamicOutput("t", object({ meta: it }));
    expect(create).toThrow(error);
    expect(create).toThrow("at #/properties/meta");
  });

  test("refuses a reference that leaves the schema, and a cyclic object", () => {
    expect(() => dynamicOutput("t", object({ a: { $ref: "other.json" } }))).toThrow(
      expect.objectContaining({ kind: "config" }),
    );
    const cyclic = object({});
    cyclic.properties.self = cyclic;
    expect(() => dynamicOutput("t", cyclic)).toThrow(expect.objectContaining({ kind: "limit" }));
  });

  test("agrees with the compiler on the compiler's own plain schemas", async () => {
    const types = randomTypes(60, 7, true);
    const generated = await build(sourceOf(types));
    for (const type of types) {
      const compiled = generated[type.name];
      const dynamic = dynamicOutput("t", compiled.for("plain").schema());
      const values = type.values
        .map(compiled.toValue)
        .chain((json) => fc.oneof(fc.constant(json), corrupted(json)));
      const property = fc.property(
        values,
        (json) =>
          expect(dynamic.safeFromValue(json).value, type.code).toEqual(
            compiled.safeFromValue(json).value,
          ) && true,
      );
      fc.assert(property, { seed: 7, numRuns: 20 });
    }
  });

  describe("with clients", () => {
    let provider;
    beforeAll(async () => void (provider = await startProvider()));
    afterAll(() => provider.close());
    const messages = [{ role: "user", content: "Order." }];
    const value = { id: 1, size: "s", lines: [] };

    test.each(CLIENTS)("is an answer through %s", async (name) => {
      provider.play({ text: JSON.stringify(value) });
      expect(
        await api.requestStructured(
          clientsOf(api, provider.url)[name](),
          dynamicOutput("order", ORDER),
          { messages },
        ),
      ).toEqual(value);
    });

    test("is a strict tool's arguments", async () => {
      const tools = api.toolbox([
        api.tool({ parameters: dynamicOutput("order", ORDER), run: (args) => Object.keys(args) }),
      ]);
      provider.play({ calls: [{ name: "order", args: { ...value, note: null } }] });
      const reply = await api.requestReply(clientsOf(api, provider.url).openaiChat(), {
        messages,
        tools,
        toolConstraint: "strict",
      });
      expect((await tools.dispatch(reply.toolCalls[0])).value).toEqual(["id", "size", "lines"]);
    });
  });
});

test("the entry loads Ajv and never the compiler", () => {
  const script = `await import(${JSON.stringify(`${ROOT}/dist/src/dynamic/index.js`)});
    const { createRequire } = await import("node:module");
    console.log(Object.keys(createRequire(import.meta.url).cache).join());`;
  const { stdout } = project({ "run.js": script }).exec(process.execPath, "run.js");
  expect(stdout).toContain("ajv");
  expect(stdout).not.toMatch(/ts-morph|typescript/);
});

test("a URI may have an empty path", () => {
  const Link = dynamicOutput("link", object({ to: { type: "string", format: "uri" } }));
  const verdicts = ["magnet:?xt=a", "mailto:?subject=a", "?a"].map((to) => faults(Link, { to }));
  expect(verdicts).toEqual([[], [], ["to"]]);
});

test.each(["constructor", "toString", "other"])(
  "an absent key %s is absent to the judge",
  (key) => {
    const schema = {
      type: "object",
      properties: { a: { type: "number" }, [key]: { type: "string" } },
      additionalProperties: false,
    };
    const read = (more) =>
      dynamicOutput("Keys", { ...schema, ...more }, { target: "plain" }).safeFromValue({ a: 1 }).ok;
    expect(read({})).toBe(true);
    expect(read({ dependentRequired: { a: [key] } })).toBe(false);
  },
);
