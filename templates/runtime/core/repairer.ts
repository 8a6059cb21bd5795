// Repairs of values that a reader has refused.
import { accepts, fail, leave } from "./context.js";
import type { Context, Key, Repairer, Reader } from "./context.js";
import { parseJson } from "./json.js";
import { fieldInAnyCase, fieldOf, type Layout, type LayoutTable } from "./layout.js";
import { digitsOf, findLoss } from "./losses.js";
import { checkGap, isPlain, put, type Fields } from "./objects.js";
import { repairCase, noteRepair, respell, type RepairKind } from "./repair.js";
import { adopt, attempt } from "./unions.js";

/** What models write where a key has no value. */
const FILLER = /^(?:|null|NULL|None|undefined|N\/A|n\/a)$/;
const USE_NULL = "use null where there is no value";

/** Every repair, for the readers of one form. */
export function createRepairer(table: LayoutTable): Repairer {
  const repairer: Repairer = (v, c, key, expected, reader, literals) => {
    if (typeof v === "string") {
      if (respell(v, literals) !== undefined)
        return repairCase(v, c, key, expected, reader, literals);
      return repairString(v, c, key, expected, reader);
    }
    if (!isPlain(v)) return fail(v, c, key, expected);
    if (wants(v, reader)) return reader(repairKeys(v, c, key, reader), c, key);
    // One entry without its list looks like a record with the keys "key" and "value".
    if (!takesEntries(reader) || ("key" in v && "value" in v)) return fail(v, c, key, expected);
    noteRepair("record-object", c, key);
    const mark = c.notes.length;
    checkGap(v, c);
    leave(c, mark, key);
    return reader(
      Object.keys(v).map((name) => ({ key: name, value: v[name] })),
      c,
      key,
    );
  };

  function takesEntries(reader: Reader): boolean {
    const { members = [reader] } = table.get(reader) ?? {};
    return (
      members.every((it) => ["record", "map", "null"].includes(table.get(it)?.into ?? "")) &&
      members.some((it) => table.get(it)?.items)
    );
  }

  /** Of a tagged union, only the tag is known before the member is. */
  function layoutOf(reader: Reader): Layout {
    const layout = table.get(reader) ?? {};
    return layout.tag === undefined ? layout : { fields: [[layout.tag, reader]] };
  }

  /** The key of the type that `name` is a misspelling of. */
  function meantBy(v: Fields, name: string, layout: Layout): string | undefined {
    const meant = fieldOf(layout, name) ? undefined : fieldInAnyCase(layout, name)?.[0];
    return meant === undefined || Object.hasOwn(v, meant) ? undefined : meant;
  }

  /** The reader of an optional key, if it refuses the word that stands there. */
  function refusing(v: Fields, name: string, layout: Layout): Reader | undefined {
    const value = v[name];
    if (typeof value !== "string" || !/^[^[{]{0,20}$/.test(value)) return undefined;
    const [, reader, mode] = fieldOf(layout, name) ?? [];
    const isOptional = mode === "optional" || mode === "nullable";
    // Where `null` is a value, a filler could mean that as well as absence.
    return isOptional && !accepts(reader!, value, repairer) && !accepts(reader!, null)
      ? reader
      : undefined;
  }

  function wants(v: Fields, reader: Reader): boolean {
    const layout = layoutOf(reader);
    return Object.keys(v).some((it) => meantBy(v, it, layout) ?? refusing(v, it, layout));
  }

  function repairKeys(v: Fields, c: Context, key: Key, reader: Reader): Fields {
    const layout = layoutOf(reader);
    const mark = c.notes.length;
    const out = { ...v };
    for (const name of Object.keys(v)) {
      // Of two keys that mean one, the second is left as it is, and refused as unknown.
      const meant = meantBy(out, name, layout);
      const refuser = refusing(v, name, layout);
      if (meant === undefined && !refuser) continue;
      Reflect.deleteProperty(out, name);
      if (meant !== undefined) {
        put(out, meant, v[name]);
        noteRepair("key-case", c, name);
      } else if (FILLER.test(v[name] as string)) noteRepair("filler", c, name);
      else advising(USE_NULL, c, () => refuser!(v[name], c, name));
    }
    leave(c, mark, key);
    return out;
  }

  return Object.assign(repairer, { wants });
}

const losslessJson: Reader = (v) => {
  const json = parseJson(v as string);
  return json === undefined || findLoss(v as string, json) ? undefined : json;
};

function repairString(v: string, c: Context, key: Key, expected: string, reader: Reader): unknown {
  // As an attempt, the text is parsed once for all members of a union, which then share their outcomes.
  const json = attempt(losslessJson, v, c).value;
  const kind = repairFor(json, v);
  const outcome = kind && attempt(reader, json, c, c.repairer);
  // Faults inside the right kind of container say more than "received a string".
  if (outcome && (!outcome.context.failures || outcome.context.notes.some((it) => it.inner))) {
    noteRepair(kind, c, key);
    return adopt(outcome, c, key);
  }
  const lacksZone = /\d:\d\d(?:\.\d+)?$/.test(v.slice(-40)) && accepts(reader, `${v}Z`);
  const advice = lacksZone
    ? "add a time zone, such as Z or +02:00"
    : accepts(reader, null) && USE_NULL;
  return advising(advice, c, () => fail(v, c, key, expected));
}

function repairFor(json: unknown, text: string): RepairKind | undefined {
  if (json === undefined || typeof json === "string") return undefined;
  if (typeof json === "number")
    return digitsOf(text) === digitsOf(String(json)) ? "quoted-number" : undefined;
  return typeof json === "boolean" ? "quoted-boolean" : json === null ? "quoted-null" : "json-text";
}

/** Adds advice to the failure that `failing` notes, unless that has some. */
function advising(advice: string | false, c: Context, failing: () => unknown): undefined {
  const mark = c.notes.length;
  failing();
  const note = c.notes[mark];
  if (advice && note) note.advice ??= advice;
  return undefined;
}
