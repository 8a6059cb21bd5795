import { beforeAll, describe, expect, test } from "vitest";
import { build } from "../support/project.js";

let types;
beforeAll(async () => {
  types = await build(
    `/** @structured */ export interface Order { item: string; count: number; state: "open" | "closed"; notes: string[]; gift?: boolean }
    /** @structured */ export type Names = string[];
    /** @structured */ export type Numbers = number[];
    /** @structured */ export type Text = string;
    /** @structured */ export type Tone = "soft" | "very loud";
    /** @structured */ export type Totals = Record<string, number>;
    /** @structured */ export interface Steps { steps: { do: string }[]; note?: string }
    /** @structured */ export interface Call { result?: { n: number }; n?: number; score?: number | null }
    /** @structured */ export interface Node { name: string; parent?: Node }
    /** @structured @additionalProperties true */ export interface Loose { a?: string }
    /** @structured */ export type Nest = { a: Nest[]; x?: 1 } | { a: Nest[]; y?: 1 } | { a: Nest[]; z?: 1 };
    /** @structured */ export type Anything = unknown;
    /** @structured */ export interface Mixed {
      id?: string | number; /** @integer */ whole?: number; big?: bigint; code?: "ab" | "AB";
      shape?: { kind: "circle"; r: number } | { kind: "square"; side: number };
      either?: { a: number; b: string } | { a: string; b: number };
      stock?: Record<string, number>;
    }`,
  );
});

const ORDER = { item: "Desk", count: 40, state: "open", notes: ["a", "b"] };
const GOOD = JSON.stringify(ORDER);
const DRAFT = JSON.stringify({ ...ORDER, item: "draft" });
const withField = (field) => GOOD.replace(/}$/, `,${field}}`);
const fenced = (json) => `\`\`\`json\n${json}\n\`\`\``;

/** The value or the error's kind, which must be the same whole and a character at a time. */
function outcome(type, text, options) {
  const whole = type.safeFromText(text, options);
  const stream = type.stream(options);
  for (const char of text.split("")) stream.push(char);
  expect(stream.safeEnd()).toEqual(whole);
  return whole.ok ? whole.value : whole.error.kind;
}

