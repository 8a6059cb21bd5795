// The code that reads one part of a container: an item, or a field with its absence and its default.
import {
  admitsNull,
  membersOf,
  type Container,
  type Field,
  type Shape,
} from "../../model/shape.js";
import { indent, jsonLiteral, pascalCase, stringLiteral, WIDTH } from "../code.js";
import { shortcutOf } from "./checks.js";
import type { Drafting } from "./readers.js";

export function access(key: string): string {
  return key in Object.prototype ? `rt.own(v, ${stringLiteral(key)})` : `v[${stringLiteral(key)}]`;
}

export function assignment({ key, decodedKey = key }: Field, value: string, out = "out"): string {
  return decodedKey in Object.prototype
    ? `rt.put(${out}, ${stringLiteral(decodedKey)}, ${value});`
    : `${out}[${stringLiteral(decodedKey)}] = ${value};`;
}

/**
 * Up to this many fields, an object's scalars and keys are tested in its own reader. Past it, comparing
 * each key with all the others is slower than a call, and so is the type checking of so many branches.
 */
const MAX_INLINE_FIELDS = 16;

export function isNarrow(container: Container): boolean {
  return container.kind === "array" || container.fields.length <= MAX_INLINE_FIELDS;
}

/** For one container's reader. Each part is loaded once: into `x`, where it is needed twice. */
export class PartReading {
  readonly #drafting: Drafting;
  /** Whether keys and scalars are tested in this reader, and not by a call. */
  readonly testsInPlace: boolean;
  readonly #isRepeated: boolean;
  #usesX = false;

  constructor(drafting: Drafting, testsInPlace: boolean, isRepeated: boolean) {
    this.#drafting = drafting;
    this.testsInPlace = testsInPlace;
    this.#isRepeated = isRepeated;
  }

  /** What the code so far needs before it. */
  declarations(): string[] {
    return this.#usesX ? [this.#drafting.typed ? "let x: unknown;" : "let x;"] : [];
  }

  read(shape: Shape, reader: string, input: string, key: string): string {
    // More code slows an import, so it goes where it runs many times, and to the costliest call.
    const isWorthIt = this.testsInPlace && (this.#isRepeated || shape.kind === "number");
    const shortcut = isWorthIt && shortcutOf(shape, input === "x" ? input : `(x = ${input})`, "x");
    if (!shortcut) return `${reader}(${input}, c, ${key})`;
    this.#usesX = true;
    return conditional(shortcut, "x", `${reader}(x, c, ${key})`);
  }

  /** The field's value, or what stands for it where it is absent. */
  value(field: Field, reader: string, input: string, key: string): string {
    if (!field.optional) return this.read(field.shape, reader, input, key);
    const fallback = defaultCode(field, key, this.#drafting);
    return conditional(this.#isAbsent(field, input), fallback, `${reader}(x, c, ${key})`);
  }

  /** A statement that gives `out` an optional field, if it is there. */
  store(field: Field, reader: string): string {
    const { key, shape } = field;
    const test = `if (${this.#isAbsent(field, access(key), true)})`;
    const store = assignment(field, this.read(shape, reader, "x", stringLiteral(key)));
    return `${test}${test.length + store.length < WIDTH - 3 ? ` ${store}` : `\n${indent(store)}`}`;
  }

  #isAbsent(field: Field, input: string, negated = false): string {
    this.#usesX = true;
    return absence(field, `(x = ${input})`, "x", negated);
  }
}

/** The test that an optional field is absent. `first` and `again` are its value's first and later mentions. */
export function absence(
  { listed, shape }: Field,
  first: string,
  again: string,
  negated = false,
): string {
  if (listed) return `${negated ? "!" : ""}rt.isAbsent${first}`;
  const [is, or] = negated ? ["!==", "&&"] : ["===", "||"];
  // Faster than `== null`, which must also look for `document.all`.
  return admitsNull(shape)
    ? `${first} ${is} undefined`
    : `${first} ${is} null ${or} ${again} ${is} undefined`;
}

function conditional(test: string, yes: string, no: string): string {
  return test.length + yes.length + no.length < WIDTH - 20
    ? `${test} ? ${yes} : ${no}`
    : `${test}\n  ? ${yes}\n  : ${no}`;
}

/** A default is JSON in the plain form. Reading it each time gives a fresh value, with its own defaults. */
function defaultCode(field: Field, key: string, { plainReader, hint }: Drafting): string {
  if (!field.default) return "undefined";
  const { json, plain = field.shape } = field.default;
  const isDecoded = membersOf(plain).some(
    (it) => it.codec ?? (it.kind === "ref" ? "into" in it.to : "into" in it),
  );
  const isFlat = (it: unknown): boolean => typeof it !== "object" || it === null;
  if (!isDecoded && (isFlat(json) || jsonLiteral(json) === "[]")) return jsonLiteral(json);
  return `rt.readDefault(${jsonLiteral(json)}, c, ${key}, ${plainReader(plain, hint + pascalCase(field.key))})`;
}
