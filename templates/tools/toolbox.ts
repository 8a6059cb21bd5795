// A set of tools: their definitions for a request, and the running of a model's calls.
import { show, StructuredError } from "../runtime/core/error.js";
import type { Budget, ChoiceLists, Result, Target } from "../runtime/core/form.js";
import { findRounded } from "../runtime/core/losses.js";
import { listed } from "../runtime/core/unions.js";
import type { ArgumentOptions, Json, JsonSchema, ListsFor, RootSchema } from "../runtime/output.js";
import { isToolError } from "./error.js";
import { inForm, withContext, withOwnChoices, type AnyOutputType, type Tool } from "./tool.js";

export { ToolError } from "./error.js";
export { inForm, tool, type AnyOutputType, type Tool } from "./tool.js";

/** Characters in a result. A larger one would fill most models' context. */
const MAX_RESULT = 1_000_000;

/**
 * `none`: the plain schemas, not enforced. `strict`: the provider's strict form and flag.
 * `grammar`: one schema over all tools, for a sampler that follows a grammar.
 */
export type ToolConstraint = "none" | "strict" | "grammar";

export interface ObjectSchema extends RootSchema {
  type: "object";
}

export interface ToolDefinition {
  name: string;
  description: string | undefined;
  schema: JsonSchema;
  strict: boolean;
}

/** As a toolbox makes it, and as the SDKs' types want it. */
export interface ObjectToolDefinition extends ToolDefinition {
  schema: ObjectSchema;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON, or JSON text. */
  arguments: unknown;
  /** The form that the tool was offered in. Default: plain. */
  form?: Target;
}

export interface ToolResult {
  role: "tool";
  call: ToolCall;
  /** For the model: a string result as it is, any other as JSON text, or feedback on the call. */
  content: string;
  /** The result in the plain form, if the function ran. */
  value?: Json;
  /** Why the function did not run, or the `ToolError` that it threw as the `cause`. */
  error?: StructuredError;
}

/** What a request needs of a toolbox, with or without its context. */
export interface ToolList {
  readonly tools: readonly Tool<any, never>[];
  /** `reserved` is the `budget` of an output type in the same request. */
  definitions(
    client?: { target: Target },
    constraint?: ToolConstraint,
    reserved?: Budget,
  ): ObjectToolDefinition[];
}

/** `Context` is what all of its tools need. */
export interface Toolbox<Context = unknown, Names extends string = never> extends ToolList {
  /** With the context and the choices that they were given, so they can join another toolbox. */
  readonly tools: readonly Tool<any, Context, never, Names>[];
  /** A `ToolError` is feedback for the model. Whatever else the function throws is thrown here too. */
  readonly dispatch: undefined extends Context
    ? (call: ToolCall) => Promise<ToolResult>
    : "These tools need a context: call with(context) first.";
  /** The same tools, ready to dispatch. */
  readonly with: (context: Context) => Toolbox<unknown, Names>;
  /** The same tools, with these values for the `@choices` aliases among their arguments. */
  withChoices(lists: ListsFor<Names>): Toolbox<Context, Names>;
}

/** The intersection of the tools' contexts. */
type ContextOf<Tools> = (
  Tools extends Tool<any, infer Own> ? (context: Own) => void : never
) extends (context: infer All) => void
  ? All
  : never;

type NamesOf<Tools> = Tools extends Tool<any, never, never, infer Names> ? Names : never;

export function toolbox<Tools extends Tool<any, never>>(
  tools: readonly Tools[],
): Toolbox<ContextOf<Tools>, NamesOf<Tools>> {
  const byName = named(tools);
  const repeated = tools.find((it) => byName.get(it.name) !== it);
  if (repeated) throw new StructuredError("config", `Two tools are named ${repeated.name}.`);
  return create(tools, undefined) as Toolbox<never> as Toolbox<ContextOf<Tools>, NamesOf<Tools>>;
}

type ByName = ReadonlyMap<string, Tool<any, never>>;

const named = (tools: readonly Tool<any, never>[]): ByName =>
  new Map(tools.map((it) => [it.name, it]));

