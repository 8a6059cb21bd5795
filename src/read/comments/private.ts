// The parts of comments that are for maintainers, and never go to a model.
import type { Comment } from "./text.js";
import { splitTags } from "./vocabulary.js";
import type { TS } from "../compiler/ts.js";

const PRIVATE_TAG = "privateRemarks|internal|private|licen[cs]e|copyright";
const PUBLIC_TAG = "description|remarks|summary|param|returns?|example|deprecated|see|throws";

/** As in TSDoc, a block runs on until another one starts a line. */
const PRIVATE_BLOCK = new RegExp(
  `(\`\`\`[^]*?\`\`\`|\`[^\`\\n]*\`)|(?<![\\w/])[({]?@(?:${PRIVATE_TAG})(?![\\w/-])[^]*?(?=[\\r\\n][ \\t]*@(?:${PUBLIC_TAG})\\b|$)`,
  "gi",
);

export function withoutPrivateText(prose: string): string {
  return prose.replace(PRIVATE_BLOCK, "$1");
}

const ABOUT_FILE =
  /(?<!\S)@(?:file|fileoverview|module|packageDocumentation|preserve)(?!\S)|SPDX-[\w-]+:|^\s*(?:copyright\b.*(?:\(c\)|©|\d{4})|(?:\(c\)|©) *\d{4})|all rights reserved/im;

const LICENCE =
  /@licen[cs]e\b|@copyright\b|^\s*(?:copyright\b|©)|\blicen[cs]ed (?:under|to)\b|\b(?:MIT|BSD|ISC|Apache|Public) licen[cs]e\b|\bLICENSE file\b/im;

/** A licence or an overview, which is about the file and not about the declaration below it. */
export function isFileHeader(comment: Comment, node: TS.Node): boolean {
  const file = node.getSourceFile();
  if (node.parent !== file || comment.offset > node.getStart(file)) return false;
  if (ABOUT_FILE.test(comment.body)) return true;
  if (node.pos > 0) return false;
  const standsApart = /^[ \t\r]*\n\s*\n/.test(file.text.slice(comment.end, node.getStart(file)));
  return (standsApart || LICENCE.test(comment.body)) && !splitTags(comment.body).tags.length;
}
