// Types that are one JSON scalar, or any JSON at all.
import { DECODED, type Decoded } from "../../model/decoded.js";
import type { Literal, Scalar } from "../../model/shape.js";
import { patternOf } from "./patterns.js";
import { ts, type TS } from "../compiler/ts.js";
import {
  alternativesOf,
  builtinName,
  constituentsOf,
  isEmptyLiteral,
  isUndefined,
  PRIMITIVE,
} from "../compiler/questions.js";

const { TypeFlags } = ts;

export interface Refusal {
  refused: string;
  fix: string;
  /** JSON cannot hold it, so `@dataOnly` leaves it out. */
  isNotData?: true;
}

const DECODED_CLASSES = new Map<string | undefined, Decoded>(
  (Object.keys(DECODED) as Decoded[])
    .filter((it) => DECODED[it].is === "class")
    // The first entry for a class is its usual spelling.
    .toReversed()
    .map((it) => [DECODED[it].typeName, it]),
);

export const LEAVE_OUT = "Use a data type, or make the field optional and tag it @ignore.";

export function notData(refused: string, codec?: string): Refusal {
  const fix = `${LEAVE_OUT} @dataOnly on the output type leaves out all such optional fields and union members.`;
  return {
    refused,
    fix: codec ? `${fix} Or say how it travels as JSON:\n${codec}` : fix,
    isNotData: true,
  };
}

/** The decoded scalar of the same type that is spelt in this format. */
export function decodedAs(into: Decoded, format: unknown): Decoded | undefined {
  return (Object.keys(DECODED) as Decoded[]).find((it) => {
    const { typeName, spelling } = DECODED[it];
    return (
      typeName === DECODED[into].typeName &&
      spelling.keyword === "format" &&
      spelling.value === format
    );
  });
}

/** `undefined` for a container. */
export function scalarOf(checker: TS.TypeChecker, type: TS.Type): Scalar | Refusal | undefined {
  const { flags } = type;
  if (flags & (TypeFlags.Any | TypeFlags.Unknown)) return { kind: "any", accepts: "anything" };
  if (flags & TypeFlags.NonPrimitive) return { kind: "any", accepts: "object" };
  if (flags & TypeFlags.Null) return { kind: "null" };
  if (isUndefined(type)) return { kind: "null", into: "undefined" };
  if (flags & TypeFlags.String) return { kind: "string", constraints: [] };
  if (flags & TypeFlags.Number) return { kind: "number", constraints: [] };
  if (flags & TypeFlags.BigInt) return { kind: "string", constraints: [], into: "bigint" };
  if (flags & TypeFlags.BooleanLiteral) return literal(checker.typeToString(type) === "true");
  if (type.isStringLiteral() || (type.isNumberLiteral() && Number.isFinite(type.value)))
    return literal(type.value);
  if (flags & (TypeFlags.TemplateLiteral | TypeFlags.StringMapping)) {
    const value = patternOf(type);
    if (value) return { kind: "string", constraints: [{ keyword: "pattern", value }] };
    return {
      refused: "has a placeholder that is not string, number or bigint",
      fix: "Use string with a @pattern.",
    };
  }
  if (flags & TypeFlags.ESSymbolLike) return notData("is a symbol, which JSON cannot hold");
  if (flags & TypeFlags.BigIntLiteral)
    return { refused: "is a bigint literal", fix: "Use bigint, or a number or string literal." };
  if (flags & (TypeFlags.EnumLike | TypeFlags.NumberLiteral)) {
    return { refused: "has no finite constant value", fix: "Give it a literal value." };
  }
  if (type.isIntersection()) return brandedScalar(checker, type);
  if (!(flags & TypeFlags.Object))
    return { refused: "depends on a type parameter", fix: "Give the parameter a type." };
  const builtin = builtinName(type.symbol);
  const into = DECODED_CLASSES.get(builtin);
  if (into) return { kind: "string", constraints: [], into };
  return isEmptyLiteral(type) || builtin === "Object"
    ? { kind: "any", accepts: "non-null" }
    : undefined;
}

function literal(value: Literal): Scalar {
  return { kind: "enum", values: [value === 0 ? 0 : value] };
}

function brandedScalar(
  checker: TS.TypeChecker,
  type: TS.IntersectionType,
): Scalar | Refusal | undefined {
  const isCore = (it: TS.Type): boolean =>
    !!(it.flags & PRIMITIVE) || DECODED_CLASSES.has(builtinName(it.symbol));
  const cores = type.types.filter(isCore);
  const [core] = cores;
  if (!core) return undefined;
  const brands = type.types.filter((it) => !isCore(it)).flatMap((it) => it.getProperties());
  const isRule = (brand: TS.Symbol): boolean =>
    core.flags & PRIMITIVE
      ? brand.name === "typia.tag" ||
        (!brand.name.startsWith("_") &&
          !!checker.getPropertyOfType(checker.getApparentType(core), brand.name))
      : !isBrand(checker, brand);
  const rule = brands.find(isRule);
  if (rule)
    return {
      refused: `says more than a brand does, in ${JSON.stringify(rule.name)}`,
      fix: "State that rule with a tag.",
    };
  const scalars = cores.map((it) => scalarOf(checker, it)!);
  if (scalars.length === 1) return scalars[0];
  const texts = scalars.filter(
    (it) => "kind" in it && it.kind === "string" && !it.into,
  ) as (Scalar & { kind: "string" })[];
  if (texts.length < scalars.length)
    return { refused: "is an intersection that no JSON value fits", fix: LEAVE_OUT };
  return { kind: "string", constraints: texts.flatMap((it) => it.constraints) };
}

const BRAND_WORD = /brand|flavou?r|nominal|opaque|phantom/i;
const NO_DATA = TypeFlags.Never | TypeFlags.VoidLike | TypeFlags.UniqueESSymbol;

/**
 * A key that exists only in the type, as `__brand: "Ids"` does. On an array or a `Date`, `_total: number`
 * may be real. The checker's names for symbols start with `__@`.
 */
export function isBrand(checker: TS.TypeChecker, property: TS.Symbol): boolean {
  const { name } = property;
  if (!name.startsWith("_")) return false;
  if (BRAND_WORD.test(name)) return true;
  const types = alternativesOf(checker.getTypeOfSymbol(property)).filter(
    (it) => !(it.flags & NO_DATA),
  );
  const [only] = types;
  if (!only) return true;
  if (types.length > 1) return false;
  if (name.startsWith("__@")) return !(only.flags & (TypeFlags.String | TypeFlags.Number));
  return !!(only.flags & TypeFlags.Unit) && /^__|^_(?:tag|type|kind)$/.test(name);
}

/** The declaration of an enum member, whose name and comment say what its value means. */
export function enumMemberOf(type: TS.Type): TS.EnumMember | undefined {
  const declaration = constituentsOf(type).find((it) => it.flags & TypeFlags.EnumLiteral)?.symbol
    .valueDeclaration;
  if (declaration && ts.isEnumDeclaration(declaration)) return declaration.members[0];
  return declaration && ts.isEnumMember(declaration) ? declaration : undefined;
}
