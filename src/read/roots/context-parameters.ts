// Finds the parameters of a tool that its caller is meant to fill. If the model were asked for
// `ctx.userId`, it would choose the user.
import { childPath } from "../../diagnostics/problem.js";
import { commentsOf } from "../comments/text.js";
import type { Session } from "../session.js";
import { sourceOf, ts, type TS } from "../compiler/ts.js";
import { alternativesOf, constituentsOf, isUndefined, PRIMITIVE } from "../compiler/questions.js";

/** `ctx`, `_context`, `runContext`, `request_ctx` and the like. */
const CONTEXT_NAME = /(?:(?:^|[_$])(?:ctx|context)|Ctx|Context|CTX|CONTEXT)[_$\d]*$/;

/** The parameter that takes the caller's context: `this`, or one tagged `@context`. `false` after a problem. */
export function contextOf(
  session: Session,
  symbol: TS.Symbol,
  signature: TS.Signature,
  tool: string,
): TS.Symbol | undefined | false {
  const implementation = implementationOf(symbol)?.parameters.filter(
    (it) => it.name.getText() !== "this",
  );
  const nodesOf = (i: number): TS.ParameterDeclaration[] =>
    [signature.parameters[i]!.valueDeclaration, implementation?.[i]].filter(
      Boolean,
    ) as TS.ParameterDeclaration[];
  const contexts = signature.parameters.filter((_, i) => nodesOf(i).some(isTagged));
  const untagged = signature.parameters.filter(
    (it, i) => !contexts.includes(it) && looksLikeContext(session, it, nodesOf(i)),
  );
  const self = signature.thisParameter;
  if (self && !isUnused(session.checker.getTypeOfSymbol(self))) contexts.unshift(self);
  // Until packages are loaded, a string type from one looks like `any`.
  if (contexts.length + untagged.length) session.needsFullLoad = true;

  const refuse = (parameter: TS.Symbol, message: string, fix: string): void => {
    const node = parameter.valueDeclaration as TS.ParameterDeclaration;
    const path = ts.isIdentifier(node.name) ? childPath(tool, node.name.text) : tool;
    session.report({ at: sourceOf(node), path, code: "signature", message, fix });
  };
  for (const it of untagged) {
    refuse(
      it,
      "This parameter looks like the caller's context, which the model must not choose.",
      "Tag it /** @context */, and supply it with tools.with(…). If the model is meant to fill it in, give it another name.",
    );
  }
  for (const it of contexts.slice(1))
    refuse(it, "A tool takes one context.", "Put all that it needs in one object.");
  return untagged.length || contexts.length > 1 ? false : contexts[0];
}

function isTagged(node: TS.Node): boolean {
  return commentsOf(node).some((it) => it.kind === "doc" && /(?:^|\s)@context\b/.test(it.body));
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

function looksLikeContext(
  session: Session,
  parameter: TS.Symbol,
  nodes: TS.ParameterDeclaration[],
): boolean {
  return (
    !session.docsOf(nodes[0]!).some((doc) => doc.ignore) &&
    nodes.some((node) => CONTEXT_NAME.test(nameOf(node))) &&
    alternativesOf(session.checker.getTypeOfSymbol(parameter)).some((it) =>
      mayBeObject(session, it),
    )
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
