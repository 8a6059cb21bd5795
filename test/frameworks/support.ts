import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { project, TARGETS } from "../support/project.js";

/** Keeps the frameworks from calling home. */
export const OFFLINE = {
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "1",
};

export function linkMastra(made) {
  symlinkSync(
    join(import.meta.dirname, "mastra/node_modules/@mastra"),
    made.path("node_modules/@mastra"),
  );
}

/** Types and tools whose wire forms differ from their values. */
export async function shop() {
  const made = project(
    {
      "src/types.ts": `
        /** @structured */
        export interface Report { title: string; note?: string; at: Date; total: bigint; pair: [string, number]; counts: Map<string, number>; tags: Set<string> }
        /** @structured */
        export type Verdict = { kind: "pass"; score: number } | { kind: "fail"; reasons: string[] };
        /** @structured */ export type Count = bigint;
        /** @structured */ export type Words = Record<string, string>;
        export class Money {
          readonly #text: string;
          constructor(text: string) { this.#text = text; }
          toString(): string { return this.#text; }
        }
        /** @codec */
        export const money = { decode: (text: string): Money => new Money(text), encode: (value: Money): string => String(value) };
        /** @structured */ export type Price = Money;
        /** @choices */ export type Shelf = string;`,
      "src/tools.ts": `
        import { ToolError } from "../generated/index.js";
        import type { Shelf } from "./types.js";
        /** Counts the stock. @tool */
        export function count(args: { tags: Set<string>; counts: Map<string, number>; since?: Date; limit: number }): { tags: Set<string>; sum: number } {
          if (!args.limit) throw new ToolError("Ask for at least one.");
          if (args.limit < 0) throw new Error("password=hunter2");
          return { tags: args.tags, sum: [...args.counts.values()].reduce((a, b) => a + b, 0) };
        }
        /** @tool */
        export function whoami(/** @context */ ctx: { user: string; signal?: { aborted: boolean } | undefined }): string {
          return \`"\${ctx.user}" \${ctx.signal?.aborted}\`;
        }
        /** @tool */
        export function locate(shelf: Shelf, extra?: object): { at: [string, number] } { return { at: [shelf, Object.keys(extra ?? {}).length] }; }
        /** @tool */
        export function forget(): void {}`,
      "all.ts": ["index", "tools", "client/index"]
        .map((it) => `export * from "./generated/${it}.js";`)
        .join("\n"),
    },
    { packages: true },
  );
  await made.generate({ targets: TARGETS, client: true });
  return { made, api: made.load("all.ts") };
}

export const REPORT = {
  title: "Stock",
  at: new Date("2026-03-04T05:06:07Z"),
  total: 12345678901234567890n,
  pair: ["a", 1],
  counts: new Map([
    ["bolts", 12],
    ["nuts", 30],
  ]),
  tags: new Set(["first tag", "second tag", "third tag"]),
};

const ARGS = { tags: new Set(["a", "b"]), counts: REPORT.counts, limit: 1 };
export const COUNTED = { tags: ["a", "b"], sum: 42 };

/** A call that works, one with bad arguments, one that ends in a ToolError, and one that throws. */
export function countCalls(api, target) {
  const args = api.count.parameters.for(target).toValue(ARGS);
  return [1, "many", 0, -1].map((limit) => ({ name: "count", args: { ...args, limit } }));
}

/** What the model is to be told of each of those calls. */
export const TOLD = [
  /^\{("tags":\["a","b"\],?|"sum":42,?){2}\}$/,
  /limit: expected a number, received \\?"many/,
  /Ask for at least one\./,
  /The tool count failed\./,
];

/** A schema less the keywords that frameworks move into descriptions. */
export const outline = (schema) =>
  JSON.parse(JSON.stringify(schema), (key, part) =>
    ["description", "pattern", "format"].includes(key) ? undefined : part,
  );
