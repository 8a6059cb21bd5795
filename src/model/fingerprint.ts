import type { Declared } from "./shape.js";

/** Text that is equal for two types only if their output is. Source positions do not count. */
export function fingerprintOf(declared: Declared): string {
  const ids = new Map<unknown, number>();
  const parts = [declared as unknown];
  const idOf = (part: unknown): number =>
    ids.get(part) ?? (ids.set(part, parts.push(part)), parts.length);

  function print(value: unknown): string {
    if (typeof value !== "object" || value === null)
      return typeof value === "string" ? `${value.length}:${value}` : String(value);
    let text = "(";
    if (Array.isArray(value)) for (const item of value) text += `${print(item)},`;
    else {
      for (const key in value) {
        const part = (value as Record<string, unknown>)[key];
        if (key === "at" || part === undefined) continue;
        // Containers and depth limits have an identity; a default is the user's JSON, whatever its keys.
        const printed =
          key === "to"
            ? idOf(part)
            : key === "depthLimits"
              ? (part as unknown[]).map(idOf)
              : key === "json"
                ? JSON.stringify(part)
                : print(part);
        text += `${key}=${printed},`;
      }
    }
    return `${text})`;
  }

  let text = "";
  for (const part of parts) text += print(part);
  return text;
}
