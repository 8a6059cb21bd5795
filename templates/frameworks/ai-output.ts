// An output type as the `output` of the Vercel AI SDK.
import type { Reply } from "../client/client.js";
import { StructuredError } from "../runtime/core/error.js";
import type { Result, Target } from "../runtime/core/form.js";
import type { OutputType, RootSchema } from "../runtime/output.js";
import type { DeepPartial, Stream } from "../runtime/stream/stream.js";
import { inForm, type AnyOutputType } from "../tools/tool.js";

export interface AiOutput<T> {
  name: string;
  responseFormat: Promise<{ type: "json"; name: string; schema: RootSchema }>;
  parseCompleteOutput(reply: { text: string }, step: { finishReason: string }): Promise<T>;
  parsePartialOutput(reply: { text: string }): Promise<{ partial: DeepPartial<T> } | undefined>;
  createElementStreamTransform(): undefined;
}

/** By the SDK's finish reason. */
const FAILURES: Record<
  string,
  [stop: Reply["stop"], kind: StructuredError["kind"], message: string]
> = {
  length: ["length", "truncated", "The reply was cut off at the token limit."],
  "content-filter": ["refusal", "refusal", "The model refused, or its reply was filtered."],
  error: ["other", "api", "The reply ended with an error."],
};

export function aiOutput<T, Built extends Target>(
  type: OutputType<T, Built>,
  options: { target?: Built } = {},
): AiOutput<T> {
  const form = inForm(type, options.target ?? type.target);
  const partialOf = partialReader(form);
  return {
    name: "object",
    responseFormat: Promise.resolve({ type: "json", name: form.name, schema: form.schema() }),
    async parseCompleteOutput({ text }, { finishReason }) {
      const failure = FAILURES[finishReason];
      const result: Result<T> = failure
        ? { ok: false, error: new StructuredError(failure[1], failure[2]) }
        : form.safeFromText(text);
      if (!result.error) return result.value as T;
      // The SDK returns no result beside an error, so the reply would be lost.
      const stop = failure?.[0] ?? "done";
      result.error.reply = {
        message: { role: "assistant", content: text },
        stop,
        reason: finishReason,
      };
      throw result.error;
    },
    async parsePartialOutput({ text }) {
      const partial = partialOf(text);
      // The SDK would throw on a bigint that stands alone.
      if (partial === undefined || typeof partial === "bigint") return undefined;
      if (isContainer(partial)) makeComparable(partial);
      return { partial };
    },
    createElementStreamTransform: () => undefined,
  };
}

/** The SDK hands over all the text so far. Only the new part is read, unless it is another reply's. */
function partialReader<T>(type: AnyOutputType<T>): (text: string) => DeepPartial<T> | undefined {
  let stream: Stream<T> | undefined;
  let read = "";
  return (text) => {
    if (!stream || !text.startsWith(read)) [stream, read] = [type.stream(), ""];
    const added = text.slice(read.length);
    read = text;
    try {
      const live = stream.push(added);
      return isContainer(live) ? stream.snapshot() : live;
    } catch (error) {
      // Reading the whole reply reports it.
      if (error instanceof StructuredError) return undefined;
      throw error;
    }
  };
}

const isRecord = (value: unknown): value is object =>
  !!value && Object.getPrototypeOf(value) === Object.prototype;

const isContainer = (value: unknown): value is object =>
  Array.isArray(value) || value instanceof Set || value instanceof Map || isRecord(value);

/**
 * The SDK drops a partial whose `JSON.stringify` is that of the one before. That misses a change in
 * a Set or Map, and throws on a bigint, so a `toJSON` stands in for that one call and then leaves.
 */
function makeComparable(partial: object): void {
  const own = Object.getOwnPropertyDescriptor(partial, "toJSON");
  const toJSON = (): unknown => {
    if (own) Object.defineProperty(partial, "toJSON", own);
    else Reflect.deleteProperty(partial, "toJSON");
    return comparable(partial);
  };
  Object.defineProperty(partial, "toJSON", { value: toJSON, configurable: true });
}

function comparable(value: unknown): unknown {
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, comparable(it)]));
  if (isContainer(value)) return Array.from(value as Iterable<unknown>, comparable);
  // The other objects, such as dates and what codecs make, arrive whole.
  return typeof value === "bigint" || Object(value) === value ? String(value) : value;
}
