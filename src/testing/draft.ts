// A random JSON value for a schema, in which any one place can be drawn again.
import { fingerprint, type Json, type Path } from "../../templates/runtime/index.js";
import type { Chance } from "./chance.js";
import { hintsIn } from "./hints.js";
import { numberFor } from "./numbers.js";
import { MAX_SIZE, type Document, type Schema } from "./schema.js";
import { fitsString, likelyStrings, stringFor } from "./strings.js";

/** The size that a value may have beyond what its type requires. */
const SPARE = 100;

/** Items or keys beyond those required. */
const MOST_EXTRA = 3;

/** Draws of an item or a key, until it is unlike those before it. */
const DISTINCT_TRIES = 2000;

/** Draws of one place, after its guesses, before the fault is sought in what holds it. */
const PATIENCE = 12;

const ANYTHING: Schema[] = [
  ...["string", "number", "boolean", "null"].map((type) => ({ type })),
  { type: "array", items: { type: "number" } },
  { type: "object", additionalProperties: { type: "string" } },
];

const KEY: Schema = { type: "string", pattern: "^[a-z]{3,}$" };

/** A reference or a union is a place of its own, around that of the alternative that it took. */
export interface Place {
  schema: Schema;
  parent: Place | undefined;
  /** Its own, after those of the references and unions around it. */
  description: string;
  content:
    | { kind: "json"; json: Json }
    | { kind: "alternative"; place: Place }
    | { kind: "array" | "object"; parts: Map<string | number, Place> };
  redraws: number;
  /** Values that are yet to be tried here. */
  guesses?: Json[];
}

export function jsonOf({ content }: Place): Json {
  if (content.kind === "json") return content.json;
  if (content.kind === "alternative") return jsonOf(content.place);
  const entries = [...content.parts].map(([key, part]) => [key, jsonOf(part)] as const);
  return content.kind === "array" ? entries.map(([, json]) => json) : Object.fromEntries(entries);
}

/** The innermost place on a path. */
function placeAt(place: Place, path: Path): Place {
  const { content } = place;
  if (content.kind === "alternative") return placeAt(content.place, path);
  const part = content.kind !== "json" && path.length > 0 && content.parts.get(path[0]!);
  return part ? placeAt(part, path.slice(1)) : place;
}

export class Draft {
  readonly root: Place;
  /** How many places have been drawn so far. */
  draws = 0;
  readonly #document: Document;
  readonly #chance: Chance;
  readonly #examples: readonly Json[];
  /** The strings for which the search found nothing. It is too slow to repeat. */
  readonly #unmatched = new Set<Schema>();
  #spare = SPARE;

  constructor(document: Document, chance: Chance, examples: readonly Json[]) {
    this.#document = document;
    this.#chance = chance;
    this.#examples = examples;
    this.root = this.#place(document.root, undefined);
  }

  /** Draws again the places that the parser has refused, or what holds them once they are worn out. */
  redrawRefused(paths: Path[]): void {
    const isWornOut = (it: Place): boolean =>
      this.#unmatched.has(it.schema) || it.redraws >= (it.schema.$ref ? 0 : PATIENCE);
    const places = new Set<Place>();
    for (const path of paths) {
      let place = placeAt(this.root, path);
      while (place.parent && isWornOut(place)) place = place.parent;
      places.add(place);
    }
    for (const place of places) {
      const guess = (place.guesses ??= this.#guessesFor(place)).shift();
      // The smallest value leaves out whatever cannot be drawn, and a rule may ask for a larger one.
      this.#spare = this.#chance.pick([0, SPARE / 10, SPARE]);
      place.content =
        guess === undefined ? this.#draw(place, place.redraws++) : { kind: "json", json: guess };
    }
  }

  #guessesFor(place: Place): Json[] {
    const { schema } = place;
    const guesses = [...this.#examples, ...hintsIn(place.description)];
    if (schema.type === "array") return [...guesses, ...guesses.map((it) => [it])];
    if (schema.type !== "string" || schema.enum) return guesses;
    return [
      ...guesses.filter((it) => typeof it === "string" && fitsString(schema, it)),
      ...likelyStrings(schema, this.#chance),
    ];
  }

  #place(schema: Schema, parent: Place | undefined, tries = 0): Place {
    const outer = parent && this.#alternativesOf(parent.schema) ? parent.description : "";
    const description = schema.description ? `${outer}\n${schema.description}` : outer;
    const place = { schema, parent, description, redraws: 0 } as Place;
    place.content = this.#draw(place, tries);
    return place;
  }

  #alternativesOf(schema: Schema): Schema[] | undefined {
    return this.#document.alternativesOf(schema) ?? (schema.type ? undefined : ANYTHING);
  }

