// Types and tags that could be misread without a word.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { respell } from "../../src/model/respell.js";
import { validator } from "../support/judges.js";
import { build, faults, problemsOf, project, typeOf } from "../support/project.js";

const EMAIL = "/** @format email */ type Email = string;";
const plain = { targets: ["plain"] };
const tagged = (type, declarations = "") =>
  `${declarations}\n/** @structured */\nexport type T = ${type};\n`;
const messagesOf = async (files, options) =>
  (await problemsOf(files, options)).map((it) => it.message);
const times = (count, step, start) => Array.from({ length: count }).reduce(step, start);

describe("types that differ only far down keep their own tags", () => {
  const HELPERS = `${EMAIL} interface Box<V> { v: V } type List<V> = (V | null)[];
    type Nest<V> = V | Nest<V>[] | { [key: string]: Nest<V> };
    type Json<V> = V | Json<V>[] | Box<Json<V>>;
    type Deep<V> = V extends (infer U)[] ? Deep<U>[] : V;
    type Texts = string | Texts[]; type Mails = Email | Mails[];`;
  test.each([
    ["arrays", (it) => `${it}[]`, (x) => [x]],
    ["interfaces", (it) => `Box<${it}>`, (x) => ({ v: x })],
    ["aliases", (it) => `List<${it}>`, (x) => [x]],
    ["records", (it) => `Record<string, ${it}>`, (x) => ({ k: x })],
  ])("in %s", async (_, wrapType, wrap) => {
    const pair = (a, b) => times(20, wrapType, `[${a}, ${b}]`);
    const type = `{ a: ${times(20, wrapType, "string")}; b: ${times(20, wrapType, "Email")}; c: ${pair("Email", "string")}; d: ${pair("string", "Email")} }`;
    const T = await typeOf(type, HELPERS, plain);
    const [text, both] = [times(20, wrap, "x"), times(20, wrap, ["a@b.co", "x"])];
    expect(faults(T, { a: text, b: text, c: both, d: both }).map((it) => it[0])).toEqual([
      "b",
      "d",
    ]);
  });

  test.each([
    ["Nest<string>", "Nest<Email>"],
    ["Json<string>", "Json<Email>"],
    ["Texts", "Mails"],
  ])("in %s and %s", async (text, mail) => {
    const T = await typeOf(`{ a: ${text}; b: ${mail}; c: ${text}; d: ${mail} }`, HELPERS, plain);
    const value = times(12, (x) => [x], "x");
    const issues = faults(T, { a: value, b: value, c: value, d: value });
    expect(issues.map((it) => it[0])).toEqual(["b", "d"]);
  });
});

describe("@default", () => {
  const CONSTANTS = `import { MODEL as IMPORTED } from "./more.js"; import * as more from "./more.js";
    const DEFAULT_MODEL = "small"; const wide: string = DEFAULT_MODEL; const low = "other"; const N = -3;
    const CONFIG = { model: { name: "big" }, stops: ["a", wide] } as const; enum Model { Fast = "fast" }
    class Limits { static readonly MOST = 9 } let changing = "x"; const CALLED = String(1);`;
  const files = (field) => ({
    "src/more.ts": 'export const MODEL = "imported";',
    "src/t.ts": tagged(`{ ${field} }`, CONSTANTS),
  });
  test.each([
    ["@default DEFAULT_MODEL", "string", "small"],
    ["@default `DEFAULT_MODEL`", "string", "small"],
    ["@defaultValue {@link DEFAULT_MODEL}", "string", "small"],
    ["@default IMPORTED", "string", "imported"],
    ["@default more.MODEL", "string", "imported"],
    ["@default wide", "string", "small"],
    ["@default N", "number", -3],
    ["@default CONFIG.model.name", "string", "big"],
    ["@default CONFIG.stops", "string[]", ["a", "small"]],
    ["@default Model.Fast", "string", "fast"],
    ["@default Limits.MOST", "number", 9],
    ["@default low", "'low' | 'high'", "low"],
    ["@default USD", "string", "USD"],
    ["@default top", "string", "top"],
    ["@default example.com", "string", "example.com"],
    ['@default "DEFAULT_MODEL"', "string", "DEFAULT_MODEL"],
    ["@defaultValue 3", "number", 3],
    ['@default "(refused)"', '"(refused)" | "ok"', "(refused)"],
  ])("%s on %s", async (tag, type, value) => {
    const { T } = await build(files(`/** ${tag} */ a?: ${type}`));
    expect(T.fromValue({})).toEqual({ a: value });
  });

  test.each(["changing", "CALLED", "CONFIG.gone", "NOT_IMPORTED", "process.env.MODEL"])(
    "%s has no value to take",
    async (name) => {
      expect(await messagesOf(files(`/** @default ${name} */ a?: string`))).toEqual([
        expect.stringContaining(`@default names ${name}`),
      ]);
    },
  );
});