describe("finds the answer", () => {
  test.each([
    ` \n${GOOD}\n`,
    `\uFEFF${GOOD}`,
    fenced(GOOD),
    fenced(GOOD).replaceAll("\n", "\r\n"),
    `\`\`\`\n${GOOD}`,
    `It's "done": ${GOOD} Don't hesitate to ask :[`,
    `As [1] and [2, 3] say, with {item} filled in, see [this](http://a.b/c): ${GOOD} [4] {count}`,
    `{nope] [nor} ${GOOD}`,
    `A { starts it, in the range [0, 1): ${GOOD}`,
    `A { starts it. ${GOOD} and a } ends it.`,
    `Use "{" or '[' to open: ${GOOD}. And "{" again.`,
    `['tis so] ${GOOD}`,
    `"Sure, here: ${GOOD}`,
    `"${GOOD}"`,
    `With {"speed": "high"} and ["x"]: ${GOOD}. As asked. {"done": true}`,
    `\`\`\`js\nif (a) { b("}"); }\n\`\`\`\n${fenced(GOOD)}`,
    `interface Order { item: string; count: number }\n${GOOD}`,
    `${GOOD} Once more: ${JSON.stringify(ORDER, undefined, 2)}`,
    `As {"item": string, "count": number} asks: ${GOOD}`,
    `Settings:\n${fenced('{"speed": "high"}')}\nThe order:\n${fenced(GOOD)}`,
    `I read the <analysis> tag.\n${GOOD}\nI left out <reason>.`,
    `<思考>${DRAFT}</思考><inner_monologue>${DRAFT}</inner_monologue>${GOOD}`,
    `The final JSON looks like this:\n${fenced(GOOD)}`,
    `Here it is (e.g. item and count):\n${GOOD}\n\n"item": from line 1`,
    `It looks like the order is ${GOOD}.`,
    `Following your example, here it is:\n${fenced(GOOD)}\nwhere count is in pieces.`,
    `${GOOD}\n- "count": 40 is the sum\n- notes: ["a", "b"]`,
    `[Analysis]\nA Promise<Analysis> will do. <think/>\n[Answer]\n${GOOD}`,
    `注文は次のとおりです：${GOOD}。以上です。`,
    `<think>${DRAFT} or {"item": "</think>\n${GOOD}`,
    `<Thinking kind="deep">${fenced(DRAFT)} </think> ${DRAFT}</Thinking>${GOOD}`,
    `<think>{"item": "</think>"} ${DRAFT}</think>${GOOD}`,
    ...[
      ["<seed:think>", "</seed:think>"],
      ["◁think▷", "◁/think▷"],
      ["<|channel|>analysis<|message|>", "<|end|><|channel|>final<|message|>"],
      ["<|begin_of_thought|>", "<|end_of_thought|>"],
      ["<|START_REASONING|>", "<|END_REASONING|>"],
      ["<｜begin▁of▁thinking｜>", "<｜end▁of▁thinking｜>"],
      ["<|open|>think<|sep|>", "<|close|>think<|sep|>"],
      ["<|channel|>analysis<|message|>", "<|channel|>final <|constrain|>JSON<|message|>"],
      ["<Self-Reflection>", "</self-reflection>"],
      ["<scratch_pad>", "</scratch_pad>"],
      ["[Analysis]", "[/Analysis]"],
      ["```Reasoning\n```json\n", "\n```\n```\n"],
      ["~~~thoughts\r\n", "\r\n~~~\r\n"],
    ].map(([open, close]) => open + DRAFT + close + GOOD),
    `[THINK]${DRAFT}[/THINK]${GOOD}`,
    `${DRAFT} hm {"item": 1, </think> ${GOOD}`,
    `${GOOD}<reasoning>${DRAFT}</reasoning>`,
    `I use no \`<think>\` tags. <answer>${GOOD}</answer>`,
    fenced(JSON.stringify(GOOD)),
  ])("in %j", (text) => expect(outcome(types.Order, text)).toEqual(ORDER));

  test.each(["<think>", "</think>", fenced("{}"), '"} ] [ {'])(
    "with %j inside a string",
    (item) => {
      expect(outcome(types.Order, `So: ${JSON.stringify({ ...ORDER, item })} }`)).toEqual({
        ...ORDER,
        item,
      });
    },
  );

  test("for roots that are no object", () => {
    const [Names, Text, Numbers] = [types.Names, types.Text, types.Numbers].map((it) =>
      it.for("plain"),
    );
    expect(outcome(Names, 'See [1]: ["a"] [2] [link](x)')).toEqual(["a"]);
    expect(outcome(Text, `<think>"no"</think>\n${fenced('"yes [1]"')}`)).toBe("yes [1]");
    expect(outcome(Numbers, "[1, 2] or rather [1, two]")).toBe("invalid");
    expect(outcome(types.Anything.for("plain"), '"see [1] and')).toBe("truncated");
  });
});

