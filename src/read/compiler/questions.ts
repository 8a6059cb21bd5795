// Questions about the checker's types.
import { copiedFrom, instantiationOf, mappedKeyOf, mappedTypeOf } from "./internals.js";
import { findNode, isLib, ts, type TS } from "./ts.js";

const { TypeFlags, ObjectFlags } = ts;

export const PRIMITIVE =
  TypeFlags.StringLike |
  TypeFlags.NumberLike |
  TypeFlags.BigIntLike |
  TypeFlags.BooleanLike |
  TypeFlags.ESSymbolLike |
  TypeFlags.VoidLike |
  TypeFlags.Null;

export function alternativesOf(type: TS.Type): readonly TS.Type[] {
  const members = type.isUnion() ? type.types : [type];
  return members.some(isNever) ? members.filter((it) => !isNever(it)) : members;
}

/** `{ kind: "a" } & { kind: "b" }` is `never` too. The checker leaves it in unions, and shows it only by giving it no keys. */
function isNever(type: TS.Type): boolean {
  if (!type.isIntersection()) return !!(type.flags & TypeFlags.Never);
  return !type.getProperties().length && type.types.some((it) => it.getProperties().length);
}

export function constituentsOf(type: TS.Type): readonly TS.Type[] {
  return type.isIntersection() ? type.types : [type];
}

export function isUndefined(type: TS.Type): boolean {
  return !!(type.flags & TypeFlags.VoidLike);
}

export function isNullish(type: TS.Type): boolean {
  return !!(type.flags & (TypeFlags.VoidLike | TypeFlags.Null));
}

/** The checker has two of each literal type, and several of `undefined` and `null`. */
export function isSameType(a: TS.Type, b: TS.Type): boolean {
  if (a === b) return true;
  if (isNullish(a)) return isNullish(b) && isUndefined(a) === isUndefined(b);
  const regular = (type: TS.Type): TS.Type => (type as TS.LiteralType).regularType ?? type;
  return !!(a.flags & TypeFlags.Freshable) && regular(a) === regular(b);
}

/** `{}` as written, which every value but `null` and `undefined` fits. */
export function isEmptyLiteral(type: TS.Type): boolean {
  if (!(objectFlagsOf(type) & ObjectFlags.Anonymous) || type.getProperties().length) return false;
  const declarations = type.symbol?.declarations ?? [];
  return declarations.every((it) => ts.isTypeLiteralNode(it) && it.members.length === 0);
}

export function objectFlagsOf(type: TS.Type): number {
  return type.flags & TypeFlags.Object ? (type as TS.ObjectType).objectFlags : 0;
}

/** The name of a type from the standard library or Node, so that a user's own `Date` is not mistaken for one. */
export function builtinName(symbol: TS.Symbol | undefined): string | undefined {
  const isBuiltin = (node: TS.Node): boolean =>
    (ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node)) &&
    (isLib(node) || node.getSourceFile().fileName.includes("/node_modules/@types/node/"));
  return symbol?.declarations?.some(isBuiltin) ? symbol.name : undefined;
}

export function isArraySymbol(symbol: TS.Symbol | undefined): boolean {
  return /^(?:Readonly)?Array$/.test(builtinName(symbol) ?? "");
}

/**
 * Where a property is declared. The checker forgets that behind `[K in keyof T & string]` or an `as`
 * clause, so the key is looked up in the type arguments that the mapping takes its keys from.
 */
export function declarationOf(property: TS.Symbol): TS.Declaration | undefined {
  if (property.declarations?.length) return property.declarations[0];
  const original = copiedFrom(property);
  if (original) return declarationOf(original);
  const key = keyText(mappedKeyOf(property));
  const mapping = mappedTypeOf(property)?.symbol.declarations?.[0] as TS.MappedTypeNode | undefined;
  if (key === undefined || !mapping) return undefined;
  const givesKeys = ({ symbol }: TS.Type): unknown =>
    findNode(mapping.typeParameter, (it) => ts.isIdentifier(it) && it.text === symbol?.name);
  const source = instantiationOf(mappedTypeOf(property)!)
    .filter((it) => it.argument.flags & TypeFlags.StructuredType && givesKeys(it.parameter))
    .map((it) => it.argument.getProperty(key))
    .find(Boolean);
  return source && declarationOf(source);
}

export function keyText(type: TS.Type | undefined): string | undefined {
  return type?.isStringLiteral() || type?.isNumberLiteral() ? String(type.value) : undefined;
}

export function isSetOrMap(symbol: TS.Symbol | undefined): boolean {
  return /^(?:Readonly)?(?:Set|Map)$/.test(builtinName(symbol) ?? "");
}

/** Whether it declares the library's `Readonly`, and not a user's type of that name. */
export function isReadonlyAlias(node: TS.Node | undefined): boolean {
  return !!node && ts.isTypeAliasDeclaration(node) && node.name.text === "Readonly" && isLib(node);
}
