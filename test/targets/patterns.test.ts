import { expect, test } from "vitest";
import { grammarPattern } from "../../src/targets/providers/grammar-patterns.js";
import { simplePattern } from "../../src/targets/providers/patterns.js";
import { grammarRefuses } from "../support/judges.js";
import { randomPatterns } from "../support/random-patterns.js";

const raw = String.raw;

test.each([
  [raw`^\d{5}$`, "^[0-9]{5}$"],
  [raw`^\w+\/[\-\.]$`, "^[A-Za-z0-9_]+/[.-]$"],
  ["^[a-z0-9]+(?:-[a-z0-9]+)*$", "^[a-z0-9]+(-[a-z0-9]+)*$"],
  [raw`^(?<n>a\.?)[+-]+?$`, "^(a[.]?)[+-]+$"],
  ["^a$|^b{2,}$", "^(a|b{2,})$"],
  [raw`^[a-z[\]]{1,1000}$`, raw`^[a-z\[\]]{1,1000}$`],
])("a grammar is sent %s as %s", (pattern, sent) => {
  expect(grammarPattern(pattern)).toBe(sent);
});

test.each(
  raw`[a-z]+ ^a|b$ ^.+$ ^[^a]$ ^\s$ ^[A-z]$ ^"$ ^é$ ^([a-z]*-?)+$ ^a{1001}$ ^(a{40}){40}$ ^(a)\1$ ^(?!a)b$ ^a\b$ ^(^a)$ ^ ^[]$`.split(
    " ",
  ),
)("a grammar is not sent %s", (pattern) => {
  expect(grammarPattern(pattern)).toBeUndefined();
});

test.each([
  [raw`^[a-z[\]]*$`, raw`^[a-z\[\]]*$`],
  [raw`(?<year>\d{4})\\p`, raw`(\d{4})\\p`],
  ["[(?=]", "[(?=]"],
  ["[a&&b]", raw`[a\u0026\u0026b]`],
  [raw`\u{1F642}[^]`, raw`🙂[\s\S]`],
  [raw`^\p{L}+$`, undefined],
  [raw`\bword`, undefined],
  ["(?<=a)b", undefined],
  [raw`(a)\1`, undefined],
])("a hosted provider is sent %s as %s", (pattern, sent) => {
  expect(simplePattern(pattern)).toBe(sent);
});

const PATTERNS = randomPatterns(300, 1);
const LETTERS = ["", ..."abc-/.^$[]|1_+,&~`"];
const TEXTS = [
  ...new Set(LETTERS.flatMap((a) => LETTERS.flatMap((b) => LETTERS.map((c) => a + b + c)))),
];
const matchesOf = (pattern) => TEXTS.filter(RegExp.prototype.test, new RegExp(pattern, "u"));

test.each([grammarPattern, simplePattern])("%o keeps what a pattern matches", (respell) => {
  const sent = PATTERNS.filter((it) => respell(it));
  expect(sent.length).toBeGreaterThan(200);
  for (const pattern of sent)
    expect(matchesOf(respell(pattern)).join(), pattern).toBe(matchesOf(pattern).join());
});

test("xgrammar accepts what a respelt pattern matches", async () => {
  for (const pattern of PATTERNS.filter((it) => grammarPattern(it)).slice(0, 80)) {
    const texts = matchesOf(pattern)
      .slice(-5)
      .map((it) => JSON.stringify(it));
    const schema = { type: "string", pattern: grammarPattern(pattern) };
    expect(await grammarRefuses(schema, texts), schema.pattern).toEqual([]);
  }
});
