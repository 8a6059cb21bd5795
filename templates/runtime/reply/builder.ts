// Builds a value from a scanner's events, decoding each part as soon as it is certain.
import {
  accepts,
  createContext,
  type Choices,
  type Context,
  type Repairer,
  type Reader,
} from "../core/context.js";
import type { Path } from "../core/error.js";
import {
  fieldInAnyCase,
  fieldOf,
  membersTagged,
  type FieldLayout,
  type Layout,
  type LayoutTable,
} from "../core/layout.js";
import { put, type Fields } from "../core/objects.js";
import { string } from "../core/scalars.js";

/** Takes JSON as it comes. */
export const asWritten: Reader = (v) => v;

export const AS_WRITTEN: Layout = { fields: [], others: asWritten, items: asWritten, text: true };

const SKIPPED: Layout = {};

/** One open container. */
interface Frame {
  parent: Frame | undefined;
  isArray: boolean;
  layout: Layout;
  out: unknown;
  /** The current key as written, and how many values have ended. */
  key: string;
  count: number;
  field: FieldLayout | undefined;
  fieldIndex: number;
  /** The reader of the current value; without one the value is skipped. */
  reader: Reader | undefined;
  /** Where rest items start in their tuple. */
  offset: number;
  /** Set while the container is collected as written, to be read by this once more is known. */
  deferred: Reader | undefined;
  /** The members that it may still be, of that union. */
  members: Reader[] | undefined;
  union: Layout | undefined;
}

function frameOf(parent: Frame | undefined, isArray: boolean, reader: Reader | undefined): Frame {
  return {
    parent,
    isArray,
    layout: SKIPPED,
    out: undefined,
    key: "",
    count: 0,
    field: undefined,
    fieldIndex: -1,
    reader,
    offset: 0,
    deferred: undefined,
    members: undefined,
    union: undefined,
  };
}

export class Builder {
  /** The value so far. */
  root: unknown;
  /** Whether any scalar of the value has been accepted. */
  hasContent = false;

  private readonly table: LayoutTable;
  private readonly context: Context;
  /** Where a string that is still growing stands. */
  private growing: Frame | undefined;
  private top: Frame = frameOf(undefined, false, undefined);

  constructor(table: LayoutTable, repairer?: Repairer, choices?: Choices) {
    this.table = table;
    this.context = createContext(repairer, choices);
  }

  reset(reader: Reader): void {
    this.root = this.growing = undefined;
    this.hasContent = false;
    this.top = frameOf(undefined, false, reader);
  }

  open(isArray: boolean): void {
    const frame = (this.top = frameOf(this.top, isArray, undefined));
    const { reader } = frame.parent!;
    if (reader) this.assign(frame, reader);
  }

  key(key: string): void {
    const frame = this.top;
    if (frame.members) {
      const { tag } = frame.union!;
      // The type's own copy of a string is far quicker to use as a key.
      if (key === tag) return this.select(frame, tag);
      this.narrow(
        frame,
        this.fitting(frame, (layout) => layout.others ?? layout.open ?? fieldOf(layout, key)),
      );
    }
    this.select(frame, key);
  }

  text(soFar: string): void {
    const frame = this.top;
    const { reader } = frame;
    if (reader !== string && !(reader && this.table.get(reader)?.text)) return;
    if (!frame.deferred && !isFixedOnceIn(frame)) this.store((this.growing = frame), soFar);
    this.hasContent = true;
  }

  value(scalar: unknown): void {
    const frame = this.top;
    this.growing = undefined;
    this.read(frame, frame.reader, scalar);
    if (frame.members && scalar !== null) this.narrow(frame, this.taking(frame, scalar));
    this.advance(frame);
  }

  close(): void {
    const { parent, deferred, out, layout, count } = this.top;
    if (layout.into === "nullable" && !count) this.store(parent!, null);
    this.top = parent!;
    if (deferred) this.read(parent!, deferred, out);
    this.advance(parent!);
  }

  /** Takes a value as it would the events of its JSON text. */
  replay(json: unknown): void {
    if (typeof json !== "object" || json === null) return this.value(json);
    const isArray = Array.isArray(json);
    this.open(isArray);
    if (isArray) for (const item of json) this.replay(item);
    else {
      for (const key of Object.keys(json)) {
        this.key(key);
        this.replay((json as Fields)[key]);
      }
    }
    this.close();
  }

  /** The path, as written, of the current value or of its container. */
  path(inSlot: boolean): Path {
    const path: Path = [];
    for (let frame = inSlot ? this.top : this.top.parent; frame?.parent; frame = frame.parent) {
      path.push(frame.isArray ? frame.count : frame.key);
    }
    return path.reverse();
  }

  /** The innermost open container; none outside the value. */
  protected innermost(): unknown {
    return this.top.out;
  }

  protected isOpen(): boolean {
    return !!this.top.parent;
  }

  /** Whether the string under `key` of `holder`, or at the root, is still growing. */
  isGrowing(holder: unknown, key: unknown): boolean {
    let frame = this.growing;
    while (frame?.parent && standsForItem(frame.layout)) frame = frame.parent;
    if (!frame?.parent) return !!frame && holder === undefined;
    const { into } = frame.layout;
    if (into === "entry")
      return frame.parent.out === holder && String((frame.out as Fields)["key"]) === String(key);
    const own =
      into === "tuple" ? frame.fieldIndex : frame.isArray ? frame.offset + frame.count : frame.key;
    return frame.out === holder && String(own) === String(key);
  }

  /** The containers that may still change. */
  openContainers(): unknown[] {
    const containers: unknown[] = [];
    for (let frame: Frame | undefined = this.top; frame; frame = frame.parent)
      containers.push(frame.out);
    return containers;
  }

