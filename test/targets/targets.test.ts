import { describe, expect, test } from "vitest";
import { eachSchema, grammarRefuses, throughAnthropic, validator } from "../support/judges.js";
import { build, faults, problemsOf, project, TARGETS, typeOf } from "../support/project.js";

const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const fields = (count, mark = "", type = "string") =>
  range(count, (i) => `f${i}${mark}: ${type};`).join("\n");
const messages = async (source, options) =>
  (await problemsOf(source, options)).map((it) => it.message);

test("a constraint that a target cannot take is described, and still enforced", async () => {
  const T = await typeOf(
    "{ /** @format uri */ home: string; /** Age. @minimum 0 */ age: number; /** @pattern ^(?!x) */ p: string; q: 'say \"hi\"' }",
    "",
    { targets: TARGETS },
  );
  expect(T.schema().properties).toEqual({
    home: { description: "(format uri)", type: "string" },
    age: { description: "Age.", type: "number", minimum: 0 },
    p: { description: "(matching /^(?!x)/)", type: "string" },
    q: { description: '(exactly "say \\"hi\\"")', type: "string" },
  });
  expect(T.for("anthropic").schema().properties).toMatchObject({
    home: { format: "uri" },
    age: { description: "Age.\n(at least 0)" },
  });
  for (const target of TARGETS)
    expect(faults(T.for(target), { home: "not a link", age: -1, p: "x", q: "" })).toEqual([
      "home",
      "age",
      "p",
      "q",
    ]);
});

test.each(TARGETS)(
  "two fields of one shared type keep their comments in the %s form",
  async (target) => {
    const T = await typeOf(
      "{ /** Pays. */ from: Party; /** Is paid. */ to: Party }",
      `/** A party. */ interface Party { ${fields(5)} }`,
      { targets: [target] },
    );
    const { properties, $defs } = T.schema();
    expect(properties).toEqual({
      from: { description: "Pays.", anyOf: [{ $ref: "#/$defs/Party" }] },
      to: { description: "Is paid.", anyOf: [{ $ref: "#/$defs/Party" }] },
    });
    expect(Object.entries($defs)).toMatchObject([["Party", { description: "A party." }]]);
  },
);

test("what repeats is shared, named or not, and what does not is inline", async () => {
  const T = await typeOf(
    `{ a: { ${fields(5)} }; b: { ${fields(5)} }; c: Once }`,
    "interface Once { x: 1 }",
  );
  expect(Object.keys(T.schema().$defs)).toHaveLength(1);
  expect(T.schema().properties.c.type).toBe("object");
});

test("a type that doubles at each level stays small", async () => {
  const levels = range(40, (i) => `interface L${i} { a: L${i + 1}; b: L${i + 1} }`).join("\n");
  const T = await typeOf("L0", `${levels} interface L40 { x?: 1 }`, { targets: ["gemini"] });
  expect(JSON.stringify(T.schema()).length).toBeLessThan(10_000);
});

test("@targets replaces the list for one type", async () => {
  const made = project(
    "/** @structured @targets gemini */ export type A = { a: 1 };\n/** @structured */ export type B = { a: 1 };",
  );
  await made.generate({ targets: ["openai", "plain"] });
  expect(Object.keys(made.tree("generated/schemas")).filter((it) => it.includes("strict"))).toEqual(
    ["gemini/A.strict.json", "openai/B.strict.json", "plain/B.strict.json"],
  );
  expect(made.load().A.targets).toEqual(["gemini", "plain"]);
});

test("forms that coincide share their code", async () => {
  const made = project("/** @structured */ export interface Node { a?: string; next?: Node }");
  await made.generate({ targets: ["openai", "gemini", "selfhosted"] });
  expect(made.read("generated/internal/Node.ts").match(/^function read/gm)).toHaveLength(1);
});

describe("anthropic", () => {
  const options = { targets: ["anthropic"] };

  test("uses real optional keys while the budget lasts, then nullable ones, required first", async () => {
    const T = await typeOf(`{ ${fields(12, "?")} last?: string | null; id: string }`, "", options);
    const schema = T.schema();
    expect(schema.required).toEqual(["f10", "f11", "last", "id"]);
    expect(Object.keys(schema.properties).slice(0, 5)).toEqual([...schema.required, "f0"]);
    expect(JSON.stringify(T.toValue({ id: "i", f0: "a", last: null }))).toBe(
      '{"f10":null,"f11":null,"last":{"__null":true},"id":"i","f0":"a"}',
    );
    expect(T.fromValue({ id: "i", f10: null, f11: null, last: null })).toStrictEqual({ id: "i" });
  });

  test("counts a shared type at each use", async () => {
    const T = await typeOf("{ a: P; b: P; c: P }", `interface P { ${fields(5, "?")} }`, options);
    expect(T.schema().$defs.P.required).toEqual(["f3", "f4"]);
  });

  test("reads enums in any letter case, where that is unambiguous", async () => {
    const made = project(
      '/** @structured */ export type T = { s: "Paid" | "ab" | "AB"; u: { k: "one" } | { k: "two" } };',
    );
    await made.generate({ targets: ["anthropic", "openai"] });
    const { T } = made.load();
    expect(made.load("generated/T.ts").from_value({ s: "PAID", u: { k: "Two" } })).toEqual({
      s: "Paid",
      u: { k: "two" },
    });
    expect(T.fromValue({ s: "AB", u: { k: "one" } }).s).toBe("AB");
    expect(faults(T, { s: "Ab", u: { k: "one" } })).toEqual(["s"]);
    expect(faults(T.for("openai"), { s: "PAID", u: { k: "one" } })).toEqual(["s"]);
  });
});

