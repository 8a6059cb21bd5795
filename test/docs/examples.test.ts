import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "../support/project.js";

test.each([
  ["parse", /quantity: 1, unitPrice: 1250[^]*VAT: 238/],
  ["extract", /unitPrice: 1250[^]*attempts: 2/],
  ["stream", /^Ada Lovelace: desk\b[^,]*$[^]*desk lamp, chair\nEach of 2 instalments is 52\.45\./m],
  ["classify", /label: 'billing', urgent: true[^]*attempts: 2/],
  ["agent", /0 of "lamp" in stock[^]*reserve: \{"reservedFor":"Ada","left":1\}\nTwo desk lamps/],
])("examples/%s.ts runs offline", (name, output) => {
  // With no key in the environment, so that no real provider is called.
  const options = { cwd: ROOT, env: { PATH: process.env.PATH }, encoding: "utf8" };
  expect(
    execFileSync(process.execPath, ["--import", "tsx", `examples/${name}.ts`], options),
  ).toMatch(output);
});
