// What a request costs. Zod is given the same type, with the same descriptions, and goes through each SDK's own helper.
import assert from "node:assert";
import { supportsNativeStructuredOutputSchema } from "@ai-sdk/anthropic/internal";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { Ajv2020 } from "ajv/dist/2020.js";
import { countTokens } from "gpt-tokenizer";
import { zodResponseFormat } from "openai/helpers/zod";
import * as z from "zod";
import { sample } from "../dist/src/testing/index.js";
import { table } from "./measure.js";
import { SHAPES, sourceOf } from "./shapes.js";
import { CLI, workspace } from "./workspace.js";

const REAL = {
  SectionBlock: "@slack/types",
  APIEmbed: "discord-api-types/v10",
  Probe: "kubernetes-types/core/v1.js",
  Label: "@octokit/webhooks-types",
};

const TARGETS = ["openai", "anthropic", "gemini"];
const SAMPLES = 50;
const FIRST_SEED = Number(process.env.SEED ?? 1) * SAMPLES;

const tokens = (json) => countTokens(JSON.stringify(json));
const grouped = (count) => Math.round(count).toLocaleString("en-US");
const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;

/** OpenAI's helper refuses an optional key, so its users write `.nullable()`. */
const withNulls = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, part) => {
    if (part?.type !== "object" || !part.properties) return part;
    const properties = Object.entries(part.properties).map(([key, { description, ...type }]) => [
      key,
      part.required.includes(key)
        ? { description, ...type }
        : { description, anyOf: [type, { type: "null" }] },
    ]);
    return {
      ...part,
      properties: Object.fromEntries(properties),
      required: Object.keys(part.properties),
    };
  });

/** Gives a function from plain JSON to the reply that `withNulls(root)` asks for. */
function nullFiller(root) {
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const tests = new Map();
  const fits = (schema, json) => {
    if (!tests.has(schema)) tests.set(schema, ajv.compile({ ...schema, $defs: root.$defs ?? {} }));
    return tests.get(schema)(json);
  };
  return function fill(json, schema = root) {
    if (typeof json !== "object" || json === null) return json;
    const { $ref, anyOf, items, properties } = schema;
    if ($ref) return fill(json, root.$defs[$ref.split("/").at(-1)]);
    if (anyOf)
      return fill(
        json,
        anyOf.find((it) => fits(it, json)),
      );
    if (items) return json.map((it) => fill(it, items));
    return Object.fromEntries(
      Object.entries(properties).map(([key, it]) => [key, fill(json[key] ?? null, it)]),
    );
  };
}

/** For each target: the schema that the peer sends, and the reply that it asks for in place of plain JSON. */
function peersOf(name, plain) {
  const [zod, nullable] = [plain, withNulls(plain)].map((it) => z.fromJSONSchema(it));
  const checked = (parser, reply) => (parser.parse(reply), reply);
  const fill = nullFiller(plain);
  const reply = (json) => checked(zod, json);
  return {
    openai: {
      schema: zodResponseFormat(nullable, name).json_schema.schema,
      reply: (json) => checked(nullable, fill(json)),
    },
    anthropic: { schema: zodOutputFormat(zod).schema, reply },
    gemini: { schema: z.toJSONSchema(zod), reply },
  };
}

/** What no spelling can leave out: each key and literal, and each distinct line of a description once. */
function floorOf(schema) {
  const names = [];
  const lines = new Set();
  JSON.stringify(schema, (key, part) => {
    if (key === "description" && typeof part === "string")
      for (const line of part.split("\n")) lines.add(line);
    if (part?.type === "object") names.push(...Object.keys(part.properties ?? {}));
    if (key === "enum" && Array.isArray(part)) names.push(...part);
    return part;
  });
  return countTokens([...names, ...lines].join(" ").replace(/\s+/g, " "));
}

async function built(source, config) {
  const project = workspace({ "src/types.ts": source, "gen-schemas.config.json": config });
  project.node(CLI, "--no-format", "--target", TARGETS.join());
  return project.load("generated/index");
}

export default async function cost() {
  const { Large: _large, ...shapes } = SHAPES;
  const real = Object.entries(REAL).map(
    ([name, from]) => `/** @structured */\nexport type ${name} = import("${from}").${name};`,
  );
  const source = [sourceOf(shapes), ...real].join("\n");
  const types = await built(source, {});
  const unlimited = await built(source, {
    limits: { anthropic: { optionalProperties: 1e6, unions: 1e6 } },
  });

  const [schemas, replies, prompts] = [[], [], []];
  for (const name of [...Object.keys(shapes), ...Object.keys(REAL)]) {
    const type = types[name];
    const plain = type.for("plain");
    const peers = peersOf(name, plain.schema());
    const values = Array.from({ length: SAMPLES }, (_, i) =>
      sample(type, { seed: FIRST_SEED + i }),
    );
    const mean = (reply) => values.reduce((sum, it) => sum + tokens(reply(it)), 0) / SAMPLES;

    // An independent judge of Anthropic's budget, which our form must pass.
    assert(supportsNativeStructuredOutputSchema(type.for("anthropic").schema()));
    const isPastBudget = !supportsNativeStructuredOutputSchema(peers.anthropic.schema);
    const row = (count, peerCount) => [
      name,
      ...TARGETS.map((target) => {
        const cell = `${grouped(count(type.for(target)))} / ${grouped(peerCount(peers[target]))}`;
        return target === "anthropic" && isPastBudget
          ? `${cell}† (${grouped(count(unlimited[name].for(target)))})`
          : cell;
      }),
    ];
    schemas.push(
      row(
        (form) => tokens(form.schema()),
        (peer) => tokens(peer.schema),
      ),
    );
    replies.push(
      row(
        (form) => mean((it) => form.toValue(it)),
        (peer) => mean((it) => peer.reply(plain.toValue(it))),
      ),
    );

    const [whole, prompt] = [tokens(plain.schema()), countTokens(plain.prompt())];
    const floor = floorOf(plain.schema());
    prompts.push([
      name,
      grouped(whole),
      `${grouped(prompt)}, ${percent(prompt, whole)}`,
      `${grouped(floor)}, ${percent(floor, whole)}`,
    ]);
  }

  const head = ["Type", "OpenAI", "Anthropic", "Gemini"];
  table("Tokens of the wire schema, ours / Zod's", head, schemas);
  table(`Tokens of a reply, ours / Zod's: the mean of ${SAMPLES} samples`, head, replies);
  console.log(
    "\n† Zod's schema has more optional keys than Anthropic's grammars reliably compile with, by the AI SDK's test of that. In brackets: ours with the budgets lifted.",
  );
  table(
    "Tokens of `prompt()`, and its share of the JSON Schema's",
    ["Type", "JSON Schema", "`prompt()`", "Its names and descriptions alone"],
    prompts,
  );
}
