import { expect, test } from "vitest";
import { buildForms } from "../../src/compile/forms.js";
import { invocationOf } from "../../src/config/invocation.js";
import { loadSettings } from "../../src/config/load.js";
import { Disk } from "../../src/io/disk.js";
import { ParseCache, readModel } from "../../src/read/index.js";
import { project, TARGETS } from "../support/project.js";

function freeze(value) {
  if (typeof value === "object" && value && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

/** The forms of a frozen model, so that any change to it throws. */
function formsOf(files, targets) {
  const settings = loadSettings(invocationOf({ cwd: project(files).dir, targets }), new Disk());
  const model = freeze(readModel(settings, new Disk(), new ParseCache()));
  expect(model.problems).toEqual([]);
  const problems = [];
  return { forms: model.outputs.flatMap((it) => buildForms(it, settings, problems)), problems };
}

test("a package's default that does not fit is left out, and the model stays as it is", () => {
  const { forms, problems } = formsOf(
    {
      "node_modules/p/index.d.ts": 'export interface P { /** @default "x" */ n?: number }',
      "node_modules/p/package.json": { name: "p", types: "index.d.ts" },
      "src/types.ts": `import type { P } from "p";
        /** @structured */ export interface T { /** @default {} */ p?: P }`,
    },
    TARGETS,
  );
  expect(problems).toEqual([]);
  expect(forms).toHaveLength(TARGETS.length);
  for (const { relaxed, skipped } of forms) {
    expect(JSON.stringify(relaxed)).not.toContain('"x"');
    expect(skipped).toMatchObject([{ path: "T.p.n" }]);
  }
});

test("checking a union whose members differ only in null leaves the model as it is", () => {
  const source = "/** @structured */ export type T = { a?: string } | { a: string | null };";
  expect(formsOf(source, ["plain"])).toMatchObject({ forms: [{}], problems: [] });
});

test("a wrong default that two types share is reported once", () => {
  const source = `interface Shared { /** @default "x" */ n?: number }
    /** @structured */ export interface A { s: Shared }
    /** @structured */ export interface B { s: Shared }`;
  expect(formsOf(source, ["openai"]).problems).toMatchObject([{ code: "default" }]);
});

test.each([
  ["ambiguous-union", "{ a: Date | string }", "openai"],
  ["tag", "{ /** @maxDepth 2 */ a: string[] }", "openai"],
  ["empty-type", "{ /** @maxDepth 2 */ a: T }", "openai"],
  ["limit", `${"{ a: ".repeat(401)}1${" }".repeat(401)}`, "openai"],
])("a problem has the code %s", (code, type, target) => {
  const { problems } = formsOf(`/** @structured */ export type T = ${type};`, [target]);
  expect(problems).toMatchObject([{ code }]);
});
