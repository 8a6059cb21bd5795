import { beforeAll, expect, test } from "vitest";
import { project } from "../support/project.js";

const made = project(`
/** @structured */
export interface Story {
  title: string;
  mood?: "calm" | "wild";
  words?: number;
  when?: Date;
  /** @format email */ by?: string;
  parts?: ({ kind: "text"; body: string } | { kind: "image"; alt: string })[];
  facts?: Record<string, string>;
  pair?: [name: string, ...scores: number[]];
  seen?: Set<string>;
  extra?: unknown;
  cleared?: string | null;
}
/** @structured */ export type Lines = string[];
/** @structured */ export type Text = string;`);
let Story, Lines, Text;

beforeAll(async () => {
  await made.generate();
  ({ Story, Lines, Text } = made.load());
});

function partialOf(type, text) {
  const [whole, split] = [type.stream(), type.stream()];
  const partial = whole.push(text);
  expect(text.split("").map(split.push).at(-1)).toEqual(partial);
  return partial;
}

test.each([
  ["Here {you} go", undefined],
  ['{"tit', {}],
  ['{"title": "Onc', { title: "Onc" }],
  ['{"title": "a\\', { title: "a" }],
  ['{"title": "a\\u00', { title: "a" }],
  ['{"title": "a\\ud83d', { title: "a" }],
  ['{"title": "a\ud83d', { title: "a" }],
  ['{"title": "a\\ud83d\\ude00', { title: "a😀" }],
  ['{"words": 12', {}],
  ['{"words": 1250,', { words: 1250 }],
  ['{"mood": "cal', {}],
  ['{"mood": "CALM"', { mood: "calm" }],
  ['{"by": "a@b.c', {}],
  ['{"when": "2020-01-02T00:00:00Z', {}],
  ['{"when": "2020-01-02T00:00:00Z"', { when: new Date("2020-01-02") }],
  ['{"mood": null, "parts": null, "cleared": null, "other": {"a": [1]}, "words": "many",', {}],
  ['{"cleared": {"__null": true}', { cleared: null }],
  ['{"parts": [{', { parts: [] }],
  ['{"parts": [{"kind": "te', { parts: [] }],
  ['{"parts": [{"kind": "text", "body": "Hel', { parts: [{ kind: "text", body: "Hel" }] }],
  ['{"parts": [{"alt": "A ca', { parts: [{ alt: "A ca" }] }],
  ['{"facts": [{"key": "ca', { facts: {} }],
  [
    '{"facts": [{"value": "v", "key": "a"}, {"key": "b", "value": "gro',
    { facts: { a: "v", b: "gro" } },
  ],
  ['{"pair": {"name": "n", "scores": [1, 2, 3', { pair: ["n", 1, 2] }],
  ['{"seen": ["a", "b', { seen: new Set(["a"]) }],
  ['{"extra": {"__json": "[1', {}],
  ['{"extra": {"__json": "[1]"}', { extra: [1] }],
  ['<think>{"title": "draft"}', undefined],
  ['Like {this:\n```json\n{"title": "Onc', { title: "Onc" }],
  ['{"title": "draft"}</think>', undefined],
  ["<think>x</think> See [1].\n```json\n{title: 'Onc", { title: "Onc" }],
  ['{"title": "Done"}\n``` See [1] and {"other": 1}', { title: "Done" }],
])("after %j the partial is %j", (text, expected) =>
  expect(partialOf(Story, text)).toStrictEqual(expected),
);

test("roots that are no object grow too, with or without their wrapper", () => {
  expect(partialOf(Lines, '{"value": ["a", "b')).toEqual(["a", "b"]);
  expect(partialOf(Lines, '["a", "b')).toEqual(["a", "b"]);
  expect(partialOf(Text, '{"value": "Onc')).toBe("Onc");
  expect(partialOf(Text.for("plain"), ' "Onc')).toBe("Onc");
  expect(partialOf(Story.for("plain"), '{"extra": {"a": [1, "b')).toEqual({
    extra: { a: [1, "b"] },
  });
});

test("the partial is one live value; a snapshot is a new one that shares what is finished", () => {
  const stream = Story.stream();
  const live = stream.push('{"parts": [{"kind": "text", "body": "a"}, {"kind": "text", "body": "b');
  const first = stream.snapshot();
  expect(stream.push("c")).toBe(live);
  const second = stream.snapshot();
  expect([first, second, live].map((it) => it.parts[1].body)).toEqual(["b", "bc", "bc"]);
  expect(second).not.toBe(first);
  expect(second.parts[0]).toBe(first.parts[0]);
});

