// Finds tags in and before a declaration that stand where nothing reads them.
import {
  commentsIn,
  commentsOf,
  leadingComments,
  mayHaveComments,
  type Comment,
} from "../comments/text.js";
import { isFileHeader } from "../comments/private.js";
import type { Session } from "../session.js";
import { splitTags } from "../comments/vocabulary.js";
import { findNode, isForeign, sourceAt, ts, type TS } from "../compiler/ts.js";

export function checkTagPlacement(session: Session, declaration: TS.Node): void {
  checkEarlierComments(session, declaration);
  const file = declaration.getSourceFile();
  const start = declaration.getStart(file);
  const end = (declaration as Partial<TS.FunctionDeclaration>).body?.pos ?? declaration.end;
  let text = file.text.slice(start, end);
  if (!text.includes("@")) return;

  const claimed = new Set<number>();
  findNode(declaration, (node) => {
    // Blanked, so that what looks like a comment in a string is not taken for one.
    if (
      (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) &&
      node.end <= end &&
      node.text.includes("/")
    ) {
      const from = node.getStart(file) - start;
      text =
        text.slice(0, from) + " ".repeat(node.end - start - from) + text.slice(node.end - start);
    }
    if (isRead(node) && mayHaveComments(node))
      for (const comment of commentsOf(node)) claimed.add(comment.offset);
    return false;
  });
  for (const comment of commentsIn(text, 0, text.length)) {
    const offset = start + comment.offset;
    if (!claimed.has(offset)) reportTags(session, file, { ...comment, offset });
  }
}

/** A blank line separates all but the last doc comment from the declaration. */
function checkEarlierComments(session: Session, declaration: TS.Node): void {
  if (!mayHaveComments(declaration)) return;
  const leading = leadingComments(declaration);
  if (leading.length < 2) return;
  const attached = new Set(commentsOf(declaration).map((it) => it.offset));
  for (const comment of leading) {
    if (!attached.has(comment.offset) && !isFileHeader(comment, declaration))
      reportTags(session, declaration.getSourceFile(), comment);
  }
}

function reportTags(session: Session, file: TS.SourceFile, comment: Comment): void {
  const tags = comment.kind === "doc" ? splitTags(comment.body).tags : [];
  const problems = tags.map((tag) => ({
    at: sourceAt(file, comment.offset + tag.index),
    message: `@${tag.name} cannot apply here.`,
  }));
  const fix = "Put it in the one comment directly before the field or the type that it is about.";
  if (isForeign(file)) session.skipped.push(...problems);
  else if (problems[0]) session.report({ ...problems[0], code: "tag", fix });
}

function isRead(node: TS.Node): boolean {
  const { parent } = node;
  if (
    ts.isTypeElement(node) ||
    ts.isClassElement(node) ||
    ts.isObjectLiteralElement(node) ||
    ts.isEnumMember(node) ||
    ts.isParameter(node)
  )
    return true;
  if (!ts.isTypeNode(node)) return false;
  if (ts.isUnionTypeNode(parent) || ts.isIntersectionTypeNode(parent) || ts.isTupleTypeNode(parent))
    return true;
  if (
    ts.isNamedTupleMember(parent) ||
    ts.isConditionalTypeNode(parent) ||
    ts.isTypeParameterDeclaration(parent)
  )
    return false;
  const { type, typeArguments } = parent as { type?: TS.Node; typeArguments?: readonly TS.Node[] };
  return (
    !ts.isTypeOperatorNode(parent) &&
    !ts.isUnionTypeNode(node) &&
    (type === node || !!typeArguments?.includes(node))
  );
}
