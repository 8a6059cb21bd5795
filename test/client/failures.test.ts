import { describe, expect, test } from "vitest";
import { AI_SDK_CLIENTS, ALL_CLIENTS, CLIENTS, kindOf } from "../support/clients.js";
import { api, ASKS, clients, FARE, messages, provider, TRIP, tripFor } from "./setup.js";

const failureOf = (promise) => promise.then(expect.unreachable, (error) => error);

test.each([
  ["openaiChat", "eos", "none"],
  ["selfhosted", "eos_token", "none"],
  ["openaiChat", "end", "none"],
  ["aiOpenaiChat", "eos", "none"],
  ["openaiChat", "model_length", "truncated"],
  ["aiMistral", "model_length", "truncated"],
  ["gemini", "CONTINUATION", "truncated"],
  ["gemini", "LANGUAGE", "refusal"],
  ["gemini", "ESCALATION", "refusal"],
  ["gemini", "IMAGE_SAFETY", "refusal"],
  ["anthropic", "schema_enforcement_failed", "invalid"],
  ["aiAnthropic", "schema_enforcement_failed", "invalid"],
])("%s: the stop reason %s gives the error %s", async (name, reason, kind) => {
  for (const ask of ASKS) {
    provider.play({ ...tripFor(clients[name]()), reason });
    expect(await kindOf(ask(clients[name]()))).toBe(kind);
  }
});

test.each(["anthropic", "aiAnthropic"])(
  "%s asks again without a turn that Claude voided",
  async (name) => {
    const client = clients[name]();
    const reason = "schema_enforcement_failed";
    for (const ask of ASKS) {
      provider.play({ text: "void", reason }, tripFor(client));
      expect(await ask(client, { retries: 1 })).toMatchObject({
        value: TRIP,
        attempts: 2,
        usage: { outputTokens: 10 },
      });
      expect(provider.requests[1]).toEqual(provider.requests[0]);
    }
    provider.play({ calls: [FARE], reason });
    expect(await kindOf(api.requestReply(client, { messages, tools: api.tools }))).toBe("invalid");
  },
);

describe.each(ALL_CLIENTS)("%s", (name) => {
  /** A stream that has begun, on a server that has gone quiet. */
  async function stalled(signal) {
    const client = clients[name]();
    const closed = new Promise((resolve) =>
      provider.play({ ...tripFor(client), stalled: resolve }),
    );
    const stream = api.streamStructured(client, api.Trip, { messages, signal });
    const items = stream[Symbol.asyncIterator]();
    await items.next();
    const answer = failureOf(stream.answer());
    await new Promise((resolve) => setTimeout(resolve, 30));
    return { items, answer, closed };
  }

  test("an aborted stream has the abort as its cause", async () => {
    const controller = new AbortController();
    const { answer, closed } = await stalled(controller.signal);
    controller.abort(new Error("The user left."));
    expect(await answer).toMatchObject({
      kind: "api",
      message: "The request was aborted: The user left.",
      cause: controller.signal.reason,
    });
    await closed;
  }, 10_000);

  test("leaving a stalled stream closes the connection", async () => {
    const { items, answer, closed } = await stalled();
    expect(await items.return()).toMatchObject({ done: true });
    expect((await answer).message).toContain("left before its end");
    await closed;
  }, 10_000);

  test("a schema that is too complex names the way out", async () => {
    const refusal = (message) => ({
      status: 400,
      body: {
        type: "error",
        object: "error",
        message,
        param: null,
        code: null,
        error: { type: "invalid_request_error", message },
      },
    });
    for (const [message, isNamed] of [
      ["Schema is too complex for compilation.", true],
      ["The compiled grammar is too large, which would cause performance issues.", true],
      ["The specified schema produces a constraint that has too many states for serving.", true],
      ["Invalid schema: 12 levels of nesting exceeds limit of 10.", true],
      ["Too many requests.", false],
    ]) {
      for (const ask of ASKS) {
        provider.play(refusal(message));
        const error = await failureOf(ask(clients[name]()));
        expect([error.kind, error.message.includes('mode: "json"')], message).toEqual([
          "api",
          isNamed,
        ]);
      }
    }
  });

  test("a failure has its reply, usage and attempts, and onAttempt sees each", async () => {
    for (const ask of ASKS) {
      const seen = [];
      provider.play({ text: "No." }, { text: "Cut", stop: "length" });
      const error = await failureOf(
        ask(clients[name](), { retries: 3, onAttempt: (it) => seen.push(it) }),
      );
      expect(error).toMatchObject({
        kind: "truncated",
        attempts: 2,
        reply: { stop: "length" },
        usage: { inputTokens: 20, outputTokens: 10, cachedTokens: 12 },
      });
      expect(seen.map((it) => [it.attempt, it.error.kind, it.usage.inputTokens])).toEqual([
        [1, "no-json", 10],
        [2, "truncated", 10],
      ]);
    }
  });
});

