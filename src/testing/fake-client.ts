import type { Client, ClientRequest, Reply } from "../../templates/client/index.js";
import { StructuredError } from "../../templates/runtime/index.js";
import { turnOf } from "./replies.js";

export interface FakeClient extends Client {
  /** What it has been asked, in order. */
  readonly requests: ClientRequest[];
}

/** A stream comes in pieces of about a token. */
const PIECE = /[^]{1,4}/gu;

/**
 * A client that gives one of `replies` to each request. A string is text, an `Error` is thrown,
 * `toolCall(…)` or a list of them is a turn of calls, and any other value is the answer.
 */
export function fakeClient(...replies: unknown[]): FakeClient {
  const turns = replies.map((it) => (it instanceof Error ? it : turnOf(it)));
  const requests: ClientRequest[] = [];

  async function complete(request: ClientRequest): Promise<Reply> {
    const number = requests.push({ ...request, messages: [...request.messages] });
    const turn = turns[number - 1];
    if (!turn) throw outOfReplies(request, number, turns.length);
    if (turn instanceof Error) throw turn;
    const toolCalls = turn.calls.map((call, i) => ({ id: `call_${number}_${i + 1}`, ...call }));
    return {
      message: { role: "assistant", content: turn.text, ...(toolCalls.length && { toolCalls }) },
      stop: "done",
    };
  }

  return {
    // Every output type has this form, whichever targets were built.
    target: "plain",
    requests,
    complete,
    async *stream(request) {
      const reply = await complete(request);
      for (const [piece] of reply.message.content.matchAll(PIECE)) yield piece;
      yield reply;
    },
  };
}

function outOfReplies({ messages }: ClientRequest, number: number, count: number): Error {
  const { role, content } = messages.at(-1)!;
  const said = typeof content === "string" ? `: ${content.slice(0, 500)}` : ".";
  return new StructuredError(
    "config",
    `fakeClient has no reply for request ${number}: it was given ${count}. The last message was the ${role}'s${said}`,
  );
}