describe("refuses", () => {
  test.each([
    ["", "no-json"],
    ["I cannot, see [1] and {this}.", "no-json"],
    [`${DRAFT}</think>`, "no-json"],
    [`${DRAFT} or ${GOOD}`, "ambiguous"],
    [`{"item": oops} Sorry: ${GOOD}`, "ambiguous"],
    [`${fenced('{"item": "a" "count": [')}\nSorry:\n${fenced(GOOD)}`, "ambiguous"],
    [`Leider: {"error": "nichts"}\nDie Form: ${DRAFT}`, "ambiguous"],
    [`{"found": false}\nMuoto: ${DRAFT}`, "ambiguous"],
    [`${GOOD.slice(1)}\nMuoto: ${DRAFT}`, "ambiguous"],
    [`${DRAFT}\n｛"item"："Desk"｝`, "ambiguous"],
    [`${DRAFT}\n{«item»: «Desk»}`, "invalid"],
    [`${DRAFT}\n{&quot;item&quot;:&quot;Desk&quot;}`, "invalid"],
    [`<Überlegung>${DRAFT}</Überlegung>`, "no-json"],
    [`You gave me "${DRAFT}". No.`, "no-json"],
    [`Tried:\n- first: **${DRAFT}**\n- second: nothing`, "no-json"],
    [`试过：\n1、${DRAFT}\n2、其他`, "no-json"],
    [`Örneğin:\n${DRAFT}`, "no-json"],
    [`${DRAFT}\nThat is only an example.`, "no-json"],
    [GOOD.replace('"a",', '"a", #ml,\n'), "invalid"],
    [GOOD.replace("Desk", "\\alpha").replace('"b"', '"\\beta"'), "invalid"],
    [`Der Kunde schickte ${DRAFT}, was falsch ist.`, "no-json"],
    [`客户发来了${DRAFT}但那是错的。`, "no-json"],
    [`The form had\n${fenced(DRAFT)}\nwhich is wrong.`, "no-json"],
    [`Orders:\n1. ${DRAFT}\n2. unreadable`, "no-json"],
    [`> ${DRAFT}\n\nThat is wrong.`, "no-json"],
    [`Aucune commande. Par exemple : ${DRAFT}`, "no-json"],
    [`\`\`\`thinking\n${DRAFT}\n\`\`\``, "no-json"],
    [`\`\`\`thinking\n${DRAFT}`, "truncated"],
    [`<my_thoughts>${DRAFT}`, "truncated"],
    [`<think>${GOOD}`, "truncated"],
    [`${GOOD} <think>but`, "truncated"],
    [`${DRAFT} Now: {`, "truncated"],
    [`${DRAFT} Now: {"it`, "truncated"],
    [`${DRAFT} Now: {"item": oops, "count"`, "truncated"],
    [`${DRAFT} Now: {“item”: “De`, "truncated"],
    [fenced(GOOD.slice(0, -1)), "truncated"],
    [`[${GOOD},`, "truncated"],
    [`<|channel|>analysis<|message|>maybe ${GOOD}`, "truncated"],
    [`${DRAFT} Now:\n\`\`\`json\n`, "truncated"],
    [`{“order”: ${GOOD}`, "truncated"],
    [`[\n...,\n${GOOD}\n`, "truncated"],
    [`${DRAFT} Now: ${JSON.stringify(GOOD)}`, "invalid"],
    [`${GOOD}\n"gift": true}`, "invalid"],
    [`${GOOD}}, "gift": true}`, "invalid"],
    [`${GOOD}, "gi`, "invalid"],
    [`${fenced('{"all": [')}\n${fenced(`${GOOD}]}`)}`, "invalid"],
    ['{"count":40,"state":"open","notes":[],"item":"if (c == "}") break;"}', "invalid"],
    ['{"count":40,"state":"open","notes":[],"item":"No. "#7" desk", "gift": true\n}', "invalid"],
    [GOOD.replace("Desk", '27" desk'), "invalid"],
    [GOOD.replace('"b"', "// ... 48 more\n"), "invalid"],
    ...[
      "\\(x \\neq 0\\)",
      "\\d{3}\\b",
      "C:\\a\\temp",
      "D:\\a\\n1",
      "bin\\x64",
      "\\\\server\\share",
    ].map((it) => [GOOD.replace("Desk", it), "invalid"]),
    [`{"order": ${GOOD}`, "truncated"],
    [`{..., "order": ${GOOD}`, "truncated"],
    [`${DRAFT} Now: ${GOOD.replace("40", '"many"')}`, "invalid"],
    [`${DRAFT} Now: ${GOOD.replace("40", "4 0")}`, "invalid"],
    [`${DRAFT} Now: {item: Desk, count: 40}`, "invalid"],
    [`${DRAFT} Now: {“item”: “Desk”}`, "invalid"],
    [`${DRAFT} Now: {"other": ${GOOD}}`, "invalid"],
    [`${GOOD.replace("40", '"many"')} The format is like ${DRAFT}.`, "ambiguous"],
    [`{"item": oops} A valid example would be:\n${fenced(DRAFT)}`, "invalid"],
    [`[${GOOD}, ${GOOD}]`, "invalid"],
    [`{"previous": ${GOOD}}`, "invalid"],
    [`{"result": ${GOOD}, "ok": false}`, "invalid"],
    [withField('"Count":41'), "invalid"],
    [GOOD.replace('"count":40', '"Count":40,"COUNT":41'), "invalid"],
    [GOOD.replace('"b"', '"b" // last\n'), "invalid"],
    [GOOD.replace('"a",', '"a",\n// und weitere\n'), "invalid"],
    [GOOD.replace('"a",', '"a "\n'), "invalid"],
    [GOOD.replace('"Desk"', '“a "b" c”'), "invalid"],
    [GOOD.replace("40", "12345678901234567891"), "invalid"],
    [GOOD.replace("40", "1.2345678901234567891e19"), "invalid"],
    [fenced(GOOD.replace('"count":40', "count:-9007199254740993")), "invalid"],
    [`So [${GOOD}, ...]`, "invalid"],
    [`{"a": oops, "b": ${GOOD}}`, "invalid"],
    [`{"a": oops, "s": "}", "b": ${GOOD}}`, "invalid"],
    [`{"a": [1}, "b": ${GOOD}}`, "invalid"],
    [`{..., order: ${GOOD}}`, "invalid"],
    [`${GOOD}, "gift": true}`, "invalid"],
    [GOOD.replace("40", "4,000"), "invalid"],
    [GOOD.replace("40", '"4,000"'), "invalid"],
    [GOOD.replace("40", '"40 desks"'), "invalid"],
    [GOOD.replace("40", '""'), "invalid"],
    [GOOD.replace("40", '"12345678901234567891"'), "invalid"],
    [GOOD.replace("40", "1e999"), "invalid"],
    [GOOD.replace("40", "NaN"), "invalid"],
    [GOOD.replace("40", "040"), "invalid"],
    [GOOD.replace('"Desk"', "7"), "invalid"],
    [GOOD.replace("Desk", "C:\\dir\\new"), "invalid"],
    [GOOD.replace("open", "not open"), "invalid"],
    [GOOD.replace('["a","b"]', '"a"'), "invalid"],
    [GOOD.replace('"a",', '"a",,'), "invalid"],
    [withField('"gift":"yes"'), "invalid"],
    [withField('"gfit":true'), "invalid"],
  ])("%j as %s", (text, kind) => expect(outcome(types.Order, text)).toBe(kind));

  test.each(['{"whole": 9007199254740993}', '{"big": 9007199254740993}', '{"code": "Ab"}'])(
    "%s",
    (text) => {
      expect(outcome(types.Mixed, text)).toBe("invalid");
    },
  );
});

