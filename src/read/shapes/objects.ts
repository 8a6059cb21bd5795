// Object types: their fields and index signatures.
import { childPath } from "../../diagnostics/problem.js";
import {
  isNever,
  joinText,
  NEVER,
  membersOf,
  unionOf,
  type Field,
  type ObjectShape,
  type Shape,
  type Unfinished,
} from "../../model/shape.js";
import { compareText } from "../../text.js";
import { withWiderTypes, withWiderParts } from "../trace/wider-types.js";
import type { Job, Place } from "./containers.js";
import { defaultOf } from "./defaults.js";
import { withAnnotations } from "../trace/annotated-fields.js";
import { lookUp } from "../trace/indexed-access.js";
import { inside, untracedOrigins } from "./arrays.js";
import { fieldOf, indexOf, keysOf, type WrittenField, type WrittenIndex } from "../trace/fields.js";
import { basesOf } from "../compiler/syntax.js";
import { propertiesOf } from "../trace/stable-order.js";
import { leavesNothing, membersToLeaveOut, noteLeftOut } from "./data-only.js";
import { checkHiddenIgnore, ignoreTagOf } from "./ignored.js";
import { LEAVE_OUT } from "./scalars.js";
import type { Session } from "../session.js";
import { isRefused, readShape, refuse, REFUSED } from "./shapes.js";
import { constraintsInOrigins } from "../trace/hidden-constraints.js";
import { hasSymbolKey } from "../compiler/internals.js";
import { isLib, sourceOf, ts, type TS } from "../compiler/ts.js";
import { alternativesOf, isNullish, isUndefined, objectFlagsOf } from "../compiler/questions.js";
import { undeclaredField } from "../trace/inferred.js";

export function objectOf(session: Session, job: Job): Omit<ObjectShape, "at"> {
  checkBases(session, job.type);
  const order = new Map(keysOf(session, job.origin).map((key, i) => [key, i]));
  const rank = (property: TS.Symbol): number => order.get(property.name) ?? order.size;
  const isWritten = job.type.getProperties().every((it) => order.has(it.name));
  const properties = (isWritten ? job.type.getProperties() : propertiesOf(job.type)).toSorted(
    (a, b) => rank(a) - rank(b),
  );

  const signature = session.checker.getIndexInfosOfType(job.type).length
    ? indexOf(session, job.origin)
    : undefined;
  const fields: Field[] = [];
  const ignored: string[] = [];
  for (const property of properties) {
    const { name } = property;
    const path = (session.path = childPath(job.place.path, name));
    const written = withAnnotations(
      session,
      property,
      fieldOf(session, job.origin, name) ??
        undeclaredField(session, property, constraintsInOrigins(session, [job.origin])),
    );
    const node = written.node && !isLib(written.node) ? written.node : job.place.node;
    const type = session.checker.getTypeOfSymbol(property);
    const place = { path, node, parent: job, rules: job.place.rules };
    const isOptional = !!(property.flags & ts.SymbolFlags.Optional);
    const isLeftOut =
      isOptional &&
      place.rules.dataOnly &&
      !ignoreTagOf(written) &&
      (hasSymbolKey(property) || leavesNothing(type, membersToLeaveOut(session, type, place)));
    if (isLeftOut) {
      noteLeftOut(session, place);
      // An index signature would take an ignored key.
      if (!signature) ignored.push(name);
      else
        fields.push({
          key: name,
          shape: { ...NEVER, hasLeftOut: true },
          optional: true,
          at: sourceOf(node),
        });
      continue;
    }
    if (hasSymbolKey(property) && !ignoreTagOf(written)) {
      session.report({
        at: sourceOf(node),
        path: job.place.path,
        code: "unsupported-type",
        message: "A symbol is a key here, which JSON cannot hold.",
        fix: LEAVE_OUT,
      });
      continue;
    }
    let { origins } = written;
    if (job.origin.widerTypes || signature) {
      const key = session.checker.getStringLiteralType(name);
      const isCovered = session.checker
        .getIndexInfosOfType(job.type)
        .some((it) => session.checker.isTypeAssignableTo(key, it.keyType));
      const inherited = withWiderParts(session, origins, job.origin, (wider) =>
        lookUp(session, wider, key),
      );
      origins = withWiderTypes(session, inherited, [isCovered ? signature?.values : undefined]);
    }
    const field = readField(
      session,
      name,
      type,
      isOptional,
      { origins, docs: written.docs, node: written.node },
      place,
    );
    if (field) fields.push(field);
    else ignored.push(name);
  }

  const index = readIndex(session, job, signature);
  if (index && ignored.length) {
    const refusal = {
      refused: `has an index signature, which would take the ignored key ${JSON.stringify(ignored[0])}`,
      fix: "Remove @ignore.",
    };
    refuse(session, job.type, refusal, job.place);
  }
  return {
    kind: "object",
    fields,
    ignored,
    open: job.open,
    constraints: job.constraints,
    ...(index && { index }),
  };
}

