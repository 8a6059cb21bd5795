// The text of a `@default` tag, to JSON. Whether it fits the field is checked with the real parser later.
import { parseJson } from "../../../templates/runtime/core/json.js";
import { membersOf, type Default, type Shape } from "../../model/shape.js";
import { constantNamed } from "./constants.js";
import type { Doc } from "../comments/docs.js";
import { syntaxErrorsOf } from "../compiler/internals.js";
import { enumMemberOf } from "./scalars.js";
import type { Session } from "../session.js";
import { isRefused } from "./shapes.js";
import { ts, type TS } from "../compiler/ts.js";
import { alternativesOf } from "../compiler/questions.js";

const NAME = /^[\p{L}_$][\p{L}\d_$]*(?:\.[\p{L}\d_$]+)*$/u;
const WORD = /^[\p{L}\d_][\p{L}\d_.:/+-]*$/u;

/** `DEFAULT_MODEL`, `defaultModel` and `Models.Fast`, but not `USD`, `en_US` or `example.com`. */
const LIKE_A_CONSTANT = /^[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+$|^default[A-Z]|^[\w$.]+\.[A-Z]\w*$/;

export function defaultOf(
  session: Session,
  doc: Doc,
  shape: Shape,
  type: TS.Type,
): Default | undefined {
  const { argument, at, inSentence } = doc.default!;
  const text = argument.replace(/^`([^`]*)`$/, "$1").replace(/^\{@link(?:code)? +(\S+) *\}$/, "$1");
  if (text === "undefined" || isRefused(shape)) return undefined;
  let json = parseJson(text);
  if (json === undefined) json = literalValue(text) ?? enumValue(text, type);
  if (json === undefined && NAME.test(text) && !inSentence) {
    const constant = constantNamed(session, text, doc.node);
    json = constant?.json;
    if (
      json === undefined &&
      (constant || LIKE_A_CONSTANT.test(text) || argument.startsWith("{@link"))
    ) {
      session.reject(doc, {
        at,
        code: "default",
        message: `@default names ${text}, ${constant ? "whose value is not written out in literals" : "which is not in scope"}.`,
        fix: `Write the value itself, or name a const that this file declares or imports. For the text, write "${text}" in quotes.`,
      });
      return undefined;
    }
  }
  if (json === undefined && WORD.test(text) && !doc.foreign && !inSentence) json = text;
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
  session.reject(doc, {
    at,
    code: "default",
    message: `@default needs a JSON value, but has ${argument ? JSON.stringify(argument) : "nothing"}.`,
    fix: 'Write text in quotes, as in @default "two words", and put prose before the tags.',
  });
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
  const file = ts.parseJsonText("default.json", text);
  const errors = syntaxErrorsOf(file);
  const json: unknown = ts.convertToObject(file, errors);
  const DOUBLE_QUOTES_EXPECTED = 1327;
  return errors.every((it) => it.code === DOUBLE_QUOTES_EXPECTED) && !text.includes("__proto__")
    ? json
    : undefined;
}