describe.each(["openai", "plain"])("brackets in prose are no answer in the %s form", (target) => {
  test.each([
    ["Names", "I cannot make a string[] of this.", "no-json"],
    ["Names", "Unreadable.\n- [ ] send another photo", "no-json"],
    ["Names", 'Use data["names"] for that.', "no-json"],
    ["Numbers", "There are none in the source [1].", "no-json"],
    ["Mixed", "The template had {} in it.", "no-json"],
    ["Mixed", '{"di": 1} (empty would be {})', "invalid"],
    ["Names", '["a" "b", ["c"]', "truncated"],
    ["Names", 'Like ["x"]. Yours: [red, green]', "invalid"],
    ["Names", 'Like ["x"]. Yours: {"colours": ["red"]}', "invalid"],
    ["Names", 'The string[] that you asked for:\n```json\n["a"]\n```', ["a"]],
    ["Names", "Found: []", []],
    ["Numbers", "```json\n[1]\n```", [1]],
    ["Numbers", "[3, 5]\n\n[1] Smith 2020", [3, 5]],
    ["Mixed", "No.\n```js\nif (x) {\n}\n```", "no-json"],
    ["Mixed", 'Use:\n{}\nAnswer:\n{"town": 1}', "invalid"],
    ["Names", 'Input:\n["a"]\nOutput:\n[苹果，香蕉]', "invalid"],
    ["Numbers", "The list is: [7].", [7]],
    ["Numbers", "I cannot tell from the sources [1, 2].", "no-json"],
  ])("%s in %j", (name, text, expected) =>
    expect(outcome(types[name].for(target), text)).toEqual(expected),
  );
});

