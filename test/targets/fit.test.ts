import { beforeAll, describe, expect, test } from "vitest";
import {
  eachSchema,
  geminiFaults,
  throughAnthropic,
  throughOpenai,
  validator,
} from "../support/judges.js";
import { build, faults, problemsOf, project, TARGETS } from "../support/project.js";

const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const fields = (count, make) => `{ ${range(count, make).join("; ")} }`;
const nest = (levels, inner, wrap) => (levels ? wrap(nest(levels - 1, inner, wrap)) : inner);
const tree = (levels) =>
  nest(levels, { name: "leaf", kids: [] }, (it) => ({ name: "n", kids: [it] }));

/** Each type, with values of it. */
const CASES = {
  Optionals: [fields(28, (i) => `p${i}?: string`), {}, { p0: "a", p15: "", p27: "z" }],
  Columns: [
    fields(17, (i) => `c${i}: string | null`),
    Object.fromEntries(range(17, (i) => [`c${i}`, i % 2 ? "x" : null])),
  ],
  Described: [
    fields(
      20,
      (i) => `\n/** Place ${i}. */ a${i}: { street: string; city: string; country: string }`,
    ),
    Object.fromEntries(range(20, (i) => [`a${i}`, { street: "s", city: "c", country: "n" }])),
  ],
  Patch: [fields(30, (i) => `p${i}?: Date | null`), { p28: null, p29: new Date(0) }, { p0: null }],
  Tree: ["{ /** @minLength 1 */ name: string; kids: Tree[] }", tree(0), tree(7)],
  Deep: [nest(13, "Set<number>", (it) => `{ a: ${it} }`), nest(13, new Set([1]), (a) => ({ a }))],
  Unions: [
    fields(20, (i) => `u${i}: number | { at: Date }`),
    Object.fromEntries(range(20, (i) => [`u${i}`, i % 2 ? i : { at: new Date(i) }])),
  ],
  Wide: [
    fields(60, (i) => `g${i}?: ${fields(100, (j) => `f${i}_${j}?: 1`)}`),
    { g0: { f0_1: 1 }, g59: { f59_99: 1 } },
  ],
  Words: [
    `{ word: ${range(1200, (i) => `"w${i}"`).join("|")}; kind: "a" | "b" }`,
    { word: "w1199", kind: "a" },
  ],
  Either: ["{ v: string[] | Record<string, string> }", { v: [] }, { v: {} }, { v: { a: "b" } }],
  Keys: ['{ "say \\"hi\\"": 1; say_hi?: 2 }', { 'say "hi"': 1, say_hi: 2 }],
};

let types;
beforeAll(async () => {
  const source = Object.entries(CASES).map(
    ([name, [code]]) => `/** @structured */ export type ${name} = ${code};\n`,
  );
  types = await build(source.join(""), { targets: TARGETS });
});

describe.each(TARGETS)("for %s", (target) => {
  test.each(Object.keys(CASES))("%s builds, and its values survive, whole and streamed", (name) => {
    const form = types[name].for(target);
    const schema = form.schema();
    if (target === "openai") expect(throughOpenai(schema)).toEqual(schema);
    if (target === "gemini") expect(geminiFaults(schema)).toEqual([]);
    if (target === "anthropic") {
      const { before, after } = throughAnthropic(schema);
      expect(after).toEqual(before);
    }
    for (const value of CASES[name].slice(1)) {
      const json = form.toValue(value);
      if (name !== "Wide") expect(validator(schema)(json)).toBe(true);
      expect(form.fromValue(json)).toEqual(value);
      expect(form.stream().push(JSON.stringify(json))).toEqual(value);
    }
  });
});

const count = (schema, test) => {
  let found = 0;
  eachSchema(schema, (it) => (found += Number(!!test(it))));
  return found;
};
const texts = (schema) => count(schema, (it) => it.properties?.__json);

test("past Anthropic's budgets, as few places as possible become lists, and all stays enforced", () => {
  const lists = (name) =>
    Object.values(types[name].for("anthropic").toValue(CASES[name][1])).filter(Array.isArray)
      .length;
  expect(["Optionals", "Columns"].map(lists)).toEqual([2, 1]);
  for (const name of ["Optionals", "Columns", "Patch", "Described"])
    expect(texts(types[name].for("anthropic").schema())).toBe(0);
  expect(faults(types.Optionals.for("anthropic"), { p27: ["a", "b"] })).toEqual(["p27"]);
});

test("recursion is written out for three levels, and the text below them is described and checked", () => {
  const form = types.Tree.for("anthropic");
  const json = form.toValue(tree(5));
  const part = json.kids[0].kids[0].kids[0];
  expect(JSON.parse(part.__json)).toEqual(tree(2));
  expect(JSON.stringify(form.schema())).toContain("Tree = {name:string(minLength 1),kids:Tree[]}");
  part.__json = part.__json.replace("leaf", "");
  expect(faults(form, json)).toEqual(["kids.0.kids.0.kids.0.__json.kids.0.kids.0.name"]);
  expect(texts(types.Tree.schema())).toBe(0);
});

