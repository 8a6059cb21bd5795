// A schema that a provider bills for is no longer than its own SDK would make it.
import { expect, test } from "vitest";
import { throughAnthropic, throughOpenai, validator } from "../support/judges.js";
import { build } from "../support/project.js";

const keys = (count) => Array.from({ length: count }, (_, i) => `k${i}`);
const TARGETS = { targets: ["openai", "anthropic", "gemini", "selfhosted"] };

const types = await build(
  `/** @structured */ export interface Mixed {
    kind: "a"; off: false; level: "low" | "high"; port: number | string | null;
    code: number | Code; more: { note?: string };
  }
  /** @pattern ^a$ */ type Code = string;
  /** @structured */ export interface Noted { /** Where to. */ to: Spot | null }
  /** A spot. */ interface Spot { x: number }
  /** @structured */ export interface Lists { ${keys(8)
    .map((it) => `${it}: string[];`)
    .join("")} }
  /** @structured */ export interface Levels { ${keys(8)
    .map((it) => `${it}: "low" | "middle" | "high";`)
    .join("")} }`,
  TARGETS,
);
const propertiesOf = (name, target) => types[name].for(target).schema().properties;

test("Anthropic is sent literals as its SDK writes them", () => {
  const schema = types.Mixed.for("anthropic").schema();
  expect(schema.properties).toMatchObject({ kind: { const: "a" }, off: { const: false } });
  expect(schema.properties.level).toEqual({ enum: ["low", "high"] });
  expect(schema.properties.more).not.toHaveProperty("required");
  const { before, after } = throughAnthropic(schema);
  expect(after).toEqual(before);
});

test("a union of bare scalars is a list of types, for the providers that take one", () => {
  for (const target of ["openai", "anthropic"])
    expect(propertiesOf("Mixed", target).port).toEqual({ type: ["number", "string", "null"] });
  for (const target of ["gemini", "selfhosted", "plain"])
    expect(propertiesOf("Mixed", target).port.anyOf).toHaveLength(3);
  expect(throughOpenai(types.Mixed.schema())).toEqual(types.Mixed.schema());
});

test.each(["openai", "anthropic"])("the %s schema refuses what the type does", (target) => {
  const form = types.Mixed.for(target);
  const json = form.toValue({
    kind: "a",
    off: false,
    level: "low",
    port: "80",
    code: "a",
    more: {},
  });
  const validate = validator(form.schema());
  expect(validate(json)).toBe(true);
  for (const wrong of [{ kind: "b" }, { off: true }, { level: 1 }, { port: true }, { code: "b" }])
    expect(validate({ ...json, ...wrong }), JSON.stringify(wrong)).toBe(false);
});

test("a nullable place and its type share one description", () => {
  const { to } = propertiesOf("Noted", "openai");
  expect(to.description).toBe("Where to.\nA spot.");
  expect(to.anyOf[0]).not.toHaveProperty("description");
});

test("a part is shared only where its references cost fewer tokens, or copies would use up a limit", () => {
  const sharing = (name) =>
    [...TARGETS.targets, "plain"].filter((it) => types[name].for(it).schema().$defs);
  expect(sharing("Lists")).toEqual(["selfhosted", "plain"]);
  expect(sharing("Levels")).toEqual(["openai", "gemini", "selfhosted", "plain"]);
});
