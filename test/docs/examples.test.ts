import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "../support/project.js";

test.each([
  ["parse", /quantity: 1, unitPrice: 1250[^]*VAT: 238/],
  ["extract", /unitPrice: 1250[^]*attempts: 2/],
  ["agent", /reserve: \{"reserved":true,"left":1\}\nTwo desk lamps/],
])("examples/%s.ts runs offline", (name, output) => {
  // With no key in the environment, so that no real provider is called.
  const options = { cwd: ROOT, env: { PATH: process.env.PATH }, encoding: "utf8" };
  expect(
    execFileSync(process.execPath, ["--import", "tsx", `examples/${name}.ts`], options),
  ).toMatch(output);
});
