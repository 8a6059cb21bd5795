// One function that a model may call.
import { createContext, parse } from "../runtime/core/context.js";
import type { ChoiceLists, Target } from "../runtime/core/form.js";
import { anyJson } from "../runtime/core/json.js";
import { STRIPPING } from "../runtime/encode/encode.js";
import type { Json, ListsFor, OutputType } from "../runtime/output.js";

/** An output type, whichever forms it was built in. */
export type AnyOutputType<T> = OutputType<T, never>;

/** `Context` is what the caller has to supply; `unknown` where that is nothing. */
export interface Tool<
  Args = any,
  Context = unknown,
  Built extends Target = never,
  Names extends string = never,
> {
  readonly name: string;
  readonly description: string | undefined;
  readonly parameters: OutputType<Args, Built, Names>;
  /** Absent where the function returns nothing, or any JSON. */
  readonly result?: AnyOutputType<any> | undefined;
  readonly needsContext: boolean;
  /** Runs the function, and encodes its result in the plain form. */
  readonly run: (args: Args, context?: Context) => Promise<Json>;
  /** The same tool, with these values for the `@choices` aliases among its arguments. */
  withChoices(lists: ListsFor<Names>): Tool<Args, Context, Built, Names>;
}

export interface ToolParts<Args, Returned, Context, Built extends Target, Names extends string> {
  /** Gives the tool its name and description too. */
  parameters: OutputType<Args, Built, Names>;
  /** Keys that it does not declare are left out. With `null` nothing is sent; without it, any JSON. */
  result?: AnyOutputType<Returned> | null;
  /** Whether it is an error to dispatch a call before a context is given. */
  needsContext?: boolean;
  run: (args: Args, context: Context) => Returned | PromiseLike<Returned>;
}

export function inForm<T>(type: AnyOutputType<T>, target: Target): AnyOutputType<T> {
  return type.target === target ? type : type.for(target as never);
}

export function tool<
  Args,
  Returned,
  Context = unknown,
  Built extends Target = never,
  Names extends string = never,
>(parts: ToolParts<Args, Returned, Context, Built, Names>): Tool<Args, Context, Built, Names> {
  const { parameters, result, run, needsContext = false } = parts;
  return {
    name: parameters.name,
    description: parameters.description,
    parameters,
    result: result ?? undefined,
    needsContext,
    async run(args, context) {
      const returned = await run(args, context as Context);
      if (result === null) return null;
      if (result) return inForm(result, "plain").toValue(returned, { strip: true });
      const c = createContext();
      c.typed = STRIPPING;
      return parse(anyJson, returned ?? null, c) as Json;
    },
    withChoices: (lists) => tool({ ...parts, parameters: parameters.withChoices(lists) }),
  };
}

/** Gives a tool those of the lists that it has a place for. */
export function withOwnChoices(given: Tool<any, never>, lists: ChoiceLists): Tool<any, never> {
  const own = Object.entries(lists).filter(([name]) => given.parameters.choices.includes(name));
  return own.length ? given.withChoices(Object.fromEntries(own)) : given;
}

export function withContext(given: Tool<any, never>, context: unknown): Tool<any, never> {
  return {
    ...given,
    needsContext: false,
    run: (args) => given.run(args, context as never),
    withChoices: (lists) => withContext(given.withChoices(lists), context),
  };
}
