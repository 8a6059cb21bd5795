import { describe, expect, test } from "vitest";
import { validator } from "../support/judges.js";
import { build, faults, problemsOf, TARGETS, typeOf } from "../support/project.js";

const DECLARATIONS = `
  import { z } from "zod";
  enum Color { Red = "r", Green = "g" }
  enum Only { One = 1 }
  const SIZES = ["s", "m"] as const;
  const CONFIG = { mode: "fast", limits: [1, 2] } as const;
  const schema = z.object({ b: z.string(), a: z.number().optional(), c: z.enum(["x", "y"]) });
  function make() { return { n: 1, tags: ["a"] }; }
  namespace Outer.Inner { export interface Deep { a: 1 } }
  class Point { x = 0; y?: number; static ORIGIN = 0; constructor(public z: number) {} }
  interface Lines extends Array<string> {}
  interface Empty {}
  interface Merged { a: 1 }
  interface Merged { b: 2 }
  declare const brand: unique symbol;
  type Nested = string | Nested[];
  interface Branch<T> { leaf: T; more?: Branch<T>[] }
  type Unwrap<T> = T extends Promise<infer U> ? U : T;`;

// type, OpenAI form, value
const CASES = [
  [
    "{ stock: Record<string, number> }",
    { stock: [{ key: "bolt", value: 4 }] },
    { stock: { bolt: 4 } },
  ],
  ["{ cell: [col: string, row: number] }", { cell: { col: "B", row: 7 } }, { cell: ["B", 7] }],
  [
    "{ tool: string; args: unknown }",
    { tool: "w", args: { __json: '{"p":1}' } },
    { tool: "w", args: { p: 1 } },
  ],
  [
    "{ ok: true; n: number } | { ok: false; why: string }",
    { value: { ok: false, why: "blurry" } },
    { ok: false, why: "blurry" },
  ],
  ["string[]", { value: ["a"] }, ["a"]],
  ["number | null", { value: null }, null],
  ["Record<number, boolean>", { value: [{ key: 1.5, value: true }] }, { 1.5: true }],
  ["Record<Color, 1>", { r: 1, g: 1 }, { r: 1, g: 1 }],
  ["Record<string, never>", {}, {}],
  [
    "{ id: string; [key: `x-${string}`]: string }",
    { id: "i", __entries: [{ key: "x-a", value: "v" }] },
    { id: "i", "x-a": "v" },
  ],
  [
    "{ a: Map<Date, Set<bigint>> }",
    { a: [{ key: "2020-01-02T03:04:05.006Z", value: ["-12345678901234567890"] }] },
    { a: new Map([[new Date("2020-01-02T03:04:05.006Z"), new Set([-12345678901234567890n])]]) },
  ],
  [
    "{ a: Uint8Array; b: URL }",
    { a: "AQL/", b: "https://example.com/" },
    { a: new Uint8Array([1, 2, 255]), b: new URL("https://example.com") },
  ],
  ["{ a: [number, number] }", { a: [1, 2] }, { a: [1, 2] }],
  ["{ a: [string, number?] }", { a: { _0: "x", _1: null } }, { a: ["x"] }],
  [
    "{ a: [name: string, ...rest: number[]] }",
    { a: { name: "x", rest: [1, 2] } },
    { a: ["x", 1, 2] },
  ],
  [
    "{ a: [...string[], string]; b: []; c: never[] }",
    { a: ["x"], b: [], c: [] },
    { a: ["x"], b: [], c: [] },
  ],
  ["{ a: (string | undefined)[] }", { a: ["x", null] }, { a: ["x", undefined] }],
  ["{ a?: unknown; b?: any }", { a: null, b: { __json: "null" } }, { b: null }],
  [
    "{ a: {}; b: object; c: Empty }",
    { a: { __json: "0" }, b: { __json: "[]" }, c: {} },
    { a: 0, b: [], c: {} },
  ],
  ["{ a: 'x' | (string & {}); b: number & { [brand]: 1 } }", { a: "y", b: 1 }, { a: "y", b: 1 }],
  [
    "{ a: 'x' | 1 | true | null; b: Only; c: Color.Red }",
    { a: true, b: 1, c: "r" },
    { a: true, b: 1, c: "r" },
  ],
  [
    "{ a: (typeof SIZES)[number]; b: typeof CONFIG }",
    { a: "m", b: { mode: "fast", limits: { _0: 1, _1: 2 } } },
    { a: "m", b: { mode: "fast", limits: [1, 2] } },
  ],
  ["ReturnType<typeof make>", { n: 5, tags: [] }, { n: 5, tags: [] }],
  ["z.infer<typeof schema>", { b: "s", a: null, c: "y" }, { b: "s", c: "y" }],
  [
    "{ a: Outer.Inner.Deep; b: Merged; c: Lines }",
    { a: { a: 1 }, b: { a: 1, b: 2 }, c: ["x"] },
    { a: { a: 1 }, b: { a: 1, b: 2 }, c: ["x"] },
  ],
  ["Point", { x: 1, y: null, z: 2 }, { x: 1, z: 2 }],
  ["{ a: string; b?: never } | { a?: never; b: number }", { value: { b: 1 } }, { b: 1 }],
  ["{ a: Unwrap<Promise<boolean>> }", { a: true }, { a: true }],
  ["{ a: Date | 'never' | number }", { a: "never" }, { a: "never" }],
];

