import type { Source } from "../diagnostics/problem.js";
import type { Ref, Shape } from "../model/shape.js";

/** One place where a form differs from the plain one. */
export interface Encoding {
  readonly kind:
    | "json-text"
    | "entries"
    | "tuple-object"
    | "nullable"
    | "null-marker"
    | "renamed-key"
    | "told-apart"
    // Only to fit a provider's limits.
    | "list"
    | "typed-text"
    | "described-enum";
  readonly path: string;
}

/** An object that stands for its one field. */
export function wrapper(
  key: string,
  shape: Shape,
  into: "value" | "json" | "null",
  at: Source,
): Ref {
  return {
    kind: "ref",
    to: { kind: "object", into, fields: [{ key, shape, at }], constraints: [], at },
  };
}
