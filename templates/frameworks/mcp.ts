// A toolbox as the request handlers of a Model Context Protocol server.
import { show } from "../runtime/core/error.js";
import { isPlain } from "../runtime/core/objects.js";
import { isToolError } from "../tools/error.js";
import type { AnyOutputType } from "../tools/tool.js";
import type { ObjectSchema, Toolbox } from "../tools/toolbox.js";
import { offer, type CallOptions, type OptionsFor } from "./tools.js";

/** JSON-RPC's code, which the protocol gives to an unknown tool. */
const INVALID_PARAMS = -32602;

// Aliases, since an interface does not fit the index signatures of the SDKs' results.
type McpTool = {
  name: string;
  description?: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
};

type McpResult = {
  content: { type: "text"; text: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
};

/** `Call` is the second argument of the SDK's handlers. */
export interface McpTools<Call = any> {
  /** Handles `tools/list`. */
  list: () => { tools: McpTool[] };
  /** Handles `tools/call`. */
  call: (
    request: { params: { name: string; arguments?: unknown } },
    call: Call,
  ) => Promise<McpResult>;
}

export function mcpTools<Context, Call = any>(
  box: Toolbox<Context>,
  ...options: OptionsFor<Context, CallOptions<Context, Call>>
): McpTools<Call> {
  const tools = offer(box, options[0]);
  return {
    list: () => ({
      tools: box.definitions().map(({ name, description, schema }, index) => {
        const outputSchema = outputSchemaOf(box.tools[index]!.result);
        return {
          name,
          ...(description && { description }),
          inputSchema: schema,
          ...(outputSchema && { outputSchema }),
        };
      }),
    }),
    async call({ params }, call) {
      const found = tools.find((it) => it.name === params.name);
      if (!found) {
        const error = new Error(`There is no tool named ${show(params.name)}.`);
        throw Object.assign(error, { code: INVALID_PARAMS });
      }
      try {
        const { content: text, value } = await found.dispatch(params.arguments, call);
        return {
          content: [{ type: "text", text }],
          ...(isPlain(value) && { structuredContent: value }),
        };
      } catch (error) {
        if (!isToolError(error)) throw error;
        return { content: [{ type: "text", text: error.message }], isError: true };
      }
    },
  };
}

/** Clients check results against it: those of v1 as draft-07, which reads a tuple another way. */
function outputSchemaOf(result: AnyOutputType<unknown> | undefined): ObjectSchema | undefined {
  if (!result) return undefined;
  const { output } = result["~standard"].jsonSchema;
  const schema = output({ target: "draft-2020-12" });
  const isPortable = JSON.stringify(schema) === JSON.stringify(output({ target: "draft-07" }));
  return schema["type"] === "object" && isPortable ? (schema as ObjectSchema) : undefined;
}
