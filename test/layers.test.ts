import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "./support/project.js";

const REFUSED = [
  ["src/text", "src/model/a"],
  ["src/io/a", "src/model/a"],
  ["src/diagnostics/a", "src/read/a"],
  ["src/model/a", "src/targets/a"],
  ["src/targets/a", "src/emit/schema/a"],
  ["src/emit/schema/a", "src/compile/a"],
  ["src/compile/a", "src/io/a"],
  ["src/compile/a", "src/read/a"],
  ["src/compile/a", "src/build/a"],
  ["src/read/index", "src/targets/a"],
  ["src/read/compiler/a", "src/read/comments/a"],
  ["src/read/comments/a", "src/read/session"],
  ["src/read/session", "src/read/project/a"],
  ["src/read/project/a", "src/read/trace/a"],
  ["src/read/trace/a", "src/read/shapes/a"],
  ["src/read/shapes/a", "src/read/roots/a"],
  ["src/read/roots/a", "src/read/index"],
  ["src/read/roots/a", "src/emit/a"],
  ["src/config/a", "src/read/a"],
  ["src/dynamic/a", "src/read/a"],
  ["src/dynamic/a", "src/build/a"],
  ["src/testing/a", "src/read/a"],
  ["src/compile/a", "src/testing/a"],
  ["src/build/a", "src/cli/a"],
  ["templates/client/a", "src/text"],
  ["templates/runtime/a", "templates/tools/a"],
  ["templates/runtime/reply/a", "templates/client/a"],
  ["templates/runtime/core/a", "templates/runtime/encode/a"],
];

const ALLOWED = [
  ["src/read/trace/a", "src/read/compiler/a"],
  ["src/read/shapes/a", "src/model/targets"],
  ["src/dynamic/a", "src/compile/a"],
  ["src/build/a", "src/read/index"],
  ["templates/tools/a", "templates/runtime/core/a"],
];

test("the linter refuses the imports that go against the layers, and no others", () => {
  const importOf = ([from, to]) => [
    `${from}.ts`,
    `${posix.relative(posix.dirname(from), to).replace(/^(?!\.)/, "./")}.js`,
  ];
  const files = { ".oxlintrc.json": readFileSync(`${ROOT}/.oxlintrc.json`, "utf8") };
  for (const [file, path] of [...REFUSED, ...ALLOWED].map(importOf))
    files[file] = `${files[file] ?? ""}export * from "${path}";\n`;
  const oxlint = `${ROOT}/node_modules/oxlint/bin/oxlint`;
  const { stdout } = project(files).exec(process.execPath, oxlint, "--format", "json");
  const found = JSON.parse(stdout).diagnostics.map((it) => [
    it.filename,
    /'(.*?)'/.exec(it.message)[1],
  ]);
  expect(found.toSorted()).toEqual(REFUSED.map(importOf).toSorted());
});
