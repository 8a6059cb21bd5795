// Where the fields and index signatures of a type are written.
import { withWiderTypes } from "./wider-types.js";
import {
  asInherited,
  descriptionOnly,
  withoutDefault,
  withoutDescription,
  type Doc,
} from "../comments/docs.js";
import { isMappedFromValue, keysByEntry, looksUpItsKey } from "./mapped-literals.js";
import { followCommented, scopeOf, written } from "./follow.js";
import { intersect, intersectSome } from "./intersect.js";
import { possibleKeysOfPart } from "./possible-keys.js";
import { basesOf } from "../compiler/syntax.js";
import { checkedScope } from "./checked-scope.js";
import { checkNames, checkSymbol } from "./check-names.js";
import { propertiesOf } from "./stable-order.js";
import {
  bind,
  mappedKey,
  mapDocs,
  untraceable,
  originOf,
  typeOfOrigin,
  withDocs,
  type Origin,
  type Part,
  type Scope,
  type WrittenType,
} from "./origin.js";
import { perSession, type Session } from "../session.js";
import { constraintsInOrigins } from "./hidden-constraints.js";
import { sourceOf, ts, type TS } from "../compiler/ts.js";
import { mappedKeyOf } from "../compiler/internals.js";
import { isArraySymbol, isUndefined, keyText } from "../compiler/questions.js";
import { undeclaredField } from "./inferred.js";

export interface WrittenField {
  origins: Origin[];
  /** The comments on the field itself. */
  docs: Doc[];
  node: TS.Node | undefined;
  /** From a mapped type that may have left this key out. */
  isDoubtful?: boolean;
}

/** The declared members of an interface, class or object type, with the types that it extends. */
interface Body {
  /** Merged declarations may each declare a field. */
  fields: Map<string, { node: TS.PropertySignature; scope: Scope }[]>;
  indexes: { node: TS.IndexSignatureDeclaration; scope: Scope }[];
  bases: Origin[];
}

export const bodyOf = perSession((session: Session, part: Part): Body | undefined => {
  const isDeclared = part.args && part.symbol && !isArraySymbol(part.symbol);
  const declarations = isDeclared ? part.symbol!.declarations! : part.node ? [part.node] : [];
  const owners = declarations.filter(
    (it) => ts.isInterfaceDeclaration(it) || ts.isClassLike(it) || ts.isTypeLiteralNode(it),
  );
  if (!owners.length) return undefined;
  if (isDeclared) checkSymbol(session, part.symbol!);
  const body: Body = { fields: new Map(), indexes: [], bases: [] };
  for (const owner of owners) {
    const scope = part.scope ?? scopeOf(session, owner, part.args!);
    body.bases.push(...basesOf(owner).flatMap((base) => written(session, base, scope).origins()));
    for (const node of (owner.members as readonly TS.Declaration[]).flatMap(instanceMembers)) {
      if (ts.isIndexSignatureDeclaration(node)) body.indexes.push({ node, scope });
      const name = nameOf(session, node);
      const field = { node: node as TS.PropertySignature, scope };
      if (name !== undefined && !body.fields.get(name)?.push(field)) body.fields.set(name, [field]);
    }
  }
  return body;
});

function instanceMembers(member: TS.Declaration): TS.Declaration | TS.Declaration[] {
  if (ts.isPropertySignature(member)) return member;
  if (ts.isConstructorDeclaration(member))
    return member.parameters.filter((it) => ts.isParameterPropertyDeclaration(it, member));
  return ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static ? [] : [member];
}

function nameOf({ checker }: Session, member: TS.Declaration): string | undefined {
  const name = ts.getNameOfDeclaration(member);
  if (name && ts.isComputedPropertyName(name))
    return keyText(checker.getTypeAtLocation(name.expression));
  return (name as TS.Identifier | undefined)?.text;
}

export const mappedNode = ({ node }: Part): TS.MappedTypeNode | undefined =>
  node && ts.isMappedTypeNode(node) ? node : undefined;

