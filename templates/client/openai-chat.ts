import type { Target } from "../runtime/core/form.js";
import {
  argumentText,
  checkOptions,
  stopOf,
  usageOf,
  withoutToolOptions,
  type ClientOptions,
  type Params,
} from "./adapter.js";
import type { Client, ClientRequest, Message, Reply, ResponseFormat } from "./client.js";
import { forOpenai, forServers } from "./tool-schemas.js";

/** `new OpenAI()` */
export interface ChatSdk {
  chat: { completions: { create(body: never, options: never): unknown } };
}

interface Turn {
  /** Some compatible servers send parts, with their reasoning among them. */
  content?: string | { type: string; text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: { id: string; function?: { name: string; arguments: string } }[] | null;
}

interface Completion {
  choices?: { message?: Turn; delta?: Turn; finish_reason?: string | null }[];
  usage?: { prompt_tokens: number; completion_tokens: number } | null;
}

export function openaiChat(sdk: ChatSdk, options: ClientOptions): Client {
  return chatClient("openaiChat", "openai", sdk, options, chatFormat);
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
): Required<Pick<Client, "target" | "complete" | "stream">> {
  checkOptions(name, options, ["messages", "response_format", "tools", "stream", "n"]);
  const { stream_options: streamOptions, ...parameters } = options;

  function send(
    { messages, system, model, signal, responseFormat, tools }: ClientRequest,
    more?: Params,
  ): unknown {
    const offered = target === "selfhosted" ? forServers : forOpenai;
    const functions = tools.map(offered).map(({ schema, strict, ...rest }) => ({
      type: "function",
      function: { ...rest, parameters: schema, ...(strict && { strict }) },
    }));
    const body = {
      ...(tools.length
        ? { ...parameters, tools: functions }
        : withoutToolOptions(parameters, ["tool_choice", "parallel_tool_calls"])),
      model: model ?? options.model,
      messages: [...(system ? [{ role: "system", content: system }] : []), ...messages.map(toChat)],
      ...(responseFormat && spell(responseFormat)),
      ...more,
    };
    return sdk.chat.completions.create(body as never, { signal } as never);
  }

  return {
    target,
    async complete(request) {
      const response = (await send(request)) as Completion;
      const choice = response.choices?.[0];
      return replyOf(choice?.message ?? {}, choice?.finish_reason, response.usage, response);
    },
    async *stream(request) {
      const more = {
        stream: true,
        stream_options: { include_usage: true, ...(streamOptions as Params) },
      };
      const turn = { content: "", refusal: "" };
      let reason: string | null | undefined;
      let usage: Completion["usage"];
      let last: Completion | undefined;
      for await (const chunk of (await send(request, more)) as AsyncIterable<Completion>) {
        const { delta, finish_reason: finish } = chunk.choices?.[0] ?? {};
        reason = finish ?? reason;
        usage = chunk.usage ?? usage;
        last = chunk;
        turn.refusal += delta?.refusal ?? "";
        const text = textOf(delta ?? {});
        turn.content += text;
        if (text) yield text;
      }
      yield replyOf(turn, reason, usage, last);
    },
  };
}

function textOf({ content }: Turn): string {
  return Array.isArray(content)
    ? content.map((it) => (it.type === "text" ? it.text : "")).join("")
    : (content ?? "");
}

function toChat(message: Message): Params {
  if (message.role === "tool")
    return { role: "tool", tool_call_id: message.call.id, content: message.content };
  if (message.role === "user" || !message.toolCalls?.length)
    return { role: message.role, content: message.content };
  const calls = message.toolCalls.map((call) => ({
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: argumentText(call) },
  }));
  return { role: "assistant", content: message.content || null, tool_calls: calls };
}

function replyOf(
  turn: Turn,
  reason: string | null | undefined,
  usage: Completion["usage"],
  raw: unknown,
): Reply {
  const toolCalls = (turn.tool_calls ?? []).flatMap(({ id, function: called }) =>
    called ? { id, name: called.name, arguments: called.arguments } : [],
  );
  return {
    message: { role: "assistant", content: textOf(turn), toolCalls },
    stop: turn.refusal
      ? "refusal"
      : stopOf(reason, ["stop", "tool_calls"], ["length"], ["content_filter"]),
    reason: turn.refusal || (reason ?? undefined),
    usage: usageOf([usage?.prompt_tokens], [usage?.completion_tokens]),
    raw,
  };
}
