import { buildSync } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { project } from "../support/project.js";

const made = project(`
/** @structured */ export interface Note { text: string }
/** @structured */ export interface Chain { next?: Chain; data?: unknown }
/** @structured */ export type Numbers = number[];
type Fork = { next: Fork | null; a: string } | { next: Fork | null; b: string };
/** @structured */ export interface Forks { root: Fork }
/** @structured */ export interface Tree { text: string; /** @uniqueItems */ kids: Tree[] }`);
let types;

beforeAll(async () => {
  await made.generate({ targets: ["plain", "openai"] });
  types = made.load();
  buildSync({
    entryPoints: [made.path("generated/index.ts")],
    bundle: true,
    format: "esm",
    outfile: made.path("bundle.js"),
  });
});

const nest = (depth, wrap, core) => Array.from({ length: depth }).reduce(wrap, core);
const ANSWER = JSON.stringify('{"text":"found"}');

// Quadratic work on any of these would not end within the test's timeout.
test.each([
  ['"{".repeat(1e7)', "limit"],
  ['"[".repeat(1e7)', "limit"],
  ['"[".repeat(1e5) + "]".repeat(1e5)', "limit"],
  ['"so " + \'{"a":\'.repeat(1e5) + "1" + "}".repeat(1e5)', "limit"],
  ['"x".repeat(16_000_001)', "limit"],
  ['"[" + "{},".repeat(3.3e6) + "]"', "limit"],
  ['"[" + "{},".repeat(1.9e6) + "]"', "invalid"],
  ['"{" + "a:1,".repeat(2.5e6) + "}"', "limit"],
  [`'So {"mode":"fast"}. '.repeat(3e5) + ${ANSWER}`, "found"],
  [`'{"text":1} {x} [1] '.repeat(1e5) + ${ANSWER}`, "ambiguous"],
  [`${ANSWER}.repeat(3e5)`, "found"],
  [`"{a ".repeat(3e5) + "\\n" + ${ANSWER}`, "found"],
  [`"{a ".repeat(3e5) + "}".repeat(3e5) + ${ANSWER}`, "found"],
  [`("[".repeat(400) + "x" + "]".repeat(400)).repeat(1000) + ${ANSWER}`, "found"],
  ['"[/*".repeat(3e5)', "truncated"],
  ['"{\\"".repeat(3e5)', "truncated"],
  [`"<think>" + "<a> </b>".repeat(1e6) + "</think>" + ${ANSWER}`, "found"],
  [`'{"text":"' + "a\\\\n".repeat(2e6)`, "truncated"],
  [`${ANSWER} + " ".repeat(5e6) + "x"`, "found"],
])("%s ends under a 512 MB heap, whole and streamed", (text, expected) => {
  made.write({
    "run.js": `import { Note } from "./bundle.js";
      const text = ${text};
      const outcome = (read) => { try { return read().text; } catch (error) { return error.kind ?? error.message; } };
      const stream = Note.stream();
      console.log(outcome(() => Note.fromText(text)), outcome(() => {
        for (let i = 0; i < text.length; i += 16) stream.push(text.slice(i, i + 16));
        return stream.end();
      }));`,
  });
  expect(made.exec(process.execPath, "--max-old-space-size=512", "run.js")).toMatchObject({
    stdout: `${expected} ${expected}\n`,
  });
});

test("deep and cyclic values are a limit error", () => {
  const cyclic = {};
  cyclic.next = cyclic;
  for (const value of [
    nest(100_000, (next) => ({ next }), {}),
    cyclic,
    { data: cyclic },
    { data: nest(100_000, (it) => [it], []) },
  ]) {
    expect(types.Chain.safeFromValue(value).error.kind).toBe("limit");
    expect(() => types.Chain.for("openai").toValue(value)).toThrow(
      expect.objectContaining({ kind: "limit" }),
    );
  }
  expect(() => types.parseJsonLenient("[".repeat(501) + "]".repeat(501))).toThrow(
    expect.objectContaining({ kind: "limit" }),
  );
});

test("too many repairs are a limit error", () => {
  expect(
    types.Numbers.safeFromText(JSON.stringify(Array.from({ length: 200_001 }, () => "1"))).error
      .kind,
  ).toBe("limit");
});

test("500 levels are read, and 501 are not", () => {
  const text = (depth) => `So: ${JSON.stringify(nest(depth - 1, (next) => ({ next }), {}))}`;
  expect([500, 501].map((depth) => types.Chain.safeFromText(text(depth)).error?.kind)).toEqual([
    undefined,
    "limit",
  ]);
});

test("nested unions do not take exponential time", () => {
  const forks = (last) => ({
    root: nest(400, (next) => ({ next, b: "x" }), { next: null, b: last }),
  });
  const Forks = types.Forks.for("openai");
  expect(Forks.fromValue(Forks.toValue(forks("x")))).toEqual(forks("x"));
  expect(
    Forks.safeFromText(JSON.stringify(forks(1))).error.issues.map((it) => it.path.length),
  ).toEqual([402]);
});

test("__proto__ in a reply never touches a prototype", () => {
  const text = "{data: {'__proto__': {polluted: 1}}}";
  const stream = types.Chain.stream();
  for (const { data } of [types.Chain.fromText(text), stream.push(text), stream.snapshot()]) {
    expect([data.polluted, Object.keys(data)]).toEqual([undefined, ["__proto__"]]);
  }
});

const deep = (depth, text) =>
  nest(depth, (it) => ({ text: "", kids: [it, { text: "leaf", kids: [] }] }), { text, kids: [] });

test("unique items are compared however deep they differ", () => {
  const isValid = (...texts) =>
    types.Tree.safeFromValue({ text: "", kids: texts.map((it) => deep(200, it)) }).ok;
  expect([isValid("a", "b"), isValid("a", "b", "a"), isValid("\0", "\0")]).toEqual([
    true,
    false,
    false,
  ]);
});

test("each level of unique items does not read all that is below it", () => {
  const tree = deep(240, "x".repeat(5e7));
  expect(types.Tree.safeFromValue(tree).ok).toBe(true);
});

test("an error has a stack trace when it is thrown, and other errors keep theirs", () => {
  expect(types.Note.safeFromValue({}).error.stack).toMatch(/^StructuredError: [^]*text/);
  expect(new Error("after").stack).toContain("limits.test");
  for (const read of [() => types.Note.fromValue({}), () => types.Note.fromText("{}")])
    expect(read).toThrow(
      expect.objectContaining({ stack: expect.stringContaining("limits.test") }),
    );
});