describe("a type error", () => {
  const TYPES = `interface User { id: string; name: string } interface Keyed<K extends string> { k: K }
    interface Partly { good: 1; bad: Pick<User, "gone"> }
    interface Clash extends User { id: number } interface Twice { a: string; a: number }
    declare function list<V extends string>(value: V): V[];
    const wrong = list(5); const holder = { wrong };
    export function unrelated(): number { return "text"; }`;
  test.each([
    'Pick<User, "gone">',
    '{ a: { b: Pick<User, "id" | "gone">[] } }',
    "Partly",
    "Keyed<5>",
    "Record<User, 1>",
    "Clash",
    "Twice",
    "typeof holder",
    "{ a: 1 extends Keyed<5> ? 1 : 2 }",
    "{ a: 1 extends { k: Keyed<5> } ? 1 : 2 }",
    "{ [key: string]: number; a: string }",
  ])("in %s is refused", async (type) => {
    expect(await messagesOf(tagged(type, TYPES))).toContainEqual(
      expect.stringMatching(/cannot work out this type: /),
    );
  });

  test("in a tool's parameter is refused", async () => {
    const source = `${TYPES}\n/** @tool */ export function f(a: Keyed<5>): void {}`;
    expect(await messagesOf(source)).toEqual([expect.stringMatching(/does not satisfy/)]);
  });

  test("that the compiler keeps quiet about makes up no field", async () => {
    const dep = 'interface User { id: 1 }\nexport type Gone = Pick<User, "gone">;';
    expect(
      await messagesOf({
        "node_modules/dep/index.d.ts": dep,
        "src/t.ts": tagged("Gone", 'import type { Gone } from "dep";'),
      }),
    ).toEqual([expect.stringMatching(/User has no key "gone"/)]);
  });

  test("elsewhere does not matter", async () => {
    const T = await typeOf('Omit<Partly, "bad"> & User', TYPES);
    expect(Object.keys(T.schema().properties)).toEqual(["good", "id", "name"]);
  });

  test("is none where the project's own options allow it", async () => {
    const { T } = await build({
      "tsconfig.json": { compilerOptions: { strict: false } },
      "t.ts": tagged("B", "interface A { a: string } interface B extends A { a: string | null }"),
    });
    expect(T.fromValue({ a: null })).toEqual({ a: null });
  });
});

describe("Drizzle", () => {
  const TABLES = `import type { InferSelectModel } from "drizzle-orm";
    import { drizzle } from "drizzle-orm/node-postgres";
    import { integer, pgTable, text } from "drizzle-orm/pg-core";
    ${EMAIL}
    const teams = pgTable("teams", { /** @maxLength 1 */ email: text().primaryKey() });
    const shared = { bio: text().notNull() };
    const users = pgTable("users", {
      /** What to call them. @minLength 2 */
      name: text().notNull(),
      age: integer(), /** @minimum 18 */
      email: text("mail").$type<Email>().notNull().references(() => teams.email),
      ...shared,
    });
    type User = typeof users.$inferSelect;
    type RowOf<Table extends { $inferSelect: object }> = Omit<Table["$inferSelect"], "gone">;
    type FieldsOf<Table extends typeof users> = { name: Table["$inferSelect"]["name"]; age: Table["$inferSelect"]["age"]; email: Table["$inferSelect"]["email"]; bio: string };
    const found = drizzle.mock({ schema: { users } }).query.users.findFirst();
    const query = drizzle.mock().select({ name: users.name, age: users.age, email: users.email, bio: users.bio }).from(users);`;
  const ROWS = {
    Select: "typeof users.$inferSelect",
    Insert: "typeof users.$inferInsert",
    Model: "InferSelectModel<typeof users>",
    Patch: "Partial<User>",
    Generic: "RowOf<typeof users>",
    Indexed: "{ name: User['name']; age: User['age']; email: User['email']; bio: User['bio'] }",
    Borrowed: "FieldsOf<typeof users>",
    Found: "NonNullable<Awaited<typeof found>>",
    Queried: "Awaited<typeof query>[number]",
  };

  test("a column's tags hold for its field, and fields are in declared order", async () => {
    const aliases = Object.entries({ ...ROWS, Labels: "{ [K in keyof User]: string }" }).map(
      ([name, type]) => `/** @structured */ export type ${name} = ${type};`,
    );
    const types = await build([TABLES, ...aliases].join("\n"), { packages: true, ...plain });
    const bad = { name: "A", age: 1, email: "x", bio: "" };
    for (const name of Object.keys(ROWS)) {
      const { properties } = types[name].schema();
      expect(Object.keys(properties), name).toEqual(["name", "age", "email", "bio"]);
      expect(properties.name.description, name).toBe("What to call them.");
      expect(faults(types[name], bad).toSorted(), name).toEqual(["age", "email", "name"]);
      expect(faults(types[name], { name: "Al", age: 18, email: "a@b.co", bio: "" })).toEqual([]);
    }
    expect(faults(types.Labels, { ...bad, age: "" })).toEqual([]);
  });

  test("a tag that does not fit its column is reported", async () => {
    const source = tagged(
      "typeof t.$inferSelect",
      `import { sqliteTable, text } from "drizzle-orm/sqlite-core";
      const t = sqliteTable("t", { /** @minimum 1 */ a: text() });`,
    );
    expect(await messagesOf(source, { packages: true })).toEqual([
      expect.stringMatching(/@minimum cannot apply to string/),
    ]);
  });
});

