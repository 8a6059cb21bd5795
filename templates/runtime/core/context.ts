import { issueOf, show, StructuredError, tooDeep } from "./error.js";
import type { Issue, IssueCode, Path } from "./error.js";
import { MAX_DEPTH, MAX_ISSUES } from "./limits.js";

/** Where a value stands in its parent; the root has no key. */
export type Key = string | number | undefined;

export type Literal = string | number | boolean;

/** Checks `v` and returns its decoded copy. What is wrong goes into `c`, and reading goes on. */
export type Reader = (v: unknown, c: Context, key?: Key) => unknown;

/** Gets a second chance at a value that `reader` refused. */
export interface Repairer {
  (
    v: unknown,
    c: Context,
    key: Key,
    expected: string,
    reader: Reader,
    literals?: Literal[],
  ): unknown;
  /** Whether it has to see an object before `reader` does, to repair its keys. */
  wants?(v: Record<string, unknown>, reader: Reader): boolean;
}

/** A failure, a repair, or the notes of one container. Paths are read off this tree at the end. */
export interface Note {
  key: Key;
  code?: IssueCode;
  expected?: string;
  received?: unknown;
  /** What the model should do about it. */
  advice?: string;
  repair?: string;
  inner?: Note[];
}

export interface Context {
  notes: Note[];
  failures: number;
  repairs: number;
  depth: number;
  repairer: Repairer | undefined;
  /** The values of each `@choices` alias that has been given some. */
  choices: Choices | undefined;
  /** Set while a typed value is read for encoding. */
  typed: Typed | undefined;
  /** Keys of a typed value that were left out. */
  dropped: number;
  /** What unions have already tried on each value. */
  tried: Map<unknown, Attempt[]> | undefined;
  /** Keys that were counted in the value. It may have more, but never fewer unless `unsure` is set. */
  keys: number;
  /** Set where the value may hold a rounded integer or be too deep, or where JSON from elsewhere was read. */
  unsure: boolean;
}

export type Choices = ReadonlyMap<string, ReadonlySet<string>>;

export interface Typed {
  /** Whether all undeclared keys are left out, and not only those tagged `@ignore`. */
  strip: boolean;
  /** Turns what stands in an `unknown` place into JSON, one level at a time. */
  toJson?(v: unknown): unknown;
}

export interface Attempt {
  reader: Reader;
  value: unknown;
  context: Context;
}

export function createContext(repairer?: Repairer, choices?: Choices): Context {
  return {
    notes: [],
    failures: 0,
    repairs: 0,
    depth: 0,
    repairer,
    choices,
    typed: undefined,
    dropped: 0,
    tried: undefined,
    keys: 0,
    unsure: false,
  };
}

export function fail(
  received: unknown,
  c: Context,
  key: Key,
  expected: string,
  code: IssueCode = received === undefined ? "missing" : "mismatch",
): undefined {
  if (++c.failures <= MAX_ISSUES) c.notes.push({ key, code, expected, received });
  return undefined;
}

/** A failure that a repair may put right. */
export const mismatch: Repairer = (v, c, key, expected, reader, literals) =>
  c.repairer ? c.repairer(v, c, key, expected, reader, literals) : fail(v, c, key, expected);

export function noObject(v: unknown, c: Context, key: Key, reader: Reader): unknown {
  return mismatch(v, c, key, "an object", reader);
}

export function noArray(v: unknown, c: Context, key: Key, reader: Reader): unknown {
  return mismatch(v, c, key, "an array", reader);
}

/** Ends a container: the notes made since `mark` are filed under its key. */
export function leave(c: Context, mark: number, key: Key, value?: unknown): unknown {
  if (c.notes.length > mark) file(c, mark, key);
  return value;
}

export function file(c: Context, mark: number, key: Key): void {
  const inner = c.notes.splice(mark);
  c.notes.push({ key, inner });
}

/** Starts a container of a recursive type, which lowers `c.depth` again when it is done. */
export function descend(c: Context): void {
  if (++c.depth > MAX_DEPTH) throw tooDeep();
  // The other half is left for the containers that are not recursive, which are not counted.
  if (c.depth > MAX_DEPTH / 2) c.unsure = true;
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
  eachNote(c.notes, ({ code, expected, received, advice }, path) => {
    if (code && issues.length < MAX_ISSUES)
      issues.push(issueOf(code, path, expected!, show(received), advice));
  });
  return issues;
}

export function invalid(c: Context): StructuredError {
  const count = `${c.failures} issue${c.failures > 1 ? "s" : ""}`;
  return new StructuredError("invalid", `The value does not fit its type (${count}):`, issuesOf(c));
}

export function accepts(reader: Reader, v: unknown, repairer?: Repairer): boolean {
  const c = createContext(repairer);
  reader(v, c, undefined);
  return !c.failures;
}

export function parse(reader: Reader, v: unknown, c: Context = createContext()): unknown {
  const value = reader(v, c, undefined);
  if (c.failures) throw invalid(c);
  return value;
}
