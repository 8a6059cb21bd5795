import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import {
  eachSchema,
  geminiFaults,
  grammarRefuses,
  throughAnthropic,
  throughOpenai,
  validator,
} from "../support/judges.js";
import { project, STRICTEST, TARGETS } from "../support/project.js";
import { corrupted, randomTypes, sourceOf } from "../support/random-types.js";

const seed = Number(process.env.SEED ?? 1);
const types = randomTypes(120, seed);
const options = { targets: TARGETS, limits: { anthropic: { optionalProperties: 2 } } };
/** So low that every step of fitting is needed. */
const TIGHT = {
  targets: ["openai", "anthropic"],
  limits: {
    openai: { depth: 3, properties: 6, enumValues: 2 },
    anthropic: { optionalProperties: 1, unions: 1 },
  },
};
const made = project(sourceOf(types));
const tight = project(sourceOf(types));
const generated = {};

beforeAll(async () => {
  await made.generate(options);
  await tight.generate(TIGHT);
  [generated.roomy, generated.tight] = [made.load(), tight.load()];
});

const FORMS = [...TARGETS, ...TIGHT.targets.map((it) => `tight ${it}`)];

function inForm(type, form) {
  const [target, room = "roomy"] = form.split(" ").toReversed();
  return generated[room][type.name].for(target);
}

/** Failures name the type, since fast-check shrinks only the value. */
function forEachType(target, check) {
  for (const type of types) {
    try {
      check(type, inForm(type, target));
    } catch (cause) {
      throw new Error(`${type.code}\n${cause.message}`, { cause });
    }
  }
}

// `toStrictEqual` takes a key named `constructor` for the class.
const comparable = (value) => fc.stringify(sortKeys(value));

function sortKeys(value) {
  if (Array.isArray(value)) return value.map(sortKeys);
  if (value instanceof Map) return new Map([...value].map(sortKeys));
  if (typeof value !== "object" || !value || Object.getPrototypeOf(value) !== Object.prototype)
    return value;
  return Object.fromEntries(
    Object.keys(value)
      .toSorted()
      .map((key) => [key, sortKeys(value[key])]),
  );
}

describe.each(FORMS)("in the %s form", (target) => {
  test("laws 1 and 2: a value survives encoding, and its JSON passes both schemas", () => {
    forEachType(target, (type, output) => {
      const validators = [output.schema(), output.relaxedSchema()].map(validator);
      const property = fc.property(type.values, (value) => {
        const json = JSON.parse(JSON.stringify(output.toValue(value)));
        for (const validate of validators) expect(validate(json) || validate.errors).toBe(true);
        const text = JSON.stringify(json);
        expect(comparable(output.fromValue(json))).toBe(comparable(type.complete(value)));
        expect(JSON.stringify(json)).toBe(text);
      });
      fc.assert(property, { seed, numRuns: 15 });
    });
  });

  test("law 3: the parser accepts exactly what Ajv does under the relaxed schema", () => {
    const EXCEPTIONS = /does not repeat|JSON text in a string|not fields of the object/;
    const isException = (issue) => EXCEPTIONS.test(issue.expected) || issue.path.includes("__json");
    const verdicts = { true: 0, false: 0 };
    forEachType(target, (type, output) => {
      const validate = validator(output.relaxedSchema());
      const values = type.values.chain((value) => corrupted(output.toValue(value)));
      const property = fc.property(values, (json) => {
        const result = output.safeFromValue(json);
        if (!result.ok && validate(json) && result.error.issues.every(isException)) return;
        expect(result.ok, result.error?.message).toBe(validate(json));
        verdicts[result.ok]++;
      });
      fc.assert(property, { seed, numRuns: 60 });
    });
    expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(500);
  });

  test("no $ref has siblings, and every definition is used", () => {
    forEachType(target, (_, output) => {
      const schema = output.schema();
      const used = new Set();
      eachSchema(schema, (it) => {
        if (it.$ref) expect(Object.keys(it)).toEqual(["$ref"]);
        used.add(it.$ref);
      });
      expect(
        Object.keys(schema.$defs ?? {}).filter((name) => !used.has(`#/$defs/${name}`)),
      ).toEqual([]);
    });
  });

  test("a grammar engine compiles the wire schema and accepts encoded values", async () => {
    for (const type of types) {
      const output = inForm(type, target);
      const texts = fc
        .sample(type.values, { seed, numRuns: 4 })
        .map((value) => JSON.stringify(output.toValue(value)));
      const schema = output.schema();
      await grammarRefuses(schema, []);
      // xgrammar misreads these: it refuses escapes under a pattern or a length, fractions near a bound,
      // and short tuples. The selfhosted form must do without them; the others are not meant for it.
      if (target !== "selfhosted") {
        eachSchema(schema, (it) => {
          for (const key of [
            "pattern",
            "propertyNames",
            "minLength",
            "maxLength",
            "exclusiveMinimum",
          ])
            delete it[key];
          if (it.minItems < it.prefixItems?.length) texts.length = 0;
        });
      }
      expect(
        await grammarRefuses(schema, texts),
        `${type.code}\n${JSON.stringify(schema)}`,
      ).toEqual([]);
    }
  });
});

test("the plain form takes typed values and its own output", () => {
  forEachType("plain", (type, output) => {
    const property = fc.property(type.values, (value) => {
      expect(comparable(output.fromValue(output.fromValue(value)))).toBe(
        comparable(type.complete(value)),
      );
    });
    fc.assert(property, { seed, numRuns: 10 });
  });
});

test("the tight limits force each step of fitting", () => {
  const explained = tight.write({ "gen-schemas.config.json": TIGHT }).run("explain").stdout;
  for (const step of [
    "list of no or one item",
    "only the parser checks it",
    "only described",
    "key of its own",
  ])
    expect(explained.split(step).length, step).toBeGreaterThan(3);
});

test.each(["openai", "tight openai"])(
  "OpenAI's transform leaves every %s schema as it is",
  (form) => {
    forEachType(form, (_, output) =>
      expect(throughOpenai(output.schema())).toEqual(output.schema()),
    );
  },
);

test.each(["anthropic", "tight anthropic"])(
  "Anthropic's transform finds nothing unsupported in %s",
  (form) => {
    forEachType(form, (_, output) => {
      const { before, after } = throughAnthropic(output.schema());
      expect(after).toEqual(before);
    });
  },
);

test("Gemini's schemas keep to its documented keywords", () => {
  forEachType("gemini", (_, output) => expect(geminiFaults(output.schema())).toEqual([]));
});

test("law 6: a type's bytes depend neither on the machine's paths nor on what is generated beside it", async () => {
  const some = types.filter((_, i) => i % 3 === 0).toReversed();
  const other = project(sourceOf(some));
  await other.generate(options);
  const files = Object.fromEntries(
    Object.entries(other.tree()).filter(([path]) => /\bT\d+\./.test(path)),
  );
  expect(Object.keys(files).length).toBeGreaterThan(some.length * 11);
  const all = made.tree();
  expect(Object.keys(files).filter((path) => all[path] !== files[path])).toEqual([]);
});

test.each(["typescript", "typescript5"])(
  "the modules compile under %s with the strictest flags",
  (compiler) => {
    const flags = { ...STRICTEST, lib: ["es2022", "dom"], erasableSyntaxOnly: false };
    const errors = made
      .typeErrors(compiler, flags)
      .split("\n")
      .filter((line) => /^\S/.test(line) && !line.startsWith("src/"));
    expect(errors).toEqual([]);
  },
);