describe("a tag is never taken for prose", () => {
  test.each([
    [tagged("{ /** Count (@minimum 1) */ n: number }"), /joined to the text/],
    [tagged("{ /** Count [@minimum 1] */ n: number }"), /joined to the text/],
    [tagged("{ /** Count.@integer */ n: number }"), /joined to the text/],
    [
      tagged("{ n: N }", "/** @minimum 1 */\n\n/** Count */\ntype N = number;"),
      /cannot apply here/,
    ],
    [tagged("I", "/** @minProperties 1 */\n\n/** Some */\ninterface I { [k: string]: 1 }"), /here/],
    [tagged("{ /** Count @TJS-const 1 */ n: number }"), /not supported/],
    [tagged("{ /** @TJS-minimun 1 */ n: number }"), /looks like @minimum/],
  ])("%s", async (source, message) => {
    expect(await messagesOf(source)).toEqual([expect.stringMatching(message)]);
  });

  test("the TJS- prefix changes nothing", async () => {
    const T = await typeOf("{ /** @TJS-minimum 1 @TJS-type integer @TJS-default 2 */ n?: number }");
    expect([faults(T, { n: 0 }), faults(T, { n: 1.5 })]).toEqual([["n"], ["n"]]);
    expect(T.fromValue({})).toEqual({ n: 2 });
  });
});

describe("a package's tags", () => {
  const FILES = {
    "node_modules/dep/index.d.ts": `export interface Dep {
      /** @pattern ^[\\w-.]+$ */ slug: string;
      /** @format int64 */ a?: string;
      /** @minimum 1 */ b?: string;
      /** @default 5 */ c?: string;
      /** @default the time now */ d?: string;
      /** @pattern \\Aabc */ e?: string;
      /** @ignore */ f: 1;
    }`,
    "src/t.ts": `import type { Dep } from "dep";
      /** @structured */ export type A = { dep: Dep };
      /** @structured */ export type B = { deps: Dep[] };
      /** @structured */ export type C = { own: 1 };`,
  };

  test("are enforced where a pattern is valid only without the u flag", async () => {
    const { A } = await build(FILES, plain);
    const values = ["a-b.c", "a b"].map((slug) => ({ dep: { slug, f: 1 } }));
    expect(values.map((it) => faults(A, it))).toEqual([[], ["dep.slug"]]);
    expect(values.map(validator(A.schema()))).toEqual([true, false]);
  });

  test("that are skipped are listed by explain, for each type that uses them", () => {
    const made = project(FILES);
    const linesOf = (name) =>
      [...made.run("explain", name).stdout.matchAll(/dep\/index\.d\.ts:(\d+): @/g)]
        .map((it) => Number(it[1]))
        .toSorted();
    expect(["A", "B", "C"].map(linesOf)).toEqual([[3, 4, 5, 6, 7, 8], [3, 4, 5, 6, 7, 8], []]);
  });
});

