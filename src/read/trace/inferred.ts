// Fields and items that no written type declares: those inferred from values, and those behind
// syntax that cannot be followed.
import { descriptionOnly } from "../comments/docs.js";
import { entryDocs, fieldOfEntry, isMappedFromValue, withNamedEntries } from "./mapped-literals.js";
import { withCheckedType, written } from "./follow.js";
import type { WrittenField } from "./fields.js";
import { checkNames } from "./check-names.js";
import { inStableOrder } from "./stable-order.js";
import { untraceable, originOf, type Origin, type Part, type HiddenConstraint } from "./origin.js";
import type { Session } from "../session.js";
import { constraintsInNode } from "./hidden-constraints.js";
import { ts, type TS } from "../compiler/ts.js";
import { mappedKeyOf } from "../compiler/internals.js";

export function undeclaredField(
  session: Session,
  property: TS.Symbol | undefined,
  hiddenConstraints: HiddenConstraint[],
): WrittenField {
  if (property && isMappedFromValue(property))
    return fieldOfEntry(session, property, hiddenConstraints);
  const node = property?.declarations?.[0];
  const unknown = untraceable(hiddenConstraints);
  if (!node) return { origins: unknown.origins(), docs: [], node };
  const docs = mappedKeyOf(property) ? entryDocs(session, node) : session.docsOf(node);
  const { type, initializer } = node as Partial<TS.PropertyDeclaration>;
  if (type && mappedKeyOf(property)) {
    // A mapping that cannot be followed may or may not have kept the field's type, and with it the constraints.
    const hidden = [...hiddenConstraints, ...constraintsInNode(session, node)];
    if (hidden.length)
      return { origins: untraceable(hidden).origins(), docs: docs.map(descriptionOnly), node };
  }
  const value = ts.isShorthandPropertyAssignment(node) ? node.name : initializer;
  const annotation = type ?? (value && annotationOf(session, value));
  if (annotation) {
    checkNames(session, annotation);
    const origins = written(session, annotation, {
      bindings: new Map(),
      otherParameters: unknown,
    }).origins();
    const isUntyped = !mappedKeyOf(property) && !origins[0]?.parts[0]!.type;
    return {
      origins: isUntyped
        ? withCheckedType(session, origins, session.checker.getTypeOfSymbol(property))
        : origins,
      docs,
      node,
    };
  }
  if (
    mappedKeyOf(property) &&
    withNamedEntries(session, node).slice(1).some(ts.isPropertyAssignment)
  )
    return fieldOfEntry(session, property, hiddenConstraints);
  const isSum =
    value && ts.isBinaryExpression(value) && value.operatorToken.kind === ts.SyntaxKind.PlusToken;
  const isComputed =
    isSum || (value && (ts.isLiteralExpression(value) || ts.isTemplateExpression(value)));
  const hidden = isComputed
    ? []
    : value
      ? [...hiddenConstraints, ...constraintsInNode(session, value)]
      : hiddenConstraints;
  const origins = inStableOrder(session, session.checker.getTypeOfSymbol(property)).map((it) =>
    originOf({ type: it, hiddenConstraints: hidden }),
  );
  return { origins, docs, node };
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
  session: Session,
  { type, hiddenConstraints = [] }: Part,
  index: number | undefined,
): Origin[] {
  const { checker } = session;
  if (!checker.isTupleType(type!) && !checker.isArrayType(type!))
    return untraceable(hiddenConstraints).origins();
  const types = checker.getTypeArguments(type as TS.TypeReference);
  const chosen =
    index === undefined ? types : types.slice(Math.min(index, types.length - 1)).slice(0, 1);
  return chosen
    .flatMap((it) => inStableOrder(session, it))
    .map((it) => originOf({ type: it, hiddenConstraints }));
}
