// What the clients have in common.
import { StructuredError } from "../runtime/core/error.js";
import { unwrap, type Form } from "../runtime/core/form.js";
import { anyJson, parseJson } from "../runtime/core/json.js";
import { type JsonSchema } from "../runtime/output.js";
import { readText } from "../runtime/reply/reply.js";
import type { ResponseFormat, Usage } from "./client.js";

export type Params = Record<string, unknown>;

export function configError(message: string): StructuredError {
  return new StructuredError("config", message);
}

const ANY_JSON: Form = { read: anyJson, layouts: () => [], strict: "{}", relaxed: "{}" };

/** Found and repaired as an answer is. */
export function jsonInText(text: string): unknown {
  return unwrap(readText({ name: "", form: ANY_JSON }, text, true));
}

type Count = number | null | undefined;

export function usageOf(input: Count[], output: Count[], cached?: Count, written?: Count): Usage {
  const sum = (counts: Count[]): number =>
    counts.reduce<number>((total, it) => total + (it ?? 0), 0);
  return {
    inputTokens: sum(input),
    outputTokens: sum(output),
    ...(!!cached && { cachedTokens: cached }),
    ...(!!written && { cacheWriteTokens: written }),
  };
}

/** Some servers and gateways report a failure under the status 200. */
export function checkBody(body: unknown): void {
  const error = (body as { error?: { message?: string } | string } | undefined)?.error;
  if (!error) return;
  if (error instanceof Error) throw error;
  const message = typeof error === "string" ? error : (error.message ?? JSON.stringify(error));
  throw new Error(message, { cause: body });
}

/** `key` is one that each of the API's responses has, and a batch's wrapper around one has not. */
export function checkResponse(response: unknown, key: string): void {
  if ((response as Params | undefined)?.[key]) return;
  checkBody(response);
  const start = JSON.stringify(response)?.slice(0, 500);
  throw new Error(`the response has no ${key}: ${start}`, { cause: response });
}

interface Pending<Event> extends PromiseLike<AsyncIterable<Event>> {
  asResponse?(): Promise<{
    headers: { get(name: string): string | null };
    clone(): { text(): Promise<string> };
  }>;
}

/** The stream of a call to OpenAI's or Anthropic's SDK. Both take an error in plain JSON for an empty stream. */
export async function* eventsOf<Event>(call: unknown): AsyncGenerator<Event> {
  const pending = call as Pending<Event>;
  const response = await pending.asResponse?.();
  const copy = response?.headers.get("content-type")?.includes("json") && response.clone();
  yield* await pending;
  if (copy) checkBody(parseJson(await copy.text()));
}

export function checkStrict(client: string, { strict }: ResponseFormat): void {
  if (!strict)
    throw configError(
      `${client} always enforces an output format, so it cannot honour strict: false. Use mode: "prompt".`,
    );
}

/** For APIs whose output format is always enforced, and has no description of its own. */
export function bareSchema(client: string, format: ResponseFormat): JsonSchema {
  checkStrict(client, format);
  const { schema, description } = format;
  const own = schema["description"];
  return !description || own === description
    ? schema
    : { ...schema, description: own ? `${description}\n${own}` : description };
}
