// Where the items of an array or tuple are written, and what `T[K]` stands for.
import { follow } from "./follow.js";
import { bodyOf, fieldOf, indexOf, mappedNode, mappedSource, mappedValue } from "./members.js";
import { known, NO_SCOPE, withDocs, type Origin, type Scope } from "./origin.js";
import type { Session } from "./session.js";
import { ts, type TS } from "./ts.js";
import { isArraySymbol, keyText } from "./types.js";
import { undeclaredItems } from "./values.js";

/** An array's items; for a tuple, those at `index`, or all of them. */
export function itemsOf(session: Session, origin: Origin, index?: number): Origin[] | undefined {
  const { checker } = session;
  for (const part of origin.parts) {
    const { node, symbol, args, type } = part;
    if (args && (!symbol || isArraySymbol(symbol))) return args[0]?.origins();
    if (node && ts.isTupleTypeNode(node))
      return elementsOf(session, node, part.scope ?? NO_SCOPE, index);
    if (mappedNode(part)) {
      return mappedValue(
        session,
        part,
        known(index === undefined ? checker.getNumberType() : checker.getNumberLiteralType(index)),
      );
    }
    if (part.suspects && type && checker.isArrayLikeType(type))
      return undeclaredItems(session, part, index);
    for (const base of bodyOf(session, part)?.bases ?? []) {
      const items = itemsOf(session, base, index);
      if (items) return items;
    }
  }
  return undefined;
}

function elementsOf(
  session: Session,
  node: TS.TupleTypeNode,
  scope: Scope,
  index: number | undefined,
): Origin[] | undefined {
  const isRest = (it: TS.Node): boolean =>
    ts.isRestTypeNode(it) || (ts.isNamedTupleMember(it) && !!it.dotDotDotToken);
  const restAt = node.elements.findIndex(isRest);
  const isInRest = index !== undefined && restAt >= 0 && index >= restAt;
  const chosen =
    index === undefined
      ? node.elements
      : isInRest
        ? node.elements.slice(restAt)
        : node.elements.slice(index, index + 1);
  const found = chosen.map((element) => {
    const isWrapped =
      isRest(element) || ts.isNamedTupleMember(element) || ts.isOptionalTypeNode(element);
    const origins = follow(session, isWrapped ? (element as TS.RestTypeNode).type : element, scope);
    const restIndex = isInRest && chosen.length === 1 ? index - restAt : undefined;
    const items = isRest(element)
      ? origins.map((it) => itemsOf(session, it, restIndex))
      : [origins];
    return items.includes(undefined)
      ? undefined
      : withDocs(items.flat() as Origin[], session.docsOf(element));
  });
  if (found.includes(undefined) || (index !== undefined && !found.length)) return undefined;
  const origins = found.flat() as Origin[];
  return isInRest && chosen.length > 1
    ? origins.map((it) => ({ ...it, uncertain: true }))
    : origins;
}

/** `T[K]` for one key. */
export function lookUp(session: Session, origin: Origin, key: TS.Type): Origin[] | undefined {
  const name = keyText(key);
  const isList = (it: Origin): boolean =>
    it.parts.some((part) => {
      if (part.type) return session.checker.isArrayLikeType(part.type);
      const source = mappedNode(part) && mappedSource(session, part);
      return source
        ? isList(source)
        : isArraySymbol(part.symbol) ||
            (!!part.node && (!!part.args || ts.isTupleTypeNode(part.node)));
    });
  if (isList(origin)) {
    if (name === undefined) return itemsOf(session, origin);
    return /^\d+$/.test(name) ? itemsOf(session, origin, Number(name)) : undefined;
  }
  const field = name === undefined ? undefined : fieldOf(session, origin, name);
  return field ? withDocs(field.origins, field.docs) : indexOf(session, origin)?.values;
}
