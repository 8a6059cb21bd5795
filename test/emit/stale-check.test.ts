// tsc fails on a parser that is older than its type, and on no other.
import { beforeAll, describe, expect, test } from "vitest";
import { project, STRICTEST } from "../support/project.js";
import { randomTypes, sourceOf } from "../support/random-types.js";

const nested = (inner, levels) => "{ a: ".repeat(levels) + inner + "[] }".repeat(levels);

/** Each type as it was generated from, and as it was changed to, and any tag. `Self` is its own name. */
const CHANGES = [
  ["{ a: string }", "{ a: string; b: number }"],
  ["{ a: string }", "{ a: string; b?: number }"],
  ["{ a: string; b?: number }", "{ a: string }"],
  ["{ a: string }", "{ a?: string }"],
  ["{ a?: string }", "{ a: string | undefined }"],
  ["{ a: string }", "{ a: number }"],
  ["{ a?: string }", "{ a?: string | null }"],
  ["{ a: string }", '{ a: "x" }'],
  ['{ a: "x" | "y" }', '{ a: "x" }'],
  ['{ a: "x" }', '{ a: "x" | "y" }'],
  ['{ a: "x" }', "{ a: string }"],
  ["{ a: number }", "{ a: Level }"],
  ["{ a: Level }", "{ a: Level.Low }"],
  ["{ a: boolean }", "{ a: true }"],
  ["{ a: Id }", "{ a: number }"],
  ["{ a: string }", "{ a: Date }"],
  ["{ a: Date }", "{ a: {} }"],
  ["{ a: Uint8Array }", "{ a: Uint8Array & { hex(): string } }"],
  ["{ a: Set<string> }", "{ a: Readonly<ReadonlySet<number>> }"],
  ["{ a: Readonly<ReadonlyMap<string, 1>> }", "{ a: Map<string, 2> }"],
  ["{ a: string[] & { __brand: 1 } }", "{ a: string[] & { total: number } }"],
  ["{ a?: undefined; x: 1 }", "{ a?: 1; x: 1 }"],
  ['{ t: "a"; v?: undefined } | { t: "b"; v: string }', '{ t: "a" } | { t: "b"; v: string }'],
  ["{ s: string | null } & { s: null }", "{ s: string | null }"],
  ["{ s: string | null } & { s: number | null }", "{ s: number | null }"],
  ["{ a: bigint }", "{ a: number }"],
  ["{ a: unknown }", "{ a: string }"],
  ["{ a: string }", "{ a: any }"],
  ["{ a: {} }", "{ a: { b?: 1 } }"],
  ["{ a?: never }", "{ a?: string }"],
  ["{ /** @ignore */ a?: () => void }", "{ a: () => void }"],
  ["{ constructor?: string; 0: 1 }", "{ constructor: string; 0: 1 }"],
  ["string[]", "Set<string>"],
  ["string[]", "string"],
  ["readonly string[]", "readonly (string | undefined)[]"],
  ["ReadonlyMap<string, { a: 1 }>", "ReadonlyMap<string, { a: 1; b?: 1 }>"],
  ["Map<string, 1>", "Map<number, 1>"],
  ["[string, number]", "[string, number, boolean?]"],
  ["[string, number?]", "[string, number]"],
  ["[string, ...number[]]", "[string, ...boolean[]]"],
  ["[number, number]", "[number, string]"],
  ["[number, number]", "[number, number, number]"],
  ["number[]", "[number, ...number[]]"],
  ["Record<string, { a: 1 }>", "Record<string, { a: 1; b?: 1 }>"],
  ["Record<string, 1>", "Record<number, 1>"],
  ["{ a: string; [key: string]: string }", "{ a: string }"],
  ["{ a: string; [key: string]: string }", "{ a: string; b: string; [key: string]: string }"],
  ['{ k: "a"; v: { x: 1 } } | { k: "b" }', '{ k: "a"; v: { x: 1; y?: 1 } } | { k: "b" }'],
  ['{ k: "a" } | { k: "b" }', '{ k: "a" } | { k: "b" } | { k: "c" }'],
  ['{ k: "a" } | { k: "b" } | { k: "c"; x: 1 }', '{ k: "a" } | { k: "b" }'],
  ["{ a: 1 } | { a: 1; b?: 1 }", "{ a: 1 }"],
  ["{ v: { a: 1 } } | { v: { b: 1 } }", "{ v: { a: 1 } } | { v: { b: 1; c?: 1 } }"],
  ["{ from: Place; to: Place }", "{ from: Place; to: { at: { x: number; z?: number } } }"],
  ["{ a: string; kids: Self[] }", "{ a: string; kids: { a: string; b?: 1; kids: Self[] }[] }"],
  ["{ a: Money }", "{ a: string }"],
  ["{ a: Money }", "{ a: Money | null }"],
  ["{ a: Money }", "{ a: any }"],
  ["{ a?: Money[] }", "{ a?: { cents: number }[] }"],
  ["{ a: Money | { b: 1 } }", "{ a: Money | { b: 1; c?: 1 } }"],
  ["{ a: Shade | boolean }", "{ a: Shade.Dark | boolean }"],
  ["{ a: Date | bigint }", "{ a: Date }"],
  ['{ k: "a"; v: Money } | { k: "b" }', '{ k: "a"; v: Money[] } | { k: "b" }'],
  ["Money", "Money[]"],
  [
    `{ ${"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQ".replace(/./g, "$&: Money; ")} }`,
    "{ a: Money }",
  ],
  ["{ a: Json }", "{ a: Exclude<Json, null> }"],
  ["{ a?: Json }", "{ a?: Json | Date }"],
  ["{ a: Json }", "{ a: string | number | boolean | null | string[] }"],
  ["Record<string, 1 | null | undefined>", "Record<string, 1 | undefined>"],
  ["[string, ...string[]] & string[]", "string[]"],
  ["{ a?: () => void }", "{ a: () => void }", "@dataOnly"],
  ["{ a: string | (() => void) }", "{ a: string | number | (() => void) }", "@dataOnly"],
  ["{ a: { b: 1 } | RegExp | symbol }", "{ a: { b: 1; c?: 1 } | RegExp | symbol }", "@dataOnly"],
  ["{ a: { b: { c: 1 } }[] | Error }", "{ a: { b: { c: 2 } }[] | Error }", "@dataOnly"],
  ["{ a?: () => 1; [k: string]: 1 | (() => 1) | undefined }", "{ a?: () => 1 }", "@dataOnly"],
  ["{ a: (() => 1) | undefined }", "{ a: 1 | undefined }", "@dataOnly"],
  ["Record<string, (() => 1) | undefined>", "Record<string, 1 | undefined>", "@dataOnly"],
  ["{ a: 1 } | (() => void)", "{ a: 2 } | (() => void)", "@dataOnly"],
  [nested("{ x: 1 }", 60), nested("{ x: 1; y?: 1 }", 60)],
];

