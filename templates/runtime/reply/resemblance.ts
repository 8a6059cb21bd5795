// Tells an attempt at a type from other brackets in a reply.
import { accepts, type Reader } from "../core/context.js";
import { tableOf, type NamedForm, type Form } from "../core/form.js";
import { parseJson } from "../core/json.js";
import { remembering } from "./memo.js";
import { readValue, soleListKey, takesArrays } from "./root.js";

export interface Resemblance {
  takesArrays: boolean;
  /** Whether the text has one of the type's keys with a value. */
  hasOwnKey(text: string): boolean;
  /** Whether the text ends with the key of one of the type's objects or lists, as a line of YAML may. */
  endsWithOwnKey(text: string): boolean;
  isAttempt(text: string, isJson: boolean): boolean;
  /** Whether a short text is a citation that no repair makes an answer, nor an attempt at one. */
  isMereCitation(text: string): boolean;
}

/** `[1]`, `[2, 3]` or a checkbox. */
export function isCitation(text: string): boolean {
  return /^\[[\d\s,-]*\]$/.test(text);
}

const QUOTE = "\\\\?[\"'\u201d\u2019]";
/** What stands for a value in a sketch of the format. */
const PLACEHOLDER = "\\s{0,20}(?:(?:string|number|boolean)\\b|\\.\\.\\.|\u2026)";

const known = /* @__PURE__ */ new WeakMap<Form, Resemblance>();

export function resemblance(type: NamedForm): Resemblance {
  let like = known.get(type.form);
  if (!like) known.set(type.form, (like = study(type)));
  return like;
}

function study(type: NamedForm): Resemblance {
  const { form } = type;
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
    !!text
      .slice(0, 2000)
      .match(/[\w$-]+(?=["']\s*:)/g)
      ?.some((word) =>
        longKeys.some((key) => isOneEditApart(key, word) || (word !== key && word.includes(key))),
      );

  const like: Resemblance = {
    takesArrays: isList,
    hasOwnKey: (text) => ownKey.test(text),
    endsWithOwnKey(text) {
      const head = containerKeys.size ? text.trimEnd() : "";
      if (head.slice(-1) !== ":") return false;
      return containerKeys.has(
        /^[ \t]*(\S+):$/.exec(head.slice(head.lastIndexOf("\n") + 1))?.[1] ?? "\n",
      );
    },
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
    isMereCitation: remembering((text) => {
      const json = isCitation(text) && !like.isAttempt(text, true) && parseJson(text);
      return !!json && readValue(type, json, true).context.failures > 0;
    }),
  };
  return like;
}

function isOneEditApart(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [restA, restB] = [a.slice(same), b.slice(same)];
  const [nextA, nextB] = [restA.slice(1), restB.slice(1)];
  return a !== b && (nextA === nextB || nextA === restB || restA === nextB);
}
