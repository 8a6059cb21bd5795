// Fields that a mapped type makes from the entries of an object literal, as Drizzle makes a row from
// its columns. An entry's comment is about the field, though the entry's own type is another.
import { withoutDefault, withoutDescription, type Doc } from "../comments/docs.js";
import { writtenWithComment } from "./follow.js";
import type { WrittenField } from "./fields.js";
import { checkNames } from "./check-names.js";
import { inStableOrder, propertiesOf } from "./stable-order.js";
import { NO_SCOPE, originOf, type HiddenConstraint } from "./origin.js";
import { perSession, type Session } from "../session.js";
import { checkTagPlacement } from "./check-tag-placement.js";
import { constraintsInNode } from "./hidden-constraints.js";
import { findNode, ts, type TS } from "../compiler/ts.js";
import { mappedTypeOf } from "../compiler/internals.js";
import { declarationOf, isNullish } from "../compiler/questions.js";

export function isMappedFromValue(property: TS.Symbol): boolean {
  const node = property.declarations?.length ? undefined : declarationOf(property);
  return !!node && ts.isObjectLiteralExpression(node.parent);
}

/** Whether its value has an `X[K]`, as `{ [K in keyof X]: string }` has not. */
export function looksUpItsKey({ type, typeParameter }: TS.MappedTypeNode): boolean {
  const isLookUp = (it: TS.Node): boolean =>
    ts.isIndexedAccessTypeNode(it) && it.indexType.getText() === typeParameter.name.text;
  return !!type && !!findNode(type, isLookUp);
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

export function fieldOfEntry(
  session: Session,
  property: TS.Symbol,
  hiddenConstraints: HiddenConstraint[],
): WrittenField {
  const { checker } = session;
  const node = declarationOf(property)!;
  const type = checker.getTypeOfSymbol(property);
  const docs = entryDocs(session, node);
  const inputs = inputsOf(withNamedEntries(session, node).at(-1)!.initializer);
  // `.$type<Email>()` says how the field's type is written.
  const given = inputs.filter((it) => ts.isTypeNode(it));
  const annotation = given.find(
    (it) =>
      checker.getNonNullableType(checker.getTypeFromTypeNode(it)) ===
      checker.getNonNullableType(type),
  );
  for (const it of given) checkNames(session, it);
  const inEntries = constraintsInEntries(session, mappedTypeOf(property)!);
  const hidden = [
    ...hiddenConstraints.filter((it) => !inEntries.has(it.doc)),
    ...inputs.flatMap((it) => constraintsInNode(session, it)),
  ];
  const origins = [
    ...(annotation ? writtenWithComment(session, annotation, NO_SCOPE).origins() : []),
    ...inStableOrder(session, type)
      .filter((it) => !annotation || isNullish(it))
      .map((it) => originOf({ type: it, hiddenConstraints: hidden })),
  ];
  // One column is optional in an insert and required in a row.
  const isOptional = property.flags & ts.SymbolFlags.Optional;
  return { origins, docs: isOptional ? docs : docs.map(withoutDefault), node };
}

/** What one entry mentions is no concern of another's field. */
const constraintsInEntries = perSession((session: Session, mapped: TS.Type): Set<Doc> => {
  const literals = new Set(mapped.getProperties().flatMap((it) => declarationOf(it)?.parent ?? []));
  return new Set([...literals].flatMap((it) => constraintsInNode(session, it)).map((it) => it.doc));
});

export function entryDocs(session: Session, node: TS.Node): Doc[] {
  return withNamedEntries(session, node).flatMap((entry) => {
    // A variable's prose is about the variable.
    if (ts.isVariableDeclaration(entry))
      return session.docsOf(entry.parent.parent).map(withoutDescription);
    checkTagPlacement(session, entry);
    return session.docsOf(entry);
  });
}

type Entry = TS.Node & { initializer?: TS.Expression };

/** An entry may name another, or a variable, as in `select({ mail: users.email })`. */
export function withNamedEntries(session: Session, first: Entry): Entry[] {
  const entries = new Set([first]);
  for (const entry of entries) {
    const value = ts.isShorthandPropertyAssignment(entry) ? entry.name : entry.initializer;
    const isName = value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value));
    const named = isName ? session.valueNamed(value) : undefined;
    const source = named?.valueDeclaration ?? named?.declarations![0];
    const isEntry =
      source &&
      (ts.isObjectLiteralExpression(source.parent) ||
        (ts.isVariableDeclaration(source) && source.initializer && !source.type));
    if (isEntry) entries.add(source);
  }
  return [...entries];
}

/** What a chain of calls can take a type from, the last call's first. A callback names some other column. */
function inputsOf(node: TS.Node | undefined): TS.Node[] {
  if (!node) return [];
  if (ts.isPropertyAccessExpression(node)) return inputsOf(node.expression);
  if (!ts.isCallExpression(node)) return [node];
  const values = node.arguments.filter((it) => !ts.isFunctionLike(it));
  return [...(node.typeArguments ?? []), ...values, ...inputsOf(node.expression)];
}
