import { describe, expect, test } from "vitest";
import { build, faults, problemsOf, typeOf } from "../support/project.js";

const EMAIL = "/** @format email */ type Email = string;";
const keysOf = (type) => Object.keys(type.schema().properties);
const plain = { targets: ["plain"] };

test("strict: false does not erase null", async () => {
  const { T } = await build({
    "tsconfig.json": { compilerOptions: { strict: false, strictNullChecks: false } },
    "a.ts": "/** @structured */ export interface T { a: string | null }",
  });
  expect(T.fromValue({ a: null })).toEqual({ a: null });
});

describe("a constraint on an alias is not lost", () => {
  const HELPERS = `${EMAIL}
    interface Box<V> { v: V }
    interface Crate<V = Email> extends Box<V[]> {}
    interface User { email: Email; name: string; list: Email[]; pair: [number, Email] }
    type Deep<T> = T extends object ? { [K in keyof T]?: Deep<T[K]> } : T;
    type DeepList<T> = T extends (infer U)[] ? DeepList<U>[] : T extends object ? { [K in keyof T]: DeepList<T[K]> } : T;
    type Flat<T> = { [K in keyof T]: T[K] } & {};
    type Item<T> = T extends readonly (infer U)[] ? U : never;
    type Inside<T> = T extends { email: infer E } ? E : never;
    type Either<C> = C extends true ? Email : string;
    type AtLeastOne<T> = { [K in keyof T]: Required<Pick<T, K>> & Partial<Omit<T, K>> }[keyof T];
    type Last<T> = T extends [...unknown[], infer L] ? L : never;
    type First<T> = T extends [infer F, ...infer _] ? F : string;
    type Each<T> = T extends readonly [head: infer H, ...tail: infer R] ? H | Each<R> : never;
    type Not<A, B> = { [K in Exclude<keyof A, keyof B>]?: never };
    type Xor<A, B> = A | B extends object ? (Not<A, B> & B) | (Not<B, A> & A) : A | B;
    type OneOf<T> = T extends [infer A] ? A : T extends [infer A, infer B, ...infer R] ? OneOf<[Xor<A, B>, ...R]> : never;
    declare const user: User;
    declare function fetchUser(): Promise<User>;
    function make(email: Email) { return { email, name: "n" + email.length }; }
    namespace N { export type Address = Email }`;
  const cases = [
    ["Email", (x) => x],
    ["Email[]", (x) => [x]],
    ["readonly Email[][]", (x) => [[x]]],
    ["ReadonlyArray<Email | null>", (x) => [x]],
    ["Readonly<Email[]>", (x) => [x]],
    ["Box<Email>", (x) => ({ v: x })],
    ["Box<Box<Email>>", (x) => ({ v: { v: x } })],
    ["Crate", (x) => ({ v: [x] })],
    ["Record<string, Email>", (x) => ({ k: x })],
    ["Record<Email, number>", (x) => ({ [x]: 1 })],
    ["Partial<Record<'k', Email>>", (x) => ({ k: x })],
    ["Map<string, Email>", (x) => [{ key: "k", value: x }]],
    ["Set<Email>", (x) => [x]],
    ["[number, Email]", (x) => [1, x]],
    ["[number, ...Email[]]", (x) => [1, x]],
    ["User['email']", (x) => x],
    ["User['list'][number]", (x) => x],
    ["User['pair'][1]", (x) => x],
    ["Pick<User, 'email'>", (x) => ({ email: x })],
    ["Required<Partial<Omit<User, 'name' | 'list' | 'pair'>>>", (x) => ({ email: x })],
    ["Deep<{ a: User }>", (x) => ({ a: { email: x } })],
    ["Deep<User>", (x) => ({ list: [x] })],
    ["DeepList<{ a: Box<Email>[] }>", (x) => ({ a: [{ v: x }] })],
    ["Flat<Box<Email> & { n?: 1 }>", (x) => ({ v: x })],
    ["NonNullable<Email | null>", (x) => x],
    ["Exclude<Email | number, number>", (x) => x],
    ["Extract<Box<Email> | string, object>", (x) => ({ v: x })],
    ["Item<Email[]>", (x) => x],
    ["Inside<User>", (x) => x],
    ["Either<true>", (x) => x],
    ["Last<[string, ...[1, 2], Email]>", (x) => x],
    ["First<[Email, string]>", (x) => x],
    ["Each<readonly [1, 2, Email]>", (x) => x],
    ["OneOf<[number, { e: Email }]>", (x) => ({ e: x })],
    ["OneOf<[{ a: string }, { b: string }, { e: Email }, { d: string }]>", (x) => ({ e: x })],
    ["Email & { __brand: 1 }", (x) => x],
    ["{ a: string } & { a: Email }", (x) => ({ a: x })],
    ["({ k: 1 } | { k: 2 }) & Box<Email>", (x) => ({ k: 2, v: x })],
    ["AtLeastOne<{ a: string; b: Email }>", (x) => ({ b: x })],
    ["N.Address", (x) => x],
    ["(typeof user)['email']", (x) => x],
    ["typeof user.email", (x) => x],
    ["Pick<Awaited<ReturnType<typeof fetchUser>>, 'email'>", (x) => ({ email: x })],
    ["Awaited<Promise<Email>>", (x) => x],
    ["ReturnType<typeof make>", (x) => ({ email: x, name: "any" })],
    ["Array</** @format email */ string>", (x) => [x]],
  ];
  test.each(cases)("in %s", async (type, wrap) => {
    const T = await typeOf(`{ it: ${type} }`, HELPERS, plain);
    expect(faults(T, { it: wrap("a@b.co") })).toEqual([]);
    expect(faults(T, { it: wrap("nobody") })).toHaveLength(1);
  });

  test("nor does it spread to the same type without it", async () => {
    const T = await typeOf("{ a: Box<Email>; b: Box<string>; c: Either<false> }", HELPERS);
    expect(faults(T, { a: { v: "x" }, b: { v: "x" }, c: "x" })).toEqual(["a.v"]);
  });

  test("nor to another element of a tuple that a helper takes apart", async () => {
    const many = Array.from({ length: 14 }, (_, i) => `{ k${i}: string }`);
    const T = await typeOf(
      `{ a: OneOf<[string, { /** @format uri */ url?: string }]>; b: Last<[Email, string]>;
         c: First<readonly [Email]>; d: OneOf<[{ e: Email }, ${many}]> }`,
      HELPERS,
      plain,
    );
    expect(faults(T, { a: "x", b: "x", c: "x", d: { k13: "x" } })).toEqual([]);
    expect(faults(T, { a: { url: "x" }, b: "x", c: "x", d: { e: "x" } })).toEqual(["a.url", "d.e"]);
  });

  test("a helper whose branches cannot be told apart is followed only so far", async () => {
    const T = await typeOf(
      `{ a: All<[${Array.from({ length: 24 }, (_, i) => i)}]> }`,
      `type Either<A, R> = A[] extends 0[] ? A | R : R | A;
       type All<T> = T extends [infer A, ...infer R] ? Either<A, All<R>> : never;`,
    );
    expect(T.schema().properties.a.enum).toHaveLength(24);
  });

  test("unions that the checker folds into string keep their members", async () => {
    const T = await typeOf(
      '{ a: Email | Id | "none" }',
      `${EMAIL}\n/** @format uuid */ type Id = string;`,
    );
    const verdicts = ["a@b.co", "123e4567-e89b-12d3-a456-426614174000", "none", "other"].map(
      (a) => T.safeFromValue({ a }).ok,
    );
    expect(verdicts).toEqual([true, true, true, false]);
  });

  test("constraints on a field and its alias both hold", async () => {
    const T = await typeOf(
      "{ /** @maximum 20 @minimum 5 */ a: Small }",
      "/** @maximum 10 */ type Small = number;",
    );
    expect(T.schema().properties.a).toEqual({ type: "number", minimum: 5, maximum: 10 });
  });

  test.each([
    "`<${Email}>`",
    "Parameters<(a: Email) => void>[0]",
    "Uppercase<Email>",
    "Repeat<Email, 2>",
    "{ [K in keyof Last<[...1[], { e: Email }]>]: string }['e'] | Last<[...1[], Email]>",
  ])("where it cannot be traced, as in %s, the type is refused", async (type) => {
    const last =
      "type Last<T> = T extends [...unknown[], infer L] ? L : never;" +
      "type Repeat<T, N, R extends T[] = []> = R['length'] extends N ? R : Repeat<T, N, [...R, T]>;";
    const problems = await problemsOf(
      `${EMAIL} ${last}\n/** @structured */ export type T = { it: ${type} };`,
    );
    expect(problems.map((it) => it.message)).toEqual([expect.stringMatching(/constraints/)]);
  });
});

