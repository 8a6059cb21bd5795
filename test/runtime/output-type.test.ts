import { beforeAll, expect, test } from "vitest";
import { faults, project } from "../support/project.js";

const made = project(`
/** @format email */ type Email = string;
interface Card { method: "card"; last4: string }
interface Transfer { method: "transfer"; iban: string }
/**
 * A bill.
 * @structured the_invoice
 */
export interface Invoice {
  to: Email;
  lines: { /** @integer @minimum 1 */ count: number; note?: string }[];
  payment?: Card | Transfer;
  party?: { person: string; age: number } | { company: string; staff: number };
}`);
const valid = { to: "a@b.co", lines: [{ count: 1 }] };
let Invoice, StructuredError;

beforeAll(async () => {
  await made.generate();
  ({ Invoice, StructuredError } = made.load());
});

test("has a name, a description and schemas that match the files", () => {
  expect([Invoice.name, Invoice.description]).toEqual(["the_invoice", "A bill."]);
  expect(Invoice.schema()).toEqual(
    JSON.parse(made.read("generated/schemas/openai/Invoice.strict.json")),
  );
  expect(Invoice.relaxedSchema()).toEqual(
    JSON.parse(made.read("generated/schemas/openai/Invoice.relaxed.json")),
  );
  expect(made.has("generated/schemas/plain")).toBe(false);
  Invoice.schema().properties.to.type = "changed";
  expect(Invoice.schema().properties.to.type).toBe("string");
});

test("from_value builds a fresh value and leaves its input alone", () => {
  const { from_value } = made.load("generated/Invoice.ts");
  const input = Object.freeze({
    to: "a@b.co",
    lines: Object.freeze([Object.freeze({ count: 1, note: null })]),
    payment: null,
  });
  const value = from_value(input);
  expect(value).toStrictEqual(valid);
  expect(Object.isFrozen(value.lines)).toBe(false);
  expect(() => from_value({})).toThrow(StructuredError);
});

test("an error lists every issue with its path, and what was expected and received", () => {
  const { error } = Invoice.safeFromValue({
    to: "nobody",
    lines: [{ count: 1 }, { count: 0.5, note: 7 }],
    extra: [],
  });
  expect(error.kind).toBe("invalid");
  expect(error.issues.map(({ path, expected, received }) => [path, expected, received])).toEqual([
    [["to"], "a string (format email)", '"nobody"'],
    [["lines", 1, "count"], "a safe integer (at least 1)", "0.5"],
    [["lines", 1, "note"], "a string", "7"],
    [["extra"], "no such key", "an array of 0"],
  ]);
  expect(error.message).toContain(
    "lines[1].count: expected a safe integer (at least 1), received 0.5",
  );
});

test("issues are capped, and counted in full", () => {
  const { error } = Invoice.safeFromValue({
    to: "a@b.co",
    lines: Array.from({ length: 5000 }, () => ({})),
  });
  expect(error.issues).toHaveLength(100);
  expect(error.message).toContain("5000 issues");
});

test("a union reports the member that was meant", () => {
  expect(faults(Invoice, { ...valid, payment: { method: "transfer", iban: 1 } })).toEqual([
    "payment.iban",
  ]);
  expect(faults(Invoice, { ...valid, party: { company: 1, staff: "many" } })).toEqual([
    "party.company",
    "party.staff",
  ]);
  expect(
    Invoice.safeFromValue({ ...valid, payment: { method: "cash" } }).error.issues,
  ).toMatchObject([{ path: ["payment", "method"], expected: '"card" or "transfer"' }]);
});

test("toValue validates, and writes keys in schema order", () => {
  expect(JSON.stringify(Invoice.toValue({ lines: [{ count: 1 }], to: "a@b.co" }))).toBe(
    '{"to":"a@b.co","lines":[{"count":1,"note":null}],"payment":null,"party":null}',
  );
  expect(() => Invoice.toValue({ ...valid, to: "nobody" })).toThrow(
    /to: expected a string \(format email\)/,
  );
  expect(() => Invoice.toValue({ ...valid, lines: [{ count: NaN }] })).toThrow(/received NaN/);
});

test("refine changes values or reports issues, in every form, and leaves the original alone", () => {
  const refined = Invoice.refine((it) => ({ ...it, to: it.to.toLowerCase() })).refine(
    (it, report) => {
      if (!it.lines.length) report(["lines"], "must not be empty");
    },
  );
  expect(refined.fromValue({ ...valid, to: "A@B.CO" }).to).toBe("a@b.co");
  expect(refined.for("plain").safeFromValue({ ...valid, lines: [] }).error.issues).toEqual([
    { code: "rule", path: ["lines"], message: "must not be empty" },
  ]);
  expect(Invoice.fromValue({ ...valid, to: "A@B.CO" }).to).toBe("A@B.CO");
  const cause = new Error("no");
  expect(
    Invoice.refine(() => {
      throw cause;
    }).safeFromValue(valid).error,
  ).toMatchObject({ kind: "invalid", cause });
  expect(Invoice.refine(async () => {}).safeFromValue(valid).error.kind).toBe("config");
});

test("an unbuilt target is a type error and a config error", () => {
  expect(() => Invoice.for("gemini")).toThrow(expect.objectContaining({ kind: "config" }));
  made.write({
    "use.ts": `import { Invoice } from "./generated/index.js";
      export const parsed: Invoice = Invoice.for("plain").fromValue({});
      // @ts-expect-error not built
      Invoice.for("gemini");
      // @ts-expect-error not a number
      export const wrong: number = Invoice.fromValue({}).to;`,
  });
  expect(made.typeErrors("typescript", undefined, ["use.ts"])).toBe("");
});
