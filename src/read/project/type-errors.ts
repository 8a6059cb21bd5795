// After a type error the checker carries on with a guess: `Pick<User, "gone">` gets a field of type
// `unknown`. So the compiler checks the syntax that was read, and no other.
import type { Problem } from "../../diagnostics/problem.js";
import type { Session } from "../session.js";
import { diagnosticsOfNodes } from "../compiler/internals.js";
import { isForeign, nodeAt, sourceAt, ts, type TS } from "../compiler/ts.js";

/**
 * `asConfigured` gives the program with the project's own strictness, if reading is stricter.
 * What is an error only when null is checked is no error of that project.
 */
export function typeErrors(
  { program, read }: Session,
  asConfigured: () => TS.Program | undefined,
): Problem[] {
  const errors = errorsIn(program, read);
  const lenient = errors.length ? asConfigured() : undefined;
  const confirmed = lenient && errorsIn(lenient, read);
  return errors
    .filter(
      (it) => confirmed?.some((own) => own.file === it.file && own.start === it.start) ?? true,
    )
    .map((it) => ({
      at: sourceAt(it.file!, it.start!),
      code: "type-error",
      message: `The compiler cannot work out this type: ${ts.flattenDiagnosticMessageText(it.messageText, "\n").split("\n")[0]}`,
      fix: "Correct the type error; tsc reports it too.",
    }));
}

function errorsIn(program: TS.Program, read: Set<TS.Node>): TS.Diagnostic[] {
  const byFile = new Map<TS.SourceFile, TS.Node[]>();
  for (const node of read) {
    const file = node.getSourceFile();
    if (isForeign(file) || ts.findAncestor(node.parent, (it) => read.has(it))) continue;
    // A heritage clause or an expression is checked only as a part of its declaration.
    const checked = ts.isExpression(node) ? ts.findAncestor(node, isChecked)! : node;
    if (!byFile.get(file)?.push(checked)) byFile.set(file, [checked]);
  }
  return [...byFile].flatMap(([file, nodes]) =>
    diagnosticsOfNodes(program, file, nodes).filter(
      (it) => it.category === ts.DiagnosticCategory.Error && wasRead(nodeAt(file, it.start!), read),
    ),
  );
}

const isChecked = (node: TS.Node): boolean =>
  ts.isVariableDeclaration(node) || ts.isSourceFile(node.parent);

/** A field that `Omit` leaves out was not read, and neither is the code in a function or a decorator. */
function wasRead(start: TS.Node, read: Set<TS.Node>): boolean {
  for (let node = start; node.parent; node = node.parent) {
    if (read.has(node)) return true;
    const { parent } = node;
    if (ts.isDecorator(node) || (parent as TS.FunctionDeclaration).body === node) return false;
    if (ts.isTypeElement(parent) || ts.isClassElement(parent) || ts.isParameter(parent)) {
      const { name, type } = parent as TS.PropertySignature;
      return node === name && !!type && read.has(type);
    }
  }
  return false;
}
