// Schema files are read in pull requests, so short parts take one line and a new key adds one line.
import { fillSchema } from "../../../templates/runtime/choices.js";

const MAX_LINE = 72;
const MAX_KEY_LIST = 40;

/** As `schema()` gives it, without the marks of `@choices`. */
export function emitSchemaFile(schema: object): string {
  const text = emitJson(schema);
  return text.includes('"choices": "') ? emitJson(JSON.parse(fillSchema(text, {}))) : text;
}

export function emitJson(json: unknown): string {
  return `${print(json, "", "")}\n`;
}

function print(json: unknown, margin: string, key: string): string {
  if (typeof json !== "object" || json === null) return JSON.stringify(json);
  const isList = Array.isArray(json);
  const inner = `${margin}  `;
  const parts: string[] = [];
  let length = 0;
  let isFlat = key !== "properties";
  for (const name in json) {
    const value = (json as Record<string, unknown>)[name];
    if (value === undefined) continue;
    const text = print(value, inner, name);
    isFlat &&= text[0] !== "{" && !text.includes("\n");
    length += parts[parts.push(isList ? text : `${JSON.stringify(name)}: ${text}`) - 1]!.length + 2;
  }
  const [open, close] = isList ? "[]" : "{}";
  if (!parts.length) return open! + close!;
  if (isFlat && length <= (key === "required" ? MAX_KEY_LIST : MAX_LINE) && (margin || isList))
    return isList ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
  return `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${margin}${close}`;
}
