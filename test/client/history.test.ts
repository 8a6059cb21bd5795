// The loopback server answers 400 to a history that the provider would refuse.
import { describe, expect, test } from "vitest";
import { ALL_CLIENTS } from "../support/clients.js";
import { api, clients, FARE, messages, provider, sent, TRIP, tripFor } from "./setup.js";

async function afterTurn(client, turn, options) {
  provider.play(turn);
  const reply = await api.requestReply(client, { messages, tools: api.tools, ...options });
  const results = await Promise.all(reply.toolCalls.map(api.tools.dispatch));
  return [...(options?.messages ?? messages), reply.message, ...results];
}

const goOn = (client, history, options) =>
  afterTurn(client, { text: "Done." }, { messages: history, ...options });

describe.each(ALL_CLIENTS)("%s", (name) => {
  test("a typed answer can follow a tool loop", async () => {
    const client = clients[name]();
    const history = await afterTurn(client, { calls: [FARE, FARE] });
    provider.play(tripFor(client));
    expect(await api.requestStructured(client, api.Trip, { messages: history })).toEqual(TRIP);
    expect(sent()).toContain("euros");
  });

  test.each(['{"city": "Os', "[]", "null", "", "Oslo"])(
    "feedback on the arguments %j reaches the model",
    async (text) => {
      const call = { id: "a", name: "fare", arguments: text };
      const turn = { role: "assistant", content: "", toolCalls: [call] };
      await goOn(clients[name](), [...messages, turn, await api.tools.dispatch(call)]);
      expect(sent()).toContain("Answer again");
    },
  );

  test("an empty turn can be followed up", async () => {
    const client = clients[name]();
    await goOn(client, [...(await afterTurn(client, { text: "" })), ...messages]);
    expect(sent()).toContain("(no answer)");
  });
});

test.each(["openaiChat", "openaiResponses", "selfhosted", "aiOpenaiChat", "aiMistral"])(
  "%s sends the model's own broken arguments back as JSON",
  async (name) => {
    const calls = ['{"city": "Os', "{city: 'Bergen',}"].map((text) => ({ name: "fare", text }));
    const history = await afterTurn(clients[name](), { calls });
    await goOn(clients[name](), history);
    expect(history.slice(2).map((it) => it.error?.kind)).toEqual(["truncated", undefined]);
    expect(sent()).toContain(`"arguments":${JSON.stringify('{"city":"Bergen"}')}`);
  },
);

test("null is no arguments", async () => {
  const calls = ["today", "fare"].map((name) => ({ name, text: " null" }));
  const [, , today, fare] = await afterTurn(clients.openaiChat(), { calls });
  expect([today.value, fare.error.issues[0].path]).toEqual([2, ["city"]]);
});

