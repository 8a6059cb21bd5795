import {
  argumentText,
  checkOptions,
  stopOf,
  usageOf,
  withoutToolOptions,
  type ClientOptions,
  type Params,
} from "./adapter.js";
import type { Client, ClientRequest, Message, Reply } from "./client.js";
import { forOpenai } from "./tool-schemas.js";

/** `new OpenAI()` */
export interface ResponsesSdk {
  responses: { create(body: never, options: never): unknown };
}

interface Item {
  type: string;
  id?: string;
  phase?: string | null;
  content?: { type: string; text?: string; refusal?: string }[];
  call_id: string;
  name: string;
  arguments: string;
}

interface Response {
  status?: string;
  incomplete_details?: { reason?: string } | null;
  error?: { message: string } | null;
  output?: Item[];
  usage?: { input_tokens: number; output_tokens: number } | null;
}

interface StreamEvent {
  type: string;
  item?: Item;
  item_id?: string;
  delta?: string;
  message?: string;
  response?: Response;
}

const API = "openai-responses";
const LENGTH_STOPS = ["max_output_tokens", "max_messages", "reasoning_deadline_exceeded"];

export function openaiResponses(sdk: ResponsesSdk, options: ClientOptions): Client {
  checkOptions("openaiResponses", options, [
    "input",
    "instructions",
    "text.format",
    "tools",
    "stream",
    "background",
  ]);

  function send(
    { messages, system, model, signal, responseFormat, tools }: ClientRequest,
    more?: Params,
  ): unknown {
    const functions = tools.map(forOpenai).map(({ schema, ...rest }) => ({
      type: "function",
      ...rest,
      parameters: schema,
    }));
    const body = {
      ...(tools.length
        ? { ...options, tools: functions }
        : withoutToolOptions(options, ["tool_choice", "parallel_tool_calls"])),
      model: model ?? options.model,
      instructions: system,
      input: messages.flatMap(toItems),
      ...(responseFormat && {
        text: {
          ...(options["text"] as Params),
          format: { type: "json_schema", ...responseFormat },
        },
      }),
      ...more,
    };
    return sdk.responses.create(body as never, { signal } as never);
  }

  return {
    target: "openai",
    complete: async (request) => replyOf((await send(request)) as Response),
    async *stream(request) {
      const commentary = new Set<string | undefined>();
      for await (const event of (await send(request, {
        stream: true,
      })) as AsyncIterable<StreamEvent>) {
        const { type, item, response } = event;
        if (item?.phase === "commentary") commentary.add(item.id);
        if (type === "response.output_text.delta" && !commentary.has(event.item_id))
          yield event.delta!;
        if (type === "error") throw new Error(event.message, { cause: event });
        if (/^response\.(?:completed|incomplete|failed)$/.test(type)) yield replyOf(response!);
      }
    },
  };
}

function toItems(message: Message): unknown[] {
  if (message.role === "tool")
    return [{ type: "function_call_output", call_id: message.call.id, output: message.content }];
  if (message.role === "user") return [{ role: "user", content: message.content }];
  if (message.native?.api === API) return message.native.turn as unknown[];
  const calls = (message.toolCalls ?? []).map((call) => ({
    type: "function_call",
    call_id: call.id,
    name: call.name,
    arguments: argumentText(call),
  }));
  return [...(message.content ? [{ role: "assistant", content: message.content }] : []), ...calls];
}

function replyOf(response: Response): Reply {
  const { status, output = [], usage } = response;
  const messages = output.filter((it) => it.type === "message" && it.phase !== "commentary");
  const finals = messages.filter((it) => it.phase === "final_answer");
  const parts = (finals.length ? finals.slice(-1) : messages).flatMap((it) => it.content ?? []);
  const refusal = output
    .flatMap((it) => (it.type === "message" && it.content) || [])
    .find((it) => it.type === "refusal");
  const reason = status === "incomplete" ? response.incomplete_details?.reason : status;
  const toolCalls = output
    .filter((it) => it.type === "function_call")
    .map((it) => ({ id: it.call_id, name: it.name, arguments: it.arguments }));
  return {
    message: {
      role: "assistant",
      content: parts.map((it) => it.text ?? "").join(""),
      toolCalls,
      native: { api: API, turn: output },
    },
    stop: refusal ? "refusal" : stopOf(reason, ["completed"], LENGTH_STOPS, ["content_filter"]),
    reason: refusal?.refusal ?? response.error?.message ?? reason,
    usage: usageOf([usage?.input_tokens], [usage?.output_tokens]),
    raw: response,
  };
}
