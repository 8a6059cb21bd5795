import { expect, test } from "vitest";
import { promptOf } from "../../templates/runtime/prompt.js";
import { build, typeOf } from "../support/project.js";

test("a form is shown as compact text, with every description and constraint", async () => {
  const { Ticket } = await build(`
    /** @format email */ type Email = string;
    /** A request
     * for help. @structured */
    export interface Ticket {
      /** Who asks. */ from: Email;
      /** @integer @minimum 1 @default 3 */ priority?: number;
      /** @minItems 1 */ tags: ("a" | "b")[];
      "at-time": [Date, boolean?];
      counts: Record<string, number>;
      replies: Ticket[];
    }`);
  expect(Ticket.for("plain").prompt()).toBe(`// A request for help.
Answer = {from:string(email) // Who asks.
priority?:integer(>=1, default 3),tags:("a"|"b")[](minItems 1),"at-time":[string(date-time),(boolean|null)?],counts:{[key:string]:number},replies:Answer[]}`);
  expect(Ticket.prompt()).toContain("priority:integer(>=1)|null // Default: 3\n");
  expect(Ticket.prompt()).toContain("counts:{key:string,value:number}[]");
});

test("a name, a list in a description and a pattern can each be read in one way only", async () => {
  const T = await typeOf(
    `{ best: Answer; rest: Answer[]; next?: T;
      /** Grade by these:
       * 1 - unusable
       * 2 - fine */
      score: number;
      /** @pattern ^a/b\\/ */ path: string }`,
    "interface Answer { text: string; votes: number; author: string }",
  );
  expect(T.for("plain").prompt().split("\n")).toEqual([
    String.raw`WholeAnswer = {best:Answer,rest:Answer[],next?:WholeAnswer,score:number // Grade by these:\n1 - unusable\n2 - fine`,
    String.raw`path:string(/^a\/b\//)}`,
    "Answer = {text:string,votes:number,author:string}",
  ]);
});

test("a shared type is spelt once", async () => {
  const T = await typeOf(
    "{ from: Place; to: Place }",
    "interface Place { street: string; city: string; zip: string }",
  );
  expect(T.prompt()).toBe("{from:Place,to:Place}\nPlace = {street:string,city:string,zip:string}");
});

test("a shared enum is spelt once, and a short type at each use", async () => {
  const keys = [..."abcdefgh"];
  const T = await typeOf(
    `{ ${keys.map((it) => `${it}: Level; ${it}s: string[]`).join("; ")} }`,
    'type Level = "low" | "middle" | "high";',
  );
  expect(T.for("plain").prompt()).toBe(
    `{${keys.map((it) => `${it}:Level,${it}s:string[]`)}}\nLevel = "low"|"middle"|"high"`,
  );
});

const LONG = "Counted in the smallest unit of the account's currency, and never negative.";
const number = (description) => ({ type: "number", description });

test("a long line that descriptions share is a footnote, and a short one stays", () => {
  const properties = { a: number(`Net.\n${LONG}\nCents.`), b: number(`${LONG}\nCents.`) };
  expect(promptOf({ properties })).toBe(
    `{a?:number // Net. [^1]\\nCents.\nb?:number // [^1]\\nCents.\n}\n// [^1]: ${LONG}`,
  );
});

test("a recursive root's descriptions are not taken for repeats", () => {
  expect(promptOf({ properties: { a: number(LONG), next: { $ref: "#" } } })).toBe(
    `Answer = {a?:number // ${LONG}\nnext?:Answer}`,
  );
});

test("beside footnotes of the user's own, none is added", () => {
  const text = promptOf({
    properties: { a: number(LONG), b: number(LONG), c: number("See [^1].") },
  });
  expect(text.split(LONG)).toHaveLength(3);
  expect(text.split("[^1]")).toHaveLength(2);
});

test("users' text cannot pass for the type", () => {
  const description = "a */\n}, b: {";
  const schema = {
    properties: { "x\n": { description, anyOf: [{ description, const: "\n" }, false] } },
  };
  expect(promptOf(schema)).toBe('{"x\\n"?:"\\n" /* a * /\\n}, b: { */|never // a */\\n}, b: {\n}');
});
