// Answers that have no brackets: a string, number or word that is all that the reply says.
import { createContext, type Literal } from "../core/context.js";
import { StructuredError } from "../core/error.js";
import { tableOf, type Form } from "../core/form.js";
import { parseJson } from "../core/json.js";
import { Pattern } from "./pattern.js";
import { respell, type Repair } from "../core/repair.js";

export interface Lone {
  json: unknown;
  /** Its JSON text, as written. */
  text: string;
  repairs: Repair[];
}

export const cutOff = (): StructuredError =>
  new StructuredError("truncated", "The reply ends before its JSON is complete.");

const FENCE = /* @__PURE__ */ new Pattern(/```\w*[ \t]*\r?\n\s*/);

/** The scalar that is all of the text, or all of one fence. */
export function loneScalar(form: Form, text: string, repair: boolean): Lone | undefined {
  const whole = text.trim();
  const start = whole[0] === "`" ? Math.max(0, FENCE.skip(whole)) : 0;
  if (whole[start] === "{" || whole[start] === "[") return undefined;
  const isClosed = !start || whole.endsWith("```");
  const body = start ? whole.slice(start, isClosed ? -3 : undefined).trimEnd() : whole;
  // The brackets in a string that was cut off must not be taken for candidates.
  if (body[0] === '"' && !body.replace(/\\[^]/g, "").includes('"', 1)) throw cutOff();
  const json = parseJson(body);
  if (typeof json === "number" && !isClosed) throw cutOff();
  if (json !== undefined) return { json, text: body, repairs: [] };
  if (!repair || !isClosed || body.length > 200) return undefined;
  const literals = known.get(form) ?? literalsOf(form);
  if (!literals.length) return undefined;
  const word = [body, /^[`*']*([^]*?)[`*'.]*$/.exec(body)![1]!].find(
    (it) => it && (literals.includes(it) || respell(it, literals) !== undefined),
  );
  if (word === undefined) return undefined;
  return { json: word, text: "", repairs: [{ kind: "bare-word", path: [] }] };
}

const known = /* @__PURE__ */ new WeakMap<Form, Literal[]>();

/** The words that a type lists as its values. A reader names them when it refuses something. */
function literalsOf(form: Form): Literal[] {
  const read = form.wrapped ? tableOf(form).get(form.read)!.fields![0]![1] : form.read;
  known.set(form, []);
  read(
    NaN,
    createContext(
      (_v, _c, _key, _expected, _reader, literals = []) => known.set(form, literals),
      form.choices,
    ),
  );
  return known.get(form)!;
}
