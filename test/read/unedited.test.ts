// What lets a type build without being rewritten.
import { describe, expect, test } from "vitest";
import { build, faults, problemsOf, project, typeOf } from "../support/project.js";

const PLAIN = { targets: ["plain"] };
const plainType = (type, declarations = "") => typeOf(type, declarations, PLAIN);

describe("annotations", () => {
  const files = {
    "node_modules/shop/package.json": { name: "shop", types: "index.d.ts" },
    "node_modules/shop/index.d.ts": `export namespace Shop {
        interface Order { /** Its own words. */ id: string; items: { price?: () => number; "a.b": number }[]; tree: Tree }
      }
      export interface Tree { kids: Tree[] }
      export interface Unused { a: string }`,
    "src/types.ts":
      'import type { Shop } from "shop";\n/** @structured */ export type T = Shop.Order;',
  };
  const IGNORE = { "Order.items.price": "@ignore" };

  test("they are comments on a package's types and fields", async () => {
    const annotations = {
      ...IGNORE,
      Tree: "@maxDepth 2",
      "Shop.Order.id": "More words. @minLength 2",
      "Order.items.a.b": "@minimum 1",
    };
    const { T } = await build(files, { ...PLAIN, annotations });
    expect(T.schema().properties.id.description).toBe("More words.\nIts own words.");
    const tree = { kids: [{ kids: [{ kids: [] }] }] };
    expect(faults(T, { id: "a", items: [{ price: 1, "a.b": 0 }], tree })).toEqual([
      "id",
      "items.0.a.b",
      "items.0.price",
      "tree.kids.0.kids",
      "tree.kids.0.kids.0",
    ]);
  });

  test.each([
    [{ Odrer: "Text." }, "not-found"],
    [{ "Order.itms": "Text." }, "not-found"],
    [{ "Unused.a": "Text." }, "not-found"],
    [{ "Order.id": "@minimum 1" }, "tag"],
    [{ "Order.id": "@ignore" }, "tag"],
  ])("%j is an error", async (more, code) => {
    const problems = await problemsOf(files, { annotations: { ...IGNORE, ...more } });
    expect(problems).toMatchObject([{ code, file: "gen-schemas.config.json" }]);
  });

  test("they reach the fields of a conditional type", async () => {
    const T = await typeOf(
      "Pair<1>",
      "type Pair<X> = X extends 1 ? { a: X; f?: () => X } : never;",
      {
        annotations: { "Pair.f": "@ignore" },
      },
    );
    expect(Object.keys(T.schema().properties)).toEqual(["a"]);
  });

  test("the line that an error prints can be pasted, and the cache sees each change", () => {
    const made = project(files);
    const [line] = /"Shop\.Order\.items\.price": "@ignore"/.exec(made.run().stderr);
    for (const words of ["First.", "Second."]) {
      made.write({
        "gen-schemas.config.json": `{ "annotations": { ${line}, "Order.id": "${words}" } }`,
      });
      expect(made.run().status).toBe(0);
      expect(made.read("generated/schemas/openai/T.strict.json")).toContain(words);
    }
  });
});

describe("@dataOnly", () => {
  const source = (tag) => `interface Plugin { id: string; next?: Plugin; run(): void }
    interface Style { color: string | (() => string) | RegExp; onClick?: (() => void) | null }
    /** @structured ${tag} */
    export interface T { styles: Style[]; plugins?: Plugin[]; named?: Record<string, Plugin>; owner: Plugin | null }`;

  test("it leaves out what JSON cannot hold, and explain lists that", async () => {
    const { T } = await build(source("@dataOnly"), PLAIN);
    const value = { styles: [{ color: "red" }], owner: null };
    expect(Object.keys(T.schema().properties)).toEqual(["styles", "owner"]);
    expect(T.toValue({ ...value, plugins: [] })).toEqual(value);
    expect(() => T.toValue({ ...value, styles: [{ color: () => "red" }] })).toThrow(/color/);
    const { stdout } = project(source("@dataOnly")).run("explain");
    expect(stdout.split("left out by @dataOnly:\n")[1].trim().split(/\n +/).toSorted()).toEqual([
      "T.named",
      "T.owner: the member Plugin",
      "T.plugins",
      "T.styles[].color: the member () => string",
      "T.styles[].color: the member RegExp",
      "T.styles[].onClick",
    ]);
  });

  test("errors suggest it, and it reaches no other output type or required field", async () => {
    const beside = `${source("@dataOnly")}\n/** @structured */ export type U = Style[];`;
    expect((await problemsOf(beside))[0].fix).toContain("@dataOnly");
    const required = "/** @structured @dataOnly */ export interface T { a: { f: () => void } }";
    expect(await problemsOf(required)).toMatchObject([{ path: "T.a.f" }]);
  });
});

const SCALARS = "string | number | boolean";

test.each([
  `type Json = ${SCALARS} | null | Json[] | { [k: string]: Json };`,
  `type Json = ${SCALARS} | null | readonly Json[] | { [k: string]: Json | undefined };`,
  `type Json = ${SCALARS} | null | unknown[] | Record<string, unknown>;`,
  `type Json = ${SCALARS} | O | A | null; type O = { [K in string]?: Json }; interface A extends Array<Json> {}`,
])("%s is unknown", async (json) => {
  const [spelled, unknown] = await Promise.all(
    [json, "type Json = unknown;"].map((it) => typeOf("{ /** Data. */ a: Json; b?: Json[] }", it)),
  );
  expect(spelled.schema()).toEqual(unknown.schema());
});

