// Where syntax cannot be followed, the constraints and @ignore tags that it mentions are listed, so that none is lost unnoticed.
import { isConstraining, mustBeTraced } from "../comments/docs.js";
import { referenceName } from "../compiler/syntax.js";
import { typeOfOrigin, type Origin, type Scope, type HiddenConstraint } from "./origin.js";
import { perSession, type Session } from "../session.js";
import { isForeign, ts, type TS } from "../compiler/ts.js";

export const constraintsInNode = perSession(
  (session: Session, root: TS.Node): HiddenConstraint[] => {
    const hiddenConstraints: HiddenConstraint[] = [];
    const seen = new Set<TS.Node>([root]);
    const pending = [{ node: root, inValue: false }];

    const note = (declaration: TS.NamedDeclaration): unknown =>
      hiddenConstraints.push(...constraintOn(session, declaration));

    // A value takes its type from what it is made of, but no field's tags come along with it.
    function visit(node: TS.Node, inValue: boolean): void {
      if (!inValue && (ts.isPropertySignature(node) || ts.isPropertyDeclaration(node))) note(node);
      const name = referenceName(node) ?? (inValue && ts.isIdentifier(node) ? node : undefined);
      const symbol = name && session.valueNamed(name);
      for (const declaration of symbol?.declarations ?? []) {
        if (seen.has(declaration) || ts.isSourceFile(declaration)) continue;
        seen.add(declaration);
        if (ts.isTypeAliasDeclaration(declaration)) note(declaration);
        if (!isForeign(declaration))
          pending.push({ node: declaration, inValue: inValue || ts.isTypeQueryNode(node) });
      }
      ts.forEachChild(node, (child) => visit(child, inValue));
    }

    for (const { node, inValue } of pending) visit(node, inValue || ts.isExpression(node));
    return hiddenConstraints;
  },
);

function constraintOn(session: Session, declaration: TS.NamedDeclaration): HiddenConstraint[] {
  return session
    .peekDocs(declaration)
    .filter(mustBeTraced)
    .map((doc) => ({
      name: declaration.name!.getText(),
      doc,
      type: session.checker.getTypeAtLocation(declaration),
    }));
}

export function constraintsInParameters(session: Session, functions: Origin[]): HiddenConstraint[] {
  const signatures = functions.flatMap((it) => typeOfOrigin(it)?.getCallSignatures() ?? []);
  return signatures.flatMap((it) =>
    it.parameters.flatMap(({ valueDeclaration: node }) =>
      node ? constraintOn(session, node) : [],
    ),
  );
}

export function constraintsIn(
  session: Session,
  node: TS.Node | undefined,
  scope: Scope | undefined,
): HiddenConstraint[] {
  const inArguments = scope
    ? [...scope.bindings.values(), scope.otherParameters].flatMap(
        (it) => it?.hiddenConstraints() ?? [],
      )
    : [];
  return distinct([...(node ? constraintsInNode(session, node) : []), ...inArguments]);
}

export function constraintsInOrigins(session: Session, origins: Origin[]): HiddenConstraint[] {
  const all = origins.flatMap(({ docs, parts, widerTypes }) =>
    parts.flatMap(({ type, node, symbol, args, scope, hiddenConstraints }) => [
      ...docs
        .filter(isConstraining)
        .map((doc) => ({ name: "one of the types that it is made from", doc, type })),
      ...(hiddenConstraints ?? constraintsIn(session, node, scope)),
      ...(args?.flatMap((it) => it.hiddenConstraints()) ?? []),
      ...(widerTypes ? constraintsInOrigins(session, widerTypes.flat()) : []),
      ...(symbol?.declarations?.flatMap((it) =>
        isForeign(it) ? [] : constraintsInNode(session, it),
      ) ?? []),
    ]),
  );
  return distinct(all);
}

function distinct(hiddenConstraints: HiddenConstraint[]): HiddenConstraint[] {
  return [...new Map(hiddenConstraints.map((it) => [it.doc, it])).values()];
}
