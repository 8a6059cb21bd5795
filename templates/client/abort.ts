// Stopping work that is under way.
import { StructuredError } from "../runtime/core/error.js";
import { configError } from "./adapter.js";
import type { Signal } from "./client.js";

declare const AbortController: new () => { signal: Signal; abort(reason?: unknown): void };

export function abortError({ reason: cause }: Signal): StructuredError {
  const why = cause instanceof Error ? `: ${cause.message}` : ".";
  return new StructuredError("api", `The request was aborted${why}`, [], { cause });
}

/** Gives the function that stops listening. */
function onAbort(signal: Signal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  else signal?.addEventListener?.("abort", listener);
  return () => signal?.removeEventListener?.("abort", listener);
}

/** Does not wait for work that ignores the signal. */
export function unlessAborted<T>(signal: Signal | undefined, work: () => Promise<T>): Promise<T> {
  let release: () => void;
  return new Promise<T>((resolve, reject) => {
    release = onAbort(signal, () => reject(abortError(signal!)));
    if (!signal?.aborted) work().then(resolve, reject);
  }).finally(() => release());
}

export interface Running<Item, End> extends AsyncIterable<Item> {
  /** Reads what is left of the stream. */
  answer(): Promise<End>;
}

/** Leaving the stream aborts its work, since a generator that waits on a stalled server cannot return. */
export function running<Item, End>(
  signal: Signal | undefined,
  work: (signal: Signal) => AsyncGenerator<Item, End>,
): Running<Item, End> {
  const controller = new AbortController();
  let end: End | undefined;
  let failure: unknown;
  let isLeft = false;

  async function* run(): AsyncGenerator<Item, void> {
    const release = onAbort(signal, () => controller.abort(signal!.reason));
    try {
      end = yield* work(controller.signal);
    } catch (error) {
      if (!isLeft) throw (failure = error);
    } finally {
      release();
    }
  }

  const items = run();
  // What `answer()` reads while a loop is open is kept for that loop.
  const taken: Promise<IteratorResult<Item, void>>[] = [];
  let isOpen = false;
  return {
    [Symbol.asyncIterator]() {
      isOpen = true;
      return {
        next: () => taken.shift() ?? items.next(),
        return() {
          isLeft = true;
          taken.length = 0;
          controller.abort();
          return items.return();
        },
      };
    },
    async answer() {
      for (let isDone; !isDone;) {
        const step = items.next();
        taken.push(step);
        isDone = (await step).done;
        if (!isOpen) taken.length = 0;
      }
      if (end) return end;
      throw failure ?? configError("The stream was left before its end, so it has no answer.");
    },
  };
}