test("a request that fails after a bad answer keeps that answer and its cost", async () => {
  provider.play({ text: "No." }, { status: 500 });
  await expect(ASKS[0](clients.openaiChat(), { retries: 1 })).rejects.toMatchObject({
    kind: "api",
    attempts: 2,
    reply: { message: { content: "No." } },
    usage: { inputTokens: 10 },
  });
  provider.play({ text: "Cut", stop: "length" });
  await expect(api.requestReply(clients.openaiChat(), { messages })).rejects.toMatchObject({
    attempts: 1,
    usage: { outputTokens: 5 },
  });
});

test.each(AI_SDK_CLIENTS)("%s keeps the message of an error under the status 200", async (name) => {
  provider.play({ body: { error: { code: 502, message: "Upstream is down." } } });
  await expect(ASKS[0](clients[name]())).rejects.toThrow("Upstream is down.");
});

test("gemini says that its SDK has dropped such a message", async () => {
  provider.play({ body: { error: { code: 502, message: "Upstream is down." } } });
  await expect(ASKS[0](clients.gemini())).rejects.toThrow(/empty.*streamed/);
});

test.each(CLIENTS)("%s shows a batch's line that is given in place of its response", (name) => {
  const line = { custom_id: "a", result: { type: "expired" } };
  expect(() => api.readAnswer(clients[name](), api.Trip, line)).toThrow(/response has no.*expired/);
});

test("a request that is aborted before it is sent is no attempt", async () => {
  const seen = [];
  const options = { signal: AbortSignal.abort(), onAttempt: (it) => seen.push(it) };
  for (const ask of ASKS)
    expect(await failureOf(ask(clients.openaiChat(), options))).toMatchObject({
      kind: "api",
      attempts: 0,
    });
  expect(seen).toEqual([]);
});

test.each(CLIENTS)("%s keeps the message of an error under the status 200", async (name) => {
  // Google's SDK drops the error from a reply that is not streamed.
  for (const ask of name === "gemini" ? ASKS.slice(1) : ASKS) {
    provider.play({ body: { error: { code: 502, message: "Upstream is down." } } });
    await expect(ask(clients[name]())).rejects.toMatchObject({
      kind: "api",
      message: expect.stringContaining("Upstream is down."),
    });
  }
});

test.each([
  ["selfhosted", "reasoning_content"],
  ["openaiChat", "reasoning"],
])("%s says when the answer is only in %s", async (name, key) => {
  for (const ask of ASKS) {
    provider.play({ fields: { [key]: tripFor(clients[name]()).text } });
    await expect(ask(clients[name](), { retries: 1 })).rejects.toThrow(
      /as reasoning.*reasoning parser/,
    );
  }
});

test.each([
  ['<tool_call>\n{"name": "fare", "arguments": {}}\n</tool_call>', true],
  ["Let me look.\n<tool_call><function=fare></function></tool_call>", true],
  ['[TOOL_CALLS]fare{"city": "Oslo"}', true],
  ['```json\n{"name": "fare", "parameters": {"city": "Oslo"}}\n```', true],
  ["Qwen writes calls in a `<tool_call>` tag.", false],
  ["<think>No <tool_call> is needed.</think>It is 40 euros.", false],
  ['{"name": "fare"}', false],
])("the text %j is a call that the server missed: %s", async (text, isCall) => {
  provider.play({ text }, { text });
  const reply = api.requestReply(clients.selfhosted(), { messages, tools: api.tools });
  if (isCall) await expect(reply).rejects.toThrow(/came as text.*--tool-call-parser/);
  else expect((await reply).message.content).toBe(text);
  expect((await api.requestReply(clients.selfhosted(), { messages })).message.content).toBe(text);
});
