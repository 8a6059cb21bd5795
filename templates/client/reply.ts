// One turn of a model that may call tools.
import { StructuredError } from "../runtime/core/error.js";
import { parseJson } from "../runtime/core/json.js";
import { formFor, type ToolCall } from "../tools/toolbox.js";
import type { Params } from "./adapter.js";
import { Attempts } from "./attempts.js";
import type { Client, ClientRequest, Reply } from "./client.js";
import { callIn } from "./grammar.js";
import { clientRequest, type RequestOptions } from "./request.js";
import { outcomeOf, send, type Outcome } from "./send.js";

export interface CheckedReply extends Reply {
  /** Each is ready for the toolbox's `dispatch`. */
  toolCalls: ToolCall[];
}

/** How open models begin a call. After a backtick it is a quotation. */
const CALL_MARK =
  /(?:^|[^`])(?:<(?:\w+:)?(?:tool|function)_calls?>|<function=|\[TOOL_CALLS\]|<[|｜](?:python_tag|tool[_▁]call))/i;

const UNPARSED_CALL =
  "a tool call came as text, such as <tool_call>. Start the server with the tool parser that fits the model " +
  '(vLLM: --enable-auto-tool-choice --tool-call-parser; llama.cpp: --jinja), or use toolConstraint: "grammar".';

function hasCallInText({ tools }: ClientRequest, { message }: Reply): boolean {
  if (!tools.length || message.toolCalls?.length) return false;
  const text = message.content.split("</think>").pop()!;
  const json = parseJson(text.replace(/^\s*```\w*|```\s*$/g, ""));
  // Within JSON, a mark is data.
  if (json === undefined) return CALL_MARK.test(text);
  const [call] = [json].flat() as (Params | null)[];
  const hasArguments = (call?.["arguments"] ?? call?.["parameters"]) !== undefined;
  return hasArguments && tools.some((it) => it.name === call!["name"]);
}

/** The outcome, with the calls in its reply made ready for `dispatch`. */
export function withCalls(
  client: Client,
  options: RequestOptions,
  request: ClientRequest,
  outcome: Outcome,
): Outcome {
  if (outcome.error) return outcome;
  const { reply } = outcome;
  if (hasCallInText(request, reply))
    return outcomeOf({ ...reply, stop: "unparsed", reason: UNPARSED_CALL });
  const isGrammar = request.responseFormat && !options.responseFormat;
  const form = options.responseFormat
    ? client.target
    : formFor(client, options.toolConstraint ?? "none");
  try {
    const calls = isGrammar
      ? [callIn(reply.message.content, options.messages.length)]
      : (reply.message.toolCalls ?? []);
    // A tool past the provider's budgets was offered in the plain form.
    const isPlain = ({ name }: ToolCall): boolean =>
      request.tools.some((it) => it.name === name && !it.strict);
    const toolCalls = calls.map((call) => ({
      ...call,
      form: isPlain(call) ? ("plain" as const) : form,
    }));
    const message = isGrammar ? reply.message : { ...reply.message, toolCalls };
    return { reply: { ...reply, toolCalls, message } as CheckedReply };
  } catch (error) {
    if (error instanceof StructuredError) return { reply, error };
    throw error;
  }
}

/** One turn: text, or calls of tools. Rejects unless the model stopped for a known good reason. */
export async function requestReply(client: Client, options: RequestOptions): Promise<CheckedReply> {
  const request = clientRequest(client, options);
  const outcome = withCalls(client, options, request, await send(client, request));
  new Attempts(options.onAttempt).add(outcome);
  if (outcome.error) throw outcome.error;
  return outcome.reply as CheckedReply;
}
