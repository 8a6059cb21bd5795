// Finds the declarations tagged `@structured`, `@tool` or `@codec`, and reports those tags where they cannot apply.
import { commentsIn } from "../comments/text.js";
import { outsideDocComment, type Doc } from "../comments/docs.js";
import type { Session } from "../session.js";
import { nearMiss, splitTags } from "../comments/vocabulary.js";
import { isTypeDeclaration, statementsOf } from "../compiler/syntax.js";
import { sourceAt, ts, type TS } from "../compiler/ts.js";

const ROOT_TAGS = ["structured", "tool", "codec"];
const CANDIDATE = /(?<=[\s*/])@(?:s[a-z]{7,11}|tool|codec)\b(?![/-])/gi;

/** Where a file's text may have one of these tags, or a misspelling of one. */
export function tagOffsets(text: string): number[] {
  const isTag = (word: string): boolean => ROOT_TAGS.includes(word) || !!nearMiss(word, ROOT_TAGS);
  return [...text.matchAll(CANDIDATE)].filter((it) => isTag(it[0].slice(1))).map((it) => it.index);
}

export interface Tagged {
  node: TS.Statement;
  doc: Doc;
}

export function taggedIn(session: Session, file: TS.SourceFile): Tagged[] {
  const unclaimed = new Set(tagOffsets(file.text));
  if (!unclaimed.size) return [];
  session.checkSyntax(file);
  const tagged: Tagged[] = [];
  for (const node of statementsOf(file)) {
    const doc = session.peekDoc(node);
    const tag = isTypeDeclaration(node)
      ? doc?.structured
      : ts.isVariableStatement(node)
        ? (doc?.codec ?? doc?.tool)
        : ts.isFunctionDeclaration(node)
          ? doc?.tool
          : undefined;
    if (!doc || !tag) continue;
    unclaimed.delete(tag.at.offset);
    tagged.push({ node, doc });
  }
  session.path = "";
  for (const offset of unclaimed) reportMisplaced(session, file, offset);
  return tagged;
}

function reportMisplaced(session: Session, file: TS.SourceFile, offset: number): void {
  let token: TS.Node = file;
  for (
    let child: TS.Node | undefined = file;
    child;
    child = token.getChildren(file).find((it) => it.pos <= offset && offset < it.end)
  ) {
    token = child;
  }
  if (token.kind === ts.SyntaxKind.JsxText) return;
  const comment = commentsIn(file.text, token.pos, token.getStart(file)).find(
    (it) => it.offset <= offset && offset < it.end,
  );
  const tag =
    comment && splitTags(comment.body).tags.find((it) => comment.offset + it.index === offset);
  // In an ordinary comment, the word may be prose; only at its start is it meant as a tag.
  if (!tag || (comment.kind !== "doc" && comment.body.slice(0, tag.index).trim())) return;
  const at = sourceAt(file, offset);
  if (tag.fault) return session.report({ ...tag.fault, code: "tag", at });
  if (comment.kind !== "doc")
    return session.report({ ...outsideDocComment(tag.name, at), code: "tag" });
  const place =
    tag.name === "tool"
      ? "an exported function"
      : tag.name === "codec"
        ? "an exported const"
        : "an exported interface, type alias, class or enum";
  session.report({
    at,
    code: "tag",
    message: `@${tag.name} cannot apply here.`,
    fix: `Put the comment directly above ${place}, or put the word in backticks if it is prose.`,
  });
}