function create(
  tools: readonly Tool<any, never>[],
  given: { context: unknown } | undefined,
): unknown {
  const ready = given ? tools.map((it) => withContext(it, given.context)) : tools;
  const byName = named(ready);
  const box: Toolbox<unknown, string> = {
    tools: ready as Toolbox<unknown, string>["tools"],
    definitions: (client, constraint = "none", reserved = {}) =>
      definitionsOf(tools, formFor(client, constraint), constraint, reserved),
    dispatch: (call) => dispatch(byName, call),
    with: (context) => create(tools, { context }) as Toolbox<unknown, string>,
    withChoices(lists: ChoiceLists) {
      const unknown = Object.keys(lists).find(
        (name) => !tools.some((it) => it.parameters.choices.includes(name)),
      );
      if (unknown !== undefined)
        throw new StructuredError(
          "config",
          `No tool has an alias ${unknown} that is tagged @choices.`,
        );
      return create(
        tools.map((it) => withOwnChoices(it, lists)),
        given,
      ) as Toolbox<unknown, string>;
    },
  };
  return box;
}

/** A tool past the provider's budgets for one request is offered in the plain form, and not enforced. */
function definitionsOf(
  tools: readonly Tool<any, never>[],
  target: Target,
  constraint: ToolConstraint,
  reserved: Budget,
): ObjectToolDefinition[] {
  const spent = new Map<string, number>();
  spend(reserved, spent);
  return tools.map(({ name, description, parameters }) => {
    const form = inForm(parameters, target);
    const strict = constraint !== "none" && spend(form.budget ?? {}, spent);
    const { description: own, ...schema } = (strict ? form : inForm(parameters, "plain")).schema();
    if (schema["type"] !== "object")
      throw new StructuredError("config", `The arguments of the tool ${name} must be an object.`);
    // The tool's description need not be sent twice.
    return {
      name,
      description,
      schema: own === undefined || own === description ? schema : { description: own, ...schema },
      strict,
    };
  });
}

/** False, with nothing spent, if one of the budgets would not last. */
function spend(budget: Budget, spent: Map<string, number>): boolean {
  const totals = Object.entries(budget).map(
    ([name, [used, limit]]) => [name, used + (spent.get(name) ?? 0), limit] as const,
  );
  if (totals.some(([, total, limit]) => total > limit)) return false;
  for (const [name, total] of totals) spent.set(name, total);
  return true;
}

function refuse(call: ToolCall, error: StructuredError, content = error.feedback()): ToolResult {
  return { role: "tool", call, content, error };
}

async function dispatch(tools: ByName, call: ToolCall): Promise<ToolResult> {
  const found = tools.get(call.name);
  if (!found) {
    const names = listed(Array.from(tools.keys()));
    return refuse(
      call,
      new StructuredError("invalid", `There is no tool named ${show(call.name)}; use ${names}.`),
    );
  }
  if (found.needsContext)
    throw new StructuredError(
      "config",
      `The tool ${found.name} needs a context. Give it with tools.with(context).`,
    );
  const args = readArguments(inForm(found.parameters, call.form ?? "plain"), call);
  if (!args.ok) return refuse(call, args.error);

  let value: Json;
  try {
    value = await found.run(args.value);
  } catch (cause) {
    if (!isToolError(cause)) throw cause;
    return refuse(
      call,
      new StructuredError("invalid", cause.message, [], { cause }),
      cause.message,
    );
  }
  const content = typeof value === "object" ? JSON.stringify(value) : String(value);
  if (content.length > MAX_RESULT)
    throw new StructuredError(
      "limit",
      `The result of ${found.name} has ${content.length} characters; the limit is ${MAX_RESULT}.`,
    );
  return { role: "tool", call, content, value };
}

export function readArguments<T>(type: AnyOutputType<T>, call: ToolCall): Result<T> {
  const given = call.arguments ?? {};
  // Models write no arguments as nothing, or as null.
  if (typeof given === "string")
    return type.safeFromText(["", "null"].includes(given.trim()) ? "{}" : given.trim());
  const options: ArgumentOptions = { repair: true, mayBeRounded: true };
  const result = type.safeFromValue(given, options);
  const rounded = result.ok && options.mayBeRounded && findRounded(given);
  if (!rounded) return result;
  return {
    ok: false,
    error: new StructuredError("invalid", "A number has lost digits:", [rounded]),
  };
}

export function formFor(
  client: { target: Target } | undefined,
  constraint: ToolConstraint,
): Target {
  if (constraint === "none") return "plain";
  if (client && (constraint === "strict" || constraint === "grammar")) return client.target;
  throw new StructuredError(
    "config",
    `The tool constraint must be "none" or, with a client, "strict" or "grammar".`,
  );
}