test.each([
  ['{"title": "On', [], [["title"], ["words"], []]],
  ['{"title": "On", "words": 1', [["title"]], [["words"], []]],
  [
    '{"parts": [{"kind": "text", "body": "a"}, {"kind": "text", "body": "a',
    [
      ["parts", 0],
      ["parts", 0, "body"],
      ["parts", 1, "kind"],
    ],
    [["parts"], ["parts", 1], ["parts", 1, "body"], ["parts", 2]],
  ],
  [
    '{"facts": [{"key": "a", "value": "x"}, {"key": "b", "value": "x',
    [["facts", "a"]],
    [["facts", "b"], ["facts"]],
  ],
  ['{"pair": {"name": "n', [], [["pair", 0]]],
  ['{"title": "a"}', [[], ["title"], ["mood"]], []],
])("after %j, isDone tells what is complete", (text, done, open) => {
  const stream = Story.stream();
  stream.push(text);
  expect([...done, ...open].filter(stream.isDone)).toEqual(done);
});

test("fromPartial decodes half-received JSON as a stream would", () => {
  const json = {
    title: "On",
    mood: null,
    facts: [{ key: "a", value: "x" }, { key: "b" }],
    when: "2027-01",
  };
  expect(Story.fromPartial(json)).toEqual({ title: "On", facts: { a: "x" } });
  expect([Lines.fromPartial({ value: ["a"] }), Lines.fromPartial(undefined)]).toEqual([
    ["a"],
    undefined,
  ]);
});

test.each(
  [
    { title: "a", parts: [{ kind: "text", body: "b" }, { alt: "c" }], pair: { scores: [1, 2] } },
    { result: { title: "a", words: "12" } },
    [{ title: "a" }],
    { title: undefined, words: -0 },
    { words: NaN, seen: ["a", undefined, "b"] },
    { when: new Date(0), title: { toJSON: (key) => key } },
    { title: Object("a"), facts: new Map([["a", "b"]]) },
    JSON.parse('{"extra": {"__proto__": {"a": 1}, "constructor": 2}}'),
  ].map((it) => [it]),
)("fromPartial(%o) is what a stream shows after its text", (json) => {
  for (const type of [Story, Story.for("plain")])
    expect(type.fromPartial(json)).toStrictEqual(type.stream().push(JSON.stringify(json)));
});

test("fromPartial keeps the limit on depth", () => {
  const extra = JSON.parse("[".repeat(500) + "]".repeat(500));
  expect(() => Story.fromPartial({ extra })).toThrow(expect.objectContaining({ kind: "limit" }));
});

test("a streamed number is the one that JSON.parse reads", () => {
  const words = [
    "0",
    "0.07",
    "10.50",
    "999999999999999",
    "0.1234567890123",
    "4.35",
    "1.1e2",
    "-0.3",
  ];
  for (const word of [...words, "0.30000000000000004", "123456789012345.67"])
    expect(partialOf(Story, `{"words": ${word},`)).toEqual({ words: JSON.parse(word) });
  for (const word of ["00", "01.5", "1.", ".5", "1.2.3", "1..2", "+1"])
    expect(partialOf(Story, `{"words": ${word},`)).toEqual({});
});

test("end validates in full, and runs refinements", () => {
  const stream = Story.refine((it) => ({ ...it, title: it.title.trim() })).stream();
  stream.push('{"title": " a "}');
  expect(stream.end()).toEqual({ title: "a" });
  expect(() => stream.push("x")).toThrow(expect.objectContaining({ kind: "config" }));
  const invalid = Story.stream();
  invalid.push('{"words": 1}');
  expect(() => invalid.end()).toThrow(/title: expected a string/);
});

test.each(["typescript", "typescript5"])(
  "a partial's type keeps unions usable under %s",
  (compiler) => {
    made.write({
      "use.ts": `import { Story } from "./generated/index.js";
      const partial = Story.stream().push("");
      const part = partial?.parts?.[0];
      export const body: string | undefined = part?.kind === "text" ? part.body : undefined;
      export const when: Date | undefined = partial?.when;
      export const name: string | undefined = partial?.pair?.[0];
      // @ts-expect-error may not have come yet
      export const title: string = partial!.title;`,
    });
    expect(made.typeErrors(compiler, undefined, ["use.ts"])).toBe("");
  },
);
