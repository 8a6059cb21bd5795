// Tells an attempt at a type from other brackets in a reply.
import { accepts, type Reader } from "../core/context.js";
import { tableOf, type Form } from "../core/form.js";
import { soleListKey, takesArrays } from "./root.js";

export interface Resemblance {
  takesArrays: boolean;
  /** Whether the text has one of the type's keys with a value. */
  hasOwnKey(text: string): boolean;
  /** Whether the text ends with the key of one of the type's objects or lists, as a line of YAML may. */
  endsWithOwnKey(text: string): boolean;
  isAttempt(text: string, isJson: boolean): boolean;
}

/** `[1]`, `[2, 3]` or a checkbox. */
export function isCitation(text: string): boolean {
  return /^\[[\d\s,-]*\]$/.test(text);
}

const QUOTE = "\\\\?[\"'\u201d\u2019]";
/** What stands for a value in a sketch of the format. */
const PLACEHOLDER = "\\s{0,20}(?:(?:string|number|boolean)\\b|\\.\\.\\.|\u2026)";

const known = /* @__PURE__ */ new WeakMap<Form, Resemblance>();

export function resemblance(form: Form): Resemblance {
  if (!known.has(form)) known.set(form, study(form));
  return known.get(form)!;
}

function study(form: Form): Resemblance {
  const table = tableOf(form);
  const keys = new Set<string>();
  const containerKeys = new Set<string>();
  const seen = new Set<Reader>();
  let takesNumbers = false;
  let takesAnyKey = false;

  function visit(reader: Reader): void {
    const layout = table.get(reader);
    if (seen.has(reader)) return;
    seen.add(reader);
    takesNumbers ||= accepts(reader, 1) || accepts(reader, 1000);
    takesAnyKey ||=
      !!layout?.others || layout?.into === "record" || (!layout && accepts(reader, {}));
    for (const [key, inner] of layout?.fields ?? []) {
      keys.add(key);
      if (layout!.into === "value" || key === soleListKey(form)) visit(inner);
      if (table.has(inner) && !table.get(inner)!.text) containerKeys.add(key);
    }
    for (const inner of [...(layout?.members ?? []), ...(layout?.elements ?? []), layout?.items])
      if (inner) visit(inner);
  }
  visit(form.read);

  const isList = takesArrays(form);
  const names = Array.from(keys, (key) => key.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const separator = `(?:&quot;|[^\\w\\s:,.]){0,4}\\s{0,20}[:=\uff1a](?!${PLACEHOLDER})|${QUOTE}\\s{0,20}["\\w[{-]`;
  const ownKey = new RegExp(keys.size ? `\\W(?:${names})(?:${separator})` : "[^]^", "i");
  const longKeys = Array.from(keys).filter((key) => key.length > 3);
  const hasMisspeltKey = (text: string): boolean =>
    (text.slice(0, 2000).match(/[\w$-]+(?=["']\s*:)/g) ?? []).some((word) =>
      longKeys.some((key) => isOneEditApart(key, word) || (word !== key && word.includes(key))),
    );

  return {
    takesArrays: isList,
    hasOwnKey: (text) => ownKey.test(text),
    endsWithOwnKey: (text) => containerKeys.has(/(?:^|\n)[ \t]*(\S+):\s*$/.exec(text)?.[1] ?? "\n"),
    isAttempt(text, isJson) {
      if (ownKey.test(text) || hasMisspeltKey(text)) return true;
      if (takesAnyKey && isJson && /^[[\s]*\{/.test(text)) return true;
      if (text[0] === "{") return isJson && isList && text.includes("[");
      return (
        isList &&
        (takesNumbers || !isCitation(text)) &&
        /^\[\s*(?:["'\u201c[{\d-]|true|false|null|[^\]]*[,\uff0c\u3001])/.test(text)
      );
    },
  };
}

function isOneEditApart(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [restA, restB] = [a.slice(same), b.slice(same)];
  const [nextA, nextB] = [restA.slice(1), restB.slice(1)];
  return a !== b && (nextA === nextB || nextA === restB || restA === nextB);
}
