// The values of the constants that `@default` names.
import type { Session } from "../session.js";
import { isForeign, ts, type TS } from "../compiler/ts.js";

/** What `name` or `Outer.name` means at `place`. The library's globals do not count: `top` and `open` are words. */
export function constantNamed(
  session: Session,
  text: string,
  place: TS.Node,
): { json: unknown } | undefined {
  const [first, ...path] = text.split(".");
  const { Value, Alias, Namespace, Class } = ts.SymbolFlags;
  const isModule = ts.isExternalModule(place.getSourceFile());
  const found = session.checker.resolveName(first!, place, Value | Alias, isModule);
  if (!found || (!isModule && found.declarations?.some(isForeign))) return undefined;
  let symbol = session.resolved(found);
  if (symbol && !(symbol.flags & Value)) return undefined;
  while (symbol && path.length && symbol.flags & (Namespace | Class))
    symbol = session.resolved(session.checker.tryGetMemberInModuleExports(path.shift()!, symbol));
  return { json: path.reduce(memberOf, valueOf(session, symbol, [])) };
}

function memberOf(json: unknown, key: string): unknown {
  return json && Object.hasOwn(json, key) ? (json as Record<string, unknown>)[key] : undefined;
}

/** `undefined` for what only running the program could tell. */
function valueOf(session: Session, symbol: TS.Symbol | undefined, visiting: TS.Node[]): unknown {
  const node = symbol?.valueDeclaration;
  if (!node || visiting.includes(node)) return undefined;
  if (ts.isEnumMember(node)) return session.checker.getConstantValue(node);
  const isFixed = ts.isVariableDeclaration(node)
    ? ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const
    : ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Readonly;
  if (!isFixed) return undefined;
  const { initializer, type } = node as TS.VariableDeclaration;
  const written = initializer ?? (type && ts.isLiteralTypeNode(type) ? type.literal : undefined);
  return written && evaluate(session, written, [...visiting, node]);
}

function evaluate(session: Session, node: TS.Node, visiting: TS.Node[]): unknown {
  const inner = (it: TS.Node): unknown => evaluate(session, it, visiting);
  if (
    ts.isAsExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isParenthesizedExpression(node)
  )
    return inner(node.expression);
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
  if (node.kind === ts.SyntaxKind.FalseKeyword) return false;
  if (node.kind === ts.SyntaxKind.NullKeyword) return null;
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken)
    return ts.isNumericLiteral(node.operand) ? -Number(node.operand.text) : undefined;
  if (ts.isIdentifier(node)) return valueOf(session, session.symbolOf(node), visiting);
  if (ts.isPropertyAccessExpression(node))
    return (
      memberOf(inner(node.expression), node.name.text) ??
      valueOf(session, session.symbolOf(node), visiting)
    );
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map(inner);
    return items.includes(undefined) ? undefined : items;
  }
  if (!ts.isObjectLiteralExpression(node)) return undefined;
  const entries = node.properties.map((it) =>
    ts.isPropertyAssignment(it) && !ts.isComputedPropertyName(it.name)
      ? [it.name.text, inner(it.initializer)]
      : [],
  );
  return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
}
