// `JSON.parse` keeps only the last of two equal keys, so a missing `},{` would lose an item unnoticed.
import { show, tooDeep, type Issue, type Path } from "./error.js";
import { MAX_DEPTH } from "./limits.js";

/** The first key that `text` repeats within one object, given what it parses to. */
export function findRepeat(text: string, json: unknown): Issue | undefined {
  // Every key is followed by a colon. Unless there are more of those, none was lost.
  let colons = 0;
  for (let i = text.indexOf(":"); i >= 0; i = text.indexOf(":", i + 1))
    if (text.charCodeAt(i - 1) <= 34) colons++;
  return colons === keysIn(json) ? undefined : search(text);
}

/** Also holds the value to the depth limit, which `JSON.parse` lacks. */
export function keysIn(json: unknown, depth = 1): number {
  if (typeof json !== "object" || json === null) return 0;
  if (depth > MAX_DEPTH) throw tooDeep();
  let count = 0;
  if (Array.isArray(json)) {
    for (const item of json) if (typeof item === "object") count += keysIn(item, depth + 1);
    return count;
  }
  for (const key in json) {
    const part = (json as Record<string, unknown>)[key];
    count += typeof part === "object" ? 1 + keysIn(part, depth + 1) : 1;
  }
  return count;
}

export function repeatIssue(path: Path): Issue {
  const [expected, received] = [
    "each key once in an object",
    `${show(path[path.length - 1])} again`,
  ];
  return { path, message: `expected ${expected}, received ${received}`, expected, received };
}

function search(text: string): Issue | undefined {
  const path: Path = [];
  const seen: (Set<string> | undefined)[] = [];
  let [start, end] = [0, 0];
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    if (char === '"') {
      for (start = i++; text[i] !== '"'; i++) if (text[i] === "\\") i++;
      end = i + 1;
    } else if (char === "{" || char === "[") {
      seen.push(char === "{" ? new Set() : undefined);
      path.push(0);
    } else if (char === "}" || char === "]") {
      seen.pop();
      path.pop();
    } else if (char === "," && !seen[seen.length - 1]) (path[path.length - 1] as number)++;
    else if (char === ":") {
      const key: string = (path[path.length - 1] = JSON.parse(text.slice(start, end)));
      const keys = seen[seen.length - 1]!;
      if (keys.has(key)) return repeatIssue(path);
      keys.add(key);
    }
  }
  return undefined;
}
