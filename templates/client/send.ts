// Sends one request, and classifies what went wrong.
import { StructuredError } from "../runtime/core/error.js";
import { abortError, unlessAborted } from "./abort.js";
import { configError } from "./adapter.js";
import type { Client, ClientRequest, Reply } from "./client.js";

export type Outcome =
  | { reply: Reply; error?: undefined; isUnsent?: undefined }
  | { reply?: Reply | undefined; error: StructuredError; isUnsent?: true };

const FAILURES = {
  length: ["truncated", "The reply was cut off"],
  refusal: ["refusal", "The model declined"],
  invalid: ["invalid", "The provider could not hold the model to the schema"],
  unparsed: ["api", "The server did not make sense of the model's reply"],
  other: ["api", "The model stopped for an unexpected reason"],
} as const;

export function outcomeOf(reply: Reply | undefined): Outcome {
  if (reply?.stop === "done") return { reply };
  const [kind, summary] = FAILURES[reply?.stop ?? "other"] ?? FAILURES.other;
  const message = `${summary}: ${reply?.reason ?? "none was given"}`;
  return { reply, error: new StructuredError(kind, message, [], { cause: reply }) };
}

/** A `config` error is thrown, since it is no attempt. */
export function failureOf(cause: unknown, request?: ClientRequest): Outcome {
  if (cause instanceof StructuredError) {
    if (cause.kind === "config") throw cause;
    return { error: cause };
  }
  if (request?.signal?.aborted) return { error: abortError(request.signal) };
  const text = cause instanceof Error ? cause.message : String(cause);
  const message = `The request failed: ${text}${request ? adviceOn(text, request) : ""}`;
  return { error: new StructuredError("api", message, [], { cause }) };
}

function adviceOn(message: string, { responseFormat, tools }: ClientRequest): string {
  const isTooComplex =
    /schema|grammar|constraint/i.test(message) &&
    /too (?:complex|large|big|deep|many)|complexity|exceed|timed out/i.test(message);
  if (!isTooComplex) return "";
  if (responseFormat)
    return '\nWith mode: "json" or "prompt" the model is shown the type instead, and the parser still checks all of it.';
  return tools.some((it) => it.strict)
    ? '\nWith toolConstraint: "none" nothing is enforced, and the parser still checks each call.'
    : "";
}

export async function send(client: Client, request: ClientRequest): Promise<Outcome> {
  if (request.signal?.aborted) return { error: abortError(request.signal), isUnsent: true };
  return unlessAborted(request.signal, async () => client.complete(request)).then(
    outcomeOf,
    (cause) => failureOf(cause, request),
  );
}

/** Yields what `show` makes of each piece of the reply's text. */
export async function* sendStreaming<Item>(
  client: Client,
  request: ClientRequest,
  show: (piece: string) => Item | undefined,
): AsyncGenerator<Item, Outcome> {
  if (!client.stream) throw configError("This client cannot stream. Use requestStructured.");
  if (request.signal?.aborted) return send(client, request);
  let source: AsyncIterator<string | Reply> | undefined;
  let reply: Reply | undefined;
  try {
    source = client.stream(request)[Symbol.asyncIterator]();
    for (;;) {
      const { done, value } = await unlessAborted(request.signal, () => source!.next());
      if (done) return outcomeOf(reply);
      if (typeof value !== "string") reply = value;
      const item = typeof value === "string" && value ? show(value) : undefined;
      if (item !== undefined) yield item;
    }
  } catch (cause) {
    return failureOf(cause, request);
  } finally {
    // Not awaited: a stalled source would never answer.
    source?.return?.().catch(() => {});
  }
}
