// A wide object is written once, however many output types hold it.
import { expect, test } from "vitest";
import { validator } from "../support/judges.js";
import { project } from "../support/project.js";

const KINDS = ["string", "Date", '"a" | "b"', "Inner[]", "RegExp", "number | null"];
const fields = (count, prefix) =>
  Array.from({ length: count }, (_, i) => `${prefix}${i}${i % 3 ? "?" : ""}: ${KINDS[i % 6]};`);
const COMMON = `
  /** @codec */
  export const regex = { decode: (s: string): RegExp => RegExp(s), encode: (r: RegExp): string => r.source };
  interface Inner { n: number; more?: Inner }
  export interface Narrow { ${fields(100, "n").join("")} }
  export interface Wide { narrow?: Narrow; ${fields(299, "w").join("")} }`;
const output = (i) =>
  `/** @structured */ export interface Out${i} { id${i}: 1; wide: Wide${i > 2 ? "[]" : ""} }`;
const sourceOf = (count) =>
  [COMMON, ...Array.from({ length: count }, (_, i) => output(i))].join("\n");
const TARGETS = ["openai", "anthropic", "gemini"];

const required = (count, prefix) =>
  Object.fromEntries(
    Array.from({ length: Math.ceil(count / 3) }, (_, i) => [
      prefix + i * 3,
      i % 2 ? [{ n: i }] : "text",
    ]),
  );
const narrow = { ...required(100, "n"), n4: /b/, n1: new Date(0) };
const VALUE = { id1: 1, wide: { ...required(299, "w"), w298: /a/, w5: null, narrow } };

const many = project(sourceOf(6));
await many.generate({ targets: TARGETS });

test("more output types add no shared module, and a type's bytes are those that it has alone", async () => {
  const one = project(sourceOf(1));
  await one.generate({ targets: TARGETS });
  const shared = one.tree("generated/internal/shared");
  const bytes = (texts) => Object.values(texts).join("").length;
  expect(many.tree("generated/internal/shared")).toEqual(shared);
  expect(many.read("generated/internal/Out0.ts")).toBe(one.read("generated/internal/Out0.ts"));
  expect(bytes([one.read("generated/internal/Out0.ts")])).toBeLessThan(bytes(shared) / 5);
});

test.each([...TARGETS, "plain"])("the %s form works across the modules", (target) => {
  const form = many.load().Out1.for(target);
  const json = form.toValue(VALUE);
  expect(validator(form.schema())(json)).toBe(true);
  expect(form.fromValue(json)).toEqual(VALUE);
  expect(form.stream().push(JSON.stringify(json))).toEqual(VALUE);
  const wrong = { ...json, wide: { ...json.wide, w3: [{ n: "x" }] } };
  expect(form.safeFromValue(wrong).error.issues[0].path.slice(0, 2)).toEqual(["wide", "w3"]);
});

test.each(TARGETS)("the %s schemas are those of the files", (target) => {
  const form = many.load().Out1.for(target);
  const file = (kind) => JSON.parse(many.read(`generated/schemas/${target}/Out1.${kind}.json`));
  expect([form.schema(), form.relaxedSchema()]).toEqual([file("strict"), file("relaxed")]);
});

test("the modules compile under the strictest flags", () => {
  const made = project(
    sourceOf(1).replace(
      "const regex =",
      "const regex: { decode(s: string): RegExp; encode(r: RegExp): string } =",
    ),
  );
  made.run();
  expect(made.typeErrors("typescript")).toBe("");
});

test("the modules go with the last type that holds the object", async () => {
  const made = project(sourceOf(1));
  await made.generate();
  await made.write({ "src/types.ts": "/** @structured */ export type A = 1;" }).generate();
  expect(made.has("generated/internal/shared")).toBe(false);
});
