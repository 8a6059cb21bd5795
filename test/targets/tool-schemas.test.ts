import { afterAll, beforeAll, expect, test } from "vitest";
import { clientsOf } from "../support/clients.js";
import { eachSchema } from "../support/judges.js";
import { project } from "../support/project.js";
import { startProvider } from "../support/provider.js";

const levels = Array.from(
  { length: 30 },
  (_, i) => `interface L${i} { a: L${i + 1}; b: L${i + 1} }`,
);
const made = project(String.raw`
  ${levels.join("\n")} interface L30 { last: 1 }
  export interface Filter { /** @pattern ^\p{L}+$ */ pattern: string; at?: [number, string]; not?: Filter }
  /** Finds. @tool */ export function find({ pattern }: Filter) { return pattern; }
  /** @tool */ export function doubling(top: L0) {}
  /** @tool */ export function count(n: number) { return n; }`);
const messages = [{ role: "user", content: "Go." }];
let api, provider, clients;

beforeAll(async () => {
  await made.generate({ targets: ["selfhosted"], client: true });
  const entry =
    'export * from "./generated/client/index.js"; export * from "./generated/tools.js";';
  api = made.write({ "entry.ts": entry }).load("entry.ts");
  provider = await startProvider();
  clients = clientsOf(api, provider.url);
});
afterAll(() => provider.close());

async function sentBy(name) {
  provider.play({ calls: [{ name: "find", args: { pattern: "1" } }] });
  const { toolCalls } = await api.requestReply(clients[name](), { messages, tools: api.tools });
  expect((await api.tools.dispatch(toolCalls[0])).error.issues[0].path).toEqual(["pattern"]);
  const tools = provider.requests[0].tools.map((it) => it.function ?? it);
  return Object.fromEntries(tools.map((it) => [it.name, it]));
}

test.each(["openaiChat", "openaiResponses"])(
  "under the constraint none, %s describes patterns and gives a tuple items",
  async (name) => {
    const { properties } = (await sentBy(name)).find.parameters;
    expect(properties.pattern).toEqual({ type: "string", description: "(matching /^\\p{L}+$/)" });
    expect(properties.at).toMatchObject({ prefixItems: [{}, {}], maxItems: 2 });
    expect(properties.at).toHaveProperty("items");
  },
);

test("under the constraint none, selfhosted sends no reference, and says in text what does not fit", async () => {
  const { find, doubling } = await sentBy("selfhosted");
  for (const { parameters } of [find, doubling])
    eachSchema(parameters, (it) => expect(it.$ref ?? it.pattern ?? it.prefixItems).toBeUndefined());
  expect(find.parameters.properties.not).toEqual({
    type: "object",
    description: "Type: Arguments",
  });
  expect(find.description).toMatch(/^Finds\.\n[^]*Arguments = {.*not\?:Arguments}$/);
  expect(JSON.stringify(doubling).length).toBeLessThan(100_000);
  expect(doubling.description).toContain("last:1");
});

test.each(['{"n": 1, "n": 2}', '{"n": 2e578}', '{"n": 12345678901234567891}', '{"n": "x"}'])(
  "under the constraint grammar, the arguments %s get feedback",
  async (args) => {
    provider.play({ text: `{ "name": "count", "arguments": ${args} }\n` });
    const request = { messages, tools: api.tools, toolConstraint: "grammar" };
    const { toolCalls } = await api.requestReply(clients.selfhosted(), request);
    const { error, content } = await api.tools.dispatch(toolCalls[0]);
    expect(error.issues).toMatchObject([{ path: ["n"] }]);
    expect(content).toBe(error.feedback());
  },
);
