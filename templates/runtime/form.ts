import { createContext, type Attempt, type Mend, type Reader } from "./context.js";
import type { OptionalKeys } from "./encode.js";
import type { StructuredError } from "./error.js";
import { fingerprint } from "./fingerprint.js";
import { layoutTable, type Layouts, type LayoutTable } from "./layout.js";
import { isObject } from "./objects.js";
import { mendCase, mendValue, type Repair } from "./repair.js";

export type Target = "openai" | "anthropic" | "gemini" | "selfhosted" | "plain";

/** What a schema uses of each limit that holds for a whole request. */
export type Budget = Record<string, [used: number, limit: number]>;

/** One target's way of writing a type as JSON. */
export interface Form {
  read: Reader;
  layouts: () => Layouts;
  /** JSON text, so that each use gets a fresh copy and an import stays cheap. */
  strict: string;
  relaxed: string;
  optionalKeys?: OptionalKeys;
  /** The provider does not keep the letter case of enum values. */
  anyCase?: true;
  /** The value travels as `{ "value": … }`. */
  wrapped?: true;
  budget?: Budget;
}

/** The absent keys are declared for projects without `strictNullChecks`, where `ok` does not narrow. */
export type Result<T> =
  | { ok: true; value: T; repairs: Repair[]; error?: undefined }
  | { ok: false; error: StructuredError; value?: undefined };

export function unwrap<T>(result: Result<T>): T {
  if (!result.ok) throw result.error;
  return result.value;
}

const tables = /* @__PURE__ */ new WeakMap<() => Layouts, LayoutTable>();

export function tableOf(form: Form): LayoutTable {
  let table = tables.get(form.layouts);
  if (!table) tables.set(form.layouts, (table = layoutTable(form.layouts())));
  return table;
}

export function mendOf(form: Form, repair: boolean): Mend | undefined {
  return repair ? mendValue : form.anyCase && mendCase;
}

/** Readers call on repairs only for what they refuse, so a valid value is never repaired. */
export function readValue(form: Form, v: unknown, repair: boolean): Attempt {
  const direct = run(form.read, v, mendOf(form, repair));
  if (!repair || !form.wrapped || !direct.context.notes.length) return direct;

  const wrapped = run(form.read, { value: v }, mendValue);
  wrapped.context.notes.unshift({ key: undefined, repair: "missing-wrapper" });
  if (wrapped.context.failures) {
    const hasWrapper = isObject(v) && Object.hasOwn(v, "value");
    return hasWrapper || !direct.context.failures ? direct : wrapped;
  }
  if (direct.context.failures) return wrapped;
  // Two repairs that lead to two values would be a guess, so neither is made.
  return fingerprint(direct.value) === fingerprint(wrapped.value) ? direct : run(form.read, v);
}

function run(reader: Reader, v: unknown, mend?: Mend): Attempt {
  const context = createContext(mend);
  return { reader, value: reader(v, context, undefined), context };
}
