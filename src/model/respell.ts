// Schemas and parsers use the `u` flag, which forbids spellings that are common without it.

const TOKEN = /\\[pPu]\{[^}]*\}|\\[^]|\[(?:\\[^]|[^\\\]])*\]|\{(?:\d+,?\d*|,\d+)\}|[{}\]]/gu;
const CLASS_ITEM = /\\[pPu]\{[^}]*\}|\\u[\da-f]{4}|\\x[\da-f]{2}|\\c[a-z]|\\?[^]/giu;

/** `[[:alpha:]]` and `[a-z&&[^b]]` are from other dialects, and would be misread. */
const FOREIGN_CLASS = /\[:\w+:\]|&&\[/;

/**
 * The same pattern, with punctuation escaped as the `u` flag wants it. Letters are left alone:
 * `\A` or `\h` means something else to its author than to JavaScript, so it stays invalid.
 */
export function respell(pattern: string): string {
  if (FOREIGN_CLASS.test(pattern)) return pattern;
  return pattern.replace(TOKEN, (token) => {
    if (token.startsWith("[")) return respellClass(token);
    return token.length === 1 ? `\\${token}` : withoutNeedlessEscape(token);
  });
}

function withoutNeedlessEscape(token: string): string {
  return /^\\[^\dA-Za-z^$\\.*+?()[\]{}|/]$/u.test(token) ? token.slice(1) : token;
}

function respellClass(token: string): string {
  const opening = token.startsWith("[^") ? "[^" : "[";
  const items = token.slice(opening.length, -1).match(CLASS_ITEM) ?? [];
  const spell = (item: string): string =>
    /^\\?-$/.test(item) ? "\\-" : withoutNeedlessEscape(item);
  let text = opening;
  for (let i = 0; i < items.length; i++) {
    const [from, dash, to] = [items[i]!, items[i + 1], items[i + 2]];
    text += spell(from);
    if (dash !== "-" || to === undefined) continue;
    // Beside `\w` or a class like it, a dash is no range.
    text += ([from, to].some((it) => /^\\[dswp]/i.test(it)) ? "\\-" : "-") + spell(to);
    i += 2;
  }
  return `${text}]`;
}
