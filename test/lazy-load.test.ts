import { describe, expect, test } from "vitest";
import { emitAll } from "../src/build/compile.js";
import { invocationOf } from "../src/config/invocation.js";
import { loadSettings } from "../src/config/load.js";
import { Disk } from "../src/disk.js";
import { ParseCache, readModel } from "../src/read/index.js";
import { project } from "./support/project.js";

const tagged = (type) => `/** @structured */\nexport type T = ${type};`;

test("packages and libraries that no type needs are not loaded", () => {
  const made = project(
    `import OpenAI from "openai";\nexport const sdk = new OpenAI();\n${tagged("{ at: Date; link: URL; all: Map<string, Set<1>> }")}`,
    { packages: true },
  );
  const disk = new Disk();
  const settings = loadSettings(invocationOf({ cwd: made.dir }), disk);
  expect(emitAll(readModel(settings, disk, new ParseCache()), settings, disk).types).toEqual(["T"]);
  expect(disk.facts().filter(([, path]) => path.startsWith(made.path("node_modules")))).toEqual([]);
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
