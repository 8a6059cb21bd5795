import { encodeScalar } from "../core/encoded.js";
import { isMap, isSet, itemsOf } from "../core/collections.js";
import {
  accepts,
  createContext,
  parse,
  type Context,
  type Reader,
  type Typed,
} from "../core/context.js";
import { membersTagged, type FieldLayout, type Layout, type LayoutTable } from "../core/layout.js";
import type { OptionalKeys } from "../core/form.js";
import { isPlain, own, put, type Fields } from "../core/objects.js";
import { string } from "../core/scalars.js";
import { attempt, fullest } from "../core/unions.js";

/** Leaves undeclared keys out, and honours `toJSON`. */
export const STRIPPING: Typed = { strip: true, toJson };

interface Encoding {
  table: LayoutTable;
  optionalKeys: OptionalKeys;
  scope: Context | undefined;
}

/** The JSON that `reader` reads as `value`, which must be valid and have its defaults. */
export function encode(
  reader: Reader,
  value: unknown,
  table: LayoutTable,
  optionalKeys: OptionalKeys,
): unknown {
  return write(reader, value, { table, optionalKeys, scope: undefined });
}

function write(reader: Reader, value: unknown, encoding: Encoding): unknown {
  if (reader === string) return value;
  const layout = encoding.table.get(reader);
  if (!layout) return encodeScalar(value);
  if (layout.encode && value instanceof Date) return layout.encode(value);
  if (layout.members || layout.parts) {
    const member = layout.parts
      ? bestOf(layout.parts, value, encoding)
      : memberFor(layout, value, encoding);
    return member ? write(member, value, encoding) : encodeScalar(value);
  }
  if (layout.codec) {
    const [codec, wire, typed] = layout.codec;
    const c = createContext();
    c.typed = { strip: true };
    return write(wire, parse(typed, codec.encode(value as never), c), encoding);
  }
  const { into, embeds } = layout;
  if (into === "null") return { __null: true };
  if (into === "json") {
    const json = embeds ? write(embeds, value, { ...encoding, optionalKeys: "in-place" }) : value;
    return { __json: JSON.stringify(json) };
  }
  if (into === "optional" || into === "nullable")
    return value === (into === "optional" ? undefined : null)
      ? []
      : [write(layout.items!, value, encoding)];
  if (layout.fields) return writeObject(layout, value, encoding);
  if (layout.items || layout.elements) return writeArray(layout, value, encoding);
  return encodeScalar(value);
}

/** `undefined` is `null`, or an empty list where the place travels as one. */
function writePart(reader: Reader, value: unknown, encoding: Encoding): unknown {
  if (value !== undefined) return write(reader, value, encoding);
  return encoding.table.get(reader)?.into === "optional" ? [] : null;
}

function writeArray(layout: Layout, value: unknown, encoding: Encoding): unknown[] {
  const items =
    layout.into === "record"
      ? entriesOf(layout, value as Fields, encoding)
      : isSet(value) || isMap(value)
        ? itemsOf(value)
        : (value as unknown[]);
  return items.map((item, i) => writePart((layout.elements?.[i] ?? layout.items)!, item, encoding));
}

function entriesOf(layout: Layout, record: Fields, { table }: Encoding): unknown[] {
  const readKey = table.get(layout.items!)?.fields![0]![1];
  return Object.keys(record).map((key) => ({
    key: accepts(readKey!, key) ? key : Number(key),
    value: record[key],
  }));
}

