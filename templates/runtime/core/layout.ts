import { accepts, type Repairer, type Reader } from "./context.js";
import { string } from "./scalars.js";

/**
 * `optional`: absent is spelt as the form spells it. `nullable`: absent is `null`. `listed`: absent is `[]`.
 * `spread`: holds a tuple's rest items, or an index signature's entries.
 */
export type FieldMode = "optional" | "nullable" | "listed" | "spread";

export type FieldLayout = [
  key: string,
  reader: Reader,
  mode?: FieldMode | undefined,
  decodedKey?: string,
];

/** What a reader's value is made of. Encoding and streaming follow it; a scalar needs none. */
export interface Layout {
  fields?: FieldLayout[];
  /** The values under an index signature. */
  others?: Reader;
  /** Unknown keys are ignored. */
  open?: true;
  /** The first items of an array, where each has its own type. */
  elements?: Reader[];
  items?: Reader;
  /** What the JSON container stands for. */
  into?:
    | "set"
    | "map"
    | "record"
    | "entry"
    | "tuple"
    | "value"
    | "json"
    | "null"
    | "optional"
    | "nullable";
  /** Reads what JSON text holds, in the plain form. */
  embeds?: Reader;
  /** The members of a union that are containers. */
  members?: Reader[];
  /** The literal field that tells the objects among them apart. */
  tag?: string;
  /** The readers of those members' typed values, where they differ. */
  typed?: Reader[];
  /** A codec, with the readers of its wire type: in this form, and of its typed values. */
  codec?: [codec: { encode(value: never): unknown }, wire: Reader, typed: Reader];
  /** The parts of a union that has a codec among them, each with the reader of its typed values. */
  parts?: [wire: Reader, typed: Reader][];
  /** Writes a `Date`, where that is not to be a date-time. */
  encode?(date: Date): string;
  /** Any string will do, so an unfinished one can be shown. */
  text?: true;
}

export type Layouts = [Reader, Layout][];

export type LayoutTable = Map<Reader, Layout>;

export function layoutTable(layouts: Layouts): LayoutTable {
  return new Map(layouts).set(string, { text: true });
}

export function fieldOf(layout: Layout, key: string): FieldLayout | undefined {
  return layout.fields?.find((field) => field[0] === key);
}

/** The field that an unknown key stands for, where only one is spelt so in another letter case. */
export function fieldInAnyCase(layout: Layout, key: string): FieldLayout | undefined {
  const { fields = [], others, open } = layout;
  // Beside an index signature, any key may be meant as it is written.
  if (others || fields.some((field) => field[2] === "spread")) return undefined;
  const lower = key.toLowerCase();
  const [field, second] = fields.filter(([name]) => name.toLowerCase() === lower);
  return second || (open && field?.[2]) ? undefined : field;
}

const tagged = /* @__PURE__ */ new WeakMap<Layout, Map<unknown, Reader[]>>();

/** The members of a union whose tag may have this value. */
export function membersTagged(
  union: Layout,
  value: unknown,
  table: LayoutTable,
  repairer?: Repairer,
): Reader[] {
  let byValue = tagged.get(union);
  if (!byValue) tagged.set(union, (byValue = new Map()));
  const known = byValue.get(value);
  if (known) return known;
  const taking = (how?: Repairer): Reader[] =>
    union.members!.filter((member) => {
      const field = fieldOf(table.get(member) ?? {}, union.tag!);
      return field && accepts(field[1], value, how);
    });
  const members = taking();
  // Only real values are kept, so that replies cannot make the table grow.
  if (members.length) byValue.set(value, members);
  return members.length || !repairer ? members : taking(repairer);
}
