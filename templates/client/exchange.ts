// The attempts at one typed answer.
import { traced, type Result } from "../runtime/core/form.js";
import type { Repair } from "../runtime/core/repair.js";
import { inForm, readArguments, type AnyOutputType } from "../tools/toolbox.js";
import { configError } from "./adapter.js";
import { Attempts } from "./attempts.js";
import type { Client, ClientRequest, Message, Mode, Reply, Usage } from "./client.js";
import { unlessEmpty } from "./history.js";
import { checkMode } from "./options.js";
import { clientRequest, responseFormat, type RequestOptions } from "./request.js";
import type { Outcome } from "./send.js";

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

/** The type in the form that the model answers in. */
export function askedForm<T>(
  client: Client,
  type: AnyOutputType<T>,
  mode: Mode | undefined = client.mode,
): AnyOutputType<T> {
  return inForm(type, checkMode(mode) === "schema" ? client.target : "plain");
}

export function checkCount(name: string, count: number, least: number): void {
  if (!Number.isSafeInteger(count) || count < least)
    throw configError(`${name} must be a whole number, ${least} or more, not ${count}.`);
}

/** What the reply gives as its answer, in text or as a call of a tool with the type's name. */
export function answerIn<T>(type: AnyOutputType<T>, { message }: Reply): [Result<T>, string] {
  const calls = message.toolCalls?.filter((it) => it.name === type.name) ?? [];
  const texts = calls.map(({ arguments: given }) =>
    typeof given === "string" ? given : JSON.stringify(given ?? {}),
  );
  // Two calls are two candidates, as two values in a text would be.
  const text = calls.length ? texts.join("\n") : message.content;
  const isParsed = calls.length === 1 && typeof calls[0]!.arguments !== "string";
  return [isParsed ? readArguments(type, calls[0]!) : type.safeFromText(text), text];
}

export function answerOf<T>(
  { value, repairs, prose }: Result<T> & { ok: true },
  reply: Reply,
  { usage, count }: Attempts,
): Answer<T> {
  return { value, repairs, ...(prose && { prose }), usage, attempts: count, reply };
}

export class Exchange<T> {
  readonly type: AnyOutputType<T>;
  request: ClientRequest;

  private retries: number;
  private readonly attempts: Attempts;

  constructor(
    client: Client,
    type: AnyOutputType<T>,
    { retries = 0, strict, ...options }: StructuredOptions,
    attempts: Attempts = new Attempts(options.onAttempt),
  ) {
    checkCount("retries", retries, 0);
    if ("responseFormat" in options)
      throw configError("The type is the response format. For another one, use requestReply.");
    this.type = askedForm(client, type, options.mode);
    this.retries = retries;
    this.attempts = attempts;
    this.request = clientRequest(client, {
      ...options,
      responseFormat: responseFormat(this.type, { strict }),
    });
    if (strict && !this.request.responseFormat)
      throw configError('Only the mode "schema" can honour strict: true.');
  }

  /** The answer; or nothing, with `request` set to ask again. */
  settle(outcome: Outcome): Answer<T> | undefined {
    const { attempts, request } = this;
    if (outcome.error) {
      attempts.add(outcome);
      // The provider has voided the turn, so the same request goes out again.
      if (outcome.reply?.stop === "invalid" && this.retries-- > 0) return undefined;
      throw outcome.error;
    }

    const { reply } = outcome;
    const [result, text] = answerIn(this.type, reply);
    attempts.add(result.ok ? outcome : { reply, error: result.error });
    if (result.ok) return answerOf(result, reply, attempts);

    const { error } = result;
    if (this.retries-- <= 0 || error.kind === "limit" || error.kind === "config")
      throw traced(error);
    const turns: Message[] = [
      unlessEmpty({ role: "assistant", content: text.trim() }),
      { role: "user", content: error.feedback() },
    ];
    this.request = { ...request, messages: [...request.messages, ...turns] };
    return undefined;
  }
}