function writeObject(layout: Layout, value: unknown, encoding: Encoding): Fields {
  const { optionalKeys } = encoding;
  const fields = layout.fields!;
  const out: Fields = {};
  let last: [string, unknown][] | undefined;
  for (let i = 0; i < fields.length; i++) {
    // By index, since taking an array apart in a pattern is slow.
    const field = fields[i]!;
    const part = partOf(layout, value, field, i);
    const mayOmit = field[2] === "optional" && optionalKeys !== "nullable";
    if (mayOmit && part === undefined) continue;
    const json = writePart(field[1], part, encoding);
    if (mayOmit && optionalKeys === "last") (last ??= []).push([field[0], json]);
    else put(out, field[0], json);
  }
  if (last) for (const [key, json] of last) put(out, key, json);
  if (layout.others) {
    const others = othersOf(layout, value as Fields);
    for (const key of Object.keys(others))
      put(out, key, write(layout.others, others[key], encoding));
  }
  return out;
}

function partOf(layout: Layout, value: unknown, field: FieldLayout, index: number): unknown {
  const isRest = field[2] === "spread";
  if (layout.into === "value") return value;
  if (layout.into === "tuple")
    return isRest ? (value as unknown[]).slice(index) : (value as unknown[])[index];
  return isRest ? othersOf(layout, value as Fields) : own(value as Fields, field[3] ?? field[0]);
}

function othersOf(layout: Layout, value: Fields): Fields {
  if (!layout.fields!.length) return value;
  const others: Fields = {};
  for (const key of Object.keys(value)) {
    const field = layout.fields!.find((it) => (it[3] ?? it[0]) === key);
    if (!field || field[2] === "spread") put(others, key, value[key]);
  }
  return others;
}

function memberFor(union: Layout, value: unknown, encoding: Encoding): Reader | undefined {
  const { members, typed, tag } = union;
  const tagged =
    tag !== undefined && isPlain(value)
      ? membersTagged(union, own(value, tag), encoding.table)
      : [];
  const candidates = tagged.length
    ? tagged
    : members!.filter((member) => mayHold(member, value, encoding.table));
  if (candidates.length < 2) return candidates[0];
  return bestOf(
    candidates.map((it) => [it, typed?.[members!.indexOf(it)] ?? it]),
    value,
    encoding,
  );
}

function bestOf(
  candidates: [wire: Reader, typed: Reader][],
  value: unknown,
  encoding: Encoding,
): Reader | undefined {
  const scope = (encoding.scope ??= {
    ...createContext(),
    typed: { strip: false },
    tried: new Map(),
  });
  const attempts = candidates.map(([, typed]) => attempt(typed, value, scope));
  return candidates[attempts.indexOf(fullest(attempts)!)]?.[0];
}

/** A look at the top of a value, which settles most unions without reading all of it. */
function mayHold(member: Reader, value: unknown, table: LayoutTable): boolean {
  const layout = table.get(member);
  if (layout?.into === "null") return value === null;
  if (layout?.embeds) return value !== null;
  if (layout?.into === "value") return mayHold(layout.fields![0]![1], value, table);
  if (!layout || layout.into === "json") {
    if (isPlain(value) || Array.isArray(value)) return true;
    // `{}` holds scalars too; `object` does not.
    const scalar =
      typeof value === "string" || typeof value === "number" || typeof value === "boolean";
    return scalar && accepts(member, { __json: JSON.stringify(value) });
  }
  if (layout.into === "set") return isSet(value);
  if (layout.into === "map") return isMap(value);
  if (layout.into === "record") return isPlain(value);
  if (!layout.fields || layout.into === "tuple") return Array.isArray(value);
  return (
    isPlain(value) &&
    layout.fields.every(
      ([key, reader, mode, decodedKey = key]) =>
        mode || table.has(reader) || isScalarOf(reader, own(value, decodedKey)),
    )
  );
}

function isScalarOf(reader: Reader, value: unknown): boolean {
  return typeof value === "object" || accepts(reader, value);
}

/** For a tool's result: `toJSON` is honoured, and a built-in type is written as in the plain form. */
function toJson(v: unknown): unknown {
  const json = isSet(v) || isMap(v) ? itemsOf(v) : encodeScalar(v);
  const custom = (json as { toJSON?: unknown } | null)?.toJSON;
  return typeof custom === "function" ? encodeScalar(custom.call(json)) : json;
}