  /** The more `tries` have failed here, the wider the choice of scalars. */
  #draw(place: Place, tries: number): Place["content"] {
    const { schema } = place;
    this.draws++;
    const members = this.#alternativesOf(schema);
    if (members)
      return { kind: "alternative", place: this.#place(this.#choose(members), place, tries) };
    if (schema.type === "array") return { kind: "array", parts: this.#items(place) };
    if (schema.type === "object") return { kind: "object", parts: this.#fields(place) };
    // Where none is found, the parser refuses `null` and says what it expects.
    return { kind: "json", json: this.#scalar(place, tries) ?? null };
  }

  #scalar({ schema, description }: Place, tries: number): Json | undefined {
    const chance = this.#chance;
    if (schema.enum) {
      const values = schema.enum.filter((it) => typeof it !== "string" || fitsString(schema, it));
      return values.length ? chance.pick(values) : undefined;
    }
    if (schema.type === "null") return null;
    if (schema.type === "boolean") return chance.coin();
    if (schema.type !== "string") return numberFor(schema, tries > 0, chance);
    if (this.#unmatched.has(schema)) return undefined;
    const text =
      stringFor(schema, tries > PATIENCE / 2, chance) ??
      [...this.#examples, ...hintsIn(description)].find(
        (it) => typeof it === "string" && fitsString(schema, it),
      );
    if (text === undefined) this.#unmatched.add(schema);
    return text;
  }

  #choose(members: Schema[]): Schema {
    const sizes = members.map((it) => this.#document.sizeOf(it));
    const least = Math.min(...sizes);
    const most = this.#spare > 0 ? Math.max(least, MAX_SIZE) : least;
    const index = this.#chance.pick([...sizes.keys()].filter((i) => sizes[i]! <= most));
    this.#spare -= sizes[index]! - least;
    return members[index]!;
  }

  /** Whether there is room for a part that the type does not require. If so, the room is taken. */
  #affords(schema: Schema): boolean {
    const size = this.#document.sizeOf(schema);
    if (this.#spare <= 0 || size > MAX_SIZE) return false;
    this.#spare -= size;
    return true;
  }

  /** A place whose value is not among those `seen`, if one is found. */
  #distinct(
    schema: Schema,
    parent: Place,
    seen: Set<string>,
    isNeeded: boolean,
  ): Place | undefined {
    for (let tries = 0; tries < (isNeeded ? DISTINCT_TRIES : 1); tries++) {
      // Smallest values are often all alike.
      if (tries) this.#spare = Math.max(this.#spare, Math.min(tries, SPARE));
      const place = this.#place(schema, parent, tries);
      if (seen.size < seen.add(fingerprint(jsonOf(place))).size) return place;
    }
    return undefined;
  }

  #items(array: Place): Map<number, Place> {
    const {
      prefixItems = [],
      items,
      minItems = 0,
      maxItems = Infinity,
      uniqueItems,
    } = array.schema;
    const most = Math.min(maxItems, Math.max(minItems, prefixItems.length) + MOST_EXTRA);
    const length = this.#chance.between(Math.min(minItems, most), most);
    const parts = new Map<number, Place>();
    const seen = new Set<string>();
    for (let i = 0; i < length; i++) {
      const schema = prefixItems[i] ?? items ?? {};
      if (i >= minItems && !this.#affords(schema)) break;
      const item = uniqueItems
        ? this.#distinct(schema, array, seen, i < minItems)
        : this.#place(schema, array);
      if (!item) break;
      parts.set(i, item);
    }
    return parts;
  }

  #fields(object: Place): Map<string, Place> {
    const { properties = {}, additionalProperties: others, propertyNames = KEY } = object.schema;
    const { minProperties = 0, maxProperties = Infinity } = object.schema;
    const declared = Object.keys(properties);
    const required = new Set(object.schema.required);
    const keys = new Set(required);
    const parts = new Map<string, Place>();
    // In a random order, so that the last fields get the spare room as often as the first.
    const order =
      this.#spare > 0 || minProperties ? this.#chance.shuffled(declared) : [...required];
    for (const key of order) {
      const isWanted = !keys.has(key) && keys.size < maxProperties && this.#chance.coin();
      if (isWanted && this.#affords(properties[key]!)) keys.add(key);
      if (keys.has(key)) parts.set(key, this.#place(properties[key]!, object));
    }

    const sizeAt = (key: string): number => this.#document.sizeOf(properties[key]!);
    const unused = parts.size < minProperties ? order.filter((it) => !parts.has(it)) : [];
    for (const key of unused.toSorted((a, b) => sizeAt(a) - sizeAt(b)))
      if (parts.size < minProperties && sizeAt(key) <= MAX_SIZE)
        parts.set(key, this.#place(properties[key]!, object));

    const wanted = Math.max(minProperties, parts.size + this.#chance.between(0, MOST_EXTRA));
    const seen = new Set(declared.map((it) => fingerprint(it)));
    while (others && parts.size < Math.min(wanted, maxProperties)) {
      const isNeeded = parts.size < minProperties;
      const name =
        (isNeeded || this.#affords(others)) &&
        this.#distinct(propertyNames, object, seen, isNeeded);
      const key = name && jsonOf(name);
      if (typeof key !== "string") break;
      parts.set(key, this.#place(others, object));
    }
    const inOrder = new Set([...declared.filter((it) => parts.has(it)), ...parts.keys()]);
    return new Map([...inOrder].map((key) => [key, parts.get(key)!]));
  }
}