describe("order is as declared", () => {
  const EARLIER =
    '/** @structured */ export type A = { x: "c" | "b" | "a"; y: Record<"z" | "y" | "x", 1> };';
  test("in unions", async () => {
    const T = await typeOf(
      '{ s: "a" | "b" | "c"; k: keyof U; v: (typeof LIST)[number]; e: Exclude<"b" | "a" | "c", "a"> }',
      `${EARLIER}
      interface U { b: 1; c: 1; a: 1 }
      const LIST = ["c", "a", "b"] as const;`,
    );
    expect(Object.values(T.schema().properties).map((it) => it.enum.join(""))).toEqual([
      "abc",
      "bca",
      "cab",
      "bc",
    ]);
  });

  test.each([
    ["Omit<{ x: 1; w: 1; y: 1; z: 1 }, 'w'>", "xyz"],
    ["Pick<{ x: 1; y: 1; z: 1 }, 'z' | 'x'>", "xz"],
    ["Record<'x' | 'y' | 'z', 1>", "xyz"],
    ["Child", "zyx"],
    ["Partial<Child>", "zyx"],
    ["{ y: 1 } & Base", "yz"],
    ["{ [K in keyof Child as Uppercase<K>]: 1 }", "ZYX"],
  ])("in %s", async (type, keys) => {
    const T = await typeOf(
      type,
      `${EARLIER} interface Child extends Middle { x: 1 } interface Middle extends Base { y: 1 } interface Base { z: 1 }`,
    );
    expect(keysOf(T).join("")).toBe(keys);
  });
});