test("only what is past a limit travels as text, or is described", () => {
  expect(JSON.stringify(types.Deep.toValue(CASES.Deep[1]))).toMatch(/^(\{"a":){9}\{"__json"/);
  const wire = (name, target) => Object.values(types[name].for(target).toValue(CASES[name][1]));
  expect(wire("Unions", "anthropic").filter((it) => it.__json)).toHaveLength(4);
  expect(texts(types.Wide.schema())).toBe(11);
  const { word, kind } = types.Words.schema().properties;
  expect([word.enum, kind.enum]).toEqual([undefined, ["a", "b"]]);
  expect(word.description).toContain('"w1199"');
  expect(faults(types.Words, { word: "w1200", kind: "a" })).toEqual(["word"]);
});

test("the build prints one line for each type that was fitted, and explain says where", () => {
  const made = project(
    ["Tree", "Columns", "Either"]
      .map((name) => `/** @structured */ export type ${name} = ${CASES[name][0]};\n`)
      .join(""),
  );
  expect(made.run("--target", "openai,anthropic").stdout.split("\n").slice(0, -2)).toEqual([
    "Tree is encoded further to fit anthropic (1 place as JSON text); explain says where.",
    "Columns is encoded further to fit anthropic (1 place as a list); explain says where.",
  ]);
  expect(made.run("explain", "--target", "anthropic").stdout).toMatch(
    /Tree\.kids\[\]\.kids\[\]\.kids\[\]: as text[^]*Columns\.c16: as a list/,
  );
});

test("a tool's keys that Anthropic refuses are renamed on its wire alone", async () => {
  const made = project(
    '/** @tool */ export function f(a: { "filter[name]": string; $top?: number }) { return a; }',
  );
  await made.generate({ targets: ["anthropic"] });
  const { tools } = made.load("generated/tools.ts");
  const keys = (...args) => Object.keys(tools.definitions(...args)[0].schema.properties);
  expect(keys({ target: "anthropic" }, "strict")).toEqual(["filter_name", "_top"]);
  const call = { id: "1", name: "f", arguments: { filter_name: "x", _top: 1 }, form: "anthropic" };
  expect((await tools.dispatch(call)).value).toEqual({ "filter[name]": "x", $top: 1 });
});

test("a schema past the size limit goes into JSON text, where that makes it small enough", async () => {
  const inner = fields(200, (i) => `key${i}?: { on: boolean; n${i}: number }`);
  const { T } = await build(`/** @structured */ export interface T { light: 1; heavy: ${inner} }`, {
    limits: { openai: { bytes: 10_000 } },
  });
  expect(JSON.stringify(T.schema()).length).toBeLessThan(10_000);
  const value = { light: 1, heavy: { key7: { on: true, n7: 1 } } };
  const json = T.toValue(value);
  expect(json).toEqual({ light: 1, heavy: { __json: JSON.stringify(value.heavy) } });
  expect(validator(T.schema())(json)).toBe(true);
  expect(T.fromValue(json)).toEqual(value);
});

test.each([
  ["limit", fields(900, (i) => `key${i}: 1`)],
  ["ambiguous-union", "Set<string> | string[]"],
])(
  "a %s problem in a package's optional field names an annotation that cures it",
  async (code, type) => {
    const files = (mark) => ({
      "node_modules/shop/package.json": { name: "shop", types: "index.d.ts" },
      "node_modules/shop/index.d.ts": `export interface Order { id: string; extra${mark}: ${type} }`,
      "src/a.ts": 'import type { Order } from "shop";\n/** @structured */ export type T = Order;',
    });
    const limits = { openai: { bytes: 5000 } };
    const [problem] = await problemsOf(files("?"), { limits });
    expect(problem.code).toBe(code);
    const annotations = JSON.parse(`{${problem.fix.split("\n").at(-1)}}`);
    expect(await problemsOf(files("?"), { limits, annotations })).toEqual([]);
    const [required] = await problemsOf(files(""), { limits });
    expect(required.fix).not.toContain("Order.extra");
  },
);

test("where all parts lead to each other, the size error names each field that has to go", async () => {
  const kinds = range(20, (i) => `export interface K${i} ${fields(40, (j) => `k${i}_${j}: 1`)}`);
  const files = {
    "node_modules/care/package.json": { name: "care", types: "index.d.ts" },
    "node_modules/care/index.d.ts": `${kinds.join("\n")}
      export type Any = ${range(20, (i) => `K${i}`).join(" | ")};
      export interface Link { url: string; to?: Any }
      export interface Patient { doctor?: Link; clinic?: Link; contained?: Any[] }`,
    "src/a.ts": 'import type { Patient } from "care";\n/** @structured */ export type T = Patient;',
  };
  const limits = { openai: { bytes: 3000 } };
  const [{ fix }] = await problemsOf(files, { limits });
  const annotations = JSON.parse(`{${fix.match(/^".*/gm).join()}}`);
  expect(annotations).toEqual({ "Patient.contained": "@ignore", "Link.to": "@ignore" });
  expect(await problemsOf(files, { limits, annotations })).toEqual([]);
});

test("a schema past the size limit is refused with its heaviest parts", async () => {
  const source = `/** @structured */ export interface T { light: 1; heavy: ${fields(300, (i) => `key${i}: 1`)} }`;
  const made = project({
    "src/a.ts": source,
    "gen-schemas.config.json": { limits: { openai: { bytes: 5000 } } },
  });
  expect(made.run().stderr).toMatch(
    /the limit is 5,000\.[^]*?:1:51 \(leads to [\d,]{6} bytes\)[^]*Pick or Omit/,
  );
  expect(await problemsOf(source)).toEqual([]);
});
