// An assistant's turn in the chat API: put together from a stream, and sent back.
import type { ToolCall } from "../../tools/toolbox.js";
import type { Params } from "../adapter.js";
import type { AssistantMessage } from "../client.js";
import { replayedArgumentText } from "../history.js";

interface Call {
  /** In a stream, the call that this piece belongs to. */
  index?: number;
  id?: string | undefined;
  function?: { name?: string | undefined; arguments?: unknown };
  /** Gemini's thought signature. */
  extra_content?: unknown;
}

type ContentPart = { type: string; text?: string };

export interface Turn {
  /** Some compatible servers send parts, with their reasoning among them. */
  content?: string | ContentPart[] | null;
  refusal?: string | null;
  tool_calls?: Call[] | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: Params[] | null;
  extra_content?: unknown;
}

export const API = "openai-chat";

export function textOf({ content }: Turn): string {
  return Array.isArray(content)
    ? content.map((it) => (it.type === "text" ? it.text : "")).join("")
    : (content ?? "");
}

export function addDelta(turn: Turn, delta: Turn): void {
  turn.content = textOf(turn) + textOf(delta);
  for (const key of ["refusal", "reasoning_content", "reasoning"] as const)
    if (typeof delta[key] === "string") turn[key] = (turn[key] ?? "") + delta[key];
  turn.extra_content ??= delta.extra_content;
  for (const piece of delta.reasoning_details ?? [])
    addDetail((turn.reasoning_details ??= []), piece);
  for (const piece of delta.tool_calls ?? []) addCall((turn.tool_calls ??= []), piece);
}

/** The text of one block of reasoning comes in pieces, and its signature last. */
function addDetail(details: Params[], piece: Params): void {
  const last = details[details.length - 1];
  const key = piece["type"] === "reasoning.summary" ? "summary" : "text";
  const isSameBlock = last?.["type"] === piece["type"] && last?.["index"] === piece["index"];
  if (!last || !isSameBlock || "data" in piece || last["signature"]) details.push({ ...piece });
  else Object.assign(last, piece, { [key]: `${last[key] ?? ""}${piece[key] ?? ""}` });
}

/** Some servers give every call one index, or none, so a new id also starts a new call. */
function addCall(calls: Call[], piece: Call): void {
  const open = calls.filter((it) => it.index === piece.index && (!piece.id || it.id === piece.id));
  const call = open[open.length - 1];
  if (!call) return void calls.push({ ...piece });
  call.extra_content ??= piece.extra_content;
  call.function = {
    name: call.function?.name || piece.function?.name,
    arguments: `${call.function?.arguments ?? ""}${piece.function?.arguments ?? ""}`,
  };
}

export function messageOf(turn: Turn): AssistantMessage {
  const toolCalls = (turn.tool_calls ?? []).flatMap(({ id, function: called }): ToolCall[] =>
    called ? [{ id: id ?? "", name: called.name ?? "", arguments: called.arguments }] : [],
  );
  return { role: "assistant", content: textOf(turn), toolCalls, native: { api: API, turn } };
}

/** With the reasoning that came with it, which some servers demand back. */
export function toTurn({ content, toolCalls = [], native }: AssistantMessage): Params {
  const given = (native?.api === API ? native.turn : {}) as Turn;
  const calls = toolCalls.map((call, i) => ({
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: replayedArgumentText(call.arguments) },
    extra_content: given.tool_calls?.find((it, j) => (it.id ? it.id === call.id : i === j))
      ?.extra_content,
  }));
  return {
    role: "assistant",
    content: (textOf(given) === content ? given.content : content) || null,
    tool_calls: calls.length ? calls : undefined,
    reasoning_content: given.reasoning_content ?? undefined,
    reasoning: given.reasoning ?? undefined,
    reasoning_details: given.reasoning_details ?? undefined,
    extra_content: given.extra_content ?? undefined,
  };
}
