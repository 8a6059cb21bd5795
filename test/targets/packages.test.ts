// Types that people already have, read unedited and sent through every provider's form.
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { sample } from "../../src/testing/index.js";
import { validator } from "../support/judges.js";
import { built, GENERATORS } from "../support/packages.js";
import { faults, project } from "../support/project.js";

const PROVIDERS = ["openai", "anthropic", "gemini", "selfhosted"];
const FIRST_SEED = Number(process.env.SEED ?? 1) * 100;
const SAMPLES = 25;

function expectRoundTrips(type) {
  const values = Array.from({ length: SAMPLES }, (_, i) => sample(type, { seed: FIRST_SEED + i }));
  for (const target of PROVIDERS) {
    const form = type.for(target);
    const validate = validator(form.schema());
    for (const [i, value] of values.entries()) {
      const label = `${target}, seed ${FIRST_SEED + i}`;
      const text = JSON.stringify(form.toValue(value));
      expect(validate(JSON.parse(text)) || validate.errors, label).toBe(true);
      const parsed = form.fromText(text, { repair: false });
      expect(parsed, label).toStrictEqual(value);
      // A class may keep its state where equality does not look.
      expect(JSON.stringify(form.toValue(parsed)), label).toBe(text);
    }
  }
}

describe("Stripe, Discord, Kubernetes, type-fest, chart.js and Slack", () => {
  let types;
  beforeAll(() => {
    const made = project(
      `import Stripe from "stripe";
    import type { RESTPostAPIChannelMessageJSONBody } from "discord-api-types/v10";
    import type { Deployment } from "kubernetes-types/apps/v1.js";
    import type { PackageJson } from "type-fest";
    import type { ChartConfiguration } from "chart.js";
    import type { KnownBlock } from "@slack/types";
    /** @codec */ export const decimal = {
      decode: (text: string): Stripe.Decimal => Stripe.Decimal.from(text),
      encode: (value: Stripe.Decimal): string => value.toString(),
    };
    /** @structured */ export type Checkout = Stripe.Checkout.SessionCreateParams;
    /** @structured */ export type Message = RESTPostAPIChannelMessageJSONBody;
    /** @structured */ export type Rollout = Deployment;
    /** @structured */ export type Manifest = PackageJson;
    /** @structured @dataOnly */ export type Chart = ChartConfiguration<"bar">;
    /** @structured */ export type Block = KnownBlock;`,
      { packages: true },
    );
    types = built(made, PROVIDERS).load();
  }, 300_000);

  test.each(["Checkout", "Message", "Rollout", "Manifest", "Chart", "Block"])(
    "samples of %s survive every form",
    (name) => expectRoundTrips(types[name]),
  );

  test("faults are found at their paths", () => {
    const [Message, Rollout, Manifest, Chart] = ["Message", "Rollout", "Manifest", "Chart"].map(
      (name) => types[name].for("plain"),
    );
    expect(faults(Message, { content: "Hi", embeds: [{ title: 1 }] })).toEqual(["embeds.0.title"]);
    expect(faults(Rollout, { kind: "Deployment", metadata: { name: 1 } })).toEqual([
      "metadata.name",
    ]);
    expect(faults(Manifest, { name: "a", custom: [{ b: null }], dependencies: { a: 1 } })).toEqual([
      "dependencies.a",
    ]);
    const chart = { type: "bar", data: { datasets: [{ data: [1, 2], backgroundColor: "red" }] } };
    expect(Chart.fromValue(chart)).toEqual(chart);
    expect(faults(Chart, { ...chart, options: { onClick: "f" } })).toEqual(["options.onClick"]);
  });
});

describe("rows of Prisma and Drizzle", () => {
  let types;
  beforeAll(async () => {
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
        "src/drizzle.ts": `import * as pg from "drizzle-orm/pg-core";
        const mood = pg.pgEnum("mood", ["calm", "cross"]);
        const users = pg.pgTable("users", {
          id: pg.serial().primaryKey(),
          /** @format email */ email: pg.text().notNull(),
          mood: mood(),
          balance: pg.numeric().notNull(),
          views: pg.bigint({ mode: "bigint" }),
          tags: pg.text().array().notNull().default([]),
          settings: pg.jsonb().$type<Record<string, boolean>>(),
          extra: pg.jsonb(),
          home: pg.point(),
          seen: pg.timestamp().defaultNow(),
        });
        /** @structured */ export type User = typeof users.$inferSelect;
        /** @structured */ export type NewUser = typeof users.$inferInsert;`,
        "gen-schemas.config.json": { annotations: { "Order.note": "@maxLength 9" } },
        // Naming an engine keeps Prisma from fetching one; generating does not use it.
        "generate.cjs": `process.env.PRISMA_SCHEMA_ENGINE_BINARY = process.execPath;
        process.env.CHECKPOINT_DISABLE = "1";
        require("child_process").execFileSync(process.execPath, [${JSON.stringify(join(GENERATORS, "prisma/build/index.js"))}, "generate"]);`,
      },
      { packages: true },
    );
    expect(made.exec(process.execPath, "generate.cjs")).toMatchObject({ status: 0 });
    // Prisma's client runs only as an ES module.
    types = await import(built(made, PROVIDERS).path("generated/index.ts"));
  });

  test.each(["Row", "User", "NewUser"])("samples of %s survive every form", (name) =>
    expectRoundTrips(types[name]),
  );

  test("Prisma's row needs only a codec for Decimal", () => {
    const { properties } = types.Row.for("plain").schema();
    expect(properties).toMatchObject({ total: { type: "string" }, at: { format: "date-time" } });
    expect(properties.note.maxLength).toBe(9);
    expect(properties.tags.items).toEqual({ type: "string" });
    expect(properties.meta).toEqual({});
  });
});