  private assign(frame: Frame, reader: Reader): void {
    const { isArray } = frame;
    const parent = frame.parent!;
    const layout = this.table.get(reader);
    if (layout?.members) {
      const isTagged = !isArray && layout.tag !== undefined;
      const members = isTagged
        ? layout.members
        : layout.members.filter((it) => holds(this.table.get(it), isArray));
      if (members.length === 1) return this.assign(frame, members[0]!);
      if (members.length && !isArray) frame.members = members;
      frame.union = layout;
      if (members.length || this.context.repairer?.wants) this.defer(frame, reader);
      return;
    }
    const into = layout?.into;
    const isWhole = !layout || layout.codec || layout.parts || into === "json" || into === "null";
    if (isWhole || (standsForItem(layout) && isFixedOnceIn(parent)))
      return this.defer(frame, reader);
    if (!holds(layout, isArray)) {
      // A repair may read it once it is whole.
      if (this.context.repairer?.wants) this.defer(frame, reader);
      return;
    }
    frame.layout = layout;
    frame.reader = isArray ? (layout.elements?.[0] ?? layout.items) : undefined;
    if (parent.field?.[2] === "spread") {
      frame.out = parent.out;
      frame.offset = parent.fieldIndex;
    } else if (!standsForItem(layout)) {
      frame.out =
        into === "set"
          ? new Set()
          : into === "map"
            ? new Map()
            : into === "tuple" || (isArray && !into)
              ? []
              : {};
      if (into !== "entry") this.store(parent, frame.out);
    }
  }

  private defer(frame: Frame, reader: Reader): void {
    frame.deferred = reader;
    frame.layout = AS_WRITTEN;
    frame.reader = asWritten;
    frame.out = frame.isArray ? [] : {};
  }

  private fitting(frame: Frame, fits: (layout: Layout) => unknown): Reader[] {
    return frame.members!.filter((member) => {
      const layout = this.table.get(member);
      return layout?.fields && fits(layout);
    });
  }

  /** The members that take a scalar under the current key. */
  private taking(frame: Frame, scalar: unknown): Reader[] {
    const { repairer } = this.context;
    if (frame.key === frame.union!.tag)
      return membersTagged(frame.union!, scalar, this.table, repairer);
    return this.fitting(frame, (layout) => {
      const reader = fieldOf(layout, frame.key)?.[1] ?? layout.others;
      return !reader || accepts(reader, scalar, repairer);
    });
  }

  /** Once one member of a union is left, what was collected so far is read as that member. */
  private narrow(frame: Frame, members: Reader[]): void {
    if (members.length) frame.members = members;
    if (members.length !== 1) return;
    const collected = frame.out as Fields;
    frame.members = frame.deferred = undefined;
    this.assign(frame, members[0]!);
    for (const key of Object.keys(collected)) {
      this.select(frame, key);
      if (frame.field?.[2] === "spread") this.replay(collected[key]);
      else this.read(frame, frame.reader, collected[key]);
    }
  }

  private select(frame: Frame, key: string): void {
    const { fields, others } = frame.layout;
    frame.key = key;
    if (!fields) return;
    frame.reader = others;
    if (frame.layout === AS_WRITTEN) return;
    // Keys mostly come in schema order.
    let index = frame.fieldIndex + 1;
    if (index >= fields.length || fields[index]![0] !== key)
      index = fields.findIndex((it) => it[0] === key);
    if (index < 0 && this.context.repairer?.wants)
      index = fields.indexOf(fieldInAnyCase(frame.layout, key)!);
    frame.fieldIndex = index;
    const field = (frame.field = index < 0 ? undefined : fields[index]);
    if (!field) return;
    frame.key = field[3] ?? field[0];
    frame.reader = field[1];
  }

  private advance(frame: Frame): void {
    frame.count++;
    const { elements, items } = frame.layout;
    if (elements) frame.reader = elements[frame.count] ?? items;
  }

  /** A value that does not fit is not shown; neither is a `null` that stands for absence. */
  private read(frame: Frame, reader: Reader | undefined, json: unknown): void {
    if (!reader) return;
    let value = json;
    // Most values are strings, which need no call, nor a note for each `null`.
    if (reader !== string) {
      const c = this.context;
      value = reader(json, c, undefined);
      const fits = !c.failures;
      if (c.notes.length) c.notes = [];
      c.failures = c.repairs = 0;
      if (!fits) return;
    } else if (typeof json !== "string") return;
    this.store(frame, value);
    if (!frame.deferred) this.hasContent = true;
  }

  private store(frame: Frame, value: unknown): void {
    const { out, parent, layout } = frame;
    const { into } = layout;
    if (!parent) this.root = value;
    else if (!into) {
      if (frame.isArray) (out as unknown[])[frame.offset + frame.count] = value;
      else put(out as Fields, frame.key, value);
    } else if (standsForItem(layout)) this.store(parent, value);
    else if (into === "tuple") (out as unknown[])[frame.fieldIndex] = value;
    else if (into === "set") (out as Set<unknown>).add(value);
    else if (into === "entry") {
      const entry = out as Fields;
      entry[frame.key] = value;
      if (!("key" in entry && "value" in entry)) return;
      if (parent.out instanceof Map) parent.out.set(entry["key"], entry["value"]);
      else put(parent.out as Fields, String(entry["key"]), entry["value"]);
    }
  }
}

function standsForItem({ into }: Layout): boolean {
  return into === "value" || into === "optional" || into === "nullable";
}

/** A key or a member of a set cannot change once it is in. */
function isFixedOnceIn({ layout, key }: Frame): boolean {
  return layout.into === "set" || (layout.into === "entry" && key === "key");
}

function holds(layout: Layout | undefined, isArray: boolean): boolean {
  return !!(isArray ? (layout?.items ?? layout?.elements) : layout?.fields);
}
