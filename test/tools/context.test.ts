import { beforeAll, expect, test } from "vitest";
import { problemsOf, project } from "../support/project.js";

const made = project({
  "src/tools.ts": `
    import { ToolError } from "../generated/index.js";
    /** @choices */ type Shelf = string;
    /** @tool */
    export function orders(args: { status: "open" | "paid" }, /** @context */ ctx: { userId: string; db: { find(id: string): string[] } }): string[] {
      return ctx.db.find(ctx.userId + args.status);
    }
    /** @tool */
    export function wait(this: { signal: { aborted: boolean } }, seconds: number): boolean { return this.signal.aborted && seconds > 0; }
    /** @tool */
    export function greet(name: string, /** @context */ ctx?: { word?: string }): string { return \`\${ctx?.word ?? "Hi"}, "\${name}"\`; }
    /** @tool */
    export function fetch(shelf: Shelf, count: number): string {
      if (!count) throw new ToolError("Ask for at least one.");
      return shelf.repeat(count);
    }`,
  "all.ts":
    'export * from "./generated/tools.js"; export { toolbox } from "./generated/client/index.js";',
});
let api;
beforeAll(async () => {
  await made.generate({ client: true });
  api = made.load("all.ts");
});

const call = (name, args) => ({ id: "1", name, arguments: args });
const context = { userId: "u1", db: { find: (id) => [id] }, signal: { aborted: true } };

test("the context reaches each function, and never the model", async () => {
  expect(JSON.stringify(api.tools.definitions())).not.toMatch(/userId|ctx|signal|word/);
  const calls = [call("orders", { status: "open" }), call("wait", { seconds: 1 })];
  const results = await Promise.all(calls.map(api.tools.with(context).dispatch));
  expect(results.map((it) => it.value)).toEqual([["u1open"], true]);
  expect(
    (await api.tools.with(context).dispatch(call("orders", { status: "open", ctx: {} }))).error
      .kind,
  ).toBe("invalid");
});

test("a needed context that is missing is a config error, and an optional one may be", async () => {
  await expect(api.tools.dispatch(call("orders", { status: "open" }))).rejects.toMatchObject({
    kind: "config",
  });
  expect((await api.tools.dispatch(call("greet", { name: "Bo" }))).content).toBe('Hi, "Bo"');
});

test("a ToolError is feedback, and a result past the limit is the caller's error", async () => {
  const { content, error } = await api.tools.dispatch(call("fetch", { shelf: "a", count: 0 }));
  expect([content, error.cause.name]).toEqual(["Ask for at least one.", "ToolError"]);
  await expect(
    api.tools.dispatch(call("fetch", { shelf: "a", count: 1e6 + 1 })),
  ).rejects.toMatchObject({ kind: "limit" });
});

test("choices hold in a tool's arguments", async () => {
  const box = api.tools.with(context).withChoices({ Shelf: ["top"] });
  expect(box.definitions({ target: "openai" }, "strict")[3].schema.properties.shelf.enum).toEqual([
    "top",
  ]);
  expect((await box.dispatch(call("fetch", { shelf: "low", count: 1 }))).content).toContain(
    '("top")',
  );
  expect((await box.dispatch(call("orders", { status: "paid" }))).value).toEqual(["u1paid"]);
});

test("tools take their context and choices into another toolbox", async () => {
  const own = api.tools.with(context).withChoices({ Shelf: ["top"] });
  const joined = api.toolbox([...own.tools]);
  const open = call("orders", { status: "open" });
  expect((await joined.dispatch(open)).value).toEqual(["u1open"]);
  expect((await joined.dispatch(call("fetch", { shelf: "low", count: 1 }))).error.kind).toBe(
    "invalid",
  );
  expect((await own.with({ ...context, userId: "u2" }).dispatch(open)).value).toEqual(["u2open"]);
});

test("two contexts are refused", async () => {
  const source = "/** @tool */ export function f(this: { a: 1 }, /** @context */ b: { b: 1 }) {}";
  expect(await problemsOf(source)).toMatchObject([{ message: "A tool takes one context." }]);
});

test.each(["typescript", "typescript5"])("tools keep their types under %s", (compiler) => {
  made.write({
    "use.ts": `import { tool, toolbox, type Toolbox } from "./generated/client/index.js";
      import { fetch, greet, orders, tools, wait } from "./generated/tools.js";
      const call = { id: "1", name: "greet", arguments: {} };
      const [db, signal] = [{ find: (id: string) => [id] }, { aborted: false }];
      export const ready: Toolbox = tools.withChoices({ Shelf: ["a"] }).with({ userId: "", db, signal });
      export const status: "open" | "paid" = orders.parameters.for("plain").fromValue({}).status;
      void toolbox([greet, fetch]).dispatch(call);
      void toolbox([orders, wait]).with({ userId: "", db, signal }).dispatch(call);
      void toolbox([tool({ parameters: fetch.parameters, run: ({ count }) => count + 1 })]).withChoices({ Shelf: ["a"] }).dispatch(call);
      declare const served: Toolbox;
      void toolbox([...served.tools, ...ready.tools]).dispatch(call);
      void toolbox([...served.tools, ...tools.tools]).withChoices({ Shelf: ["a"] }).with({ userId: "", db, signal }).dispatch(call);
      // @ts-expect-error no context
      void toolbox([...served.tools, ...tools.tools]).dispatch(call);
      // @ts-expect-error no context
      void tools.dispatch(call);
      // @ts-expect-error no context
      void toolbox([greet, wait]).dispatch(call);
      // @ts-expect-error no signal
      toolbox([orders, wait]).with({ userId: "", db });
      // @ts-expect-error not built
      orders.parameters.for("gemini");
      // @ts-expect-error no such field
      void orders.parameters.fromValue({}).nonsense;
      // @ts-expect-error no such alias
      tools.withChoices({ Shelves: ["a"] });`,
  });
  expect(made.typeErrors(compiler, undefined, ["use.ts"])).toBe("");
});
