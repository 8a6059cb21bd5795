// Builds on a file system that is full, closed, damaged or shared.
import { spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { whileLocked } from "../../src/build/lock.js";
import { CLI, project, ROOT } from "../support/project.js";

const type = (name, body = "a: string") =>
  `/** @structured */\nexport interface ${name} { ${body} }\n`;
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });
const posixOnly = describe.skipIf(process.platform === "win32");

posixOnly("a write that fails", () => {
  /** No file can grow past 8 or 16 kB, by the shell's size of a block. */
  const runCramped = (made, ...args) =>
    made.exec("sh", "-c", 'ulimit -f 16; exec "$@"', "sh", process.execPath, CLI, ...args);
  const big = Array.from({ length: 400 }, (_, i) => `field${i}: string`).join(";");

  test.each([
    ["a renamed type", type("A") + type("Z", big), []],
    ["an edited type", type("A", "b: 1") + type("B", big), []],
    ["another target", type("A") + type("B", big), ["--target", "gemini", "--client"]],
  ])("leaves the earlier output whole, for %s", (_, source, args) => {
    const made = project(type("A") + type("B"));
    made.run();
    const state = () => [
      made.tree(),
      fs.readdirSync(made.path("generated"), { recursive: true }).toSorted(),
    ];
    const before = state();
    expect(runCramped(made.write({ "src/types.ts": source }), ...args)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: .*generated.*\.ts could not be written: EFBIG.*\n$/),
    });
    expect(state()).toEqual(before);
    expect(made.run(...args).status).toBe(0);
  });

  test("leaves nothing of a first build", () => {
    const made = project(type("A") + type("Z", big));
    expect(runCramped(made).status).toBe(1);
    expect(fs.readdirSync(made.path("generated"))).toEqual([]);
  });

  test("leaves package.json whole in init", () => {
    const made = project({ "package.json": { description: "x".repeat(20_000) } });
    const before = made.tree(".");
    expect(runCramped(made, "init").status).toBe(1);
    expect(made.tree(".")).toEqual(before);
  });
});

test("wherever a run stops, the index exports only what is there, and the next run repairs the rest", () => {
  const STOP = `const fs = require("fs"); let left = Number(process.argv.pop());
    for (const name of ["renameSync", "rmSync"]) {
      const real = fs[name];
      fs[name] = (...args) => (left-- ? real(...args) : process.kill(process.pid, "SIGKILL"));
    }`;
  const made = project({ "src/types.ts": type("A"), ".stop.cjs": STOP });
  made.run();
  const before = made.tree();
  let steps = 0;
  for (; ; steps++) {
    made.write({ "src/types.ts": type("B") });
    made.exec(process.execPath, "--require", "./.stop.cjs", CLI, String(steps));
    const isDone = !made.has("generated/A.ts");
    expect(() => made.load()).not.toThrow();
    made.write({ "src/types.ts": type("A") }).run();
    expect(made.tree()).toEqual(before);
    if (isDone) break;
  }
  expect(steps).toBeGreaterThan(5);
});

test.each([0, 1, 2, 20])(
  "a first build that is killed in its write %d is repaired by the next",
  (count) => {
    const STOP = `const fs = require("fs"), real = fs.writeFileSync; let left = ${count};
    fs.writeFileSync = (path, ...rest) => {
      if (path.endsWith(".lock") || left--) return real(path, ...rest);
      real(path, "");
      process.kill(process.pid, "SIGKILL");
    };`;
    const made = project({ "src/types.ts": type("A"), ".stop.cjs": STOP });
    expect(made.exec(process.execPath, "--require", "./.stop.cjs", CLI).stdout).toBe("");
    const fresh = project(type("B"));
    fresh.run();
    expect(made.write({ "src/types.ts": type("B") }).run().stderr).toBe("");
    expect(made.tree()).toEqual(fresh.tree());
  },
);

