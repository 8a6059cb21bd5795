import { show, StructuredError, tooDeep, type Issue, type Path } from "./error.js";
import { MAX_DEPTH, MAX_ISSUES } from "./limits.js";

/** Where a value stands in its parent; the root has no key. */
export type Key = string | number | undefined;

export type Literal = string | number | boolean;

/** Checks `v` and returns its decoded copy. What is wrong goes into `c`, and reading goes on. */
export type Reader = (v: unknown, c: Context, key?: Key) => unknown;

/** Gets a second chance at a value that `reader` refused. */
export type Mend = (
  v: unknown,
  c: Context,
  key: Key,
  expected: string,
  reader: Reader,
  literals?: Literal[],
) => unknown;

/** A failure, a repair, or the notes of one container. Paths are read off this tree at the end. */
export interface Note {
  key: Key;
  expected?: string;
  received?: unknown;
  repair?: string;
  inner?: Note[];
}

export interface Context {
  notes: Note[];
  failures: number;
  repairs: number;
  depth: number;
  mend: Mend | undefined;
  /** Set while a typed value is read for encoding: `@ignore` keys may then be present. */
  typed: boolean;
  /** What unions have already tried on each object. */
  tried: Map<unknown, Attempt[]> | undefined;
}

export interface Attempt {
  reader: Reader;
  value: unknown;
  context: Context;
}

export function createContext(mend?: Mend): Context {
  return { notes: [], failures: 0, repairs: 0, depth: 0, mend, typed: false, tried: undefined };
}

export function fail(received: unknown, c: Context, key: Key, expected: string): undefined {
  if (++c.failures <= MAX_ISSUES) c.notes.push({ key, expected, received });
  return undefined;
}

/** A failure that a repair may put right. */
export const mismatch: Mend = (v, c, key, expected, reader, literals) =>
  (c.mend ?? fail)(v, c, key, expected, reader, literals);

/** Ends a container: the notes made since `mark` are filed under its key. */
export function leave(c: Context, mark: number, key: Key, value?: unknown): unknown {
  if (c.notes.length > mark) file(c, mark, key);
  return value;
}

function file(c: Context, mark: number, key: Key): void {
  const inner = c.notes.splice(mark);
  c.notes.push({ key, inner });
}

/** Starts a container of a recursive type, which lowers `c.depth` again when it is done. */
export function descend(c: Context): void {
  if (++c.depth > MAX_DEPTH) throw tooDeep();
}

export function eachNote(
  notes: Note[],
  visit: (note: Note, path: Path) => void,
  base: Path = [],
): void {
  for (const note of notes) {
    const path = note.key === undefined ? base : [...base, note.key];
    if (note.inner) eachNote(note.inner, visit, path);
    else visit(note, path);
  }
}

export function issuesOf(c: Context): Issue[] {
  const issues: Issue[] = [];
  eachNote(c.notes, ({ expected, received: value }, path) => {
    if (!expected || issues.length === MAX_ISSUES) return;
    const received = show(value);
    issues.push({
      path,
      message: `expected ${expected}, received ${received}`,
      expected,
      received,
    });
  });
  return issues;
}

export function invalid(c: Context): StructuredError {
  const count = `${c.failures} issue${c.failures > 1 ? "s" : ""}`;
  return new StructuredError("invalid", `The value does not fit its type (${count}):`, issuesOf(c));
}

export function parse(reader: Reader, v: unknown, c: Context = createContext()): unknown {
  const value = reader(v, c, undefined);
  if (c.failures) throw invalid(c);
  return value;
}
