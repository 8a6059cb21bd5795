import { readArguments } from "../tools/toolbox.js";
import type { Repair } from "../runtime/core/repair.js";
import type { DeepPartial, Stream } from "../runtime/stream/stream.js";
import type { AnyOutputType } from "../tools/toolbox.js";
import { argumentText, configError } from "./adapter.js";
import type { Client, ClientRequest, Message, Reply, Usage } from "./client.js";
import {
  apiError,
  checkStop,
  clientRequest,
  complete,
  formatFor,
  type RequestOptions,
} from "./request.js";

export interface StructuredOptions extends Omit<RequestOptions, "responseFormat"> {
  /** How often to ask again, with feedback, after an answer that cannot be read. Default: 0. */
  retries?: number | undefined;
  /** Whether the provider is to enforce the schema. Default: true. */
  strict?: boolean | undefined;
}

export interface Answer<T> {
  value: T;
  repairs: Repair[];
  /** What the reply said besides its answer and its reasoning. */
  prose?: string;
  /** Summed over all attempts. */
  usage: Usage;
  attempts: number;
  /** The last one. */
  reply: Reply;
}

export interface StructuredStream<T> extends AsyncIterable<DeepPartial<T>> {
  /** The partial value with a new identity, for UI frameworks. */
  snapshot(): DeepPartial<T> | undefined;
  /** Reads what is left of the stream. */
  answer(): Promise<Answer<T>>;
}

/** The attempts at one answer. */
class Exchange<T> {
  readonly type: AnyOutputType<T>;
  request: ClientRequest;

  private readonly retries: number;
  private readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };
  private attempts = 0;

  constructor(
    client: Client,
    type: AnyOutputType<T>,
    { retries = 0, strict, ...options }: StructuredOptions,
  ) {
    if (!Number.isSafeInteger(retries) || retries < 0)
      throw configError(`retries must be a whole number, 0 or more, not ${retries}.`);
    if ("responseFormat" in options)
      throw configError("The type is the response format. For another one, use requestReply.");
    const [form, responseFormat] = formatFor(client, type, strict);
    this.type = form;
    this.retries = retries;
    this.request = clientRequest(client, { ...options, responseFormat });
  }

  /** The answer; or nothing, with `request` set to ask again. */
  settle(reply: Reply): Answer<T> | undefined {
    const { usage, request } = this;
    this.attempts++;
    usage.inputTokens += reply.usage?.inputTokens ?? 0;
    usage.outputTokens += reply.usage?.outputTokens ?? 0;
    const calls =
      reply.message.toolCalls?.filter((it) => it.name === request.responseFormat!.name) ?? [];
    // Two calls are two candidates, as two values in a text would be.
    const text = calls.length ? calls.map(argumentText).join("\n") : reply.message.content;
    const isParsed = calls.length === 1 && typeof calls[0]!.arguments !== "string";
    const result = isParsed ? readArguments(this.type, calls[0]!) : this.type.safeFromText(text);
    if (result.ok) {
      const { value, repairs, prose } = result;
      return { value, repairs, ...(prose && { prose }), usage, attempts: this.attempts, reply };
    }

    const { error } = result;
    if (this.attempts > this.retries || error.kind === "limit" || error.kind === "config")
      throw error;
    const turns: Message[] = [
      { role: "assistant", content: text.trim() || "(no answer)" },
      { role: "user", content: error.feedback() },
    ];
    this.request = { ...request, messages: [...request.messages, ...turns] };
    return undefined;
  }
}

/** Asks a model for a value of `type`. Rejects with a `StructuredError`. */
export async function requestStructured<T>(
  client: Client,
  type: AnyOutputType<T>,
  options: StructuredOptions,
): Promise<T> {
  return (await requestAnswer(client, type, options)).value;
}

/** The same, with the repairs and the usage. */
export async function requestAnswer<T>(
  client: Client,
  type: AnyOutputType<T>,
  options: StructuredOptions,
): Promise<Answer<T>> {
  const exchange = new Exchange(client, type, options);
  for (;;) {
    const answer = exchange.settle(await complete(client, exchange.request));
    if (answer) return answer;
  }
}

/** Yields the live partial value as it grows, and last the validated value. A retry starts a new partial. */
export function streamStructured<T>(
  client: Client,
  type: AnyOutputType<T>,
  options: StructuredOptions,
): StructuredStream<T> {
  let parser: Stream<T> | undefined;
  let answer: Answer<T> | undefined;
  let failure: unknown;

  async function* read(): AsyncGenerator<DeepPartial<T>> {
    const exchange = new Exchange(client, type, options);
    if (!client.stream) throw configError("This client cannot stream. Use requestStructured.");
    while (!answer) {
      let reply: Reply | undefined;
      parser = exchange.type.stream();
      try {
        for await (const piece of client.stream(exchange.request)) {
          if (typeof piece !== "string") reply = piece;
          const partial = typeof piece === "string" && piece ? parser.push(piece) : undefined;
          if (partial !== undefined) yield partial;
        }
      } catch (error) {
        throw apiError(error);
      }
      answer = exchange.settle(checkStop(reply));
    }
    yield answer.value as DeepPartial<T>;
  }

  const partials = read();
  const next = (): Promise<IteratorResult<DeepPartial<T>>> =>
    partials.next().catch((error) => {
      throw (failure = error);
    });
  return {
    [Symbol.asyncIterator]: () => ({ next, return: () => partials.return(undefined) }),
    snapshot: () => (answer ? (answer.value as DeepPartial<T>) : parser?.snapshot()),
    async answer() {
      while (!(await next()).done);
      if (!answer)
        throw failure ?? configError("The stream was left before its end, so it has no answer.");
      return answer;
    },
  };
}
