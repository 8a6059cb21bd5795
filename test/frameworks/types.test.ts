import { buildSync } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { STRICTEST } from "../support/project.js";
import { shop } from "./support.js";

let made;
beforeAll(async () => void ({ made } = await shop()));

test.each(["typescript", "typescript5"])(
  "the adapters fit the SDKs' types under %s",
  (compiler) => {
    made.write({
      "use.ts": `import type Anthropic from "@anthropic-ai/sdk";
      import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
      import { betaStandardSchemaTool } from "@anthropic-ai/sdk/helpers/beta/standard-schema";
      import { Client as V2 } from "@modelcontextprotocol/client";
      import { Client as V1 } from "@modelcontextprotocol/sdk/client/index.js";
      import { generateText, jsonSchema, streamText, ToolLoopAgent } from "ai";
      import { mcpToolbox } from ${JSON.stringify(`${import.meta.dirname}/../../dist/src/dynamic/index.js`)};
      import { aiOutput, aiTools, frameworkTools, mcpTools, toolbox } from "./generated/client/index.js";
      import { Report } from "./generated/index.js";
      import { count, tools } from "./generated/tools.js";

      const request = { model: "m", prompt: "", output: aiOutput(Report, { target: "gemini" }) };
      const offered = aiTools(tools, {
        output: Report,
        context: ({ abortSignal }) => ({ user: "", signal: abortSignal satisfies AbortSignal | undefined }),
      });
      const { output } = await generateText({ ...request, tools: offered });
      output.counts satisfies Map<string, number>;
      // @ts-expect-error no such field
      void output.nonsense;
      for await (const partial of streamText(request).partialOutputStream) {
        partial.tags satisfies Set<string> | undefined;
        // @ts-expect-error it may not have come
        partial.at.getTime();
      }
      new ToolLoopAgent({ model: "m", tools: { ...offered }, output: aiOutput(Report) });

      aiTools(toolbox([count]));
      aiTools(tools.withChoices({ Shelf: ["top"] }).with({ user: "" }), { target: "openai" });
      // @ts-expect-error no context
      aiTools(tools);
      // @ts-expect-error no context
      frameworkTools(tools, { target: "openai" });
      // @ts-expect-error no user
      mcpTools(tools, { context: () => ({}) });
      // @ts-expect-error no user
      aiTools(tools, { context: async () => ({ user: 1 }) });
      // @ts-expect-error no such target
      aiOutput(Report, { target: "mistral" });

      betaTool({ name: "", description: "", inputSchema: Report.schema(), run: (it) => Report.fromValue(it).title });
      betaStandardSchemaTool({ name: "", description: "", inputSchema: Report, run: (it) => it.title });
      ({ name: "", input_schema: count.parameters.for("anthropic").schema() }) satisfies Anthropic.Tool;
      jsonSchema(Report.schema());

      const about = { name: "", version: "" };
      for (const client of [new V1(about), new V2(about)]) aiTools(await mcpToolbox(client));`,
    });
    const options = {
      ...STRICTEST,
      isolatedDeclarations: false,
      types: ["node"],
      skipLibCheck: true,
    };
    expect(made.typeErrors(compiler, options, ["use.ts"])).toBe("");
  },
);

test("a bundle has only the adapters that it uses", () => {
  const adaptersWith = (name) => {
    const { metafile } = buildSync({
      stdin: {
        contents: `export { ${name} } from "./generated/client/index.js";`,
        resolveDir: made.dir,
      },
      absWorkingDir: made.dir,
      bundle: true,
      format: "esm",
      write: false,
      metafile: true,
    });
    return Object.entries(Object.values(metafile.outputs)[0].inputs).flatMap(
      ([path, { bytesInOutput }]) => (bytesInOutput && /frameworks\/(.*)/.exec(path)?.[1]) || [],
    );
  };
  expect(adaptersWith("requestStructured, openaiChat, toolbox")).toEqual([]);
  expect(adaptersWith("aiOutput")).toEqual(["ai-output.ts"]);
});
