import { AS_WRITTEN, Builder, asWritten } from "../reply/builder.js";
import { checkText } from "../reply/candidates.js";
import type { Reader } from "../core/context.js";
import { StructuredError } from "../core/error.js";
import { Finder, type Listener } from "../reply/finder.js";
import {
  repairerOf,
  tableOf,
  traced,
  unwrap,
  type Form,
  type NamedForm,
  type Result,
} from "../core/form.js";
import { anyJson, nonNullJson, objectJson } from "../core/json.js";
import type { LayoutTable } from "../core/layout.js";
import { MAX_DEPTH } from "../core/limits.js";
import { own, put, type Fields } from "../core/objects.js";
import { isEnvelope, soleListKey, takesArrays } from "../reply/root.js";
import type { JsonScanner } from "../reply/scanner.js";

/** What is known of a `T` so far. A union stays a union, so its tag still narrows it. */
export type DeepPartial<T> = unknown extends T
  ? T
  : T extends
        | string
        | number
        | boolean
        | bigint
        | null
        | undefined
        | Date
        | Uint8Array
        | { toJSON(): string }
    ? T
    : T extends ReadonlyMap<infer K, infer V>
      ? Map<DeepPartial<K>, DeepPartial<V>>
      : T extends ReadonlySet<infer V>
        ? Set<DeepPartial<V>>
        : T extends readonly (infer V)[]
          ? V[] extends T
            ? DeepPartial<V>[]
            : { -readonly [K in keyof T]?: DeepPartial<T[K]> }
          : { -readonly [K in keyof T]?: DeepPartial<T[K]> };

export interface Stream<T> {
  /** Takes the next piece of the reply. Returns the partial value: one live value, changed in place. */
  push(chunk: string): DeepPartial<T> | undefined;
  /** The partial value with a new identity. Finished parts are shared between snapshots. */
  snapshot(): DeepPartial<T> | undefined;
  /** Whether the part at this path of the partial value is complete, so that no later chunk adds to it. */
  isDone(path: readonly (string | number)[]): boolean;
  /** Validates the whole reply, as `fromText` does. */
  end(): T;
  safeEnd(): Result<T>;
}

/** Stands around a root that is a bare string, since the scanner reads only containers. */
const aroundString: Reader = (v) => v;

class PartialValue extends Builder implements Listener {
  rootReader: Reader;

  private readonly type: NamedForm;
  /** The usual first key of a reply, which is the type's own and so no envelope. */
  private readonly firstKey: string | undefined;
  private readonly repairs: boolean;
  /** An earlier candidate stays on show until a later one has something of its own. */
  private earlier: unknown;
  /** Where the candidate on show starts. */
  private shownFrom = 0;
  /** Set until a bracket or key shows which layers the answer has around it. */
  private isAtTop = false;

  constructor(type: NamedForm, table: LayoutTable, repair: boolean) {
    super(table, repairerOf(type.form, repair), type.form.choices);
    this.type = type;
    this.firstKey = table.get(type.form.read)?.fields?.[0]?.[0];
    this.repairs = repair;
    this.rootReader = type.form.read;
  }

  current(): unknown {
    return this.hasContent || this.earlier === undefined ? this.root : this.earlier;
  }

  begin(start: number): undefined {
    if (this.hasContent) this.earlier = this.root;
    this.shownFrom = start;
    this.reset(this.rootReader);
    this.isAtTop = this.repairs && this.rootReader !== aroundString;
    return undefined;
  }

  override open(isArray: boolean): void {
    if (this.isAtTop && isArray) {
      const { form } = this.type;
      const listKey = soleListKey(form);
      // The only item of a list is read as if the list were not there.
      if (listKey === undefined && !takesArrays(form)) return;
      this.isAtTop = false;
      if (listKey === undefined) this.reset(this.unwrapped());
      else {
        super.open(false);
        super.key(listKey);
      }
    }
    super.open(isArray);
  }

  override key(key: string): void {
    if (this.isAtTop) {
      if (key !== this.firstKey && isEnvelope(this.type, key)) return this.reset(this.rootReader);
      this.isAtTop = false;
      if (this.type.form.wrapped && key.toLowerCase() !== "value") {
        this.reset(this.unwrapped());
        super.open(false);
      }
    }
    super.key(key);
  }

  override close(): void {
    if (this.isOpen()) super.close();
  }

  private unwrapped(): Reader {
    const { form } = this.type;
    return form.wrapped ? tableOf(form).get(form.read)!.fields![0]![1] : form.read;
  }

