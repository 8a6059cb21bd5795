// Where syntax cannot be followed, the constraints that it mentions are listed, so that none is lost unnoticed.
import { isConstraining } from "../comments/docs.js";
import { referenceName } from "./names.js";
import { typeOfOrigin, type Origin, type Scope, type Suspect } from "./origin.js";
import { perSession, type Session } from "../session.js";
import { isForeign, ts, type TS } from "../compiler/ts.js";

export const suspectsInNode = perSession((session: Session, root: TS.Node): Suspect[] => {
  const suspects: Suspect[] = [];
  const seen = new Set<TS.Node>([root]);
  const pending = [{ node: root, inValue: false }];

  const note = (declaration: TS.NamedDeclaration): unknown =>
    suspects.push(...suspectOf(session, declaration));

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
  return suspects;
});

function suspectOf(session: Session, declaration: TS.NamedDeclaration): Suspect[] {
  const doc = session.peekDoc(declaration);
  if (!doc || !isConstraining(doc)) return [];
  return [
    {
      name: declaration.name!.getText(),
      doc,
      type: session.checker.getTypeAtLocation(declaration),
    },
  ];
}

export function suspectsInParameters(session: Session, functions: Origin[]): Suspect[] {
  const signatures = functions.flatMap((it) => typeOfOrigin(it)?.getCallSignatures() ?? []);
  return signatures.flatMap((it) =>
    it.parameters.flatMap(({ valueDeclaration: node }) => (node ? suspectOf(session, node) : [])),
  );
}

export function suspectsIn(
  session: Session,
  node: TS.Node | undefined,
  scope: Scope | undefined,
): Suspect[] {
  const bound = scope
    ? [...scope.bindings.values(), scope.unbound].flatMap((it) => it?.suspects() ?? [])
    : [];
  return distinct([...(node ? suspectsInNode(session, node) : []), ...bound]);
}

export function suspectsOfOrigins(session: Session, origins: Origin[]): Suspect[] {
  const all = origins.flatMap(({ docs, parts, bounds }) =>
    parts.flatMap(({ type, node, symbol, args, scope, suspects }) => [
      ...(type
        ? docs
            .filter(isConstraining)
            .map((doc) => ({ name: "one of the types that it is made from", doc, type }))
        : []),
      ...(suspects ?? suspectsIn(session, node, scope)),
      ...(args?.flatMap((it) => it.suspects()) ?? []),
      ...(bounds ? suspectsOfOrigins(session, bounds.flat()) : []),
      ...(symbol?.declarations?.flatMap((it) =>
        isForeign(it) ? [] : suspectsInNode(session, it),
      ) ?? []),
    ]),
  );
  return distinct(all);
}

function distinct(suspects: Suspect[]): Suspect[] {
  return [...new Map(suspects.map((it) => [it.doc, it])).values()];
}
