import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { scan } from "../../templates/runtime/reply/candidates.js";
import { build, TARGETS } from "../support/project.js";
import { randomTypes, sourceOf } from "../support/random-types.js";

const seed = Number(process.env.SEED ?? 3);
const types = randomTypes(60, seed);
let generated;

beforeAll(async () => {
  generated = await build(sourceOf(types), {
    targets: TARGETS,
    limits: { anthropic: { optionalProperties: 2, unions: 2 }, openai: { depth: 4 } },
  });
});

/** An output type in some form, and the JSON text of one of its values. */
const answers = fc
  .tuple(fc.constantFrom(...types), fc.constantFrom(...TARGETS), fc.constantFrom(0, 1))
  .chain(([type, target, space]) =>
    type.values.map((value) => {
      const output = generated[type.name].for(target);
      return {
        output,
        json: JSON.stringify(output.toValue(value), undefined, space),
        [fc.toStringMethod]: () => `${target}: ${type.code}`,
      };
    }),
  );
const PREFIXES = ["", "```json\n", '<think>{} [ "</think>\n', "It's {like} so:\n```\n"];
const SLIPS = [
  ..."{}[]\"',:\\/*#\n 0-.e",
  "",
  "null",
  "<think>",
  "</think>",
  "```",
  "True",
  "__proto__",
];

function chunksOf(text, sizes) {
  const chunks = [];
  for (let at = 0; at < text.length; at += chunks.at(-1).length)
    chunks.push(text.slice(at, at + sizes[chunks.length % sizes.length]));
  return chunks;
}

const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...SLIPS)), { maxLength: 3 });
const mutated = (text, changes) =>
  changes.reduce(
    (it, [at, removed, added]) =>
      it.slice(0, at % (it.length + 1)) + added + it.slice((at % (it.length + 1)) + removed),
    text,
  );

test("law 4: however a reply is cut into chunks, the stream shows the same partial", () => {
  const property = fc.property(
    answers,
    fc.constantFrom(...PREFIXES),
    edits,
    sizes,
    ({ output, json }, prefix, changes, cuts) => {
      const text = mutated(prefix + json, changes);
      const stream = output.stream();
      const partials = chunksOf(text, cuts).map(stream.push);
      if (stream.safeEnd().ok) expect(partials.at(-1), text).toEqual(output.stream().push(text));
    },
  );
  fc.assert(property, { seed, numRuns: 3000 });
});