describe("recursion", () => {
  const TREE = "export interface Tree { kids: Tree[] }";
  const tree = (depth) => ({ kids: depth > 1 ? [tree(depth - 1)] : [] });

  test("through optional fields suits gemini and selfhosted, without a bare #", async () => {
    const { Tree } = await build(`/** @structured */ ${TREE.replace("kids", "kids?")}`, {
      targets: ["gemini", "selfhosted"],
    });
    for (const form of [Tree, Tree.for("selfhosted")]) {
      eachSchema(form.schema(), (it) => expect(it.$ref).not.toBe("#"));
      expect(await grammarRefuses(form.schema(), [JSON.stringify(tree(5))])).toEqual([]);
    }
  });

  test.each([
    ["on the type", `/** @structured @maxDepth 3 */ ${TREE.replaceAll("Tree", "T")}`, tree],
    [
      "on a field that uses it",
      `${TREE}\n/** @structured */ export type T = { /** @maxDepth 3 */ t: Tree };`,
      (depth) => ({ t: tree(depth) }),
    ],
    [
      "on the recursive field",
      "/** @structured */ export interface T { /** @maxDepth 3 */ kids: T[] }",
      tree,
    ],
    [
      "on a union",
      "/** @maxDepth 3 */ type E = { op: 'n' } | { op: 'not'; e: E } | { op: 'and'; l: E; r: E };\n/** @structured */ export type T = { e: E };",
      (depth) => ({
        e: range(depth - 1, () => 0).reduce(
          (e, _, i) => (i % 2 ? { op: "not", e } : { op: "and", l: e, r: e }),
          { op: "n" },
        ),
      }),
    ],
  ])("@maxDepth %s is a constraint in every form", async (_, source, valueAt) => {
    const { T } = await build(source, { targets: TARGETS });
    for (const form of TARGETS.map((it) => T.for(it))) {
      const validate = validator(form.relaxedSchema());
      expect(
        [3, 4].map((depth) => [form.safeFromValue(valueAt(depth)).ok, validate(valueAt(depth))]),
      ).toEqual([
        [true, true],
        [false, false],
      ]);
    }
    const { before, after } = throughAnthropic(T.for("anthropic").schema());
    expect(after).toEqual(before);
  });
});

describe("openai's limits", () => {
  const nested = (depth) => (depth ? `{ a: ${nested(depth - 1)} }` : "1");
  const values = (count, width = 1) =>
    range(count, (i) => `"${String(i).padStart(width, "x")}"`).join(" | ");
  test.each([
    ["depth", (n) => nested(n), 10],
    ["properties", (n) => `{ ${fields(n)} }`, 5000],
    ["enumValues", (n) => `{ a: ${values(n)} }`, 1000],
    ["largeEnumCharacters", (n) => `{ a: ${values(n, 50)} }`, 300],
    ["characters", (n) => `{ a: ${values(n, 1000)} }`, 119],
  ])("%s", async (name, make, most) => {
    const notes = async (n, options) =>
      (await project(`/** @structured */ export type T = ${make(n)};`).generate(options)).notes;
    expect(await notes(most)).toEqual([]);
    expect(await notes(most + 1)).toEqual([
      expect.stringContaining("T is encoded further to fit openai (1 place"),
    ]);
    expect(await notes(most + 1, { limits: { openai: { [name]: 200_000 } } })).toEqual([]);
  });

  test("one that nothing fits is an error", async () => {
    const source = "/** @structured */ export interface T { a: { b: { c: 1 } } }";
    expect(await messages(source, { limits: { openai: { properties: 1 } } })).toEqual([
      "The openai schema has 2 properties; the limit is 1.",
    ]);
  });
});

test("explain prints sizes, budgets, encodings and parser-only constraints", () => {
  const made =
    project(`/** @structured */ export interface T { a?: string; m: Record<string, 1>; /** @maxLength 3 */ s: string }
    export type Untagged = string[];`);
  const { status, stdout } = made.run("explain", "T", "--target", "openai,anthropic");
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /openai\n +size: \d+ bytes\n[^]*5 of 5000 properties[^]*T.m: index signature[^]*T.s: at most 3 characters/,
  );
  expect(stdout).toMatch(/anthropic[^]*1 of 10 optional properties/);
  expect(made.run("explain", "Untagged").stdout).toContain('the root, as {"value"}');
  expect(made.run("explain", "Nope").status).toBe(1);
  expect(made.has("generated")).toBe(false);
});
