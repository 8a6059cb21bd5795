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
  const room = key === "required" ? MAX_KEY_LIST : MAX_LINE;
  let [flat, tall] = ["", ""];
  let isFlat = key !== "properties" && (isList || margin !== "");
  for (const name of Object.keys(json)) {
    const value = (json as Record<string, unknown>)[name];
    if (value === undefined) continue;
    const text = print(value, inner, name);
    const part = isList ? text : `${JSON.stringify(name)}: ${text}`;
    tall += `${tall && ","}\n${inner}${part}`;
    // The length comes first, since a search would have to join the pieces of a long text.
    isFlat &&= flat.length + part.length + 2 <= room && text[0] !== "{" && !text.includes("\n");
    if (isFlat) flat += `, ${part}`;
  }
  if (!tall) return isList ? "[]" : "{}";
  if (isFlat) return isList ? `[${flat.slice(2)}]` : `{${flat.slice(1)} }`;
  return isList ? `[${tall}\n${margin}]` : `{${tall}\n${margin}}`;
}
