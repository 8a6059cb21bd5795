// JSON pointers into the schema, and the error that names one.
import { StructuredError } from "../../../templates/runtime/core/error.js";
import { own, type Fields } from "../../../templates/runtime/core/objects.js";

export function refusal(pointer: string, problem: string): StructuredError {
  const path = pointer.split("/").slice(1).map(unescape);
  return new StructuredError("config", `The schema cannot be used, at ${pointer}:`, [
    { code: "mismatch", path, message: problem },
  ]);
}

export const unescape = (step: string): string => step.replaceAll("~1", "/").replaceAll("~0", "~");

export function below(pointer: string, ...keys: (string | number)[]): string {
  return [
    pointer,
    ...keys.map((it) => String(it).replaceAll("~", "~0").replaceAll("/", "~1")),
  ].join("/");
}

/** What a reference points at; `undefined` unless it is a JSON pointer into `root`. */
export function targetOf($ref: string, root: Fields): unknown {
  if (!/^#(?:\/|$)/.test($ref)) return undefined;
  try {
    return decodeURIComponent($ref)
      .split("/")
      .slice(1)
      .reduce(
        (part: unknown, step) => (part ? own(part as Fields, unescape(step)) : undefined),
        root,
      );
  } catch {
    // A `%` that starts no escape.
    return undefined;
  }
}

/** A pointer as the fragment of a URI. */
export const referenceTo = (pointer: string): string =>
  `#${encodeURIComponent(pointer.slice(1)).replaceAll("%2F", "/")}`;
