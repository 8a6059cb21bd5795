// The fake is this package's; the client and the types are a project's generated copies.
import { symlinkSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { answer, fakeClient, sample, toolCall } from "../../src/testing/index.js";
import { project, ROOT } from "../support/project.js";

const made = project(
  {
    "src/types.ts": `/** @format date */ type Day = Date;
      /** @codec */ export const pattern = { decode: (text: string) => new RegExp(text), encode: (value: RegExp) => value.source };
      /** @choices */ export type Label = string;
      /** @structured */ export interface Note { text: string; at?: Date; size?: bigint; tags?: Set<string>; counts?: Map<string, number> }
      /** @structured */ export interface Rule { match: RegExp; from: Day; label: Label }
      /** @structured */ export type Mood = "calm" | "cross";
      /** @tool */ export function finds(match: RegExp, text: string): boolean { return match.test(text); }`,
    "all.ts": ["index", "tools", "client/index"]
      .map((it) => `export * from "./generated/${it}.js";`)
      .join("\n"),
  },
  { packages: true },
);
const messages = [{ role: "user", content: "Go." }];
let app;

beforeAll(async () => {
  await made.generate({ targets: ["anthropic"], client: true });
  app = made.load("all.ts");
});

const ask = (client, type, options) =>
  app.requestStructured(client, type, { messages, ...options });

test.each(["schema", "json", "prompt"])("values come back decoded in the mode %s", async (mode) => {
  const { Note, Rule, Mood } = app;
  const note = {
    text: "a",
    at: new Date(0),
    size: 2n ** 70n,
    tags: new Set(["x"]),
    counts: new Map([["y", 1]]),
  };
  const rule = { match: /a+/, from: new Date(0), label: "bug" };
  const client = fakeClient(note, answer(Rule, rule), sample(Rule), answer(Mood, "calm"));
  expect(await ask(client, Note, { mode })).toEqual(note);
  expect(await ask(client, Rule, { mode })).toEqual(rule);
  expect(await ask(client, Rule, { mode })).toEqual(sample(Rule));
  expect(await ask(client, Mood, { mode })).toBe("calm");
});

test("text and wrong values reach the parser, and each request is kept", async () => {
  const client = fakeClient({ text: 1 }, '```json\n{"text": "b"}\n```');
  expect(await ask(client, app.Note, { retries: 1, system: "Be brief." })).toEqual({ text: "b" });
  expect(client.requests.map((it) => it.messages.length)).toEqual([1, 3]);
  expect(client.requests[0]).toMatchObject({
    system: "Be brief.",
    responseFormat: { name: "Note" },
  });
  expect(client.requests[1].messages[2].content).toContain("text: expected a string");
});

test("a stream comes in pieces", async () => {
  const text = "a few words 😀😀😀😀😀";
  const seen = [];
  for await (const partial of app.streamStructured(fakeClient({ text }), app.Note, { messages }))
    seen.push(partial.text);
  expect(new Set(seen).size).toBeGreaterThan(3);
  expect(seen.at(-1)).toBe(text);
});

test.each(["none", "strict"])("tools run under the constraint %s", async (toolConstraint) => {
  const client = fakeClient(
    ["Looking.", toolCall(app.finds, { match: /b/, text: "abc" }), toolCall("finds", { text: 1 })],
    toolCall("missing"),
    { text: "found" },
  );
  const options = { messages, tools: app.tools, output: app.Note, toolConstraint };
  const run = await app.runTools(client, options);
  expect(run.value).toEqual({ text: "found" });
  expect(run.messages[1].content).toBe("Looking.");
  const results = client.requests[2].messages.filter((it) => it.role === "tool");
  expect(results.map((it) => it.content)).toEqual([
    "true",
    expect.stringContaining("match: expected"),
    expect.stringContaining("no tool named"),
  ]);
  expect(new Set(results.map((it) => it.call.id)).size).toBe(3);
});

test("an error is the provider's failure", async () => {
  const cause = new Error("overloaded");
  await expect(ask(fakeClient(cause), app.Note)).rejects.toMatchObject({ kind: "api", cause });
});

test("running out of replies is never retried, and shows the last message", async () => {
  const client = fakeClient({ text: 1 });
  await expect(ask(client, app.Note, { retries: 5 })).rejects.toMatchObject({
    kind: "config",
    message: expect.stringMatching(/no reply for request 2: it was given 1[^]*expected a string/),
  });
  expect(client.requests).toHaveLength(2);
  const stream = app.streamStructured(fakeClient(), app.Note, { messages });
  await expect(stream.answer()).rejects.toThrow("no reply for request 1");
});

test("a reply that cannot be written is refused at once", () => {
  expect(() => fakeClient({ match: /a/ })).toThrow(/answer\(Type, value\)[^]*- match: /);
  expect(() => fakeClient(undefined)).toThrow("cannot be written as JSON");
  expect(() => answer(app.Mood, "glad")).toThrow('"calm" or "cross"');
});

test.each(["typescript", "typescript5"])("samples and replies are typed under %s", (compiler) => {
  if (!made.has("node_modules/gen-schemas"))
    symlinkSync(ROOT, made.path("node_modules/gen-schemas"));
  made.write({
    "use.ts": `import { dynamicOutput } from "gen-schemas/dynamic";
      import { answer, fakeClient, sample, toolCall } from "gen-schemas/testing";
      import { finds, Mood, requestStructured, Rule } from "./all.js";
      export const rule: Rule = sample(Rule.withChoices({ Label: ["bug"] }).for("anthropic").refine(() => {}));
      export const count: number = sample(dynamicOutput<number>("count", { type: "number" }));
      export const mood: Promise<Mood> = requestStructured(fakeClient(answer(Mood, "calm")), Mood, { messages: [] });
      toolCall(finds, { match: /a/, text: "a" });
      // @ts-expect-error
      sample(Rule).other;
      // @ts-expect-error
      answer(Mood, "glad");
      // @ts-expect-error
      toolCall(finds, { match: "a", text: "a" });`,
  });
  const options = { strict: true, module: "nodenext", target: "es2022", types: [] };
  expect(made.typeErrors(compiler, options, ["use.ts"])).toBe("");
});
