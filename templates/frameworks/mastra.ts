import type { Target } from "../runtime/core/form.js";
import type { OutputType } from "../runtime/output.js";
import type { Standard } from "../runtime/standard.js";
import { inForm } from "../tools/tool.js";
import { wireSchema } from "./schema.js";

/** Mastra infers an answer's type only from a schema whose input has that type too. */
export interface MastraOutput<T> {
  readonly "~standard": Omit<Standard<T>, "types"> & {
    readonly types?: { readonly input: T; readonly output: T } | undefined;
  };
}

/** The schema of Mastra's `structuredOutput`: it is sent, and read, in one form. */
export function mastraOutput<T, Built extends Target>(
  type: OutputType<T, Built>,
  options: { target?: Built } = {},
): MastraOutput<T> {
  const { jsonSchema, validate } = inForm(type, options.target ?? type.target)["~standard"];
  return wireSchema(jsonSchema.input, validate) as MastraOutput<T>;
}
