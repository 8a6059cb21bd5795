// From the JSON that a reply gives as its answer to the caller's result.
import type { Attempt } from "../core/context.js";
import { StructuredError, type Issue } from "../core/error.js";
import { failed, isSure, type Form, type NamedForm, type Result } from "../core/form.js";
import { findLoss } from "../core/losses.js";
import { repairsOf, type Repair } from "../core/repair.js";
import type { Lone } from "./lone.js";
import { readStrictly, readValue } from "./root.js";

export function readLone(
  type: NamedForm,
  lone: Lone,
  repair: boolean,
  prose: string,
): Result<unknown> {
  const strict = readParsed(type.form, lone.json, lone.text);
  if ("code" in strict) throw malformed([strict]);
  return resultOf(readValue(type, lone.json, repair, strict), lone.repairs, prose);
}

/** Reads, with no repairs, what `JSON.parse` made of `text`. If that lost something, gives the loss instead. */
export function readParsed(form: Form, json: unknown, text: string): Attempt | Issue {
  let strict: Attempt;
  try {
    strict = readStrictly(form, json);
  } catch (error) {
    const loss = text && findLoss(text, json);
    if (loss) return loss;
    throw error;
  }
  const { context } = strict;
  return (text && findLoss(text, json, isSure(form, context) ? context.keys : undefined)) || strict;
}

export function resultOf(
  { value, context }: Attempt,
  made?: Repair[],
  prose?: string,
): Result<unknown> {
  if (context.failures) return failed(context);
  const repairs = repairsOf(context, made);
  return prose ? { ok: true, value, repairs, prose } : { ok: true, value, repairs };
}

export const malformed = (issues: Issue[]): StructuredError =>
  new StructuredError("invalid", "The answer is not well-formed JSON:", issues);
