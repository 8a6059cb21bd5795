import { describe, expect, test, vi } from "vitest";
import { jobOf } from "../../src/build/job.js";
import { compile } from "../../src/compile/files.js";
import { invocationOf } from "../../src/config/invocation.js";
import { loadSettings } from "../../src/config/load.js";
import { Disk } from "../../src/io/disk.js";
import { ParseCache, readModel } from "../../src/read/index.js";
import { project } from "../support/project.js";

const tagged = (type) => `/** @structured */\nexport type T = ${type};`;

test("packages and libraries that no type needs are not loaded", () => {
  const made = project(
    `import OpenAI from "openai";\nexport const sdk = new OpenAI();\n${tagged("{ at: Date; link: URL; all: Map<string, Set<1>> }")}`,
    { packages: true },
  );
  const disk = new Disk();
  const settings = loadSettings(invocationOf({ cwd: made.dir }), disk);
  const model = readModel(settings, disk, new ParseCache());
  expect(compile(jobOf(model, settings, disk)).types).toEqual(["T"]);
  expect(disk.facts().filter(([, path]) => path.startsWith(made.path("node_modules")))).toEqual([]);
});

function loadsPackages(type, declarations) {
  const made = project({
    "node_modules/dep/index.d.ts": "export declare const dep: 1;",
    "src/t.ts": `import { dep } from "dep";\nexport const used = dep;\n${declarations}\n${tagged(type)}`,
  });
  const disk = new Disk();
  const settings = loadSettings(invocationOf({ cwd: made.dir }), disk);
  expect(readModel(settings, disk, new ParseCache()).problems).toEqual([]);
  return disk.facts().some(([, path]) => path.startsWith(made.path("node_modules/dep")));
}

test.each([
  ["Partial<Omit<User, 'id'>> & { page?: Page<User> | null }", false],
  ["{ id: string & { __brand: 1 }; level: Level; key: keyof User; id2: User['id'] }", false],
  ["{ a: (typeof LIST)[number]; b: keyof typeof TABLE; c: Record<string, [1, Date?]> }", false],
  ["{ a: User extends object ? 1 : 2 }", true],
  ["{ [K in 'a']: 1 }", true],
  ["{ a: string['length'] }", true],
])("%s needs the full load: %s", (type, expected) => {
  const declarations = `interface Base { id: string } interface User extends Base { tags: string[] }
    interface Page<V> { items: V[] } enum Level { Low = 1, High }
    const LIST = ["a", "b"] as const; const TABLE = { x: 1 } as const;`;
  expect(loadsPackages(type, declarations)).toBe(expected);
});

test.each([
  ["interface Dep { at: Date; inner: Partial<Inner>[] }", false],
  ["interface Dep { how: ScrollBehavior }", true],
  ["type Dep = Inner extends object ? 1 : 2;", true],
])("a package's %s needs the DOM library: %s", (declaration, expected) => {
  const made = project({
    "node_modules/dep/index.d.ts": `interface Inner { a: 1 }\nexport ${declaration}`,
    "src/t.ts": `import type { Dep } from "dep";\n${tagged("Dep")}`,
  });
  const parsed = new ParseCache();
  const get = vi.spyOn(parsed, "get");
  const settings = loadSettings(invocationOf({ cwd: made.dir }), new Disk());
  expect(readModel(settings, new Disk(), parsed).problems).toEqual([]);
  expect(get.mock.calls.some(([key]) => key.includes("lib.dom.d.ts"))).toBe(expected);
});

