// The part of JSON Schema that the plain form is written in, and the size of a schema's smallest value.
import type { Json } from "../../templates/runtime/index.js";

/** The size of the smallest value past which a type gets no sample. */
export const MAX_SIZE = 100_000;

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  description?: string;
  type?: string | string[];
  enum?: Json[];
  anyOf?: Schema[];
  /** Holds a scalar's second `pattern`, `format` or `multipleOf`. */
  allOf?: Schema[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  prefixItems?: Schema[];
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | false;
  propertyNames?: Schema;
  minProperties?: number;
  maxProperties?: number;
}

export function everyValueOf<Key extends "pattern" | "format" | "multipleOf">(
  schema: Schema,
  keyword: Key,
): NonNullable<Schema[Key]>[] {
  return [schema, ...(schema.allOf ?? [])].map((it) => it[keyword]).filter((it) => it != null);
}

/** A schema with its definitions. */
export class Document {
  readonly root: Schema;
  readonly #referred = new Map<string, Schema>();
  readonly #referredSizes = new Map<Schema, number>();
  readonly #sizes = new Map<Schema, number>();

  constructor(root: Schema) {
    this.root = root;
    this.#referred.set("#", root);
    for (const [name, schema] of Object.entries(root.$defs ?? {}))
      this.#referred.set(`#/$defs/${name}`, schema);
    // A recursive type's size is unknown until that of its way out is known.
    for (let isChanging = true; isChanging;) {
      isChanging = false;
      this.#sizes.clear();
      for (const schema of this.#referred.values()) {
        const size = this.sizeOf(schema);
        if (size >= (this.#referredSizes.get(schema) ?? Infinity)) continue;
        this.#referredSizes.set(schema, size);
        isChanging = true;
      }
    }
  }

  /** The schemas that a reference or a union stands for. */
  alternativesOf(schema: Schema): Schema[] | undefined {
    if (schema.$ref) return [this.#referred.get(decodeURIComponent(schema.$ref))!];
    return Array.isArray(schema.type)
      ? schema.type.map((type) => (type === "null" ? { type } : { ...schema, type }))
      : schema.anyOf;
  }

  /** About how many values and characters its smallest value has. */
  sizeOf(schema: Schema): number {
    let size = this.#sizes.get(schema);
    if (size === undefined) this.#sizes.set(schema, (size = this.#measure(schema)));
    return size;
  }

  #measure(schema: Schema): number {
    const alternatives = this.alternativesOf(schema);
    if (schema.$ref) return this.#referredSizes.get(alternatives![0]!) ?? Infinity;
    if (alternatives)
      return alternatives.reduce((least, it) => Math.min(least, this.sizeOf(it)), Infinity);
    // Least of all, so that the smallest value of a nullable place is `null`.
    if (schema.type === "null") return 0.5;
    const { properties, required = [], prefixItems = [], minItems = 0, minProperties = 0 } = schema;
    const parts = [...required.map((key) => properties![key]!), ...prefixItems.slice(0, minItems)];
    const missing = minItems + minProperties - parts.length;
    const filler = schema.items ?? (schema.additionalProperties || {});
    return (
      parts.reduce((sum, it) => sum + this.sizeOf(it), 1 + (schema.minLength ?? 0)) +
      (missing > 0 ? missing * this.sizeOf(filler) : 0)
    );
  }
}
