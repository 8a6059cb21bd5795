import fc from "fast-check";
import { createGenerator } from "ts-json-schema-generator";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { validator } from "../support/judges.js";
import { project } from "../support/project.js";
import { corrupted, randomTypes, sourceOf } from "../support/random-types.js";

const seed = Number(process.env.SEED ?? 2);
const ajv = addFormats(new Ajv({ strict: false, ownProperties: true, multipleOfPrecision: 9 }));

async function bothValidators(source) {
  // ts-json-schema-generator reads a tag only from a comment that starts its line.
  const text = source
    .replaceAll("@integer", "@asType integer")
    .replaceAll("/**", "\n/**")
    .replace(/ @(?=m|u)/g, "\n * @");
  const made = project(text);
  await made.generate({ targets: ["plain"] });
  const generated = made.load();
  const peer = createGenerator({ path: made.path("src/types.ts"), skipTypeCheck: true });
  return (name) => [validator(generated[name].schema()), ajv.compile(peer.createSchema(name))];
}

test("the plain schema and ts-json-schema-generator's give the same verdicts", async () => {
  // The peer loses constraints in mapped types; see the table below.
  const types = randomTypes(130, seed, true).filter((it) => !it.code.includes("Partial<"));
  const validatorsOf = await bothValidators(sourceOf(types));
  const verdicts = { true: 0, false: 0 };
  for (const type of types) {
    const [ours, theirs] = validatorsOf(type.name);
    const property = fc.property(fc.oneof(type.values, type.values.chain(corrupted)), (value) => {
      expect(ours(value), type.code).toBe(theirs(value));
      verdicts[ours(value)]++;
    });
    fc.assert(property, { seed, numRuns: 80 });
  }
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(2000);
});

// The rows of the table in docs/migrating.md: type, value, our verdict.
test.each([
  ["Map<string, 1>", { size: 1 }, false],
  ["`id-${number}`", "other", false],
  ["bigint", 1, false],
  ["Record<`k${string}`, 1>", { other: 1 }, false],
  ["Partial<Omit<{ /** @default 1 */ n?: Digit } & { m: 1 }, 'm'>>", { n: 0 }, false],
])("they differ on purpose for %s", async (type, value, verdict) => {
  const [ours, theirs] = (
    await bothValidators(
      `/** @minimum 1 */ type Digit = number;\n/** @structured */\nexport type T = { a: ${type} };`,
    )
  )("T");
  expect([ours({ a: value }), theirs({ a: value })]).toEqual([verdict, !verdict]);
});
