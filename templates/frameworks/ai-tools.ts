// A toolbox as the `tools` of the Vercel AI SDK.
import type { Toolbox } from "../tools/toolbox.js";
import type { WireSchema } from "./schema.js";
import { offer, type OfferOptions, type OptionsFor } from "./tools.js";

/** The platform's `AbortSignal`, in a project that declares one. */
type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Own } }
  ? Own
  : { readonly aborted: boolean };

export interface AiToolCall {
  toolCallId: string;
  messages: unknown[];
  abortSignal?: Signal | undefined;
  /** This tool's entry in the request's `toolsContext`. */
  context?: unknown;
}

export interface AiTool {
  description: string;
  strict: boolean;
  inputSchema: WireSchema<unknown>;
  /** Gives the result in the plain form. */
  execute(input: unknown, call: AiToolCall): Promise<unknown>;
}

export function aiTools<Context>(
  box: Toolbox<Context>,
  ...options: OptionsFor<Context, OfferOptions<Context, AiToolCall>>
): Record<string, AiTool> {
  const entries = offer(box, options[0]).map((it): [string, AiTool] => {
    // Marked as the SDK's own kind of schema, it is sent as it is. Otherwise its open objects are closed.
    const inputSchema = {
      ...it.parameters,
      [Symbol.for("vercel.ai.schema")]: true,
      jsonSchema: it.schema,
      validate: undefined as undefined,
    };
    const execute: AiTool["execute"] = async (input, call) =>
      (await it.dispatch(input, call)).value;
    return [it.name, { description: it.description, strict: it.strict, inputSchema, execute }];
  });
  return Object.fromEntries(entries);
}
