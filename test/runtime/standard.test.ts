import Ajv from "ajv";
import { beforeAll, expect, test } from "vitest";
import { project } from "../support/project.js";

const made = project(
  "/** @structured */ export interface Row { note?: string; cell: [string, ...number[]] }",
  { packages: true },
);
let Row;

beforeAll(async () => {
  await made.generate();
  ({ Row } = made.load());
});

test("an output type has the types that the specification gives", () => {
  made.write({
    "use.ts": `import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
      import { Row } from "./generated/index.js";
      export const both: StandardSchemaV1<unknown, Row> & StandardJSONSchemaV1<unknown, Row> = Row;
      // @ts-expect-error the output is inferred, and is no number
      export const wrong: StandardSchemaV1.InferOutput<typeof Row> = 1;`,
  });
  expect(made.typeErrors("typescript", undefined, ["use.ts"])).toBe("");
});

test("validate decodes, or gives issues with paths", () => {
  const { validate } = Row["~standard"];
  expect(validate({ note: null, cell: { _0: "a", _1: [1] } })).toStrictEqual({
    value: { cell: ["a", 1] },
  });
  expect(validate({ note: 1, cell: { _0: "a", _1: [] } }).issues).toMatchObject([
    { path: ["note"] },
  ]);
});

test("input is the wire schema, and output the plain one in the draft asked for", () => {
  const { input, output } = Row["~standard"].jsonSchema;
  expect(input({ target: "draft-07" })).toEqual(Row.schema());
  expect(output({ target: "draft-2020-12" })).toEqual(Row.for("plain").schema());
  const validate = new Ajv({ strictTuples: false }).compile(output({ target: "draft-07" }));
  expect(
    [
      ["a", 1],
      [1, 1],
      ["a", "b"],
    ].map((cell) => validate({ cell })),
  ).toEqual([true, false, false]);
  expect(() => input({ target: "openapi-3.0" })).toThrow(
    expect.objectContaining({ kind: "config" }),
  );
});