describe("mapped types", () => {
  const SETTINGS = "interface S { /** The size. @default 5 @minimum 1 */ size?: number }";
  test("Partial drops defaults, and other mappings keep them", async () => {
    const T = await typeOf(
      "{ patch: Partial<S>; picked: Pick<S, 'size'>; borrowed?: S['size'] }",
      SETTINGS,
    );
    expect(T.fromValue({ patch: {}, picked: {} })).toStrictEqual({
      patch: {},
      picked: { size: 5 },
    });
    expect(faults(T, { patch: { size: 0 }, picked: { size: 0 }, borrowed: 0 })).toHaveLength(3);
  });

  test("constraints follow the value type", async () => {
    const T = await typeOf(
      "{ other: { [K in keyof S]: number }; listed: { [K in keyof S]-?: S[K][] }; renamed: { [K in keyof S as `new_${K}`]: S[K] }; needed: Required<S> }",
      SETTINGS,
    );
    const value = {
      other: { size: 0 },
      listed: { size: [0] },
      renamed: { new_size: 0 },
      needed: {},
    };
    expect(faults(T, value)).toEqual(["listed.size.0", "renamed.new_size", "needed.size"]);
  });

  test("a redeclared field keeps its base type's constraints", async () => {
    const T = await typeOf("Needed", `${SETTINGS} interface Needed extends S { size: number }`);
    expect(faults(T, { size: 0 })).toEqual(["size"]);
  });
});

