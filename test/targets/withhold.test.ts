import { expect, test } from "vitest";
import { dynamicOutput } from "../../src/dynamic/index.js";
import { faults, project, typeOf } from "../support/project.js";

const TYPE = `{ /** @pattern ^a$ */ a: string; /** @format email */ b: string; c: bigint;
  /** @integer @exclusiveMinimum 1 */ d: number; e: [1, "x"] }`;
const WRONG = { a: "b", b: "b", c: "b", d: 1, e: [1, "x", 3] };
const keywordsIn = (schema) => [
  ...new Set(JSON.stringify(schema).match(/(?<=")(pattern|format|\w*inimum|m..Items)(?=":)/g)),
];

test("withheld keywords are described and enforced, for that target alone", async () => {
  const T = await typeOf(TYPE, "", {
    targets: ["openai", "anthropic"],
    withhold: { openai: ["pattern", "format"] },
  });
  expect(keywordsIn(T.schema())).toEqual(["exclusiveMinimum"]);
  expect(T.schema().properties.a.description).toBe("(matching /^a$/)");
  expect(keywordsIn(T.for("anthropic").schema())).toEqual(["pattern", "format"]);
  expect(faults(T, { ...WRONG, e: 1 })).toEqual(["a", "b", "c", "d", "e"]);
});

test("a withheld keyword does not stand in for another, nor bound a tuple", async () => {
  const T = await typeOf(TYPE, "", {
    targets: ["selfhosted"],
    withhold: { selfhosted: ["pattern", "minimum", "minItems", "maxItems"] },
  });
  expect(keywordsIn(T.schema())).toEqual([]);
  expect(faults(T, WRONG)).toEqual(["a", "b", "c", "d", "e"]);
});

test("a dynamic output type withholds too", () => {
  const schema = { type: "object", properties: { a: { type: "string", pattern: "^a$" } } };
  const T = dynamicOutput("T", schema, { withhold: { openai: ["pattern"] } });
  expect(keywordsIn(T.schema())).toEqual([]);
  expect(keywordsIn(T.for("anthropic").schema())).toEqual(["pattern"]);
  expect(faults(T, { a: "b" })).toEqual(["a"]);
});

test.each([
  [{ openai: ["patern"] }, "withhold.openai[0]"],
  [{ plain: ["pattern"] }, "withhold.plain"],
])("%j is refused", async (withhold, path) => {
  const made = project("/** @structured */ export type T = { a: 1 };");
  await expect(made.generate({ withhold })).rejects.toThrow(path);
});

test("Gemini is not sent maxItems", async () => {
  const T = await typeOf("{ /** @minItems 1 @maxItems 2 */ a: 1[] }", "", { targets: ["gemini"] });
  expect(keywordsIn(T.schema())).toEqual(["minItems"]);
  expect(faults(T, { a: [1, 1, 1] })).toEqual(["a"]);
});
