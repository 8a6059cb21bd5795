// A reading that keeps the types of earlier ones gives what a fresh one does, and keeps all that it can.
import { expect, test } from "vitest";
import { Disk } from "../../src/io/disk.js";
import { fingerprintOf } from "../../src/model/fingerprint.js";
import { ParseCache, readModel } from "../../src/read/index.js";
import { project } from "../support/project.js";

const type = (name, body) => `/** @structured */\nexport interface ${name} { ${body} }\n`;
const OWN = {
  "tsconfig.json": { compilerOptions: { strict: true, lib: ["es2022"], types: [] } },
  "src/a.ts": `import type { Mid } from "./mid.js";\n${type("A", "m: Mid")}`,
  "src/mid.ts": 'export type { Leaf as Mid } from "./leaf";',
  "src/leaf/index.ts": "export interface Leaf { x: string }",
  "src/b.ts": type("B", "when: Date"),
  "src/other.ts": "export const other = 1;",
};
const WITH_PACKAGE = {
  ...OWN,
  "src/c.ts": `import type { Dep } from "dep";\n${type("C", "d: Dep; g: Global")}`,
  "src/global.ts": 'interface Global { g: import("./value.js").Value }',
  "src/value.ts": "export type Value = 1;",
  "node_modules/dep/index.d.ts": "export interface Dep { x: 1 }",
};
const CODEC =
  "/** @codec */ export const time = { decode: (n: number) => new Date(n), encode: (d: Date) => +d };";

test.each([
  ["a file that nothing imports", OWN, { "src/other.ts": "export const other = 2;" }, "AB"],
  ["a tagged file", OWN, { "src/b.ts": type("B", "b: 1") }, "A"],
  ["a new tagged file", OWN, { "src/aa.ts": type("D", "d: 1") }, "AB"],
  ["a tag removed", OWN, { "src/b.ts": "export interface B {}" }, "A"],
  ["an indirect import", OWN, { "src/leaf/index.ts": "export interface Leaf { y: 1 }" }, "B"],
  [
    "a comment in it",
    OWN,
    { "src/leaf/index.ts": "/** A leaf. */ export interface Leaf { x: string }" },
    "B",
  ],
  ["a file that an import now means", OWN, { "src/leaf.ts": "export type Leaf = 1;" }, "B"],
  [
    "an augmentation",
    OWN,
    { "src/other.ts": 'export {}; declare module "./b.js" { interface B { more: 1 } }' },
    "",
  ],
  ["a codec", OWN, { "src/other.ts": CODEC }, ""],
  [
    "a codec's wire type",
    { ...OWN, "src/other.ts": CODEC },
    { "src/other.ts": CODEC.replace("number", "string").replace("+d", "String(d)") },
    "",
  ],
  [
    "a type beside a codec",
    { ...OWN, "src/other.ts": CODEC },
    { "src/b.ts": type("B", "all: Date[]") },
    "A",
  ],
  ["an option", OWN, { "tsconfig.json": { compilerOptions: { strict: false } } }, ""],
  ["a package", WITH_PACKAGE, { "node_modules/dep/index.d.ts": "export type Dep = 2;" }, "AB"],
  ["a global", WITH_PACKAGE, { "src/global.ts": "interface Global { h: 2 }" }, ""],
  ["what a global imports", WITH_PACKAGE, { "src/value.ts": "export type Value = 2;" }, ""],
  [
    "a global in a module",
    WITH_PACKAGE,
    { "src/other.ts": "export {}; declare global { interface Global { i: 3 } }" },
    "",
  ],
])("after a change of %s", (_, files, change, kept) => {
  const made = project(files);
  const options = { root: made.dir, files: [], types: [], lineComments: false, annotations: [] };
  const [earlier, parsed] = [new Map(), new ParseCache()];
  const before = readModel({ ...options, earlier }, new Disk(), parsed);
  made.write(change);
  const after = readModel({ ...options, earlier }, new Disk(), parsed);
  const fresh = readModel(options, new Disk(), new ParseCache());
  expect([...before.problems, ...after.problems]).toEqual([]);
  expect(after.outputs.map(fingerprintOf)).toEqual(fresh.outputs.map(fingerprintOf));
  const same = after.outputs.filter((it) => before.outputs.includes(it));
  expect(same.map((it) => it.name).join("")).toBe(kept);
});

test("a problem is reported for as long as it lasts, whatever else is edited", () => {
  const made = project(OWN);
  const options = { root: made.dir, files: [], types: [], lineComments: false, annotations: [] };
  const [earlier, parsed] = [new Map(), new ParseCache()];
  const edits = [
    {},
    { "src/leaf/index.ts": "export interface Leaf { f: symbol }" },
    { "src/b.ts": type("B", "b: 1") },
    { "src/leaf/index.ts": OWN["src/leaf/index.ts"] },
  ];
  const counts = edits.map(
    (it) => (
      made.write(it),
      readModel({ ...options, earlier }, new Disk(), parsed).problems.length
    ),
  );
  expect(counts).toEqual([0, 1, 1, 0]);
});
