// Reads a function tagged `@tool`.
import { parseJson } from "../../../templates/runtime/core/json.js";
import { childPath, type ProblemCode } from "../../diagnostics/problem.js";
import {
  joinText,
  membersOf,
  NEVER,
  type DeclaredTool,
  type Field,
  type Ref,
  type Shape,
} from "../../model/shape.js";
import { fillContainers, USUAL_RULES } from "../shapes/containers.js";
import { contextOf } from "./context-parameters.js";
import type { Doc } from "../comments/docs.js";
import { exportOf, exportPathOf } from "./exports.js";
import { awaited, writtenWithComment } from "../trace/follow.js";
import { checkEncoding, checkNames } from "../trace/check-names.js";
import { readField } from "../shapes/objects.js";
import { NO_SCOPE, untraceable, type Origin } from "../trace/origin.js";
import { targetsOf, wireNameOf } from "./outputs.js";
import type { Loader } from "../project/loader.js";
import type { Session } from "../session.js";
import { readShape } from "../shapes/shapes.js";
import { constraintsInNode } from "../trace/hidden-constraints.js";
import type { Tagged } from "./find-tagged.js";
import { sourceOf, ts, type TS } from "../compiler/ts.js";
import { alternativesOf, isUndefined } from "../compiler/questions.js";

const PARAM_TAG =
  /^@param +(?:\{[^}]*\} +)?(?:\[([^\]=]+)(?:=.*?)?\](?!\S)|(\S+)) *(?:- )?(.*)\n?/gm;

export function readTool(
  session: Session,
  loader: Loader,
  { node: statement }: Tagged,
): DeclaredTool | undefined {
  const node = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations[0]!
    : (statement as TS.FunctionDeclaration);
  const at = sourceOf(node);
  const symbol = session.symbolDeclaredBy(node as TS.FunctionDeclaration);
  const path = exportPathOf(session, node, symbol);
  const name = (session.path =
    path && path.at(-1) !== "default" ? path.at(-1)! : (node.name?.getText() ?? "default"));
  const [doc] = session.docsOf(statement) as [Doc];
  checkEncoding(session, statement);
  const refuse = (code: ProblemCode, message: string, fix: string): undefined =>
    void session.report({ at, code, message, fix });

  const [signature, ...overloads] = session.checker.getTypeOfSymbol(symbol).getCallSignatures();
  if (!path)
    return refuse(
      "not-exported",
      `${name} is not exported, so generated code cannot import it.`,
      "Export it.",
    );
  if (!signature?.declaration)
    return refuse("signature", `${name} is not a function.`, "Put @tool on a function.");
  if (overloads.length || signature.typeParameters) {
    return refuse(
      overloads.length ? "signature" : "generic",
      `${name} is ${overloads.length ? "overloaded" : "generic"}, so it has no single schema.`,
      "Tag a function that calls it with fixed types.",
    );
  }
  const context = contextOf(session, symbol, signature, name);
  if (context === false) return undefined;
  const asked = signature.parameters.filter((it) => it !== context);

  const notes = new Map(
    [...(doc.description ?? "").matchAll(PARAM_TAG)].map((it) => [it[1] ?? it[2]!, it[3]!]),
  );
  // A note on a field further in has no place of its own, so it stays in the description.
  const description =
    doc.description
      ?.replace(PARAM_TAG, (line, a?: string, b?: string) => (/\..*\./.test(a ?? b!) ? line : ""))
      .trim() || undefined;
  for (const tag of [...doc.constraints, doc.default, doc.ignore, doc.open, doc.depth]) {
    const fix =
      "Put it in a doc comment directly before the parameter: f(/** @minimum 1 */ count: number).";
    if (tag)
      session.report({
        at: tag.at,
        code: "tag",
        message: "This tag cannot apply to a function.",
        fix,
      });
  }
  const fields = asked.map((it) => readParameter(session, it, name, notes));
  const result = readResult(session, signature, name);
  if (!fillContainers(session)) return undefined;

  const [only] = fields;
  const isWhole =
    fields.length === 1 &&
    !only?.default &&
    only?.shape.kind === "ref" &&
    only.shape.to.kind === "object" &&
    !only.shape.to.index;
  if (!isWhole)
    for (const it of asked)
      checkNamed(session, it.valueDeclaration as TS.ParameterDeclaration, name);
  const named: Ref = {
    kind: "ref",
    to: { kind: "object", fields: fields.filter((it) => it !== undefined), constraints: [], at },
  };
  return {
    name,
    wireName: wireNameOf(session, doc.tool, name, at, "tool"),
    description,
    shape: isWhole ? withNotes(only.shape as Ref, notes) : named,
    parameters: signature.parameters.map((it) =>
      it === context ? "context" : isWhole ? "arguments" : fields[asked.indexOf(it)],
    ),
    context:
      context &&
      (context === signature.thisParameter
        ? "this"
        : isOptional(context.valueDeclaration as TS.ParameterDeclaration)
          ? "optional"
          : "required"),
    result,
    at,
    export: exportOf(loader, node, path),
    targets: targetsOf(session, [doc]),
  };
}