describe("library types are what tsc takes them for", () => {
  const HELPERS = `
    interface Row { a: 1; at: 1; flat: 1; length: 1 }
    type Kind<X> = X extends ReadonlySet<infer E> ? { set: E } : X extends ReadonlyMap<infer K, infer V> ? { map: V } : { other: 1 };
    type Has<X, K> = K extends keyof X ? { yes: 1 } : { no: 1 };
    interface Hidden { at: 1; list: string[] }`;
  test.each([
    ["Kind<Map<string, 1>>", {}, ["map"]],
    ["Omit<Row, keyof any[]>", {}, ["a"]],
    ["Omit<Row, keyof any[]>", { lib: ["es2020"], types: [] }, ["a", "at"]],
    ["Omit<Row, keyof any[]>", { target: "es2017", types: [] }, ["a", "at", "flat"]],
    ["Omit<Row, keyof string>", {}, ["a", "flat"]],
    ["Omit<Row, keyof Hidden['list']>", {}, ["a"]],
    ["Has<URL, 'searchParams'>", {}, ["yes"]],
    ["Has<Hidden['list'], 'includes'>", {}, ["yes"]],
    ["Has<typeof globalThis, 'document'>", {}, ["yes"]],
    ["Has<typeof globalThis, 'document'>", { lib: ["es2022"] }, ["no"]],
    ["string extends { at: unknown } ? { yes: 1 } : { no: 1 }", {}, ["yes"]],
  ])("%s under %j", async (type, compilerOptions, keys) => {
    const made = project({
      "tsconfig.json": { compilerOptions },
      "src/t.ts": `${HELPERS}\n${tagged(type)}
        export const keys: Record<keyof T, 1> = { ${keys.map((it) => `${it}: 1`)} };`,
    });
    await made.generate();
    expect(Object.keys(made.load().T.schema().properties)).toEqual(keys);
    expect(made.typeErrors("typescript", compilerOptions, ["src"])).toBe("");
  });
});

// Every project that the tests generate is also read with a full load, and compared; see `project`.
describe("what is declared elsewhere is seen", () => {
  const DEP = {
    "node_modules/dep/index.d.ts": "export interface Dep { a: 1 }\nexport declare const KEY: 'b';",
  };
  test.each([
    [
      "an augmentation in a file that nothing imports",
      {
        "src/t.ts": `export interface Base { a: 1 }\n${tagged("Base")}`,
        "src/more.ts": 'export {};\ndeclare module "./t.js" { interface Base { b: 1 } }',
      },
    ],
    [
      "an augmentation outside the tsconfig's files",
      {
        "tsconfig.json": { include: ["src"] },
        "src/t.ts": `export interface Base { a: 1 }\n${tagged("Base")}`,
        "src/main.ts": 'import "../lib/more.js";',
        "lib/more.ts": 'export {};\ndeclare module "../src/t.js" { interface Base { b: 1 } }',
      },
    ],
    [
      "a package that augments another",
      {
        ...DEP,
        "node_modules/plugin/index.d.ts":
          'import "dep";\ndeclare module "dep" { interface Dep { b: 1 } }',
        "src/main.ts": 'import "plugin";',
        "src/t.ts": `import type { Dep } from "dep";\n${tagged("Dep")}`,
      },
    ],
    [
      "a global that merges across files",
      {
        "src/t.ts": `declare global { interface G { a: 1 } }\n${tagged("G")}`,
        "src/z.d.ts": "interface G { b: 1 }",
      },
    ],
    [
      "a global from @types",
      { "node_modules/@types/g/index.d.ts": "interface G { a: 1; b: 1 }", "src/t.ts": tagged("G") },
    ],
    [
      "a key from a package",
      { ...DEP, "src/t.ts": `import { KEY } from "dep";\n${tagged("{ a: 1; [KEY]: 1 }")}` },
    ],
    [
      "a value spread from a package",
      {
        ...DEP,
        "src/t.ts": `import type { Dep } from "dep";\ndeclare const dep: Dep;\nconst v = { ...dep, b: 1 };\n${tagged("typeof v")}`,
      },
    ],
    ["the DOM library", { "src/t.ts": tagged("{ a: ScrollBehavior; b: 1 }") }],
    [
      "a newer library",
      {
        "src/t.ts": `const v = { a: [[1]].flat(), b: Object.fromEntries([["k", 1]]) };\n${tagged("typeof v")}`,
      },
    ],
  ])("%s", async (_, files) => {
    const made = project(files);
    await made.generate();
    expect(Object.keys(made.load().T.schema().properties).toSorted()).toEqual(["a", "b"]);
  });
});
