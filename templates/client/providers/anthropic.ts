import {
  bareSchema,
  checkResponse,
  configError,
  eventsOf,
  usageOf,
  type Params,
} from "../adapter.js";
import type { Client, ClientRequest, Message, Reply, ResponseFormat } from "../client.js";
import { replayedArguments, withFitIds } from "../history.js";
import { settingsOf, withoutToolOptions, type ClientOptions } from "../options.js";
import { spell } from "./parts.js";
import { ANTHROPIC_PARTS } from "./spellings.js";
import { ANTHROPIC_STOPS, stopOf } from "./stops.js";
import { replay } from "./thinking.js";

/** `new Anthropic()` */
export interface AnthropicSdk {
  messages: { create(body: never, options: never): unknown };
}

export interface AnthropicOptions extends ClientOptions {
  /** Default: 8192, plus the budget for thinking. */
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
  thinking?: string;
  signature?: string;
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
  delta?: Stop & { text?: string; partial_json?: string; thinking?: string; signature?: string };
  usage?: Response["usage"];
}

const API = "anthropic";
const ANSWER_TOKENS = 8192;
/** The SDK refuses to wait for a longer reply unless it is streamed. */
const MAX_UNSTREAMED_TOKENS = 21_333;

export function anthropic(sdk: AnthropicSdk, { forceTool, ...options }: AnthropicOptions): Client {
  const { form, parametersOf } = settingsOf("anthropic", "anthropic", options, [
    "messages",
    "system",
    "output_config.format",
    "output_format",
    "tools",
    "stream",
  ]);
  if (forceTool) checkForcing(options);

  function asking(
    format: ResponseFormat,
    messages: readonly Message[],
    parameters: Params,
  ): Params {
    if (forceTool) {
      checkForcing(parameters);
      // The models that need this way of asking refuse the strict flag.
      return {
        tools: [toTool({ ...format, strict: false })],
        tool_choice: { type: "tool", name: format.name },
      };
    }
    if (messages[messages.length - 1]?.role === "assistant") {
      throw configError(
        "Anthropic cannot continue an assistant's message under an output format. End with the user's.",
      );
    }
    return {
      output_config: {
        ...(parameters["output_config"] as Params),
        format: { type: "json_schema", schema: bareSchema("anthropic", format) },
      },
    };
  }

  function prepare(request: ClientRequest): { body: Params; prefix: number } {
    const { messages, system, responseFormat, tools } = request;
    const parameters = parametersOf(request);
    const body: Params = {
      ...(tools.length
        ? { ...parameters, tools: tools.map(toTool) }
        : withoutToolOptions(parameters, ["tool_choice"])),
      max_tokens: parameters["max_tokens"] ?? defaultTokens(parameters),
      system: request.systemParts ? spell(request.systemParts, ANTHROPIC_PARTS) : system,
      ...(responseFormat && asking(responseFormat, messages, parameters)),
    };
    const { turns, prefix } = replay(
      [body["system"], body["tools"]],
      withFitIds(API, messages),
      toTurn,
    );
    return { body: { ...body, messages: turns }, prefix };
  }

  async function* stream(request: ClientRequest): AsyncGenerator<string | Reply> {
    const { body, prefix } = prepare(request);
    const call = sdk.messages.create(
      { ...body, stream: true } as never,
      { signal: request.signal } as never,
    );
    const answerType = forceTool && request.responseFormat ? "tool_use" : "text";
    const response: Response = { content: [] };
    for await (const event of eventsOf<StreamEvent>(call)) {
      const piece = addEvent(response, event);
      if (piece && response.content[event.index]?.type === answerType) yield piece;
    }
    yield replyOf(response, prefix);
  }

  return {
    ...form,
    body: (request) => prepare(request).body,
    read: replyOf,
    stream,
    async complete(request) {
      const parameters = parametersOf(request);
      if (!parameters["max_tokens"] && defaultTokens(parameters) > MAX_UNSTREAMED_TOKENS)
        for await (const piece of stream(request)) if (typeof piece !== "string") return piece;
      const { body, prefix } = prepare(request);
      const response = await sdk.messages.create(
        body as never,
        { signal: request.signal } as never,
      );
      return replyOf(response as Response, prefix);
    },
  };
}

