import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generate, UsageError } from "../../src/index.js";
import { validator } from "../support/judges.js";
import { project, ROOT } from "../support/project.js";

const PERSON = "/** @structured */\nexport interface Person { name: string }\n";
const CONFIG = "gen-schemas.config.json";

test("the config's parser and schema are generated from its own type", async () => {
  const made = project({});
  const options = {
    files: ["src/config/config.ts"],
    types: ["Config"],
    targets: ["plain"],
    format: false,
    cache: false,
  };
  await generate({ ...options, cwd: ROOT, out: made.path("out") });
  const parser = made
    .read("out/internal/Config.ts")
    .replace(/.*\n.*/, "// Generated from config.ts. Update it with `npx vitest run config -u`.")
    .replace("./runtime/index.js", "../../templates/runtime/index.js");
  await expect(parser).toMatchFileSnapshot("../../src/config/parser.ts");
  await expect(made.read("out/schemas/plain/Config.strict.json")).toMatchFileSnapshot(
    "../../src/config/schema.json",
  );
});

test("settings come from the config, and flags win", () => {
  const made = project({
    "lib/types.ts": PERSON,
    [CONFIG]:
      '\uFEFF{\r\n// where\r\n"files": ["lib"], "out": "gen", "targets": ["gemini"], "client": true,\r\n}',
  });
  expect(made.run().status).toBe(0);
  expect(["gen/schemas/gemini", "gen/client"].map(made.has)).toEqual([true, true]);
  expect(made.run("--target", "plain").status).toBe(0);
  expect(["gen/schemas/gemini", "gen/schemas/plain"].map(made.has)).toEqual([false, true]);
});

test("a run from a subfolder builds the same output", async () => {
  const made = project({ "src/types.ts": PERSON, [CONFIG]: { out: "gen" } });
  await made.generate();
  expect(await generate({ cwd: made.path("src"), files: ["types.ts"] })).toMatchObject({
    out: made.path("gen"),
    written: [],
  });
});

test.each([
  [{ target: ["openai"] }, "target is not a setting; did you mean targets?"],
  [{ limits: { openai: { dept: 3 } } }, "limits.openai.dept is not a setting; did you mean depth?"],
  [{ targets: ["opnai"] }, 'targets[0]: expected "openai", "anthropic"'],
  [{ client: "yes" }, "client: expected a boolean"],
  ['{\n"out": gen }', `${CONFIG}:2 is not JSON`],
  ["", "It is empty"],
  ["[]", "expected an object"],
])("%j is named", (config, message) => {
  expect(project({ "src/types.ts": PERSON, [CONFIG]: config }).run()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test("options from code are checked too", async () => {
  await expect(project(PERSON).generate({ outt: "x" })).rejects.toThrow(UsageError);
});

test("init adds the config and the scripts, and keeps what is there", () => {
  const made = project({
    "src/types.ts": PERSON,
    "package.json":
      '{\r\n\t"name": "app",\r\n\t"scripts": {\r\n\t\t"schemas": "mine"\r\n\t}\r\n}\r\n',
  });
  expect(made.run("init", "--target", "anthropic").status).toBe(0);
  expect(made.read("package.json")).toContain(
    '\r\n\t\t"schemas": "mine",\r\n\t\t"schemas:watch": "gen-schemas --watch",',
  );
  const config = JSON.parse(made.read(CONFIG));
  const schema = JSON.parse(
    readFileSync(config.$schema.replace("./node_modules/gen-schemas", ROOT), "utf8"),
  );
  expect([config, { outt: 1 }].map((it) => validator(schema)(it))).toEqual([true, false]);

  const before = made.tree(".");
  expect(made.run("init").status).toBe(0);
  expect(made.tree(".")).toEqual(before);
  made.run();
  expect(made.has("generated/schemas/anthropic")).toBe(true);
});
