import type { JsonSchema } from "../runtime/output.js";
import type { Standard } from "../runtime/standard.js";

export interface WireSchema<T> {
  readonly "~standard": Standard<T>;
}

/** A Standard Schema whose `output` is the wire schema too, since some frameworks send that one to the model. */
export function wireSchema<T>(
  schema: (options: { readonly target: string }) => JsonSchema,
  validate: Standard<T>["validate"],
): WireSchema<T> {
  const jsonSchema = { input: schema, output: schema };
  return { "~standard": { version: 1, vendor: "gen-schemas", validate, jsonSchema } };
}
