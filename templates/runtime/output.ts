import { createContext, parse } from "./core/context.js";
import { encode, STRIPPING } from "./encode/encode.js";
import { StructuredError, type Issue, type Path } from "./core/error.js";
import {
  isSure,
  tableOf,
  unwrap,
  type Budget,
  type ChoiceList,
  type ChoiceLists,
  type Form,
  type NamedForm,
  type Result,
  type Target,
} from "./core/form.js";
import { repairCase } from "./core/repair.js";
import { readText } from "./reply/reply.js";
import { resultOf } from "./reply/result.js";
import { readStrictly, readValue } from "./reply/root.js";
import { promptOf } from "./prompt.js";
import { standard, type Standard } from "./standard.js";
import { createStream, partialOf, type DeepPartial, type Stream } from "./stream/stream.js";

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

/** How a toolbox reads arguments that an SDK has parsed. */
export interface ArgumentOptions extends ReadOptions {
  /** Cleared if the reading has shown that they need no search for a rounded integer. */
  mayBeRounded?: boolean;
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

/** An import runs only this. The first target's reader and traits are here, and all else is behind `forms`. */
export interface Definition<Built extends Target> extends Pick<
  Form,
  "read" | "anyCase" | "budget"
> {
  name: string;
  description?: string;
  /** `fill` comes from the module, so that other types' bundles go without it. */
  choices?: { names: string[]; fill(form: Form, lists: ChoiceLists): Form };
  /** The first one is the form that the output type speaks. */
  targets: readonly Built[];
  forms(): Record<Built | "plain", Form>;
}

export function outputType<T, Built extends Target, Names extends string = never>(
  definition: Definition<Built>,
): OutputType<T, Built, Names> {
  return create({ definition, target: definition.targets[0]!, refinements: [], lists: undefined });
}

/** What sets one output type apart from the others of its definition. */
interface Variant<T, Built extends Target> {
  definition: Definition<Built>;
  target: Built;
  refinements: Refinement<T>[];
  lists: ChoiceLists | undefined;
}

const loaded = /* @__PURE__ */ new WeakMap<object, Record<string, Form>>();

function formOf<Built extends Target>(definition: Definition<Built>, target: Target): Form {
  if (!loaded.has(definition)) loaded.set(definition, definition.forms());
  return loaded.get(definition)![target]!;
}

function filled<T, Built extends Target>(
  { definition, lists = {} }: Variant<T, Built>,
  target: Target,
): Form {
  const form = formOf(definition, target);
  return definition.choices?.fill(form, lists) ?? form;
}

function create<T, Built extends Target, Names extends string>(
  variant: Variant<T, Built>,
): OutputType<T, Built, Names> {
  const { definition, target, refinements, lists } = variant;
  const { name, description, targets } = definition;
  let type: NamedForm | undefined;
  let plainForm: Form | undefined;
  let write: Writer | undefined;
  let others: Partial<Record<Target, OutputType<T, Built, Names>>> | undefined;
  const named = (): NamedForm => (type ??= { name, form: filled(variant, target) });
  const spoken = (): Form => named().form;
  const plain = (): Form =>
    target === "plain" ? spoken() : (plainForm ??= filled(variant, "plain"));
  const { read, anyCase, budget } = target === targets[0] ? definition : spoken();
  const repairer = anyCase && repairCase;
  const choices = lists && spoken().choices;

  const safeFromValue = (v: unknown, options?: ReadOptions): Result<T> =>
    finish(readJson, named(), v, options, refinements);
  const safeFromText = (text: string, options?: ReadOptions): Result<T> =>
    finish(readReply, named(), text, options, refinements);
  const stream = (options?: ReadOptions): Stream<T> =>
    createStream(named(), options?.repair ?? true, (text) => safeFromText(text, options));

  return {
    name,
    description,
    target,
    targets,
    budget,
    "~standard": standard(spoken, plain, safeFromValue),
    schema: () => JSON.parse(spoken().strict),
    relaxedSchema: () => JSON.parse(spoken().relaxed),
    prompt: () => promptOf(JSON.parse(spoken().strict)),
    fromValue: (v, options) =>
      options?.repair || refinements.length
        ? unwrap(safeFromValue(v, options))
        : (parse(read, v, createContext(repairer, choices)) as T),
    safeFromValue,
    fromText: (text, options) => unwrap(finish(readAnswer, named(), text, options, refinements)),
    safeFromText,
    stream,
    fromPartial: (json) => partialOf(named(), json, stream),
    choices: definition.choices?.names ?? [],
    withChoices(more) {
      const unknown = Object.keys(more).find((it) => !definition.choices?.names.includes(it));
      if (unknown === undefined) return create({ ...variant, lists: { ...lists, ...more } });
      throw new StructuredError(
        "config",
        `${name} has no alias ${unknown} that is tagged @choices.`,
      );
    },
    toValue: (value, options) =>
      (write ??= writerOf(spoken(), formOf(definition, "plain")))(value, options),
    refine: (step) => create({ ...variant, refinements: [...refinements, step] }),
    for(other) {
      // Kept, since a toolbox asks on each call.
      if (targets.includes(other))
        return ((others ??= {})[other] ??= create({ ...variant, target: other }));
      const fix = `Add it to --target; built so far: ${targets.join(", ")}.`;
      throw new StructuredError("config", `${name} was not built for "${other}". ${fix}`);
    },
  };
}

type Writer = (value: unknown, options?: WriteOptions) => Json;

function writerOf(form: Form, plain: Form): Writer {
  const { read, choices, optionalKeys = "in-place" } = form;
  const table = tableOf(form);
  return (value, options) => {
    const c = createContext(undefined, choices);
    c.typed = options?.strip ? STRIPPING : { strip: false };
    return encode(read, parse(plain.read, value, c), table, optionalKeys) as Json;
  };
}

function finish<T, Input>(
  read: (type: NamedForm, input: Input, options?: ReadOptions) => Result<unknown>,
  type: NamedForm,
  input: Input,
  options: ReadOptions | undefined,
  refinements: Refinement<T>[],
): Result<T> {
  try {
    const result = read(type, input, options) as Result<T>;
    if (result.ok && refinements.length) result.value = refinements.reduce(refined, result.value);
    return result;
  } catch (error) {
    if (error instanceof StructuredError) return { ok: false, error };
    throw error;
  }
}

function readJson(type: NamedForm, v: unknown, options?: ArgumentOptions): Result<unknown> {
  const outcome = options?.repair ? readValue(type, v, true) : readStrictly(type.form, v);
  if (options?.mayBeRounded) options.mayBeRounded = !isSure(type.form, outcome.context);
  return resultOf(outcome);
}

function readReply(type: NamedForm, text: string, options?: ReadOptions): Result<unknown> {
  return readText(type, text, options?.repair ?? true);
}

function readAnswer(type: NamedForm, text: string, options?: ReadOptions): Result<unknown> {
  return readText(type, text, options?.repair ?? true, false);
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
    (result as PromiseLike<T>).then(undefined, () => {});
    throw new StructuredError("config", "A refinement cannot be async.");
  }
  if (issues.length) throw new StructuredError("invalid", summary, issues);
  return result === undefined ? value : (result as T);
}
