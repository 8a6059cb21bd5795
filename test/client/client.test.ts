import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLIENTS, clientsOf, kindOf } from "../support/clients.js";
import { project, STRICTEST, TARGETS } from "../support/project.js";
import { startProvider } from "../support/provider.js";

const made = project(
  {
    "src/types.ts": `/** A trip. @structured */
      export interface Trip { title: string; /** @minimum 1 */ days?: number; /** @format uri */ link?: string; costs: Record<string, number> }
      /** @structured @targets plain */ export interface Unbuilt { a: 1 }`,
    "all.ts": 'export * from "./generated/index.js"; export * from "./generated/client/index.js";',
  },
  { packages: true },
);
const TRIP = { title: "A week by the sea", costs: { train: 40 } };
const messages = [{ role: "user", content: "Plan a trip." }];
let api, provider, clients;

beforeAll(async () => {
  await made.generate({ targets: TARGETS, client: true });
  api = made.load("all.ts");
  provider = await startProvider();
  clients = clientsOf(api, provider.url);
});
afterAll(() => provider.close());

const sent = (index = 0) => JSON.stringify(provider.requests[index]);

describe.each(CLIENTS)("%s", (name) => {
  const client = (options) => clients[name](options);
  const good = (changes) =>
    JSON.stringify({ ...api.Trip.for(client().target).toValue(TRIP), ...changes });
  const ask = (options) => api.requestAnswer(client(), api.Trip, { messages, ...options });
  const stream = (options) => api.streamStructured(client(), api.Trip, { messages, ...options });

  test("asks in its own form, and returns the typed value", async () => {
    provider.play({ text: good(), aside: good({ title: "draft" }) });
    expect(
      await api.requestStructured(client({ temperature: 0.25 }), api.Trip, {
        messages,
        system: "Be brief.",
      }),
    ).toStrictEqual(TRIP);
    expect(sent()).toContain(JSON.stringify(api.Trip.for(client().target).schema()));
    for (const part of ["Be brief.", "Plan a trip.", '"temperature":0.25'])
      expect(sent()).toContain(part);
  });

  test("streams partials, then the value", async () => {
    provider.play({ text: good(), aside: good({ title: "draft" }) });
    const partials = stream();
    const titles = [];
    let last;
    for await (last of partials) titles.push(partials.snapshot().title);
    expect(last).toStrictEqual(TRIP);
    expect(new Set(titles).size).toBeGreaterThan(2);
    expect(titles.filter((it) => !TRIP.title.startsWith(it ?? ""))).toEqual([]);
    expect(await partials.answer()).toMatchObject({
      value: TRIP,
      usage: { inputTokens: 10, outputTokens: 5 },
    });
  });

  test.each([
    [{ stop: "length" }, "truncated"],
    [{ stop: "refusal" }, "refusal"],
    [{ stop: "filter" }, "refusal"],
    [{ stop: "odd" }, "api"],
    [{ status: 500 }, "api"],
  ])("a valid answer with %j is a %s error, and is not retried", async (turn, kind) => {
    for (const run of [ask, (options) => stream(options).answer()]) {
      provider.play({ text: good(), ...turn }, { text: good() });
      await expect(run({ retries: 1 })).rejects.toMatchObject({ kind, cause: expect.anything() });
      expect(provider.requests).toHaveLength(1);
    }
  });

  test("a stream that ends without a stop reason is an api error", async () => {
    provider.play({ text: good(), dropped: true });
    expect(await kindOf(stream().answer())).toBe("api");
  });

  test("retries with feedback only when asked, and sums the usage", async () => {
    provider.play({ text: good({ days: 0 }) }, { text: good() });
    expect(await kindOf(ask())).toBe("invalid");
    for (const run of [ask, (options) => stream(options).answer()]) {
      provider.play({ text: good({ days: 0 }) }, { text: "" }, { text: good({ days: "7" }) });
      expect(await run({ retries: 2 })).toMatchObject({
        value: { days: 7 },
        attempts: 3,
        repairs: [{ kind: "quoted-number", path: ["days"] }],
        usage: { inputTokens: 30, outputTokens: 15 },
      });
      expect(sent(1)).toContain("days: expected a number (at least 1), received 0");
    }
    expect(messages).toHaveLength(1);
  });

  test("a model for one request leaves the client alone, and a blank one is ignored", async () => {
    const shared = client();
    provider.play(...Array.from({ length: 3 }, () => ({ text: good() })));
    for (const model of ["other", undefined, " "])
      await api.requestStructured(shared, api.Trip, { messages, model });
    expect(provider.requests.map((it) => it.model ?? /models\/(\w+)/.exec(it.url)[1])).toEqual([
      "other",
      "own",
      "own",
    ]);
  });

  test("an aborted request is an api error", async () => {
    const controller = new AbortController();
    provider.play({ instead: () => controller.abort() });
    expect(await kindOf(ask({ signal: controller.signal }))).toBe("api");
  });

  test("what cannot be honoured is a config error, and nothing is sent", async () => {
    provider.play();
    const options = [
      { temperature: 1 },
      { retries: -1 },
      { messages: [] },
      { messages: [{ role: "system", content: "x" }] },
      { toolConstraint: "loose" },
      { tools: [] },
    ];
    for (const it of options) expect(await kindOf(ask(it))).toBe("config");
    expect(await kindOf(api.requestStructured(client(), api.Unbuilt, { messages }))).toBe("config");
    for (const it of [{ tools: [] }, { model: " " }])
      expect(() => client(it)).toThrow(expect.objectContaining({ kind: "config" }));
    expect(provider.requests).toEqual([]);
  });
});

