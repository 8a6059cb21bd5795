import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { dynamicOutput } from "../../src/dynamic/index.js";
import { grammarBytes } from "../../templates/runtime/grammar-size.js";
import { validator } from "../support/judges.js";
import { project } from "../support/project.js";
import { randomPatterns } from "../support/random-patterns.js";
import { randomTypes, sourceOf } from "../support/random-types.js";
import { ENFORCED, MANY_TOOLS, OTHERS, TOOLS } from "./fixtures.js";
import { MODEL, SERVERS } from "./servers.js";

const seed = Number(process.env.SEED ?? 1);
const named = (prefix, codes) => codes.map((code, i) => ({ name: `${prefix}${i}`, code }));
const enforced = named("Enforced", ENFORCED);
const others = [...named("Other", OTHERS), ...randomTypes(40, seed)];
const types = [...enforced, ...others];
const BOUNDS = [-1234, -100, -15, 0, 1, 10, 18, 105, 1900, 2100, 2 ** 31 - 1];
const scalars = [
  ...randomPatterns(60, seed).map((pattern) => ({ type: "string", pattern })),
  ...BOUNDS.flatMap((minimum, i) => [
    { type: "integer", minimum },
    { type: "integer", maximum: minimum },
    ...BOUNDS.slice(i).map((maximum) => ({ type: "integer", minimum, maximum })),
  ]),
]
  .map((items) => ({
    code: JSON.stringify(items),
    output: dynamicOutput(
      "List",
      { type: "array", items, minItems: 8, maxItems: 8 },
      { target: "selfhosted" },
    ),
  }))
  .filter(({ output }) => !JSON.stringify(output.schema()).includes("description"));
const messages = [{ role: "user", content: "Go." }];
const DROPPED = /(error parsing|failed to parse) grammar.*/;
let api;
let toolboxes;

beforeAll(async () => {
  const asTools = types.map(
    ({ name }) => `/** @tool */ export function take${name}(value: ${name}) {}`,
  );
  const made = project({
    "src/types.ts": [sourceOf(types), TOOLS, MANY_TOOLS, ...asTools].join("\n"),
  });
  await made.generate({ targets: ["selfhosted"], client: true });
  const entry = ["index", "client/index", "tools"].map(
    (it) => `export * from "./generated/${it}.js";`,
  );
  api = made.write({ "entry.ts": entry.join("\n") }).load("entry.ts");
  const matching = (pattern) => api.toolbox(api.tools.tools.filter((it) => pattern.test(it.name)));
  toolboxes = {
    everyday: matching(/^(?!take|many)/),
    many: matching(/^many/),
    enforced: matching(/^takeEnforced/),
    others: matching(/^takeOther/),
    random: matching(/^takeT/),
  };
});

/** What no grammar rules out: numbers that a double cannot hold, repeated keys, and days that do not exist. */
function isBeyondGrammars({ code, message }) {
  return (
    ["repeat", "rounded"].includes(code) ||
    /Infinity|\d{4}-(02-(29|3)|(04|06|09|11)-31)/.test(message)
  );
}

/** The model cannot read, and a long prompt is slow. */
const withoutPrompt = (url, init) =>
  fetch(url, { ...init, body: JSON.stringify({ ...JSON.parse(init.body), messages }) });

