import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "./project.js";

export const GENERATORS = join(ROOT, "test/generators/node_modules");

const OPTIONS = {
  strict: true,
  module: "nodenext",
  target: "esnext",
  skipLibCheck: true,
  types: [],
};

/** Builds a project of packages' types. tsc judges each reading through the check of a stale parser. */
export function built(made, targets = ["plain"]) {
  const { status, stderr } = made.run("--target", targets.join());
  expect(status, stderr).toBe(0);
  expect(stderr).not.toMatch(/error|warning/i);
  expect(made.typeErrors("typescript", OPTIONS)).toBe("");
  return made;
}
