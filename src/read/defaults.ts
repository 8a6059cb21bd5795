// The text of a `@default` tag, to JSON. Whether it fits the field is checked with the real parser later.
import { parseJson } from "../../templates/runtime/json.js";
import { membersOf, type Default, type Shape } from "../model/shape.js";
import type { Doc } from "./docs.js";
import { parseJsonc } from "./json.js";
import { enumMemberOf } from "./scalars.js";
import type { Session } from "./session.js";
import { isRefused } from "./shapes.js";
import type { TS } from "./ts.js";
import { alternativesOf } from "./types.js";

export function defaultOf(
  session: Session,
  doc: Doc,
  shape: Shape,
  type: TS.Type,
): Default | undefined {
  const { argument, at, inSentence } = doc.default!;
  const text = argument.replace(/^`([^`]*)`$/, "$1");
  if (text === "undefined" || isRefused(shape)) return undefined;
  let json = parseJson(text);
  if (json === undefined) json = literalValue(text) ?? enumValue(text, type);
  if (
    json === undefined &&
    /^[\p{L}\d_][\p{L}\d_.:/+-]*$/u.test(text) &&
    !doc.foreign &&
    !inSentence
  )
    json = text;
  // ts-json-schema-generator reads `@default 5` on a bigint as a number; here it travels as text.
  if (
    /^-?\d+n?$/.test(text) &&
    membersOf(shape).every(
      (it) => it.kind === "null" || (it.kind === "string" && it.into === "bigint"),
    )
  ) {
    json = text.replace("n", "");
  }
  if (json !== undefined) return { json, at, foreign: doc.foreign };
  if (!doc.foreign) {
    const message = `@default needs a JSON value, but has ${argument ? JSON.stringify(argument) : "nothing"}.`;
    session.report({
      at,
      message,
      fix: 'Write text in quotes, as in @default "two words", and put prose before the tags.',
    });
  }
  return undefined;
}

/** `Low` or `Priority.Low` */
function enumValue(text: string, type: TS.Type): unknown {
  const names = (it: TS.Type): string[] => {
    const member = enumMemberOf(it);
    return member
      ? [member.name.getText(), `${member.parent.name.text}.${member.name.getText()}`]
      : [];
  };
  const members = alternativesOf(type).filter((it) => it.isLiteral());
  return (members.find((it) => it.value === text) ?? members.find((it) => names(it).includes(text)))
    ?.value;
}

/** JSON as TypeScript would spell it: with single quotes, bare keys and trailing commas. */
function literalValue(text: string): unknown {
  if (!/^['[{]/.test(text)) return undefined;
  const { json, errors } = parseJsonc("default.json", text);
  const DOUBLE_QUOTES_EXPECTED = 1327;
  return errors.every((it) => it.code === DOUBLE_QUOTES_EXPECTED) && !text.includes("__proto__")
    ? json
    : undefined;
}
