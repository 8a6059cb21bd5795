import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { project, ROOT } from "../support/project.js";

const SERVICE = {
  "tsconfig.json": {
    compilerOptions: {
      module: "nodenext",
      strict: true,
      rootDir: "src",
      outDir: "dist",
      types: [],
      skipLibCheck: true,
    },
  },
  "src/types.ts": `import type { Point } from "geojson";
    export type { SectionBlock } from "@slack/types";
    /** @structured */ export type Place = Point;`,
  "src/main.ts": `import { Place, SectionBlock } from "./generated/index.js";
    const place: Place = Place.fromValue({ type: "Point", coordinates: [1, 2], bbox: null });
    const block = SectionBlock.fromValue({ type: "section", text: { type: "mrkdwn", text: "Hi", verbatim: null }, fields: null });
    console.log(JSON.stringify([place, block]));`,
};

function succeeds(made, command, ...args) {
  const { status, stdout, stderr } = made.exec(command, ...args);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function runsTheMainJob(source) {
  const made = project(SERVICE);
  succeeds(
    made,
    "npm",
    "install",
    "--save-dev",
    "--prefer-offline",
    source,
    "typescript",
    "@types/geojson",
    "@slack/types",
  );
  succeeds(made, "npx", "gen-schemas", "--type", "SectionBlock");
  succeeds(made, "npx", "tsc");
  succeeds(made, "npm", "ci", "--omit=dev", "--prefer-offline");
  expect(made.has("node_modules/gen-schemas")).toBe(false);
  expect(JSON.parse(succeeds(made, process.execPath, "dist/main.js"))).toEqual([
    { type: "Point", coordinates: [1, 2] },
    { type: "section", text: { type: "mrkdwn", text: "Hi" } },
  ]);
}

// A copy, because packing builds, and other tests are running the checkout's build.
const copy = project({});
let tarball;

beforeAll(() => {
  const files = succeeds(
    copy,
    "git",
    "-C",
    ROOT,
    "ls-files",
    "--cached",
    "--others",
    "--exclude-standard",
  )
    .trim()
    .split("\n");
  copy.write(
    Object.fromEntries(
      files
        .filter((it) => existsSync(join(ROOT, it)))
        .map((it) => [it, readFileSync(join(ROOT, it))]),
    ),
  );
  succeeds(copy, "git", "init", "--quiet");
  succeeds(copy, "git", "add", ".");
  succeeds(
    copy,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--quiet",
    "--message",
    "Copy",
  );
  symlinkSync(join(ROOT, "node_modules"), copy.path("node_modules"));
  tarball = copy.path(succeeds(copy, "npm", "pack", "--silent").trim().split("\n").at(-1));
});

test("from npm pack", () => runsTheMainJob(tarball), 300_000);

test("from a git URL", () => runsTheMainJob(`git+${pathToFileURL(copy.dir)}`), 300_000);

test("passes publint and arethetypeswrong", () => {
  succeeds(copy, join(ROOT, "node_modules/.bin/publint"), "run", "--strict", tarball);
  succeeds(copy, join(ROOT, "node_modules/.bin/attw"), "--profile", "esm-only", tarball);
});
