// Types that people already have, read unedited. tsc judges each reading through the check of a stale parser.
import { join } from "node:path";
import { expect, test } from "vitest";
import { faults, problemsOf, project, ROOT } from "../support/project.js";

const GENERATORS = join(ROOT, "test/generators/node_modules");
const OPTIONS = {
  strict: true,
  module: "nodenext",
  target: "esnext",
  skipLibCheck: true,
  types: [],
};

function built(made) {
  expect(made.run("--target", "plain")).toMatchObject({ status: 0, stderr: "" });
  expect(made.typeErrors("typescript", OPTIONS)).toBe("");
  return made;
}

test("Stripe, Discord, Kubernetes, type-fest and chart.js", () => {
  const made = project(
    `import Stripe from "stripe";
    import type { RESTPostAPIChannelMessageJSONBody } from "discord-api-types/v10";
    import type { Deployment } from "kubernetes-types/apps/v1.js";
    import type { PackageJson } from "type-fest";
    import type { ChartConfiguration } from "chart.js";
    /** @codec */ export const decimal = {
      decode: (text: string): Stripe.Decimal => Stripe.Decimal.from(text),
      encode: (value: Stripe.Decimal): string => value.toString(),
    };
    /** @structured */ export type Checkout = Stripe.Checkout.SessionCreateParams;
    /** @structured */ export type Message = RESTPostAPIChannelMessageJSONBody;
    /** @structured */ export type Rollout = Deployment;
    /** @structured */ export type Manifest = PackageJson;
    /** @structured @dataOnly */ export type Chart = ChartConfiguration<"bar">;`,
    { packages: true },
  );
  const { Message, Rollout, Manifest, Chart } = built(made).load();
  expect(faults(Message, { content: "Hi", embeds: [{ title: 1 }] })).toEqual(["embeds.0.title"]);
  expect(faults(Rollout, { kind: "Deployment", metadata: { name: 1 } })).toEqual(["metadata.name"]);
  expect(faults(Manifest, { name: "a", custom: [{ b: null }], dependencies: { a: 1 } })).toEqual([
    "dependencies.a",
  ]);
  const chart = { type: "bar", data: { datasets: [{ data: [1, 2], backgroundColor: "red" }] } };
  expect(Chart.fromValue(chart)).toEqual(chart);
  expect(faults(Chart, { ...chart, options: { onClick: "f" } })).toEqual(["options.onClick"]);
});

test("schema-dts's Recipe is refused for its size, with the place to cut", async () => {
  const source = 'export type { Recipe } from "schema-dts";';
  const [problem, ...others] = await problemsOf(source, { packages: true, types: ["Recipe"] });
  expect(others).toEqual([]);
  expect(problem).toMatchObject({
    code: "limit",
    fix: expect.stringMatching(/"\w+\.\w+": "@ignore"/),
  });
});

test("a row of Prisma's generated client needs only a codec for Decimal", () => {
  const made = project(
    {
      "schema.prisma": [
        'generator client {\nprovider = "prisma-client"\noutput = "src/prisma"\n}',
        'datasource db {\nprovider = "postgresql"\n}',
        "enum Role {\nUSER\nADMIN\n}",
        "model Order {\nid Int @id\nnote String?\nrole Role\ntotal Decimal\nbig BigInt",
        "meta Json\nblob Bytes?\ntags String[]\nat DateTime\n}",
      ].join("\n"),
      "src/types.ts": `import { Prisma, type Order } from "./prisma/client.js";
        /** @codec */ export const decimal = {
          decode: (text: string) => new Prisma.Decimal(text),
          encode: (value: Prisma.Decimal) => value.toFixed(),
        };
        /** @structured */ export type Row = Order;`,
      "gen-schemas.config.json": { annotations: { "Order.note": "@maxLength 9" } },
      // Naming an engine keeps Prisma from fetching one; generating does not use it.
      "generate.cjs": `process.env.PRISMA_SCHEMA_ENGINE_BINARY = process.execPath;
        process.env.CHECKPOINT_DISABLE = "1";
        require("child_process").execFileSync(process.execPath, [${JSON.stringify(join(GENERATORS, "prisma/build/index.js"))}, "generate"]);`,
    },
    { packages: true },
  );
  expect(made.exec(process.execPath, "generate.cjs")).toMatchObject({ status: 0 });
  const { properties } = JSON.parse(built(made).read("generated/schemas/plain/Row.strict.json"));
  expect(properties).toMatchObject({ total: { type: "string" }, at: { format: "date-time" } });
  expect(properties.note.maxLength).toBe(9);
  expect(properties.tags.items).toEqual({ type: "string" });
  expect(properties.meta).toEqual({});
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
