import { expect, test } from "vitest";
import { ALL_CLIENTS, kindOf } from "../support/clients.js";
import { api, clients, FARE, messages, provider, sent, TRIP, tripFor } from "./setup.js";

test.each(ALL_CLIENTS)("%s runs tools to a typed answer, streamed or not", async (name) => {
  const client = clients[name]();
  const options = { messages, tools: api.tools, output: api.Trip };
  provider.play({ calls: [FARE, FARE] }, { text: "It is 40." }, tripFor(client));
  expect(await api.runTools(client, options)).toMatchObject({
    value: TRIP,
    attempts: 3,
    usage: { outputTokens: 15 },
  });

  provider.play({ calls: [FARE] }, tripFor(client));
  const run = api.streamTools(client, options);
  const types = new Set();
  for await (const event of run) types.add(event.type);
  expect([...types]).toEqual(["call", "result", "partial"]);
  expect((await run.answer()).value).toEqual(TRIP);
  expect(sent(1)).toContain("euros");
  if (/anthropic|gemini/i.test(name)) expect(sent(1)).toContain("signed");
});

test("under a grammar the loop ends by a tool of its own", async () => {
  const call = (name) => ({ text: JSON.stringify({ name, arguments: {} }) });
  provider.play(call("today"), call("ready_to_answer"), { text: "The 2nd." });
  const options = { messages, tools: api.tools, toolConstraint: "grammar" };
  expect((await api.runTools(clients.selfhosted(), options)).text).toBe("The 2nd.");
});

test("maxTurns is a limit, with the cost so far", async () => {
  provider.play({ calls: [FARE] }, { calls: [FARE] });
  const run = api.runTools(clients.openaiChat(), { messages, tools: api.tools, maxTurns: 2 });
  await expect(run).rejects.toMatchObject({
    kind: "limit",
    attempts: 2,
    usage: { inputTokens: 20 },
  });
});

test("calls run concurrently, and the signal stops a loop whose tools hang", async () => {
  const controller = new AbortController();
  let started = 0;
  const run = () => new Promise(() => ++started === 2 && controller.abort());
  const tools = api.toolbox([api.tool({ parameters: api.fare.parameters, run })]);
  provider.play({ calls: [FARE, FARE] });
  const options = { messages, tools, signal: controller.signal };
  expect([await kindOf(api.runTools(clients.openaiChat(), options)), started]).toEqual(["api", 2]);
});