test("a union that is less than any JSON keeps its limits", async () => {
  const T = await plainType(
    "{ input: Input; noNull: NoNull; short: Short }",
    `type Input = ${SCALARS} | { readonly [K in string]?: Input | null } | ReadonlyArray<Input | null> | { toJSON(): unknown };
    type NoNull = ${SCALARS} | NoNull[] | { [k: string]: NoNull };
    /** @maxLength 1 */ type Letter = string;
    type Short = Letter | number | boolean | null | Short[] | { [k: string]: Short };`,
  );
  expect(faults(T, { input: [null], noNull: [1], short: ["a"] })).toEqual([]);
  expect(faults(T, { input: null, noNull: [null], short: ["ab"] })).toEqual([
    "input",
    "noNull.0",
    "short.0",
  ]);
});

test("in a record, undefined is an absent key", async () => {
  const T = await typeOf(`{
    a: Record<string, string | null | undefined>;
    b: Partial<Record<string, number>>;
    /** @minProperties 1 */ c: Record<string, 1 | undefined>;
  }`);
  const value = { a: { x: undefined, y: null }, b: { x: undefined, y: 1 }, c: { x: 1 } };
  for (const form of [T, T.for("plain")]) {
    expect(form.fromValue(form.toValue(value))).toStrictEqual({
      a: { y: null },
      b: { y: 1 },
      c: { x: 1 },
    });
    expect(() => form.toValue({ ...value, c: { x: undefined } })).toThrow(/at least 1/);
  }
  expect(T.for("plain").fromValue({ ...value, b: { x: null } }).b).toStrictEqual({});
  expect(T.fromValue({ ...T.toValue(value), b: [{ key: "x", value: null }] }).b).toStrictEqual({});
});

test.each(["[string, ...string[]] & Word[]", "Word[] & [unknown, ...unknown[]]"])(
  "%s is an array of at least one",
  async (type) => {
    const T = await plainType(type, "/** @minLength 1 */ type Word = string;");
    expect(T.schema()).toMatchObject({ items: { type: "string", minLength: 1 }, minItems: 1 });
  },
);

test("a base type may take a field's type from those that extend it", async () => {
  const T = await plainType(
    "{ base: Base; leaf: Leaf }",
    `interface Base { kind: (Leaf | Twig)["kind"] }
    interface Leaf extends Base { kind: "leaf" }
    interface Twig extends Base { kind: "twig" }`,
  );
  expect(faults(T, { base: { kind: "twig" }, leaf: { kind: "twig" } })).toEqual(["leaf.kind"]);
});

test("the constraints of a base hold where many of its heirs are intersected", async () => {
  const heirs = [..."ABCDEFGHIJKL"];
  const T = await plainType(
    heirs.join(" & "),
    `/** @minLength 2 */ type Id = string;
    interface Base { id?: Id | number | null; ids: Id[] | Id; box: { id: Id } | Id | null }
    ${heirs.map((it) => `interface ${it} extends Base { ${it}?: 1 }`).join("\n")}`,
  );
  expect(faults(T, { id: "a", ids: ["a"], box: { id: "a" } })).toEqual(["ids.0", "box.id", "id"]);
});

test("the words beside string are shown to the model", async () => {
  const T = await plainType('{ tone: "calm" | /** No excuses. */ "firm" | string; other: string }');
  expect(T.schema().properties).toEqual({
    tone: { type: "string", description: 'Such as "calm", "firm".\n"firm" = No excuses.' },
    other: { type: "string" },
  });
});

test("an import from the output is named as the cause, before and after the first build", () => {
  const first = "/** @structured */ export interface A { a: 1 }";
  const second =
    'import type { A } from "../generated/index.js";\n/** @structured */ export type B = A[];';
  const made = project({ "src/a.ts": first, "src/b.ts": second });
  expect(made.run().stderr).toContain("the generated output");
  made.remove("src/b.ts");
  expect(made.run().status).toBe(0);
  expect(made.write({ "src/b.ts": second }).run().stderr).toContain("the generated output");
});

test("@format date on a Date is midnight UTC", async () => {
  const T = await plainType(
    "{ /** @format date */ day: Date; /** @format date-time */ at?: Date }",
  );
  expect(T.schema().properties).toMatchObject({
    day: { format: "date" },
    at: { format: "date-time" },
  });
  expect(T.fromValue({ day: "2027-01-02" }).day).toEqual(new Date(Date.UTC(2027, 0, 2)));
  for (const day of ["2027-02-30", "2027-01-02T00:00:00Z"])
    expect(faults(T, { day })).toEqual(["day"]);
  expect(() => T.toValue({ day: new Date("2027-01-02T00:00:01Z") })).toThrow(/midnight UTC/);
  const other = "/** @structured */ export interface T { /** @format email */ a: Date }";
  expect(await problemsOf(other)).toMatchObject([{ code: "tag" }]);
});
