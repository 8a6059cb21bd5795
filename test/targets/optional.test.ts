import { beforeAll, describe, expect, test } from "vitest";
import { validator } from "../support/judges.js";
import { build, faults } from "../support/project.js";

const MISSING = Symbol("missing");
const ERROR = Symbol("error");

// field, required in the relaxed schema, what null gives, what a missing key gives
const ROWS = [
  ["a: string", true, ERROR, ERROR],
  ["a?: string", false, {}, {}],
  ["a: string | undefined", false, { a: undefined }, { a: undefined }],
  ['/** @default "d" */ a?: string', false, { a: "d" }, { a: "d" }],
  ["a: string | null", true, { a: null }, ERROR],
  ["a?: string | null", false, {}, {}],
];

const PLACES = {
  root: [(type) => type, (value) => value],
  item: [(type) => `{ list: ${type}[] }`, (value) => ({ list: [value] })],
  member: [
    (type) => `{ u: { k: 1; in: ${type} } | { k: 2 } }`,
    (value) => ({ u: { k: 1, in: value } }),
  ],
  definition: [(type) => `{ r: Loop<${type}> }`, (value) => ({ r: { it: value, more: [] } })],
};

let types;
beforeAll(async () => {
  const source = Object.entries(PLACES).flatMap(([place, [wrap]]) =>
    ROWS.map(
      ([field], i) => `/** @structured */ export type ${place}${i} = ${wrap(`{ ${field} }`)};`,
    ),
  );
  types = await build(
    `interface Loop<T> { it: T; more: Loop<T>[] }
    ${source.join("\n")}
    /** @structured */ export interface Zeroes { n?: number; s?: string; b?: boolean; l?: string[] }
    /** @structured */ export interface Fresh { /** @default ["x"] */ tags?: string[]; /** @default {} */ opts?: { /** @default 3 */ n?: number } }
    /** @structured @additionalProperties true */ export interface Open { a: string }`,
  );
});

describe.each(Object.keys(PLACES))("at the %s", (place) => {
  const wrap = PLACES[place][1];
  test.each(ROWS.map((row, i) => [...row, i]))("%s", (_, required, fromNull, fromMissing, i) => {
    const type = types[place + i];
    const [strict, relaxed] = [type.schema(), type.relaxedSchema()].map(validator);
    for (const [input, expected] of [
      [null, fromNull],
      [MISSING, fromMissing],
    ]) {
      const json = wrap(input === MISSING ? {} : { a: input });
      const result = type.safeFromValue(json);
      expect(result.ok ? result.value : ERROR).toStrictEqual(
        expected === ERROR ? ERROR : wrap(expected),
      );
      expect(relaxed(json)).toBe(expected !== ERROR);
    }
    expect(relaxed(wrap({}))).toBe(!required);
    expect(strict(wrap({}))).toBe(false);
    expect(strict(wrap({ a: null }))).toBe(fromNull !== ERROR);
    expect(type.fromValue(wrap({ a: "x" }))).toEqual(wrap({ a: "x" }));
  });
});

test("the marker keeps 'clear it' apart from 'leave it'", () => {
  expect(types.root5.fromValue({ a: { __null: true } })).toStrictEqual({ a: null });
  expect(types.root5.toValue({ a: null })).toEqual({ a: { __null: true } });
  expect(types.root5.toValue({})).toEqual({ a: null });
  expect(types.root5.for("plain").fromValue({ a: null })).toStrictEqual({ a: null });
  expect(faults(types.root1, { a: { __null: true } })).toEqual(["a"]);
});

test("zero values stay", () => {
  const value = { n: 0, s: "", b: false, l: [] };
  expect(types.Zeroes.fromValue(value)).toStrictEqual(value);
  expect(types.Zeroes.for("plain").toValue(value)).toStrictEqual(value);
  expect(types.Zeroes.for("plain").toValue({})).toStrictEqual({});
});

test("a default is fresh each time, and has its own defaults", () => {
  types.Fresh.fromValue({}).tags.push("changed");
  expect(types.Fresh.fromValue({})).toEqual({ tags: ["x"], opts: { n: 3 } });
  expect(types.Fresh.toValue({})).toEqual({ tags: ["x"], opts: { n: 3 } });
});

test("unknown keys are errors, unless the type is open", () => {
  expect(faults(types.root1, { A: "x" })).toEqual(["A"]);
  expect(faults(types.root0, { b: "x" })).toEqual(["a", "b"]);
  expect(types.Open.fromValue({ a: "x", b: 1 })).toStrictEqual({ a: "x" });
  expect(types.Open.schema().additionalProperties).toBe(false);
  expect(validator(types.Open.relaxedSchema())({ a: "x", b: 1 })).toBe(true);
});
