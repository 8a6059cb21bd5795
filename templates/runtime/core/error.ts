/// <reference lib="es2022" />
import { MAX_DEPTH, MAX_FEEDBACK } from "./limits.js";

export type ErrorKind =
  "invalid" | "no-json" | "truncated" | "ambiguous" | "limit" | "refusal" | "api" | "config";

export type Path = (string | number)[];

/** What is wrong, in a word that stays the same when messages change. */
export type IssueCode =
  | "mismatch"
  | "missing"
  | "unknown-key"
  | "size"
  | "repeat"
  | "ambiguous"
  | "syntax"
  | "rounded"
  | "rule";

export interface Issue {
  code: IssueCode;
  path: Path;
  message: string;
  expected?: string;
  received?: string;
}

/** What a client adds to the error of a failed request. A type alone, so that it costs a parser nothing. */
// oxlint-disable-next-line typescript/no-unsafe-declaration-merging -- Babel refuses `declare` fields
export interface StructuredError {
  /** The last reply that came. */
  reply?: {
    message: { role: "assistant"; content: string };
    stop: "done" | "length" | "refusal" | "invalid" | "unparsed" | "other";
    reason?: string | undefined;
    usage?: StructuredError["usage"] | undefined;
    raw?: unknown;
  };
  /** Summed over all attempts. */
  usage?: {
    inputTokens: number;
    outputTokens: number;
    cachedTokens?: number;
    cacheWriteTokens?: number;
  };
  attempts?: number;
}

// oxlint-disable-next-line typescript/no-unsafe-declaration-merging
export class StructuredError extends Error {
  override name = "StructuredError";
  readonly kind: ErrorKind;
  readonly issues: Issue[];

  constructor(kind: ErrorKind, summary: string, issues: Issue[] = [], options?: ErrorOptions) {
    super(
      summary + issues.map((it) => `\n- ${formatPath(it.path)}: ${it.message}`).join(""),
      options,
    );
    this.kind = kind;
    this.issues = issues;
    // Compiled to ES5, a subclass of Error loses its prototype.
    Object.setPrototypeOf(this, new.target.prototype);
  }

  /** Each generated folder has its own copy of the class; all of them count as one. ES5 could not assign a method here. */
  static override get [Symbol.hasInstance](): (value: unknown) => boolean {
    return (value) => {
      if (this !== StructuredError)
        return Object.prototype.isPrototypeOf.call(this.prototype, value as object);
      const error = value as Partial<StructuredError> | undefined;
      return typeof error?.feedback === "function" && Array.isArray(error.issues);
    };
  }

  /** Text to send back to the model, so that it can correct its answer. */
  feedback(): string {
    return `${clip(this.message, MAX_FEEDBACK - 50)}\nAnswer again with one complete JSON value.`;
  }
}

export function issueOf(
  code: IssueCode,
  path: Path,
  expected: string,
  received: string,
  advice = "",
): Issue {
  const message = `expected ${expected}, received ${received}${advice && `; ${advice}`}`;
  return { code, path, message, expected, received };
}

export function tooDeep(): StructuredError {
  return new StructuredError("limit", `The value is nested more than ${MAX_DEPTH} levels deep.`);
}

/** `lines[2].price` */
export function formatPath(path: Path): string {
  const steps = path.map((key, index) =>
    typeof key === "string" && /^[a-z_]\w{0,60}$/i.test(key)
      ? (index ? "." : "") + key
      : `[${show(key)}]`,
  );
  return steps.join("") || "(root)";
}

/** A short account of a value, however large it is. */
export function show(value: unknown): string {
  if (value === undefined) return "nothing";
  if (typeof value === "string") return JSON.stringify(clip(value, 60));
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return Object(value) === value ? "an object" : String(value);
}

function clip(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]?$/, "…") : text;
}
