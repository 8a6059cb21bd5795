// How the format reaches the model.
import { describe, expect, test } from "vitest";
import { AI_SDK_CLIENTS, ALL_CLIENTS, kindOf } from "../support/clients.js";
import { api, ASKS, clients, messages, provider, sent, TRIP, tripFor } from "./setup.js";

const JSON_MODE = /json_object|application\/json/;
const quoted = (text) => JSON.stringify(text).slice(1, -1);

describe.each(ALL_CLIENTS)("%s", (name) => {
  test.each(["json", "prompt"])(
    "the mode %s shows the plain form, and sends no schema",
    async (mode) => {
      const hasJsonMode = mode === "json" && !/anthropic|forcedTool/i.test(name);
      for (const ask of ASKS) {
        provider.play({ text: "{}" }, { text: JSON.stringify(TRIP) });
        const answer = await ask(clients[name]({ mode }), { system: "Be brief.", retries: 1 });
        expect(answer.value).toEqual(TRIP);
        for (const part of ["Be brief.", quoted(api.Trip.for("plain").prompt())])
          expect(sent(1)).toContain(part);
        expect(sent()).not.toMatch(/"properties"|"mode"/);
        expect(JSON_MODE.test(sent())).toBe(hasJsonMode);
      }
    },
  );

  test("a request's mode wins, and needs no target built", async () => {
    const client = clients[name]({ mode: "prompt" });
    provider.play({ text: '{"a": 1}' }, tripFor(client));
    const options = { messages, mode: "json" };
    expect(await api.requestStructured(clients[name](), api.Unbuilt, options)).toEqual({ a: 1 });
    expect((await ASKS[0](client, { mode: "schema" })).value).toEqual(TRIP);
    expect(sent(1)).toContain('"properties"');
  });
});

test("JSON mode is left off where it would rule out the answer", async () => {
  const client = clients.openaiChat({ mode: "json" });
  provider.play({ text: '["Ada"]' }, { text: '{"kind": "dot"}' });
  expect(await api.requestStructured(client, api.Names, { messages })).toEqual(["Ada"]);
  await api.requestStructured(client, api.Shape, { messages });
  expect([sent(0), sent(1)].map((it) => JSON_MODE.test(it))).toEqual([false, true]);
});

test("a mode that is unknown, or at odds with strict, is a config error", async () => {
  expect(() => clients.openaiChat({ mode: "loose" })).toThrow(/mode must be/);
  for (const options of [{ mode: "loose" }, { mode: "json", strict: true }])
    expect(await kindOf(ASKS[0](clients.openaiChat(), options))).toBe("config");
});

test("target picks another form", async () => {
  const client = clients.selfhosted({ target: "anthropic" });
  provider.play(tripFor({ target: "anthropic" }));
  expect((await ASKS[0](client)).value).toEqual(TRIP);
  expect(provider.requests[0].response_format.json_schema.schema).toEqual(
    api.Trip.for("anthropic").schema(),
  );
  expect(provider.requests[0]).not.toHaveProperty("target");
  expect(ALL_CLIENTS.map((name) => clients[name]({ target: "gemini" }).target)).toEqual(
    ALL_CLIENTS.map(() => "gemini"),
  );
});

test("a forced tool has no strict flag", async () => {
  provider.play(tripFor(clients.forcedTool()));
  await ASKS[0](clients.forcedTool());
  expect(Object.keys(provider.requests[0].tools[0])).toEqual([
    "name",
    "description",
    "input_schema",
  ]);
});

test.each([10_000, 32_000])(
  "the default max_tokens leaves room after %i of thinking",
  async (budget_tokens) => {
    const client = clients.anthropic({ thinking: { type: "enabled", budget_tokens } });
    provider.play(tripFor(client));
    expect((await ASKS[0](client)).value).toEqual(TRIP);
    expect(provider.requests[0].max_tokens).toBe(budget_tokens + 8192);
  },
);

describe.each(AI_SDK_CLIENTS)("%s", (name) => {
  test("has the schema enforced, and leaves reasoning and commentary out", async () => {
    const client = clients[name]({ maxOutputTokens: 777 });
    for (const ask of ASKS) {
      provider.play({ ...tripFor(client), aside: '{"title": "draft"}' });
      expect(await ask(client)).toMatchObject({
        value: TRIP,
        usage: { inputTokens: 10, outputTokens: 5 },
      });
      const { response_format: chat, text, output_config: claude } = provider.requests[0];
      const format = chat?.json_schema ?? text?.format ?? { strict: true, ...claude.format };
      expect(format).toMatchObject({ strict: true, schema: api.Trip.for(client.target).schema() });
      expect(sent()).toContain("777");
    }
  });

  test("streams partials", async () => {
    provider.play({ ...tripFor(clients[name]()), aside: '{"title": "draft"}' });
    const titles = new Set();
    for await (const it of api.streamStructured(clients[name](), api.Trip, { messages }))
      titles.add(it.title ?? "");
    expect(titles.size).toBeGreaterThan(4);
    expect([...titles].filter((it) => !TRIP.title.startsWith(it))).toEqual([]);
  });

  test.each([
    [{ stop: "length" }, "truncated"],
    [{ stop: "odd" }, "api"],
    [{ status: 500 }, "api"],
    ...(name === "aiMistral" ? [] : [[{ stop: "refusal" }, "refusal"]]),
  ])("a valid answer with %j is a %s error", async (turn, kind) => {
    for (const ask of ASKS) {
      provider.play({ ...tripFor(clients[name]()), ...turn });
      expect(await kindOf(ask(clients[name]()))).toBe(kind);
    }
  });

  test("a stream that ends without a stop reason is an api error", async () => {
    provider.play({ ...tripFor(clients[name]()), dropped: true });
    expect(await kindOf(ASKS[1](clients[name]()))).toBe("api");
  });

  test("refuses what it cannot honour", async () => {
    provider.play();
    for (const options of [{ model: "other" }, { strict: false }])
      expect(await kindOf(ASKS[0](clients[name](), options))).toBe("config");
    expect(() => clients[name]({ target: undefined })).toThrow(/needs the target/);
    expect(() => api.aiSdk("openai/gpt", { target: "openai" })).toThrow(/model object/);
    expect(provider.requests).toEqual([]);
  });
});
