// A folder that the build does not know of is never compared, watched or cleaned.
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { SUBFOLDERS } from "../../src/build/folder.js";
import { project, ROOT } from "../support/project.js";

const foldersIn = (path) =>
  readdirSync(`${ROOT}/templates/${path}`, { withFileTypes: true })
    .filter((it) => it.isDirectory())
    .flatMap(({ name }) => [posix.join(path, name), ...foldersIn(posix.join(path, name))]);

test("each folder of templates/ is listed, before the one that holds it", () => {
  for (const folder of foldersIn("").map((it) => `internal/${it}`)) {
    expect(SUBFOLDERS).toContain(folder);
    expect(SUBFOLDERS.indexOf(folder)).toBeLessThan(SUBFOLDERS.indexOf(posix.dirname(folder)));
  }
});

test("a build without the client leaves none of it behind", async () => {
  const source = "/** @structured */ export interface A { a: string }";
  const [made, fresh] = [project(source), project(source)];
  await made.generate({ client: true });
  await Promise.all([made.generate(), fresh.generate()]);
  expect(made.tree()).toEqual(fresh.tree());
  expect(made.has("generated/internal/client")).toBe(false);
});
