// Finds the declarations that the config's annotations are about.
import type { Annotation, Problem } from "../../diagnostics/problem.js";
import { annotationDoc } from "../comments/docs.js";
import { alternativesOf, builtinName, declarationOf } from "../compiler/questions.js";
import { isTypeDeclaration, statementsOf } from "../compiler/syntax.js";
import { findNode, isLib, keyOf, ts, type TS } from "../compiler/ts.js";
import type { Session } from "../session.js";

/** Gives the session a doc for each declaration that a key names. */
export function annotate(session: Session, annotations: Annotation[]): void {
  if (!annotations.length) return;
  const words = new Set(annotations.flatMap((it) => it.key.split(".")));
  const types = session.program
    .getSourceFiles()
    .flatMap((file) => (isLib(file) ? [] : statementsOf(file)))
    .filter((it) => isTypeDeclaration(it) && words.has(it.name?.text ?? ""));
  for (const annotation of annotations) {
    const nodes = types.flatMap((type) => {
      const fields = fieldsIn(annotation.key, keyOf(type)!);
      if (fields === undefined) return [];
      if (fields === "") return [type];
      const found = declarationsAt(session, typeOf(session, type), fields.slice(1));
      // A generic type may have no fields until it is given arguments, so go by how it is written.
      const isNamed = (it: TS.Node): boolean =>
        ts.isTypeElement(it) && keyOf(it) === keyOf(type) + fields;
      return found.length ? found : (findNode(type, isNamed) ?? []);
    });
    for (const node of new Set(nodes))
      session.annotate(node, annotation, annotationDoc(node, annotation));
  }
}

function typeOf(session: Session, declaration: TS.Node): TS.Type {
  const symbol = session.symbolDeclaredBy(declaration as TS.DeclarationStatement);
  return session.checker.getDeclaredTypeOfSymbol(symbol);
}

/** What follows the type's name in a key. The key may leave out namespaces, from the outermost in. */
function fieldsIn(key: string, qualifiedName: string): string | undefined {
  const names = qualifiedName.split(".").map((_, i, all) => all.slice(i).join("."));
  const name = names.find((it) => key === it || key.startsWith(`${it}.`));
  return name === undefined ? undefined : key.slice(name.length);
}

/** A field's own name may hold dots. */
function declarationsAt(session: Session, type: TS.Type, path: string): TS.Node[] {
  const properties = objectsIn(session, type).flatMap((it) => it.getProperties());
  return properties.flatMap((property) => {
    if (path.startsWith(`${property.name}.`)) {
      const rest = path.slice(property.name.length + 1);
      return declarationsAt(session, session.checker.getTypeOfSymbol(property), rest);
    }
    if (path !== property.name) return [];
    return (property.declarations ?? [declarationOf(property)]).filter(
      (it): it is TS.Declaration => !!it && !isLib(it),
    );
  });
}

/** A path steps over unions, collections and records. */
function objectsIn({ checker }: Session, root: TS.Type): TS.Type[] {
  const objects: TS.Type[] = [];
  const pending = new Set(alternativesOf(root));
  for (const type of pending) {
    // Past this, the collections nest without end.
    if (pending.size > 10_000) break;
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) continue;
    const isKeyed = /Set$|Map$/.test(builtinName(type.symbol) ?? "");
    const inner = isKeyed
      ? checker.getTypeArguments(type as TS.TypeReference)
      : checker.getIndexInfosOfType(type).map((it) => it.type);
    for (const it of inner.flatMap(alternativesOf)) pending.add(it);
    objects.push(type);
  }
  return objects;
}

export function unusedAnnotation({ key, at }: Annotation): Problem {
  return {
    at,
    code: "not-found",
    message: `The annotation ${JSON.stringify(key)} matches nothing that an output type or a tool uses.`,
    fix: "Correct the key, or remove it. A key is a type's name as it is declared, then any fields: Order.items.price.",
  };
}
