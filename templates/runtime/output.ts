import type { ChoiceList, ChoiceLists } from "./choices.js";
import { createContext, parse } from "./core/context.js";
import { encode, toJson } from "./encode/encode.js";
import { StructuredError, type Issue, type Path } from "./core/error.js";
import {
  failed,
  repairerOf,
  tableOf,
  unwrap,
  type Budget,
  type Form,
  type NamedForm,
  type Result,
  type Target,
} from "./core/form.js";
import { repairsOf } from "./core/repair.js";
import { readText } from "./reply/reply.js";
import { readValue } from "./reply/root.js";
import { promptOf } from "./prompt.js";
import { standard, type Standard } from "./standard.js";
import { createStream, type DeepPartial, type Stream } from "./stream/stream.js";

export type JsonSchema = Record<string, unknown>;

/** Each SDK has its own type for a schema, and some demand a `type`. This fits them without a cast. */
export interface RootSchema {
  type: any;
  [keyword: string]: any;
}

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface ReadOptions {
  /** Whether to make the documented repairs. */
  repair?: boolean;
}

export interface WriteOptions {
  /** Leaves undeclared keys out instead of refusing them, and honours `toJSON` in `unknown` places. */
  strip?: boolean;
}

/** Returns a changed value, or nothing to keep it. Each call of `report` adds an issue. */
export type Refinement<T> = (value: T, report: (path: Path, message: string) => void) => T | void;

export type ListsFor<Names extends string> = { readonly [Name in Names]?: ChoiceList };

/** A type that a model can be asked for, speaking the form of one target. */
export interface OutputType<T, Built extends Target = "plain", Names extends string = never> {
  readonly name: string;
  readonly description: string | undefined;
  /** The form that this output type speaks. */
  readonly target: Target;
  /** Every form that `for` can give. */
  readonly targets: readonly Target[];
  /** Its share of the limits that a provider sets on a request as a whole. */
  readonly budget: Budget | undefined;
  readonly "~standard": Standard<T>;
  /** The wire schema: what the provider is sent. */
  schema(): RootSchema;
  /** What the parser accepts: `?` keys are optional and nullable, and every constraint is stated. */
  relaxedSchema(): RootSchema;
  /** The wire schema as compact, TypeScript-like text, for a model that is shown it in the prompt. */
  prompt(): string;
  /** Validates and decodes JSON into a fresh value. Repairs are off by default. */
  fromValue(value: unknown, options?: ReadOptions): T;
  safeFromValue(value: unknown, options?: ReadOptions): Result<T>;
  /** Finds the answer in a model's reply, and reads it as `fromValue` does. Repairs are on by default. */
  fromText(text: string, options?: ReadOptions): T;
  safeFromText(text: string, options?: ReadOptions): Result<T>;
  /** Reads a reply as it arrives. */
  stream(options?: ReadOptions): Stream<T>;
  /** Decodes half-received JSON, such as a framework's partial output, as a stream would. */
  fromPartial(json: unknown): DeepPartial<T> | undefined;
  /** Validates a value and encodes it as JSON that passes `schema()`. */
  toValue(value: T, options?: WriteOptions): Json;
  /** A new output type that runs `refinement` on each decoded value. */
  refine(refinement: Refinement<T>): OutputType<T, Built, Names>;
  /** The aliases tagged `@choices` that it has. */
  readonly choices: readonly string[];
  /** A new output type in which each named alias has these values and no others. */
  withChoices(lists: ListsFor<Names>): OutputType<T, Built, Names>;
  /** The same type in another built target's form. */
  for(target: Built): OutputType<T, Built, Names>;
}

export interface Definition<Built extends Target> {
  name: string;
  description?: string;
  /** `fill` comes from the module, so that other types' bundles go without it. */
  choices?: { names: string[]; fill(form: Form, lists: ChoiceLists): Form };
  /** The first one is the form that the output type speaks. */
  forms: Record<Built | "plain", Form>;
}

export function outputType<T, Built extends Target, Names extends string = never>(
  definition: Definition<Built>,
): OutputType<T, Built, Names> {
  return create(definition, Object.keys(definition.forms)[0] as Built, [], {});
}

