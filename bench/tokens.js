// What a request costs. Zod is given the same type, with the same descriptions, and goes through each SDK's own helper.
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { countTokens } from "gpt-tokenizer";
import { zodResponseFormat } from "openai/helpers/zod";
import * as z from "zod";
import { table } from "./measure.js";
import { SHAPES, sourceOf } from "./shapes.js";
import { CLI, workspace } from "./workspace.js";

const REAL = {
  SectionBlock: "@slack/types",
  APIEmbed: "discord-api-types/v10",
  Probe: "kubernetes-types/core/v1.js",
  Label: "@octokit/webhooks-types",
};

const tokens = (json) => countTokens(JSON.stringify(json));
const grouped = (count) => count.toLocaleString("en-US");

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

export default async function cost() {
  const { Large: _large, ...shapes } = SHAPES;
  const real = Object.entries(REAL).map(
    ([name, from]) => `/** @structured */\nexport type ${name} = import("${from}").${name};`,
  );
  const project = workspace({ "src/types.ts": [sourceOf(shapes), ...real].join("\n") });
  project.node(CLI, "--no-format", "--target", "openai,anthropic,gemini");
  const types = await project.load("generated/index");
  const rows = [...Object.keys(shapes), ...Object.keys(REAL)].map((name) => {
    const schemaFor = (target) => types[name].for(target).schema();
    const plain = schemaFor("plain");
    const peers = {
      openai: zodResponseFormat(z.fromJSONSchema(withNulls(plain)), name).json_schema.schema,
      anthropic: zodOutputFormat(z.fromJSONSchema(plain)).schema,
      gemini: z.toJSONSchema(z.fromJSONSchema(plain)),
    };
    const prompt = countTokens(types[name].for("plain").prompt());
    return [
      name,
      ...Object.entries(peers).map(
        ([target, peer]) => `${grouped(tokens(schemaFor(target)))} / ${grouped(tokens(peer))}`,
      ),
      `${grouped(prompt)}, ${Math.round((100 * prompt) / tokens(plain))}%`,
    ];
  });
  table(
    "Tokens of the wire schema, ours / Zod's",
    ["Type", "OpenAI", "Anthropic", "Gemini", "`prompt()`, and its share of the JSON Schema"],
    rows,
  );
}
