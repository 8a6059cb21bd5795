// What a fake client can be told to answer, and the turn of a model that each stands for.
import {
  anyJson,
  createContext,
  parse,
  StructuredError,
  STRIPPING,
  type Json,
} from "../../templates/runtime/index.js";
import { typesOfSamples, type Sampled } from "./sample.js";

/** One turn of a model: text, or calls whose arguments are in the plain form. */
export class Turn {
  readonly text: string;
  readonly calls: readonly { name: string; arguments: Json }[];

  constructor(text: string, calls: Turn["calls"] = []) {
    this.text = text;
    this.calls = calls;
  }
}

/** A value as the answer, checked and encoded by its type. */
export function answer<T>(type: Sampled<T>, value: NoInfer<T>): Turn {
  return new Turn(JSON.stringify(type.for("plain").toValue(value)));
}

/** A call of a tool. Given by its name, the tool may be called with arguments that it refuses. */
export function toolCall<Args>(
  tool: { name: string; parameters: Sampled<Args> },
  args: NoInfer<Args>,
): Turn;
export function toolCall(name: string, args?: unknown): Turn;
export function toolCall(
  tool: string | { name: string; parameters: Sampled<unknown> },
  args: unknown = {},
): Turn {
  const call =
    typeof tool === "string"
      ? { name: tool, arguments: plainJson(args) }
      : { name: tool.name, arguments: tool.parameters.for("plain").toValue(args) };
  return new Turn("", [call]);
}

export function turnOf(reply: unknown): Turn {
  if (reply instanceof Turn) return reply;
  if (typeof reply === "string") return new Turn(reply);
  if (!Array.isArray(reply) || !reply.some((it) => it instanceof Turn))
    return new Turn(JSON.stringify(plainJson(reply)));
  const parts = reply.map(turnOf);
  return new Turn(
    parts.map((it) => it.text).join(""),
    parts.flatMap((it) => it.calls),
  );
}

function plainJson(value: unknown): Json {
  const type = typesOfSamples.get(value as object);
  if (type) return type.for("plain").toValue(value);
  const c = createContext();
  c.typed = STRIPPING;
  try {
    return parse(anyJson, value, c) as Json;
  } catch (cause) {
    throw new StructuredError(
      "config",
      "A fake reply cannot be written as JSON without its type. Use answer(Type, value) or toolCall(tool, args).",
      (cause as StructuredError).issues,
      { cause },
    );
  }
}