/** The `T` whose fields a mapped type goes over, as in `keyof T` or `Pick<T, K>`. */
export const mappedSource = perSession((session: Session, part: Part): Origin | undefined =>
  sourceIn(session, part, checkedScope(session, part)),
);

function sourceIn(session: Session, part: Part, scope: Scope): Origin | undefined {
  let { constraint } = mappedNode(part)!.typeParameter;
  if (constraint && ts.isTypeReferenceNode(constraint)) {
    constraint = session
      .symbolOf(constraint.typeName)
      ?.declarations?.find(ts.isTypeParameterDeclaration)?.constraint;
  }
  if (
    !constraint ||
    !ts.isTypeOperatorNode(constraint) ||
    constraint.type.kind === ts.SyntaxKind.AnyKeyword
  )
    return undefined;
  const origins = written(session, constraint.type, scope).origins();
  return origins.length === 1 ? origins[0] : undefined;
}

export const mappedKeys = perSession((session: Session, part: Part): Origin[] =>
  written(
    session,
    mappedNode(part)!.typeParameter.constraint!,
    checkedScope(session, part),
  ).origins(),
);

export function mappedValue(session: Session, part: Part, key: WrittenType): Origin[] {
  const node = mappedNode(part)!;
  if (!node.type) return [];
  const origins = followCommented(
    session,
    node.type,
    bind(checkedScope(session, part), session.symbolOf(node.typeParameter.name)!, key),
  );
  if (!node.questionToken) return origins;
  if (node.questionToken.kind === ts.SyntaxKind.MinusToken)
    return origins.filter((it) => !isUndefinedOrigin(it));
  // A default on a key that the mapping made optional would let a patch overwrite data.
  return [...mapDocs(origins, withoutDefault), undefinedOrigin(session)];
}

const isUndefinedOrigin = (origin: Origin): boolean =>
  origin.parts.some((it) => it.type && isUndefined(it.type));

const undefinedOrigin = ({ checker }: Session): Origin =>
  originOf({ type: checker.getUndefinedType() });

/** The keys of an object type in written order, base types first. */
export function keysOf(session: Session, origin: Origin): string[] {
  return [...new Set(origin.parts.flatMap((part) => keysOfPart(session, part)))];
}

const keysOfPart = perSession((session: Session, part: Part): string[] => {
  const body = bodyOf(session, part);
  if (body) return [...body.bases.flatMap((base) => keysOf(session, base)), ...body.fields.keys()];
  const properties = part.type ? propertiesOf(part.type) : undefined;
  const byEntry = properties && keysByEntry(session, properties);
  if (byEntry) return byEntry;
  if (!mappedNode(part)) return properties?.map((it) => it.name) ?? [];
  // As written, two halves of one type each list all of its keys, which keeps their order.
  const source = sourceIn(session, part, part.scope!) ?? mappedSource(session, part);
  const listed = (): string[] =>
    mappedKeys(session, part).flatMap((it) => keyText(typeOfOrigin(it)) ?? []);
  const order = new Map((source ? keysOf(session, source) : listed()).map((key, i) => [key, i]));
  const rank = (key: string | undefined): number => order.get(key!) ?? order.size;
  if (!properties) return listed().toSorted((a, b) => rank(a) - rank(b));
  const sourceKey = (property: TS.Symbol): string | undefined => keyText(mappedKeyOf(property));
  return properties
    .toSorted((a, b) => rank(sourceKey(a)) - rank(sourceKey(b)))
    .map((it) => it.name);
});

