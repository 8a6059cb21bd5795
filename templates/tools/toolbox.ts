import { createContext, parse } from "../runtime/core/context.js";
import { toJson } from "../runtime/encode/encode.js";
import { show, StructuredError } from "../runtime/core/error.js";
import type { Budget, Result, Target } from "../runtime/core/form.js";
import { anyJson } from "../runtime/core/json.js";
import { findRounded } from "../runtime/core/losses.js";
import type { Json, JsonSchema, OutputType } from "../runtime/output.js";
import { listed } from "../runtime/core/unions.js";

/** An output type, whichever forms it was built in. */
export type AnyOutputType<T> = OutputType<T, never>;

export interface Tool<Args = never> {
  readonly name: string;
  readonly description: string | undefined;
  readonly parameters: AnyOutputType<any>;
  /** Runs the function, and encodes its result in the plain form. */
  run(args: Args): Promise<Json>;
}

export interface ToolParts<Args, Returned> {
  /** Gives the tool its name and description too. */
  parameters: AnyOutputType<Args>;
  /** Keys that it does not declare are left out. With `null` nothing is sent; without it, any JSON. */
  result?: AnyOutputType<Returned> | null;
  run: (args: Args) => Returned | PromiseLike<Returned>;
}

/**
 * `none`: the plain schemas, not enforced. `strict`: the provider's strict form and flag.
 * `grammar`: one schema over all tools, for a sampler that follows a grammar.
 */
export type ToolConstraint = "none" | "strict" | "grammar";

export interface ToolDefinition {
  name: string;
  description: string | undefined;
  schema: JsonSchema;
  strict: boolean;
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
  /** For the model: the result as JSON text, or feedback on the call. */
  content: string;
  /** The result in the plain form, if the function ran. */
  value?: Json;
  /** Why the function did not run. */
  error?: StructuredError;
}

export interface Toolbox {
  readonly tools: readonly Tool[];
  definitions(client?: { target: Target }, constraint?: ToolConstraint): ToolDefinition[];
  /** What the function throws is thrown here too, and not shown to the model. */
  dispatch(call: ToolCall): Promise<ToolResult>;
}

export function inForm<T>(type: AnyOutputType<T>, target: Target): AnyOutputType<T> {
  return type.target === target ? type : type.for(target as never);
}

export function tool<Args, Returned>({
  parameters,
  result,
  run,
}: ToolParts<Args, Returned>): Tool<Args> {
  return {
    name: parameters.name,
    description: parameters.description,
    parameters,
    async run(args) {
      const returned = await run(args);
      if (result === null) return null;
      if (result) return inForm(result, "plain").toValue(returned, { strip: true });
      const c = createContext();
      c.typed = { strip: true, toJson };
      return parse(anyJson, returned ?? null, c) as Json;
    },
  };
}

export function toolbox(tools: readonly Tool[]): Toolbox {
  const byName = new Map(tools.map((it) => [it.name, it]));
  const repeated = tools.find((it) => byName.get(it.name) !== it);
  if (repeated) throw new StructuredError("config", `Two tools are named ${repeated.name}.`);

  return {
    tools,
    definitions(client, constraint = "none") {
      const target = formFor(client, constraint);
      const forms = tools.map((it) => inForm(it.parameters, target));
      checkBudgets(
        forms.flatMap((it) => (it.budget ? [it.budget] : [])),
        target,
      );
      return tools.map(({ name, description }, i) => {
        const { description: own, ...schema } = forms[i]!.schema();
        if (schema["type"] !== "object") {
          throw new StructuredError(
            "config",
            `The arguments of the tool ${name} must be an object.`,
          );
        }
        // The tool's description need not be sent twice.
        return {
          name,
          description,
          schema: own === description ? schema : { description: own, ...schema },
          strict: constraint !== "none",
        };
      });
    },
    async dispatch(call) {
      const refuse = (error: StructuredError): ToolResult => ({
        role: "tool",
        call,
        content: error.feedback(),
        error,
      });
      const found = byName.get(call.name);
      if (!found) {
        const choices = listed(tools.map((it) => it.name));
        return refuse(
          new StructuredError(
            "invalid",
            `There is no tool named ${show(call.name)}; use ${choices}.`,
          ),
        );
      }
      const type = inForm(found.parameters, call.form ?? "plain");
      const args = readArguments(type, call);
      if (!args.ok) return refuse(args.error);
      const value = await found.run(args.value as never);
      return { role: "tool", call, content: JSON.stringify(value), value };
    },
  };
}

export function readArguments<T>(type: AnyOutputType<T>, call: ToolCall): Result<T> {
  const given = call.arguments ?? {};
  // Models write no arguments as nothing, or as null.
  if (typeof given === "string")
    return type.safeFromText(["", "null"].includes(given.trim()) ? "{}" : given.trim());
  const result = type.safeFromValue(given, { repair: true });
  const rounded = result.ok && findRounded(given);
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

/** Anthropic's budgets hold for a request as a whole. */
function checkBudgets(budgets: Budget[], target: Target): void {
  for (const name of Object.keys(budgets[0] ?? {})) {
    const used = budgets.reduce((sum, it) => sum + it[name]![0], 0);
    const limit = Math.max(...budgets.map((it) => it[name]![1]));
    if (used <= limit) continue;
    const fix = `Offer fewer tools, use the constraint "none", or raise limits.${target}.${name} in the config.`;
    throw new StructuredError(
      "config",
      `Together these tools use ${used} of ${target}'s ${limit} ${name}. ${fix}`,
    );
  }
}
