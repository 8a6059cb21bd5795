// What a client is. Implement `Client` to add a provider, or to fake one in tests.
import type { Target } from "../runtime/core/form.js";
import type { JsonSchema } from "../runtime/output.js";
import type { ToolCall, ToolDefinition, ToolResult } from "../tools/toolbox.js";

export interface Client {
  /** The form that its provider is sent. */
  readonly target: Target;
  /** Whether it can hold a model to one schema over all tools. */
  readonly grammar?: boolean;
  /** Throws a `config` error, before it sends anything, for what it cannot honour. */
  complete(request: ClientRequest): Promise<Reply>;
  /** Yields the answer's text piece by piece, then the whole reply. */
  stream?(request: ClientRequest): AsyncIterable<string | Reply>;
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
  /** In place of the client's own, for this request. */
  model: string | undefined;
  /** An `AbortSignal`. */
  signal: { readonly aborted: boolean } | undefined;
  /** Never set together with tools. */
  responseFormat: ResponseFormat | undefined;
  tools: ToolDefinition[];
}

export type Message = UserMessage | AssistantMessage | ToolResult;

export interface UserMessage {
  role: "user";
  /** Text, or content parts in the provider's own format, such as images. */
  content: string | readonly object[];
}

export interface AssistantMessage {
  role: "assistant";
  content: string;
  toolCalls?: ToolCall[];
  /** The turn as one API gave it. That API needs it back whole, for its signed reasoning. */
  native?: { api: string; turn: unknown };
}

export interface Reply {
  message: AssistantMessage;
  /** Only `done` is a success. */
  stop: "done" | "length" | "refusal" | "other";
  /** The provider's own word for why it stopped, or its explanation. */
  reason?: string | undefined;
  usage?: Usage | undefined;
  /** The SDK's response; for a stream, its last event. */
  raw?: unknown;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}
