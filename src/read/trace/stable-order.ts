// The checker orders unions and mapped keys by what it happened to see first. Where the syntax
// gives no order, these give one that depends on the sources alone.
import { compareText } from "../../text.js";
import { ts, type TS } from "../compiler/ts.js";
import { alternativesOf, declarationOf, isNullish, objectFlagsOf } from "../compiler/questions.js";

export function inStableOrder(checker: TS.TypeChecker, type: TS.Type): TS.Type[] {
  return alternativesOf(type).toSorted(
    (a, b) =>
      Number(isNullish(a)) - Number(isNullish(b)) ||
      compareSymbols(a.symbol, b.symbol) ||
      (a.isNumberLiteral() && b.isNumberLiteral() ? a.value - b.value : 0) ||
      compareSymbols(firstProperty(a), firstProperty(b)) ||
      compareText(outline(checker, a, 3), outline(checker, b, 3)),
  );
}

export function propertiesOf(type: TS.Type): TS.Symbol[] {
  return type
    .getProperties()
    .toSorted((a, b) => compareSymbols(a, b) || compareText(a.name, b.name));
}

function firstProperty(type: TS.Type): TS.Symbol | undefined {
  return objectFlagsOf(type) & ts.ObjectFlags.Mapped ? propertiesOf(type)[0] : undefined;
}

function compareSymbols(a: TS.Symbol | undefined, b: TS.Symbol | undefined): number {
  const [x, y] = [a && declarationOf(a), b && declarationOf(b)];
  if (!x || !y) return Number(!x) - Number(!y);
  return compareText(x.getSourceFile().fileName, y.getSourceFile().fileName) || x.pos - y.pos;
}

function outline(checker: TS.TypeChecker, type: TS.Type, depth: number): string {
  if (type.isUnionOrIntersection())
    return type.types
      .map((it) => outline(checker, it, depth))
      .toSorted()
      .join();
  if (!(type.flags & ts.TypeFlags.Object)) return checker.typeToString(type);
  if (!depth) return "";
  const inner =
    objectFlagsOf(type) & ts.ObjectFlags.Reference
      ? checker
          .getTypeArguments(type as TS.TypeReference)
          .map((it) => outline(checker, it, depth - 1))
      : propertiesOf(type).map(
          (it) => `${it.name}:${outline(checker, checker.getTypeOfSymbol(it), depth - 1)}`,
        );
  return `{${inner}}`;
}
