// What JSON.parse loses is refused, whether or not the readers' own count of keys can be trusted.
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { project, TARGETS } from "../support/project.js";
import { corrupted, randomTypes, sourceOf } from "../support/random-types.js";

const seed = Number(process.env.SEED ?? 5);
const random = randomTypes(40, seed);
const LARGE = "1000000000000000000001";
const wide = Array.from({ length: 20 }, (_, i) => `k${i}`);

/** Types whose readers see more or less than the reply holds, each with a value. */
const KINDS = {
  Plain: ["{ a: number; b?: number[]; c: [number, number] }", { a: 1, b: [1], c: [1, 1] }],
  Wide: [
    `{ ${wide.map((it) => `${it}?: number`).join("; ")} }`,
    Object.fromEntries(wide.slice(3, 9).map((it) => [it, 1])),
  ],
  Defaults: [`{ a: number;\n/** @default {"x": 1} */ b?: { x: number } }`, { a: 1 }],
  Embedded: [
    "{ a: number; b: Deep }",
    { a: 1, b: { next: { next: { next: { next: { n: 1 } } } } } },
  ],
  Unknown: ["{ a: unknown; b: {}; c: object }", { a: [1], b: 1, c: { x: 1 } }],
  Untagged: ["{ u: { a: number; b: string } | { a: number; c: number } }", { u: { a: 1, c: 1 } }],
  Lists: ["{ u: number[] | string[] }", { u: [1] }],
  Tagged: [`{ t: "a"; n: number } | { t: "b"; m: number | null }`, { t: "b", m: 1 }],
  Limited: ["{\n/** @minimum 0 */ a: number; b: number | string }", { a: 1, b: 1 }],
  Literal: ["{ a: 1 | 1e21; b: 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 1e21 }", { a: 1, b: 1 }],
  Indexed: ["{ a: number; [key: string]: number }", { a: 1, b: 1 }],
  Collections: [
    "{ a: Map<string, number>; b: Set<number> }",
    { a: new Map([["k", 1]]), b: new Set([1]) },
  ],
};

const made = project({
  "src/random.ts": sourceOf(random),
  "src/kinds.ts": `
    interface Deep { next?: Deep; n?: number }
    ${Object.entries(KINDS)
      .map(
        ([name, [type]]) => `/** @structured */ export type ${name} = ${type};
          /** @tool */ export function take${name}(value: ${name}, last: string) { return 1; }`,
      )
      .join("\n")}
    /** @structured @additionalProperties true */ export interface Open { a: number }
    /** @tool */ export function takeOpen(value: Open, last: string) { return 1; }
    /** @structured */ export interface Nested { a: { b: Deep } }`,
  "src/tall.ts": `
    ${Array.from({ length: 300 }, (_, i) => `interface L${i} { next: L${i + 1} }`).join("\n")}
    interface L300 { next?: L300 }
    /** @structured @targets plain */ export type Tall = L0;`,
  "all.ts": 'export * from "./generated/index.js"; export { tools } from "./generated/tools.js";',
});
let api;

beforeAll(async () => {
  await made.generate({ targets: TARGETS });
  api = made.load("all.ts");
});

/** Every text of `json` in which one object has its first key `times` more times. */
function withRepeats(json, times) {
  if (typeof json !== "object" || json === null) return [];
  const isArray = Array.isArray(json);
  const heads = Object.keys(json).map((key) => (isArray ? "" : `${JSON.stringify(key)}:`));
  const parts = Object.values(json).map((it, i) => heads[i] + JSON.stringify(it));
  const whole = (some) => (isArray ? `[${some}]` : `{${some}}`);
  return [
    ...(isArray || !parts.length ? [] : [whole([...Array(times).fill(parts[0]), ...parts])]),
    ...Object.values(json).flatMap((it, i) =>
      withRepeats(it, times).map((text) => whole(parts.with(i, heads[i] + text))),
    ),
  ];
}

/** Every text of `json` in which one `1` is an integer that JSON.parse rounds. */
function withRounded(json) {
  const text = JSON.stringify(json);
  return Array.from(text.matchAll(/"(?:[^"\\]|\\.)*"|1/g))
    .filter(([word]) => word === "1")
    .map(({ index }) => text.slice(0, index) + LARGE + text.slice(index + 1));
}