test("law 5: a reply cut off inside its JSON is never a success", () => {
  const property = fc.property(
    answers,
    fc.constantFrom(...PREFIXES),
    ({ output, json }, prefix) => {
      fc.pre(/^[[{"]/.test(json) && (json[0] !== '"' || !prefix.includes("like")));
      expect(output.fromText(prefix + json)).toEqual(output.fromText(json));
      for (let end = 1; end < json.length; end++) {
        const text = prefix + json.slice(0, end);
        expect(output.safeFromText(text).error?.kind, text).toBe("truncated");
      }
    },
  );
  fc.assert(property, { seed, numRuns: 500 });
});

const LEAD_INS = [
  "",
  "Sorry, I meant:",
  "For example:",
  "Die richtige Form ist",
  "Voici le modèle :",
  "Debería verse así:",
  "正确的格式如下：",
  "訂正します。",
  "Kwa mfano,",
  "الصيغة:",
];

test("law 7: valid decoys around a damaged answer are never taken for it", () => {
  let refusals = 0;
  const decoy = fc.tuple(fc.constantFrom(...LEAD_INS), fc.constantFrom(" ", "\n", "\n```json\n"));
  const property = fc.property(
    fc.tuple(fc.constantFrom(...types), fc.constantFrom(...TARGETS)).chain(([type, target]) => {
      const output = generated[type.name].for(target);
      const json = type.values.map((value) => JSON.stringify(output.toValue(value)));
      return fc.tuple(fc.constant(output), json, json);
    }),
    fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...SLIPS.filter((it) => !/think/.test(it)))),
    fc.array(decoy, { maxLength: 2 }),
    fc.array(decoy, { minLength: 1, maxLength: 2 }),
    fc.boolean(),
    ([output, json, other], edit, some, more, swap) => {
      const damaged = mutated(json, [edit]);
      // Without one of the type's keys, what is left of the answer is no attempt.
      const keys = json[0] === "{" ? Object.keys(JSON.parse(json)) : [];
      fc.pre(keys.some((key) => damaged.includes(`${JSON.stringify(key)}:`)));
      // Outside its string, a closing tag makes reasoning of all that came before it.
      fc.pre(!json.includes("</think>"));
      const own = output.safeFromText(damaged);
      const print = (decoys) =>
        decoys
          .map(([lead, gap]) => `${lead}${gap}${other}${gap.length > 1 ? "\n```" : ""}\n`)
          .join("");
      const text = `${print(swap ? more : some)}\n${damaged}\n${print(swap ? some : more)}`;
      const result = output.safeFromText(text);
      if (result.ok) expect([own.value, output.fromText(json)], text).toContainEqual(result.value);
      else refusals++;
    },
  );
  fc.assert(property, { seed, numRuns: 4000 });
  expect(refusals).toBeGreaterThan(3000);
});

/** Whether all that `partial` shows is in `value`; a string may be unfinished. */
function isPartOf(partial, value) {
  if (partial === undefined) return true;
  if (typeof partial === "string") return typeof value === "string" && value.startsWith(partial);
  if (partial instanceof Map || partial instanceof Set)
    return value.constructor === partial.constructor && isPartOf([...partial], [...value]);
  if (!Array.isArray(partial) && Object.prototype.toString.call(partial) !== "[object Object]")
    return isDeepStrictEqual(partial, value);
  return (
    Array.isArray(partial) === Array.isArray(value) &&
    Object.keys(partial).every((key) => isPartOf(partial[key], value[key]))
  );
}

test("every partial is a part of the final value, and the last one is all of it", () => {
  const property = fc.property(answers, sizes, ({ output, json }, cuts) => {
    fc.pre(/^[[{]/.test(json));
    const value = output.fromText(json);
    const stream = output.stream();
    const snapshots = chunksOf(json, cuts).map((chunk) => (stream.push(chunk), stream.snapshot()));
    expect(
      snapshots.filter((it) => !isPartOf(it, value)),
      json,
    ).toEqual([]);
    expect(isPartOf(value, snapshots.at(-1)), json).toBe(true);
  });
  fc.assert(property, { seed, numRuns: 2000 });
});

test("a mutated reply gives a value of the type, or a StructuredError", () => {
  let successes = 0;
  const property = fc.property(
    answers,
    fc.constantFrom(...PREFIXES),
    edits,
    ({ output, json }, prefix, changes) => {
      const result = output.safeFromText(mutated(prefix + json, changes));
      if (!result.ok) return result.error instanceof generated.StructuredError;
      expect(output.for("plain").fromValue(result.value)).toEqual(result.value);
      successes++;
    },
  );
  fc.assert(property, { seed, numRuns: 5000 });
  expect(successes).toBeGreaterThan(1000);
  expect(Object.keys(Object.prototype)).toEqual([]);
});

describe("the scanner", () => {
  // The leading 0 keeps the text from the shortcut through `JSON.parse`.
  const scanned = (text) =>
    scan(`[0,${text}]`).candidates.find(
      (it) => it.start === 0 && it.end === text.length + 4 && !it.repairs,
    )?.json;

  test("agrees with JSON.parse on valid JSON", () => {
    const escaped = fc
      .string({ unit: "binary" })
      .map(
        (it) =>
          `"${it.replace(/[^]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`,
      );
    const property = fc.property(
      fc.oneof(fc.json({ stringUnit: "binary" }), fc.json(), escaped),
      (text) => {
        expect(JSON.stringify(scanned(text))).toBe(JSON.stringify([0, JSON.parse(text)]));
      },
    );
    fc.assert(property, { seed, numRuns: 3000 });
  });

  test("takes nothing for strict JSON that JSON.parse refuses", () => {
    const property = fc.property(fc.json({ maxDepth: 2 }), edits, (json, changes) => {
      const text = mutated(json, changes);
      if (scanned(text) !== undefined) expect(scanned(text)).toEqual(JSON.parse(`[0,${text}]`));
    });
    fc.assert(property, { seed, numRuns: 5000 });
  });
});
