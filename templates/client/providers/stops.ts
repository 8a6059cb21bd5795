// The providers' words for why a model stopped.
import type { Reply } from "../client.js";

export type Stops = Partial<Record<Reply["stop"], string[]>>;

/** OpenAI's, and those of the servers that imitate it. */
export const CHAT_STOPS: Stops = {
  done: ["stop", "tool_calls", "eos", "eos_token", "end"],
  length: ["length", "model_length"],
  refusal: ["content_filter"],
};

export const RESPONSES_STOPS: Stops = {
  done: ["completed"],
  length: ["max_output_tokens", "max_messages", "reasoning_deadline_exceeded"],
  refusal: ["content_filter"],
};

export const ANTHROPIC_STOPS: Stops = {
  done: ["end_turn", "tool_use"],
  length: ["max_tokens", "model_context_window_exceeded"],
  refusal: ["refusal"],
  invalid: ["schema_enforcement_failed"],
};

export const GEMINI_STOPS: Stops = {
  done: ["STOP"],
  length: ["MAX_TOKENS", "CONTINUATION"],
  refusal: [
    "SAFETY",
    "RECITATION",
    "LANGUAGE",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "ESCALATION",
    "MODEL_ARMOR",
    "IMAGE_SAFETY",
    "IMAGE_PROHIBITED_CONTENT",
    "IMAGE_RECITATION",
  ],
};

export function stopOf(reason: string | null | undefined, stops: Stops): Reply["stop"] {
  const known = Object.keys(stops) as Reply["stop"][];
  return known.find((stop) => stops[stop]!.includes(reason!)) ?? "other";
}

/** A server that takes the whole reply for reasoning reports success, with no answer. */
export function unlessOnlyReasoning(reply: Reply, reasoning: string): Reply {
  const { content, toolCalls } = reply.message;
  if (reply.stop !== "done" || content.trim() || toolCalls?.length || !reasoning.trim())
    return reply;
  const reason =
    "all of it came as reasoning (reasoning_content), and none as the answer. " +
    "Turn the model's thinking off, or start the server with the reasoning parser that fits the model.";
  return { ...reply, stop: "unparsed", reason };
}
