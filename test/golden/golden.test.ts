// Each folder here is a project whose output is committed, so a change to what is emitted shows as a diff.
// `npx vitest run golden -u` accepts one.
import { cpSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.js";

const cases = readdirSync(import.meta.dirname, { withFileTypes: true }).filter((it) =>
  it.isDirectory(),
);

/** The copies of templates/ are left out. */
const isEmitted = (path) => /^(?:(?:internal\/)?[^/]+\.ts|schemas\/\w+\/.*)$/.test(path);

test.each(cases.map((it) => it.name))("%s", async (name) => {
  const folder = join(import.meta.dirname, name);
  const made = project({});
  cpSync(folder, made.dir, { recursive: true, filter: (path) => !path.endsWith("expected") });
  expect(made.run()).toMatchObject({ status: 0 });
  const files = Object.entries(made.tree()).filter(([path]) => isEmitted(path));
  for (const [path, text] of files)
    await expect(text).toMatchFileSnapshot(join(folder, "expected", `${path}.snap`));
  const stored = readdirSync(folder, { recursive: true }).filter((it) => it.endsWith(".snap"));
  const left = stored
    .map((it) => relative("expected", it).slice(0, -5))
    .filter((it) => !made.has(`generated/${it}`));
  expect(left).toEqual([]);
});
