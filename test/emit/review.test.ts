// What a reviewer and the project's own tools make of the output.
import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { project, ROOT } from "../support/project.js";
import { randomTypes, sourceOf } from "../support/random-types.js";

const LINTERS = `${ROOT}/test/linters/node_modules`;
const example = (name) => readFileSync(`${ROOT}/examples/${name}`, "utf8");
const made = project(
  {
    "src/types.ts": example("types.ts"),
    "src/warehouse.ts": example("warehouse.ts"),
    "src/random.ts": sourceOf(randomTypes(25, 2)),
    "src/long.ts": `/** ${"A long sentence. ".repeat(20)}\n * @structured */
      export type ${"Long".repeat(12)} = { a: "${"x".repeat(200)}" };`,
    "tsconfig.json": {
      compilerOptions: { strict: true, module: "nodenext", target: "es2022", types: [] },
    },
  },
  { packages: true },
);
beforeAll(() => {
  expect(made.run("--client", "--target", "openai,anthropic,gemini,selfhosted")).toMatchObject({
    status: 0,
  });
});

test("the module that a person opens is short, and names its source", () => {
  expect(made.read("generated/Invoice.ts")).toContain("// Source: src/types.ts\n");
  expect(made.read("generated/Invoice.ts").split("\n").length).toBeLessThan(40);
  const modules = Object.entries(made.tree()).filter(
    ([path]) => /^\w+\.ts$/.test(path) && !/^(tools|index)\./.test(path),
  );
  expect(modules.length).toBeGreaterThan(25);
  expect(modules.flatMap(([, text]) => text.split("\n")).filter((it) => it.length > 120)).toEqual(
    [],
  );
});

test("a field added to a type that four outputs share is a small diff", () => {
  const source = (more) =>
    `interface Address { street: string; city: string; zip: string; country: string; region?: string; ${more} }\n` +
    ["Order", "Customer", "Shipment", "Vendor"]
      .map(
        (name) =>
          `/** @structured */ export interface ${name} { id: string; address: Address; notes?: string[] }\n`,
      )
      .join("");
  const repo = project(source(""));
  const git = (...args) => repo.exec("git", ...args).stdout;
  const run = () => repo.run("--target", "openai,anthropic,gemini");
  run();
  git("init");
  git("add", "generated");
  repo.write({ "src/types.ts": source("/** Who to call. */ phone?: string") });
  run();
  const shown = git("diff", "-U0", "--", ":(attr:!linguist-generated)generated");
  expect(shown.match(/^diff/gm)).toHaveLength(16);
  expect(shown.match(/^[-+](?![-+]).*\n/gm).join("").length).toBeLessThan(3000);
});

// Older projects turn on only some of what `strict` holds.
test.each([
  {},
  { strictNullChecks: true },
  { noImplicitAny: true },
  { strictFunctionTypes: true },
  { strict: true, strictNullChecks: false },
  { strict: true, strictFunctionTypes: false },
])("it compiles with the options %j", (options) => {
  const all = {
    strict: false,
    module: "nodenext",
    target: "es2022",
    types: ["node"],
    skipLibCheck: true,
    ...options,
  };
  for (const compiler of ["typescript", "typescript5"])
    expect(made.typeErrors(compiler, all)).toBe("");
});

test("typescript-eslint's strictest preset has nothing to say", () => {
  made.write({
    "eslint.config.js": `import ts from "${LINTERS}/typescript-eslint/dist/index.js";
      export default [...ts.configs.strictTypeChecked, { languageOptions: { parserOptions: { projectService: true } } }];`,
  });
  expect(made.exec(`${LINTERS}/.bin/eslint`, "--max-warnings", "0", "generated")).toMatchObject({
    status: 0,
    stdout: "",
  });
});

test.each([
  [{}],
  [{ "biome.json": { formatter: { indentStyle: "tab" }, linter: { rules: { style: "error" } } } }],
])("Biome has nothing to say, with the config %j", (config) => {
  const result = made
    .write(config)
    .exec(`${LINTERS}/.bin/biome`, "check", "--error-on-warnings", "generated");
  expect(result).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^Checked \d\d+ files.*\n$/),
  });
});

test("only the runtime that is used is copied", () => {
  const small = project("/** @structured */ export interface A { a: string; b?: number }");
  small.run();
  const code = Object.values(small.tree()).join();
  expect(code).toContain("function outputType");
  expect(code).not.toMatch(/function (?:toolbox|isEmail|toDate|fillChoices|requestStructured)\b/);
});

test.each(["index.js", "Invoice.js", "client/index.js"])(
  "a bare import of %s has no side effect",
  (path) => {
    const stdin = { contents: `import "./generated/${path}";`, resolveDir: made.dir };
    const { outputFiles } = buildSync({
      stdin,
      bundle: true,
      minify: true,
      format: "esm",
      write: false,
      target: "es2022",
    });
    expect(outputFiles[0].text).toBe("");
  },
);