test.each(["openaiChat", "openaiResponses", "anthropic", "gemini", "selfhosted"])(
  "the server refuses %s a schema that is not in its form",
  async (name) => {
    const schema =
      name === "selfhosted"
        ? { $ref: "#/$defs/gone" }
        : { type: "object", properties: { a: { type: "string", minLength: 1 } } };
    provider.play({ text: "{}" });
    const reply = api.requestReply(clients[name](), {
      messages,
      responseFormat: api.responseFormat({ name: "raw", schema }),
    });
    await expect(reply).rejects.toMatchObject({ kind: "api", cause: { status: 400 } });
  },
);

test("a response format is strict by default, from a type or from parts", () => {
  expect(api.responseFormat(api.Trip)).toEqual({
    name: "Trip",
    description: "A trip.",
    schema: api.Trip.schema(),
    strict: true,
  });
  expect(api.responseFormat({ name: "a", schema: {}, strict: false }).strict).toBe(false);
  expect(() => api.responseFormat({ name: "a b", schema: {} })).toThrow(
    expect.objectContaining({ kind: "config" }),
  );
});

test("each provider's own impossibilities are config errors", async () => {
  const ask = (client, options) =>
    kindOf(api.requestStructured(client, api.Trip, { messages, ...options }));
  provider.play();
  expect(await ask(clients.anthropic(), { strict: false })).toBe("config");
  expect(await ask(clients.gemini(), { strict: false })).toBe("config");
  expect(
    await ask(clients.anthropic(), {
      messages: [...messages, { role: "assistant", content: "{" }],
    }),
  ).toBe("config");
  expect(() => clients.forcedTool({ thinking: { type: "enabled" } })).toThrow(/thinking/);
  expect(provider.requests).toEqual([]);
});

test("parameters beside the format are kept", async () => {
  provider.play();
  await kindOf(
    api.requestStructured(clients.anthropic({ output_config: { effort: "low" } }), api.Trip, {
      messages,
    }),
  );
  await kindOf(
    api.requestStructured(clients.openaiResponses({ text: { verbosity: "low" } }), api.Trip, {
      messages,
    }),
  );
  expect(provider.requests).toMatchObject([
    { output_config: { effort: "low", format: {} } },
    { text: { verbosity: "low", format: {} } },
  ]);
});

