// Standard Schema and Standard JSON Schema (standardschema.dev), by which other libraries take an output type.
import { StructuredError, type Issue } from "./core/error.js";
import type { Form, Result } from "./core/form.js";
import type { JsonSchema } from "./output.js";

export interface Standard<T> {
  readonly version: 1;
  readonly vendor: string;
  readonly validate: (
    value: unknown,
  ) => { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly Issue[] };
  readonly jsonSchema: {
    readonly input: (options: { readonly target: string }) => JsonSchema;
    readonly output: (options: { readonly target: string }) => JsonSchema;
  };
  /** Only for inference. */
  readonly types?: { readonly input: unknown; readonly output: T } | undefined;
}

export function standard<T>(
  spoken: () => Form,
  plain: () => Form,
  read: (value: unknown) => Result<T>,
): Standard<T> {
  return {
    version: 1,
    vendor: "gen-schemas",
    validate(value) {
      const result = read(value);
      if (result.ok) return { value: result.value };
      const { issues, message } = result.error;
      return { issues: issues.length ? issues : [{ code: "mismatch", path: [], message }] };
    },
    jsonSchema: {
      // A provider's form is in that provider's dialect, whichever draft is asked for.
      input: ({ target }) => inDraft(spoken(), target, spoken() === plain()),
      output: ({ target }) => inDraft(plain(), target, true),
    },
  };
}

function inDraft(form: Form, draft: string, isPlain: boolean): JsonSchema {
  if (draft !== "draft-2020-12" && draft !== "draft-07") {
    throw new StructuredError(
      "config",
      `JSON Schema is available as draft-2020-12 and draft-07, not as ${draft}.`,
    );
  }
  if (draft !== "draft-07" || !isPlain) return JSON.parse(form.strict);
  return JSON.parse(form.strict, (_key, part) => {
    if (!Array.isArray(part?.prefixItems) || part.type !== "array") return part;
    const { prefixItems, items, ...rest } = part;
    return { ...rest, items: prefixItems, ...(items && { additionalItems: items }) };
  });
}