const SHARED = `enum Level { Low, High }
  type Id = string & { readonly __brand: "Id" };
  interface Place { at: { x: number } }
  type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
  export class Money { cents = 0; add(): void {} }
  export enum Shade { Dark = "dark", Light = "light" }
  /** @codec */ export const money = { decode: (_: string) => new Money(), encode: (_: Money) => "" };
  /** @codec */ export const shade = { decode: (_: number): Shade => Shade.Dark, encode: (_: Shade) => 1 };
  /** @codec */ export const when = { decode: (_: string): Date | bigint => 1n, encode: (_: Date | bigint) => "" };
  export type { Level, Id, Place, Json };`;

const sourceAt = (side) =>
  SHARED +
  CHANGES.map(
    (it, i) =>
      `\n/** @structured ${it[2] ?? ""} */ export type T${i} = ${it[side].replaceAll("Self", `T${i}`)};`,
  ).join("");

const TOOLS = [
  ["(a: string) { return a; }", "(a: string, b?: number) { return a + b; }"],
  ["(a: { x: 1 }) { return a.x; }", "(a: { x: 1; y?: 1 }) { return a.x; }"],
  ["(a: Money) { return [a]; }", "(a: Money) { return [a.cents]; }"],
  ["() {}", "() { return { a: 1 }; }"],
  ["(): Promise<undefined> { throw 1; }", "(): Promise<1 | undefined> { throw 1; }"],
  ["() { return { a: 1 }; }", "() { return { a: 1, b: 2 }; }"],
];

const toolsAt = (side) =>
  'import type { Money } from "./types.js";\n' +
  TOOLS.map((it, i) => `/** @tool */ export function f${i}${it[side]}\n`).join("");

const STRICT = { ...STRICTEST, erasableSyntaxOnly: false, isolatedDeclarations: false };
const LOOSE = { module: "nodenext", target: "es2022", types: [], strict: false };

describe.each(["typescript", "typescript5"])("under %s", (compiler) => {
  const made = project({ "src/types.ts": sourceAt(0), "src/tools.ts": toolsAt(0) });
  let fresh, stale;
  beforeAll(() => {
    expect(made.run("--target", "plain").stderr).toBe("");
    fresh = [STRICT, LOOSE].map((options) => made.typeErrors(compiler, options));
    stale = made
      .write({ "src/types.ts": sourceAt(1), "src/tools.ts": toolsAt(1) })
      .typeErrors(compiler, STRICT);
  });

  test("fresh output compiles, with and without strict", () => expect(fresh).toEqual(["", ""]));

  test("each change is an error that says what to do", () => {
    const isCaught = (_, i) => new RegExp(`generated/T${i}\\.ts.*run gen-schemas`).test(stale);
    expect(CHANGES.filter((it, i) => !isCaught(it, i))).toEqual([]);
    expect(stale).toMatch(/generated\/T1\.ts.*The field b has changed/);
    expect(stale.match(/generated\/tools\.ts.*run gen-schemas/g)).toHaveLength(TOOLS.length);
  });

  test("an object of thousands of fields compiles, and is read to its last", () => {
    const fields = Array.from(
      { length: 2400 },
      (_, i) => `${i % 2 ? "/** @default 0 */" : ""} f${i}?: number;`,
    );
    const wide = project(`/** @structured */ export interface Wide { ${fields.join("\n")} }`);
    expect(wide.run("--target", "plain")).toMatchObject({ status: 0 });
    expect(wide.typeErrors(compiler, STRICT)).toBe("");
    const value = Object.fromEntries(fields.map((_, i) => [`f${i}`, i]));
    expect(wide.load().Wide.fromValue(value)).toEqual(value);
  });

  test("random types and real packages' types raise no false alarm", () => {
    const real = project(
      {
        "src/types.ts": sourceOf(randomTypes(150, Number(process.env.SEED ?? 11))),
        "src/real.ts": `import type { WebhookEvent } from "@octokit/webhooks-types";
          import type { KnownBlock } from "@slack/types";
          import type { GeoJSON } from "geojson";
          /** @structured */ export type Hook = WebhookEvent;
          /** @structured */ export type Block = KnownBlock;
          /** @structured */ export type Geo = GeoJSON;`,
      },
      { packages: true },
    );
    expect(real.run("--target", "plain")).toMatchObject({ status: 0 });
    for (const strict of [true, false])
      expect(real.typeErrors(compiler, { ...LOOSE, strict, skipLibCheck: true })).toBe("");
  });
});
