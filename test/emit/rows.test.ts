// A list copies its faultless rows itself. The judge is the same object in a list that calls a reader for each item.
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { project, TARGETS } from "../support/project.js";

const ROWS = {
  Plain: "a: string; b: number; c?: boolean; d?: number",
  Nullable: "a: string | null; b?: number | null; c: true | 1 | 'x'; d?: null",
  Listed: "a: 'x'; b: 'x' | 'y'; c?: 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9; d?: 9007199254740992",
  Constrained: `
    /** @minLength 1 @pattern ^x */ a: string;
    /** @integer @minimum 1 */ b: number;
    /** @format date */ c?: string;
    /** @multipleOf 0.5 */ d?: number`,
  Hidden: "a: string;\n/** @ignore */ b?: number",
  Defaulted: "a: string;\n/** @default 1 */ b?: number",
  Kept: "a: string; b: number | undefined",
  Decoded: "a: string; b?: Date; c?: bigint; d?: unknown",
  Inherited: "a: string; constructor?: string",
};
const SCALARS = ["x", "y", "X", "", "1", "N/A", "2027-01-04", 1, 2, 0, -0, 1.5, 2 ** 53, NaN, true];
const part = fc.constantFrom(...SCALARS, null, undefined, [], { __null: true });

const made = project(
  Object.entries(ROWS)
    .map(
      ([name, fields]) => `
      /** @structured */ export interface ${name} { rows: {\n${fields} }[] }
      /** @structured */ export interface ${name}Judge { rows: ({\n${fields} } | "never given")[] }`,
    )
    .join("\n"),
);
let types;

beforeAll(async () => {
  await made.generate({ targets: TARGETS });
  types = made.load();
});

const outcome = ({ value, repairs, error }) => ({
  value,
  repairs,
  issues: error?.issues.map(({ code, path }) => ({ code, path })),
});

function written(type, value) {
  try {
    return type.toValue(value);
  } catch (error) {
    return outcome({ error });
  }
}

test.each(Object.keys(ROWS))("%s rows are read as their reader reads them", (name) => {
  const valid = [
    { a: "x", b: 1, c: true },
    { a: "x", b: "y" },
    { a: "x", b: 1 },
    { a: "x" },
  ].filter((it) => types[`${name}Judge`].for("plain").safeFromValue({ rows: [it] }).ok);
  const changes = fc.dictionary(fc.constantFrom("a", "b", "c", "d", "A", "other"), part, {
    maxKeys: 2,
  });
  const row = fc
    .tuple(fc.constantFrom(...valid), changes)
    .map(([it, more]) => ({ ...it, ...more }));
  fc.assert(
    fc.property(fc.constantFrom(...TARGETS), fc.array(row, { maxLength: 3 }), (target, rows) => {
      const text = JSON.stringify({ rows });
      const [ours, judge] = [name, `${name}Judge`]
        .map((it) => types[it].for(target))
        .map((type) => [
          outcome(type.safeFromValue({ rows })),
          outcome(type.safeFromText(text)),
          outcome(type.safeFromText(text.replace('{"a":', '{"a":0,"a":'))),
          outcome(type.safeFromText(text.replace("9007199254740992", "9007199254740993"))),
          written(type, { rows }),
        ]);
      expect(ours).toStrictEqual(judge);
    }),
    { numRuns: 1500, seed: 1 },
  );
});

test("what is not an object is no row, and the rows are copies", () => {
  const row = { a: "x", b: 1 };
  const { error } = types.Plain.safeFromValue({ rows: [null, row, "a", Object.assign([], row)] });
  expect(error.issues.map((it) => it.path)).toEqual([0, 2, 3].map((i) => ["rows", i]));
  expect(types.Plain.fromValue({ rows: [row] }).rows[0]).not.toBe(row);
});

test("the lists compile under the strictest options", () => {
  expect(made.typeErrors("typescript")).toBe("");
});
