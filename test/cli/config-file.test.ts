import { expect, test } from "vitest";
import { invocationOf } from "../../src/config/invocation.js";
import { loadSettings } from "../../src/config/load.js";
import { Disk } from "../../src/io/disk.js";
import { CLI, project } from "../support/project.js";

const settingsOf = (content) =>
  loadSettings(
    invocationOf({ cwd: project({ "gen-schemas.config.json": content }).dir }),
    new Disk(),
  );

const TEXT = '\uFEFF{\r\n// where\r\n"out": "é//𝒳", /* what */ "types": ["A",],\r\n}';

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-16 LE", Buffer.from(TEXT, "utf16le")],
  ["UTF-16 BE", Buffer.from(TEXT, "utf16le").swap16()],
])("a config in %s with a byte order mark, comments and trailing commas", (_, bytes) => {
  expect(settingsOf(bytes)).toMatchObject({ out: "é//𝒳", types: ["A"] });
});

test.each([
  ['{\r\n"out": "a"\r\n"client": true }', ":3 is not JSON: Comma expected."],
  ['{}\n{ "out": "a" }', ":2 is not JSON"],
  ["// nothing\n", "It is empty."],
  ['{ "__proto__": { "out": "a" } }', "__proto__ is not a setting"],
])("%j is refused", (text, message) => {
  expect(() => settingsOf(text)).toThrow(message);
});

test("init does not load the compiler, as a build does", () => {
  const made = project({
    "src/types.ts": "/** @structured */\nexport interface Person { name: string }\n",
    "loaded.cjs": 'process.on("exit", () => console.error(Object.keys(require.cache).join()));',
  });
  const run = (...args) => made.exec(process.execPath, "--require", "./loaded.cjs", CLI, ...args);
  expect(run("init")).toMatchObject({ status: 0, stderr: expect.not.stringContaining("ts-morph") });
  expect(run()).toMatchObject({ status: 0, stderr: expect.stringContaining("ts-morph") });
});
