// The checker orders unions and mapped keys by what it happened to see first. Where the syntax
// gives no order, these give one that depends on the sources alone.
import { compareText } from "../../text.js";
import { perSession, type Session } from "../session.js";
import { idOf, ts, type TS } from "../compiler/ts.js";
import { alternativesOf, declarationOf, isNullish, objectFlagsOf } from "../compiler/questions.js";

export function inStableOrder(session: Session, type: TS.Type): TS.Type[] {
  return alternativesOf(type).toSorted(
    (a, b) =>
      Number(isNullish(a)) - Number(isNullish(b)) ||
      compareSymbols(a.symbol, b.symbol) ||
      (a.isNumberLiteral() && b.isNumberLiteral() ? a.value - b.value : 0) ||
      compareSymbols(firstProperty(a), firstProperty(b)) ||
      compareOutlines(outline(session, a, 3), outline(session, b, 3)),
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

/**
 * Text in pieces. Written out, a recursive union's outline would run to megabytes, so equal
 * pieces are shared, and a comparison steps over them.
 */
type Outline = string | Outline[];

const outlinesOf = perSession(() => ({
  byType: new Map<string, Outline>(),
  byPieces: new Map<string, Outline>(),
}));

function outline(session: Session, type: TS.Type, depth: number): Outline {
  const { byType, byPieces } = outlinesOf(session, undefined);
  const key = `${idOf(type)} ${depth}`;
  if (!byType.has(key)) {
    const pieces = piecesOf(session, type, depth);
    const identity = JSON.stringify(pieces.map((it) => (typeof it === "string" ? it : idOf(it))));
    if (!byPieces.has(identity)) byPieces.set(identity, pieces);
    byType.set(key, byPieces.get(identity)!);
  }
  return byType.get(key)!;
}

function piecesOf(session: Session, type: TS.Type, depth: number): Outline[] {
  const { checker } = session;
  const withCommas = (items: Outline[][]): Outline[] =>
    items.flatMap((it, i) => (i ? [",", ...it] : it));
  if (type.isUnionOrIntersection()) {
    const members = type.types.map((it) => outline(session, it, depth));
    return withCommas(members.toSorted(compareOutlines).map((it) => [it]));
  }
  if (!(type.flags & ts.TypeFlags.Object)) return [checker.typeToString(type)];
  if (!depth) return [];
  const inner =
    objectFlagsOf(type) & ts.ObjectFlags.Reference
      ? checker
          .getTypeArguments(type as TS.TypeReference)
          .map((it) => [outline(session, it, depth - 1)])
      : propertiesOf(type).map((it) => [
          `${it.name}:`,
          outline(session, checker.getTypeOfSymbol(it), depth - 1),
        ]);
  return ["{", ...withCommas(inner), "}"];
}

/** Orders two outlines as their written-out texts would be ordered. */
function compareOutlines(a: Outline, b: Outline): number {
  const [left, right] = [[a], [b]];
  for (;;) {
    const [x, y] = [left.pop(), right.pop()];
    if (x === y && x !== undefined) continue;
    if (Array.isArray(x) || Array.isArray(y)) {
      for (const it of [x ?? []].flat().toReversed()) left.push(it);
      for (const it of [y ?? []].flat().toReversed()) right.push(it);
      continue;
    }
    if (x === undefined || y === undefined)
      return Number(x !== undefined) - Number(y !== undefined);
    if (x.startsWith(y)) left.push(x.slice(y.length));
    else if (y.startsWith(x)) right.push(y.slice(x.length));
    else return compareText(x, y);
  }
}
