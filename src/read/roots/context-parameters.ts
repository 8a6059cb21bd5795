// Finds the parameters of a tool that its caller is meant to fill. If the model were asked for
// `ctx.userId`, it would choose the user.
import { childPath } from "../../diagnostics/problem.js";
import { commentsOf } from "../comments/text.js";
import type { Session } from "../session.js";
import { sourceOf, ts, type TS } from "../compiler/ts.js";
import { alternativesOf, constituentsOf, isUndefined, PRIMITIVE } from "../compiler/questions.js";

/** `ctx`, `_context`, `runContext`, `request_ctx` and the like. */
const CONTEXT_NAME = /(?:(?:^|[_$])(?:ctx|context)|Ctx|Context|CTX|CONTEXT)[_$\d]*$/;

/** Reports each such parameter, and says whether there was one. */
export function refuseContext(
  session: Session,
  symbol: TS.Symbol,
  signature: TS.Signature,
  tool: string,
): boolean {
  const implementation = implementationOf(symbol)?.parameters.filter(
    (it) => it.name.getText() !== "this",
  );
  const contexts = signature.parameters.filter((it, i) =>
    isContext(session, it, implementation?.[i]),
  );
  const self = signature.thisParameter;
  if (self && !isUnused(session.checker.getTypeOfSymbol(self))) contexts.unshift(self);

  for (const it of contexts) {
    // Until packages are loaded, a string type from one looks like `any`.
    session.needsFullLoad = true;
    const node = it.valueDeclaration as TS.ParameterDeclaration;
    const wrap = "Tag a function without it, which supplies it and calls this one.";
    session.report({
      at: sourceOf(node),
      path: ts.isIdentifier(node.name) ? childPath(tool, node.name.text) : tool,
      code: "signature",
      message:
        "This parameter is the caller's context, which the model must not choose and dispatch cannot supply.",
      fix:
        it === self ? wrap : `${wrap} If the model is meant to fill it in, give it another name.`,
    });
  }
  return contexts.length > 0;
}

/** The function with the body, whose names may differ from those in its declared type. */
function implementationOf(symbol: TS.Symbol): TS.SignatureDeclaration | undefined {
  const node = symbol.declarations?.findLast(
    (it) => ts.isFunctionDeclaration(it) || ts.isVariableDeclaration(it),
  );
  let value: TS.Node | undefined = node && ts.isVariableDeclaration(node) ? node.initializer : node;
  while (
    value &&
    (ts.isParenthesizedExpression(value) ||
      ts.isAssertionExpression(value) ||
      ts.isSatisfiesExpression(value))
  )
    value = value.expression;
  return value && ts.isFunctionLike(value) ? value : undefined;
}

function isContext(
  session: Session,
  parameter: TS.Symbol,
  implemented: TS.ParameterDeclaration | undefined,
): boolean {
  const declared = parameter.valueDeclaration as TS.ParameterDeclaration;
  if (session.docsOf(declared).some((doc) => doc.ignore)) return false;
  const nodes = implemented ? [declared, implemented] : [declared];
  const isTagged = nodes
    .flatMap(commentsOf)
    .some((it) => it.kind === "doc" && /(?:^|\s)@context\b/.test(it.body));
  return (
    isTagged ||
    (nodes.some((node) => CONTEXT_NAME.test(nameOf(node))) &&
      alternativesOf(session.checker.getTypeOfSymbol(parameter)).some((it) =>
        mayBeObject(session, it),
      ))
  );
}

/** One that is destructured, or has a name as short as `c`, goes by the name of its type. */
function nameOf({ name, type }: TS.ParameterDeclaration): string {
  if (ts.isIdentifier(name) && name.text.length > 2) return name.text;
  return type && ts.isTypeReferenceNode(type) ? type.typeName.getText() : "";
}

/** Text or a list under such a name is material for the tool to work on. */
function mayBeObject({ checker }: Session, type: TS.Type): boolean {
  return !constituentsOf(type).some(
    (it) => it.flags & PRIMITIVE || checker.isArrayType(it) || checker.isTupleType(it),
  );
}

/** `this: void` says that the function uses no `this`. */
function isUnused(type: TS.Type): boolean {
  return !!(type.flags & ts.TypeFlags.Unknown) || alternativesOf(type).every(isUndefined);
}
