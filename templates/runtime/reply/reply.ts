import type { NamedForm, Result } from "../core/form.js";
import { parseJson } from "../core/json.js";
import { findAnswer } from "./answer.js";
import { checkText } from "./candidates.js";
import { readLone } from "./result.js";

export function readText(
  type: NamedForm,
  text: string,
  repair: boolean,
  withProse = true,
): Result<unknown> {
  checkText(text);
  const json = parseJson(text);
  return json === undefined
    ? findAnswer(type, text, repair, withProse)
    : readLone(type, { json, text, repairs: [] }, repair, "");
}
