// Ways of writing types that libraries use. tsc judges each reading through the check of a stale parser.
import { describe, expect, test } from "vitest";
import { faults, problemsOf, typeOf } from "../support/project.js";

const plainType = (type, declarations = "") => typeOf(type, declarations, { targets: ["plain"] });

describe("union members that no value fits", () => {
  const PET = 'type Pet = { kind: "cat"; lives: number } | { kind: "dog"; tricks: string[] };';

  test("a union narrowed with & keeps only the members that are left", async () => {
    const T = await plainType(
      "{ one: Cat; list: Cat[]; byName: Record<string, Cat>; none?: Cat & { kind: 1 } }",
      `${PET} type Cat = Pet & { kind: "cat" };`,
    );
    const cat = { kind: "cat", lives: 9 };
    expect(faults(T, { one: cat, list: [cat], byName: { a: cat } })).toEqual([]);
    expect(Object.keys(T.schema().properties)).toEqual(["one", "list", "byName"]);
    expect(faults(T, { one: {}, list: [{}], byName: { a: {} } })).toEqual(
      ["one", "list.0", "byName.a"].flatMap((it) => [`${it}.kind`, `${it}.lives`]),
    );
  });

  test.each(['{ a: Pet & { kind: "fish" } }', 'Pet & { kind: "fish" }'])(
    "%s is refused, as nothing is left",
    async (type) => {
      const problems = await problemsOf(`${PET}\n/** @structured */ export type T = ${type};`);
      expect(problems.map((it) => it.code)).toEqual(["empty-type"]);
    },
  );

  test.each([
    ["(string[] | number[]) & [string, ...string[]]", ["a"], [1]],
    ['("a" | "b") & ("a" | string[])', "a", "b"],
    ["({ v: string } | { v: number }) & { v: string }", { v: "a" }, { v: 1 }],
    [
      '({ t: "a" } | { t?: "b" }) & ({ t: "a" } | { t?: "b" } | { t?: string[] })',
      { t: "b" },
      { t: ["b"] },
    ],
  ])("%s", async (type, good, bad) => {
    const T = await plainType(`{ a: ${type} }`);
    expect(T.fromValue({ a: good })).toEqual({ a: good });
    expect(faults(T, { a: bad })).not.toEqual([]);
  });
});

describe("columns with a type for each operation", () => {
  const TABLE = `
    type Column<S, I = S> = { readonly select: S; readonly insert: I };
    type Generated<S> = Column<S, S | undefined>;
    type Selected<T> = T extends Column<infer S, any> ? S : T;
    type Inserted<T> = T extends Column<any, infer I> ? I : T;
    /** @format email */ type Email = string;
    interface Table {
      /** @minimum 1 */ id: Generated<number>;
      /** @maxLength 3 */ name: string;
      contact: Column<Email, string>;
      meta: Column<{ tags: string[] }, string>;
    }`;
  const row = { id: 0, name: "long", contact: "nobody" };

  test("each constraint reaches its own column only", async () => {
    const Row = await plainType("{ [K in keyof Table]: Selected<Table[K]> }", TABLE);
    expect(faults(Row, { ...row, meta: { tags: ["long"] } })).toEqual(["id", "name", "contact"]);
    const New = await plainType("{ [K in keyof Table]: Inserted<Table[K]> }", TABLE);
    expect(faults(New, { ...row, meta: "long" })).toEqual(["id", "name"]);
  });
});

test("a tuple of a name and any value", async () => {
  const T = await plainType("{ $unknown: [string, any] }");
  expect(faults(T, { $unknown: [1, 1] })).toEqual(["$unknown.0"]);
});

test("a union of many wide objects is within what tsc will check", async () => {
  const members = Array.from({ length: 150 }, (_, i) => {
    const fields = Array.from({ length: 30 }, (_key, j) => `f${i}_${j}?: string`);
    return `{ kind: "k${i}"; ${fields.join("; ")} }`;
  });
  const T = await plainType(`{ a: ${members.join(" | ")} }`);
  expect(faults(T, { a: { kind: "k149", f149_0: 1 } })).toEqual(["a.f149_0"]);
});
