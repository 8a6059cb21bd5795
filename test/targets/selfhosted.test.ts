import fc from "fast-check";
import { expect, test } from "vitest";
import { isEmail } from "../../templates/runtime/core/formats.js";
import { grammarRefuses } from "../support/judges.js";
import { faults, project, typeOf } from "../support/project.js";

const options = { targets: ["selfhosted"] };
const accepted = async (T, values) => {
  const texts = values.map((it) => JSON.stringify(T.toValue(it)));
  expect(await grammarRefuses(T.schema(), texts)).toEqual([]);
  expect(texts.map((it) => T.fromText(it))).toEqual(values);
};

test("an integer has one bound on each side, and none that xgrammar misreads", async () => {
  const T = await typeOf(
    `{ /** @integer @minimum 1 @exclusiveMinimum 6 @maximum 20 @exclusiveMaximum 8.5 */ a: number;
       /** @integer @maximum -15 */ b: number; /** @integer @minimum -15 */ c: number }`,
    "",
    options,
  );
  expect(T.schema().properties.a).toEqual({ type: "integer", minimum: 7, maximum: 8 });
  await accepted(T, [{ a: 7, b: -20, c: -14 }]);
  expect(faults(T, { a: 6, b: -14, c: -16 })).toEqual(["a", "b", "c"]);
});

test("counts past 1,000 and string lengths are left to the parser", async () => {
  const T = await typeOf(
    "{ /** @maxItems 1000 */ a: 1[]; /** @maxItems 1001 */ b: 1[]; /** @maxLength 3 */ c: string }",
    "",
    options,
  );
  expect(JSON.stringify(T.schema()).match(/"max\w+":\d+/g)).toEqual(['"maxItems":1000']);
  await accepted(T, [{ a: [], b: [], c: '"\n' }]);
});

test("required keys come first, and literals with escapes are sent", async () => {
  const T = await typeOf(String.raw`{ a?: unknown; b: 'x"y' | "\n" }`, "", options);
  expect(Object.keys(T.schema().properties)).toEqual(["b", "a"]);
  expect(T.schema().properties.b.enum).toHaveLength(2);
  await accepted(T, [
    { a: [1, { k: null }], b: 'x"y' },
    { a: "s", b: "\n" },
  ]);
});

test.each(["$ref", "a]", "größe", "", 'a"b'])(
  "the key %j survives, alone and beside an index signature",
  async (key) => {
    const field = `${JSON.stringify(key)}: 1`;
    const T = await typeOf(`{ a: { ${field} }; b: { ${field}; [key: string]: 1 } }`, "", options);
    expect(T.schema().properties.b.properties).toHaveProperty("__entries");
    await accepted(T, [{ a: { [key]: 1 }, b: { [key]: 1, _ref: 1, a_b: 1, _: 1 } }]);
  },
);

test("the pattern for an email address matches what the parser takes", async () => {
  const T = await typeOf("{ /** @format email */ a: string }", "", options);
  const pattern = new RegExp(T.schema().properties.a.pattern, "u");
  const part = fc.string({ unit: fc.constantFrom(..."aaZ19.-_'^~(@"), maxLength: 3 });
  const texts = fc
    .sample(fc.tuple(part, part, part), { seed: 1, numRuns: 5000 })
    .map(([a, b, c]) => `${a}@${b}.${c}`);
  const valid = texts.filter(isEmail);
  expect(valid.length).toBeGreaterThan(20);
  expect(texts.filter((it) => pattern.test(it))).toEqual(valid);
  await accepted(
    T,
    valid.map((a) => ({ a })),
  );
});

test("a type whose grammar Ollama would cut off is fitted, unless the limit is raised", async () => {
  const deep = Array.from({ length: 92 }).reduce((it, _, i) => `{ level${i}?: ${it} }`, "1");
  const notes = async (limits) =>
    (await project(`/** @structured */ export type T = ${deep};`).generate({ ...options, limits }))
      .notes;
  expect(await notes({})).toEqual([expect.stringContaining("selfhosted (1 place as JSON text)")]);
  expect(await notes({ selfhosted: { grammarBytes: 1_000_000 } })).toEqual([]);
});
