// Earlier turns, made fit to send again. Servers refuse a history with a broken turn in it.
import { parseJson } from "../runtime/core/json.js";
import { isObject } from "../runtime/core/objects.js";
import type { ToolCall } from "../tools/toolbox.js";
import { jsonInText, type Params } from "./adapter.js";
import type { Message } from "./client.js";

export function unlessEmpty(message: Message): Message {
  return message.role !== "assistant" || message.content?.trim() || message.toolCalls?.length
    ? message
    : { role: "assistant", content: "(no answer)" };
}

/** A call's arguments as far as they can be read. The call's result says what was wrong with them. */
export function replayedArguments(given: unknown): Params {
  const json = typeof given === "string" ? (parseJson(given) ?? repaired(given)) : given;
  return isObject(json) ? json : {};
}

export function replayedArgumentText(given: unknown): string {
  return typeof given === "string" && isObject(parseJson(given))
    ? given
    : JSON.stringify(replayedArguments(given));
}

function repaired(text: string): unknown {
  try {
    return jsonInText(text);
  } catch {
    return undefined;
  }
}

/** A result as the user's words, for a server that knows of no such call. */
export function inWords(message: Message): Message {
  return message.role === "tool"
    ? { role: "user", content: `Result of ${message.call.name}:\n${message.content}` }
    : message;
}

/** The calls too, for a provider that drops them from a request without tools. */
export function withCallsInWords(message: Message): Message {
  if (message.role !== "assistant" || !message.toolCalls?.length) return inWords(message);
  const calls = message.toolCalls.map(
    (it) => `Called ${it.name} with ${replayedArgumentText(it.arguments)}`,
  );
  return { role: "assistant", content: [message.content, ...calls].filter(Boolean).join("\n") };
}

/** What both OpenAI and Anthropic take. */
const CALL_ID = /^[\w-]{1,40}$/;

/** Gemini's calls have no id, and other servers repeat theirs. The turns of `api` itself keep what they have. */
export function withFitIds(api: string, messages: readonly Message[]): Message[] {
  const taken = new Set<string>();
  let open: { call: ToolCall; id: string }[] = [];
  const keyOf = (call: ToolCall): string => JSON.stringify([call.id, call.name, call.arguments]);

  function idFor({ id }: ToolCall, isOwn: boolean): string {
    // Nine letters and digits, as Mistral demands.
    for (let n = taken.size; !isOwn && (!CALL_ID.test(id ?? "") || taken.has(id)); n++)
      id = `call${String(n).padStart(5, "0")}`;
    taken.add(id);
    return id;
  }

  return messages.map((message) => {
    if (message.role === "user") return message;
    if (message.role === "assistant") {
      const isOwn = message.native?.api === api;
      open = (message.toolCalls ?? []).map((call) => ({ call, id: idFor(call, isOwn) }));
      return { ...message, toolCalls: open.map(({ call, id }) => ({ ...call, id })) };
    }
    const namesakes = open.filter((it) => it.call.id === message.call.id);
    const answered = namesakes.find((it) => keyOf(it.call) === keyOf(message.call)) ?? namesakes[0];
    open = open.filter((it) => it !== answered);
    return answered ? { ...message, call: { ...message.call, id: answered.id } } : message;
  });
}