export function fieldOf(session: Session, origin: Origin, name: string): WrittenField | undefined {
  if (origin.parts.length === 1) return fieldOfPart(session, origin.parts[0]!, name);
  const fields = origin.parts.flatMap((part) => fieldOfPart(session, part, name) ?? []);
  if (fields.length < 2) return fields[0];
  const sure = fields.filter((it) => !it.isDoubtful);
  const shown = sure.length ? sure : fields;
  const originsOf = (some: WrittenField[]): Origin[][] => some.map((it) => it.origins);
  return {
    origins:
      intersectSome(session, originsOf(sure), originsOf(fields.filter((it) => it.isDoubtful))) ??
      untraceable(constraintsInOrigins(session, originsOf(fields).flat())).origins(),
    docs: shown.flatMap((it) => it.docs),
    node: shown.at(-1)!.node,
    isDoubtful: !sure.length,
  };
}

const fieldsOf = perSession(
  (_session: Session, _part: Part) => new Map<string, WrittenField | undefined>(),
);

/** A mapped type asks its source for each field twice, so a chain of them needs the answers kept. */
function fieldOfPart(session: Session, part: Part, name: string): WrittenField | undefined {
  if (!mappedNode(part)) return findField(session, part, name);
  const fields = fieldsOf(session, part);
  if (!fields.has(name)) fields.set(name, findField(session, part, name));
  return fields.get(name);
}

function findField(session: Session, part: Part, name: string): WrittenField | undefined {
  const body = bodyOf(session, part);
  if (body) return declaredField(session, body, name);
  const property = part.type && session.checker.getPropertyOfType(part.type, name);
  if (part.type && !property) return undefined;
  const node = mappedNode(part);
  const key =
    (property && mappedKeyOf(property)) ??
    (node?.nameType ? undefined : session.checker.getStringLiteralType(name));
  if (!node || !key)
    return undeclaredField(session, property, constraintsInOrigins(session, [originOf(part)]));
  if (
    !part.type &&
    !mappedKeys(session, part).some((it) => (keyText(typeOfOrigin(it)) ?? name) === name)
  )
    return undefined;
  const source = mappedSource(session, part);
  const sourceField = source && fieldOf(session, source, keyText(key) ?? name);
  if (source && !sourceField && property) checkPicked(session, source, key, property);
  const origins = mappedValue(session, part, mappedKey(key));
  const mayUseEntry = (): boolean =>
    looksUpItsKey(node) || origins.some((it) => it.parts.some((own) => own.hiddenConstraints));
  if (property && !sourceField?.node && isMappedFromValue(property) && mayUseEntry())
    return undeclaredField(session, property, constraintsInOrigins(session, [originOf(part)]));
  return {
    origins,
    docs: sourceField?.docs.map(descriptionOnly) ?? [],
    node: sourceField?.node ?? property?.declarations?.[0],
    isDoubtful: !part.type && !possibleKeysOfPart(session, part).sure.has(name),
  };
}

/** `Pick<User, "gone">`, where the compiler reports nothing: in a package, or under `@ts-ignore`. */
function checkPicked(session: Session, source: Origin, key: TS.Type, picked: TS.Symbol): void {
  const { checker } = session;
  if (!(checker.getTypeOfSymbol(picked).flags & (ts.TypeFlags.Unknown | ts.TypeFlags.Any))) return;
  const [type, name] = [typeOfOrigin(source), keyText(key)];
  if (!type || name === undefined || source.uncertain || !(type.flags & ts.TypeFlags.Object))
    return;
  if (checker.getPropertyOfType(type, name) || checker.getIndexInfosOfType(type).length) return;
  const declaration = type.symbol?.declarations?.[0];
  session.unresolved.push({
    at: declaration && sourceOf(declaration),
    path: session.path,
    code: "type-error",
    message: `${checker.typeToString(type)} has no key ${JSON.stringify(name)} to take a type from.`,
    fix: "Correct the key.",
  });
}

