// Answers that have no brackets: a string, number or word that is all that the reply says.
import { createContext, type Literal } from "../core/context.js";
import { StructuredError } from "../core/error.js";
import { tableOf, type Form } from "../core/form.js";
import { parseJson } from "../core/json.js";
import { respell, type Repair } from "../core/repair.js";

export interface Lone {
  json: unknown;
  /** Its JSON text, as written. */
  text: string;
  repairs: Repair[];
}

export const cutOff = (): StructuredError =>
  new StructuredError("truncated", "The reply ends before its JSON is complete.");

/** The scalar that is all of the text, or all of one fence. */
export function loneScalar(form: Form, text: string, repair: boolean): Lone | undefined {
  const whole = text.trim();
  const fence = /^```\w*[ \t]*\r?\n/.exec(whole)?.[0];
  const isClosed = !fence || whole.endsWith("```");
  const body = (fence ? whole.slice(fence.length, isClosed ? -3 : undefined) : whole).trim();
  if (body[0] === "{" || body[0] === "[") return undefined;
  // The brackets in a string that was cut off must not be taken for candidates.
  if (body[0] === '"' && !body.replace(/\\[^]/g, "").includes('"', 1)) throw cutOff();
  const json = parseJson(body);
  if (typeof json === "number" && !isClosed) throw cutOff();
  if (json !== undefined) return { json, text: body, repairs: [] };
  const literals = literalsOf(form);
  if (!repair || !isClosed || body.length > 200 || !literals.length) return undefined;
  const word = [body, /^[`*']*([^]*?)[`*'.]*$/.exec(body)![1]!].find(
    (it) => it && (literals.includes(it) || respell(it, literals) !== undefined),
  );
  if (word === undefined) return undefined;
  return { json: word, text: "", repairs: [{ kind: "bare-word", path: [] }] };
}

const known = /* @__PURE__ */ new WeakMap<Form, Literal[]>();

/** The words that a type lists as its values. A reader names them when it refuses something. */
function literalsOf(form: Form): Literal[] {
  if (!known.has(form)) {
    const read = form.wrapped ? tableOf(form).get(form.read)!.fields![0]![1] : form.read;
    known.set(form, []);
    read(
      NaN,
      createContext(
        (_v, _c, _key, _expected, _reader, literals = []) => known.set(form, literals),
        form.choices,
      ),
    );
  }
  return known.get(form)!;
}
