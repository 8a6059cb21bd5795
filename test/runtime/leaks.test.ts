import { beforeAll, expect, test } from "vitest";
import { faults, project, ROOT, TARGETS } from "../support/project.js";

const made = project({
  "src/types.ts": `
    /** @structured */ export type Person = { name: string; /** @ignore */ age?: number } | { name: string; age: number };
    /** @structured */ export type Calendar = Map<Date, string>;
    /** @structured */ export interface Word { /** @pattern ^(a|b)*$ */ text: string }
    /** @structured */ export interface Box { data: unknown }
    const row = { id: 1, role: "admin", passwordHash: "hunter2", team: { name: "x", key: "hunter2" } };
    export class Money { #cents = 250; toJSON() { return { cents: this.#cents }; } }
    export class Sealed { #secret = 1; get secret() { return this.#secret; } }
    /** @tool */ export function user(): { id: number; team: { name: string } }[] { return [row]; }
    /** @tool */ export function either(): { id: number } | { id: number; role: string } { return row; }
    /** @tool */ export const save: () => void = () => row;
    /** @tool */ export function raw(): unknown { return { at: new Date(0), price: new Money(), ids: new Set([1n]) }; }
    /** @tool */ export function nested(): { meta: unknown } { return { meta: [new Money(), undefined] }; }
    /** @tool */ export function sealed(): unknown { return new Sealed(); }
    /** @tool */ export function find(id: number) { return id; }`,
  "all.ts":
    'export * from "./generated/index.js"; export { tools } from "./generated/tools.js"; export { Money } from "./src/types.js";',
});
let api;

beforeAll(async () => {
  await made.generate({ targets: TARGETS });
  api = made.load("all.ts");
});

const dispatch = (name, args) => api.tools.dispatch({ id: "1", name, arguments: args });

test.each([
  ["user", [{ id: 1, team: { name: "x" } }]],
  ["either", { id: 1, role: "admin" }],
  ["save", null],
  ["raw", { at: "1970-01-01T00:00:00.000Z", price: { cents: 250 }, ids: ["1"] }],
  ["nested", { meta: [{ cents: 250 }, null] }],
])("the tool %s sends what its type declares", async (name, expected) => {
  const { content, value } = await dispatch(name);
  expect([value, JSON.parse(content)]).toEqual([expected, expected]);
});

test("a class instance is never taken for an empty object", async () => {
  await expect(dispatch("sealed")).rejects.toMatchObject({ kind: "invalid" });
  expect(() => api.Box.toValue({ data: new api.Money() })).toThrow(/expected a JSON value/);
});

test("an integer that an SDK has rounded does not reach a tool", async () => {
  const text = '{"id": 1234567890123456789}';
  for (const args of [text, JSON.parse(text)])
    expect((await dispatch("find", args)).error.issues).toMatchObject([
      { code: "rounded", path: ["id"] },
    ]);
  expect((await dispatch("find", { id: 1e21 })).value).toBe(1e21);
});

test.each(TARGETS)(
  "a key that one member ignores is kept for another, in the %s form",
  (target) => {
    const form = api.Person.for(target);
    expect(form.fromValue(form.toValue({ name: "Ada", age: 36 }))).toEqual({
      name: "Ada",
      age: 36,
    });
  },
);

test("one instant is one key of a map, however it is written", () => {
  const json = ["2027-01-02T01:00:00+01:00", "2027-01-02T00:00:00.0004Z"].map((key) => ({
    key,
    value: "",
  }));
  expect(faults(api.Calendar.for("plain"), json)).toEqual(["1.key"]);
});

test("a time without a zone gets advice", () => {
  const { error } = api.Calendar.safeFromText('[{"key": "2027-01-02T01:00:00", "value": ""}]');
  expect(error.feedback()).toContain("add a time zone");
});

test("what a refinement throws stays out of the feedback", () => {
  for (const cause of [new Error("hunter2"), new api.StructuredError("invalid", "hunter2")]) {
    const { error } = api.Word.refine(() => {
      throw cause;
    }).safeFromValue({ text: "a" });
    expect(error.cause).toBe(cause);
    expect(error.feedback() + JSON.stringify(error.issues)).not.toContain("hunter2");
  }
});

test("an async refinement that rejects is a config error, and the process lives on", () => {
  made.write({
    "run.ts": `import { Word } from "./generated/index.js";
      const { error } = Word.refine((() => Promise.reject(new Error())) as never).safeFromValue({ text: "a" });
      setTimeout(() => console.log(error?.kind));`,
  });
  expect(made.exec(`${ROOT}/node_modules/.bin/tsx`, "run.ts").stdout).toBe("config\n");
});

test("a subclass of StructuredError is an ordinary subclass", () => {
  class Mine extends api.StructuredError {
    name = "Mine";
    twice() {
      return this.message.repeat(2);
    }
  }
  const [mine, base] = [new Mine("api", "a"), new api.StructuredError("api", "a")];
  expect(mine.twice()).toBe("aa");
  expect([mine instanceof Mine, mine instanceof api.StructuredError, base instanceof Mine]).toEqual(
    [true, true, false],
  );
});

test("a string too long for its pattern is a limit error", () => {
  expect(api.Word.safeFromValue({ text: "ab".repeat(7_000_000) }).error.kind).toBe("limit");
});
