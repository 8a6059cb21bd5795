import * as v2Client from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as v2Server from "@modelcontextprotocol/server";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import * as dynamic from "../../src/dynamic/index.js";
import { clientsOf } from "../support/clients.js";
import { startProvider } from "../support/provider.js";
import { countCalls, COUNTED, shop, TOLD } from "./support.js";

let api, provider;
beforeAll(async () => {
  [{ api }, provider] = await Promise.all([shop(), startProvider()]);
});
afterAll(() => provider.close());

const SDKS = {
  v1: {
    Client,
    Server,
    InMemoryTransport,
    methods: [ListToolsRequestSchema, CallToolRequestSchema],
  },
  v2: { ...v2Server, ...v2Client, methods: ["tools/list", "tools/call"] },
};

describe.each(Object.entries(SDKS))("the %s SDK", (_, sdk) => {
  /** A client of a server with these handlers. */
  async function connect({ list, call }) {
    const about = { name: "test", version: "1.0.0" };
    const server = new sdk.Server(about, { capabilities: { tools: {} } });
    server.setRequestHandler(sdk.methods[0], list);
    server.setRequestHandler(sdk.methods[1], call);
    const client = new sdk.Client(about);
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(far), client.connect(near)]);
    return client;
  }

  describe("serving a toolbox", () => {
    const onError = vi.fn();
    let client, tools;
    beforeAll(async () => {
      const context = (call) => ({ user: "ada", signal: call.signal ?? call.mcpReq.signal });
      const box = api.tools.withChoices({ Shelf: ["top"] });
      client = await connect(api.mcpTools(box, { context, onError }));
      // From here on the client checks results against their schemas.
      ({ tools } = await client.listTools());
    });

    test("lists the plain schemas", () => {
      const plain = (type) => type.for("plain").schema();
      expect(tools.map((it) => it.name)).toEqual(api.tools.tools.map((it) => it.name));
      const count = tools.find((it) => it.name === "count");
      expect(count.description).toBe("Counts the stock.");
      expect(count.inputSchema.properties).toEqual(plain(api.count.parameters).properties);
      expect(count.outputSchema).toEqual(plain(api.count.result));
    });

    test("gives results and feedback, and keeps exceptions on the server", async () => {
      const results = await Promise.all(
        countCalls(api, "plain").map(({ name, args }) =>
          client.callTool({ name, arguments: args }),
        ),
      );
      expect(results.map((it) => it.content)).toEqual(
        TOLD.map((it) => [{ type: "text", text: expect.stringMatching(it) }]),
      );
      expect(results.map((it) => it.isError)).toEqual([undefined, true, true, true]);
      expect(results[0].structuredContent).toEqual(COUNTED);
      expect(JSON.stringify(results)).not.toContain("hunter2");
      expect(onError.mock.calls).toEqual([[new Error("password=hunter2"), "count"]]);
    });

    test("gives text, nothing and tuples, and holds to choices", async () => {
      const call = (name, args) => client.callTool({ name, arguments: args });
      expect((await call("whoami")).content).toEqual([{ type: "text", text: '"ada" false' }]);
      expect((await call("forget")).isError).toBeUndefined();
      const located = await call("locate", { shelf: "top", extra: { a: 1 } });
      expect(located.structuredContent).toEqual({ at: ["top", 1] });
      expect((await call("locate", { shelf: "low" })).isError).toBe(true);
      await expect(call("toString")).rejects.toMatchObject({ code: -32602 });
    });
  });

  describe("offering a server's tools", () => {
    const inputSchema = {
      type: "object",
      properties: { path: { type: "string", minLength: 2 } },
      required: ["path"],
    };
    const text = (it) => ({ type: "text", text: it });
    const echo = ({ params }) => ({
      content: [text(JSON.stringify([params.name, params.arguments]))],
    });
    const serve = (tools, call = echo) => connect({ list: () => ({ tools }), call });
    const dispatch = (box, name) => box.dispatch({ id: "1", name, arguments: { path: "ab" } });

    test("in strict mode, the server gets the arguments of its own schema", async () => {
      const properties = {
        ...inputSchema.properties,
        depth: { type: "integer" },
        env: { type: "object", additionalProperties: { type: "string" } },
      };
      const box = await dynamic.mcpToolbox(
        await serve([
          { name: "read", description: "Reads.", inputSchema: { ...inputSchema, properties } },
        ]),
      );
      const args = { path: "ab", depth: null, env: [{ key: "A", value: "1" }] };
      provider.play({ calls: [{ name: "read", args }] });
      const { toolCalls } = await dynamic.requestReply(
        clientsOf(dynamic, provider.url).openaiChat(),
        {
          messages: [{ role: "user", content: "Go." }],
          tools: box,
          toolConstraint: "strict",
        },
      );
      expect(provider.requests[0].tools[0].function).toMatchObject({
        strict: true,
        description: "Reads.",
      });
      expect(JSON.parse((await box.dispatch(toolCalls[0])).content)).toEqual([
        "read",
        { path: "ab", env: { A: "1" } },
      ]);
    });

    test("those past Anthropic's 20 are not enforced, and are still validated", async () => {
      const call = vi.fn(echo);
      const all = Array.from({ length: 25 }, (_, i) => ({ name: `t${i}`, inputSchema }));
      const list = ({ params }) => {
        const from = Number(params?.cursor ?? 0);
        return {
          tools: all.slice(from, from + 10),
          ...(from < 20 && { nextCursor: `${from + 10}` }),
        };
      };
      const box = await dynamic.mcpToolbox(await connect({ list, call }));
      provider.play({ calls: ["ab", "a"].map((path) => ({ name: "t24", args: { path } })) });
      const { toolCalls } = await dynamic.requestReply(
        clientsOf(dynamic, provider.url).anthropic(),
        {
          messages: [{ role: "user", content: "Go." }],
          tools: box,
          toolConstraint: "strict",
        },
      );
      expect(provider.requests[0].tools.map((it) => !!it.strict)).toEqual(
        all.map((_, i) => i < 20),
      );
      const results = await Promise.all(toolCalls.map(box.dispatch));
      expect(results.map((it) => it.error?.issues[0].path)).toEqual([undefined, ["path"]]);
      expect(call).toHaveBeenCalledOnce();
    });

    const image = { type: "image", data: "AAAA", mimeType: "image/png" };
    const file = (more) => ({ type: "resource", resource: { uri: "file:///a", ...more } });
    const link = { type: "resource_link", uri: "file:///a", name: "a" };
    test.each([
      [{ content: [text('say "hi"'), text("twice")] }, 'say "hi"\ntwice'],
      [{ content: [text("Two.")], structuredContent: { n: 2 } }, "Two."],
      [{ content: [], structuredContent: { n: 2 } }, '{"n":2}'],
      [{ content: [image], structuredContent: { n: 2 } }, '[image/png is not shown]\n{"n":2}'],
      [{ content: [file({ text: "inside" })] }, "inside"],
      [{ content: [file({ blob: "AAAA" })] }, "[resource file:///a is not shown]"],
      [{ content: [link] }, expect.stringContaining("file:///a")],
      [{ content: [text("No such file.")], isError: true }, "No such file."],
      [{ content: [], structuredContent: { n: 2 }, isError: true }, '{"n":2}'],
      [{ content: [], isError: true }, "The tool read failed."],
    ])("the result %j reaches the model", async (result, content) => {
      const box = await dynamic.mcpToolbox(
        await serve([{ name: "read", inputSchema }], () => result),
      );
      const got = await dispatch(box, "read");
      expect([got.content, !!got.error]).toEqual([content, !!result.isError]);
    });

    test("refused arguments are feedback, and other failures the caller's", async () => {
      const tools = ["-32602", "-32603"].map((name) => ({ name, inputSchema }));
      const box = await dynamic.mcpToolbox(
        await serve(tools, ({ params }) => {
          throw Object.assign(new Error("No."), { code: Number(params.name) });
        }),
      );
      expect(await dispatch(box, "-32602")).toMatchObject({ error: { kind: "invalid" } });
      await expect(dispatch(box, "-32603")).rejects.toMatchObject({ code: -32603 });
    });

    test("names that providers refuse are changed for the model alone", async () => {
      const names = ["a.b", "a_b", "a/b", "x".repeat(70), "x".repeat(80)];
      const client = await serve(names.map((name) => ({ name, inputSchema })));
      const box = await dynamic.mcpToolbox(client, { prefix: "p_" });
      const offered = box.tools.map((it) => it.name);
      expect(offered.slice(0, 3)).toEqual(["p_a_b_2", "p_a_b", "p_a_b_3"]);
      const results = await Promise.all(offered.map((name) => dispatch(box, name)));
      expect(results.map((it) => JSON.parse(it.content)[0])).toEqual(names);
    });

    test("a broken schema is an error that names its tool, which can be left out", async () => {
      const broken = { type: "object", properties: { a: { $ref: "#/$defs/gone" } } };
      const client = await serve([
        { name: "bad", inputSchema: broken },
        { name: "good", inputSchema },
      ]);
      await expect(dynamic.mcpToolbox(client)).rejects.toThrow(/MCP tool bad .*gone/s);
      const box = await dynamic.mcpToolbox(client, { filter: (it) => it.name !== "bad" });
      expect(box.tools.map((it) => it.name)).toEqual(["good"]);
    });
  });
});

test("a list of tools that goes in a circle is an error", async () => {
  const client = { listTools: async () => ({ tools: [], nextCursor: "again" }) };
  await expect(dynamic.mcpToolbox(client)).rejects.toMatchObject({ kind: "api" });
});
