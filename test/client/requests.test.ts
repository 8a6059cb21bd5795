// What a request can hold, and its two halves.
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { ALL_CLIENTS, CLIENTS, kindOf } from "../support/clients.js";
import { api, ASKS, clients, made, messages, provider, sent, TRIP, tripFor } from "./setup.js";

const withParts = (...content) => ({ messages: [{ role: "user", content }] });
const IMAGE = { type: "file", mediaType: "image/png", data: new TextEncoder().encode("picture!!") };

test.each(ALL_CLIENTS)("%s sends portable parts, and refuses foreign ones", async (name) => {
  const client = clients[name]();
  provider.play(tripFor(client));
  await ASKS[0](client, withParts({ type: "text", text: "See." }, IMAGE));
  for (const part of ["See.", "image/png", btoa("picture!!")]) expect(sent()).toContain(part);
  const foreign =
    name === "gemini" ? { type: "image_url", image_url: { url: "x" } } : { inlineData: {} };
  for (const part of [foreign, { type: "image", image: "x" }, { ...IMAGE, data: "a.png" }])
    expect(await kindOf(ASKS[0](client, withParts(part)))).toBe("config");
  expect(provider.requests).toHaveLength(1);
});

test.each(CLIENTS)(
  "%s takes parameters for one request, and splits it for a batch",
  async (name) => {
    const client = clients[name]({ temperature: 0.25 });
    const options = { messages, parameters: { temperature: 0.75 } };
    provider.play(tripFor(client), tripFor(client));
    const { reply } = await ASKS[0](client, options);
    await ASKS[0](client);
    expect([0, 1].map((i) => /"temperature":([\d.]+)/.exec(sent(i))[1])).toEqual(["0.75", "0.25"]);
    expect(await kindOf(ASKS[0](client, { parameters: { tools: [] } }))).toBe("config");

    const body = JSON.parse(JSON.stringify(api.requestBody(client, api.Trip, options)));
    const { url: _, ...request } = provider.requests[0];
    if (name === "gemini") expect(body.config).toEqual(request.generationConfig);
    else expect(body).toEqual(request);
    expect(api.readAnswer(client, api.Trip, JSON.parse(JSON.stringify(reply.raw))).value).toEqual(
      TRIP,
    );
    expect(() => api.readAnswer(client, api.Trip, {})).toThrow(
      expect.objectContaining({ kind: "api" }),
    );
  },
);

test("a system prompt can be marked for the cache, where the API has such marks", async () => {
  const system = [{ type: "text", text: "Long.", cache_control: { type: "ephemeral" } }];
  provider.play(tripFor(clients.anthropic()));
  await ASKS[0](clients.anthropic(), { system });
  expect(provider.requests[0].system).toEqual(system);
  provider.play(tripFor(clients.openaiChat()));
  await ASKS[0](clients.openaiChat(), { system });
  expect(provider.requests[0].messages[0].content).toEqual(system);
  expect(await kindOf(ASKS[0](clients.gemini(), { system }))).toBe("config");
});

test("a service that only asks OpenAI for a value bundles no other provider, loop or adapter", () => {
  made.write({
    "one.ts": 'export { openaiChat, requestStructured } from "./generated/client/index.js";',
  });
  const { metafile, outputFiles } = buildSync({
    entryPoints: [made.path("one.ts")],
    bundle: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  const { inputs } = Object.values(metafile.outputs)[0];
  const used = Object.keys(inputs).filter((it) => inputs[it].bytesInOutput);
  expect(used.filter((it) => /openai-chat/.test(it))).toHaveLength(1);
  const unwanted =
    /\/(?:frameworks\/|(?:anthropic|gemini|selfhosted|ai-sdk|openai-responses|run-tools|batch)\.ts)/;
  expect(used.filter((it) => unwanted.test(it))).toEqual([]);
  expect(outputFiles[0].text).not.toMatch(/forServers|ANTHROPIC_|GEMINI_|RESPONSES_/);
});

test("a plain tool goes through the AI SDK as OpenAI takes it", async () => {
  const schema = { type: "object", properties: { a: { type: "string", pattern: "^\\p{L}$" } } };
  const tools = { tools: [api.fare], definitions: () => [{ name: "fare", schema, strict: false }] };
  provider.play({ text: "Done." });
  await api.requestReply(clients.aiOpenaiChat(), { messages, tools });
  expect(provider.requests[0].tools[0].function.parameters.properties.a).toEqual({
    type: "string",
    description: "(matching /^\\p{L}$/)",
  });
});