describe.each(Object.keys(SERVERS))("%s", (serverName) => {
  let server;
  beforeAll(async () => void (server = await SERVERS[serverName]()));
  afterAll(() => server?.stop());

  function clientFor(sample, options, fetch = withoutPrompt) {
    const sdk = new OpenAI({
      apiKey: "none",
      baseURL: `${server.url}/v1`,
      maxRetries: 0,
      timeout: 60_000,
      fetch,
    });
    const sampling = { temperature: 1, top_p: 1, max_tokens: 300, seed: seed * 1000 + sample };
    return api.selfhosted(sdk, { model: MODEL, ...sampling, ...options });
  }

  /** The reply, unless the model ran out of tokens. */
  async function finished(client, request, about) {
    const reply = await api.requestReply(client, request).catch((cause) => {
      // Ollama also gives up on a model that keeps saying one token.
      const isLooping = /(.)\1{25}$/.test(cause.cause?.message?.content ?? "");
      if (cause.kind !== "truncated" && !isLooping)
        throw new Error(`${about}\n${cause.message}`, { cause });
    });
    // llama-server answers without a grammar that it cannot parse, and says so only in its log.
    expect(DROPPED.exec(server.log())?.[0], about).toBeUndefined();
    return reply;
  }

  /** The samples that the model finished. */
  async function samplesOf({ name, code, output = api[name] }, count) {
    const texts = [];
    for (let sample = 0; sample < count; sample++) {
      const request = { messages, responseFormat: api.responseFormat(output) };
      const reply = await finished(clientFor(sample), request, code);
      if (reply) texts.push(reply.message.content);
    }
    return texts;
  }

  test("enforces the whole of a type that leaves nothing to the parser", async () => {
    for (const type of enforced) {
      const texts = await samplesOf(type, 6);
      expect(texts.length, type.code).toBeGreaterThan(0);
      for (const text of texts)
        expect
          .soft(api[type.name].safeFromText(text).error?.message, `${type.code}\n${text}`)
          .toBeUndefined();
    }
  });

  test("enforces random patterns, and the bounds of integers", async () => {
    let count = 0;
    for (const type of scalars) {
      for (const text of await samplesOf(type, 1)) {
        const issues = type.output.safeFromText(text).error?.issues ?? [];
        expect
          .soft(
            issues.filter((it) => !isBeyondGrammars(it)),
            type.code,
          )
          .toEqual([]);
        count++;
      }
    }
    expect(count).toBeGreaterThan(80);
  });

  test("keeps to every wire schema, and the parser refuses only what is left to it", async () => {
    let accepted = 0;
    for (const type of others) {
      const output = api[type.name];
      const [fitsWire, fitsType] = [output.schema(), output.relaxedSchema()].map(validator);
      for (const text of await samplesOf(type, 4)) {
        const json = JSON.parse(text);
        const { ok, error } = output.safeFromText(text, { repair: false });
        accepted += Number(ok);
        if (ok || error.issues.some(isBeyondGrammars)) continue;
        const about = `${type.code}\n${text}\n${error.message}`;
        expect.soft(fitsWire(json) || fitsWire.errors, about).toBe(true);
        // The relaxed schema differs from the wire schema by the constraints that `explain` lists.
        if (!error.issues.every((it) => it.path.includes("__json")))
          expect.soft(fitsType(json), about).toBe(false);
      }
    }
    expect(accepted).toBeGreaterThan(others.length);
  });

  test("is caught when it cannot make a grammar", async () => {
    const own = await SERVERS[serverName]();
    const schema = { type: "string", pattern: "^\\d$" };
    const response_format = { type: "json_schema", json_schema: { name: "digit", schema } };
    const body = { model: MODEL, messages, max_tokens: 1, response_format };
    await own.post("/v1/chat/completions", body).catch(() => undefined);
    const log = own.log();
    await own.stop();
    expect(log).toMatch(DROPPED);
  });

  test("lets `unknown` be any JSON, not only an object", async () => {
    const type = others.find((it) => it.code.startsWith("{ a: unknown"));
    const kinds = (await samplesOf(type, 80)).map((it) => typeof JSON.parse(it).a);
    expect(kinds).toEqual(expect.arrayContaining(["string", "object"]));
  });

  const TOOLBOXES = ["everyday", "many", "enforced", "others", "random"];

  test.each(TOOLBOXES)("takes the %s tools under the constraint none", async (name) => {
    const all = toolboxes[name].tools;
    expect(all.length).toBeGreaterThan(5);
    // A few at a time, as they are part of the prompt. One token shows that the server took them.
    for (let i = 0; i < all.length; i += 3) {
      const tools = api.toolbox(all.slice(i, i + 3));
      await finished(clientFor(0, { max_tokens: 1 }), { messages, tools }, all[i].name);
    }
  });

  test("shows the model the whole of each tool under the constraint none", async () => {
    let body;
    const recording = (url, init) => ((body = JSON.parse(init.body)), fetch(url, init));
    const client = clientFor(0, { max_tokens: 1 }, recording);
    await client.complete({ messages, tools: toolboxes.everyday.definitions() });
    const shown = (await server.promptFor(body))
      .split("\n")
      .filter((line) => line.startsWith("{"))
      .map((line) => JSON.parse(line).function);
    // A closed object and an empty list say nothing that a model needs.
    const essential = (json) =>
      JSON.parse(JSON.stringify(json), (key, value) =>
        key === "additionalProperties" || value?.length === 0 ? undefined : value,
      );
    expect(essential(shown)).toEqual(essential(body.tools.map((it) => it.function)));
    for (const part of [
      "Where to.",
      "d{5}",
      "crates",
      "then:Step[]",
      "latitude",
      "=17",
      "5000",
      "email",
      "größe",
      "[key:string]:string",
      "base?:string",
    ])
      expect(JSON.stringify(shown)).toContain(part);
  });

  test.each(TOOLBOXES)("calls the %s tools under the constraint grammar", async (name) => {
    const tools = toolboxes[name];
    let ran = 0;
    for (let sample = 0; sample < 8; sample++) {
      const request = { messages, tools, toolConstraint: "grammar" };
      const reply = await finished(clientFor(sample), request, name);
      for (const call of reply?.toolCalls ?? []) {
        expect(tools.tools.map((it) => it.name)).toContain(call.name);
        ran += Number(!(await tools.dispatch(call)).error);
      }
    }
    expect(ran).toBeGreaterThan(0);
  });

  test.runIf(serverName === "llama-server")("makes no grammar larger than estimated", async () => {
    for (const { name, code, output = api[name] } of [...types, ...scalars]) {
      const schema = output.schema();
      const reply = await server.post("/completion", {
        prompt: "a",
        n_predict: 1,
        json_schema: schema,
      });
      const { grammar } = reply.generation_settings;
      expect(grammar).toContain("root ::=");
      expect.soft(Buffer.byteLength(grammar), code).toBeLessThan(grammarBytes(schema));
    }
  });
});