test("a tag or a citation is judged where it stands, however many came before", () => {
  for (let i = 0; i < 80; i++) {
    const name = `think${i % 40}`;
    expect(outcome(types.Order, `<${name}>${DRAFT}</${name}>See [${i % 40}]:\n${GOOD}`)).toEqual(
      ORDER,
    );
    expect(outcome(types.Order, `I use no \`<${name}>\` tag.\n${GOOD}`)).toEqual(ORDER);
    expect(outcome(types.Order, `<${name}>${GOOD}`)).toBe("truncated");
    expect(outcome(types.Numbers, fenced(`[${i % 40}]`))).toEqual([i % 40]);
  }
});

test("a citation casts doubt on an answer only where it is valid as it stands", () => {
  expect(outcome(types.Numbers, 'As in [1]: {"value": [2, 3]}')).toEqual([2, 3]);
  expect(outcome(types.Numbers.for("plain"), "As in [1]: [2, 3]")).toBe("ambiguous");
});

test.each([
  [GOOD, undefined],
  [`<think>Hm.</think>\n<answer>\n${fenced(GOOD)}\n</answer><|im_end|>`, undefined],
  [
    `<think>Hm.</think>Here:\n${fenced(GOOD)}\nThe count is a guess.`,
    "Here:\nThe count is a guess.",
  ],
  [`${fenced("x")}\n${fenced(GOOD)}`, fenced("x")],
])("the prose of %j is %j", (text, prose) => {
  expect(types.Order.safeFromText(text)).toEqual({ ok: true, value: ORDER, repairs: [], prose });
});

describe("a repeated key", () => {
  const text =
    '{"stock": [{"key": "a: \\":", "value": 1}, {"key": "b", "value": 2, "k\\u0065y" : "c", "value": 3}]}';
  test.each([text, fenced(text), text.replace('"stock"', "stock")])(
    "is an error with its path in %j",
    (reply) => {
      expect(outcome(types.Mixed, reply)).toBe("invalid");
      expect(types.Mixed.safeFromText(reply).error.issues.map((it) => it.path)).toEqual([
        ["stock", 1, "key"],
      ]);
    },
  );

  test("is an error in JSON text too, and colons in strings are not mistaken for one", () => {
    expect(outcome(types.Mixed, JSON.stringify(text))).toBe("invalid");
    expect(outcome(types.Anything, JSON.stringify({ value: { __json: text } }))).toBe("invalid");
    expect(outcome(types.Mixed, '{"id": "a : \\"id\\": b"}')).toEqual({ id: 'a : "id": b' });
  });
});

