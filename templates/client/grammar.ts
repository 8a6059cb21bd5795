// The `grammar` constraint: the whole reply is one call, `{ "name", "arguments" }`.
import { StructuredError } from "../runtime/core/error.js";
import { isObject } from "../runtime/core/objects.js";
import {
  grammarBytes,
  grammarRoom,
  LEAST_GRAMMAR_ROOM,
  MOST_GRAMMAR_ROOM,
  ROOM_PER_SCHEMA_BYTE,
} from "../runtime/grammar-size.js";
import type { JsonSchema } from "../runtime/output.js";
import type { ToolCall, ToolDefinition } from "../tools/toolbox.js";
import { jsonInText } from "./adapter.js";
import type { ResponseFormat } from "./client.js";

export function grammarOver(tools: ToolDefinition[]): ResponseFormat {
  const $defs: JsonSchema = {};
  const anyOf = tools.map(({ name, description, schema }) => {
    // Each tool's definitions move to the root, under names of their own.
    let isRecursive = false;
    const { $defs: own = {}, ...parameters } = JSON.parse(JSON.stringify(schema), (key, part) => {
      if (key !== "$ref" || typeof part !== "string") return part;
      isRecursive ||= part === "#";
      return part === "#" ? `#/$defs/${name}-` : part.replace("#/$defs/", `#/$defs/${name}-`);
    });
    for (const key of Object.keys(own)) $defs[`${name}-${key}`] = own[key];
    if (isRecursive) $defs[`${name}-`] = parameters;
    const properties = { name: { type: "string", enum: [name] }, arguments: parameters };
    return {
      ...(description && { description }),
      type: "object",
      properties,
      required: ["name", "arguments"],
      additionalProperties: false,
    };
  });
  const description = "Call exactly one of these tools.";
  return {
    name: "tool_call",
    description,
    strict: true,
    schema: withRoom({ anyOf, ...(Object.keys($defs).length > 0 && { $defs }) }),
  };
}

/** Ollama's room for a grammar grows with the size of the schema, so a comment of spaces makes enough. */
function withRoom(schema: JsonSchema): JsonSchema {
  const needed = grammarBytes(schema);
  if (needed <= Math.max(LEAST_GRAMMAR_ROOM, grammarRoom(schema))) return schema;
  if (needed > MOST_GRAMMAR_ROOM) {
    throw new StructuredError(
      "config",
      `Together these tools make a grammar of up to ${needed} bytes; the limit is ${MOST_GRAMMAR_ROOM}. Offer fewer tools, or use the constraint "none".`,
    );
  }
  return { ...schema, $comment: " ".repeat((needed - grammarRoom(schema)) / ROOM_PER_SCHEMA_BYTE) };
}

export function callIn(text: string, turn: number): ToolCall {
  const json = jsonIn(text);
  const { name, arguments: args, ...others } = isObject(json) ? json : ({} as JsonSchema);
  if (typeof name === "string" && !Object.keys(others).length)
    return { id: `call_${turn}`, name, arguments: args };
  throw new StructuredError(
    "invalid",
    'The reply is not a call of the form {"name", "arguments"}.',
  );
}

const CALL = /^\s*\{\s*"name"\s*:\s*"([\w-]+)"\s*,\s*"arguments"\s*:([^]*)\}\s*$/;

function jsonIn(text: string): unknown {
  try {
    return jsonInText(text);
  } catch (error) {
    // A grammar lets through JSON that loses data, such as a repeated key. Passed on as text, it gets feedback.
    const [, name, args] = CALL.exec(text.replace(/^\s*<think>[^]*?<\/think>/, "")) ?? [];
    if (args && isJson(args)) return { name, arguments: args };
    throw error;
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