/** `@param options.city` describes a field of the one object parameter. */
function withNotes(ref: Ref, notes: Map<string, string>): Ref {
  const byKey = new Map(
    [...notes].map(([path, note]) => [path.slice(path.indexOf(".") + 1), note]),
  );
  if (ref.to.kind !== "object" || !ref.to.fields.some((it) => byKey.has(it.key))) return ref;
  const fields = ref.to.fields.map((it) => ({
    ...it,
    shape: described(it.shape, byKey.get(it.key)),
  }));
  return { ...ref, to: { ...ref.to, fields } };
}

function described(shape: Shape, note: string | undefined): Shape {
  return note ? { ...shape, description: joinText(note, shape.description) } : shape;
}

export function originsOf(
  session: Session,
  annotation: TS.TypeNode | undefined,
  inferredFrom: TS.Node | undefined,
): Origin[] {
  if (!annotation) {
    return untraceable(inferredFrom ? constraintsInNode(session, inferredFrom) : []).origins();
  }
  checkNames(session, annotation);
  return writtenWithComment(session, annotation, {
    ...NO_SCOPE,
    otherParameters: untraceable([]),
  }).origins();
}

/** `undefined` for one that is ignored. */
function readParameter(
  session: Session,
  symbol: TS.Symbol,
  tool: string,
  notes: Map<string, string>,
): Field | undefined {
  const node = symbol.valueDeclaration as TS.ParameterDeclaration;
  const key = ts.isIdentifier(node.name) ? node.name.text : "arguments";
  const path = (session.path = childPath(tool, key));
  const type = session.checker.getTypeOfSymbol(symbol);
  if (!node.type && type.flags & ts.TypeFlags.Any)
    session.report({
      at: sourceOf(node),
      code: "signature",
      message: "This parameter has no type.",
      fix: "Give it one.",
    });
  const written = {
    origins: originsOf(session, node.type, node.initializer),
    docs: session.docsOf(node),
    node,
  };
  const field = readField(session, key, type, isOptional(node), written, {
    path,
    node,
    parent: undefined,
    rules: USUAL_RULES,
  });
  if (!field) return undefined;
  // The function applies its own default; this only tells the model what it is.
  const isLiteral =
    node.initializer && !field.default && parseJson(node.initializer.getText()) !== undefined;
  const note = joinText(
    notes.get(key),
    isLiteral ? `Default: ${node.initializer.getText()}` : undefined,
  );
  return { ...field, shape: described(field.shape, note) };
}

function isOptional(node: TS.ParameterDeclaration): boolean {
  return !!(node.questionToken ?? node.initializer ?? node.dotDotDotToken);
}

function checkNamed(session: Session, node: TS.ParameterDeclaration, path: string): void {
  const fix = "Give the function one object parameter, or plain named ones.";
  if (node.dotDotDotToken)
    session.report({
      at: sourceOf(node),
      path,
      code: "signature",
      message: "A tool cannot have a rest parameter.",
      fix,
    });
  else if (!ts.isIdentifier(node.name))
    session.report({
      at: sourceOf(node),
      path,
      code: "signature",
      message: "This parameter has no name to show the model.",
      fix,
    });
}

/** `never` for a function that returns nothing, and `undefined` for one that may return anything. */
function readResult(session: Session, signature: TS.Signature, tool: string): Shape | undefined {
  const node = signature.declaration as TS.FunctionDeclaration;
  const returned = signature.getReturnType();
  const type = session.checker.getAwaitedType(returned) ?? returned;
  session.path = `${tool}()`;
  const origins = awaited(originsOf(session, node.type, undefined));
  if (alternativesOf(type).every(isUndefined)) return NEVER;
  const { shape } = readShape(session, type, origins, {
    path: `${tool}()`,
    node: node.type ?? node,
    parent: undefined,
    rules: USUAL_RULES,
  });
  const isJson = membersOf(shape).some(
    (it) => it.kind === "any" && it.accepts === "anything" && !it.codec,
  );
  return isJson ? undefined : shape;
}