test("a respelt pattern matches what the original does without the u flag", () => {
  const piece = fc.constantFrom(
    ..."[ [ ] ] ^ - - . a z _ { } {2} + | \\w \\d \\- \\_ \\@ \\. \\]".split(" "),
  );
  const joined = (item, maxLength) => fc.array(item, { maxLength }).map((it) => it.join(""));
  const compiles = (pattern) => {
    try {
      return RegExp(pattern);
    } catch {
      return undefined;
    }
  };
  const texts = fc.array(joined(fc.constantFrom(..."az_-.@{}]^1,"), 2), { minLength: 20 });
  fc.assert(
    fc.property(joined(piece, 6), joined(piece, 5), texts, (rest, inner, samples) => {
      for (const pattern of [`^(?:${rest})$`, `^[${inner}]$`].filter(compiles)) {
        const [before, after] = [RegExp(pattern), RegExp(respell(pattern), "u")];
        expect(samples.map((it) => after.test(it))).toEqual(samples.map((it) => before.test(it)));
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

describe("a key beside a collection or a Date", () => {
  const SYMBOL = "declare const mark: unique symbol;";
  test.each([
    "string[] & { _total: number }",
    "string[] & { _total?: number }",
    "Set<string> & { __meta: { page: 1 } }",
    "[1, 2] & { _more: boolean }",
    "string[] & { [mark]: number }",
    "string[] & { [key: `x${string}`]: 1 }",
    "Date & { _zone: string }",
  ])("is data in %s", async (type) => {
    expect(await messagesOf(tagged(`{ a: ${type} }`, SYMBOL))).toEqual([
      expect.stringMatching(/is a collection with|more than a brand/),
    ]);
  });

  test.each(["__brand: 'Ids'", "_tag: 'Ids'", "[mark]: true", "_brand?: string", "_ids: never"])(
    "is a brand in { %s }",
    async (brand) => {
      const T = await typeOf(`{ a: string[] & { ${brand} } }`, SYMBOL);
      expect(T.fromValue({ a: ["x"] })).toEqual({ a: ["x"] });
    },
  );
});

test.each([
  ["Open", true],
  ["Alias", true],
  ["Partial<Open>", true],
  ["Whole", true],
  ["Child", false],
  ["Partial<Child>", false],
  ["Open & { b?: 1 }", false],
  ["{ b?: 1 } & Alias", false],
  ["Partial<Open> & { b?: 1 }", false],
])("@additionalProperties true holds for %s: %s", async (type, isOpen) => {
  const declarations = `/** @additionalProperties true */ interface Open { a: 1 }
    /** @additionalProperties true */ type Alias = { a: 1 };
    /** @additionalProperties true */ type Whole = Open & { b?: 1 };
    interface Child extends Open { b?: 1 }`;
  const T = await typeOf(`{ it: ${type} }`, declarations);
  expect(T.safeFromValue({ it: { a: 1, other: 1 } }).ok).toBe(isOpen);
});

describe("what is for maintainers reaches no generated file", () => {
  const BODY = "/** Public. @structured */\nexport interface T { a: number }";
  const field = (comment) => `/** @structured */ export interface T {\n${comment}\na: number }`;
  test.each([
    field("/** Public. @internal SECRET */"),
    field("/**\n * Public.\n * @privateRemarks\n * SECRET\n *\n * @alice says SECRET\n */"),
    field("/**\n * @privateRemarks SECRET\n * @minimum 1\n * SECRET\n * @remarks Public.\n */"),
    field("/**\n * @internal SECRET\n * @description Public.\n */"),
    field("// Public.\n// @internal\n// SECRET"),
    `/** Copyright 2024 SECRET */\n${BODY}`,
    `/**\n * SECRET\n * @license MIT\n */\n${BODY}`,
    `// SECRET Inc.\n// Licensed under the Apache License.\n${BODY}`,
    `/** SECRET */\n\nexport interface B { /** Public. */ a: 1 }\n${tagged("B")}`,
    `import "node:fs";\n/** SPDX-License-Identifier: SECRET */\ninterface B { /** Public. */ a: 1 }\n${tagged("B")}`,
    "/**\n * Public.\n * @copyright SECRET\n * @structured\n */\nexport interface T { a: 1 }",
    "/**\n * Copyright (c) SECRET\n * @structured\n */\nexport interface T { /** Public. */ a: 1 }",
    "/**\n * Public.\n * @privateRemarks SECRET\n * @param a A number\n * @tool\n */\nexport function f(a: number): void {}",
  ])("%s", async (source) => {
    const made = project(source);
    await made.generate({ lineComments: true });
    const text = Object.values(made.tree()).join();
    expect([text.includes("Public."), text.includes("SECRET")]).toEqual([true, false]);
  });

  test("a first comment that is about its type stays", async () => {
    const { T } = await build(
      "/** Who holds the copyright. @structured */\n\nexport type T = { a: 1 };",
    );
    expect(T.description).toBe("Who holds the copyright.");
  });
});