describe("comments", () => {
  test("are read on one line, and after a field", async () => {
    const T = await typeOf(`{ /** @minimum 1 */ n: number; /** @maximum 2 */ m: number,
      k: number; /** @minimum 7 */
      j: number }`);
    expect(faults(T, { n: 0, m: 3, k: 0, j: 0 })).toEqual(["n", "m", "k"]);
  });

  test("keep unknown @words as prose", async () => {
    const T = await typeOf(
      "{ /** If unsure, ask @alice or a@b.co about `@minimum`. @minLength 1 */ a: string }",
      "",
      plain,
    );
    expect(T.schema().properties.a).toEqual({
      description: "If unsure, ask @alice or a@b.co about `@minimum`.",
      type: "string",
      minLength: 1,
    });
  });

  test("of the // kind are private unless asked for", async () => {
    const source = "{\n// secret\na: string;\nb: string; // note\n}";
    expect(JSON.stringify((await typeOf(source)).schema())).not.toMatch(/secret|note/);
    expect((await typeOf(source, "", { lineComments: true })).schema().properties).toMatchObject({
      a: { description: "secret" },
      b: { description: "note" },
    });
  });

  test("a word on the line after @structured is prose", async () => {
    const { T } = await build("/**\n * @structured\n * Hello\n */\nexport interface T { a: 1 }");
    expect([T.name, T.description]).toEqual(["T", "Hello"]);
  });

  test.each([
    [
      "/** @structured */ export interface T { /** @minimun 1 */ n: number }",
      /@minimun is not a tag, but looks like @minimum/,
    ],
    ["/** @structured */ export interface T { /** @min 1 */ n: number }", /looks like @minimum/],
    [
      "/** @structured */ export interface T {\n// @minimum 1\nn: number }",
      /outside a doc comment/,
    ],
    ["// @structured\nexport interface T { n: number }", /outside a doc comment/],
    ["/* @structured */\nexport interface T { n: number }", /outside a doc comment/],
    ["/** @structred */ export interface T { n: number }", /looks like @structured/],
    ["/** @structured */ export const x = 1;", /cannot apply here/],
    [
      "/** @structured */ export interface T { /** @minimum 1 */ s: string }",
      /@minimum cannot apply to string/,
    ],
    [
      "/** @structured */ export interface T { /** @format email */ s: string[] }",
      /cannot apply to string\[\]/,
    ],
    ["/** @structured */ export interface T { /** @minimum 1 */ s: unknown }", /cannot apply/],
    ["/** @structured @minItems 1 */ export interface T { s: string }", /cannot apply/],
    ["/** @structured @maxDepth 2 */ export interface T { s: string }", /not recursive/],
    ["/** @structured */ export interface T { /** @minimum one */ n: number }", /needs a number/],
    [
      "/** @structured */ export interface T { /** @format phone */ s: string }",
      /needs one of date/,
    ],
    ["/** @structured */ export interface T { /** @pattern ( */ s: string }", /regular expression/],
    [
      "/** @structured */ export interface T { /** @minimum 2 @maximum 1 */ n: number }",
      /No value meets both/,
    ],
    ["/** @structured */ export interface T { /** @nullable */ n: number }", /not supported/],
    ["/** @structured */ export interface T { /** @default 1 */ n: number }", /required field/],
    ["/** @structured */ export interface T { /** @ignore */ n: number }", /required field/],
    [
      '/** @structured */ export interface T { /** @default "1" */ n?: number }',
      /does not fit.*expected a number/,
    ],
    [
      "/** @structured */ export interface T { /** @default 0 @minimum 1 */ n?: number }",
      /does not fit.*at least 1/,
    ],
    [
      "/** @structured */ export interface T { /** @default the time now */ s?: string }",
      /needs a JSON value/,
    ],
    ["/** @structured */ export interface T { /** @default {} */ next?: T }", /without end/],
  ])("%s is reported", async (source, message) => {
    expect((await problemsOf(source)).map((it) => it.message)).toEqual([
      expect.stringMatching(message),
    ]);
  });

  test("the tag in a string, in prose or in a package name is none", async () => {
    const types = await build(`// Types tagged @structured are generated; see @structured/other.
      export const text = "/** @structured */";
      /** @structured */ export interface T { a: 1 }`);
    expect(types.T.name).toBe("T");
  });

  test("defaults may be written as in TypeScript", async () => {
    const T = await typeOf(
      `{ /** @default 'a @minimum b' */ s?: string; /** @default Level.High */ l?: Level; /** @default low */ w?: "low" | "high";
        /** @default { x: [1,
         *   2], } */ o?: { x: number[] }; /** @default "2020-01-02T00:00:00Z" */ d?: Date; /** @default 5 */ b?: bigint; /** @default null */ n?: 1 | null }`,
      "enum Level { Low, High }",
    );
    expect(T.fromValue({})).toEqual({
      s: "a @minimum b",
      l: 1,
      w: "low",
      o: { x: [1, 2] },
      d: new Date("2020-01-02"),
      b: 5n,
      n: null,
    });
  });
});

test.each([
  [
    'import type { Gone } from "./gone.js"; /** @structured */\nexport interface T { a: Gone[] }',
    /Gone cannot be resolved; it is imported from ".\/gone.js"/,
  ],
  ["/** @structured */ export interface T extends Gone { a: 1 }", /Gone cannot be resolved/],
  [
    "interface B extends Gone {}\n/** @structured */ export type T = Omit<B, 'x'>",
    /Gone cannot be resolved/,
  ],
  ["/** @structured */ export type T = { a: Partial<Gone> }", /Gone cannot be resolved/],
  ["/** @structured */ export type T = { a: 1 extends Gone ? 1 : 2 }", /Gone cannot be resolved/],
  ["/** @structured */ export interface T { [GONE]: 1; a: 1 }", /GONE cannot be resolved/],
  [
    'import { z } from "not-installed"; const S = z.object({});\n/** @structured */ export type T = typeof S',
    /cannot work out/,
  ],
  ["/** @structured */ export type T = { a: { b: 1 }['c'] }", /cannot work out/],
  [
    "type U = { a: 1 } | { b: 1 };\n/** @structured */ export interface T extends U { c: 1 }",
    /can only extend an object type/,
  ],
])("%s is an error", async (source, message) => {
  expect((await problemsOf(source)).map((it) => it.message)).toEqual([
    expect.stringMatching(message),
  ]);
});