type Thinking = { type?: string; budget_tokens?: number } | undefined;

function checkForcing({ thinking }: Params): void {
  if ((thinking as Thinking)?.type === "enabled")
    throw configError(
      "Anthropic does not force a tool while thinking is enabled. Leave out forceTool.",
    );
}

function defaultTokens({ thinking }: Params): number {
  return ANSWER_TOKENS + ((thinking as Thinking)?.budget_tokens ?? 0);
}

/** Gives the text or JSON that the event adds to its block. */
function addEvent(response: Response, event: StreamEvent): string | undefined {
  const { type, index, delta } = event;
  const counts = Object.entries(event.message?.usage ?? event.usage ?? {}).filter(
    ([, count]) => count !== null,
  );
  if (counts.length) response.usage = { ...response.usage, ...Object.fromEntries(counts) };
  if (type === "message_delta") Object.assign(response, delta);
  if (type === "content_block_start") response.content[index] = { ...event.content_block! };
  const block = response.content[index];
  if (!block || !delta) return undefined;
  if (delta.text) block.text += delta.text;
  if (delta.thinking) block.thinking += delta.thinking;
  if (delta.signature) block.signature = delta.signature;
  if (delta.partial_json)
    block.input = (typeof block.input === "string" ? block.input : "") + delta.partial_json;
  return delta.text ?? delta.partial_json;
}

function toTool({ name, description, schema, strict }: ResponseFormat): Params {
  return { name, description, input_schema: schema, ...(strict && { strict }) };
}

/** The API joins consecutive turns of one role, as the results of several calls are. */
function toTurn(message: Message, keepsThinking: boolean): Params {
  if (message.role === "tool") {
    const result = {
      type: "tool_result",
      tool_use_id: message.call.id,
      content: message.content,
      is_error: !!message.error,
    };
    return { role: "user", content: [result] };
  }
  if (message.role === "user")
    return {
      role: "user",
      content:
        typeof message.content === "string"
          ? message.content
          : spell(message.content, ANTHROPIC_PARTS),
    };
  const { native, content, toolCalls = [] } = message;
  if (native?.api !== API && !toolCalls.length) return { role: "assistant", content };
  const blocks: Block[] =
    native?.api === API
      ? (native.turn as Block[])
      : [
          // The API refuses a block of white space, which other models write before their calls.
          { type: "text", text: content?.trim() },
          ...toolCalls.map(({ id, name, arguments: input }) => ({
            type: "tool_use",
            id,
            name,
            input,
          })),
        ];
  return {
    role: "assistant",
    content: blocks
      .filter((it) =>
        it.type.endsWith("thinking") ? keepsThinking : it.type !== "text" || it.text,
      )
      .map((it) => (it.type === "tool_use" ? { ...it, input: replayedArguments(it.input) } : it)),
  };
}

function replyOf(response: Response, prefix?: number): Reply {
  checkResponse(response, "content");
  const { content, stop_reason: reason, usage } = response;
  const text = content.map((it) => (it.type === "text" ? it.text : "")).join("");
  const toolCalls = content
    .filter((it) => it.type === "tool_use")
    .map((it) => ({ id: it.id!, name: it.name!, arguments: it.input }));
  return {
    message: {
      role: "assistant",
      content: text,
      toolCalls,
      native: { api: API, turn: content, prefix },
    },
    stop: stopOf(reason, ANTHROPIC_STOPS),
    reason: response.stop_details?.explanation ?? reason ?? undefined,
    usage: usageOf(
      [usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens],
      [usage?.output_tokens],
      usage?.cache_read_input_tokens,
      usage?.cache_creation_input_tokens,
    ),
    raw: response,
  };
}