test.each(CASES)("%s goes there and back", async (type, json, value) => {
  const T = await typeOf(type, DECLARATIONS, { targets: TARGETS, packages: true });
  expect(T.fromValue(json)).toStrictEqual(value);
  expect(JSON.stringify(T.toValue(value))).toBe(JSON.stringify(json));
  for (const form of TARGETS.map((it) => T.for(it))) {
    expect(validator(form.schema())(form.toValue(value))).toBe(true);
    expect(form.fromValue(form.toValue(value))).toStrictEqual(value);
  }
});

test("recursive aliases, generics and roots", async () => {
  const { Root, Holder } = await build(`${DECLARATIONS.replace(/.*\bz\b[ .].*/g, "")}
    /** @structured */ export interface Root { next: Root | null }
    /** @structured */ export interface Holder<T = number> { nested: Nested; branch: Branch<T> }`);
  expect(Root.schema().properties.next.anyOf[0]).toEqual({ $ref: "#" });
  expect(faults(Root, { next: { next: { next: 1 } } })).toEqual(["next.next.next"]);
  const value = { nested: ["a", [["b"]]], branch: { leaf: 1, more: [{ leaf: 2 }] } };
  expect(Holder.fromValue(Holder.toValue(value))).toStrictEqual(value);
  expect(faults(Holder, { nested: [[1]], branch: { leaf: "x" } })).toEqual([
    "nested.0.0",
    "branch.leaf",
  ]);
});

