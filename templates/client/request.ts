// One request to a model: its options checked, its failures classified.
import { StructuredError } from "../runtime/core/error.js";
import { formFor, inForm } from "../tools/toolbox.js";
import type { JsonSchema } from "../runtime/output.js";
import type { AnyOutputType, ToolCall, Toolbox, ToolConstraint } from "../tools/toolbox.js";
import { configError } from "./adapter.js";
import type { Client, ClientRequest, Message, Reply, ResponseFormat } from "./client.js";
import { callIn, grammarOver, inWords } from "./grammar.js";

export interface RequestOptions {
  messages: readonly Message[];
  system?: string | undefined;
  /** In place of the client's own, for this request only. A blank one is ignored. */
  model?: string | undefined;
  signal?: ClientRequest["signal"];
  /** Suppresses the tools. */
  responseFormat?: ResponseFormat | undefined;
  tools?: Toolbox | undefined;
  /** Default: `none`. */
  toolConstraint?: ToolConstraint | undefined;
}

export interface FormatParts {
  name: string;
  description?: string | undefined;
  schema: JsonSchema;
  strict?: boolean | undefined;
}

/** From an output type, in the form that it speaks, or from raw parts. Strict unless told otherwise. */
export function responseFormat<T>(
  source: AnyOutputType<T> | FormatParts,
  options: { strict?: boolean | undefined } = {},
): ResponseFormat {
  const { name, description, schema } = source;
  if (typeof name !== "string" || !/^[\w-]{1,64}$/.test(name)) {
    throw configError(
      `A format's name is 1 to 64 ASCII letters, digits, _ and -, which ${JSON.stringify(name)} is not.`,
    );
  }
  const strict = options.strict ?? (source as FormatParts).strict ?? true;
  return { name, description, schema: typeof schema === "function" ? schema() : schema, strict };
}

export function formatFor<T>(
  client: Client,
  type: AnyOutputType<T>,
  strict: boolean | undefined,
): [AnyOutputType<T>, ResponseFormat] {
  const form = inForm(type, client.target);
  return [form, responseFormat(form, { strict })];
}

export function clientRequest(client: Client, options: RequestOptions): ClientRequest {
  const {
    messages,
    system,
    model,
    signal,
    responseFormat: given,
    tools,
    toolConstraint = "none",
    ...others
  } = options;
  const [unknown] = Object.keys(others);
  if (unknown)
    throw configError(
      `${unknown} is not an option of a request. Give the SDK's own parameters to the client.`,
    );
  if (!Array.isArray(messages) || !messages.length)
    throw configError("A request needs at least one message.");
  const odd = messages.find((it: Message) => !["user", "assistant", "tool"].includes(it.role));
  if (odd)
    throw configError(
      `A message's role is user, assistant or tool, not ${odd.role}. A system prompt goes in the option system.`,
    );
  if (tools && !Array.isArray(tools.tools))
    throw configError("tools must be a toolbox. Make one with toolbox([…]).");
  if (given && typeof given.schema !== "object")
    throw configError("Make the response format with responseFormat(), or use requestStructured.");
  formFor(client, toolConstraint);
  const format = given && responseFormat(given);

  const request = {
    messages,
    system,
    model: model?.trim() || undefined,
    signal,
    responseFormat: format,
    tools: [],
  };
  if (format || !tools?.tools.length) return request;
  if (toolConstraint !== "grammar")
    return { ...request, tools: tools.definitions(client, toolConstraint) };
  if (!client.grammar)
    throw configError(
      `This ${client.target} client cannot honour the tool constraint "grammar". Use "strict".`,
    );
  return {
    ...request,
    messages: messages.map(inWords),
    responseFormat: grammarOver(tools.definitions(client, toolConstraint)),
  };
}

export function apiError(cause: unknown): StructuredError {
  if (cause instanceof StructuredError) return cause;
  const message = `The request failed: ${cause instanceof Error ? cause.message : String(cause)}`;
  return new StructuredError("api", message, [], { cause });
}

const FAILURES = {
  length: ["truncated", "The reply was cut off"],
  refusal: ["refusal", "The model declined"],
  other: ["api", "The model stopped for an unexpected reason"],
} as const;

export function checkStop(reply: Reply | undefined): Reply {
  if (reply?.stop === "done") return reply;
  const [kind, summary] = FAILURES[reply?.stop ?? "other"] ?? FAILURES.other;
  throw new StructuredError(kind, `${summary}: ${reply?.reason ?? "none was given"}`, [], {
    cause: reply,
  });
}

export async function complete(client: Client, request: ClientRequest): Promise<Reply> {
  try {
    return checkStop(await client.complete(request));
  } catch (error) {
    throw apiError(error);
  }
}

export interface CheckedReply extends Reply {
  /** Each is ready for the toolbox's `dispatch`. */
  toolCalls: ToolCall[];
}

/** One turn: text, or calls of tools. Rejects unless the model stopped for a known good reason. */
export async function requestReply(client: Client, options: RequestOptions): Promise<CheckedReply> {
  const request = clientRequest(client, options);
  const reply = await complete(client, request);
  const isGrammar = request.responseFormat && !options.responseFormat;
  const calls = isGrammar
    ? [callIn(reply.message.content, options.messages.length)]
    : (reply.message.toolCalls ?? []);
  const form = options.responseFormat
    ? client.target
    : formFor(client, options.toolConstraint ?? "none");
  const toolCalls = calls.map((call) => ({ ...call, form }));
  return {
    ...reply,
    toolCalls,
    message: isGrammar ? reply.message : { ...reply.message, toolCalls },
  };
}
