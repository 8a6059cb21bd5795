// What the clients have in common.
import { StructuredError } from "../runtime/core/error.js";
import { type JsonSchema } from "../runtime/output.js";
import { type ToolCall } from "../tools/toolbox.js";
import type { Reply, ResponseFormat, Usage } from "./client.js";

/** `model`, and any other parameters of the SDK's call. */
export interface ClientOptions {
  model: string;
  [parameter: string]: unknown;
}

export type Params = Record<string, unknown>;

export function configError(message: string): StructuredError {
  return new StructuredError("config", message);
}

/** Refuses parameters that a request would overwrite. */
export function checkOptions(client: string, options: ClientOptions, reserved: string[]): void {
  if (typeof options?.model !== "string" || !options.model.trim())
    throw configError(`${client} needs a model.`);
  for (const path of reserved) {
    const value = path
      .split(".")
      .reduce((part: unknown, key) => (part as Params | undefined)?.[key], options);
    if (value !== undefined)
      throw configError(`${client} cannot take ${path}: each request sets that itself.`);
  }
}

/** Without those parameters that an API refuses when there are no tools. */
export function withoutToolOptions(parameters: Params, keys: string[]): Params {
  return Object.fromEntries(Object.entries(parameters).filter(([key]) => !keys.includes(key)));
}

export function stopOf(
  reason: string | null | undefined,
  done: string[],
  length: string[],
  refusal: string[],
): Reply["stop"] {
  if (done.includes(reason!)) return "done";
  return length.includes(reason!) ? "length" : refusal.includes(reason!) ? "refusal" : "other";
}

export function usageOf(
  input: (number | null | undefined)[],
  output: (number | null | undefined)[],
): Usage {
  const sum = (counts: typeof input): number =>
    counts.reduce((total: number, it) => total + (it ?? 0), 0);
  return { inputTokens: sum(input), outputTokens: sum(output) };
}

export function argumentText(call: ToolCall): string {
  return typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments ?? {});
}

/** For APIs whose output format is always enforced, and has no description of its own. */
export function bareSchema(
  client: string,
  { schema, description, strict }: ResponseFormat,
): JsonSchema {
  if (!strict)
    throw configError(
      `${client} always enforces an output format, so it cannot honour strict: false.`,
    );
  const own = schema["description"];
  return !description || own === description
    ? schema
    : { ...schema, description: own ? `${description}\n${own}` : description };
}
