import { readFlag } from "../../model/arguments.js";
import { CONSTRAINTS, isKeyword, type Constraint } from "../../model/constraints.js";
import type { Annotation, Problem, Skipped, Source } from "../../diagnostics/problem.js";
import type { DepthLimit } from "../../model/shape.js";
import { commentsOf, mayHaveComments, type Comment } from "./text.js";
import { isFromOpenapi, readOpenapiLines } from "./openapi.js";
import { isFileHeader, withoutPrivateText } from "./private.js";
import { splitTags, type RawTag } from "./vocabulary.js";
import { isForeign, isLib, sourceAt, ts, type TS } from "../compiler/ts.js";

export interface Tag {
  argument: string;
  at: Source;
  inSentence?: boolean;
}

/** What the comments on one declaration say. */
export interface Doc {
  node: TS.Node;
  description?: string | undefined;
  constraints: (Constraint & { at: Source })[];
  default?: Tag | undefined;
  ignore?: Tag | undefined;
  open?: Tag | undefined;
  structured?: Tag;
  tool?: Tag;
  codec?: Tag;
  dataOnly?: Tag;
  targets?: Tag;
  exportAs?: Tag;
  depth?: DepthLimit | undefined;
  /** From a package, a generator or a base type, so a tag that does not fit is not the user's mistake. */
  foreign: boolean;
  /** From a base type, where its tags have been judged already. */
  inherited?: boolean;
  /** From the config. */
  isAnnotation?: true;
  /** Reported when the declaration is read. */
  faults: (Problem & Skipped)[];
}

