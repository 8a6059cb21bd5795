import { mkdirSync, symlinkSync } from "node:fs";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { CLI, problemsOf, project, ROOT } from "../support/project.js";

const A = "/** @structured */\nexport interface A { a: string | null; m?: Map<string, 1> }\n";
const tsconfig = (compilerOptions, rest) => ({ "tsconfig.json": { compilerOptions, ...rest } });

function generated(files, entry = "generated/index.ts") {
  const made = project(files);
  expect(made.run()).toMatchObject({ status: 0, stderr: "" });
  return { made, types: made.load(entry) };
}

const tsc = (made, compiler) =>
  made.exec(process.execPath, `${ROOT}/node_modules/${compiler}/bin/tsc`).stdout;

describe("tsconfigs", () => {
  test("with comments, extends from a package, and options newer than our compiler", () => {
    const { made } = generated({
      "tsconfig.json":
        '// ours\n{ "extends": "@org/tsconfig/base.json", "compilerOptions": { "target": "es2099", "lib": ["es2099"], "brandNew": true, }, }',
      "node_modules/@org/tsconfig/base.json": { compilerOptions: { moduleResolution: "bundler" } },
      "a.ts": A,
    });
    expect(made.read("generated/A.ts")).toContain('from "../a";');
  });

  test("with a kind of module newer than our compiler", () => {
    const { made } = generated({
      ...tsconfig({ module: "node99" }),
      "package.json": {},
      "a.ts": A,
    });
    expect(made.read("generated/A.ts")).toContain('from "../a.js";');
  });

  test("a Vite-style solution file", () => {
    const { types } = generated({
      "tsconfig.json": {
        files: [],
        references: [{ path: "./tsconfig.node.json" }, { path: "./tsconfig.app.json" }],
      },
      "tsconfig.app.json": {
        compilerOptions: {
          moduleResolution: "bundler",
          jsx: "react-jsx",
          paths: { "@/*": ["./src/*"] },
        },
        include: ["src"],
      },
      "tsconfig.node.json": { include: ["vite.config.ts"] },
      "vite.config.ts": "export default {};",
      "src/b.ts": "export type B = 1;",
      "src/App.tsx":
        'import type { B } from "@/b";\n/** @structured */\nexport type A = { b: B };\nexport const App = () => <p>// @structured</p>;',
    });
    expect(types.A.fromValue({ b: 1 })).toEqual({ b: 1 });
  });

  test.each([{}, { include: ["other"] }])("above the package, with %j", async (rest) => {
    const made = project({
      ...tsconfig({ rootDir: "." }, rest),
      "other/b.ts": "/** @structured */ export type B = 1;",
      "app/package.json": {},
      "app/src/a.ts": A,
    });
    expect(await made.generate({ cwd: made.path("app") })).toMatchObject({
      types: ["A"],
      out: made.path("app/generated"),
    });
  });

  test("a list of files finds tags in what they import", () => {
    expect(
      generated({
        ...tsconfig({}, { files: ["src/main.ts"] }),
        "src/main.ts": 'import "./a.js";',
        "src/a.ts": A,
      }).types.A.name,
    ).toBe("A");
  });

  test("a broken one is an error with its place", () => {
    expect(project({ "tsconfig.json": '{\n"include": [ }', "a.ts": A }).run()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("tsconfig.json:2:"),
    });
    expect(project({ "tsconfig.json": { extends: "./gone.json" }, "a.ts": A }).run()).toMatchObject(
      { status: 1, stderr: expect.stringContaining("gone.json") },
    );
  });

  test("TypeScript 5-era options, baseUrl and CommonJS: the output compiles and runs", () => {
    const options = {
      target: "es5",
      module: "commonjs",
      moduleResolution: "node",
      strict: false,
      baseUrl: "src",
      rootDir: "src",
      outDir: "dist",
      types: [],
    };
    const made = project({
      "package.json": {},
      ...tsconfig(options),
      "src/model/b.ts": "export type B = Set<number>;",
      "src/a.ts":
        'import { B } from "model/b";\n/** @structured */\nexport interface A { a: string | null; b: B }\n/** @tool */ export function f(n?: number) { return n; }',
      "src/main.ts": `import { A, StructuredError } from "./generated";
        const stream = A.stream();
        stream.push("So: {a: null, b: [1]}");
        console.log(JSON.stringify(A.toValue(stream.end())), (A.safeFromValue({}) as any).error instanceof StructuredError);`,
    });
    expect(made.run("--client").status).toBe(0);
    expect(tsc(made, "typescript5")).toBe("");
    expect(made.exec(process.execPath, "dist/main.js")).toMatchObject({
      stdout: '{"a":null,"b":[1]} true\n',
      stderr: "",
    });
  });
});

