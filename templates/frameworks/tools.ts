// A toolbox as separate tools, for a framework that runs the loop itself.
import { forOpenai } from "../client/providers/tool-schemas.js";
import type { Target } from "../runtime/core/form.js";
import { ToolError } from "../tools/error.js";
import { inForm, type AnyOutputType } from "../tools/tool.js";
import type { ObjectToolDefinition, Toolbox, ToolResult } from "../tools/toolbox.js";
import { wireSchema, type WireSchema } from "./schema.js";

declare const console: { error(...parts: unknown[]): void };

/** `Call` is what the framework says about a call, beside its arguments. */
export interface CallOptions<Context, Call> {
  /** Makes the context for one call. */
  context?: (call: Call) => Context | PromiseLike<Context>;
  /** Is given each exception that is kept from the model. Default: `console.error`. */
  onError?: (error: unknown, tool: string) => void;
}

export interface OfferOptions<Context, Call> extends CallOptions<Context, Call> {
  /** The provider's form, with its strict flag. Default: `plain`, which is not enforced. */
  target?: Target;
  /** The output type of the same request, whose share of the provider's budgets the tools must leave. */
  output?: AnyOutputType<any>;
}

/** Tools that need a context make that option a required one. */
export type OptionsFor<Context, Options extends { context?: unknown }> = undefined extends Context
  ? [options?: Options]
  : [options: Options & Required<Pick<Options, "context">>];

export interface FrameworkTool<Call = any> extends ObjectToolDefinition {
  description: string;
  /** `schema` as a Standard Schema. It lets arguments through as written, to be checked when the tool runs. */
  parameters: WireSchema<unknown>;
  /** Gives the result as text. What it throws is a `ToolError`, whose message is for the model. */
  run(args: unknown, call?: Call): Promise<string>;
  /** As `run`, but gives the result in the plain form too. */
  dispatch(args: unknown, call?: Call): Promise<ToolResult>;
}

export function frameworkTools<Context, Call = any>(
  box: Toolbox<Context>,
  ...options: OptionsFor<Context, OfferOptions<Context, Call>>
): FrameworkTool<Call>[] {
  return offer(box, options[0]);
}

export function offer<Context, Call>(
  box: Toolbox<Context>,
  options: OfferOptions<Context, Call> = {},
): FrameworkTool<Call>[] {
  const { target = "plain", output, context, onError = report } = options;
  const reserved = output && inForm(output, target).budget;
  const definitions = box.definitions({ target }, target === "plain" ? "none" : "strict", reserved);

  return definitions.map((given) => {
    // A plain schema may go to any provider, and OpenAI is the one that refuses parts of it.
    const definition = forOpenai(given) as ObjectToolDefinition;
    const { name, description = "", schema, strict } = definition;

    async function dispatch(args: unknown, call?: Call): Promise<ToolResult> {
      let result: ToolResult;
      try {
        const ready = context ? box.with(await context(call as Call)) : (box as Toolbox);
        const form = strict ? target : "plain";
        result = await ready.dispatch({ id: name, name, arguments: args, form });
      } catch (cause) {
        // Frameworks show the model whatever a tool throws.
        onError(cause, name);
        throw new ToolError(`The tool ${name} failed.`, { cause });
      }
      if (result.error) throw new ToolError(result.content, { cause: result.error });
      return result;
    }

    return {
      ...definition,
      description,
      // Frameworks replay what validation returns as JSON, in which a decoded Set or Map is `{}`.
      parameters: wireSchema(
        () => JSON.parse(JSON.stringify(schema)),
        (value) => ({ value }),
      ),
      run: async (args, call) => (await dispatch(args, call)).content,
      dispatch,
    };
  });
}

function report(error: unknown, tool: string): void {
  console.error(`The tool ${tool} failed:`, error);
}
