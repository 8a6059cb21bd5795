import type { Target } from "../runtime/core/form.js";
import type { OutputType } from "../runtime/output.js";
import { inForm } from "../tools/tool.js";
import { wireSchema, type WireSchema } from "./schema.js";

/** The schema of Mastra's `structuredOutput`: it is sent, and read, in one form. */
export function mastraOutput<T, Built extends Target>(
  type: OutputType<T, Built>,
  options: { target?: Built } = {},
): WireSchema<T> {
  const { jsonSchema, validate } = inForm(type, options.target ?? type.target)["~standard"];
  return wireSchema(jsonSchema.input, validate);
}
