import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { dynamicOutput } from "../../src/dynamic/index.js";
import { CLIENTS, clientsOf, kindOf } from "../support/clients.js";
import { grammarRefuses } from "../support/judges.js";
import { problemsOf, project, TARGETS } from "../support/project.js";
import { startProvider } from "../support/provider.js";

const made = project({
  "src/tools.ts": `
    export const log: unknown[] = [];
    /** @minLength 2 */ type City = string;
    interface Address { street: string; city: City; country: string; notes: string }
    /**
     * Looks up the weather.
     * @param city - Where.
     * @tool get_weather
     */
    export async function weather(city: City, /** @integer */ days = 1, /** @ignore */ onDone?: () => void): Promise<{ on: Date; highs: Map<string, number> }> {
      log.push([city, days, onDone]);
      return { on: new Date(0), highs: new Map([[city, 20 + days]]) };
    }
    /** Ships goods. @tool */
    export const ship = ({ stock, from, to }: { stock: Record<string, number>; from: Address; to?: Address }) => {
      log.push([stock, from.city, to]);
    };
    /** @tool */
    export default function now() { return 12n; }
    /** @tool */
    export function fail(how: "throws" | "lies"): City {
      if (how === "throws") throw new Error("secret");
      return "";
    }`,
  "all.ts":
    'export * from "./generated/tools.js"; export * from "./generated/client/index.js"; export { log } from "./src/tools.js";',
});
const messages = [{ role: "user", content: "Help." }];
const ADDRESS = { street: "s", city: "Oslo", country: "c", notes: "" };
let api, provider, clients;

beforeAll(async () => {
  await made.generate({ targets: TARGETS, client: true });
  api = made.load("all.ts");
  provider = await startProvider();
  clients = clientsOf(api, provider.url);
});
afterAll(() => provider.close());

const dispatch = (name, args) => api.tools.dispatch({ id: "1", name, arguments: args });

test("a function's name, comment and parameters are its definition", () => {
  const [weather, ship, now] = api.tools.definitions();
  expect(weather).toEqual({
    name: "get_weather",
    description: "Looks up the weather.",
    strict: false,
    schema: {
      type: "object",
      properties: {
        city: { description: "Where.", type: "string", minLength: 2 },
        days: { description: "Default: 1", type: "integer" },
      },
      required: ["city"],
      additionalProperties: false,
    },
  });
  expect(Object.keys(ship.schema.properties)).toEqual(["stock", "from", "to"]);
  expect([now.name, now.schema.properties]).toEqual(["now", {}]);
  expect(made.read("generated/index.ts")).not.toContain("./tools.js");
});

test("dispatch decodes the arguments, runs the function and encodes its result in the plain form", async () => {
  const { content, value } = await dispatch("get_weather", '{"city": "Oslo", "days": null}');
  expect(value).toEqual({ on: "1970-01-01T00:00:00.000Z", highs: [{ key: "Oslo", value: 21 }] });
  expect(JSON.parse(content)).toEqual(value);
  expect((await dispatch("now", "")).content).toBe("12");
  expect((await dispatch("ship", { stock: {}, from: ADDRESS })).content).toBe("null");
});

test("bad arguments or an unknown name come back as feedback, and nothing runs", async () => {
  api.log.length = 0;
  expect((await dispatch("get_weather", { city: "X" })).content).toContain(
    "city: expected a string (at least 2 characters)",
  );
  expect((await dispatch("get_weather", '{"city": "Osl')).error.kind).toBe("truncated");
  expect((await dispatch("constructor", {})).content).toContain(
    'no tool named "constructor"; use "get_weather", "ship"',
  );
  expect(api.log).toEqual([]);
});

test("a function's own failure is the caller's to handle, not the model's to read", async () => {
  await expect(dispatch("fail", { how: "throws" })).rejects.toThrow("secret");
  await expect(dispatch("fail", { how: "lies" })).rejects.toMatchObject({ kind: "invalid" });
});

describe.each(CLIENTS.filter((it) => it !== "forcedTool"))("%s", (name) => {
  test.each(["none", name === "selfhosted" ? "grammar" : "strict"])(
    "runs a round of calls under the constraint %s",
    async (toolConstraint) => {
      const client = clients[name]();
      const value = { stock: { bolt: 4 }, from: ADDRESS };
      const args = api.ship.parameters
        .for(toolConstraint === "none" ? "plain" : client.target)
        .toValue(value);
      const isGrammar = toolConstraint === "grammar";
      const turn = isGrammar
        ? { text: JSON.stringify({ name: "ship", arguments: args }) }
        : {
            calls: [
              { name: "ship", args },
              { name: "nope", args: {} },
            ],
          };
      provider.play(turn, turn);
      api.log.length = 0;

      const options = { tools: api.tools, toolConstraint };
      const reply = await api.requestReply(client, { messages, ...options });
      const results = await Promise.all(reply.toolCalls.map(api.tools.dispatch));
      expect(api.log).toEqual([[{ bolt: 4 }, "Oslo", undefined]]);
      await api.requestReply(client, {
        messages: [...messages, reply.message, ...results],
        ...options,
      });

      const [first, second] = provider.requests.map((it) => JSON.stringify(it));
      expect(/"strict":true|VALIDATED/.test(first)).toBe(toolConstraint !== "none");
      expect(second).toContain(isGrammar ? "Result of ship" : "There is no tool named");
      if (name === "anthropic" || name === "gemini") expect(second).toContain("signed");
      if (isGrammar) {
        const texts = [turn.text, turn.text.replace("ship", "now")];
        expect(await grammarRefuses(provider.requests[0].structured_outputs.json, texts)).toEqual([
          texts[1],
        ]);
      }
    },
  );

  test("refuses the constraint that it cannot honour", async () => {
    provider.play();
    const toolConstraint = name === "selfhosted" ? "strict" : "grammar";
    expect(
      await kindOf(
        api.requestReply(clients[name](), { messages, tools: api.tools, toolConstraint }),
      ),
    ).toBe("config");
    expect(provider.requests).toEqual([]);
  });

  test("a response format suppresses tools", async () => {
    provider.play({ text: "{}" });
    const client = clients[name](name === "gemini" ? {} : { tool_choice: "auto" });
    expect(
      await api.requestStructured(client, api.now.parameters, {
        messages,
        tools: api.tools,
        toolConstraint: "strict",
      }),
    ).toEqual({});
    expect(JSON.stringify(provider.requests)).not.toMatch(/get_weather|tool_choice/);
  });
});

