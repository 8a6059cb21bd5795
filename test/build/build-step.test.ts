import { spawn } from "node:child_process";
import { once } from "node:events";
import { gunzipSync } from "node:zlib";
import { cpSync, readFileSync, statSync, symlinkSync, utimesSync, watch } from "node:fs";
import { describe, expect, test } from "vitest";
import { CLI, project, ROOT } from "../support/project.js";
import { randomTypes, sourceOf } from "../support/random-types.js";

const type = (name, body = "a: string") =>
  `/** @structured */\nexport interface ${name} { ${body} }\n`;

const SPY =
  'process.on("exit", () => console.log("compiler:", Object.keys(require.cache).some((it) => it.includes("ts-morph"))));';

/** Whether a run of the command loads the compiler. */
function compiles(made, args = [], cli = CLI) {
  const { stdout, stderr } = made.exec(
    process.execPath,
    "--require",
    made.path(".spy.cjs"),
    cli,
    ...args,
  );
  expect(stdout, stderr).toContain("compiler:");
  return stdout.includes("compiler: true");
}

describe("the cache", () => {
  const FILES = {
    ".spy.cjs": SPY,
    "tsconfig.json": { extends: "./base.json" },
    "base.json": {},
    "src/a.ts": `import type { Dep } from "dep";\n${type("A", "dep: Dep")}`,
    "src/other.ts": "export {};",
    "node_modules/dep/index.d.ts": "export interface Dep { x: 1 }",
  };

  test("spares the compiler when nothing has changed, also for --check, unless it is off", () => {
    const made = project(FILES);
    expect(
      [[], [], ["--check"], ["--no-cache"], ["--no-cache"]].map((args) => compiles(made, args)),
    ).toEqual([true, false, false, true, true]);
  });

  test.each([
    [
      "an edited dependency",
      (made) => made.write({ "node_modules/dep/index.d.ts": "export interface Dep { x: 2 }" }),
    ],
    ["a new file", (made) => made.write({ "src/deep/b.ts": type("B") })],
    ["a new file in the output folder", (made) => made.write({ "generated/mine.ts": type("B") })],
    ["a new tag", (made) => made.write({ "src/other.ts": type("B") })],
    [
      "an augmentation",
      (made) =>
        made.write({
          "src/other.ts": 'import "dep";\ndeclare module "dep" { interface Dep { y: 1 } }',
        }),
    ],
    [
      "a nearer package",
      (made) => made.write({ "src/node_modules/dep/index.d.ts": "export interface Dep { z: 1 }" }),
    ],
    [
      "an extended tsconfig",
      (made) =>
        made.write({ "base.json": { compilerOptions: { allowImportingTsExtensions: true } } }),
    ],
    ["a new config", (made) => made.write({ "gen-schemas.config.json": { targets: ["gemini"] } })],
    ["a new Prettier config", (made) => made.write({ ".prettierrc": { semi: false } })],
    [
      "an edited module",
      (made) => made.write({ "generated/A.ts": `${made.read("generated/A.ts")}// oops` }),
    ],
    ["an emptied module", (made) => made.write({ "generated/A.ts": "" })],
    ["a damaged schema", (made) => made.write({ "generated/schemas/openai/A.strict.json": "{" })],
    ["a deleted runtime", (made) => made.remove("generated/internal/runtime")],
    [
      "an edit that keeps the size and the time",
      (made) => {
        const { atime, mtime } = statSync(made.path("src/a.ts"));
        made.write({ "src/a.ts": made.read("src/a.ts").replace("dep:", "dip:") });
        utimesSync(made.path("src/a.ts"), atime, mtime);
      },
    ],
  ])("sees %s", (_, change) => {
    const made = project(FILES);
    made.run();
    change(made);
    expect(made.run().stdout).toMatch(/[1-9]\d* written/);
    expect(made.run("--no-cache").stdout).toContain("up to date");
  });

  test.each([
    ["src/.*.ts", "src/.b.ts"],
    ["src/.*/*.ts", "src/.hidden/b.ts"],
    ["src/*/.api/*.ts", "src/deep/.api/b.ts"],
    ["src/*/node_modules/own/*.ts", "src/deep/node_modules/own/b.ts"],
  ])("sees a new file that only %s matches", (pattern, path) => {
    const files = { "src/a.ts": type("A"), "src/deep/c.ts": "" };
    const included = project({ ...files, "tsconfig.json": { include: ["src/a.ts", pattern] } });
    included.run();
    included.write({ [path]: type("B") });
    expect(included.run().stdout).toContain("2 types");
  });

  test("sees a new dotfile that a glob on the command line matches", () => {
    const made = project({ "src/.a.ts": type("A") });
    made.run("src/.*.ts");
    expect(made.write({ "src/.b.ts": type("B") }).run("src/.*.ts").stdout).toContain("2 types");
  });

  test("does not take the folder that it is kept in for a change", () => {
    const made = project({ ".spy.cjs": SPY, "tsconfig.json": {}, "a.ts": type("A") });
    expect([compiles(made), compiles(made)]).toEqual([true, false]);
  });

  test("sees changed options, and a change back", () => {
    const made = project(FILES);
    expect(
      [[], ["--client"], []].map((args) => (made.run(...args), made.has("generated/client"))),
    ).toEqual([false, true, false]);
  });

  test("sees another version of the tool", () => {
    const tool = project({});
    for (const it of ["dist", "templates", "package.json"])
      cpSync(`${ROOT}/${it}`, tool.path(it), { recursive: true });
    symlinkSync(`${ROOT}/node_modules`, tool.path("node_modules"));
    const made = project(FILES);
    const run = () => compiles(made, [], CLI.replace(ROOT, tool.dir));
    expect([run(), run()]).toEqual([true, false]);
    tool.write({
      "package.json": tool.read("package.json").replace(/"version": ".*"/, '"version": "9.0.0"'),
    });
    expect(run()).toBe(true);
  });

  test("is not believed when it is damaged", () => {
    const made = project(FILES);
    made.run();
    for (const [name, text] of Object.entries(made.tree("node_modules/.cache")))
      made.write({ [`node_modules/.cache/${name}`]: text.replace('["A"]', '["B"]') });
    expect(compiles(made)).toBe(true);
  });
});

