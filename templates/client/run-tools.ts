// The loop of a model and its tools.
import { StructuredError } from "../runtime/core/error.js";
import type { DeepPartial } from "../runtime/stream/stream.js";
import type { AnyOutputType, Toolbox, ToolCall, ToolResult } from "../tools/toolbox.js";
import { running, unlessAborted, type Running } from "./abort.js";
import { configError } from "./adapter.js";
import { Attempts } from "./attempts.js";
import type { Client, ClientRequest, Message, Reply, Usage } from "./client.js";
import { askedForm, checkCount, Exchange, type StructuredOptions } from "./exchange.js";
import { withFormatInPrompt } from "./instruction.js";
import { withCalls, type CheckedReply } from "./reply.js";
import { clientRequest, responseFormat } from "./request.js";
import { send, sendStreaming, type Outcome } from "./send.js";

export interface RunOptions<T> extends Omit<StructuredOptions, "strict"> {
  tools: Toolbox;
  /** The type of the final answer. Without it, the answer is text. */
  output?: AnyOutputType<T> | undefined;
  /** How many requests may offer the tools. Default: 10. */
  maxTurns?: number | undefined;
}

export interface Run<T> {
  value: T;
  text: string;
  /** The whole conversation, to go on from. */
  messages: Message[];
  usage: Usage;
  attempts: number;
}

export type RunEvent<T> =
  | { type: "text"; text: string }
  | { type: "partial"; partial: DeepPartial<T> }
  | { type: "call"; call: ToolCall }
  | { type: "result"; result: ToolResult };

/** Under a grammar every reply is a call, so one more tool ends the loop. */
const FINISH = {
  name: "ready_to_answer",
  description: "Call this once you need no other tool.",
  schema: { type: "object" as const, properties: {}, additionalProperties: false },
  strict: true,
};

/** Lets a model call tools until it answers. The calls of one turn run concurrently. */
export function runTools<T = undefined>(client: Client, options: RunOptions<T>): Promise<Run<T>> {
  return running(options.signal, (signal) => loop(client, { ...options, signal }, false)).answer();
}

/** The same, yielding the calls, their results, and the answer as it grows. */
export function streamTools<T = undefined>(
  client: Client,
  options: RunOptions<T>,
): Running<RunEvent<T>, Run<T>> {
  return running(options.signal, (signal) => loop(client, { ...options, signal }, true));
}

/** An exception waits for the other calls, so that none still runs while the caller cleans up. */
async function dispatchAll(tools: Toolbox, calls: ToolCall[]): Promise<ToolResult[]> {
  const results = calls.map((call) => tools.dispatch(call));
  await Promise.allSettled(results);
  return Promise.all(results);
}

async function* loop<T>(
  client: Client,
  { tools, output, maxTurns = 10, retries = 0, ...options }: RunOptions<T>,
  isStreaming: boolean,
): AsyncGenerator<RunEvent<T>, Run<T>> {
  checkCount("maxTurns", maxTurns, 1);
  checkCount("retries", retries, 0);
  const type = output && askedForm(client, output, options.mode);
  const attempts = new Attempts(options.onAttempt);
  const messages = [...options.messages];
  let isGrammar = options.toolConstraint === "grammar";
  if (isGrammar && tools.tools.some((it) => it.name === FINISH.name))
    throw configError(`Under a grammar, ${FINISH.name} ends the loop. Rename your tool.`);
  const definitions: Toolbox["definitions"] = (...given) => [
    ...tools.definitions(...given),
    FINISH,
  ];
  let offered = isGrammar ? { ...tools, definitions } : tools;

  async function* ask(request: ClientRequest): AsyncGenerator<RunEvent<T>, Outcome> {
    if (!isStreaming || isGrammar) return send(client, request);
    const parser = type?.stream();
    return yield* sendStreaming(client, request, (text): RunEvent<T> | undefined => {
      if (!parser) return { type: "text", text };
      const partial = parser.push(text);
      return partial === undefined ? undefined : { type: "partial", partial };
    });
  }

  function* end(value: unknown, { message }: Reply): Generator<RunEvent<T>, Run<T>> {
    if (type) yield { type: "partial", partial: value as DeepPartial<T> };
    return {
      value: value as T,
      text: message.content,
      messages: [...messages, message],
      usage: attempts.usage,
      attempts: attempts.count,
    };
  }

  for (let turn = 0; ; turn++) {
    if (turn >= maxTurns && offered.tools.length)
      throw attempts.attachTo(
        new StructuredError("limit", `There is no answer after ${maxTurns} turns. Raise maxTurns.`),
      );
    const asked = { ...options, messages: [...messages], tools: offered };
    let request = clientRequest(client, asked);
    // Not every provider enforces a format beside tools, so the model is shown it.
    if (type && !isGrammar)
      request = withFormatInPrompt(
        request,
        responseFormat(type),
        "Give your final answer as JSON alone, of this type:",
      );
    const outcome = withCalls(client, asked, request, yield* ask(request));
    attempts.add(outcome);
    if (outcome.reply?.stop === "invalid" && retries-- > 0) continue;
    if (outcome.error) throw outcome.error;

    const reply = outcome.reply as CheckedReply;
    if (isGrammar && reply.toolCalls[0]?.name === FINISH.name) {
      isGrammar = false;
      offered = { ...tools, tools: [] };
      if (type) break;
      continue;
    }
    if (!reply.toolCalls.length) {
      if (!type) return yield* end(undefined, reply);
      const result = type.safeFromText(reply.message.content);
      if (result.ok && !result.prose) return yield* end(result.value, reply);
      const isWrong = !result.ok && result.error.kind === "invalid";
      const content = isWrong ? result.error.feedback() : "Give your final answer as JSON.";
      messages.push(reply.message, { role: "user", content });
      break;
    }
    for (const call of reply.toolCalls) yield { type: "call", call };
    const results = await unlessAborted(options.signal, () =>
      dispatchAll(tools, reply.toolCalls),
    ).catch((error) => {
      // A tool's own request to a model has its own account.
      throw error instanceof StructuredError && error.attempts === undefined
        ? attempts.attachTo(error)
        : error;
    });
    messages.push(reply.message, ...results);
    for (const result of results) yield { type: "result", result };
  }

  const exchange = new Exchange(client, type!, { ...options, messages, retries }, attempts);
  for (;;) {
    const answer = exchange.settle(yield* ask(exchange.request));
    if (!answer) continue;
    // A forced tool's call would need a result before the conversation could go on.
    const { message } = answer.reply;
    const content = JSON.stringify(message.toolCalls?.[0]?.arguments);
    return yield* end(
      answer.value,
      content ? { ...answer.reply, message: { role: "assistant", content } } : answer.reply,
    );
  }
}
