// Constraints that reach a value by a longer way, and tags that must not be passed over.
import { expect, test } from "vitest";
import { validator } from "../support/judges.js";
import { faults, problemsOf, TARGETS, typeOf } from "../support/project.js";

const ALIASES = `
  /** @format email */ type Email = string;
  /** @minimum 1 */ type Pos = number;
  /** @minItems 1 */ type Some = string[];
  interface Base { to?: Email; o?: { /** @minimum 1 */ n: number }; list?: Pos[]; next?: Base }
  interface Redeclared extends Base { to?: string; o?: { n: number; m?: 1 }; list?: number[]; next?: Redeclared }
  interface Again extends Redeclared { to?: string }
  interface Merged { /** @minimum 1 */ a: number }
  interface Merged { a: number }
  interface Counts { [key: string]: Pos; total: number }
  const list: Email[] = [];
  const holder = { list };
  declare const user: { /** @minLength 2 */ name: string };
  function take(/** @minimum 1 */ n: number) {}
  type Split<S> = S extends \`\${infer H},\${infer R}\` ? [H, ...Split<R>] : [S];
  type Reversed<L> = L extends [infer H, ...infer R] ? [...Reversed<R>, H] : [];`;

test.each([
  ["Redeclared", { to: "a@b.co" }, { to: "x" }],
  ["Redeclared", { o: { n: 1 } }, { o: { n: 0 } }],
  ["Redeclared", { next: { next: { list: [1] } } }, { next: { next: { list: [0] } } }],
  ["Partial<Again>", { to: "a@b.co" }, { to: "x" }],
  ["Merged", { a: 1 }, { a: 0 }],
  ["Counts", { total: 1 }, { total: 0 }],
  ["Record<string, Pos> & { total: number }", { total: 1 }, { total: 0 }],
  ["{ l: string[] } & { l: Email[] }", { l: ["a@b.co"] }, { l: ["x"] }],
  ["Set<string> & Set<Email>", ["a@b.co"], ["x"]],
  ["string[] & ('a' | 'b')[]", ["a"], ["c"]],
  ["{ n: Pos }[] & { m: 1 }[]", [{ n: 1, m: 1 }], [{ n: 0, m: 1 }]],
  ["typeof user.name", "ab", "a"],
  ["[...[Pos, Pos], z: number]", [1, 1, 0], [1, 0, 0]],
  ["[...[string, string], Email]", ["x", "x", "a@b.co"], ["x", "x", "x"]],
  ["{ [K in 'a']: /** @minimum 1 */ number }", { a: 1 }, { a: 0 }],
  ["Split<'a,b'>[number]", "b", "c"],
  ["Reversed<[string, number]>", [1, "a"], [1, 1]],
])("%s takes %j and not %j", async (type, good, bad) => {
  const T = await typeOf(`{ it: ${type} }`, ALIASES, { targets: ["plain"] });
  expect([faults(T, { it: good }).length, faults(T, { it: bad }).length]).toEqual([0, 1]);
});

test.each([
  ["typeof holder.list", /cannot be traced/],
  ["Parameters<typeof take>[0]", /cannot be traced/],
  ["[1, ...Some]", /spread into a tuple/],
  ["[a: 1, b?: 2 | null, c?: 3]", /null/],
  ["{ /** Visible unless @ignore is set. */ a?: string }", /in the middle of a sentence/],
  ["{ /** Falls back to the @default locale */ a?: string }", /needs a JSON value/],
  ["{ /** @pattern /[a-z]+/i */ a: string }", /without slashes/],
  ['{ /** @pattern "[a-z]+" */ a: string }', /without slashes/],
  ["{ /** @pattern ^[a-z]+$ lower case only */ a: string }", /without slashes/],
  ["{ /** @minimum 1 */ [K in 'a']: number }", /cannot apply here/],
  ["{ a: number /** @minimum 1 */; b: 1 }", /cannot apply here/],
  ["Array<number /** @minimum 1 */>", /cannot apply here/],
  ["[n: /** @minimum 1 */ number]", /cannot apply here/],
  ["{ readonly /** @minimum 1 */ a: number }", /cannot apply here/],
  ["{\n/** @minimum 1 */\n\n/** The count. */\na: number }", /cannot apply here/],
])("%s is refused", async (type, message) => {
  const problems = await problemsOf(
    `${ALIASES}\n/** @structured */ export type T = { it: ${type} };`,
  );
  expect(problems.map((it) => it.message)).toEqual([expect.stringMatching(message)]);
});

test("@hidden within a sentence is prose", async () => {
  const T = await typeOf(
    "{ /** Shown unless @hidden is set. */ a?: string; /** @hidden */ b?: string; c: '/** @minimum 1 */' }",
  );
  expect(Object.keys(T.schema().properties)).toEqual(["a", "c"]);
});

test("Partial drops a default that comes from an alias", async () => {
  const T = await typeOf(
    "{ whole: S; patch: Partial<S> }",
    "/** @default 3 */ type Retries = number; interface S { retries?: Retries; /** @default 5 */ big?: bigint | null }",
  );
  expect(T.fromValue({ whole: {}, patch: {} })).toStrictEqual({
    whole: { retries: 3, big: 5n },
    patch: {},
  });
});

test("a recursive record encodes at its last level", async () => {
  const T = await typeOf("Dir", "/** @maxDepth 2 */ interface Dir { sub: Record<string, Dir> }", {
    targets: TARGETS,
  });
  const value = { sub: { a: { sub: {} } } };
  for (const form of TARGETS.map((it) => T.for(it)))
    expect(form.fromValue(form.toValue(value))).toEqual(value);
});

test("undefined travels as null, and its key may not be left out", async () => {
  const T = await typeOf("string | undefined", "", { targets: TARGETS });
  for (const form of TARGETS.map((it) => T.for(it)))
    expect(validator(form.schema())(form.toValue(undefined))).toBe(true);
  expect(faults(T, {})).toEqual(["value"]);
  expect(
    faults(await typeOf("{ a: Record<string, string | undefined> }"), { a: [{ key: "k" }] }),
  ).toEqual(["a.0.value"]);
});
