// The kinds of repair, and the record of those that were made.
import { eachNote, fail, type Context, type Key, type Literal, type Repairer } from "./context.js";
import { StructuredError, type Path } from "./error.js";
import { MAX_REPAIR_STEPS, MAX_REPAIRS } from "./limits.js";

export type RepairKind =
  | "trailing-comma"
  | "missing-comma"
  | "comment"
  | "single-quotes"
  | "curly-quotes"
  | "full-width-punctuation"
  | "doubled-braces"
  | "bare-key"
  | "bare-word"
  | "python-literal"
  | "python-escape"
  | "raw-newline"
  | "unknown-escape"
  | "quoted-number"
  | "quoted-boolean"
  | "quoted-null"
  | "enum-case"
  | "key-case"
  | "filler"
  | "json-text"
  | "record-object"
  | "missing-wrapper"
  | "missing-object"
  | "envelope"
  | "single-item";

export interface Repair {
  kind: RepairKind;
  path: Path;
}

/** Reads an enum value in another letter case, where only one value is spelt that way. */
export const repairCase: Repairer = (v, c, key, expected, reader, literals) => {
  const spelt = typeof v === "string" ? respell(v, literals) : undefined;
  if (spelt === undefined) return fail(v, c, key, expected);
  noteRepair("enum-case", c, key);
  return reader(spelt, c, key);
};

export function respell(text: string, literals: Literal[] = []): Literal | undefined {
  const lower = text.toLowerCase();
  const matches = literals.filter((it) => typeof it === "string" && it.toLowerCase() === lower);
  return matches.length === 1 ? matches[0] : undefined;
}

export function noteRepair(repair: RepairKind, c: Context, key: Key): void {
  if (++c.repairs > MAX_REPAIRS) throw tooMany();
  c.notes.push({ key, repair });
}

export function repairsOf(c: Context, repairs: Repair[] = []): Repair[] {
  if (!c.notes.length) return repairs;
  eachNote(c.notes, ({ repair }, path) => repair && addRepair(repairs, repair as RepairKind, path));
  return repairs;
}

export function addRepair(repairs: Repair[], kind: RepairKind, path: Path): void {
  const count = repairs.push({ kind, path });
  if (count > MAX_REPAIRS || count * path.length > MAX_REPAIR_STEPS) throw tooMany();
}

const tooMany = (): StructuredError =>
  new StructuredError("limit", "The reply needs too many repairs.");
