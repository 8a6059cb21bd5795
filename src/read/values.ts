// Fields and items that no written type declares: those inferred from values, and those behind
// syntax that cannot be followed.
import { descriptionOnly, withoutDefault, type Doc } from "./docs.js";
import { written } from "./follow.js";
import type { WrittenField } from "./members.js";
import { checkNames } from "./names.js";
import { inStableOrder, propertiesOf } from "./order.js";
import { opaque, originOf, type Origin, type Part, type Suspect } from "./origin.js";
import type { Session } from "./session.js";
import { suspectsInNode } from "./suspects.js";
import { ts, type TS } from "./ts.js";
import { declarationOf, mappedKeyOf } from "./types.js";

export function undeclaredField(
  session: Session,
  property: TS.Symbol | undefined,
  suspects: Suspect[],
): WrittenField {
  if (property && isMappedFromValue(property)) return describedField(session, property, suspects);
  const node = property?.declarations?.[0];
  const unknown = opaque(suspects);
  if (!node) return { origins: unknown.origins(), docs: [], node };
  const docs = mappedKeyOf(property) ? entryDocs(session, node) : session.docsOf(node);
  const { type, initializer } = node as Partial<TS.PropertyDeclaration>;
  if (type && mappedKeyOf(property)) {
    // An unseen mapping may or may not have kept the field's type, and with it the constraints.
    const hidden = [...suspects, ...suspectsInNode(session, node)];
    if (hidden.length)
      return { origins: opaque(hidden).origins(), docs: docs.map(descriptionOnly), node };
  }
  const value = ts.isShorthandPropertyAssignment(node) ? node.name : initializer;
  const annotation = type ?? (value && annotationOf(session, value));
  if (annotation) {
    checkNames(session, annotation);
    return {
      origins: written(session, annotation, { bindings: new Map(), unbound: unknown }).origins(),
      docs,
      node,
    };
  }
  const isSum =
    value && ts.isBinaryExpression(value) && value.operatorToken.kind === ts.SyntaxKind.PlusToken;
  const isComputed =
    isSum || (value && (ts.isLiteralExpression(value) || ts.isTemplateExpression(value)));
  const hidden = isComputed
    ? []
    : value
      ? [...suspects, ...suspectsInNode(session, value)]
      : suspects;
  const origins = inStableOrder(session.checker, session.checker.getTypeOfSymbol(property)).map(
    (it) => originOf({ type: it, suspects: hidden }),
  );
  return { origins, docs, node };
}

/** Made by a mapped type from an entry that describes it, as a row's field is from a Drizzle column. */
export function isMappedFromValue(property: TS.Symbol): boolean {
  const node = property.declarations?.length ? undefined : declarationOf(property);
  return !!node && ts.isObjectLiteralExpression(node.parent);
}

/** The keys of such fields in the order of their entries, where one object literal holds or spreads them all. */
export function keysByEntry(session: Session, properties: TS.Symbol[]): string[] | undefined {
  if (!properties.every(isMappedFromValue)) return undefined;
  const entriesOf = (entry: TS.ObjectLiteralElementLike): (TS.Node | undefined)[] =>
    ts.isSpreadAssignment(entry)
      ? propertiesOf(session.checker.getTypeAtLocation(entry.expression)).map(declarationOf)
      : [entry];
  const literals = new Set(
    properties.map((it) => declarationOf(it)!.parent as TS.ObjectLiteralExpression),
  );
  const order = [...literals]
    .map((it) => it.properties.flatMap(entriesOf))
    .find((entries) => properties.every((it) => entries.includes(declarationOf(it))));
  const rank = (property: TS.Symbol): number => order!.indexOf(declarationOf(property));
  return order && properties.toSorted((a, b) => rank(a) - rank(b)).map((it) => it.name);
}

/** The entry's tags are about the field, though its own type is another. */
function describedField(session: Session, property: TS.Symbol, suspects: Suspect[]): WrittenField {
  const node = declarationOf(property)!;
  const docs = entryDocs(session, node);
  const origins = inStableOrder(session.checker, session.checker.getTypeOfSymbol(property)).map(
    (type) => originOf({ type, suspects }),
  );
  // One column is optional in an insert and required in a row.
  const isOptional = property.flags & ts.SymbolFlags.Optional;
  return { origins, docs: isOptional ? docs : docs.map(withoutDefault), node };
}

/** With those of the entry that it names, as in `select({ mail: users.email })`. */
function entryDocs(session: Session, entry: TS.Node, trail: TS.Node[] = []): Doc[] {
  const { initializer } = entry as Partial<TS.PropertyAssignment>;
  const named =
    initializer && ts.isPropertyAccessExpression(initializer)
      ? session.checker.getSymbolAtLocation(initializer)
      : undefined;
  const source = named && declarationOf(named);
  const isEntry = source && ts.isPropertyAssignment(source) && !trail.includes(source);
  return [
    ...session.docsOf(entry),
    ...(isEntry ? entryDocs(session, source, [...trail, entry]) : []),
  ];
}

/** The written type that an expression plainly has. */
function annotationOf(session: Session, value: TS.Expression): TS.TypeNode | undefined {
  if (ts.isAsExpression(value)) return ts.isConstTypeReference(value.type) ? undefined : value.type;
  if (ts.isCallExpression(value)) {
    const callee = session.symbolOf(value.expression)?.valueDeclaration;
    return callee && ts.isFunctionDeclaration(callee) && !callee.typeParameters
      ? callee.type
      : undefined;
  }
  if (!ts.isIdentifier(value) && !ts.isPropertyAccessExpression(value)) return undefined;
  const symbol = session.valueNamed(value);
  return (symbol?.valueDeclaration as Partial<TS.VariableDeclaration> | undefined)?.type;
}

/** The items of an inferred array or tuple. Those of `[…] as const` keep their order. */
export function undeclaredItems(
  { checker }: Session,
  { type, suspects = [] }: Part,
  index: number | undefined,
): Origin[] {
  if (!checker.isTupleType(type!) && !checker.isArrayType(type!)) return opaque(suspects).origins();
  const types = checker.getTypeArguments(type as TS.TypeReference);
  const chosen =
    index === undefined ? types : types.slice(Math.min(index, types.length - 1)).slice(0, 1);
  return chosen
    .flatMap((it) => inStableOrder(checker, it))
    .map((it) => originOf({ type: it, suspects }));
}
