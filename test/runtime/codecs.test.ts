import { beforeAll, describe, expect, test } from "vitest";
import { faults, project, TARGETS } from "../support/project.js";

const made = project({
  "src/money.ts": `
    export class Money {
      readonly #cents: number;
      constructor(cents: number) { this.#cents = cents; }
      toString(): string { return (this.#cents / 100).toFixed(2); }
    }
    /** @pattern ^[0-9]+[.][0-9]{2}$ */ type Amount = string;
    /** @codec */
    export const money = {
      decode: (text: Amount): Money => {
        if (text === "13.00") throw new Error("hunter2");
        return new Money(Math.round(Number(text) * 100));
      },
      encode: (value: Money): Amount => value.toString(),
    };`,
  "src/types.ts": `
    import { Money } from "./money.js";
    /** @structured */
    export interface Bill {
      total: Money;
      /** @default "0.50" */ tip?: Money;
      refund?: Money | null;
      /** @uniqueItems */ parts: Money[];
    }
    /** @structured */ export type Price = Money;
    /** @tool */ export function double(amount: Money): { amounts: Money[] } { return { amounts: [amount, amount] }; }`,
  "all.ts":
    'export * from "./generated/index.js"; export * from "./generated/tools.js"; export * from "./src/money.js";',
});
let api;
beforeAll(async () => {
  await made.generate({ targets: TARGETS });
  api = made.load("all.ts");
});

const shown = (value) =>
  JSON.stringify(value, (_, it) => (it instanceof api.Money ? `$${it}` : it));

describe.each(TARGETS)("in the %s form", (target) => {
  test("a value survives, with its default", () => {
    const Bill = api.Bill.for(target);
    const parts = [new api.Money(1), new api.Money(2)];
    const json = Bill.toValue({ total: new api.Money(1250), refund: null, parts });
    expect(json).toMatchObject({ total: "12.50", tip: "0.50" });
    expect(JSON.parse(shown(Bill.fromValue(json)))).toEqual({
      total: "$12.50",
      tip: "$0.50",
      refund: null,
      parts: ["$0.01", "$0.02"],
    });
  });

  test("a throw is an issue at its path, without its text", () => {
    const { error } = api.Bill.for(target).safeFromValue({
      total: "1",
      parts: ["1.00", "13.00", "1.00"],
    });
    expect(error.issues.map((it) => it.path.join("."))).toEqual(["total", "parts.1", "parts.2"]);
    expect(error.feedback()).not.toContain("hunter2");
  });
});

test("a stream shows the value once it is complete", () => {
  const stream = api.Bill.stream();
  expect(['{"total": "12.5', '0", "parts": ["1'].map((it) => shown(stream.push(it)))).toEqual([
    "{}",
    '{"total":"$12.50","parts":[]}',
  ]);
});

test("tools take and return it", async () => {
  const { content } = await api.tools.dispatch({
    id: "1",
    name: "double",
    arguments: { amount: "2.00" },
  });
  expect(content).toBe('{"amounts":["2.00","2.00"]}');
});

test("toValue checks what the codec writes", () => {
  expect(() => api.Bill.toValue({ total: new api.Money(-1), parts: [] })).toThrow(
    /total: expected a string \(matching/,
  );
  expect(faults(api.Bill.for("plain"), { total: new api.Money(1), parts: [] })).toEqual([]);
});

test("the modules compile with the strictest flags", () => {
  const errors = made.typeErrors("typescript").split("\n");
  expect(errors.filter((line) => /^\S/.test(line) && !line.startsWith("src/"))).toEqual([]);
});

test("a snapshot keeps the class of a value that a codec made", () => {
  const stream = api.Price.for("openai").stream();
  stream.push('{"value": "1.50"}');
  expect(String(stream.snapshot())).toBe("1.50");
});
