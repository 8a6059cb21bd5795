import { checkResponse, eventsOf, usageOf, type Params } from "../adapter.js";
import type { Client, ClientRequest, Message, Reply } from "../client.js";
import { replayedArgumentText, withFitIds } from "../history.js";
import { settingsOf, withoutToolOptions, type ClientOptions } from "../options.js";
import { spell, systemText } from "./parts.js";
import { RESPONSES_PARTS } from "./spellings.js";
import { RESPONSES_STOPS, stopOf } from "./stops.js";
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
  usage?: {
    input_tokens: number;
    output_tokens: number;
    input_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  } | null;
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

export function openaiResponses(sdk: ResponsesSdk, options: ClientOptions): Client {
  const { form, parametersOf } = settingsOf("openaiResponses", "openai", options, [
    "input",
    "instructions",
    "text.format",
    "tools",
    "stream",
    "background",
  ]);

  function bodyOf(request: ClientRequest): Params {
    const { messages, responseFormat, json, tools } = request;
    const system = systemText(request);
    const parameters = parametersOf(request);
    const functions = tools.map(forOpenai).map(({ schema, ...rest }) => ({
      type: "function",
      ...rest,
      parameters: schema,
    }));
    const format = responseFormat
      ? { type: "json_schema", ...responseFormat }
      : json && { type: "json_object" };
    const input = withFitIds(API, messages).flatMap(toItems);
    return {
      ...(tools.length
        ? { ...parameters, tools: functions }
        : withoutToolOptions(parameters, ["tool_choice", "parallel_tool_calls"])),
      // JSON mode demands the word JSON in the input, and does not look for it in the instructions.
      ...(json
        ? { input: [{ role: "system", content: system }, ...input] }
        : { instructions: system, input }),
      ...(format && { text: { ...(parameters["text"] as Params), format } }),
    };
  }

  const send = (request: ClientRequest, more?: Params): unknown =>
    sdk.responses.create(
      { ...bodyOf(request), ...more } as never,
      { signal: request.signal } as never,
    );

  return {
    ...form,
    body: bodyOf,
    read: replyOf,
    complete: async (request) => replyOf((await send(request)) as Response),
    async *stream(request) {
      const commentary = new Set<string | undefined>();
      for await (const event of eventsOf<StreamEvent>(send(request, { stream: true }))) {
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
  if (message.role === "user")
    return [
      {
        role: "user",
        content:
          typeof message.content === "string"
            ? message.content
            : spell(message.content, RESPONSES_PARTS),
      },
    ];
  if (message.native?.api === API)
    return (message.native.turn as Item[]).map((it) =>
      it.type === "function_call" ? { ...it, arguments: replayedArgumentText(it.arguments) } : it,
    );
  const calls = (message.toolCalls ?? []).map((call) => ({
    type: "function_call",
    call_id: call.id,
    name: call.name,
    arguments: replayedArgumentText(call.arguments),
  }));
  return [...(message.content ? [{ role: "assistant", content: message.content }] : []), ...calls];
}

function replyOf(response: Response): Reply {
  checkResponse(response, "status");
  const { status, output = [], usage } = response;
  const details = usage?.input_tokens_details;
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
    stop: refusal ? "refusal" : stopOf(reason, RESPONSES_STOPS),
    reason: refusal?.refusal ?? response.error?.message ?? reason,
    usage: usageOf(
      [usage?.input_tokens],
      [usage?.output_tokens],
      details?.cached_tokens,
      details?.cache_write_tokens,
    ),
    raw: response,
  };
}
