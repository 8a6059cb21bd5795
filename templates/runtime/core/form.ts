import { invalid, type Choices, type Context, type Repairer, type Reader } from "./context.js";
import type { StructuredError } from "./error.js";
import { layoutTable, type Layouts, type LayoutTable } from "./layout.js";
import { createRepairer } from "./repairer.js";
import { repairCase, type Repair } from "./repair.js";

export const TARGET_NAMES = ["openai", "anthropic", "gemini", "selfhosted", "plain"] as const;

export type Target = (typeof TARGET_NAMES)[number];

/** Optional keys are written in their place, after the required ones, or always, with `null` for absent. */
export type OptionalKeys = "in-place" | "last" | "nullable";

/** What a schema uses of each limit that holds for a whole request. */
export type Budget = Record<string, [used: number, limit: number]>;

/** The values of a `@choices` alias, or the values with what each means. */
export type ChoiceList = readonly string[] | Readonly<Record<string, string>>;

export type ChoiceLists = Readonly<Record<string, ChoiceList | undefined>>;

/** What lists that are given at run time may still take of a provider's limits on enums. */
export interface EnumRoom {
  enumValues?: number;
  characters?: number;
  largeEnumValues?: number;
  largeEnumCharacters?: number;
  /** A value that JSON has to escape cannot be in an enum. */
  plainOnly?: true;
}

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
  /** It has so many containers that a value could be too deep with little recursion or none. */
  deep?: true;
  budget?: Budget;
  enumRoom?: EnumRoom;
  choices?: Choices;
}

/** A type in one of its forms. */
export interface NamedForm {
  name: string;
  form: Form;
}

/** The absent keys are declared for projects without `strictNullChecks`, where `ok` does not narrow. */
export type Result<T> =
  | {
      ok: true;
      value: T;
      repairs: Repair[];
      /** What the reply said besides its answer and its reasoning. */
      prose?: string;
      error?: undefined;
    }
  | { ok: false; error: StructuredError; value?: undefined };

/** Whether a reading has shown that its JSON has no rounded integer, and is within the limit on depth. */
export function isSure(form: Form, c: Context): boolean {
  return !c.unsure && !c.notes.length && !form.deep;
}

/** Not every engine has these. */
interface Tracing {
  stackTraceLimit?: number;
  captureStackTrace?(error: object): void;
}

/** The error has no stack trace until it is thrown, since making one costs more than the reading did. */
export function failed(c: Context): Result<never> {
  const { stackTraceLimit } = Error as Tracing;
  // With 0, V8 would still look at a frame. Unlike an assignment, this does not throw where `Error` is frozen.
  Reflect.set(Error, "stackTraceLimit", undefined);
  try {
    const error = invalid(c);
    error.stack ??= `${error.name}: ${error.message}`;
    return { ok: false, error };
  } finally {
    Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  }
}

export function traced(error: StructuredError): StructuredError {
  (Error as Tracing).captureStackTrace?.(error);
  return error;
}

export function unwrap<T>(result: Result<T>): T {
  if (!result.ok) throw traced(result.error);
  return result.value;
}

const tables = /* @__PURE__ */ new WeakMap<() => Layouts, LayoutTable>();

export function tableOf(form: Form): LayoutTable {
  let table = tables.get(form.layouts);
  if (!table) tables.set(form.layouts, (table = layoutTable(form.layouts())));
  return table;
}

const repairers = /* @__PURE__ */ new WeakMap<LayoutTable, Repairer>();

export function repairerOf(form: Form, repair: boolean): Repairer | undefined {
  if (!repair) return form.anyCase && repairCase;
  const table = tableOf(form);
  if (!repairers.has(table)) repairers.set(table, createRepairer(table));
  return repairers.get(table);
}
