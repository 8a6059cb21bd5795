// Our messages as a prompt of the AI SDK.
import type { Params } from "../adapter.js";
import type { AssistantMessage, ClientRequest, Message } from "../client.js";
import { replayedArguments } from "../history.js";
import { spell, type Spelling } from "./parts.js";
import { replay, type Replay } from "./thinking.js";

/** A part of a model's reply. */
export interface Content {
  type: string;
  text?: string;
  toolCallId?: string;
  toolName?: string;
  input?: unknown;
  providerMetadata?: Record<string, Params> | undefined;
}

interface Turn {
  role: string;
  content: string | unknown[];
}

export function promptFor(api: string, spelling: Spelling, request: ClientRequest): Replay<Turn> {
  const { system, tools, responseFormat, messages } = request;
  const parts = request.systemParts ?? (system ? [{ type: "text", text: system }] : []);
  const head: Turn[] = spell(parts, spelling).map(({ text, providerOptions }) => ({
    role: "system",
    content: text as string,
    providerOptions,
  }));
  // The format counts too, since a provider may send it as a tool.
  const { turns, prefix } = replay(
    [head, tools, responseFormat],
    messages,
    (it, keepsThinking) => ({
      role: it.role,
      content: contentOf(api, spelling, it, keepsThinking),
    }),
  );
  const joined: typeof turns = [];
  for (const turn of turns) {
    const last = joined[joined.length - 1];
    // The results of one turn's calls must come in one turn.
    if (turn.role === "tool" && last?.role === "tool") last.content.push(...turn.content);
    else joined.push(turn);
  }
  return { turns: [...head, ...joined], prefix };
}

function contentOf(
  api: string,
  spelling: Spelling,
  message: Message,
  keepsThinking: boolean,
): unknown[] {
  if (message.role === "user")
    return typeof message.content === "string"
      ? [{ type: "text", text: message.content }]
      : spell(message.content, spelling);
  if (message.role === "tool") {
    const { call, error, content } = message;
    const output = { type: error ? "error-text" : "text", value: content };
    return [{ type: "tool-result", toolCallId: call.id, toolName: call.name, output }];
  }
  const parts = message.native?.api === api ? (message.native.turn as Content[]) : partsOf(message);
  return parts
    .filter((it) =>
      it.type === "reasoning" ? keepsThinking || !isSigned(it) : it.type === "tool-call" || it.text,
    )
    .map(({ providerMetadata, ...part }) => ({
      ...part,
      ...(part.type === "tool-call" && { input: replayedArguments(part.input) }),
      providerOptions: providerMetadata,
    }));
}

function partsOf({ content, toolCalls = [] }: AssistantMessage): Content[] {
  const calls = toolCalls.map((call) => ({
    type: "tool-call",
    toolCallId: call.id,
    toolName: call.name,
    input: call.arguments,
  }));
  // Claude refuses a block of white space, which other models write before their calls.
  return [{ type: "text", text: content?.trim() }, ...calls];
}

/** Claude's thinking, from Anthropic, Bedrock or Vertex. */
function isSigned({ providerMetadata = {} }: Content): boolean {
  return Object.values(providerMetadata).some((it) => it["signature"] ?? it["redactedData"]);
}