/** `undefined` for a field that is ignored. */
export function readField(
  session: Session,
  key: string,
  type: TS.Type,
  hasQuestionMark: boolean,
  written: WrittenField,
  place: Place,
): Field | undefined {
  const keepsKey = !hasQuestionMark && alternativesOf(type).some(isUndefined);
  const optional = hasQuestionMark || keepsKey;
  const ignore = ignoreTagOf(written);
  if (!ignore) checkHiddenIgnore(session, key, hasQuestionMark, written);
  if (ignore && hasQuestionMark) return undefined;
  if (ignore) {
    const message = "@ignore cannot apply to a required field: the parsed value would lack it.";
    session.reject(ignore, {
      at: ignore.ignore!.at,
      code: "tag",
      message,
      fix: "Add a ? to the field, or leave it out with Omit.",
    });
  }

  const { path, node, parent, rules } = place;
  const inField = { path, node, parent, rules, absentIsUndefined: true };
  const { shape, docs } = readShape(session, type, written.origins, inField, written.docs);
  const field: Unfinished<Field> = { key, shape, optional, keepsKey, at: sourceOf(place.node) };
  if (isNever(shape) && !optional) {
    session.report({
      at: field.at,
      code: "empty-type",
      message: "This required field is never, so no value fits the type.",
      fix: "Correct its type, or add a ? to it.",
    });
    field.shape = REFUSED;
  }
  const withDefault = docs.find((doc) => doc.default);
  if (withDefault && optional) field.default = defaultOf(session, withDefault, field.shape, type);
  else if (
    withDefault &&
    written.docs.includes(withDefault) &&
    !isOptionalAsWritten(written.node)
  ) {
    const message = "@default cannot apply to a required field: it is never absent.";
    session.reject(withDefault, {
      at: withDefault.default!.at,
      code: "default",
      message,
      fix: "Add a ? to the field, or remove the tag.",
    });
    const note = `Default: ${withDefault.default!.argument}`;
    if (!withDefault.inherited && !isRefused(shape))
      field.shape = { ...field.shape, description: joinText(shape.description, note) };
  }
  return field;
}

function isOptionalAsWritten(node: TS.Node | undefined): boolean {
  return !!(node as TS.PropertySignature | undefined)?.questionToken;
}

/** The checker drops a base type that is no object type, and says so only in a full check. */
function checkBases(session: Session, type: TS.Type): void {
  if (!(objectFlagsOf(type) & ts.ObjectFlags.ClassOrInterface)) return;
  const written = type.symbol.declarations!.flatMap(basesOf);
  const bases = written.length ? session.checker.getBaseTypes(type as TS.InterfaceType) : [];
  if (bases.length >= written.length && !bases.some((it) => it.flags & ts.TypeFlags.Any)) return;
  session.unresolved.push({
    at: sourceOf(written[0]!),
    path: session.path,
    code: "type-error",
    message: `${type.symbol.name} extends something that is not an object type, so its fields are unknown.`,
    fix: "Extend only interfaces and object types; use & to combine a union with other fields.",
  });
}

/** As for a `?` key, unless `null` is a value, or the keys are counted. */
function nullMeansAbsent(value: TS.Type, { constraints }: Job): boolean {
  const members = alternativesOf(value);
  return (
    !constraints.length &&
    !members.some((it) => it.flags & ts.TypeFlags.Null) &&
    !members.every(isNullish)
  );
}

function readIndex(
  session: Session,
  job: Job,
  written: WrittenIndex | undefined,
): { key: Shape; value: Shape } | undefined {
  const infos = session.checker.getIndexInfosOfType(job.type);
  const [first] = infos;
  if (!first) return undefined;
  // A string signature covers the keys of all the others.
  const widest = infos.filter(
    (it) => it.keyType.flags & (ts.TypeFlags.String | ts.TypeFlags.ESSymbol),
  );
  const kept = widest.some((it) => it.keyType.flags & ts.TypeFlags.String) ? widest : infos;
  const keys = kept.flatMap(({ keyType }) =>
    membersOf(
      readShape(session, keyType, written?.keys ?? [], { ...inside(job, "[key]"), isKey: true })
        .shape,
    ),
  );
  if (
    infos.some((it) => it.type !== first.type) ||
    (keys.length > 1 && keys.some((it) => it.kind === "number"))
  ) {
    refuse(
      session,
      job.type,
      { refused: "has index signatures that differ", fix: "Keep one index signature." },
      job.place,
    );
  } else if (keys.some((it) => it.kind === "number" && it.constraints.length)) {
    refuse(
      session,
      job.type,
      {
        refused: "has constraints on numeric keys, which JSON Schema cannot state",
        fix: "Use a Map.",
      },
      job.place,
    );
  }
  const value = readShape(
    session,
    first.type,
    withWiderParts(
      session,
      written?.values ?? untracedOrigins(session, job),
      job.origin,
      (wider) => indexOf(session, wider)?.values,
    ),
    { ...inside(job, "[*]"), absentIsUndefined: !nullMeansAbsent(first.type, job) },
  ).shape;
  if ((isNever(value) && !value.hasLeftOut) || keys.some((it) => it.kind === "enum"))
    return undefined;
  const sorted =
    kept.length > 1
      ? keys.toSorted((a, b) => compareText(JSON.stringify(a), JSON.stringify(b)))
      : keys;
  return {
    key: unionOf(
      sorted.map((it) =>
        it.kind === "number" ? { ...it, kind: "string", into: "numeric-key" } : it,
      ),
    ),
    value,
  };
}
