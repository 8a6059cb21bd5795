import type { Target } from "../../runtime/core/form.js";
import type { ToolDefinition } from "../../tools/toolbox.js";
import { checkBody, checkResponse, eventsOf, usageOf, type Params } from "../adapter.js";
import { addDelta, API, messageOf, textOf, toTurn, type Turn } from "./chat-turn.js";
import type { Client, ClientRequest, Message, Reply, ResponseFormat } from "../client.js";
import { withFitIds } from "../history.js";
import { settingsOf, withoutToolOptions, type ClientOptions } from "../options.js";
import { spell as spellParts } from "./parts.js";
import { CHAT_PARTS } from "./spellings.js";
import { CHAT_STOPS, stopOf, unlessOnlyReasoning } from "./stops.js";
import { forOpenai } from "./tool-schemas.js";

/** `new OpenAI()` */
export interface ChatSdk {
  chat: { completions: { create(body: never, options: never): unknown } };
}

interface Completion {
  choices?: { message?: Turn; delta?: Turn; finish_reason?: string | null }[];
  usage?: {
    prompt_tokens: number;
    completion_tokens: number;
    prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
    /** DeepSeek's name for the cached tokens. */
    prompt_cache_hit_tokens?: number;
  } | null;
}

export function openaiChat(sdk: ChatSdk, options: ClientOptions): Client {
  return chatClient("openaiChat", "openai", sdk, options, chatFormat, forOpenai);
}

export function chatFormat(format: ResponseFormat): Params {
  return { response_format: { type: "json_schema", json_schema: format } };
}

export function chatClient(
  name: string,
  target: Target,
  sdk: ChatSdk,
  options: ClientOptions,
  spell: (format: ResponseFormat) => Params,
  offered: (tool: ToolDefinition) => ToolDefinition,
): Required<Omit<Client, "grammar">> {
  const { form, parametersOf } = settingsOf(name, target, options, [
    "messages",
    "response_format",
    "tools",
    "stream",
    "n",
  ]);

  function bodyOf(request: ClientRequest): Params {
    const { messages, system, responseFormat, json, tools } = request;
    const { stream_options: _, ...parameters } = parametersOf(request);
    const functions = tools.map(offered).map(({ schema, strict, ...rest }) => ({
      type: "function",
      function: { ...rest, parameters: schema, ...(strict && { strict }) },
    }));
    return {
      ...(tools.length
        ? { ...parameters, tools: functions }
        : withoutToolOptions(parameters, ["tool_choice", "parallel_tool_calls"])),
      messages: [
        ...(system
          ? [
              {
                role: "system",
                content: request.systemParts ? spellParts(request.systemParts, CHAT_PARTS) : system,
              },
            ]
          : []),
        ...withFitIds(API, messages).map(toChat),
      ],
      ...(responseFormat && spell(responseFormat)),
      ...(json && { response_format: { type: "json_object" } }),
    };
  }

  const send = (request: ClientRequest, more?: Params): unknown =>
    sdk.chat.completions.create(
      { ...bodyOf(request), ...more } as never,
      { signal: request.signal } as never,
    );

  return {
    ...form,
    body: bodyOf,
    read: readCompletion,
    complete: async (request) => readCompletion(await send(request)),
    async *stream(request) {
      const given = parametersOf(request)["stream_options"] as Params | null | undefined;
      // Null leaves the parameter out, for servers that refuse it.
      const more = {
        stream: true,
        ...(given !== null && { stream_options: { include_usage: true, ...given } }),
      };
      const turn: Turn = {};
      let reason: string | null | undefined;
      let usage: Completion["usage"];
      let last: Completion | undefined;
      for await (const chunk of eventsOf<Completion>(send(request, more))) {
        const choice = chunk.choices?.[0];
        checkBody(choice);
        reason = choice?.finish_reason ?? reason;
        usage = chunk.usage ?? usage;
        last = chunk;
        if (!choice?.delta) continue;
        addDelta(turn, choice.delta);
        const text = textOf(choice.delta);
        if (text) yield text;
      }
      yield replyOf(turn, reason, usage, last);
    },
  };
}

function toChat(message: Message): Params {
  if (message.role === "tool")
    return { role: "tool", tool_call_id: message.call.id, content: message.content };
  return message.role === "user"
    ? {
        role: "user",
        content:
          typeof message.content === "string"
            ? message.content
            : spellParts(message.content, CHAT_PARTS),
      }
    : toTurn(message);
}

function readCompletion(response: unknown): Reply {
  checkBody(response);
  checkResponse(response, "choices");
  const { choices, usage } = response as Completion;
  const choice = choices?.[0];
  checkBody(choice);
  return replyOf(choice?.message ?? {}, choice?.finish_reason, usage, response);
}

function replyOf(
  turn: Turn,
  reason: string | null | undefined,
  usage: Completion["usage"],
  raw: unknown,
): Reply {
  const details = usage?.prompt_tokens_details;
  const reply: Reply = {
    message: messageOf(turn),
    stop: turn.refusal ? "refusal" : stopOf(reason, CHAT_STOPS),
    reason: turn.refusal || (reason ?? undefined),
    usage: usageOf(
      [usage?.prompt_tokens],
      [usage?.completion_tokens],
      details?.cached_tokens ?? usage?.prompt_cache_hit_tokens,
      details?.cache_write_tokens,
    ),
    raw,
  };
  return unlessOnlyReasoning(reply, String(turn.reasoning_content || turn.reasoning || ""));
}