describe("import endings follow the project", () => {
  const SOURCES = {
    "src/a.ts": A,
    "src/b.mts": "/** @structured */ export type B = 1;",
    "src/c.d.ts": "/** @structured */ export type C = 1;",
    "src/d.tsx": "/** @structured */ export type D = 1;",
  };
  test.each([
    [{ module: "nodenext" }, "a.js b.mjs c.js d.js index.js"],
    [{ module: "nodenext", allowImportingTsExtensions: true }, "a.ts b.mts c.js d.tsx index.ts"],
    [{ module: "esnext", moduleResolution: "bundler" }, "a b.mjs c d index"],
  ])("%j", (options, endings) => {
    const { made } = generated({
      ...tsconfig({ ...options, jsx: "preserve", noEmit: true, strict: true, types: [] }),
      ...SOURCES,
    });
    const imports = [..."ABCD"].map(
      (name) => /src\/(.*)"/.exec(made.read(`generated/${name}.ts`))[1],
    );
    expect([...imports, /runtime\/(.*)"/.exec(made.read("generated/A.ts"))[1]].join(" ")).toBe(
      endings,
    );
    expect(tsc(made, "typescript")).toBe("");
  });

  test("or the config", () => {
    const { made } = generated({
      "src/a.ts": A,
      "gen-schemas.config.json": { importExtension: ".ts" },
    });
    expect(made.read("generated/internal/runtime/index.ts")).toContain('"./core/error.ts"');
  });
});

test("a pnpm workspace with a symlinked package", () => {
  const made = project({
    "packages/app/package.json": { type: "module" },
    "packages/app/src/a.ts":
      'import type { Email } from "@ws/model";\n/** @structured */ export type A = { to: Email };',
    "packages/model/package.json": { name: "@ws/model", exports: "./src/index.ts" },
    "packages/model/src/index.ts":
      "/** @format email */ export type Email = string;\n/** @structured */ export type NotOurs = 1;",
  });
  mkdirSync(made.path("packages/app/node_modules/@ws"), { recursive: true });
  symlinkSync("../../../model", made.path("packages/app/node_modules/@ws/model"));
  expect(made.exec("sh", "-c", 'cd packages/app && "$0" "$1"', process.execPath, CLI).status).toBe(
    0,
  );
  const types = made.load("packages/app/generated/index.ts");
  expect([types.A.safeFromValue({ to: "x" }).ok, types.NotOurs]).toEqual([false, undefined]);
});

describe("files as people save them", () => {
  const source =
    '/**\n * Größe.\n *\n * - in cm\n * @structured\n */\nexport interface A {\n  /** @default "é" */\n  a?: "é" | "x";\n}\n';
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  test.each([
    ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["CR", (text) => text.replaceAll("\n", "\r")],
    ["tabs", (text) => text.replaceAll("  ", "\t")],
    ["UTF-16", utf16],
  ])("%s", (_, save) => {
    const files = {
      "my src/größe (1).ts": source,
      "tsconfig.json": "{\n}",
      "gen-schemas.config.json": '{\n"targets": ["gemini"]\n}',
    };
    const saved = Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, save(text)]),
    );
    expect(generated(saved).made.tree()).toEqual(generated(files).made.tree());
  });

  test("Latin-1 is refused where it would garble the output", async () => {
    expect(await problemsOf({ "src/a.ts": Buffer.from(source, "latin1") })).toMatchObject([
      { line: 2, fix: "Save the file as UTF-8." },
    ]);
    expect(await problemsOf({ "src/a.ts": Buffer.from(`// © us\n${A}`, "latin1") })).toEqual([]);
  });
});

describe("generated modules run", () => {
  const MAIN =
    'import { A } from "../generated/index.js";\ndeclare const console: any;\nconsole.log(JSON.stringify(A.fromText("{a: null}")));';
  const files = {
    ...tsconfig({ module: "nodenext", outDir: "dist", types: [] }),
    "src/a.ts": A,
    "src/main.ts": MAIN,
  };

  test("under plain Node with no code generation, and as an esbuild bundle", () => {
    const { made } = generated(files);
    expect(tsc(made, "typescript")).toBe("");
    buildSync({
      entryPoints: [made.path("src/main.ts")],
      bundle: true,
      minify: true,
      platform: "neutral",
      outfile: made.path("bundle.js"),
    });
    for (const file of ["dist/src/main.js", "bundle.js"]) {
      expect(
        made.exec(process.execPath, "--disallow-code-generation-from-strings", file).stdout,
      ).toBe('{"a":null}\n');
    }
  });

  test("under vitest", async () => {
    const { Person } = await import("../../generated/index.js");
    expect(Person.fromValue({ name: "Ada", email: null, manager: null })).toStrictEqual({
      name: "Ada",
      manager: null,
    });
  });

  test("and a bundle of from_value leaves out the rest", () => {
    const { made } = generated({
      ...files,
      "use.ts": 'export { from_value } from "./generated/A.js";',
    });
    const [{ text }] = buildSync({
      entryPoints: [made.path("use.ts")],
      bundle: true,
      format: "esm",
      write: false,
    }).outputFiles;
    expect(text).toContain("readA");
    expect(text).not.toMatch(/additionalProperties|Scanner|createRepairer|writeObject/);
  });
});
