import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { useObject } from "@ai-sdk/react";
import { generateText, stepCountIs, streamText } from "ai";
import { createElement } from "react";
import { act, create } from "react-test-renderer";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { startProvider } from "../support/provider.js";
import { countCalls, COUNTED, outline, REPORT, shop, TOLD } from "./support.js";

let api, provider;
beforeAll(async () => {
  [{ api }, provider] = await Promise.all([shop(), startProvider()]);
});
afterAll(() => provider.close());

const settings = () => ({ apiKey: "test", baseURL: `${provider.url}/v1` });
const parsed = (it) => (typeof it === "string" ? JSON.parse(it) : it);

/** For each API: its model, and where a request has the format, the tools, the calls and their results. */
const APIS = {
  "OpenAI Chat": {
    target: "openai",
    model: () => createOpenAI(settings()).chat("gpt-5"),
    format: (it) => it.response_format.json_schema.schema,
    tools: (it) => it.tools.map(({ function: own }) => [own.parameters, own.strict]),
    calls: (it) => it.messages[1].tool_calls.map((call) => call.function.arguments),
    results: (it) => it.messages.slice(2).map((message) => message.content),
  },
  "OpenAI Responses": {
    target: "openai",
    model: () => createOpenAI(settings()).responses("gpt-5"),
    format: (it) => it.text.format.schema,
    tools: (it) => it.tools.map((own) => [own.parameters, own.strict]),
    calls: (it) => it.input.flatMap((item) => item.arguments ?? []),
    results: (it) => it.input.flatMap((item) => item.output ?? []),
  },
  Anthropic: {
    target: "anthropic",
    model: () => createAnthropic(settings())("claude-sonnet-4-5"),
    format: (it) => it.output_config.format.schema,
    tools: (it) => it.tools.map((own) => [own.input_schema, own.strict]),
    calls: (it) => it.messages[1].content.flatMap((block) => block.input ?? []),
    results: (it) => it.messages[2].content.map((block) => block.content),
  },
  Google: {
    target: "gemini",
    model: () => createGoogleGenerativeAI(settings())("gemini-2.5-pro"),
    format: (it) => it.generationConfig.responseJsonSchema,
    tools: (it) =>
      it.tools[0].functionDeclarations.map((own) => [
        own.parametersJsonSchema,
        it.toolConfig?.functionCallingConfig.mode === "VALIDATED",
      ]),
    calls: (it) => it.contents[1].parts.flatMap((part) => part.functionCall?.args ?? []),
    results: (it) =>
      it.contents[2].parts.map(({ functionResponse: { response } }) => {
        const told = response.content ?? response.error;
        return typeof told === "string" ? told : JSON.stringify(told);
      }),
  },
};

const request = (model, more) => ({ model: model(), prompt: "Go.", maxRetries: 0, ...more });
const reply = (type, target, value) => ({ text: JSON.stringify(type.for(target).toValue(value)) });

async function streamed(model, output) {
  const result = streamText(request(model, { output }));
  const partials = [];
  for await (const partial of result.partialOutputStream) partials.push(partial);
  return { partials, value: await result.output };
}

