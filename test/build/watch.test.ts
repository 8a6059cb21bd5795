import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, project } from "../support/project.js";

const type = (name, body = "a: string") =>
  `/** @structured */\nexport interface ${name} { ${body} }\n`;
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });

async function watching(made, { cwd = made.dir, nodeArgs = [] } = {}) {
  const child = spawn(process.execPath, [...nodeArgs, CLI, "--watch"], { cwd });
  const seen = { child, stdout: "", stderr: "", lines: () => seen.stdout.trim().split("\n") };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (it) => (seen[name] += it));
  onTestFinished(() => child.kill("SIGKILL"));
  await eventually(() => expect(seen.stdout).toContain("Watching"));
  return seen;
}

const keysOf = (made, name, base = "generated/schemas/openai") =>
  Object.keys(JSON.parse(made.read(`${base}/${name}.strict.json`)).properties);

test("follows what a type depends on, outside the project too, and says what changed", async () => {
  const made = project({
    "app/tsconfig.json": {},
    "app/src/a.ts": `import type { Base } from "../../lib/base";\n${type("A extends Base")}${type("B")}`,
    "lib/base.ts": "export interface Base { one: 1 }",
  });
  const seen = await watching(made, { cwd: made.path("app") });
  made.write({ "lib/base.ts": "export interface Base { two: 1 }" });
  await eventually(() =>
    expect(seen.lines().at(-1)).toMatch(
      /^..\/lib\/base.ts changed. 2 types in generated: 4 written, 0 removed \(\d+ ms\)$/,
    ),
  );
  expect(keysOf(made, "A", "app/generated/schemas/openai")).toEqual(["two", "a"]);
});

test("follows new, renamed and deleted files, tags, saves by rename, and both configs", async () => {
  const made = project({ "tsconfig.json": {}, "src/a.ts": type("A") });
  await watching(made);
  const steps = [
    [() => made.write({ "src/new/deep/b.ts": type("B") }), () => made.has("generated/B.ts")],
    [
      () => renameSync(made.path("src/new"), made.path("src/old")),
      () => made.read("generated/B.ts").includes("src/old/"),
    ],
    [
      () => made.write({ "src/old/deep/b.ts": "export interface B {}" }),
      () => !made.has("generated/B.ts"),
    ],
    [
      () => (made.remove("src/old"), made.write({ "src/old/deep/b.ts": type("C") })),
      () => made.has("generated/C.ts"),
    ],
    [() => made.write({ "src/old/deep/b.ts": type("D") }), () => made.has("generated/D.ts")],
    [() => made.remove("src/old"), () => !made.has("generated/D.ts")],
    ...["x", "y"].map((key) => [
      () => (
        made.write({ "src/a.ts~": type("A", `${key}: 1`) }),
        renameSync(made.path("src/a.ts~"), made.path("src/a.ts"))
      ),
      () => keysOf(made, "A")[0] === key,
    ]),
    [
      () =>
        made.write({ "tsconfig.json": { compilerOptions: { allowImportingTsExtensions: true } } }),
      () => made.read("generated/index.ts").includes("./A.ts"),
    ],
    [
      () => made.write({ "gen-schemas.config.json": { client: true } }),
      () => made.has("generated/client/index.ts"),
    ],
    [() => made.remove("generated/A.ts"), () => made.has("generated/A.ts")],
  ];
  for (const [act, isDone] of steps) {
    act();
    await eventually(() => expect(isDone(), String(act)).toBe(true));
  }
});

test("a codec counts from when its file is searched, and only while it is", async () => {
  const made = project({
    "tsconfig.json": {},
    "gen-schemas.config.json": { files: ["src/a.ts"] },
    // With this field the whole project is loaded from the start.
    "src/a.ts": type("A", "at: Date; other: ReturnType<() => string>"),
    "src/codec.ts":
      "/** @codec */ export const time = { decode: (ms: number): Date => new Date(ms), encode: (at: Date): number => +at };",
  });
  await watching(made);
  const wire = () => JSON.parse(made.read("generated/schemas/openai/A.strict.json")).properties.at;
  for (const [files, expected] of [
    [["src"], "number"],
    [["src/a.ts"], "string"],
  ]) {
    made.write({ "gen-schemas.config.json": { files } });
    await eventually(() => expect(wire().type).toBe(expected));
  }
});

test("keeps the last good output on an error, and recovers", async () => {
  const made = project({ "src/a.ts": type("A", "f: () => void") });
  const seen = await watching(made);
  made.write({ "src/a.ts": type("A") });
  await eventually(() => expect(seen.stdout).toContain("written"));
  const good = made.tree();
  made.write({ "src/a.ts": `import type { B } from "../lib/b.js";\n${type("A extends B")}` });
  await eventually(() => expect(seen.stderr).toContain("B cannot be resolved"));
  made.write({ "gen-schemas.config.json": "{" });
  await eventually(() => expect(seen.stderr).toContain("is not JSON"));
  expect(made.tree()).toEqual(good);
  made.write({ "gen-schemas.config.json": "{}" });
  await sleep(200);
  made.write({ "lib/b.ts": "export interface B { b: 1 }" });
  await eventually(() => expect(keysOf(made, "A")).toEqual(["b", "a"]));
});