describe("--check", () => {
  test("shows a short diff and the command that fixes it", () => {
    const made = project(type("A"));
    made.run("--target", "gemini");
    made.write({ "src/types.ts": type("A", "a: number") });
    const { stderr } = made.run("--check", "--target", "gemini");
    expect(stderr).toMatch(/^ +- +"a": { "type": "string" }\n +\+ +"a": { "type": "number" }$/m);
    expect(stderr).toContain("fix: Run npx gen-schemas --target gemini\n");
    expect(stderr.split("\n").length).toBeLessThan(50);
  });

  test("passes on a CRLF checkout", () => {
    const made = project(`/**\n * One.\n *\n * Two.\n */\n${type("A")}`);
    made.run();
    made.remove("node_modules");
    const files = Object.entries(made.tree(".")).map(([path, text]) => [
      path,
      text.replaceAll("\n", "\r\n"),
    ]);
    expect(made.write(Object.fromEntries(files)).run("--check").status).toBe(0);
    expect(made.has("node_modules")).toBe(false);
  });
});

describe("the output folder", () => {
  const IN_THE_WAY = ["A.ts", "a.ts", "index.ts", "internal/A.ts", "schemas/openai/A.strict.json"];

  test.each(
    IN_THE_WAY.flatMap((path) => [
      [path, '"mine"'],
      [path, ""],
    ]),
  )("a user's %s that holds %j is not overwritten", (path, text) => {
    const made = project({ "src/a.ts": type("A"), [`generated/${path}`]: text });
    expect(made.run()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`generated/${path} was not written by gen-schemas`),
    });
    expect(made.tree()).toEqual({ [path]: text });
  });

  test.each([
    ["an empty file", (made) => made.write({ "generated/B.ts": "" })],
    ["a folder", (made) => made.write({ "generated/B.ts/notes.md": "" })],
    ["a broken link", (made) => symlinkSync("elsewhere.ts", made.path("generated/B.ts"))],
  ])("%s in the way of a new type changes nothing", (_, add) => {
    const made = project(type("A"));
    made.run();
    add(made);
    const before = made.tree();
    expect(made.write({ "src/types.ts": type("B") }).run().stderr).toContain(
      "generated/B.ts was not written by gen-schemas",
    );
    expect(made.tree()).toEqual(before);
  });

  test("emptied files are written again", () => {
    const made = project(type("A"));
    made.run();
    const before = made.tree();
    for (const path of [
      "index.ts",
      "internal/A.ts",
      "internal/files.txt",
      "schemas/openai/A.strict.json",
    ]) {
      expect(made.write({ [`generated/${path}`]: "" }).run().stdout).toContain("1 written");
    }
    expect(made.tree()).toEqual(before);
  });

  test("stale files are removed, and the user's are kept, copies of ours too", () => {
    const made = project(type("A") + type("B"));
    made.run("--client", "--target", "openai,gemini");
    const mine = {
      "Copy.ts": made.read("generated/B.ts"),
      "notes.md": "x",
      "schemas/openai/Mine.strict.json": "{}",
      "schemas/plain/A.strict.json": "{}",
    };
    made.write({
      "src/types.ts": type("A"),
      ...Object.fromEntries(
        Object.entries(mine).map(([path, text]) => [`generated/${path}`, text]),
      ),
    });
    made.remove("generated/B.ts");
    made.remove("node_modules");
    expect(made.run().status).toBe(0);
    const fresh = project(type("A"));
    fresh.run();
    expect(made.tree()).toEqual({ ...fresh.tree(), ...mine });
    expect(made.has("generated/client")).toBe(false);
  });

  test.each([
    ["a deleted internal/", (made) => made.remove("generated/internal")],
    [
      "a merge conflict in the manifest",
      (made) =>
        made.write({
          "generated/internal/files.txt": `<<<<<<< ours\n${made.read("generated/internal/files.txt")}=======\n../src/types.ts\n>>>>>>> theirs\n`,
        }),
    ],
    [
      "a licence header",
      (made) => made.write({ "generated/B.ts": `// © Us\n${made.read("generated/B.ts")}` }),
    ],
  ])("is still known for ours after %s", (_, change) => {
    const made = project(type("A") + type("B"));
    made.run();
    change(made);
    expectRepaired(made.write({ "src/types.ts": type("A", "b: 1") }));
  });

  test("a module that the user has written anew is not removed, nor is their .gitattributes replaced", () => {
    const mine = {
      "generated/.gitattributes": "* -diff\n",
      "generated/B.ts": "export const B = 1;",
    };
    const made = project({
      "src/types.ts": type("A") + type("B"),
      "generated/.gitattributes": "* -diff\n",
    });
    made.run();
    expect(made.write({ ...mine, "src/types.ts": type("A") }).run().status).toBe(0);
    expect(Object.keys(mine).map(made.read)).toEqual(Object.values(mine));
    expect(made.run("--check", "--no-cache").status).toBe(0);
  });

  test("of format 1 is upgraded in place, with nothing left behind", () => {
    const released = JSON.parse(
      gunzipSync(readFileSync(`${import.meta.dirname}/format-1.json.gz`)),
    );
    const sources = Object.entries(released).filter(([path]) => !path.startsWith("generated/"));
    const [old, fresh] = [released, Object.fromEntries(sources)].map((files) => {
      const made = project({ ...files, "tsconfig.json": "{}" }, { packages: true });
      expect(made.run("-p", "examples", "--target", "openai", "--client")).toMatchObject({
        status: 0,
      });
      return made;
    });
    expect(old.tree()).toEqual(fresh.tree());
    expect(["generated/runtime", "generated/schemas/anthropic"].map(old.has)).toEqual([
      false,
      false,
    ]);
    expect(old.exec(`${ROOT}/node_modules/.bin/tsx`, "examples/parse.ts")).toMatchObject({
      status: 0,
    });
  });

  test("may be the folder of the sources", () => {
    const made = project(type("A"));
    expect([
      made.run("-o", "src").status,
      made.run("-o", "src", "--check", "--no-cache").status,
    ]).toEqual([0, 0]);
    expect(made.read("src/types.ts")).toBe(type("A"));
  });

  test("that cannot be made is an error without a stack trace", () => {
    expect(project({ "src/a.ts": type("A"), generated: "a file" }).run()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: .*generated.*\n$/),
    });
  });

  test("changing one type changes only that type's files", async () => {
    const made = project(type("A") + type("B"));
    await made.generate();
    made.write({ "src/types.ts": type("A", "a: number") + type("B") });
    expect((await made.generate()).written.toSorted()).toEqual([
      "A.ts",
      "internal/A.ts",
      "schemas/openai/A.relaxed.json",
      "schemas/openai/A.strict.json",
    ]);
  });

  const many = (prefix) => Array.from({ length: 300 }, (_, i) => type(prefix + i)).join("");
  const start = (made, ...args) =>
    spawn(process.execPath, [CLI, ...args], { cwd: made.dir, stdio: "ignore" });
  const expectRepaired = (made) => {
    expect(made.run().status).toBe(0);
    const fresh = project(made.read("src/types.ts"));
    fresh.run();
    expect(made.tree()).toEqual(fresh.tree());
  };

  test.each(["generated", "generated/schemas/openai"])(
    "a run killed while it writes %s is repaired by the next",
    async (folder) => {
      const made = project(many("A"));
      made.run();
      made.write({ "src/types.ts": many("B") });
      const child = start(made);
      const watcher = watch(
        made.path(folder),
        (_, name) => name.endsWith(".tmp") && child.kill("SIGKILL"),
      );
      await once(child, "exit");
      watcher.close();
      expectRepaired(made.write({ "src/types.ts": many("C") }));
    },
  );

  test("two runs at once are repaired by the next", async () => {
    const made = project(many("A"));
    await Promise.all(
      [start(made), start(made, "--target", "gemini")].map((it) => once(it, "exit")),
    );
    expectRepaired(made);
  });
});