function declaredField(session: Session, body: Body, name: string): WrittenField | undefined {
  const bases = body.bases.length
    ? { parts: body.bases.flatMap((it) => it.parts), docs: [] }
    : undefined;
  let field = bases && fieldOf(session, bases, name);
  for (const { node, scope } of body.fields.get(name) ?? []) {
    const origins = unlessCircular(session, node, scope);
    if (!origins) continue;
    const docs = session.docsOf(node);
    const earlier = field?.docs.map((doc) =>
      asInherited(docs[0]?.description ? withoutDescription(doc) : doc),
    );
    const wider = field?.isDoubtful
      ? untraceable(constraintsInOrigins(session, field.origins)).origins()
      : field?.origins;
    field = earlier
      ? {
          origins: withWiderTypes(session, origins, [wider!]),
          docs: [...docs, ...earlier],
          node,
        }
      : { origins, docs, node };
  }
  return field;
}

const beingFollowed = perSession((): TS.Node[] => []);

/**
 * In `Base { kind: Leaf["kind"] }`, the field of `Leaf` leads back to that of its base. A generic type's
 * field may be met again with other arguments, as in `Box<Box<T>["v"]>["v"]`.
 */
function unlessCircular(
  session: Session,
  node: TS.PropertySignature,
  scope: Scope,
): Origin[] | undefined {
  const stack = beingFollowed(session, undefined);
  if (stack.length && stack.filter((it) => it === node).length > (scope.bindings.size ? 2 : 0))
    return undefined;
  stack.push(node);
  const origins = declaredOrigins(session, node, scope);
  stack.pop();
  return origins;
}

function declaredOrigins(session: Session, node: TS.PropertySignature, scope: Scope): Origin[] {
  if (!node.type) return undeclaredField(session, session.symbolOf(node.name), []).origins;
  checkNames(session, node.type);
  const origins = followCommented(session, node.type, scope);
  return node.questionToken ? [...origins, undefinedOrigin(session)] : origins;
}

export interface WrittenIndex {
  keys: Origin[];
  values: Origin[];
}

const indexesOfPart = perSession((session: Session, part: Part): WrittenIndex[] => {
  const body = bodyOf(session, part);
  if (body) {
    const [declared] = body.indexes;
    if (!declared) return body.bases.flatMap((base) => indexOf(session, base) ?? []);
    const { node, scope } = declared;
    const keyNodes = body.indexes.flatMap((it) => it.node.parameters[0]?.type ?? []);
    for (const it of [...keyNodes, node.type]) checkNames(session, it);
    const values = withDocs(followCommented(session, node.type, scope), session.docsOf(node));
    return [{ keys: keyNodes.flatMap((it) => written(session, it, scope).origins()), values }];
  }
  if (part.type && !session.checker.getIndexInfosOfType(part.type).length) return [];
  const node = mappedNode(part);
  if (!node || node.nameType) {
    const unknown = untraceable(constraintsInOrigins(session, [originOf(part)])).origins();
    return [{ keys: unknown, values: unknown }];
  }
  const source = mappedSource(session, part);
  const keys =
    (source && indexOf(session, source)?.keys) ??
    mappedKeys(session, part).filter((it) => !keyText(typeOfOrigin(it)));
  const anyKey = mappedKey(session.checker.getStringType());
  return keys.length
    ? [
        {
          keys,
          values: mappedValue(session, part, source ? anyKey : { ...anyKey, origins: () => keys }),
        },
      ]
    : [];
});

export function indexOf(session: Session, origin: Origin): WrittenIndex | undefined {
  const found = origin.parts.flatMap((part) => indexesOfPart(session, part));
  const values = found.length
    ? intersect(
        session,
        found.map((it) => it.values),
      )
    : undefined;
  return values && { keys: found.flatMap((it) => it.keys), values };
}

/** The interfaces and classes that a type is made of, base types last. */
export function declarationsOf(session: Session, origin: Origin): TS.Symbol[] {
  return origin.parts.flatMap((part) => {
    const source = mappedNode(part) && mappedSource(session, part);
    const bases = source ? [source] : (bodyOf(session, part)?.bases ?? []);
    return [
      ...(part.args && part.symbol ? [part.symbol] : []),
      ...bases.flatMap((it) => declarationsOf(session, it)),
    ];
  });
}
