import { expect, test } from "vitest";
import { problemsOf, project } from "../support/project.js";

const sourcesOf = (code) => ({
  "node_modules/dep/index.d.ts":
    "export type Text = string; export interface Session { userId: string }",
  "src/tools.ts": `import type { Session, Text } from "dep";
interface Args { query: string }
interface Ctx { userId: string }
type Handler = (args: Args, second: Ctx) => string;
/** @tool */
export ${code}`,
});

test.each([
  "function f(args: Args, ctx: { userId: string }) {}",
  "function f(args: Args, context: Ctx) {}",
  "function f(args: Args, _ctx: Ctx) {}",
  "function f(args: Args, runContext: Ctx) {}",
  "function f(args: Args, ctx?: Ctx) {}",
  "function f(args: Args, ctx: Ctx | null) {}",
  "function f(args: Args, ctx: Ctx | string) {}",
  "function f(args: Args, ctx: Ctx & Args) {}",
  'function f(args: Args, ctx = { userId: "" }) {}',
  "function f(args: Args, ctx: any) {}",
  "function f(args: Args, ctx: unknown) {}",
  "function f(args: Args, ctx: Record<string, string>) {}",
  "function f(args: Args, ctx: { db: { query(): void } }) {}",
  "function f(args: Args, ctx: Session) {}",
  "function f(args: Args, ctx: Ctx, /** @ignore */ done?: () => void) {}",
  "function f(args: Args, { userId }: Ctx) {}",
  "function f({ query }: Args, ctx: Ctx) {}",
  "function f(ctx: Ctx, args: Args) {}",
  "function f(ctx: Ctx) {}",
  "function f(args: Args, c: Ctx) {}",
  "function f({ userId }: Ctx) {}",
  "function f(args: Args, second: Ctx): void;\nexport function f(args: Args, ctx: Ctx) {}",
  "const f = async (args: Args, ctx: Ctx) => {};",
  "const f: (args: Args, ctx: Ctx) => void = () => {};",
  "const f: Handler = (args, ctx) => ctx.userId;",
  "const f = ((args, ctx) => ctx.userId) as Handler;",
  "default function (args: Args, ctx: Ctx) {}",
])("the caller's context is refused in %s", async (code) => {
  expect((await problemsOf(sourcesOf(code))).map((it) => it.message)).toEqual([
    expect.stringContaining("the caller's context"),
  ]);
});

test("the command points at the parameter, and writes nothing", () => {
  const made = project(sourcesOf("function f(args: Args, ctx: Ctx) {}"));
  expect(made.run()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^src\/tools\.ts:6:31 - error: f\.ctx: /),
  });
  expect(made.has("generated")).toBe(false);
});

test.each([
  ["function f(query: string, context: string) {}", ["query", "context"]],
  ["function f(query: string, context?: Text) {}", ["query", "context"]],
  ['function f(context: string & { __brand: "text" }) {}', ["context"]],
  ['function f(context: "home" | "work" | null) {}', ["context"]],
  ["function f(query: string, context: readonly Args[]) {}", ["query", "context"]],
  ["function f(args: { context: Args }) {}", ["context"]],
  ["function f(query: string, subcontext: Args) {}", ["query", "subcontext"]],
  ["function f(args: Args, /** @context */ user: string) {}", ["query"]],
  ["function f(/** @context */ ctx: Session, query: string) {}", ["query"]],
  ["const f = function (this: Ctx, args: Args) {};", ["query"]],
  ["function f(this: void, args: Args) {}", ["query"]],
  ["function f(query: string, /** @ignore */ ctx?: Ctx) {}", ["query"]],
])("%s asks the model for %j", async (code, keys) => {
  const made = project(sourcesOf(code));
  await made.generate();
  const [{ schema }] = made.load("generated/tools.ts").tools.definitions();
  expect(Object.keys(schema.properties)).toEqual(keys);
});

test.each([
  ["function f(): void {}", "null"],
  ["function f() {}", "null"],
  ["async function f() {}", "null"],
  ["function f(): undefined {}", "null"],
  ["function f(): never { throw 1; }", "null"],
  ["async function f(): Promise<never> { throw 1; }", "null"],
  ["function f(): void | PromiseLike<undefined> {}", "null"],
  ['const f: () => void = () => ({ passwordHash: "x" });', "null"],
  ["function f(): unknown { return 1; }", undefined],
  ["async function f(): Promise<any> {}", undefined],
  ["function f(): null { return null; }", "rt.outputType"],
  ["function f(): Text | void {}", "rt.outputType"],
])("the result that %s declares to the runtime is %s", async (code, result) => {
  const made = project(sourcesOf(code));
  await made.generate();
  const declared = /^ +result: (?:\/\*.*?\*\/ )?([\w.]+)/m.exec(made.read("generated/tools.ts"));
  expect(declared?.[1]).toBe(result);
});
