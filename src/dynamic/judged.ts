// Puts Ajv behind a reader, and turns its errors into issues.
import type { ErrorObject } from "ajv";
import {
  anyJson,
  createContext,
  fail,
  leave,
  type Context,
  type Fields,
  type Path,
  type Reader,
} from "../../templates/runtime/index.js";
import type { Judge } from "./judge.js";
import { unescape } from "./document/pointers.js";

/** What fails within one of these is about an alternative that may not have been meant. */
const CHOICES = ["anyOf", "oneOf", "contains", "propertyNames"];

/** How many of a choice's own errors its issue quotes. */
const MAX_REASONS = 4;

/** `read`, with what it decodes checked against the schema as it was given. */
export function judged(read: Reader, judge: Judge, base: Path, hasTuples: boolean): Reader {
  const passes = (value: unknown, c: Context): boolean => {
    const errors = judge(value);
    if (errors) for (const error of withChoicesFolded(errors)) report(error, value, base, c);
    return !errors;
  };
  return (v, c, key) => {
    const { failures } = c;
    const value = read(v, c, key);
    // A tuple may leave out an element before one that it has, which JSON cannot.
    if (hasTuples && c.failures === failures) at(base, c, () => anyJson(value, c));
    if (c.failures > failures) return value;
    // The reader takes `null` for an absent key, which is right on the wire and wrong in a caller's value.
    if (!c.typed || c.typed.strip || passes(anyJson(v, createContext()), c)) passes(value, c);
    return value;
  };
}

/** Ajv lists the errors of a choice's alternatives just before the choice's own. */
function withChoicesFolded(errors: ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    const { keyword, instancePath, params } = error;
    if (keyword === "if") continue;
    if (!CHOICES.includes(keyword)) {
      kept.push(error);
      continue;
    }
    const start = kept.findLastIndex((it) => !`${it.instancePath}/`.startsWith(`${instancePath}/`));
    const inner = kept.splice(start + 1);
    const own = inner.filter((it) => it.instancePath === instancePath && it.keyword !== "type");
    const deeper = inner.filter((it) => it.instancePath !== instancePath);
    if (keyword.endsWith("Of") && !params["passingSchemas"] && !own.length && deeper.length) {
      for (const it of deeper) kept.push(it);
      continue;
    }
    const reasons = params["passingSchemas"] ? [] : [...new Set(own.map((it) => it.message))];
    const message = [error.message, reasons.slice(0, MAX_REASONS).join(", or ")];
    kept.push({ ...error, message: message.filter(Boolean).join(": ") });
  }
  return kept.length ? kept : errors;
}

function report(error: ErrorObject, root: unknown, base: Path, c: Context): void {
  const { instancePath, keyword, message, params } = error;
  const steps = instancePath.split("/").slice(1).map(unescape);
  const key =
    params["additionalProperty"] ?? params["unevaluatedProperty"] ?? params["propertyName"];
  const path = [...base];
  let value = root;
  for (const step of key === undefined ? steps : [...steps, key as string]) {
    path.push(Array.isArray(value) ? Number(step) : step);
    value = (value as Fields)[step];
  }
  at(path, c, () => fail(value, c, undefined, `a value that meets ${keyword} (it ${message})`));
}

/** Files the issues of `check` under a path. */
function at(path: Path, c: Context, check: () => void): void {
  const mark = c.notes.length;
  check();
  for (const key of path.toReversed()) leave(c, mark, key);
}
