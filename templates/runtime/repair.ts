import {
  eachNote,
  fail,
  type Attempt,
  type Context,
  type Key,
  type Literal,
  type Mend,
} from "./context.js";
import { StructuredError, type Path } from "./error.js";
import { parseJson } from "./json.js";
import { MAX_REPAIR_STEPS, MAX_REPAIRS } from "./limits.js";
import { findRepeat } from "./repeats.js";
import { adopt, attempt } from "./unions.js";

export type RepairKind =
  | "trailing-comma"
  | "comment"
  | "single-quotes"
  | "bare-key"
  | "python-literal"
  | "raw-newline"
  | "unknown-escape"
  | "quoted-number"
  | "quoted-boolean"
  | "enum-case"
  | "json-text"
  | "missing-wrapper";

export interface Repair {
  kind: RepairKind;
  path: Path;
}

/** Reads an enum value in another letter case, where only one value is spelt that way. */
export const mendCase: Mend = (v, c, key, expected, reader, literals) => {
  const spelt = typeof v === "string" ? respell(v, literals) : undefined;
  if (spelt === undefined) return fail(v, c, key, expected);
  return repaired("enum-case", attempt(reader, spelt, c), c, key);
};

/** Every repair of a value: letter case, and JSON that came inside a string. */
export const mendValue: Mend = (v, c, key, expected, reader, literals) => {
  const json =
    typeof v === "string" && respell(v, literals) === undefined ? parseJson(v) : undefined;
  const kind = repairFor(json, v as string);
  if (!kind || findRepeat(v as string, json))
    return mendCase(v, c, key, expected, reader, literals);
  const outcome = attempt(reader, json, c, mendValue);
  // Faults inside the right kind of container say more than "received a string".
  const fits = !outcome.context.failures || outcome.context.notes[0]?.inner;
  return fits ? repaired(kind, outcome, c, key) : fail(v, c, key, expected);
};

function respell(text: string, literals: Literal[] = []): Literal | undefined {
  const lower = text.toLowerCase();
  const matches = literals.filter((it) => typeof it === "string" && it.toLowerCase() === lower);
  return matches.length === 1 ? matches[0] : undefined;
}

function repairFor(json: unknown, text: string): RepairKind | undefined {
  if (typeof json === "boolean") return "quoted-boolean";
  if (typeof json === "number") {
    return digitsOf(text) === digitsOf(String(json)) ? "quoted-number" : undefined;
  }
  return typeof json === "object" && json !== null ? "json-text" : undefined;
}

/** The significant digits of a number; they differ when reading it has rounded it. */
function digitsOf(text: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(text.replace(/e.*|\./gi, ""))?.[0] ?? "";
}

function repaired(repair: RepairKind, outcome: Attempt, c: Context, key: Key): unknown {
  if (++c.repairs > MAX_REPAIRS) throw tooMany();
  c.notes.push({ key, repair });
  return adopt(outcome, c, key);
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
