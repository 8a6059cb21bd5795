// The code that reads one part of a container: an item, or a field with its absence and its default.
import { admitsNull, membersOf, type Field, type Shape } from "../../model/shape.js";
import { indent, jsonLiteral, pascalCase, stringLiteral, WIDTH } from "../code.js";
import { shortcutOf } from "./checks.js";
import type { Effort } from "./effort.js";
import type { Drafting } from "./readers.js";

export function access(key: string): string {
  return key in Object.prototype ? `rt.own(v, ${stringLiteral(key)})` : `v[${stringLiteral(key)}]`;
}

export function assignment({ key, decodedKey = key }: Field, value: string, out = "out"): string {
  return decodedKey in Object.prototype
    ? `rt.put(${out}, ${stringLiteral(decodedKey)}, ${value});`
    : `${out}[${stringLiteral(decodedKey)}] = ${value};`;
}

/** For one container's reader. Each part is loaded once: into `x`, where it is needed twice. */
export class PartReading {
  readonly #drafting: Drafting;
  readonly effort: Effort;
  #usesX = false;

  constructor(drafting: Drafting, effort: Effort) {
    this.#drafting = drafting;
    this.effort = effort;
  }

  /** What the code so far needs before it. */
  declarations(): string[] {
    return this.#usesX ? [this.#drafting.typed ? "let x: unknown;" : "let x;"] : [];
  }

  read(shape: Shape, reader: string, input: string, key: string): string {
    const isWorthIt =
      this.effort === "all" || (this.effort === "costliest" && shape.kind === "number");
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
    return absence(field, `(x = ${input})`, this.effort === "all" ? "x" : undefined, negated);
  }
}

/** The test that an optional field is absent. `first` and `again` are its value's first and later mentions. */
export function absence(
  { listed, shape }: Field,
  first: string,
  again: string | undefined,
  negated = false,
): string {
  if (listed) return `${negated ? "!" : ""}rt.isAbsent${first}`;
  const [is, or] = negated ? ["!==", "&&"] : ["===", "||"];
  if (admitsNull(shape)) return `${first} ${is} undefined`;
  // `== null` is shorter but slower, as it must also look for `document.all`.
  return again
    ? `${first} ${is} null ${or} ${again} ${is} undefined`
    : `${first} ${is.slice(0, 2)} null`;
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