test("selfhosted puts the type in the prompt, and takes other dialects", async () => {
  const schema = api.Trip.for("selfhosted").schema();
  provider.play();
  await kindOf(api.requestStructured(clients.selfhosted(), api.Trip, { messages }));
  await kindOf(
    api.requestStructured(
      clients.selfhosted({ dialect: (format) => ({ json_schema: format.schema }) }),
      api.Trip,
      { messages },
    ),
  );
  const [common, custom] = provider.requests;
  expect(common).toMatchObject({
    structured_outputs: { json: schema },
    response_format: { json_schema: { schema } },
  });
  expect(common.messages[0]).toEqual({
    role: "system",
    content: `Answer with JSON alone, of this type:\n${api.Trip.for("selfhosted").prompt()}`,
  });
  expect([custom.json_schema, custom.response_format, custom.dialect]).toEqual([
    schema,
    undefined,
    undefined,
  ]);
});

test("an output type is not itself a response format", async () => {
  expect(
    await kindOf(api.requestReply(clients.openaiChat(), { messages, responseFormat: api.Trip })),
  ).toBe("config");
});

test("a reply in content parts is read without its reasoning", async () => {
  provider.play({
    text: [
      { type: "thinking", text: "{" },
      { type: "text", text: JSON.stringify(TRIP) },
    ],
  });
  expect(await api.requestStructured(clients.selfhosted(), api.Trip, { messages })).toEqual(TRIP);
});

test("a fake client is a target and one function", async () => {
  const fake = {
    target: "plain",
    complete: async () => ({
      stop: "done",
      message: { role: "assistant", content: JSON.stringify(TRIP) },
    }),
  };
  expect(await api.requestStructured(fake, api.Trip, { messages })).toEqual(TRIP);
  expect(await kindOf(api.streamStructured(fake, api.Trip, { messages }).answer())).toBe("config");
});

test("leaving a stream early closes the source", async () => {
  let isClosed = false;
  async function* stream() {
    try {
      for (;;) yield '{"title": "';
    } finally {
      isClosed = true;
    }
  }
  const partials = api.streamStructured({ target: "plain", stream }, api.Trip, { messages });
  for await (const partial of partials) if (partial) break;
  expect([isClosed, await kindOf(partials.answer())]).toEqual([true, "config"]);
});

test.each(["typescript", "typescript5"])(
  "the client compiles under %s, and takes the real SDKs with no cast",
  (compiler) => {
    expect(made.typeErrors(compiler)).toBe("");
    made.write({
      "use.ts": `import Anthropic from "@anthropic-ai/sdk";
      import { GoogleGenAI } from "@google/genai";
      import OpenAI from "openai";
      import { mistral } from "@ai-sdk/mistral";
      import { openai } from "@ai-sdk/openai";
      import * as api from "./all.js";
      const model = { model: "m" };
      const clients = [api.openaiChat(new OpenAI(), model), api.openaiResponses(new OpenAI(), model), api.selfhosted(new OpenAI(), model),
        api.anthropic(new Anthropic(), model), api.gemini(new GoogleGenAI({}), model),
        api.aiSdk(openai("m"), { target: "openai", temperature: 1 }), api.aiSdk(mistral("m"), { mode: "json" })];
      // @ts-expect-error no form is named
      api.aiSdk(mistral("m"), {});
      export const trip: api.Trip = await api.requestStructured(clients[0]!, api.Trip, { messages: [], signal: AbortSignal.timeout(1) });
      // @ts-expect-error the wrong SDK
      api.anthropic(new OpenAI(), model);`,
    });
    expect(
      made.typeErrors(
        compiler,
        { ...STRICTEST, types: ["node"], lib: ["es2023", "dom"], skipLibCheck: true },
        ["use.ts"],
      ),
    ).toBe("");
  },
);
