// The frameworks that take tools one by one.
import { createRequire } from "node:module";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
import * as agents from "@openai/agents";
import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { startProvider } from "../support/provider.js";
import { countCalls, OFFLINE, outline, REPORT, shop, TOLD } from "./support.js";

let api, provider;
beforeAll(async () => {
  for (const [name, value] of Object.entries(OFFLINE)) vi.stubEnv(name, value);
  agents.setTracingDisabled(true);
  [{ api }, provider] = await Promise.all([shop(), startProvider()]);
});
afterAll(() => provider.close());

const toolsFor = (target) =>
  api.frameworkTools(api.tools.with({ user: "ada" }), { target, onError() {} });
const answer = (target, type = api.Report, value = REPORT) => ({
  text: JSON.stringify(type.for(target).toValue(value)),
});

function expectTold(results) {
  expect(results).toEqual(TOLD.map((it) => expect.stringMatching(it)));
  expect(JSON.stringify(provider.requests)).not.toContain("hunter2");
}

test("OpenAI Agents", async () => {
  provider.play({ calls: countCalls(api, "openai") }, answer("openai"));
  const offered = toolsFor("openai");
  const agent = new agents.Agent({
    name: "Clerk",
    model: new agents.OpenAIResponsesModel(
      new OpenAI({ apiKey: "test", baseURL: `${provider.url}/v1`, maxRetries: 0 }),
      "gpt-5",
    ),
    outputType: api.Report,
    tools: offered.map(({ name, description, parameters, run }) =>
      agents.tool({
        name,
        description,
        parameters,
        execute: run,
        errorFunction: (_, it) => String(it),
      }),
    ),
  });
  expect((await agents.run(agent, "Go.")).finalOutput).toStrictEqual(REPORT);
  const [first, second] = provider.requests;
  expect(first.text.format.schema).toEqual(api.Report.schema());
  expect(first.tools.map((it) => [it.parameters, it.strict])).toEqual(
    offered.map((it) => [it.schema, true]),
  );
  expectTold(second.input.flatMap((it) => it.output ?? []));
});

test("Anthropic's tool runner", async () => {
  provider.play({ calls: countCalls(api, "anthropic") }, { text: "Done." });
  const offered = toolsFor("anthropic");
  await new Anthropic({ apiKey: "test", baseURL: provider.url }).beta.messages.toolRunner({
    model: "m",
    max_tokens: 100,
    messages: [{ role: "user", content: "Go." }],
    tools: offered.map(({ name, description, schema, strict, run }) =>
      betaTool({ name, description, inputSchema: schema, strict, run }),
    ),
  });
  const [first, second] = provider.requests;
  expect(first.tools.map((it) => [it.input_schema, it.strict])).toEqual(
    offered.map((it) => [it.schema, true]),
  );
  const results = second.messages.at(-1).content;
  expectTold(results.map((it) => it.content));
  expect(results.map((it) => !!it.is_error)).toEqual([false, true, true, true]);
});

describe("Mastra", () => {
  const require = createRequire(`${import.meta.dirname}/mastra/`);
  const agentWith = (tools) =>
    new (require("@mastra/core/agent").Agent)({
      id: "clerk",
      name: "Clerk",
      instructions: "Help.",
      model: createOpenAI({ apiKey: "test", baseURL: `${provider.url}/v1` }).chat("gpt-5"),
      tools,
    });

  test.each([
    ["Report", REPORT],
    ["Verdict", { kind: "pass", score: 1 }],
  ])("sends the form of %s that it reads", async (name, value) => {
    provider.play(answer("openai", api[name], value));
    const schema = api.mastraOutput(api[name].for("plain"), { target: "openai" });
    const { object } = await agentWith({}).generate("Go.", { structuredOutput: { schema } });
    const sent = provider.requests[0].response_format.json_schema.schema;
    expect(outline(sent)).toEqual(outline(api[name].schema()));
    expect(object).toStrictEqual(value);
  });

  test.each(["openai", "plain"])("runs tools in the %s form", async (target) => {
    const calls = countCalls(api, target);
    provider.play({ calls }, { text: "Done." });
    const { createTool } = require("@mastra/core/tools");
    const tools = toolsFor(target).map(({ name: id, description, parameters, strict, run }) => [
      id,
      createTool({ id, description, strict, inputSchema: parameters, execute: run }),
    ]);
    await agentWith(Object.fromEntries(tools)).generate("Go.");
    const [first, { messages }] = provider.requests;
    expect(first.tools.map(({ function: it }) => [outline(it.parameters), it.strict])).toEqual(
      toolsFor(target).map((it) => [outline(it.schema), it.strict]),
    );
    const replayed = messages.flatMap((it) => it.tool_calls ?? []);
    expect(replayed.map((it) => JSON.parse(it.function.arguments))).toEqual(
      calls.map((it) => it.args),
    );
    expectTold(messages.filter((it) => it.role === "tool").map((it) => it.content));
  });
});
