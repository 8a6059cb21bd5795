// Claude signs its thinking together with the system prompt, the tools and all earlier turns, and
// refuses it once any of those has changed. So each turn keeps a hash of what came before it.
import type { Message } from "../client.js";

export interface Replay<Turn> {
  turns: Turn[];
  /** For the `native.prefix` of the reply. */
  prefix: number;
}

/** `head` is what is sent before the messages. */
export function replay<Turn>(
  head: unknown,
  messages: readonly Message[],
  toTurn: (message: Message, keepsThinking: boolean) => Turn,
): Replay<Turn> {
  let prefix = hashed(head, 0);
  const turns = messages.map((message) => {
    const turn = toTurn(message, message.role === "assistant" && message.native?.prefix === prefix);
    prefix = hashed(turn, prefix);
    return turn;
  });
  return { turns, prefix };
}

/** FNV-1a, without the marks for the cache, which Claude does not sign. */
function hashed(value: unknown, seed: number): number {
  const text = JSON.stringify(value, (key, part) =>
    key === "cache_control" || key === "cacheControl" ? undefined : part,
  );
  let hash = seed;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 16777619);
  return hash;
}