describe.each(Object.entries(APIS))("%s", (_, { target, model, ...sent }) => {
  test("the target's schema is sent, and the answer decoded", async () => {
    provider.play(reply(api.Report, target, REPORT));
    const output = api.aiOutput(api.Report, { target });
    expect((await generateText(request(model, { output }))).output).toStrictEqual(REPORT);
    expect(outline(sent.format(provider.requests[0]))).toEqual(
      outline(api.Report.for(target).schema()),
    );
  });

  test.each([
    ["length", "truncated"],
    ["filter", "refusal"],
  ])("a reply that stops for %s is an error, though it parses", async (stop, kind) => {
    const { text } = reply(api.Report, target, REPORT);
    provider.play({ text, stop });
    const output = api.aiOutput(api.Report, { target });
    await expect(generateText(request(model, { output }))).rejects.toMatchObject({
      kind,
      reply: { message: { content: text } },
    });
  });

  test.each([target, "plain"])(
    "tools in the %s form run, and are replayed as written",
    async (form) => {
      const calls = countCalls(api, form);
      provider.play({ calls }, { text: "Done." });
      const onError = vi.fn();
      const box = api.tools.with({ user: "ada" });
      const tools = api.aiTools(box, { target: form, onError });
      const { steps } = await generateText(request(model, { tools, stopWhen: stepCountIs(2) }));

      const [first, second] = provider.requests;
      const definitions = box.definitions({ target }, form === "plain" ? "none" : "strict");
      expect(sent.tools(first)).toEqual(definitions.map((it) => [it.schema, form !== "plain"]));
      expect(sent.calls(second).map(parsed)).toEqual(calls.map((it) => it.args));
      expect(sent.results(second)).toEqual(TOLD.map((it) => expect.stringMatching(it)));
      expect(steps[0].toolResults.map((it) => it.output)).toEqual([COUNTED]);
      expect(JSON.stringify(second)).not.toContain("hunter2");
      expect(onError.mock.calls).toEqual([[new Error("password=hunter2"), "count"]]);
    },
  );

  test("partial values are decoded, to the last item of a Set", async () => {
    provider.play(reply(api.Report, target, REPORT));
    const { partials, value } = await streamed(model, api.aiOutput(api.Report, { target }));
    expect(value).toStrictEqual(REPORT);
    expect(partials.at(-1)).toStrictEqual(REPORT);
    expect(partials.map((it) => it.tags?.size)).toEqual(expect.arrayContaining([1, 2, 3]));
    for (const [index, partial] of partials.entries()) {
      expect(partial).not.toStrictEqual(partials[index - 1]);
      expect(Reflect.ownKeys(REPORT)).toEqual(expect.arrayContaining(Reflect.ownKeys(partial)));
      expect([undefined, REPORT.at]).toContainEqual(partial.at);
      expect([undefined, REPORT.total]).toContain(partial.total);
      expect([...REPORT.counts]).toEqual(expect.arrayContaining([...(partial.counts ?? [])]));
    }
  });
});

const chat = APIS["OpenAI Chat"].model;

test.each([
  ["Verdict", { kind: "fail", reasons: ["too slow", "too loud"] }],
  ["Words", { toJSON: "a key like any other", more: "text" }],
])("the root of %s is unwrapped as it streams", async (name, value) => {
  provider.play(reply(api[name], "openai", value));
  const { partials } = await streamed(chat, api.aiOutput(api[name]));
  expect(partials.at(-1)).toStrictEqual(value);
  expect(partials.filter((it) => "value" in it)).toEqual([]);
});

test("a bigint that stands alone comes only as the answer", async () => {
  provider.play(reply(api.Count, "openai", 12n));
  expect(await streamed(chat, api.aiOutput(api.Count))).toEqual({ partials: [], value: 12n });
});

test("what a codec makes is a partial value only when whole", async () => {
  provider.play({ text: '{"value":"12345678.90"}' });
  const { partials } = await streamed(chat, api.aiOutput(api.Price));
  expect(partials.map(String)).toEqual(["12345678.90"]);
});

test("one output serves replies that stream at the same time", async () => {
  const values = ["one", "two"].map((it) => ({ kind: "fail", reasons: [it.repeat(30)] }));
  provider.play(...values.map((it) => reply(api.Verdict, "openai", it)));
  const output = api.aiOutput(api.Verdict);
  const results = await Promise.all([streamed(chat, output), streamed(chat, output)]);
  expect(results.map((it) => it.value)).toEqual(expect.arrayContaining(values));
  for (const { partials, value } of results)
    for (const { reasons: [text = ""] = [] } of partials)
      expect(value.reasons[0].startsWith(text)).toBe(true);
});

test("a wrong answer is an error with its issues, and refinements run", async () => {
  provider.play(reply(api.Verdict, "openai", { kind: "pass", score: 11 }));
  const output = api.aiOutput(api.Verdict.refine((_, report) => report(["score"], "too high")));
  await expect(generateText(request(chat, { output }))).rejects.toMatchObject({
    kind: "invalid",
    issues: [{ path: ["score"] }],
  });
});

