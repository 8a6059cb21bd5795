// Reads a constant tagged `@codec`.
import type { ProblemCode } from "../../diagnostics/problem.js";
import { isErrorType } from "../compiler/internals.js";
import { alternativesOf, isUndefined, objectFlagsOf } from "../compiler/questions.js";
import { sourceOf, ts, type TS } from "../compiler/ts.js";
import type { Loader } from "../project/loader.js";
import type { Session } from "../session.js";
import { codecsOf, includesAll } from "../shapes/codecs.js";
import { checkNames } from "../trace/check-names.js";
import { exportOf, exportPathOf } from "./exports.js";
import { originsOf } from "./tools.js";

const { TypeFlags } = ts;

const SIGNATURES = "{ decode: (wire: Wire): Value => …, encode: (value: Value): Wire => … }";

interface Fault {
  code: ProblemCode;
  message: string;
  fix: string;
}

export function addCodec(session: Session, loader: Loader, statement: TS.VariableStatement): void {
  const [node, ...others] = statement.declarationList.declarations;
  if (!node) return;
  const name = (session.path = node.name.getText());
  const refuse = (fault: Fault): void => session.report({ ...fault, at: sourceOf(node) });
  session.docsOf(statement);
  if (others.length || !ts.isIdentifier(node.name))
    return refuse({
      code: "tag",
      message: "@codec needs a statement that declares one name.",
      fix: "Give the codec a const of its own.",
    });
  const symbol = session.symbolDeclaredBy(node as TS.Node as TS.DeclarationStatement);
  const path = exportPathOf(session, node, symbol);
  if (!path)
    return refuse({
      code: "not-exported",
      message: `${name} is not exported, so generated code cannot import it.`,
      fix: "Export it.",
    });

  const type = session.checker.getTypeOfSymbol(symbol);
  const decode = signatureOf(session, type, "decode");
  const encode = signatureOf(session, type, "encode");
  if ("fix" in decode) return refuse(decode);
  if ("fix" in encode) return refuse(encode);
  const parameter = decode.parameters[0]!.valueDeclaration as TS.ParameterDeclaration;
  const origins = originsOf(session, parameter.type, undefined);
  const written = (decode.declaration as TS.SignatureDeclaration | undefined)?.type;
  const encoded = (encode.parameters[0]!.valueDeclaration as TS.ParameterDeclaration).type;
  for (const it of [written, encoded]) if (it) checkNames(session, it);
  const [wire, value] = [decode.getTypeParameterAtPosition(0), decode.getReturnType()];
  const fault =
    wireFault(wire, parameter) ??
    valueFault(session, value, written) ??
    mirrorFault(session, decode, encode);
  // A name that is not resolved has been reported, and explains the rest.
  if (fault)
    return session.foundCause && [wire, value].some(isErrorType) ? undefined : refuse(fault);

  const decoded = alternativesOf(value);
  const twin = codecsOf(session).find(
    (it) => it.decoded.length === decoded.length && includesAll(it.decoded, decoded),
  );
  if (twin)
    return session.report({
      at: sourceOf(node),
      code: "tag",
      message: `${twin.codec.name} and ${name} are both codecs for ${session.checker.typeToString(value)}.`,
      fix: "Keep one, or give one of them a branded type of its own.",
      related: [{ at: sourceOf(twin.node), note: "the other" }],
    });
  codecsOf(session).push({
    codec: { name, export: exportOf(loader, node, path) },
    node,
    decoded,
    wire: { type: wire, origins, docs: session.docsOf(parameter), node: parameter },
  });
}

function signatureOf({ checker }: Session, codec: TS.Type, key: string): TS.Signature | Fault {
  const property = codec.getProperty(key);
  const [signature, ...overloads] = property
    ? checker.getTypeOfSymbol(property).getCallSignatures()
    : [];
  const fault = (what: string, code: ProblemCode = "signature"): Fault => ({
    code,
    message: `A codec's ${key} ${what}.`,
    fix: `Write the codec as ${SIGNATURES}.`,
  });
  if (!signature) return fault("must be a function");
  if (overloads.length) return fault("cannot be overloaded");
  if (signature.typeParameters) return fault("cannot be generic", "generic");
  const [first, ...rest] = signature.parameters.map(
    (it) => it.valueDeclaration as TS.ParameterDeclaration | undefined,
  );
  if (!first || first.dotDotDotToken || rest.some((it) => !it || !checker.isOptionalParameter(it)))
    return fault("must take one parameter");
  const isAsync = alternativesOf(signature.getReturnType()).some(
    (it) => !(it.flags & TypeFlags.Any) && checker.getAwaitedType(it) !== it,
  );
  return isAsync ? fault("cannot be async: parsers do not wait") : signature;
}

function wireFault(wire: TS.Type, parameter: TS.ParameterDeclaration): Fault | undefined {
  const isUntyped = !parameter.type && wire.flags & TypeFlags.Any;
  if (!isUntyped && !(wire.flags & TypeFlags.Never) && !alternativesOf(wire).some(isUndefined))
    return undefined;
  return {
    code: "signature",
    message:
      "The parameter of decode is what travels as JSON, so it needs a type without undefined.",
    fix: "Give it a type such as string. For a value that may be absent, put a ? on the field.",
  };
}

function valueFault(
  { checker }: Session,
  value: TS.Type,
  written: TS.TypeNode | undefined,
): Fault | undefined {
  const members = alternativesOf(value);
  const fault = (why: string, fix: string): Fault => ({
    code: "signature",
    message: `decode returns ${checker.typeToString(value)}, ${why}.`,
    fix,
  });
  const NAME_IT = "Give decode a return type: the one that your fields have, by its name.";
  if (value.flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Never))
    return fault("which a codec cannot stand for", NAME_IT);
  if (members.some(isUndefined))
    return fault("but undefined is the lack of a value", "Throw for what cannot be decoded.");
  const isUnnamed = (it: TS.Type): boolean =>
    !!(objectFlagsOf(it) & ts.ObjectFlags.Anonymous) && !it.aliasSymbol;
  if (!value.aliasSymbol && members.some(isUnnamed))
    return fault("an object type that no field can name", NAME_IT);
  const PLAIN = TypeFlags.String | TypeFlags.Number | TypeFlags.BooleanLiteral | TypeFlags.Null;
  const isAlias = written && ts.isTypeReferenceNode(written) && !value.isUnion();
  return isAlias && value.flags & PLAIN
    ? fault(
        `as ${written.getText()} is only another name for that, so the codec would apply to every one`,
        `Brand the type: ${checker.typeToString(value)} & { readonly __brand: "${written.getText()}" }.`,
      )
    : undefined;
}

function mirrorFault(
  { checker }: Session,
  decode: TS.Signature,
  encode: TS.Signature,
): Fault | undefined {
  const [wire, value] = [decode.getTypeParameterAtPosition(0), decode.getReturnType()];
  const isMirror =
    checker.isTypeAssignableTo(value, encode.getTypeParameterAtPosition(0)) &&
    checker.isTypeAssignableTo(encode.getReturnType(), wire);
  if (isMirror) return undefined;
  return {
    code: "signature",
    message: "encode must take what decode returns, and return what decode takes.",
    fix: `Write it as encode: (value: ${checker.typeToString(value)}): ${checker.typeToString(wire)} => ….`,
  };
}
