// Where the items of an array or tuple are written, and what `T[K]` stands for.
import { follow } from "./follow.js";
import { intersect } from "./intersect.js";
import { bodyOf, fieldOf, indexOf, mappedNode, mappedSource, mappedValue } from "./fields.js";
import {
  asUncertain,
  mappedKey,
  NO_SCOPE,
  typeOfOrigin,
  withDocs,
  type Origin,
  type Part,
} from "./origin.js";
import type { Session } from "../session.js";
import { sourceOf, ts, type TS } from "../compiler/ts.js";
import { isArraySymbol, isSetOrMap, keyText } from "../compiler/questions.js";
import { undeclaredItems } from "./inferred.js";
import { isRest, typeIn } from "./tuples.js";

/** An array's items; for a tuple, those at `index`, or all of them. */
export function itemsOf(session: Session, origin: Origin, index?: number): Origin[] | undefined {
  const found = origin.parts
    .map((part) => itemsOfPart(session, part, index))
    .filter((it) => it !== undefined);
  return found.length > 1 ? intersect(session, found) : found[0];
}

function itemsOfPart(
  session: Session,
  part: Part,
  index: number | undefined,
): Origin[] | undefined {
  const { checker } = session;
  const { node, symbol, args, type } = part;
  if (args && (!symbol || isArraySymbol(symbol))) return args[0]?.origins();
  if (node && ts.isTupleTypeNode(node)) return elementsOf(session, node, part, index);
  if (mappedNode(part)) {
    return mappedValue(
      session,
      part,
      mappedKey(
        index === undefined ? checker.getNumberType() : checker.getNumberLiteralType(index),
      ),
    );
  }
  if (part.hiddenConstraints && type && checker.isArrayLikeType(type))
    return undeclaredItems(session, part, index);
  return bodyOf(session, part)
    ?.bases.map((base) => itemsOf(session, base, index))
    .find(Boolean);
}

function elementsOf(
  session: Session,
  node: TS.TupleTypeNode,
  { scope = NO_SCOPE, expansion }: Part,
  index: number | undefined,
): Origin[] | undefined {
  // Only a spread is expanded on the spot, and so can recurse without end.
  const originsOf = (element: TS.Node): Origin[] =>
    follow(session, typeIn(element), scope, isRest(element) ? expansion : undefined);
  const itemsIn = (element: TS.Node, at?: number): Origin[] | undefined => {
    const origins = originsOf(element);
    if (isRest(element)) checkSpread(session, element, origins);
    const items = isRest(element) ? origins.map((it) => itemsOf(session, it, at)) : [origins];
    return items.includes(undefined)
      ? undefined
      : withDocs(items.flat() as Origin[], session.docsOf(element));
  };
  const allOf = (elements: readonly TS.Node[]): Origin[] | undefined => {
    const found = elements.map((it) => itemsIn(it));
    return found.includes(undefined) ? undefined : (found.flat() as Origin[]);
  };
  if (index === undefined) return allOf(node.elements);

  let left = index;
  for (const [i, element] of node.elements.entries()) {
    const length = isRest(element) ? fixedLength(session, originsOf(element)) : 1;
    if (length !== undefined && left >= length) left -= length;
    else if (length !== undefined || i === node.elements.length - 1) return itemsIn(element, left);
    else return allOf(node.elements.slice(i))?.map((it) => ({ ...it, uncertain: true }));
  }
  return undefined;
}

function fixedLength({ checker }: Session, origins: Origin[]): number | undefined {
  const type =
    origins.length === 1 && !origins[0]!.uncertain ? typeOfOrigin(origins[0]!) : undefined;
  const target =
    type && checker.isTupleType(type) ? (type as TS.TupleTypeReference).target : undefined;
  return target?.combinedFlags === ts.ElementFlags.Required || target?.elementFlags.length === 0
    ? target.fixedLength
    : undefined;
}

function checkSpread(session: Session, element: TS.Node, origins: Origin[]): void {
  const [tag] = origins.flatMap((origin) => origin.docs.flatMap((doc) => doc.constraints));
  if (!tag) return;
  const message = `@${tag.keyword} cannot be kept on an array that is spread into a tuple.`;
  session.report({
    at: sourceOf(element),
    code: "untraced-constraint",
    message,
    fix: "Write the elements out, or spread an array without the tag.",
  });
}

export function isList(session: Session, origin: Origin): boolean {
  return origin.parts.some((part) => {
    if (part.type) return session.checker.isArrayLikeType(part.type);
    const source = mappedNode(part) && mappedSource(session, part);
    return source
      ? isList(session, source)
      : isArraySymbol(part.symbol) ||
          (!!part.node && (!!part.args || ts.isTupleTypeNode(part.node)));
  });
}

/** The parts that are a `Set` or a `Map`, also inside `Readonly`. */
export function keyedParts(session: Session, { parts }: Origin): Part[] {
  return parts
    .flatMap((it) => (mappedNode(it) && mappedSource(session, it)?.parts) ?? it)
    .filter((it) => isSetOrMap(it.symbol));
}

/** `T[K]` for one key. */
export function lookUp(session: Session, origin: Origin, key: TS.Type): Origin[] | undefined {
  const found = partAt(session, origin, key);
  return found && origin.uncertain ? asUncertain(found) : found;
}

function partAt(session: Session, origin: Origin, key: TS.Type): Origin[] | undefined {
  const name = keyText(key);
  if (isList(session, origin)) {
    if (name === undefined) return itemsOf(session, origin);
    return /^\d+$/.test(name) ? itemsOf(session, origin, Number(name)) : undefined;
  }
  const field = name === undefined ? undefined : fieldOf(session, origin, name);
  return field ? withDocs(field.origins, field.docs) : indexOf(session, origin)?.values;
}
