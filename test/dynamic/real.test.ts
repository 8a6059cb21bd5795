import { createRequire } from "node:module";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { dynamicOutput, tool, toolbox } from "../../src/dynamic/index.js";
import { TARGET_NAMES } from "../../src/model/shape.js";
import { throughOpenai, validator } from "../support/judges.js";
import { ROOT } from "../support/project.js";

const require = createRequire(import.meta.url);

async function toolsOf(bin, ...args) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(ROOT, "node_modules/.bin", bin), ...args],
      stderr: "ignore",
    }),
  );
  try {
    return (await client.listTools()).tools;
  } finally {
    await client.close();
  }
}

test.each([["mcp-server-filesystem", import.meta.dirname], ["notion-mcp-server"]])(
  "every tool of %s loads for every target",
  async (...command) => {
    const tools = await toolsOf(...command);
    expect(tools.length).toBeGreaterThan(10);
    for (const { name, inputSchema } of tools) {
      const box = toolbox([
        tool({ parameters: dynamicOutput(name, inputSchema), run: () => null }),
      ]);
      for (const target of TARGET_NAMES) {
        const [{ schema }] = box.definitions({ target }, "strict");
        expect(schema.type, `${name} for ${target}`).toBe("object");
        if (target === "openai") expect(throughOpenai(schema)).toEqual(schema);
      }
    }
  },
  60_000,
);

test.each(TARGET_NAMES)(
  "GitHub's webhook payloads travel in the %s form of their schema",
  (target) => {
    const { definitions, $schema } = require("@octokit/webhooks-schemas");
    const { examples } = require("@octokit/webhooks-examples").find((it) => it.name === "push");
    const schema = { $schema, definitions, $ref: "#/definitions/push$event" };
    const T = dynamicOutput("push", schema, { target });
    const isOnWire = validator(T.schema());
    const payloads = examples.filter((it) => T.for("plain").safeFromValue(it).ok);
    expect(payloads.length).toBeGreaterThan(examples.length / 2);
    for (const payload of payloads) {
      const json = T.toValue(payload);
      expect(isOnWire(json)).toBe(true);
      expect(T.fromValue(json)).toMatchObject(payload);
    }
  },
  60_000,
);
