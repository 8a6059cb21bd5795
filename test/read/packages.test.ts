// Types that people already have, read unedited. Those that also travel are in targets/packages.test.ts.
import { join } from "node:path";
import { expect, test } from "vitest";
import { built, GENERATORS } from "../support/packages.js";
import { faults, problemsOf, project } from "../support/project.js";

test("schema-dts's Recipe is refused for its size, with the place to cut", async () => {
  const source = 'export type { Recipe } from "schema-dts";';
  const [problem, ...others] = await problemsOf(source, { packages: true, types: ["Recipe"] });
  expect(others).toEqual([]);
  expect(problem).toMatchObject({
    code: "limit",
    fix: expect.stringMatching(/"\w+\.\w+": "@ignore"/),
  });
});

test("openapi-typescript's stock output", () => {
  const properties = {
    id: { type: "integer", format: "int64" },
    born: { type: "string", format: "date", description: "The day of birth." },
    secret: { type: "string", format: "password" },
    status: { type: "string", enum: ["new", "sold"], default: "new", description: "In the store." },
    kind: { const: "pet" },
  };
  const made = project({
    "api.json": {
      openapi: "3.1.0",
      info: { title: "Pets", version: "1" },
      components: { schemas: { Pet: { type: "object", properties } } },
    },
    "src/types.ts": `import type { components } from "./api.js";
      /** @structured */ export type Pet = components["schemas"]["Pet"];`,
  });
  const cli = join(GENERATORS, "openapi-typescript/bin/cli.js");
  expect(made.exec(process.execPath, cli, "api.json", "-o", "src/api.d.ts").status).toBe(0);
  const { Pet } = built(made).load();
  expect(Pet.schema().properties).toEqual({
    id: expect.objectContaining({ type: "integer" }),
    born: properties.born,
    secret: { type: "string", description: "Format: password" },
    status: { type: "string", enum: ["new", "sold"], description: "In the store.\nDefault: new" },
    kind: { type: "string", enum: ["pet"] },
  });
  expect(faults(Pet, { id: 1.5, born: "today" })).toEqual(["status", "id", "born"]);
});