function create<T, Built extends Target, Names extends string>(
  definition: Definition<Built>,
  target: Built,
  refinements: Refinement<T>[],
  lists: ChoiceLists,
): OutputType<T, Built, Names> {
  const { name, description, forms, choices } = definition;
  const filled = (it: Form): Form => choices?.fill(it, lists) ?? it;
  const form = filled(forms[target]);
  let plainForm = target === "plain" ? form : undefined;
  const plain = (): Form => (plainForm ??= filled(forms.plain));
  const type = { name, form };
  const targets = Object.keys(forms) as Target[];

  const finish = <Input>(
    read: (type: NamedForm, input: Input, repair: boolean) => Result<unknown>,
    input: Input,
    repair: boolean,
  ): Result<T> => {
    try {
      const result = read(type, input, repair) as Result<T>;
      if (result.ok && refinements.length) result.value = refinements.reduce(refined, result.value);
      return result;
    } catch (error) {
      if (error instanceof StructuredError) return { ok: false, error };
      throw error;
    }
  };
  const safeFromValue = (v: unknown, options?: ReadOptions): Result<T> =>
    finish(readJson, v, options?.repair ?? false);
  const safeFromText = (text: string, options?: ReadOptions): Result<T> =>
    finish(readText, text, options?.repair ?? true);
  const stream = (options?: ReadOptions): Stream<T> =>
    createStream(type, options?.repair ?? true, (text) => safeFromText(text, options));
  const repairer = repairerOf(form, false);

  return {
    name,
    description,
    target,
    targets,
    budget: form.budget,
    "~standard": standard(form, plain, safeFromValue),
    schema: () => JSON.parse(form.strict),
    relaxedSchema: () => JSON.parse(form.relaxed),
    prompt: () => promptOf(JSON.parse(form.strict)),
    fromValue: (v, options) =>
      options?.repair || refinements.length
        ? unwrap(safeFromValue(v, options))
        : (parse(form.read, v, createContext(repairer, form.choices)) as T),
    safeFromValue,
    fromText: (text, options) => unwrap(safeFromText(text, options)),
    safeFromText,
    stream,
    fromPartial: (json) => (json === undefined ? undefined : stream().push(JSON.stringify(json))),
    choices: choices?.names ?? [],
    withChoices(more) {
      const unknown = Object.keys(more).find((it) => !choices?.names.includes(it));
      if (unknown === undefined)
        return create(definition, target, refinements, { ...lists, ...more });
      throw new StructuredError(
        "config",
        `${name} has no alias ${unknown} that is tagged @choices.`,
      );
    },
    toValue(value, options) {
      const c = createContext(undefined, form.choices);
      c.typed = options?.strip ? { strip: true, toJson } : { strip: false };
      return encode(
        form.read,
        parse(forms.plain.read, value, c),
        tableOf(form),
        form.optionalKeys ?? "in-place",
      ) as Json;
    },
    refine: (step) => create(definition, target, [...refinements, step], lists),
    for(other) {
      if (targets.includes(other)) return create(definition, other, refinements, lists);
      const fix = `Add it to --target; built so far: ${targets.join(", ")}.`;
      throw new StructuredError("config", `${name} was not built for "${other}". ${fix}`);
    },
  };
}

function readJson(type: NamedForm, v: unknown, repair: boolean): Result<unknown> {
  const { value, context } = readValue(type, v, repair);
  return context.failures ? failed(context) : { ok: true, value, repairs: repairsOf(context) };
}

function refined<T>(value: T, refinement: Refinement<T>): T {
  const issues: Issue[] = [];
  const summary = "The value breaks a rule of its type:";
  let result: T | void;
  try {
    result = refinement(
      value,
      (path, message) => void issues.push({ code: "rule", path, message }),
    );
  } catch (cause) {
    // The exception is the caller's to read: its text must not reach the model as feedback.
    issues.push({ code: "rule", path: [], message: "a check of the value failed" });
    throw new StructuredError("invalid", summary, issues, { cause });
  }
  if (typeof (result as PromiseLike<T> | undefined)?.then === "function") {
    // Left unhandled, its rejection would end the process.
    (result as PromiseLike<T>).then(undefined, () => undefined);
    throw new StructuredError("config", "A refinement cannot be async.");
  }
  if (issues.length) throw new StructuredError("invalid", summary, issues);
  return result === undefined ? value : (result as T);
}
