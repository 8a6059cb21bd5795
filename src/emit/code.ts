// The only ways in which users' text gets into generated code.

export const WIDTH = 100;

// oxlint-disable-next-line no-control-regex
const SPECIAL = /[\\'\x00-\x1f\u2028\u2029\ud800-\udfff]/;

/** In double quotes, unless the text has some. */
export function stringLiteral(text: string): string {
  const quote = text.includes('"') ? "'" : '"';
  if (!SPECIAL.test(text)) return quote + text + quote;
  const double = JSON.stringify(text).replace(
    /[\u2028\u2029]/g,
    (it) => `\\u${it.charCodeAt(0).toString(16)}`,
  );
  // Inside, each `"` has a backslash before it.
  return quote === '"'
    ? double
    : `'${double.slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

/** Even in quotes, `__proto__` in an object literal would set the prototype. */
export function propertyKey(key: string): string {
  if (key === "__proto__") return `[${stringLiteral(key)}]`;
  return isIdentifier(key) ? key : stringLiteral(key);
}

export function jsonLiteral(json: unknown): string {
  if (typeof json === "string") return stringLiteral(json);
  if (Array.isArray(json)) return `[${json.map(jsonLiteral).join(", ")}]`;
  if (typeof json !== "object" || json === null) return String(json);
  const fields = Object.entries(json).map(
    ([key, value]) => `${propertyKey(key)}: ${jsonLiteral(value)}`,
  );
  return fields.length ? `{ ${fields.join(", ")} }` : "{}";
}

export function docComment(text: string | undefined): string {
  if (!text) return "";
  // Tools act on `@internal`, `@jsx` and the like, so a word of the user's must not read as one.
  const lines = text
    .replaceAll("*/", "*\\/")
    .replace(/(?<!\S)@/g, "\\@")
    .split(/[\r\n\u2028\u2029]/);
  return lines.length === 1
    ? `/** ${lines[0]} */\n`
    : `/**\n${lines.map((it) => ` * ${it}`.trimEnd()).join("\n")}\n */\n`;
}

export function indent(code: string): string {
  return `  ${code.replaceAll("\n", "\n  ")}`;
}

/** On one line if that fits, else an item to a line. */
export function list(open: string, items: string[], close: string, room = WIDTH - 4): string {
  const pad = open.endsWith("{") && items.length ? " " : "";
  const line = `${open}${pad}${items.join(", ")}${pad}${close}`;
  return line.length <= room && !line.includes("\n") ? line : block(open, items, close);
}

export function block(open: string, items: string[], close: string): string {
  return items.length
    ? `${open}\n${items.map((it) => `${indent(it)},\n`).join("")}${close}`
    : open + close;
}

export function pascalCase(text: string): string {
  const words = text.match(/[A-Za-z0-9]+/g) ?? [];
  return words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join("");
}

/** Hands out names that are not yet taken. */
export class Names {
  readonly #taken: Set<string>;
  readonly #counts = new Map<string, number>();

  constructor(taken: string[] = []) {
    this.#taken = new Set(taken);
  }

  /** The first choice that is free, else the last one with a number. */
  take(...choices: string[]): string {
    const base = choices.at(-1)!;
    let name = choices.find((it) => !this.#taken.has(it));
    while (name === undefined || this.#taken.has(name)) {
      const count = (this.#counts.get(base) ?? 1) + 1;
      this.#counts.set(base, count);
      name = base + count;
    }
    this.#taken.add(name);
    return name;
  }
}
