// From the JSON that a reply gives as its answer to the caller's result.
import type { Attempt } from "../core/context.js";
import { StructuredError, type Issue } from "../core/error.js";
import { failed, isSure, type NamedForm, type Result } from "../core/form.js";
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
  const { form } = type;
  let strict: Attempt | undefined;
  try {
    strict = readStrictly(form, lone.json);
  } finally {
    // A loss is the fault to report, even if the reading has thrown.
    refuseLoss(lone, strict && isSure(form, strict.context) ? strict.context.keys : undefined);
  }
  return resultOf(readValue(type, lone.json, repair, strict), lone.repairs, prose);
}

function refuseLoss({ text, json }: Lone, keys: number | undefined): void {
  const loss = text && findLoss(text, json, keys);
  if (loss) throw malformed([loss]);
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