test("Anthropic's budgets are shared by the tools, and summed over the request", async () => {
  const parameters = Array.from({ length: 9 }, (_, i) => `p${i}?: string`).join();
  const many = project(
    ["a", "b", "c"]
      .map((name) => `/** @tool */ export function ${name}(${parameters}) {}`)
      .join("\n"),
  );
  await many.generate({ targets: ["anthropic"] });
  const { a, b, c, tools } = many.load("generated/tools.ts");
  const request = (box) =>
    api.requestReply(clients.anthropic(), { messages, tools: box, toolConstraint: "strict" });
  provider.play({ text: "ok" });
  await request(tools);
  const schemas = provider.requests[0].tools.map((it) => it.input_schema);
  expect(schemas.map((it) => it.required?.length)).toEqual([undefined, 8, 9]);
  expect(schemas[2].properties.p8.type).toBe("array");
  const again = { ...c, name: "d" };
  const definitions = api.toolbox([a, b, c, again]).definitions(clients.anthropic(), "strict");
  expect(definitions.map((it) => it.strict)).toEqual([true, true, true, false]);
  expect(definitions[3].schema.required).toEqual([]);

  const box = api.toolbox([a, b, c, again]);
  provider.play({ calls: [{ name: "d", args: { p8: "x" } }] });
  const [call] = (await request(box)).toolCalls;
  expect([call.form, (await box.dispatch(call)).error]).toEqual(["plain", undefined]);
});

test.each(["typescript", "typescript5"])(
  "tools.ts compiles under %s with the strictest flags",
  (compiler) => {
    const errors = made.typeErrors(compiler).split("\n");
    expect(errors.filter((line) => /^\S/.test(line) && !line.startsWith("src/"))).toEqual([]);
  },
);

test.each([
  ["function f() {}\nexport {};", /not exported/],
  ["export const f = 1;", /not a function/],
  ["export function f<T>(a: T) {}", /generic/],
  [
    "export function f(a: 1): void;\nexport function f(a: 2): void;\nexport function f(a: number) {}",
    /overloaded/,
  ],
  ["export function f(...a: string[]) {}", /rest parameter/],
  ["export function f(a: 1, { b }: { b: 1 }) {}", /no name/],
  ["export function f(a) {}", /no type/],
  ["export function f(a: () => void) {}", /is a function/],
  ["export function f() { return /x/; }", /built-in/],
  ["export function f(/** @minimum 1 */ s: string) {}", /cannot apply/],
  ["export function tools() {}", /cannot be named/],
  ["export interface T {}", /cannot apply here/],
])("@tool on %s is refused", async (source, message) => {
  expect((await problemsOf(`/** @tool */\n${source}`)).map((it) => it.message)).toEqual([
    expect.stringMatching(message),
  ]);
});

test("names that a provider would refuse are build errors", async () => {
  const problems = await problemsOf("/** @tool 1st */ export function f($id: string) {}", {
    targets: TARGETS,
  });
  expect(problems.map((it) => it.message)).toEqual([
    expect.stringContaining('"1st" cannot be sent to gemini'),
  ]);
});

test("arguments that are no object are a config error", () => {
  const list = api.tool({
    parameters: dynamicOutput("list", { type: "array", items: { type: "string" } }),
    run: () => {},
  });
  expect(() => api.toolbox([list]).definitions()).toThrow(/must be an object/);
});

test("a tag on a @param line is reported, and every note reaches the model", async () => {
  const source = (line) =>
    `/**\n * ${line}\n * @tool\n */\nexport function f(units?: string, o?: { a: { b: 1 } }) {}`;
  expect(await problemsOf(source("@param units Which. @minLength 1"))).toMatchObject([
    { message: "This tag cannot apply to a function." },
  ]);
  const noted = project(source('@param [units="a b"] Which.\n * @param o.a.b Deep.'));
  await noted.generate();
  const [{ description, schema }] = noted.load("generated/tools.ts").tools.definitions();
  expect([description, schema.properties.units.description]).toEqual([
    "@param o.a.b Deep.",
    "Which.",
  ]);
});
