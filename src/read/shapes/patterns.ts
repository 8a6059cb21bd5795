// Template literal types as regular expressions.
import { ts, type TS } from "../compiler/ts.js";

const ANY = "[\\s\\S]";

const CASES: Record<string, string> = {
  Uppercase: "^\\P{Changes_When_Uppercased}*$",
  Lowercase: "^\\P{Changes_When_Lowercased}*$",
  Capitalize: "^(?:\\P{Changes_When_Uppercased}|$)",
  Uncapitalize: "^(?:\\P{Changes_When_Lowercased}|$)",
};

const isText = (type: TS.Type): boolean =>
  !!(type.flags & (ts.TypeFlags.String | ts.TypeFlags.Any));

/** `undefined` where a placeholder is neither `string`, `number` nor `bigint`. */
export function patternOf(type: TS.Type): string | undefined {
  if (type.flags & ts.TypeFlags.StringMapping) {
    return isText((type as TS.StringMappingType).type) ? CASES[type.symbol.name] : undefined;
  }
  const { texts, types } = type as TS.TemplateLiteralType;
  const holes = types.map((it, i) =>
    placeholder(it, i === types.length - 1 ? undefined : texts[i + 1]),
  );
  return holes.includes(undefined)
    ? undefined
    : `^${texts.map((text, i) => escape(text) + (holes[i] ?? "")).join("")}$`;
}

/** TypeScript ends each placeholder but the last at the first `delimiter`, or after one character without one. */
function placeholder(type: TS.Type, delimiter: string | undefined): string | undefined {
  if (isText(type)) {
    if (!delimiter) return delimiter === undefined ? `${ANY}*` : ANY;
    const [first, second] = delimiter;
    return second
      ? `(?:(?!${escape(delimiter)})${ANY})*`
      : `[^${first === "-" ? "\\-" : escape(first!)}]*`;
  }
  if (!(type.flags & (ts.TypeFlags.Number | ts.TypeFlags.BigInt))) return undefined;
  if (delimiter === "") return "[0-9]";
  const sign = delimiter === "-" ? "" : "-?";
  if (type.flags & ts.TypeFlags.BigInt) return `${sign}(?:0|[1-9][0-9]*)`;
  const fraction = delimiter === "." ? "" : "(?:\\.[0-9]+)?";
  const exponent = /^[e+-]$/i.test(delimiter ?? "") ? "" : "(?:[eE][+-]?[0-9]{1,2})?";
  return `${sign}[0-9]+${fraction}${exponent}`;
}

function escape(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/[\p{Cc}\u2028\u2029]/gu, (it) => {
    return `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}
