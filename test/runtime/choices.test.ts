import { beforeAll, describe, expect, test } from "vitest";
import { throughOpenai, validator } from "../support/judges.js";
import { faults, problemsOf, project, TARGETS } from "../support/project.js";

const made = project(`
  /** What it is about. @choices */ export type Label = string;
  /** @choices */ type Person = string;
  /** @structured */
  export interface Triage { label: Label; also?: Label[]; owner?: Person; scores?: Record<Label, number> }
  /** @structured */ export type Only = Label;
  /** @structured */ export interface Outline { label: Label; parts: Outline[] }`);
let Triage, Only, Outline;
beforeAll(async () => {
  await made.generate({ targets: TARGETS });
  ({ Triage, Only, Outline } = made.load());
});
const lists = { Label: ["bug", "billing"], Person: { ann: "Knows the database" } };

describe.each(TARGETS)("in the %s form", (target) => {
  test("the model sees an enum, and the parser enforces it", () => {
    const form = Triage.withChoices(lists).for(target);
    const value = { label: "bug", also: ["billing"], owner: "ann", scores: { bug: 1 } };
    const json = form.toValue(value);
    expect(form.fromValue(json)).toEqual(value);
    for (const schema of [form.schema(), form.relaxedSchema()]) {
      const validate = validator(schema);
      expect(
        [json, { ...json, label: "other" }, { ...json, owner: "bo" }].map((it) => validate(it)),
      ).toEqual([true, false, false]);
    }
    expect(faults(form, { label: "other", also: ["bug", "x"] })).toEqual(["label", "also.1"]);
    expect(() => form.toValue({ label: "bug", scores: { other: 1 } })).toThrow(
      /"bug" or "billing"/,
    );
    expect(form.prompt()).toMatch(/"bug"\|"billing"[^]*"ann" = Knows the database/);
  });

  test("until it is filled, the place is a string", () => {
    const form = Triage.for(target);
    expect(form.fromValue({ label: "any" })).toEqual({ label: "any" });
    expect(form.schema()).toEqual(
      JSON.parse(made.read(`generated/schemas/${target}/Triage.strict.json`)),
    );
    expect(JSON.stringify([form.schema(), form.relaxedSchema()])).not.toContain('"choices"');
  });
});

test("it holds through refine, Standard Schema, streams and repairs, and leaves the original alone", () => {
  const form = Triage.refine((it) => ({ ...it, also: [] })).withChoices({ Label: lists.Label });
  expect(
    form.withChoices({ Person: ["ann"] }).safeFromValue({ label: "x", owner: "x" }).error.issues,
  ).toHaveLength(2);
  expect(form["~standard"].validate({ label: "x" }).issues).toHaveLength(1);
  expect(JSON.stringify(form["~standard"].jsonSchema.output({ target: "draft-07" }))).toContain(
    '"enum":["bug","billing"]',
  );
  expect(form.fromText('{"label": "BUG"}')).toEqual({ label: "bug", also: [] });
  expect(form.stream().push('{"also": ["x"], "label": "bu')).toEqual({ also: [] });
  expect(Only.withChoices({ Label: lists.Label }).fromText("Billing")).toBe("billing");
  expect(Triage.safeFromValue({ label: "x" }).ok).toBe(true);
});

test.each([[Array.from({ length: 1001 }, (_, i) => `l${i}`)], [['say "hi"', "b"]]])(
  "a list that OpenAI would refuse moves into the description",
  (Label) => {
    const form = Only.withChoices({ Label });
    expect(throughOpenai(form.schema())).toEqual(form.schema());
    expect(form.schema().properties.value).toEqual({
      type: "string",
      description: `One of: ${JSON.stringify(Label)}`,
    });
    expect([Label[0], "other"].map((value) => form.safeFromValue({ value }).ok)).toEqual([
      true,
      false,
    ]);
  },
);

test("inside JSON text the list is described and enforced", () => {
  const form = Outline.withChoices({ Label: ["a"] }).for("anthropic");
  const nest = (levels) => ({ label: "a", parts: levels ? [nest(levels - 1)] : [] });
  expect(form.schema().description).toBe('The list Label: ["a"]');
  expect(
    form.safeFromText(JSON.stringify(form.toValue(nest(3))).replace('\\"a\\"', '\\"b\\"')).ok,
  ).toBe(false);
});

test.each([{ Label: [] }, { Label: {} }, { Label: "bug" }, { Label: [1] }, { Labels: ["a"] }])(
  "%j is a config error",
  (given) => {
    expect(() => Triage.withChoices(given)).toThrow(expect.objectContaining({ kind: "config" }));
  },
);

test.each([
  "interface T { /** @choices */ a: string }",
  "type T = N; /** @choices */ type N = number;",
])("the tag is refused in %s", async (code) =>
  expect(await problemsOf(`/** @structured */ export ${code}`)).toMatchObject([{ code: "tag" }]),
);

test("keys are checked by the compiler", () => {
  made.write({
    "use.ts": `import { Triage } from "./generated/index.js";
      export const value: Triage = Triage.for("plain").withChoices({ Label: ["a"], Person: { b: "B" } }).fromValue({});
      // @ts-expect-error no such alias
      Triage.withChoices({ Labels: ["a"] });`,
  });
  expect(made.typeErrors("typescript", undefined, ["use.ts"])).toBe("");
});
