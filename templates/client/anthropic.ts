import { parseJson } from "../runtime/core/json.js";
import {
  argumentText,
  bareSchema,
  checkOptions,
  configError,
  stopOf,
  usageOf,
  withoutToolOptions,
} from "./adapter.js";
import type { ClientOptions, Params } from "./adapter.js";
import type { Client, ClientRequest, Message, Reply, ResponseFormat } from "./client.js";

/** `new Anthropic()` */
export interface AnthropicSdk {
  messages: { create(body: never, options: never): unknown };
}

export interface AnthropicOptions extends ClientOptions {
  /** Default: 8192. */
  max_tokens?: number;
  /** Asks for the answer as a forced tool call, for models without output formats. The newest models refuse it. */
  forceTool?: boolean;
}

interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
}

interface Stop {
  stop_reason?: string | null;
  stop_details?: { explanation?: string | null } | null;
}

interface Response extends Stop {
  content: Block[];
  usage?:
    | Partial<
        Record<
          | "input_tokens"
          | "cache_creation_input_tokens"
          | "cache_read_input_tokens"
          | "output_tokens",
          number | null
        >
      >
    | undefined;
}

interface StreamEvent {
  type: string;
  index: number;
  message?: Response;
  content_block?: Block;
  delta?: Stop & { text?: string; partial_json?: string };
  usage?: Response["usage"];
}

const API = "anthropic";

export function anthropic(sdk: AnthropicSdk, { forceTool, ...options }: AnthropicOptions): Client {
  checkOptions("anthropic", options, [
    "messages",
    "system",
    "output_config.format",
    "output_format",
    "tools",
    "stream",
  ]);
  if (forceTool && (options["thinking"] as Params | undefined)?.["type"] === "enabled") {
    throw configError(
      "Anthropic does not force a tool while thinking is enabled. Leave out forceTool.",
    );
  }

  function asking(format: ResponseFormat, messages: readonly Message[]): Params {
    if (forceTool)
      return { tools: [toTool(format)], tool_choice: { type: "tool", name: format.name } };
    if (messages[messages.length - 1]?.role === "assistant") {
      throw configError(
        "Anthropic cannot continue an assistant's message under an output format. End with the user's.",
      );
    }
    return {
      output_config: {
        ...(options["output_config"] as Params),
        format: { type: "json_schema", schema: bareSchema("anthropic", format) },
      },
    };
  }

  function send(
    { messages, system, model, signal, responseFormat, tools }: ClientRequest,
    more?: Params,
  ): unknown {
    const body = {
      ...(tools.length
        ? { ...options, tools: tools.map(toTool) }
        : withoutToolOptions(options, ["tool_choice"])),
      model: model ?? options.model,
      max_tokens: options.max_tokens ?? 8192,
      system,
      messages: messages.map(toTurn),
      ...(responseFormat && asking(responseFormat, messages)),
      ...more,
    };
    return sdk.messages.create(body as never, { signal } as never);
  }

  return {
    target: "anthropic",
    complete: async (request) => replyOf((await send(request)) as Response),
    async *stream(request) {
      const response: Response = { content: [] };
      for await (const event of (await send(request, {
        stream: true,
      })) as AsyncIterable<StreamEvent>) {
        const { type, index, delta } = event;
        const counts = Object.entries(event.message?.usage ?? event.usage ?? {}).filter(
          ([, count]) => count !== null,
        );
        if (counts.length) response.usage = { ...response.usage, ...Object.fromEntries(counts) };
        if (type === "message_delta") Object.assign(response, delta);
        if (type === "content_block_start") response.content[index] = { ...event.content_block! };
        const block = response.content[index];
        const piece = delta?.text ?? delta?.partial_json;
        if (!block || !piece) continue;
        if (block.type === "text") block.text += piece;
        else block.input = (typeof block.input === "string" ? block.input : "") + piece;
        if (block.type === (forceTool ? "tool_use" : "text")) yield piece;
      }
      const { message, ...reply } = replyOf(response);
      // Its reasoning was not collected, so this turn cannot go back as the API's own.
      yield {
        ...reply,
        message: { role: "assistant", content: message.content, toolCalls: message.toolCalls! },
      };
    },
  };
}

function toTool({ name, description, schema, strict }: ResponseFormat): Params {
  return { name, description, input_schema: schema, ...(strict && { strict }) };
}

/** The API joins consecutive turns of one role, as the results of several calls are. */
function toTurn(message: Message): Params {
  if (message.role === "tool") {
    const result = {
      type: "tool_result",
      tool_use_id: message.call.id,
      content: message.content,
      is_error: !!message.error,
    };
    return { role: "user", content: [result] };
  }
  if (message.role === "assistant" && message.native?.api === API)
    return { role: "assistant", content: message.native.turn };
  if (message.role === "user" || !message.toolCalls?.length)
    return { role: message.role, content: message.content };
  const calls = message.toolCalls.map((call) => ({
    type: "tool_use",
    id: call.id,
    name: call.name,
    input: parseJson(argumentText(call)) ?? {},
  }));
  return {
    role: "assistant",
    content: [...(message.content ? [{ type: "text", text: message.content }] : []), ...calls],
  };
}

function replyOf(response: Response): Reply {
  const { content, stop_reason: reason, usage } = response;
  const text = content.map((it) => (it.type === "text" ? it.text : "")).join("");
  const toolCalls = content
    .filter((it) => it.type === "tool_use")
    .map((it) => ({ id: it.id!, name: it.name!, arguments: it.input }));
  return {
    message: { role: "assistant", content: text, toolCalls, native: { api: API, turn: content } },
    stop: stopOf(
      reason,
      ["end_turn", "tool_use"],
      ["max_tokens", "model_context_window_exceeded"],
      ["refusal"],
    ),
    reason: response.stop_details?.explanation ?? reason ?? undefined,
    usage: usageOf(
      [usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens],
      [usage?.output_tokens],
    ),
    raw: response,
  };
}