test("output that was changed together with a source is repaired, and a user's file is not replaced", async () => {
  const made = project({ "src/a.ts": type("A"), "src/b.ts": type("B") });
  const seen = await watching(made);
  const whole = made.read("generated/internal/B.ts");
  made.write({ "generated/internal/B.ts": "", "src/a.ts": type("A", "b: 1") });
  await eventually(() => expect(keysOf(made, "A")).toEqual(["b"]));
  await eventually(() => expect(made.read("generated/internal/B.ts")).toBe(whole));
  made.write({ "generated/A.ts": "export const mine = 1;", "src/a.ts": type("A", "c: 1") });
  await eventually(() => expect(seen.stderr).toContain("A.ts was not written by gen-schemas"));
  expect(made.read("generated/A.ts")).toBe("export const mine = 1;");
});

test("survives a branch switch, never triggers itself, and exits cleanly on Ctrl-C", async () => {
  const branch = (prefix) =>
    Object.fromEntries(
      Array.from({ length: 300 }, (_, i) => [`src/m${i % 20}/${prefix}${i}.ts`, type(prefix + i)]),
    );
  const made = project({ "tsconfig.json": {}, ...branch("A") });
  const seen = await watching(made);
  made.remove("src");
  made.write(branch("B"));
  await eventually(() => expect(made.run("--check", "--no-cache").status).toBe(0));
  await sleep(500);
  const { stdout } = seen;
  made.write({ "README.md": "no concern of ours" });
  await sleep(500);
  seen.child.kill("SIGINT");
  expect(await once(seen.child, "close")).toEqual([0, null]);
  expect(seen.stdout).toBe(stdout);
});

test("memory stays flat over 500 edits", async () => {
  const probe =
    'process.on("SIGUSR2", () => { gc(); console.error("heap", process.memoryUsage().heapUsed); });';
  const padding = Array.from(
    { length: 100 },
    (_, i) => `export interface Pad${i} { a: string; b: number[] }`,
  ).join("\n");
  const made = project({ ".probe.cjs": probe, "src/a.ts": type("A") });
  const seen = await watching(made, {
    nodeArgs: ["--expose-gc", "--require", made.path(".probe.cjs")],
  });
  const heapAfter = async (from, to) => {
    for (let i = from; i < to; i++) {
      made.write({ "src/a.tmp": type("A", `k${i}: string`) + padding });
      renameSync(made.path("src/a.tmp"), made.path("src/a.ts"));
      await eventually(() => expect(keysOf(made, "A")).toEqual([`k${i}`]));
    }
    seen.stderr = "";
    seen.child.kill("SIGUSR2");
    return eventually(() => Number(/heap (\d+)\n/.exec(seen.stderr)[1]));
  };
  const early = await heapAfter(0, 100);
  expect((await heapAfter(100, 600)) / early).toBeLessThan(1.1);
});

test("law 6: after random edits, cold, cached and watch builds give the same bytes", async () => {
  const literals = fc
    .shuffledSubarray(['"a"', '"b"', '"c"', "1", "null"], { minLength: 1 })
    .map((it) => it.join(" | "));
  const body = fc.oneof(
    literals.map((it) => `v: ${it}`),
    fc.constantFrom(
      "s?: Shared",
      "p: Omit<Shared, 'x'>",
      "k: keyof Shared",
      "r: Record<string, Shared[]>",
    ),
  );
  const file = fc.tuple(fc.constantFrom("A", "B", "C"), fc.option(body, { freq: 4 }));
  const edit = fc.oneof(
    file.map(([name, it]) => [
      `src/${name}/types.ts`,
      it && `import type { Shared } from "../common.js";\n${type(name, it)}`,
    ]),
    literals.map((it) => [
      "src/common.ts",
      `export interface Shared { z: ${it}; x: 1; y?: Date }\n${type("Always")}`,
    ]),
    fc
      .option(
        fc.constant('export {};\ndeclare module "./common.js" { interface Shared { more: 1 } }'),
        { freq: 2 },
      )
      .map((it) => ["src/more.ts", it]),
    fc
      .shuffledSubarray(["openai", "gemini"], { minLength: 1 })
      .map((targets) => ["gen-schemas.config.json", JSON.stringify({ targets })]),
  );
  const sources = { "src/common.ts": `export interface Shared { x: 1 }\n${type("Always")}` };
  const [cached, watched] = [project(sources), project(sources)];
  await watching(watched);
  for (const [path, text] of fc.sample(edit, { seed: 6, numRuns: 40 })) {
    for (const made of [cached, watched]) {
      if (text) made.write({ [path]: text });
      else if (made.has(path)) made.remove(path);
    }
    if (text) sources[path] = text;
    else delete sources[path];
    const cold = project(sources);
    await cold.generate({ cache: false });
    await cached.generate();
    expect(cached.tree()).toEqual(cold.tree());
    await eventually(() => expect(watched.tree()).toEqual(cold.tree()));
  }
});
