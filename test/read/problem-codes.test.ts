import { expect, test } from "vitest";
import { project } from "../support/project.js";

const output = (type) => `/** @structured */\nexport type T = ${type};\n`;

test.each([
  ["syntax", output("{ a: }")],
  ["not-found", output("{ a: Missing }")],
  ["type-error", output('Pick<{ a: 1 }, "b">')],
  ["not-exported", "export {};\n/** @structured */\ninterface T { a: 1 }"],
  ["generic", "/** @structured */\nexport interface T<A> { a: A }"],
  ["unsupported-type", output("{ a: symbol }")],
  ["empty-type", output("{ a: never }")],
  ["tag", output("{\n/** @minimum x */\na: number }")],
  ["tag", output("{\n/** @minimum 1 */\na: string }")],
  ["default", output("{\n/** @default 1 */\na: number }")],
  ["name", "/** @structured a.b */\nexport interface T { a: 1 }"],
  ["signature", "/** @tool */\nexport function f(...all: string[]): void {}"],
  ["limit", `interface G<A> { a: G<A[]> }\n${output("G<1>")}`],
  ["project", { "tsconfig.json": "{ nonsense" }],
])("%s: %j", async (code, files) => {
  const error = await project(files)
    .generate()
    .catch((it) => it);
  expect(new Set(error.problems.map((it) => it.code))).toEqual(new Set([code]));
  expect(error.message).toContain(`\n  code: ${code}`);
});