test("an unenforced tool describes the patterns that OpenAI would refuse, and checks them", async () => {
  const run = vi.fn();
  const { Report } = api.aiTools(api.toolbox([api.tool({ parameters: api.Report, run })]));
  provider.play({ text: "Done." });
  await generateText(request(chat, { tools: { Report } }));
  const { total, pair } = provider.requests[0].tools[0].function.parameters.properties;
  expect(total).toEqual({ type: "string", description: expect.stringContaining("(matching /") });
  expect(pair.items).toBeTruthy();
  const args = { ...api.Report.for("plain").toValue(REPORT), total: "x" };
  await expect(Report.execute(args, {})).rejects.toThrow("total");
  expect(run).not.toHaveBeenCalled();
});

test("each call's context can come from the SDK's signal and context", async () => {
  provider.play({ calls: [{ name: "whoami", args: {} }] }, { text: "Done." });
  const tools = api.aiTools(api.tools, {
    context: async (call) => ({ user: call.context.user, signal: call.abortSignal }),
  });
  const abortSignal = new AbortController().signal;
  const toolsContext = { whoami: { user: "ada" } };
  await generateText(request(chat, { tools, toolsContext, abortSignal, stopWhen: stepCountIs(2) }));
  expect(provider.requests[1].messages[2].content).toBe('"ada" false');
});

test("an exception is logged where nobody asks for it", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  await expect(api.aiTools(api.tools).whoami.execute({}, {})).rejects.toMatchObject({
    cause: { kind: "config" },
  });
  expect(log.mock.calls).toMatchObject([["The tool whoami failed:", { kind: "config" }]]);
  log.mockRestore();
});

test("tools leave the output its share of Anthropic's budgets", async () => {
  const { model } = APIS.Anthropic;
  const many = api.toolbox(
    Array.from({ length: 22 }, (_, i) => ({ ...api.forget, name: `t${i}` })),
  );
  const target = "anthropic";
  const ask = (more) => {
    provider.play(reply(api.Report, target, REPORT));
    const tools = api.aiTools(many, { target, ...more });
    return generateText(request(model, { tools, output: api.aiOutput(api.Report, { target }) }));
  };
  await expect(ask()).rejects.toMatchObject({
    responseBody: expect.stringContaining("too complex"),
  });
  expect((await ask({ output: api.Report })).output).toStrictEqual(REPORT);
});

test("useObject's partial values decode with fromPartial", async () => {
  vi.stubGlobal("IS_REACT_ACT_ENVIRONMENT", true);
  let body, hook;
  const stream = new ReadableStream({ start: (it) => void (body = it) });
  const onFinish = vi.fn();
  const options = {
    api: "/",
    schema: api.Report,
    fetch: async () => new Response(stream),
    onFinish,
  };
  const shown = [];
  function View() {
    hook = useObject(options);
    shown.push(api.Report.fromPartial(hook.object));
    return null;
  }
  await act(async () => void create(createElement(View)));
  await act(async () => void hook.submit({}));
  const step = (action) => act(() => new Promise((done) => setImmediate(done, action())));
  for (const piece of reply(api.Report, "openai", REPORT).text.match(/.{1,5}/g))
    await step(() => body.enqueue(new TextEncoder().encode(piece)));
  await step(() => body.close());
  vi.unstubAllGlobals();

  expect(shown.at(-1)).toStrictEqual(REPORT);
  expect(onFinish.mock.calls).toEqual([[{ object: REPORT, error: undefined }]]);
  const partials = shown.filter(Boolean);
  expect(partials.length).toBeGreaterThan(20);
  for (const partial of partials) {
    expect(partial).not.toHaveProperty("note");
    expect([undefined, REPORT.at]).toContainEqual(partial.at);
    expect(partial.counts ?? new Map()).toBeInstanceOf(Map);
  }
});
