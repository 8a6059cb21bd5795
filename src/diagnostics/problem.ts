/** A place in a source file. Line and column are worked out only when one is printed. */
export interface Source {
  file: string;
  text: string;
  offset: number;
  /** In a package: the key under which the config can annotate the declaration. */
  key?: string | undefined;
}

/** A comment that the config adds to a declaration. */
export interface Annotation {
  key: string;
  comment: string;
  at: Source;
}

/** What is wrong, in a word that stays the same when messages change. */
export type ProblemCode =
  | "project"
  | "syntax"
  | "type-error"
  | "not-found"
  | "not-exported"
  | "generic"
  | "unsupported-type"
  | "empty-type"
  | "ambiguous-union"
  | "untraced-constraint"
  | "tag"
  | "default"
  | "signature"
  | "name"
  | "limit"
  | "in-the-way"
  | "stale"
  | "prettier";

export interface Problem {
  code: ProblemCode;
  message: string;
  fix: string;
  at?: Source | undefined;
  /** `Invoice.lines[].when` */
  path?: string | undefined;
  /** Other places that bear on the problem. */
  related?: { at: Source; note: string }[];
}

/** A package's tag that cannot be used, and why; or what `@dataOnly` has left out. */
export interface Skipped {
  at: Source;
  message: string;
  isLeftOut?: true;
}

export interface Position {
  line: number;
  column: number;
  lineText: string;
}

export function positionOf({ text, offset }: Source): Position {
  const before = text.slice(0, offset).split(/\r\n?|\n/);
  const start = before.at(-1)!;
  const end = /^.*/.exec(text.slice(offset))![0];
  return { line: before.length, column: start.length + 1, lineText: start + end };
}

/** The end of a fix that suggests `tag`, where the declaration is in a package and cannot be edited. */
export function annotationToPaste(at: Source | undefined, tag: string): string {
  return at?.key
    ? `\nThis is a package's type, so to tag it ${tag}, add to "annotations" in the config:\n${JSON.stringify(at.key)}: "${tag}"`
    : "";
}

/** A codec for the user to paste and complete. */
export function codecToPaste(type: string): string {
  return [
    "/** @codec */",
    "export const codec = {",
    `  decode: (text: string): ${type} => …,`,
    `  encode: (value: ${type}): string => …,`,
    "};",
  ].join("\n");
}

export function childPath(path: string, key: string): string {
  return /^[A-Za-z_$\x80-\uffff][\w$\x80-\uffff]*$/.test(key)
    ? `${path}.${key}`
    : `${path}[${JSON.stringify(key)}]`;
}