test.each(["anthropic", "aiAnthropic"])(
  "%s keeps Claude's thinking until something before it changes",
  async (name) => {
    const client = clients[name]();
    const first = await afterTurn(client, { calls: [FARE], aside: "one" });
    const second = await afterTurn(client, { calls: [FARE], aside: "two" }, { messages: first });
    const kept = async (history, options) => {
      await goOn(client, history, options);
      return sent().match(/(?<="thinking":")\w+/g) ?? [];
    };
    expect(await kept(JSON.parse(JSON.stringify(second)))).toEqual(["one", "two"]);
    expect(await kept(second, { system: "New." })).toEqual([]);
    expect(await kept(second, { tools: api.toolbox([api.fare]) })).toEqual([]);
    expect(await kept(second.with(2, { ...second[2], content: "Cut." }))).toEqual(["one"]);
  },
);

test.each(["openaiChat", "selfhosted"])("%s sends a turn back with its reasoning", async (name) => {
  const fields = {
    reasoning_content: "First the fare.",
    reasoning: "Then the rest.",
    reasoning_details: [{ type: "reasoning.encrypted", data: "x" }],
  };
  const callFields = { extra_content: { google: { thought_signature: "signed" } } };
  const client = clients[name]();
  await goOn(client, await afterTurn(client, { calls: [FARE], fields, callFields }));
  expect(provider.requests[0].messages[1]).toMatchObject({ ...fields, tool_calls: [callFields] });
});

test.each(["openaiChat", "aiOpenaiChat"])(
  "%s can go on from Gemini's calls, which have no ids",
  async (name) => {
    await goOn(clients[name](), await afterTurn(clients.gemini(), { calls: [FARE, FARE] }));
    expect(new Set(provider.requests[0].messages.slice(2).map((it) => it.tool_call_id)).size).toBe(
      2,
    );
  },
);

test("Gemini gets its documented placeholder for a call that it did not sign", async () => {
  await goOn(clients.gemini(), await afterTurn(clients.openaiChat(), { calls: [FARE] }));
  expect(provider.requests[0].contents[1].parts[0].thoughtSignature).toBe(
    "skip_thought_signature_validator",
  );
});

test("a typed answer can follow calls that were made under a grammar", async () => {
  const client = clients.selfhosted();
  const turn = { text: '{"name": "today", "arguments": {}}' };
  const history = await afterTurn(client, turn, { toolConstraint: "grammar" });
  provider.play(tripFor(client));
  expect(await api.requestStructured(client, api.Trip, { messages: history })).toEqual(TRIP);
});

test.each(ALL_CLIENTS)("%s can go on from calls that were made under a grammar", async (name) => {
  const turn = { text: '{"name": "today", "arguments": {}}' };
  const history = await afterTurn(clients.selfhosted(), turn, { toolConstraint: "grammar" });
  await goOn(clients[name](), history);
  expect(sent()).toContain("Result of today");
});

test("results that open a history stay results, for calls that the provider has stored", async () => {
  const [, , result] = await afterTurn(clients.openaiResponses(), { calls: [FARE] });
  await goOn(clients.openaiResponses(), [result], { parameters: { previous_response_id: "r" } });
  expect(provider.requests[0].input).toMatchObject([{ call_id: "call_0" }]);
});

describe.each(ALL_CLIENTS.filter((it) => it !== "gemini"))("%s", (name) => {
  test.each(["", "functions.fare:0", "twice", "x".repeat(41)])(
    "pairs each result with its call, where another server gave all the id %j",
    async (id) => {
      const toolCalls = ["Oslo", "Rome"].map((city) => ({ id, name: "fare", arguments: { city } }));
      const results = await Promise.all(toolCalls.toReversed().map(api.tools.dispatch));
      const turn = { role: "assistant", content: "\n\n", toolCalls };
      await goOn(clients[name](), [...messages, turn, ...results]);
      const ids = sent().match(/(?<="(?:id|call_id|tool_call_id|tool_use_id)":")[^"]*/g);
      const [oslo, rome] = ids;
      expect(ids).toEqual([oslo, rome, rome, oslo]);
      expect(oslo).not.toBe(rome);
      for (const it of ids) expect(it).toMatch(/^[\w-]{1,40}$/);
    },
  );
});

test.each(ALL_CLIENTS)("%s sends a result as the caller has redacted it", async (name) => {
  const history = await afterTurn(clients[name](), { calls: [FARE] });
  await goOn(clients[name](), history.with(2, { ...history[2], content: "Hidden." }));
  expect(sent()).toContain("Hidden.");
  expect(sent()).not.toContain("euros");
});

describe("a provider of the AI SDK that drops calls from a request without tools", () => {
  async function answerOf(providerName) {
    const history = await afterTurn(clients.openaiChat(), { calls: [FARE] });
    const model = {
      specificationVersion: "v3",
      provider: providerName,
      modelId: "m",
      supportedUrls: {},
      async doGenerate({ prompt }) {
        const parts = prompt.flatMap((it) => it.content);
        const drops = parts.some((it) => it.type !== "text");
        return {
          content: [{ type: "text", text: parts.map((it) => it.text).join("\n") }],
          finishReason: { unified: "stop" },
          warnings: drops ? [{ type: "unsupported", feature: "toolContent" }] : [],
        };
      },
    };
    return api.requestReply(api.aiSdk(model, { mode: "json" }), { messages: history });
  }

  test("is told of them in words, if it is Bedrock's", async () => {
    expect((await answerOf("amazon-bedrock")).message.content).toMatch(/fare.*Oslo[^]*euros/);
  });

  test("is otherwise an error", async () => {
    await expect(answerOf("another")).rejects.toMatchObject({ kind: "config" });
  });
});
