// Tells a failed attempt at a type from other brackets in a reply.
import type { Reader } from "./context.js";
import { tableOf, type Form } from "./form.js";
import { accepts } from "./layout.js";

export interface Resemblance {
  takesArrays: boolean;
  isAttempt(text: string, isJson: boolean): boolean;
}

/** `[1]`, `[2, 3]` or a checkbox. */
export function isCitation(text: string): boolean {
  return /^\[[\d\s,-]*\]$/.test(text);
}

const known = /* @__PURE__ */ new WeakMap<Form, Resemblance>();

export function resemblance(form: Form): Resemblance {
  if (!known.has(form)) known.set(form, study(form));
  return known.get(form)!;
}

function study(form: Form): Resemblance {
  const table = tableOf(form);
  const keys = new Set<string>();
  const seen = new Set<Reader>();
  let takesArrays = false;
  let takesNumbers = false;
  let takesAnyKey = false;

  function visit(reader: Reader): void {
    const layout = table.get(reader);
    if (seen.has(reader)) return;
    seen.add(reader);
    takesNumbers ||= accepts(reader, 1) || accepts(reader, 1000);
    takesAnyKey ||= !!layout?.others || (!layout && accepts(reader, {}));
    takesArrays ||= !!(layout?.items ?? layout?.elements) || accepts(reader, []);
    for (const [key, inner] of layout?.fields ?? []) {
      keys.add(key.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
      if (layout!.into === "value") visit(inner);
    }
    for (const inner of [...(layout?.members ?? []), ...(layout?.elements ?? []), layout?.items])
      if (inner) visit(inner);
  }
  visit(form.read);

  const ownKey = keys.size
    ? new RegExp(`\\W(?:${Array.from(keys).join("|")})\\\\?["'\u201d\u2019]?\\s{0,20}[:=]`, "i")
    : undefined;
  return {
    takesArrays,
    isAttempt(text, isJson) {
      if (ownKey?.test(text)) return true;
      if (text[0] === "{") return isJson && (takesAnyKey || (takesArrays && text.includes("[")));
      return (
        takesArrays &&
        (takesNumbers || !isCitation(text)) &&
        /^\[\s*(?:["'\u201c[{\d-]|true|false|null|[^\]]*,)/.test(text)
      );
    },
  };
}