const DIRECTIVE =
  /^\s*(?:eslint-|oxlint-|biome-ignore|prettier-ignore|@ts-|#(?:end)?region|<reference)/;

const DESCRIPTION_TAG = /(`[^`]*`)|(?<!\S)@(?:TJS-)?description(?![\w/-])/g;

// Source files outlive programs in watch mode, and so do their comments.
const caches = [
  new WeakMap<TS.Node, Doc | undefined>(),
  new WeakMap<TS.Node, Doc | undefined>(),
] as const;

export function docOf(node: TS.Node, lineComments: boolean): Doc | undefined {
  if (!mayHaveComments(node)) return undefined;
  const cache = caches[lineComments ? 1 : 0];
  if (!cache.has(node)) cache.set(node, isLib(node) ? undefined : readDoc(node, lineComments));
  return cache.get(node);
}

function readDoc(node: TS.Node, lineComments: boolean): Doc | undefined {
  const comments = commentsOf(node);
  if (!comments.length) return undefined;
  const file = node.getSourceFile();
  const isOpenapi = isFromOpenapi(file);
  const doc: Doc = { node, constraints: [], foreign: isOpenapi || isForeign(node), faults: [] };
  const texts = comments
    .map((it) => (isOpenapi ? readOpenapiLines(it, doc, file) : it))
    .map((it) => readComment(it, doc, (index) => sourceAt(file, it.offset + index), lineComments));
  const lines = paragraphsOf(comments, texts).map(({ comment, text }) =>
    text && !isFileHeader(comment, node)
      ? withoutPrivateText(text).replace(DESCRIPTION_TAG, "$1")
      : "",
  );
  doc.description = tidy(lines.filter(Boolean).join("\n"));
  return doc;
}

/** The doc that an annotation in the config gives a declaration. */
export function annotationDoc(node: TS.Node, { comment, at }: Annotation): Doc {
  const doc: Doc = { node, constraints: [], foreign: false, isAnnotation: true, faults: [] };
  const prose = readComment({ kind: "doc", body: comment }, doc, () => at, false);
  doc.description = tidy(withoutPrivateText(prose).replace(DESCRIPTION_TAG, "$1"));
  if (doc.structured ?? doc.tool ?? doc.codec)
    doc.faults.push({
      at,
      code: "tag",
      message: "@structured, @tool and @codec have no effect in an annotation.",
      fix: 'To generate a type that you cannot tag, list it under "types".',
    });
  return doc;
}

/** A run of `//` lines is one comment to its reader. */
function paragraphsOf(comments: Comment[], texts: string[]): { comment: Comment; text: string }[] {
  const runs: { comment: Comment; text: string }[] = [];
  comments.forEach((comment, i) => {
    const last = runs.at(-1);
    if (last?.comment.kind !== "line" || comment.kind !== "line")
      return void runs.push({ comment, text: texts[i]! });
    last.comment = {
      ...last.comment,
      body: `${last.comment.body}\n${comment.body}`,
      end: comment.end,
    };
    last.text = [last.text, texts[i]].filter(Boolean).join("\n");
  });
  return runs;
}

/** Adds the comment's tags to `doc`, and returns its prose. */
function readComment(
  comment: Pick<Comment, "kind" | "body">,
  doc: Doc,
  sourceOf: (index: number) => Source,
  lineComments: boolean,
): string {
  const { prose, tags } = splitTags(comment.body);
  if (comment.kind !== "doc") {
    const [tag] = tags;
    if (tag && !tag.fault && !comment.body.slice(0, tag.index).trim()) {
      doc.faults.push(outsideDocComment(tag.name, sourceOf(tag.index)));
    }
    return lineComments && comment.kind === "line" && !DIRECTIVE.test(comment.body)
      ? comment.body
      : "";
  }
  let kept = prose;
  for (const tag of tags) {
    const at = sourceOf(tag.index);
    const fault = tag.fault ?? addTag(doc, tag, at);
    if (!fault) continue;
    doc.faults.push({ code: "tag", ...fault, at });
    // The model can still make use of a package's tag that is skipped.
    const isPublic = withoutPrivateText(`${comment.body.slice(0, tag.index)}\0`).endsWith("\0");
    if (doc.foreign && isPublic) kept += `\n${tag.text}`;
  }
  return kept;
}

export function outsideDocComment(name: string, at: Source): Problem & Skipped {
  return {
    code: "tag",
    at,
    message: `@${name} has no effect outside a doc comment.`,
    fix: `Write it as /** @${name} */.`,
  };
}

function addTag(doc: Doc, { name, argument, inSentence }: RawTag, at: Source): RawTag["fault"] {
  const needs = (what: string): RawTag["fault"] => ({
    message: `@${name} needs ${what}, but has ${argument ? JSON.stringify(argument) : "nothing"}.`,
    fix: "Correct the value; prose goes before the tags, or on a line of its own.",
  });
  if (name === "choices") {
    if (argument) return needs("nothing");
    if (!ts.isTypeAliasDeclaration(doc.node))
      return {
        message: "@choices needs an alias, whose name is the key for withChoices.",
        fix: "Declare /** @choices */ type Label = string, and use that here.",
      };
    doc.constraints.push({ keyword: name, value: doc.node.name.text, at });
  } else if (isKeyword(name)) {
    const read = CONSTRAINTS[name].read(argument);
    if ("needs" in read) return needs(read.needs);
    if (read.value !== false) doc.constraints.push({ keyword: name, value: read.value, at });
  } else if (name === "asType") {
    if (argument !== "integer") return needs("integer");
    doc.constraints.push({ keyword: "integer", value: true, at });
  } else if (name === "maxDepth") {
    if (!/^[1-9]\d?$/.test(argument)) return needs("a whole number from 1 to 99");
    doc.depth = { levels: Number(argument), at };
  } else if (name === "additionalProperties") {
    const flag = readFlag(argument);
    if ("needs" in flag) return needs(flag.needs);
    if (flag.value) doc.open = { argument, at };
  } else {
    const key = name as
      "default" | "ignore" | "structured" | "tool" | "codec" | "dataOnly" | "targets" | "exportAs";
    if (doc[key]) return { message: `@${name} is given twice.`, fix: "Keep one." };
    if (key === "ignore" && argument && inSentence) {
      return {
        message: "@ignore stands in the middle of a sentence.",
        fix: "Put it on a line of its own, or in backticks if it is prose.",
      };
    }
    if ((key === "exportAs" || key === "dataOnly") && !EXPORTABLE.some((is) => is(doc.node)))
      return { message: `@${key} cannot apply here.`, fix: "Put it on an output type." };
    if (key === "exportAs" && !isExportName(argument))
      return needs("a name of ASCII letters, digits and _ that is not a keyword");
    doc[key] = { argument, at, inSentence };
  }
  return undefined;
}

const EXPORTABLE = [
  ts.isInterfaceDeclaration,
  ts.isTypeAliasDeclaration,
  ts.isEnumDeclaration,
  ts.isClassDeclaration,
];

/** It names a type, a constant and a file. */
function isExportName(name: string): boolean {
  return (
    /^[A-Za-z_]\w*$/.test(name) &&
    ts.identifierToKeywordKind(ts.factory.createIdentifier(name)) === undefined
  );
}

/** Joins wrapped lines, and keeps the breaks before lists, other tags and new paragraphs. */
function tidy(prose: string): string | undefined {
  const lines = prose.split(/\r\n?|\n/).map((line) => line.trim().replace(/[ \t]{2,}/g, " "));
  const text = lines
    .join("\n")
    .trim()
    .replace(/\n{3,}/g, "\n\n");
  const parts = text.split(/(```[^]*?```)/);
  const joined = parts.map((part, i) =>
    i % 2 ? part : part.replace(/(?<=.)\n(?![\n@*|>#•-]|\d+(?:\.|[):] | [-=–—] )|$)/g, " "),
  );
  return joined.join("") || undefined;
}

export function isConstraining(doc: Doc): boolean {
  return doc.constraints.length > 0 || !!doc.depth;
}

/** Whether to lose it would let a wrong value in, or a hidden one out. */
export function mustBeTraced(doc: Doc): boolean {
  return isConstraining(doc) || !!doc.ignore;
}

const variants = new WeakMap<Doc, Map<string, Doc>>();

/** The same `Doc` object each time, since docs are compared by identity. */
function variant(doc: Doc, name: string, changes: Partial<Doc>): Doc {
  const known = variants.get(doc) ?? variants.set(doc, new Map()).get(doc)!;
  return known.get(name) ?? known.set(name, { ...doc, ...changes }).get(name)!;
}

export function withoutDefault(doc: Doc): Doc {
  return doc.default ? variant(doc, "default", { default: undefined }) : doc;
}

/** What goes along with a field's type when another declaration borrows it. */
export function withoutFieldTags(doc: Doc): Doc {
  return doc.default || doc.ignore
    ? variant(doc, "field", { default: undefined, ignore: undefined })
    : doc;
}

export function withoutDescription(doc: Doc): Doc {
  return doc.description ? variant(doc, "description", { description: undefined }) : doc;
}

/** What stays true of a field whose value type has changed. */
export function descriptionOnly(doc: Doc): Doc {
  return variant(doc, "only", {
    constraints: [],
    default: undefined,
    open: undefined,
    depth: undefined,
  });
}

export function ignoreOnly(doc: Doc): Doc {
  return withoutDescription(isConstraining(doc) || doc.default ? descriptionOnly(doc) : doc);
}

export function withoutOpen(doc: Doc): Doc {
  return doc.open ? variant(doc, "open", { open: undefined }) : doc;
}

export function asInherited(doc: Doc): Doc {
  return doc.inherited ? doc : variant(doc, "inherited", { foreign: true, inherited: true });
}

/** What holds of a narrower type too. */
export function constraintsOnly(doc: Doc): Doc {
  return asInherited(withoutOpen(withoutDescription(withoutFieldTags(doc))));
}