describe("Prettier", () => {
  const prettierCheck = (made) =>
    made.exec(
      process.execPath,
      `${ROOT}/node_modules/prettier/bin/prettier.cjs`,
      "--check",
      "generated",
    ).stderr;

  test.each([
    {
      ".prettierrc": {
        singleQuote: true,
        semi: false,
        useTabs: true,
        bracketSpacing: false,
        insertPragma: true,
      },
    },
    {
      "package.json": { prettier: { printWidth: 60, quoteProps: "consistent" } },
      ".editorconfig": "[*]\nindent_size = 4\nend_of_line = crlf",
    },
    { ".prettierrc": { semi: false, overrides: [{ files: "*1.ts", options: { useTabs: true } }] } },
    { "package.json": { devDependencies: { prettier: "^3.0.0" } } },
    {
      "package.json": { devDependencies: { prettier: "^3.0.0" } },
      ".editorconfig": "[*]\nindent_style = tab",
    },
  ])("the output passes the project's own check, under %j", (config) => {
    const made = project(
      {
        "src/types.ts": `${sourceOf(randomTypes(12, 5))}/** @tool */ export function f(a?: string) {}`,
        ".spy.cjs": SPY,
        ...config,
      },
      { packages: true },
    );
    expect(made.run("--client").status).toBe(0);
    expect(prettierCheck(made)).toBe("");
    expect(compiles(made, ["--client"])).toBe(false);
    expect(made.run("--client", "--check", "--no-cache").status).toBe(0);
    expect(made.write({ "src/types.ts": type("A") }).run().status).toBe(0);
    expect(Object.keys(made.tree("generated/schemas/openai"))).toHaveLength(2);
  });

  test("is skipped for what .prettierignore lists, with --no-format, and where nothing names it", () => {
    const outputOf = (files, ...args) => {
      const made = project({ "src/types.ts": type("A"), ...files });
      made.run(...args);
      return made.tree();
    };
    const config = { ".prettierrc": { semi: false } };
    expect(outputOf(config)).not.toEqual(outputOf({}));
    expect(outputOf({ ...config, ".prettierignore": "generated/" })).toEqual(outputOf({}));
    expect(outputOf(config, "--no-format")).toEqual(outputOf({}));
  });

  test("a change in what a config imports is seen", () => {
    const made = project({
      "src/types.ts": type("A"),
      "prettier.config.js": 'export { default } from "./shared.js";',
      "shared.js": "export default {};",
    });
    made.run();
    made.write({ "shared.js": "export default { semi: false };" }).run();
    expect(prettierCheck(made)).toBe("");
  });

  test("a broken config is reported", () => {
    expect(project({ "src/types.ts": type("A"), ".prettierrc": "{ a" }).run()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--no-format"),
    });
  });
});
