// What a client is. Implement `Client` to add a provider, or to fake one in tests.
import type { Target } from "../runtime/core/form.js";
import type { JsonSchema } from "../runtime/output.js";
import type { ToolCall, ToolDefinition, ToolResult } from "../tools/toolbox.js";

export interface Client {
  /** The form that its provider is sent. */
  readonly target: Target;
  /** For requests that name none. Default: `schema`. */
  readonly mode?: Mode | undefined;
  /** Whether it can hold a model to one schema over all tools. */
  readonly grammar?: boolean;
  /** Throws a `config` error, before it sends anything, for what it cannot honour. */
  complete(request: ClientRequest): Promise<Reply>;
  /** Yields the answer's text piece by piece, then the whole reply. */
  stream?(request: ClientRequest): AsyncIterable<string | Reply>;
  /** For batch APIs: what `complete` would give to the SDK, and the reply in a response to that. */
  body?(request: ClientRequest): Record<string, unknown>;
  read?(response: unknown): Reply;
}

/**
 * How an answer is asked for. `schema`: in the provider's form, enforced. `json`: in the provider's
 * JSON mode, where it has one, with the plain form in the prompt. `prompt`: by the prompt alone.
 */
export type Mode = "schema" | "json" | "prompt";

/** An `AbortSignal`. */
export interface Signal {
  readonly aborted: boolean;
  readonly reason?: unknown;
  addEventListener?(type: "abort", listener: () => void): void;
  removeEventListener?(type: "abort", listener: () => void): void;
}

export interface ResponseFormat {
  name: string;
  description: string | undefined;
  schema: JsonSchema;
  strict: boolean;
}

export interface ClientRequest {
  messages: readonly Message[];
  system: string | undefined;
  /** The same text, where the caller gave it in parts. */
  systemParts?: readonly TextPart[] | undefined;
  /** The SDK's own, over those of the client. */
  parameters?: Record<string, unknown> | undefined;
  /** In place of the client's own, for this request. */
  model: string | undefined;
  signal: Signal | undefined;
  /** Never set together with tools. */
  responseFormat: ResponseFormat | undefined;
  /** Asks for the provider's JSON mode, if it has one. The prompt holds the format. */
  json?: boolean;
  tools: ToolDefinition[];
}

export type Message = UserMessage | AssistantMessage | ToolResult;

export interface TextPart {
  type: "text";
  text: string;
  /** The provider's own, such as `cache_control`. */
  [key: string]: unknown;
}

/** `data` is bytes or base64. */
export type FilePart = { type: "file"; mediaType: string; filename?: string } & (
  { data: Uint8Array | string } | { url: string }
);

export interface UserMessage {
  role: "user";
  /** Text, or parts: the portable ones, or those of the client's own provider. */
  content: string | readonly (TextPart | FilePart | object)[];
}

export interface AssistantMessage {
  role: "assistant";
  content: string;
  toolCalls?: ToolCall[];
  /** The turn as one API gave it. That API needs it back whole, for its signed reasoning. */
  native?: {
    api: string;
    turn: unknown;
    /** A hash of what the model had been sent before this turn. */
    prefix?: number | undefined;
  };
}

export interface Reply {
  message: AssistantMessage;
  /**
   * Only `done` is a success. `invalid`: the provider says that the reply breaks its schema.
   * `unparsed`: the server left the answer in the reasoning, or a tool call in the text.
   */
  stop: "done" | "length" | "refusal" | "invalid" | "unparsed" | "other";
  /** The provider's own word for why it stopped, or its explanation. */
  reason?: string | undefined;
  usage?: Usage | undefined;
  /** The SDK's response; for a stream, its last event. */
  raw?: unknown;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** Of the input, those read from the provider's cache. Absent if there were none. */
  cachedTokens?: number;
  /** Of the input, those written to the cache. Absent if there were none. */
  cacheWriteTokens?: number;
}
