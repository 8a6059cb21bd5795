// Asking a model for a typed answer.
import type { DeepPartial, Stream } from "../runtime/stream/stream.js";
import type { AnyOutputType } from "../tools/toolbox.js";
import { running, type Running } from "./abort.js";
import type { Client } from "./client.js";
import { Exchange, type Answer, type StructuredOptions } from "./exchange.js";
import { send, sendStreaming } from "./send.js";

export interface StructuredStream<T> extends Running<DeepPartial<T>, Answer<T>> {
  /** The partial value with a new identity, for UI frameworks. */
  snapshot(): DeepPartial<T> | undefined;
  /** Whether the part at this path of the partial value is complete. */
  isDone(path: readonly (string | number)[]): boolean;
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
    const answer = exchange.settle(await send(client, exchange.request));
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

  const partials = running(options.signal, async function* (signal) {
    const exchange = new Exchange(client, type, { ...options, signal });
    while (!answer) {
      parser = exchange.type.stream();
      answer = exchange.settle(
        yield* sendStreaming(client, exchange.request, (piece) => parser!.push(piece)),
      );
    }
    yield answer.value as DeepPartial<T>;
    return answer;
  });
  return {
    ...partials,
    snapshot: () => (answer ? (answer.value as DeepPartial<T>) : parser?.snapshot()),
    isDone: (path) => !!answer || !!parser?.isDone(path),
    // The reader may have left at the last item, which is the value.
    answer: () => partials.answer().catch((error) => answer ?? Promise.reject(error)),
  };
}
