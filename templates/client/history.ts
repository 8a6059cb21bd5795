// Earlier turns, made fit to send again. Servers refuse a history with a broken turn in it.
import { unwrap } from "../runtime/core/form.js";
import { anyJson, parseJson } from "../runtime/core/json.js";
import { isObject } from "../runtime/core/objects.js";
import { readText } from "../runtime/reply/reply.js";
import type { Params } from "./adapter.js";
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
  const form = { read: anyJson, layouts: () => [], strict: "{}", relaxed: "{}" };
  try {
    return unwrap(readText({ name: "", form }, text, true));
  } catch {
    return undefined;
  }
}
