import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, expect } from "vitest";
import { jobOf } from "../../src/build/job.js";
import { compile } from "../../src/compile/files.js";
import { invocationOf } from "../../src/config/invocation.js";
import { loadSettings } from "../../src/config/load.js";
import { Disk } from "../../src/io/disk.js";
import { generate } from "../../src/index.js";
import { ParseCache, readModel } from "../../src/read/index.js";

export const ROOT = join(import.meta.dirname, "../..");
export const CLI = join(
  ROOT,
  JSON.parse(fs.readFileSync(join(ROOT, "package.json"), "utf8")).bin["gen-schemas"],
);
export const TARGETS = ["openai", "anthropic", "gemini", "selfhosted", "plain"];

const parsed = new ParseCache();
const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "gen-schemas-")));
/** The projects of `build`, whose sources stay as they were generated from. */
const built = [];
afterAll(() => {
  try {
    expect(falseAlarms(built)).toEqual([]);
  } finally {
    fs.rmSync(base, { recursive: true, force: true });
  }
});

/** Has tsc judge the reader: each module's check of its source type must pass. */
function falseAlarms(projects) {
  // Global declarations of one project would reach into the others.
  const isApart = (it) =>
    !it.has("tsconfig.json") &&
    !Object.entries(it.tree("src")).some(
      ([name, text]) => name.endsWith(".d.ts") || /declare (global|module)/.test(text),
    );
  const judged = projects.filter(isApart);
  if (!judged.length) return [];
  // One runtime for all, which spares the compiler a copy for each.
  const runtime = `export * from ${JSON.stringify(join(ROOT, "templates/runtime/index.js"))};`;
  for (const it of judged) it.write({ "generated/internal/runtime/index.ts": runtime });
  const options = {
    strict: true,
    module: "preserve",
    target: "esnext",
    skipLibCheck: true,
    types: [],
  };
  const errors = project({}).typeErrors(
    "typescript",
    options,
    judged.map((it) => it.path("generated/*.ts")),
  );
  return errors
    .split("\n")
    .filter((line) => /^\S*\/generated\/|^error/.test(line))
    .map(
      (line) =>
        `${line}\n${judged
          .find((it) => line.includes(basename(it.dir)))
          ?.tree("src")
          ["types.ts"]?.slice(0, 2000)}`,
    );
}

export const STRICTEST = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noPropertyAccessFromIndexSignature: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  noFallthroughCasesInSwitch: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  verbatimModuleSyntax: true,
  erasableSyntaxOnly: true,
  isolatedDeclarations: true,
  declaration: true,
  module: "nodenext",
  target: "es2022",
  lib: ["es2022"],
  types: [],
};

/** A throwaway project. A string is its one source file. */
export function project(files, { packages = false } = {}) {
  const dir = fs.mkdtempSync(join(base, "p-"));
  const path = (name) => join(dir, name);
  const self = {
    dir,
    path,
    write(more) {
      for (const [name, content] of Object.entries(more)) {
        fs.mkdirSync(dirname(path(name)), { recursive: true });
        const isData = typeof content === "object" && !Buffer.isBuffer(content);
        fs.writeFileSync(path(name), isData ? JSON.stringify(content) : content);
      }
      return self;
    },
    read: (name) => fs.readFileSync(path(name), "utf8"),
    has: (name) => fs.existsSync(path(name)),
    remove: (name) => fs.rmSync(path(name), { recursive: true }),
    /** Every file below a folder, with its text. */
    tree(folder = "generated") {
      const entries = fs.readdirSync(path(folder), { recursive: true, withFileTypes: true });
      const names = entries.filter((it) => it.isFile()).map((it) => join(it.parentPath, it.name));
      return Object.fromEntries(
        names.toSorted().map((it) => [relative(path(folder), it), fs.readFileSync(it, "utf8")]),
      );
    },
    /** Also checks that a full load of packages and libraries gives the same files. */
    async generate(options) {
      const result = await generate({ cwd: dir, ...options });
      const settings = {
        ...loadSettings(invocationOf({ cwd: dir, ...options }), new Disk()),
        loadEverything: true,
      };
      const model = readModel(settings, new Disk(), parsed);
      for (const [name, text] of compile(jobOf(model, settings, new Disk())).files) {
        expect(fs.readFileSync(join(result.out, name), "utf8"), name).toBe(text);
      }
      return result;
    },
    run: (...args) => self.exec(process.execPath, CLI, ...args),
    exec(command, ...args) {
      const { status, stdout, stderr } = spawnSync(command, args, { cwd: dir, encoding: "utf8" });
      return { status, stdout, stderr };
    },
    /** Bundles and runs a module. */
    load(entry = "generated/index.ts") {
      const options = {
        entryPoints: [path(entry)],
        bundle: true,
        write: false,
        format: "cjs",
        platform: "node",
        logLevel: "silent",
        tsconfigRaw: "{}",
      };
      const module = { exports: {} };
      new Function("module", "require", buildSync(options).outputFiles[0].text)(
        module,
        createRequire(path("x.js")),
      );
      return module.exports;
    },
    /** The errors of a TypeScript compiler: `typescript` is 7, `typescript5` is 5. */
    typeErrors(compiler, compilerOptions = STRICTEST, include = ["generated"]) {
      self.write({
        "tsconfig.check.json": { compilerOptions: { ...compilerOptions, noEmit: true }, include },
      });
      const result = self.exec(
        process.execPath,
        join(ROOT, "node_modules", compiler, "bin/tsc"),
        "-p",
        "tsconfig.check.json",
      );
      return result.status === 0 ? "" : result.stdout + result.stderr || "failed";
    },
  };
  if (packages) {
    // One link for each package, so that the project's cache is its own.
    fs.mkdirSync(path("node_modules"));
    for (const name of fs
      .readdirSync(join(ROOT, "node_modules"))
      .filter((it) => !it.startsWith("."))) {
      fs.symlinkSync(join(ROOT, "node_modules", name), path(`node_modules/${name}`));
    }
  }
  return self.write({
    "package.json": { type: "module" },
    ...(typeof files === "string" ? { "src/types.ts": files } : files),
  });
}

/** Generates from sources, and loads the output types. */
export async function build(files, { packages, ...options } = {}) {
  const made = project(files, { packages });
  await made.generate(options);
  if (made.has("src")) built.push(made);
  return made.load();
}

/** The output type of `type`, with other declarations beside it. */
export async function typeOf(type, declarations = "", options = {}) {
  return (await build(`${declarations}\n/** @structured */\nexport type T = ${type};\n`, options))
    .T;
}

export async function problemsOf(files, { packages, ...options } = {}) {
  const outcome = await project(files, { packages })
    .generate(options)
    .then(
      () => ({ problems: [] }),
      (error) => error,
    );
  if (!outcome.problems) throw outcome;
  return outcome.problems;
}

/** The paths of a value's issues; none if it is valid. */
export function faults(type, value, options) {
  const result = type.safeFromValue(value, options);
  return result.ok ? [] : result.error.issues.map((it) => it.path.join("."));
}
