import { expect, test } from "vitest";
import { membersOf } from "../../src/model/shape.js";
import { modelOf } from "../support/model.js";

const MONEY = `export class Money { constructor(readonly text: string) {} add() {} }
  /** Digits. @pattern ^[0-9]+$ */ type Digits = string;
  /** @codec */ export const money = {
    decode: (text: Digits): Money => new Money(text),
    encode: (value: Money): Digits => value.text,
  };`;

const carriers = (shape) => membersOf(shape).map((it) => `${it.kind} ${it.codec?.name ?? "-"}`);

test("a codec's wire type stands in wherever its type occurs, with the tags of both", () => {
  const { outputs, tools, problems } = modelOf(`${MONEY}
    /** @structured */ export interface T {
      /** The price. @maxLength 9 */ price: Money;
      maybe?: Money | null;
      list: Money[];
    }
    /** @tool */ export async function double(amount: Money) { return amount; }`);
  expect(problems).toEqual([]);
  const [price, maybe, list] = outputs[0].shape.to.fields.map((it) => it.shape);
  expect(price).toMatchObject({
    description: "The price.\nDigits.",
    constraints: [{ keyword: "maxLength" }, { keyword: "pattern" }],
    codec: { name: "money", export: { path: ["money"] } },
  });
  expect(carriers(maybe)).toEqual(["string money", "null -"]);
  for (const shape of [list.to.items, tools[0].parameters[0].shape, tools[0].result])
    expect(shape.codec).toBe(price.codec);
});

test("the widest codec wins, and none applies to a key or inside its own wire type", () => {
  const { outputs, problems } = modelOf(`type Id = string & { __brand: "Id" };
    /** @codec */ export const id = { decode: (n: number) => String(n) as Id, encode: (v: Id) => Number(v) };
    /** @codec */ export const when = { decode: (t: "now" | number): Date | string => "", encode: (v: Date | string) => 1 };
    /** @codec */ export const date = { decode(w: { at: Date }) { return w.at; }, encode(at: Date) { return { at }; } };
    /** @structured */ export interface T { a: Date | string | boolean; b: Date; c: string; d: Record<Id, Id> }`);
  expect(problems).toEqual([]);
  const [a, b, c, d] = outputs[0].shape.to.fields.map((it) => it.shape);
  expect([a, b, b.to.fields[0].shape, c, d.to.index.key, d.to.index.value].map(carriers)).toEqual([
    ["enum when", "number when", "boolean -"],
    ["ref date"],
    ["string -"],
    ["string -"],
    ["string -"],
    ["number id"],
  ]);
});

const ENCODE = "encode: (v: RegExp) => v.source";

test.each([
  [`const c = { decode: (t: string) => RegExp(t), ${ENCODE} }`, /not exported/],
  [`export const c = { decode: async (t: string) => RegExp(t), ${ENCODE} }`, /async/],
  [`export const c = { decode: <T extends string>(t: T) => RegExp(t), ${ENCODE} }`, /generic/],
  [`export const c = { decode: (t: number) => RegExp(""), ${ENCODE} }`, /encode must take/],
  [`export const c = { decode: (t: string) => RegExp(t) }`, /encode must be a function/],
  [`export const c = { decode: (t) => RegExp(t), ${ENCODE} }`, /needs a type/],
  [`export const c = { decode: (t: string) => JSON.parse(t), ${ENCODE} }`, /returns any/],
  [
    "export const c = { decode: (t: string) => ({ t }), encode: (v: { t: string }) => v.t }",
    /no field can name/,
  ],
  ["export const c = { decode: (t: number): Digits => '', encode: (v: Digits) => 1 }", /every one/],
  [
    "export const c = { decode: (t: number) => new Money(''), encode: (v: Money) => 1 }",
    /both codecs for Money/,
  ],
  [
    `export const c = { decode: (t: Money) => RegExp(""), encode: (v: RegExp) => new Money("") }`,
    /itself carried/,
  ],
  ["export function c() {}", /cannot apply here/],
])("%s is refused", (codec, message) => {
  const { problems } = modelOf(
    `${MONEY}\n/** @codec */ ${codec};\n/** @structured */ export type T = RegExp[];`,
  );
  expect(problems[0].message).toMatch(message);
});

test("the refusal of a class or a built-in shows a codec to paste", () => {
  const { problems } = modelOf(
    "class A { f() {} }\n/** @structured */ export interface T { a: A; b: RegExp }",
  );
  expect(problems.map((it) => /@codec[^]*decode: \(text: string\): (\w+)/.exec(it.fix)[1])).toEqual(
    ["A", "RegExp"],
  );
});
