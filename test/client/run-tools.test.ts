import { setImmediate } from "node:timers/promises";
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

const faresBy = (run) => api.toolbox([api.tool({ parameters: api.fare.parameters, run })]);

test("a tool's exception is thrown once the other calls have ended", async () => {
  const [failure, ended] = [new Error("secret"), []];
  const tools = faresBy(async ({ city }) => {
    if (city === "Oslo") throw failure;
    await setImmediate();
    ended.push(city);
  });
  provider.play({ calls: [FARE, { name: "fare", args: { city: "Rome" } }] });
  await expect(api.runTools(clients.openaiChat(), { messages, tools })).rejects.toBe(failure);
  expect([ended, provider.requests.length]).toEqual([["Rome"], 1]);
});

test("a result past the limit has the cost so far", async () => {
  provider.play({ calls: [FARE] });
  const run = api.runTools(clients.openaiChat(), {
    messages,
    tools: faresBy(() => "x".repeat(1e6 + 1)),
  });
  await expect(run).rejects.toMatchObject({
    kind: "limit",
    attempts: 1,
    usage: { inputTokens: 10 },
  });
});

test("a wrong final answer gets its feedback, and the last partial is the value", async () => {
  const client = clients.openaiChat();
  provider.play({ text: '{"title": [], "costs": []}' }, tripFor(client));
  const run = api.streamTools(client, { messages, tools: api.tools, output: api.Trip });
  let last;
  for await (last of run);
  expect(last.partial).toBe((await run.answer()).value);
  expect(provider.requests[1].messages.at(-1).content).toContain("title");
});

test("an answer may mention a call's mark", async () => {
  provider.play({ text: '["About <tool_call> tags"]' });
  const options = { messages, tools: api.tools, output: api.Names, mode: "prompt" };
  expect((await api.runTools(clients.openaiChat(), options)).value).toEqual([
    "About <tool_call> tags",
  ]);
});

test("under a grammar, a tool cannot have the name of the one that ends the loop", async () => {
  const tools = api.toolbox([{ ...api.today, name: "ready_to_answer" }]);
  const run = api.runTools(clients.selfhosted(), { messages, tools, toolConstraint: "grammar" });
  await expect(run).rejects.toThrow("Rename your tool");
});

test("waiting for the answer takes no event from a loop", async () => {
  const text = "The fare to Oslo is forty euros, and the train leaves at noon.";
  provider.play({ calls: [FARE] }, { text });
  const run = api.streamTools(clients.openaiChat(), { messages, tools: api.tools });
  const [answer, shown] = [run.answer(), []];
  for await (const event of run) shown.push(event.text ?? `${event.type} `);
  expect([shown.join(""), (await answer).text]).toEqual([`call result ${text}`, text]);
});