/** The keys of JSON text in a string are then read, though no colon stands for them. */
const hidingColons = (text) => text.replaceAll('\\":', '\\"\\u003a');

const framed = (texts) => texts.flatMap((it) => [it, `Here it is:\n\`\`\`json\n${it}\n\`\`\``]);

const codeOf = (result) => result.error?.issues[0]?.code;

test("a repeated key is refused in any type, form and place", () => {
  const replies = fc
    .tuple(fc.constantFrom(...random), fc.constantFrom(...TARGETS))
    .chain(([{ name, values }, target]) =>
      values.chain((value) => {
        const json = api[name].for(target).toValue(value);
        // A change may leave a key out, which makes a reader read its default.
        const changed = fc.oneof(fc.constant(json), corrupted(json));
        return fc.tuple(fc.constant(name), fc.constant(target), changed);
      }),
    );
  let tried = 0;
  fc.assert(
    fc.property(replies, fc.integer({ min: 1, max: 4 }), ([name, target, json], times) => {
      for (const text of withRepeats(json, times)) {
        tried++;
        expect(codeOf(api[name].for(target).safeFromText(text)), text).toBe("repeat");
      }
    }),
    { seed, numRuns: 1500 },
  );
  expect(tried).toBeGreaterThan(1000);
});

describe.each(Object.keys(KINDS))("%s", (name) => {
  const jsonOf = (type) => (name === "Defaults" ? KINDS[name][1] : type.toValue(KINDS[name][1]));

  test.each(TARGETS)("loses no key and no digit in the %s form", (target) => {
    const type = api[name].for(target);
    const json = jsonOf(type);
    expect(type.safeFromText(JSON.stringify(json)).ok).toBe(true);
    for (const times of [1, 2, 3, 4])
      for (const text of framed(withRepeats(json, times).flatMap((it) => [it, hidingColons(it)])))
        expect(codeOf(type.safeFromText(text)), text).toBe("repeat");
    for (const text of framed(withRounded(json)))
      expect(codeOf(type.safeFromText(text)), text).toBe("rounded");
  });
});

const dispatch = (name, value) =>
  api.tools.dispatch({ id: "1", name: `take${name}`, arguments: { value, last: "" } });

test.each(Object.keys(KINDS).filter((it) => it !== "Literal"))(
  "a rounded integer anywhere in %s does not reach a tool",
  async (name) => {
    const json = api[name].for("plain").toValue(KINDS[name][1]);
    expect((await dispatch(name, json)).value).toBe(1);
    const texts = withRounded(json).map((it) => it.replace(LARGE, "1234567890123456789"));
    expect(texts.length).toBeGreaterThan(0);
    for (const text of texts)
      expect(codeOf(await dispatch(name, JSON.parse(text))), text).toBe("rounded");
  },
);

test("what an open object ignores is checked too", async () => {
  const Open = api.Open.for("plain");
  expect(codeOf(Open.safeFromText('{"a":1,"b":{"c":1,"c":2}}'))).toBe("repeat");
  expect(codeOf(Open.safeFromText(`{"a":1,"b":[${LARGE}]}`))).toBe("rounded");
  expect(Open.safeFromText(`{"a":1,"b":${"[".repeat(500)}${"]".repeat(500)}}`).error.kind).toBe(
    "limit",
  );
  expect(codeOf(await dispatch("Open", { a: 1, b: 2 ** 60 }))).toBe("rounded");
});

test("a large number that keeps its digits is read", () => {
  expect(api.Plain.fromText('{"a":1e21,"c":[9007199254740992,-1e300]}')).toEqual({
    a: 1e21,
    c: [2 ** 53, -1e300],
  });
});

test.each([
  ["Nested", (depth) => `{"a":{"b":${chain(depth - 2)}}}`],
  ["Tall", (depth) => chain(depth)],
])("the levels of %s that are not recursive count towards the limit on depth", (name, text) => {
  const kindAt = (depth) => api[name].for("plain").safeFromText(text(depth)).error?.kind;
  expect([kindAt(500), kindAt(501)]).toEqual([undefined, "limit"]);
});

function chain(depth) {
  return `${'{"next":'.repeat(depth - 1)}{}${"}".repeat(depth - 1)}`;
}