describe("repairs", () => {
  const repairsIn = (type, text) =>
    type.safeFromText(text).repairs.map(({ kind, path }) => `${kind} ${path.join(".")}`.trim());

  test.each([
    [GOOD.replace('"b"]', '"b",],'), {}, ["trailing-comma notes", "trailing-comma"]],
    [GOOD.replace(":40", ': /* } */ 40 // "\n# ]\n'), {}, ["comment", "comment", "comment"]],
    [
      GOOD.replace('"b"', "'it\\'s \"b\"'"),
      { notes: ["a", 'it\'s "b"'] },
      ["single-quotes notes.1"],
    ],
    [GOOD.replace('"count"', "count"), {}, ["bare-key count"]],
    [withField('"gift":True'), { gift: true }, ["python-literal gift"]],
    [GOOD.replace("Desk", "a\r\n\tb"), { item: "a\r\n\tb" }, ["raw-newline item"]],
    [GOOD.replace("Desk", "\\d+C:\\u1\\u00e9"), { item: "\\d+C:\\u1é" }, ["unknown-escape item"]],
    [GOOD.replace("Desk", "it\\'s \\xe9\\U0001f600"), { item: "it's é😀" }, ["python-escape item"]],
    [GOOD.replace('"Desk"', "“it’s”"), { item: "it’s" }, ["curly-quotes item"]],
    [GOOD.replace(":40,", "：40，"), {}, ["full-width-punctuation", "full-width-punctuation"]],
    [
      GOOD.replace("40,", "40\n").replace('"a",', '"a"\r\n'),
      {},
      ["missing-comma", "missing-comma notes"],
    ],
    [GOOD.replace('"a",', '"a", // first\n'), {}, ["comment notes"]],
    [`{${GOOD}}`, {}, ["doubled-braces"]],
    [GOOD.replace("count", "COUNT"), {}, ["key-case COUNT"]],
    [withField('"Gift":"N/A"'), {}, ["key-case Gift", "filler gift"]],
    [`{"order": {"properties": ${GOOD}}}`, {}, ["envelope", "envelope order"]],
    [`{"name": "Order", "arguments": ${GOOD}}`, {}, ["envelope"]],
    [`[${GOOD}]`, {}, ["single-item"]],
    [GOOD.replace("40", '"4.0e1"'), {}, ["quoted-number count"]],
    [withField('"gift":"false"'), { gift: false }, ["quoted-boolean gift"]],
    [GOOD.replace("open", "Open"), {}, ["enum-case state"]],
    [JSON.stringify({ ...ORDER, notes: '["a","b"]' }), {}, ["json-text notes"]],
    [JSON.stringify(GOOD.replace("40", '"40"')), {}, ["json-text", "quoted-number count"]],
  ])("%j", (text, changes, repairs) => {
    expect(outcome(types.Order, text)).toEqual({ ...ORDER, ...changes });
    expect(repairsIn(types.Order, text)).toEqual(repairs);
    if (repairs[0] !== "json-text" && !text.includes("arguments"))
      expect(types.Order.stream().push(text)).toEqual({ ...ORDER, ...changes });
    expect(outcome(types.Order, text, { repair: false })).toBe("invalid");
  });

  test("a missing root wrapper", () => {
    expect(outcome(types.Names, 'Sure: ["a"]')).toEqual(["a"]);
    expect(repairsIn(types.Names, '["a"]')).toEqual(["missing-wrapper"]);
    expect(types.Names.safeFromText('{"value": [1]}').error.issues[0].path).toEqual(["value", 0]);
  });

  test.each([
    ["Tone", "**Very loud**.", "very loud"],
    ["Tone", "<think>very loud?</think>\nsoft", "soft"],
    ["Tone", "not soft", "no-json"],
    ["Text", "I cannot.", "no-json"],
    ["Steps", '[{"do": "mix"}]', { steps: [{ do: "mix" }] }],
    ["Steps", "There are [] of them.", "no-json"],
    ["Totals", '{"value": {"a": 1}}', { a: 1 }],
    ["Totals", '{"result": 1}', { result: 1 }],
    ["Totals", '{"value": 1}', "invalid"],
    ["Mixed", '{"stock": {"key": 1, "value": 2}}', "invalid"],
    ["Mixed", '{"stock": {"a": 1, // first\n "b": 2}}', { stock: { a: 1, b: 2 } }],
    ["Mixed", '{"stock": {"a": 1 // y los demás\n}}', "invalid"],
    ["Mixed", '{"shape": {"Kind": "circle", "R": 1}}', { shape: { kind: "circle", r: 1 } }],
    ["Mixed", '{{"shape": {{"kind": "circle", "r": 1}}}}', { shape: { kind: "circle", r: 1 } }],
    ["Call", '{"Result": {"n": 1}}', { result: { n: 1 } }],
    [
      "Call",
      '{"n": 9007199254740992, "score": 6.02214076e23}',
      { n: 2 ** 53, score: 6.02214076e23 },
    ],
    ["Node", 'name: child\nparent: {"name": "root"}', "no-json"],
    ["Loose", '{"error": "no"}', "invalid"],
    ["Loose", '{"a": "x", "b": 1}', { a: "x" }],
  ])("%s in %j", (name, text, expected) => expect(outcome(types[name], text)).toEqual(expected));

  test.each([
    ["Totals", '{"a": 1,\n /* autres */\n "z": 2}', "invalid"],
    ["Anything", '{"a": {"b": 1 // autres\n}}', "invalid"],
    ["Anything", "12345678901234567891", "invalid"],
    ["Call", '{"score": "null"}', { score: null }],
    ["Call", '{"score": ""}', "invalid"],
  ])("plain %s in %j", (name, text, expected) =>
    expect(outcome(types[name].for("plain"), text)).toEqual(expected),
  );

  test("read nested JSON text once for all members of a union", { timeout: 10_000 }, () => {
    let text = '{"a":[],"oops":1}';
    for (let i = 0; i < 16; i++) text = JSON.stringify({ a: [text] });
    expect(types.Nest.for("plain").safeFromText(text).error.kind).toBe("invalid");
  });

  test("reach into unions and entries", () => {
    const text = '{"shape": {"kind": "CIRCLE", "r": "2"}, "stock": [{"key": "a", "value": "1"}]}';
    expect(outcome(types.Mixed, text)).toEqual({
      shape: { kind: "circle", r: 2 },
      stock: { a: 1 },
    });
    expect(repairsIn(types.Mixed, text)).toEqual([
      "enum-case shape.kind",
      "quoted-number shape.r",
      "quoted-number stock.0.value",
    ]);
  });

  test("leave a valid value alone, and never choose between two", () => {
    expect(types.Mixed.safeFromText('{"id": "7", "either": {"a": "1", "b": 2}}')).toEqual({
      ok: true,
      value: { id: "7", either: { a: "1", b: 2 } },
      repairs: [],
    });
    expect(outcome(types.Mixed, '{"either": {"a": "1", "b": "2"}}')).toBe("invalid");
  });

  test("are off in fromValue unless asked for", () => {
    expect(types.Order.safeFromValue({ ...ORDER, count: "40" }).ok).toBe(false);
    expect(types.Order.fromValue({ ...ORDER, count: "40" }, { repair: true })).toEqual(ORDER);
  });
});