test.each([
  ["`v${number}.${number}`", ["v1.2", "v-1.2.5"], ["v1", "v1.x", "xv1.2"]],
  ["`${string}-${number}`", ["a-1", "-1", "a--1"], ["a-b-1", "a1"]],
  ["`a.b${string}::${bigint}`", ["a.b::1", "a.b:\n::-2"], ["axb::1", "a.b::1.5"]],
  ["Uppercase<string>", ["ABC 1", ""], ["AbC", "é"]],
  [
    "Date",
    ["2020-01-02t03:04:05z", "2020-01-02 03:04:05.120000+0530", "2020-01-02T03:04:05.1234Z"],
    [
      "2020-01-02",
      "2020-02-30T00:00:00Z",
      "2020-01-02T03:04:05",
      "2016-12-31T23:59:60Z",
      new Date(NaN),
    ],
  ],
  ["bigint", ["0", "-7"], ["07", "1.0", "", " 1", "0x1", 1]],
  ["Uint8Array", ["", "AA=="], ["A", "AA=", "A===", "!!!!"]],
  ["URL", ["urn:a:b"], ["/relative", "http://a b", "http://"]],
  ["Set<number>", [[1, 2], new Set([1])], [[1, 1]]],
  [
    "Map<string, 1>",
    [new Map([["a", 1]])],
    [
      [
        { key: "a", value: 1 },
        { key: "a", value: 1 },
      ],
      { a: 1 },
    ],
  ],
  ["Record<number, 1>", [{ 1: 1, "-0.5": 1 }], [{ a: 1 }, { "01": 1 }, { "": 1 }]],
  ["Record<string, 1>", [{}, Object.create(null)], [new Map([["a", 1]]), new Date(), []]],
  ["{ b?: 1 }", [{}], [new Map([["b", 1]])]],
  ["unknown", [null, { a: [1] }], [undefined, new Date(), { a: NaN }, () => {}, 1n]],
  ["{}", [0, ""], [null]],
  ["object", [[], {}], [null, "x"]],
  ["/** @integer */ number", [2 ** 53 - 1], [2 ** 53, 1.5]],
  ["/** @asType integer */ number", [1], [1.5]],
  ["/** @multipleOf 0.01 */ number", [0.07, 123456789.01], [0.075]],
  ["/** @minProperties 1 */ Record<string, 1>", [{ a: 1 }], [{}]],
  [
    "/** @uniqueItems */ { a: 1; b: 2 }[]",
    [[{ a: 1, b: 2 }]],
    [
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
  ],
])("%s takes its own values and no others", async (type, good, bad) => {
  const T = await typeOf(`{ a: ${type} }`, "", { targets: ["plain"] });
  expect(good.filter((a) => !T.safeFromValue({ a }).ok)).toEqual([]);
  expect(bad.filter((a) => T.safeFromValue({ a }).ok)).toEqual([]);
});

test("where members overlap, a null that one of them can keep is kept", async () => {
  const T = await typeOf("{ a: { id: 1; note?: string } | Record<string, unknown> }", "", {
    targets: TARGETS,
  });
  for (const form of TARGETS.map((it) => T.for(it))) {
    for (const a of [{ id: 1 }, { id: 1, note: null }, { id: 2 }])
      expect(form.fromValue(form.toValue({ a }))).toStrictEqual({ a });
  }
});

test("a date keeps its instant", async () => {
  const T = await typeOf("{ a: Date }");
  expect(T.fromValue({ a: "0050-01-02 03:04:05.1-0530" }).a.toISOString()).toBe(
    "0050-01-02T08:34:05.100Z",
  );
});

test("a repeated key is an error, also between entries and known fields", async () => {
  const T = await typeOf("{ id: string; [key: string]: string }");
  const entry = (key) => ({ key, value: "v" });
  expect(faults(T, { id: "i", __entries: [entry("a"), entry("a")] })).toEqual(["__entries.1.key"]);
  expect(faults(T, { id: "i", __entries: [entry("id")] })).toEqual(["__entries"]);
});

test("an ignored field is in no schema, is refused in a reply and is left out by toValue", async () => {
  const T = await typeOf("{ a: 1; /** @ignore */ onDone?: () => void }");
  expect(JSON.stringify([T.schema(), T.relaxedSchema()])).not.toContain("onDone");
  expect(faults(T, { a: 1, onDone: 1 })).toEqual(["onDone"]);
  expect(T.toValue({ a: 1, onDone() {} })).toEqual({ a: 1 });
});

test("enums show the model their members' names and comments", async () => {
  const T = await typeOf(
    "{ p: Priority; s: /** settled */ 'paid' | /** still open */ 'unpaid' }",
    "enum Priority { Low = 1, /** Drop everything. */ High = 5 }",
  );
  expect(T.schema().properties).toEqual({
    p: { description: "1 = Low\n5 = High: Drop everything.", type: "number", enum: [1, 5] },
    s: {
      description: '"paid" = settled\n"unpaid" = still open',
      type: "string",
      enum: ["paid", "unpaid"],
    },
  });
});

describe("refusals", () => {
  test.each([
    ["{ run(): void }", /is a function/],
    ["{ a: symbol }", /is a symbol/],
    ["{ [Symbol.iterator]: 1 }", /symbol is a key/],
    ["{ a: Record<symbol, 1> }", /is a symbol/],
    ["{ a: Account }", /class with behaviour/],
    ["{ a: Secret }", /private state/],
    ["{ a: RegExp }", /built-in/],
    ["{ a: Promise<1> }", /built-in/],
    ["{ a: Error }", /built-in/],
    ["{ a: never }", /never/],
    ["{ a: 1n }", /bigint literal/],
    ["{ a: [1, ...string[], 2] }", /after its rest element/],
    ["{ a: string[] & { 0: string } }", /key of its own/],
    ["{ a: string & { length: 5 } }", /more than a brand/],
    ["{ a: Computed }", /no finite constant/],
    ["{ a: { [k: string]: 1 | 2; [k: number]: 1 } }", /index signatures that differ/],
    ["{ a: Date | string }", /^Date and string can look alike/],
    ["{ a: bigint | Uint8Array }", /bigint and Uint8Array/],
    ["{ a: Set<1> | 1[] }", /Set<1> and 1\[\]/],
    ["{ a: { at: Date } | { at: string } }", /\{ at: Date \} and \{ at: string \}/],
    ["{ a: { /** @default 1 */ x?: 1 } | { y?: 1 } }", /look alike/],
    ["{ a: (1 | null | undefined)[] }", /null and undefined/],
    ["{ a: Left | Right }", /Left and Right/],
    ["Endless<1>", /expands without end/],
    ["Forking<1>", /expands without end/],
  ])("%s", async (type, message) => {
    const problems = await problemsOf(`
      class Account { balance = 0; deposit() {} }
      class Secret { #key = 1; name = "" }
      enum Computed { A = "abc".length }
      interface Left { next: Left | null; at: { in: Left | Date } }
      interface Right { next: Right | null; at: { in: Right | string } }
      interface Endless<T> { value: T; next: Endless<T[]> }
      type Forking<T> = { a: Forking<[T]>; b: Forking<{ t: T }> };
      /** @structured */ export type T = ${type};`);
    expect(problems.map((it) => it.message)).toEqual([expect.stringMatching(message)]);
  });

  test("a type nested past the limit", async () => {
    const chain = Array.from(
      { length: 3000 },
      (_, i) => `interface C${i} { next: C${i + 1} }`,
    ).join("\n");
    const problems = await problemsOf(
      `${chain}\ninterface C3000 {}\n/** @structured */ export type T = C0;`,
    );
    expect(problems).toMatchObject([{ message: expect.stringContaining("more than 400") }]);
  });
});
