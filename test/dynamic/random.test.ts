// Random schemas and values, with an Ajv of its own as the judge.
import Ajv2020 from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { dynamicOutput } from "../../src/dynamic/index.js";
import { TARGET_NAMES } from "../../src/model/shape.js";

const KEYS = ["a", "b", "c"];
const key = fc.constantFrom(...KEYS);
const keys = fc.uniqueArray(key, { minLength: 1, maxLength: 2 });
const count = fc.nat(2);
const scalar = fc.constantFrom(null, true, 0, 1, 1.5, "", "a", "ab");

const valuesTo = (depth) =>
  depth
    ? fc.oneof(
        scalar,
        fc.array(valuesTo(depth - 1), { maxLength: 3 }),
        ...Array(2).fill(fc.dictionary(key, valuesTo(depth - 1), { noNullPrototype: true })),
      )
    : scalar;

const leaf = fc.oneof(
  fc.constantFrom(
    {},
    true,
    false,
    ...["string", "number", "integer", "null", "object", "array"].map((type) => ({ type })),
    { type: ["string", "null"], minLength: 1 },
    { type: ["number", "boolean", "object"], minimum: 1 },
    { pattern: "b" },
  ),
  fc.record({ enum: fc.uniqueArray(valuesTo(1), { minLength: 1, selector: JSON.stringify }) }),
  fc.record({ required: keys }),
);

/** Each of `optional` is there one time in four. */
const record = (always, optional) =>
  fc
    .record({
      ...always,
      ...Object.fromEntries(
        Object.entries(optional).map(([name, it]) => [
          name,
          fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, it),
        ]),
      ),
    })
    .map((it) => JSON.parse(JSON.stringify(it)));

function schemasTo(depth, hasDefaults) {
  if (!depth) return leaf;
  const inner = fc.oneof(leaf, schemasTo(depth - 1, hasDefaults));
  const property = hasDefaults
    ? fc.tuple(inner, scalar).map(([it, json]) => ({ allOf: [it], default: json }))
    : inner;
  const some = fc.array(inner, { minLength: 2, maxLength: 3 });
  const choices = { anyOf: some, oneOf: some, not: inner };
  const conditions = { if: inner, ["th" + "en"]: inner, else: inner };
  const rules = {
    required: keys,
    minProperties: count,
    maxProperties: count,
    dependentRequired: fc.dictionary(key, keys, { maxKeys: 1 }),
    dependentSchemas: fc.dictionary(key, inner, { maxKeys: 1 }),
    ...conditions,
  };
  const type = fc.constant("object");
  return fc.oneof(
    // An object either speaks of other keys or lists them all, so no value has an extra key.
    record(
      { type, properties: fc.dictionary(key, property), additionalProperties: inner },
      {
        ...rules,
        patternProperties: fc.dictionary(fc.constantFrom("^a", "[bc]", ".*"), inner),
        propertyNames: fc.constantFrom({ pattern: "[ab]" }, { enum: ["b", "c"] }),
      },
    ),
    record(
      { type, properties: fc.record({ a: property, b: property, c: property }) },
      { ...rules, ...choices },
    ),
    record(
      { type: fc.constant("array") },
      {
        prefixItems: some,
        items: inner,
        minItems: count,
        maxItems: count,
        uniqueItems: fc.boolean(),
      },
    ),
    ...["allOf", "anyOf", "oneOf"].map((it) => record({ [it]: some }, {})),
  );
}

const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } });
const VALUES = fc.sample(valuesTo(2), { seed: 1, numRuns: 150 });

/** Calls `check` with each schema that builds; none that a value fits may be refused. */
function eachBuilt(hasDefaults, check) {
  const runs = { seed: 1, numRuns: 120 };
  let telling = 0;
  for (const it of fc.sample(schemasTo(2, hasDefaults), runs)) {
    const isValid = ajv.compile(it);
    const about = (value) => `${JSON.stringify(value)} in ${JSON.stringify(it)}`;
    let type;
    try {
      type = dynamicOutput("t", { type: "array", items: it, minItems: 1 }, { target: "plain" });
    } catch (error) {
      expect(error.message, about("a refusal")).toContain("no value fits");
      expect(
        VALUES.filter((value) => isValid(value)),
        about("a refusal"),
      ).toEqual([]);
      continue;
    }
    check(type, isValid, about);
    if (new Set(VALUES.map((value) => isValid(value))).size > 1) telling++;
  }
  expect(telling, "schemas with valid and invalid values").toBeGreaterThan(runs.numRuns / 2);
}

test("every valid value travels in every form, and no other", () => {
  eachBuilt(false, (type, isValid, about) => {
    for (const value of VALUES.filter((it) => !isValid(it)))
      expect(() => type.toValue([value]), about(value)).toThrow("does not fit");
    for (const target of TARGET_NAMES) {
      expect(() => type.for(target), about(target)).not.toThrow();
      const form = type.for(target);
      const isOnWire = ajv.compile(form.schema());
      for (const value of VALUES.filter((it) => isValid(it))) {
        const trip = () => {
          const json = form.toValue([value]);
          return [isOnWire(json), form.fromValue(json)];
        };
        expect(trip, `${target}: ${about(value)}`).not.toThrow();
        expect(trip(), `${target}: ${about(value)}`).toEqual([true, [value]]);
      }
    }
  });
}, 120_000);

test("defaults change no verdict", () => {
  eachBuilt(true, (type, isValid, about) => {
    // A null may stand for an absent key, and so is another value than Ajv takes it for.
    for (const value of VALUES.filter((it) => isValid(it) || !/null/.test(JSON.stringify(it))))
      expect(type.safeFromValue([value]).ok, about(value)).toBe(isValid(value));
  });
}, 120_000);