describe("feedback", () => {
  test("names each path in the form that the model wrote", () => {
    const feedback = types.Mixed.safeFromText(
      '{"stock": [{"key": "a", "value": "few"}], "whole": 1.5}',
    ).error.feedback();
    expect(feedback).toContain('stock[0].value: expected a number, received "few"');
    expect(feedback).toContain("whole: expected a safe integer, received 1.5");
  });

  test.each([
    ["Order", GOOD.replace("Desk", '27" desk'), 'escape each quote inside a string as \\"'],
    ["Order", withField('"gift": undefined'), "use null"],
    ["Order", withField('"gift": "unknown"'), 'received "unknown"; use null'],
  ])("says what to do about %s in %j", (name, text, advice) =>
    expect(types[name].safeFromText(text).error.feedback()).toContain(advice),
  );

  test("places a syntax error", () => {
    expect(types.Order.safeFromText('{"notes": ["a", b c]}').error.feedback()).toContain(
      "notes[1]: expected a JSON value in place of b",
    );
  });

  test("is bounded", () => {
    const text = JSON.stringify(
      Object.fromEntries(
        Array.from({ length: 500 }, (_, i) => [String(i).repeat(500), "x".repeat(9000)]),
      ),
    );
    expect(types.Order.safeFromText(text).error.feedback().length).toBeLessThanOrEqual(4000);
  });
});

test.each([
  ["12", 12],
  ["null", null],
  ['"[1]"', "[1]"],
  ['{oops] then {"a":1}', { a: 1 }],
  ['[1, 2} then {"a":1}', { a: 1 }],
  ['{"a": } then {"a":1}', { a: 1 }],
  ['{"a": [1} then {"a":1}', { a: 1 }],
  ['{a: 2} then {"a":1}', { a: 1 }],
  ['{"a":1} and {"b":2}', { a: 1 }],
  ['x {"a": "}\\"]", "b": [{"c": []}]} y', { a: '}"]', b: [{ c: [] }] }],
  ["text [] more", []],
  ['prefix {"a": 1', undefined],
  ['{"outer": {"a":1}', undefined],
  ['{oops {"a":1}}', undefined],
  ["", undefined],
])("parseJsonLenient(%j)", (text, expected) =>
  expect(types.parseJsonLenient(text)).toEqual(expected),
);
