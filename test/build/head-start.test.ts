// A large project is built on two threads, and nothing in the result may show it.
import { availableParallelism } from "node:os";
import { expect, test, vi } from "vitest";
import { formatterOf } from "../../src/build/format.js";
import { HeadStart } from "../../src/build/head-start.js";
import { partOf } from "../../src/compile/files.js";
import { loadSettings } from "../../src/config/load.js";
import { invocationOf } from "../../src/config/invocation.js";
import { Disk } from "../../src/io/disk.js";
import { ParseCache, readModel } from "../../src/read/index.js";
import { CLI, project, ROOT } from "../support/project.js";
import { randomTypes, sourceOf } from "../support/random-types.js";

const RICH = `
  /** @structured */
  export interface Tree { /** @maxDepth 2 */ parts: Tree[]; price?: RegExp; /** @default 1 */ n?: number }
  /** @structured */
  export type Loop = { next?: Loop; byDay: Map<string, Date>; pair: [RegExp, 1?] };`;
const links = Array.from({ length: 5000 }, (_, i) => `interface L${i} { next: L${i + 1} }`);
const CHAIN = `${links.join("\n")} type L5000 = 1;\n/** @structured */\nexport type Chain = L0;`;
const SOURCES = { "src/random.ts": sourceOf(randomTypes(120, 31)), "src/rich.ts": RICH };
const TARGETS = { "gen-schemas.config.json": { targets: ["anthropic", "openai"] } };
const ONE_CORE = { ".one.cjs": 'require("os").availableParallelism = () => 1;' };
const onOneThread = (made) => made.exec(process.execPath, "--require", "./.one.cjs", CLI);

function read(files) {
  const made = project({ ...SOURCES, ...TARGETS, ...files });
  const settings = loadSettings(invocationOf({ cwd: made.dir }), new Disk());
  const destination = { root: made.dir, folder: made.path("generated"), importExtension: ".js" };
  const { outputs } = readModel(settings, new Disk(), new ParseCache());
  return { outputs, emitting: { settings, destination } };
}

test("the thread emits each type as the build would", async () => {
  const { outputs, emitting } = read({});
  const ahead = new HeadStart(emitting, false);
  for (const it of outputs) ahead.offer(it);
  // Asked to finish no type, it can give only what the thread has made.
  const delivered = () => outputs.map((it) => ahead.parts([], emitting)(it, () => undefined));
  await vi.waitFor(() => expect(delivered()).not.toContain(undefined), { timeout: 60_000 });
  expect(delivered()).toEqual(outputs.map((it) => partOf(it, emitting)));
  const elsewhere = { ...emitting, destination: { ...emitting.destination, folder: "/other" } };
  expect(ahead.parts([], elsewhere)(outputs[0], () => "anew")).toBe("anew");
  ahead.stop();
});

test("the thread formats each module as the build would", async () => {
  const { outputs, emitting } = read({ ".prettierrc": { semi: false } });
  const formatter = await formatterOf(emitting.destination, new Disk());
  const ahead = new HeadStart(emitting, true);
  const some = outputs.slice(0, 16);
  for (const it of some) ahead.offer(it);
  for (const [path, text] of some.map((it) => partOf(it, emitting).files[0])) {
    const formatted = await formatter.format([[path, text]]).then(([it]) => it);
    await vi.waitFor(() => expect(ahead.formatted(formatter.keyOf(text))).toBe(formatted), {
      timeout: 60_000,
    });
  }
  ahead.stop();
});

test.runIf(availableParallelism() > 1).each([
  ["without Prettier", {}, 0],
  ["with Prettier", { ".prettierrc": { singleQuote: true, printWidth: 60 } }, 0],
  ["with a broken Prettier config", { ".prettierrc": "{ a" }, 1],
  ["with a type that is too deep to copy", { "src/a.ts": CHAIN }, 1],
  [
    "with a problem that shows only in emitting",
    { "src/a.ts": "/** @structured */ export interface Bad { /** @default 1 */ a?: string }" },
    1,
  ],
])("the command gives what it does on one thread, %s", (_, files, exitCode) => {
  const [one, two] = [0, 1].map(() => project({ ...SOURCES, ...TARGETS, ...ONE_CORE, ...files }));
  const outcome = (made, { status, stdout, stderr }) => [
    status,
    stdout,
    stderr.replaceAll(made.dir, ""),
    status ? undefined : made.tree(),
  ];
  const expected = outcome(one, onOneThread(one));
  expect(expected[0]).toBe(exitCode);
  expect(outcome(two, two.run())).toEqual(expected);
});

test("a project's own check passes on the modules of many types", () => {
  const made = project({ ...SOURCES, ".prettierrc": { quoteProps: "consistent", semi: false } });
  expect(made.run().stderr).toBe("");
  const prettier = `${ROOT}/node_modules/prettier/bin/prettier.cjs`;
  expect(made.exec(process.execPath, prettier, "--check", "generated").stderr).toBe("");
});
