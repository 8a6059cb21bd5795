import { expect, test } from "vitest";
import { problemsOf, project } from "../support/project.js";

const PERSON = "/** @structured */\nexport interface Person { name: string }\n";

test("--help, --version and wrong usage", () => {
  const made = project(PERSON);
  expect(made.run("--help")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("--target"),
  });
  expect(made.run("--version").stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  for (const args of [
    ["--nope"],
    ["--target", "opnai"],
    ["-p", "missing.json"],
    ["missing.ts"],
    ["--out"],
  ]) {
    expect(made.run(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: /),
    });
  }
  expect(made.has("generated")).toBe(false);
});

test("files, globs, --type and --out choose what is generated, and where", () => {
  const made = project({
    "a/one.ts": PERSON,
    "b/two.ts": "export type Two = { a: 1 }; export namespace N { export type Three = 3 }",
  });
  expect(made.run("a/*.ts", "b", "-t", "Two", "-t", "N.Three", "-o", "out/x").status).toBe(0);
  expect(Object.keys(made.load("out/x/index.ts"))).toEqual(
    expect.arrayContaining(["Person", "Two", "Three"]),
  );
  expect(made.run("b", "-t", "Tow")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--type Tow"),
  });
});

test("--check writes nothing and names the stale files", () => {
  const made = project(PERSON);
  expect(made.run("--check").status).toBe(1);
  expect(made.has("generated")).toBe(false);
  made.run();
  expect(made.run("--check").status).toBe(0);
  const before = made.tree();
  made.write({ "src/types.ts": PERSON.replace("string", "number") });
  const { status, stderr } = made.run("--check");
  expect(status).toBe(1);
  expect(stderr).toContain("generated/Person.ts");
  expect(stderr).toContain("generated/schemas/openai/Person.strict.json");
  expect(made.tree()).toEqual(before);
});

test("one run reports every problem with its place, path and fix, and leaves the output whole", () => {
  const made = project(PERSON);
  made.run();
  const before = made.tree();
  made.write({
    "src/invoice.ts": `/** @structured */
export interface Invoice {
  lines: {
    when: () => void;
  }[];
  id: symbol;
  due: Date | string;
  /** @default "x" */ count?: number;
  other: Missing;
}`,
  });
  const { status, stderr } = made.run();
  expect(status).toBe(1);
  expect(stderr)
    .toContain(`src/invoice.ts:4:5 - error: Invoice.lines[].when: () => void is a function, which JSON cannot hold.
  4 |     when: () => void;
    |     ^
  fix: `);
  expect(
    [...stderr.matchAll(/^src\/invoice.ts:(\d+):\d+ - error\S*: ([\w.[\]]+)/gm)].map(
      (it) => `${it[1]} ${it[2]}`,
    ),
  ).toEqual([
    "4 Invoice.lines[].when",
    "6 Invoice.id",
    "7 Invoice.due",
    "8 Invoice.count",
    "9 Invoice.other",
  ]);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(made.tree()).toEqual(before);
});

test("a syntax error in a file that is read is reported; errors elsewhere do not matter", async () => {
  const elsewhere = {
    "src/types.ts": `${PERSON}export const wrong: number = "text";`,
    "src/broken.ts": "export function (",
    "src/service.ts": 'import { Person } from "../generated/index.js"; Person.schema();',
  };
  expect(await problemsOf(elsewhere)).toEqual([]);
  const read = {
    "src/a.ts": 'import type { B } from "./b.js";\n/** @structured */ export type A = { b: B };',
    "src/b.ts": "export interface B { x: string;\n y: }",
  };
  expect(await problemsOf(read)).toMatchObject([
    { file: "src/b.ts", line: 2, message: expect.stringContaining("Syntax error") },
  ]);
});

test("two outputs with one name are an error that names both", () => {
  const { status, stderr } = project({
    "src/a.ts": PERSON,
    "src/b.ts": PERSON.replace("Person", "PERSON"),
  }).run();
  expect(status).toBe(1);
  expect(stderr).toMatch(/src\/b.ts:2:18[^]*src\/a.ts:2:18/);
});

test("finding no types shows how to tag one", () => {
  expect(project("export interface A {}").run()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("/** @structured */"),
  });
});

test.each([
  ["/** @structured */ interface T { a: 1 }\nexport {};", /not exported/],
  ["/** @structured */ export interface T<V> { a: V }", /is generic/],
  ["/** @structured A person */ export interface T { a: 1 }", /cannot be sent as a name/],
  ["/** @structured */ export interface Größe { a: 1 }", /cannot be sent as a name/],
  ["/** @structured */ export interface StructuredError { a: 1 }", /cannot be named/],
  ["/** @structured x */ export type A = 1;\n/** @structured X */ export type B = 1;", /one name/],
  ["/** @structured @targets opnai */ export type A = 1;", /@targets needs/],
])("%s is refused", async (source, message) => {
  expect((await problemsOf(source)).map((it) => it.message)).toEqual([
    expect.stringMatching(message),
  ]);
});
