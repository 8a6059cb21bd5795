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

// oxlint-disable-next-line no-control-regex
const ESCAPED = /["\\\x00-\x1f\ud800-\udfff]/;

/** A call of `JSON.stringify` costs several times as much as this test. */
const quoted = (text: string): string => (ESCAPED.test(text) ? JSON.stringify(text) : `"${text}"`);

function print(json: unknown, margin: string, key: string): string {
  if (typeof json === "string") return quoted(json);
  if (typeof json !== "object" || json === null) return JSON.stringify(json);
  const isList = Array.isArray(json);
  const inner = `${margin}  `;
  const parts: string[] = [];
  let room = key === "required" ? MAX_KEY_LIST : MAX_LINE;
  let isFlat = key !== "properties" && (isList || margin !== "");
  const names = isList ? undefined : Object.keys(json);
  for (let i = 0, count = (names ?? (json as unknown[])).length; i < count; i++) {
    const name = names?.[i];
    const value = (json as Record<string, unknown>)[name ?? i];
    if (value === undefined) continue;
    const text = print(value, inner, name ?? "");
    const part = name === undefined ? text : `${quoted(name)}: ${text}`;
    parts.push(part);
    room -= part.length + 2;
    isFlat &&=
      room >= 0 && (typeof value !== "object" || (text[0] !== "{" && !text.includes("\n")));
  }
  if (!parts.length) return isList ? "[]" : "{}";
  if (isFlat) return isList ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
  const lines = `\n${inner}${parts.join(`,\n${inner}`)}\n${margin}`;
  return isList ? `[${lines}]` : `{${lines}}`;
}