  reasoned(start: number): void {
    if (start > this.shownFrom) return;
    this.earlier = undefined;
    this.reset(this.rootReader);
  }

  failed({ committed }: JsonScanner): void {
    if (!committed) this.reset(this.rootReader);
  }

  repair(): void {}

  found(): void {}
}

const tables = /* @__PURE__ */ new WeakMap<Form, LayoutTable>();

function streamTableOf(form: Form): LayoutTable {
  let table = tables.get(form);
  if (!table) {
    table = new Map(tableOf(form)).set(aroundString, { items: form.read, into: "value" });
    for (const reader of [asWritten, anyJson, nonNullJson, objectJson])
      table.set(reader, AS_WRITTEN);
    tables.set(form, table);
  }
  return table;
}

export function createStream<T>(
  type: NamedForm,
  repair: boolean,
  finish: (text: string) => Result<T>,
): Stream<T> {
  const { form } = type;
  const table = streamTableOf(form);
  const partial = new PartialValue(type, table, repair);
  const finder = new Finder(partial);
  let mayBeString = !!table.get(form.read)?.text;
  let text = "";
  let result: Result<T> | undefined;
  const safeEnd = (): Result<T> => (result ??= finish(text));

  return {
    push(chunk) {
      if (result)
        throw result.ok
          ? new StructuredError("config", "The stream has ended.")
          : traced(result.error);
      try {
        checkText(chunk, text.length);
        text += chunk;
        if (mayBeString && chunk.trim()) {
          mayBeString = false;
          if (chunk.trim()[0] === '"') {
            partial.rootReader = aroundString;
            finder.push("[");
            partial.rootReader = form.read;
          }
        }
        finder.push(chunk);
      } catch (error) {
        if (error instanceof StructuredError) result = { ok: false, error };
        throw error;
      }
      return partial.current() as DeepPartial<T>;
    },
    snapshot() {
      const value = partial.current();
      return copyOpen(value, new Set([value, ...partial.openContainers()])) as DeepPartial<T>;
    },
    isDone(path) {
      const open = partial.openContainers();
      let [holder, value]: unknown[] = [undefined, partial.current()];
      for (const key of path) {
        if (value === undefined || !open.includes(value)) break;
        [holder, value] = [value, partAt(value, key)];
      }
      if (value === undefined) return false;
      return (
        !open.includes(value) &&
        !(typeof value === "string" && partial.isGrowing(holder, path[path.length - 1]))
      );
    },
    end: () => unwrap(safeEnd()),
    safeEnd,
  };
}

/** What a stream shows after the text of `json`. Only a scalar, or what `JSON.stringify` changes, goes through that text. */
export function partialOf<T>(
  type: NamedForm,
  json: unknown,
  stream: () => Stream<T>,
): DeepPartial<T> | undefined {
  if (json === undefined) return undefined;
  if (typeof json !== "object" || !json || !isJson(json, 1))
    return stream().push(JSON.stringify(json));
  const partial = new PartialValue(type, streamTableOf(type.form), true);
  partial.begin(0);
  partial.replay(json);
  return partial.current() as DeepPartial<T>;
}

/** Whether a value would come back from its JSON text as it is. */
function isJson(v: unknown, depth: number): boolean {
  if (typeof v === "string" || typeof v === "boolean" || v === null) return true;
  if (typeof v !== "object") return Number.isFinite(v) && !Object.is(v, -0);
  const isArray = Array.isArray(v);
  if (depth > MAX_DEPTH || "toJSON" in v || !(isArray || v.constructor === Object)) return false;
  for (const part of isArray ? v : Object.values(v)) if (!isJson(part, depth + 1)) return false;
  return true;
}

function partAt(container: unknown, key: string | number): unknown {
  if (container instanceof Map) return container.get(key);
  return container instanceof Set
    ? Array.from(container)[Number(key)]
    : own(container as Fields, String(key));
}

function copyOpen(value: unknown, open: Set<unknown>): unknown {
  if (typeof value !== "object" || !value || !open.has(value)) return value;
  const copy = (part: unknown): unknown => copyOpen(part, open);
  if (Array.isArray(value)) return value.map(copy);
  if (value instanceof Set) return new Set(Array.from(value, copy));
  if (value instanceof Map) return new Map(Array.from(value, ([key, part]) => [key, copy(part)]));
  // What a codec has made is complete, and a copy would lose its class.
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const fields = value as Fields;
  const out: Fields = {};
  for (const key of Object.keys(fields)) put(out, key, copy(fields[key]));
  return out;
}
