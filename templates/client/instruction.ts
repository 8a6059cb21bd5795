// Telling a model its format in words.
import { promptOf } from "../runtime/prompt.js";
import type { JsonSchema } from "../runtime/output.js";
import type { ClientRequest, ResponseFormat } from "./client.js";

export function withFormatInPrompt(
  request: ClientRequest,
  { description, schema }: ResponseFormat,
  lead = "Answer with JSON alone, of this type:",
): ClientRequest {
  const joined = (...parts: unknown[]): string => parts.filter(Boolean).join("\n\n");
  const text = joined(
    description !== schema["description"] && description,
    `${lead}\n${promptOf(schema)}`,
  );
  const systemParts = request.systemParts?.concat({ type: "text", text });
  return { ...request, system: joined(request.system, text), systemParts };
}

/** A JSON mode holds the model to an object, so it would rule out any other answer. */
export function isAlwaysObject(schema: JsonSchema, root: JsonSchema = schema): boolean {
  const { type, anyOf, $ref } = schema;
  if (Array.isArray(anyOf)) return anyOf.every((it) => isAlwaysObject(it, root));
  if (typeof $ref !== "string") return type === "object";
  const { [$ref.replace("#/$defs/", "")]: named, ...$defs } = (root["$defs"] ?? {}) as JsonSchema;
  return !!named && isAlwaysObject(named as JsonSchema, { $defs });
}
