// What `JSON.parse` loses without a word: the first of two equal keys, and the last digits of a large integer.
import { issueOf, show, tooDeep, type Issue, type Path } from "./error.js";
import { EXACT, MAX_DEPTH } from "./limits.js";

export const EXACT_INTEGER = "an integer small enough to keep all its digits";

/** The first loss in reading `text`, given what it parses to. The `keys` of a sure reading may spare a walk of that. */
export function findLoss(text: string, json: unknown, keys?: number): Issue | undefined {
  // Every key is followed by a colon. Unless there are more of those, none was lost.
  let colons = 0;
  for (let i = text.indexOf(":"); i >= 0; i = text.indexOf(":", i + 1))
    if (text.charCodeAt(i - 1) <= 34) colons++;
  return colons === keys || colons === keysIn(json) ? undefined : search(text);
}

/** NaN where a number may have been rounded. Also holds the value to the depth limit, which `JSON.parse` lacks. */
export function keysIn(json: unknown, depth = 1): number {
  if (typeof json === "number") return json < EXACT && json > -EXACT ? 0 : NaN;
  if (typeof json !== "object" || json === null) return 0;
  if (depth > MAX_DEPTH) throw tooDeep();
  let count = 0;
  if (Array.isArray(json)) {
    for (const item of json) if (typeof item !== "string") count += keysIn(item, depth + 1);
    return count;
  }
  for (const key in json) {
    const part = (json as Record<string, unknown>)[key];
    count += typeof part === "string" ? 1 : 1 + keysIn(part, depth + 1);
  }
  return count;
}

/** The significant digits of a number. */
export function digitsOf(text: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(text.replace(/e.*|\./gi, ""))?.[0] ?? "";
}

/** Whether the number written as `text` is another integer than `value`, which it was read as. */
export function isRounded(text: string, value: number): boolean {
  if (Math.abs(value) < EXACT || !Number.isFinite(value)) return false;
  const digits = digitsOf(text);
  return digits !== digitsOf(String(value)) && digits !== digitsOf(String(BigInt(value)));
}

/** For JSON that an SDK has parsed. Its text is gone, so a large integer that uses every digit counts as rounded. */
export function findRounded(json: unknown): Issue | undefined {
  if (!Number.isNaN(keysIn(json))) return undefined;
  const text = JSON.stringify(json, (_key, it: unknown) => (typeof it === "bigint" ? 0 : it));
  return search(text, (word, value) => Math.abs(value) >= EXACT && digitsOf(word).length > 15);
}

export function repeatIssue(path: Path): Issue {
  const received = `${show(path[path.length - 1])} again`;
  return issueOf("repeat", path, "each key once in an object", received);
}

function search(text: string, isLost = isRounded): Issue | undefined {
  const path: Path = [];
  const seen: (Set<string> | undefined)[] = [];
  let [start, end] = [0, 0];
  for (let i = 0; i < text.length; i++) {
    const char = text[i]!;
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
      const key = (path[path.length - 1] = JSON.parse(text.slice(start, end)) as string);
      const keys = seen[seen.length - 1]!;
      if (keys.has(key)) return repeatIssue(path);
      keys.add(key);
    } else if (char >= "0" && char <= "9") {
      const from = i;
      while (/[\d.eE+-]/.test(text.charAt(i + 1))) i++;
      const word = text.slice(from, i + 1);
      if (isLost(word, Number(word)))
        return issueOf("rounded", path, EXACT_INTEGER, word.slice(0, 60));
    }
  }
  return undefined;
}
