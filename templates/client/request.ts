// One request to a model, with its options checked.
import { formFor } from "../tools/toolbox.js";
import type { JsonSchema } from "../runtime/output.js";
import type { AnyOutputType, ToolConstraint, ToolList } from "../tools/toolbox.js";
import { configError } from "./adapter.js";
import type { AttemptListener } from "./attempts.js";
import type { Client, ClientRequest, Message, Mode, ResponseFormat, TextPart } from "./client.js";
import { grammarOver } from "./grammar.js";
import { inWords, unlessEmpty } from "./history.js";
import { isAlwaysObject, withFormatInPrompt } from "./instruction.js";
import { checkMode } from "./options.js";

export interface RequestOptions {
  messages: readonly Message[];
  // An SDK's interface does not fit the index signature of `TextPart`.
  system?: string | readonly (TextPart | Pick<TextPart, "type" | "text">)[] | undefined;
  /** The SDK's own, such as `temperature`, over those of the client. */
  parameters?: object | undefined;
  /** In place of the client's own, for this request only. A blank one is ignored. */
  model?: string | undefined;
  signal?: ClientRequest["signal"];
  /** In place of the client's own, for this request only. */
  mode?: Mode | undefined;
  /** Is told of each request to the model, once its outcome is known. */
  onAttempt?: AttemptListener | undefined;
  /** Suppresses the tools. */
  responseFormat?: ResponseFormat | undefined;
  /** A toolbox. It is only listed here, so it may still lack its context. */
  tools?: ToolList | undefined;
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

export function clientRequest(client: Client, options: RequestOptions): ClientRequest {
  const {
    messages,
    system,
    parameters,
    model,
    signal,
    mode = client.mode,
    onAttempt: _,
    responseFormat: given,
    tools,
    toolConstraint = "none",
    ...others
  } = options;
  const [unknown] = Object.keys(others);
  if (unknown)
    throw configError(
      `${unknown} is not an option of a request. The SDK's own go under parameters.`,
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
  const systemParts = Array.isArray(system) ? (system as TextPart[]) : undefined;
  if (systemParts?.some((it) => it?.type !== "text" || typeof it.text !== "string"))
    throw configError('A system prompt is text, or parts of { type: "text", text }.');
  formFor(client, toolConstraint);
  const format = given && responseFormat(given);

  const isEnforced = checkMode(mode) === "schema";

  const request = {
    messages: historyOf(client, messages),
    system: systemParts?.map((it) => it.text).join("\n\n") ?? (system as string | undefined),
    systemParts,
    parameters: parameters as ClientRequest["parameters"],
    model: model?.trim() || undefined,
    signal,
    responseFormat: isEnforced ? format : undefined,
    tools: [] as ClientRequest["tools"],
  };
  if (format && !isEnforced)
    return {
      ...withFormatInPrompt(request, format),
      json: mode === "json" && isAlwaysObject(format.schema),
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
    messages: request.messages.map(inWords),
    responseFormat: grammarOver(tools.definitions(client, toolConstraint)),
  };
}

function historyOf(client: Client, messages: readonly Message[]): Message[] {
  // Results that open a history answer calls which the provider has stored.
  let hasCalls = !client.grammar;
  return messages.map((message) => {
    if (message.role === "assistant") hasCalls = !!message.toolCalls?.length;
    // A call that was made under a grammar is text to the server, in any later request too.
    return unlessEmpty(hasCalls ? message : inWords(message));
  });
}