posixOnly("what is closed to the user", () => {
  // Nothing is closed to root.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  function owned(files) {
    const made = project({ "tsconfig.json": {}, "src/a.ts": type("A"), ...files });
    fs.chmodSync(dirname(made.dir), 0o755);
    if (user.uid) made.exec("chown", "-R", `${user.uid}:${user.gid}`, ".");
    onTestFinished(() => void made.exec("chmod", "-R", "u+rwx", "."));
    return {
      ...made,
      chmod: (path, mode) => fs.chmodSync(made.path(path), mode),
      run: (...args) =>
        spawnSync(process.execPath, [CLI, ...args], { cwd: made.dir, encoding: "utf8", ...user }),
    };
  }

  test.each([0o000, 0o111, 0o444])(
    "a folder of mode %d does not stop a build, nor does a link into it",
    (mode) => {
      const made = owned({ "pgdata/base/1": "" });
      fs.symlinkSync("../pgdata/base", made.path("src/data"));
      made.chmod("pgdata", mode);
      for (const args of [[], [], ["--check", "--no-cache"], ["."], ["explain"]])
        expect(made.run(...args)).toMatchObject({ status: 0, stderr: "" });
    },
  );

  test("the cache sees a folder close and open", () => {
    const made = owned({ "more/b.ts": type("B") });
    const counts = [0o755, 0o000, 0o755].map(
      (mode) => (made.chmod("more", mode), made.run().stdout[0]),
    );
    expect(counts).toEqual(["2", "1", "2"]);
  });

  test("a source file is an error that names it", () => {
    const made = owned({ "src/b.ts": type("B") });
    made.run();
    made.chmod("src/b.ts", 0);
    expect(made.run()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: EACCES.*src\/b\.ts'\n$/),
    });
    expect(made.has("generated/B.ts")).toBe(true);
  });

  test("a stale folder of the output is an error before anything has changed", () => {
    const made = owned({});
    made.run("--client");
    made.chmod("generated/client", 0o555);
    const before = made.tree();
    made.write({ "src/a.ts": type("B") });
    expect(made.run().stderr).toMatch(/EACCES.*generated\/client/);
    expect(made.tree()).toEqual(before);
  });

  test("a folder does not stop watch mode", async () => {
    const made = owned({ "pgdata/1": "" });
    made.chmod("pgdata", 0);
    const child = spawn(process.execPath, [CLI, "--watch"], { cwd: made.dir, ...user });
    onTestFinished(() => void child.kill("SIGKILL"));
    let output = "";
    for (const it of [child.stdout, child.stderr]) it.on("data", (text) => (output += text));
    await eventually(() => expect(output).toContain("Watching"));
    made.write({ "src/a.ts": type("B") });
    await eventually(() => expect(made.has("generated/B.ts")).toBe(true));
    expect(output).not.toContain("error");
  });
});

describe("what is kept to start faster", () => {
  const FOLDER = "node_modules/.cache/gen-schemas/startup";
  function installed() {
    const tool = project({}, { packages: true });
    for (const it of ["dist/cli.cjs", "dist/main.cjs", "templates", "package.json"])
      fs.cpSync(`${ROOT}/${it}`, tool.path(it), { recursive: true });
    const made = project(type("A"));
    return {
      tool,
      made,
      run: (...args) =>
        made.exec(process.execPath, tool.path("dist/cli.cjs"), "--no-cache", ...args),
      files: () => fs.readdirSync(tool.path(FOLDER)).map((it) => tool.path(`${FOLDER}/${it}`)),
    };
  }

  test.each([
    ["overwritten in the middle", (bytes) => bytes.fill(0xff, 2000, bytes.length - 2000)],
    ["changed in one bit", (bytes) => ((bytes[bytes.length >> 1] ^= 1), bytes)],
    ["cut short", (bytes) => bytes.subarray(0, bytes.length >> 1)],
    ["emptied", () => Buffer.alloc(0)],
  ])("is made anew when it is %s, and then kept", (_, damage) => {
    const { run, files } = installed();
    const inodes = () => files().map((it) => fs.statSync(it).ino);
    run();
    const damaged = files().map((it) => damage(fs.readFileSync(it)));
    files().forEach((it, i) => fs.writeFileSync(it, damaged[i]));
    expect(run().status).toBe(0);
    expect(files().filter((it, i) => !fs.readFileSync(it).equals(damaged[i]))).toHaveLength(3);
    const repaired = inodes();
    run();
    expect(inodes()).toEqual(repaired);
  });

  test("takes the place of older ones", () => {
    const { tool, run, files } = installed();
    const old = `${FOLDER}/compiler.old`;
    tool.write({ [old]: "", [`${old}.gen-schemas-1.tmp`]: "" });
    run();
    expect(files().map((it) => it.includes(old))).toEqual([false, false, false]);
  });

  test("is not written by --check", () => {
    const { tool, made, run } = installed();
    expect(run("--check").stderr).toContain("stale");
    made.run();
    expect(run("--check").status).toBe(0);
    expect(tool.has("node_modules/.cache")).toBe(false);
  });
});

describe("the output folder's lock", () => {
  const MARKER = `generated/.gen-schemas-${process.pid}-left.lock`;

  test("left under a process id that is in use is named, and then removed", () => {
    const made = project({ "src/a.ts": type("A"), [MARKER]: "" });
    const soon = new Date(Date.now() + 3000);
    fs.utimesSync(made.path(MARKER), soon, soon);
    expect(made.run()).toMatchObject({ status: 0, stderr: expect.stringContaining(MARKER) });
    expect(made.has(MARKER)).toBe(false);
  });

  test.each([-60_000, 3_600_000])("that is dated %d ms from now is not waited for", (offset) => {
    const made = project({ "src/a.ts": type("A"), [MARKER]: "" });
    const date = new Date(Date.now() + offset);
    fs.utimesSync(made.path(MARKER), date, date);
    expect(made.run()).toMatchObject({ status: 0, stderr: "" });
    expect(made.has(MARKER)).toBe(false);
  });

  test("is kept for as long as a slow run works", async () => {
    const folder = project({}).path("generated");
    const order = [];
    await Promise.all([
      whileLocked(folder, () => sleep(6000).then(() => order.push("slow"))),
      whileLocked(folder, async () => order.push("next")),
    ]);
    expect(order).toEqual(["slow", "next"]);
  });
});
