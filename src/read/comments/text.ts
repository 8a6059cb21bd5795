// Comments are read as text. TypeScript's own JSDoc parser misses those that share a line with
// code, and cuts a description at any `@word`.
import { ts, type TS } from "../compiler/ts.js";

export interface Comment {
  kind: "doc" | "line" | "block";
  /** The text without its markers, which are blanked so that offsets stay true. */
  body: string;
  offset: number;
  end: number;
}

const COMMENT = /\/\*[^]*?(?:\*\/|$)|\/\/.*/g;

/** The comments in a stretch of text that has no strings in it. */
export function commentsIn(text: string, start: number, end: number): Comment[] {
  const trivia = text.slice(start, end);
  if (!trivia.includes("/")) return [];
  return [...trivia.matchAll(COMMENT)].map(({ 0: raw, index }) => ({
    kind: raw.startsWith("//") ? "line" : raw.startsWith("/**") ? "doc" : "block",
    body: raw.replace(
      raw.startsWith("//") ? /^\/+/ : /^\/\*+(?!\/)|\*+\/$|(?<=[\r\n][ \t]*)\*(?=\s|@)/g,
      blank,
    ),
    offset: start + index,
    end: start + index + raw.length,
  }));
}

const blank = (marker: string): string => " ".repeat(marker.length);

const SLASH_NEXT = /[\s,|]*\//y;

/** A quick look, which spares most nodes a closer one. */
export function mayHaveComments(node: TS.Node): boolean {
  const { text } = node.getSourceFile();
  SLASH_NEXT.lastIndex = triviaStart(node);
  if (node.pos === 0 || SLASH_NEXT.test(text)) return true;
  SLASH_NEXT.lastIndex = node.end;
  return SLASH_NEXT.test(text);
}

/** Those between `node` and the code before it, but for any that end that code's line. */
export function leadingComments(node: TS.Node): Comment[] {
  const file = node.getSourceFile();
  const from = triviaStart(node);
  const previous = followsOwner(node, from) ? trailing(file.text, from).length : 0;
  return commentsIn(file.text, from, node.getStart(file)).slice(previous);
}

/** The comments that a reader would take to be about `node`. */
export function commentsOf(node: TS.Node): Comment[] {
  const file = node.getSourceFile();
  const { text } = file;
  const start = node.getStart(file);
  const leading = leadingComments(node);

  // A blank line separates a file's header or a section heading from the declaration. TypeScript
  // still attaches the last doc comment across one.
  const lastDoc = leading.findLastIndex((it) => it.kind === "doc");
  let attached = true;
  const kept = leading.toReversed().filter((comment, back) => {
    const index = leading.length - 1 - back;
    if (/\n\s*\n/.test(text.slice(comment.end, leading[index + 1]?.offset ?? start)))
      attached = false;
    return attached || index === lastDoc;
  });
  const isMember =
    ts.isTypeElement(node) ||
    ts.isClassElement(node) ||
    ts.isEnumMember(node) ||
    ts.isObjectLiteralElement(node) ||
    ts.isParameter(node);
  const endsLine = isMember || ts.isTypeAliasDeclaration(node) || isListed(node);
  return [...kept.toReversed(), ...(endsLine ? trailing(text, node.end) : [])];
}

/** Whether the code before `from` is one that the rest of its line can be about. */
function followsOwner(node: TS.Node, from: number): boolean {
  const { statements } = node.parent as Partial<TS.SourceFile>;
  if (!statements) return !/[{[(<=:]/.test(node.getSourceFile().text[from - 1]!);
  if (!from || !/\S/.test(/^.*/.exec(node.getSourceFile().text.slice(from, node.getStart()))![0]))
    return false;
  return statements.some((it) => it.end === from && ts.isTypeAliasDeclaration(it));
}

function isListed(node: TS.Node): boolean {
  const { parent } = node;
  return ts.isTupleTypeNode(parent) || (ts.isUnionTypeNode(parent) && parent.types.at(-1) !== node);
}

/** A union member's comment may stand before its `|`. */
function triviaStart(node: TS.Node): number {
  const { parent } = node;
  if (!ts.isUnionTypeNode(parent)) return node.pos;
  // Members are in order of position, and there may be thousands.
  let [low, high] = [0, parent.types.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (parent.types[middle]!.pos < node.pos) low = middle + 1;
    else high = middle;
  }
  return parent.types[low - 1]?.end ?? parent.pos;
}

const TRAILING = /[ \t]*,?(?:[ \t]*\/\*(?:(?!\*\/).)*\*\/)*[ \t]*(?:\/\/.*)?(?=[\r\n}]|$)/y;

/** Comments that end the line of the code before them. */
function trailing(text: string, from: number): Comment[] {
  TRAILING.lastIndex = from;
  return TRAILING.test(text) ? commentsIn(text, from, TRAILING.lastIndex) : [];
}
