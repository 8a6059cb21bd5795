// Collects the readers of one module. Readers with the same code are one, within a form and across forms.
import type { Constraint } from "../../model/constraints.js";
import {
  isNever,
  membersOf,
  type Codec,
  type Container,
  type Member,
  type Shape,
} from "../../model/shape.js";
import type { Lowered } from "../../targets/lower.js";
import { readyReader } from "./checks.js";
import { indent, list, Names, pascalCase } from "../code.js";
import { codecReader } from "./codecs.js";
import { containerReader } from "./containers.js";
import { alternativesReader } from "./unions.js";

/** Stands for a reader's own name until it has one. No literal can hold it, as literals escape it. */
export const SELF = "\0";

export const READER_LOCALS = [
  "rt",
  "layouts",
  "v",
  "c",
  "key",
  "out",
  "mark",
  "x",
  "k",
  "count",
  "row",
];

export interface Draft {
  /** An expression, or statements. */
  body: string | string[];
  /** The properties of its layout. */
  layout: string[];
  /** It reads keys after a test that does not narrow `unknown` far enough. */
  isObject?: boolean;
}

/** What drafting a reader needs from the module. */
export interface Drafting {
  form: ReaderForm;
  /** Whether the code is TypeScript. */
  typed: boolean;
  /** What the reader is named after. */
  hint: string;
  reader(shape: Shape, hint: string): string;
  /** The reader of a shape that is in the plain form. */
  plainReader(shape: Shape, hint: string): string;
  constant(suffix: string, code: string): string;
  /** The expression for a codec. */
  codec(codec: Codec): string;
}

export type ReaderForm = Pick<Lowered, "rules" | "graph" | "encodings" | "plainOf" | "overlapOf">;

/** The name under which a module is imported that has the container's `read` and `layouts`, if another has them. */
type Elsewhere = (container: Container, form: ReaderForm, plain: ReaderForm) => string | undefined;

export class Readers {
  readonly declarations: string[] = [];
  /** The name under which the module has to import each codec. */
  readonly codecs = new Map<Codec, string>();
  readonly #layouts: string[] = [];
  readonly #names: Names;
  readonly #typed: boolean;
  readonly #elsewhere: Elsewhere | undefined;
  readonly #byCode = new Map<string, string>();
  readonly #byContainer = new Map<Container, string>();
  readonly #recursive = new Map<Container, Map<string, string>>();
  readonly #encodingsKeys = new Map<ReaderForm, string>();
  #firstRules: Lowered["rules"] | undefined;

  /** Without `typed` the code is JavaScript, which the build can run to check defaults. */
  constructor(names: Names, typed: boolean, elsewhere?: Elsewhere) {
    this.#elsewhere = elsewhere;
    this.#names = names;
    this.#typed = typed;
  }

  /** Declares the function `layouts`. */
  layouts(): string {
    const body = indent(`return ${list("[", this.#layouts, "]", 60)};`);
    return `function layouts()${this.#typed ? ": rt.Layouts" : ""} {\n${body}\n}`;
  }

  reader(shape: Shape, outerHint: string, form: ReaderForm, plain: ReaderForm): string {
    this.#firstRules ??= form.rules;
    if (isNever(shape)) return "rt.nothing";
    const coded = membersOf(shape).find((it) => it.codec);
    if (coded) {
      const hint = pascalCase(coded.codec!.name);
      return this.#declare(codecReader(shape, this.#drafting(hint, form, plain)), hint, form);
    }
    if (shape.kind === "ref") return this.#container(shape.to, outerHint, form, plain);
    const ready = shape.kind !== "union" && readyReader(shape);
    if (ready) return ready;
    const hint = pascalCase(structuralName(shape) ?? outerHint);
    return this.#declare(alternativesReader(shape, this.#drafting(hint, form, plain)), hint, form);
  }

  #container(container: Container, outerHint: string, form: ReaderForm, plain: ReaderForm): string {
    // A form with no encodings is read just as the plain one is.
    const identity = (!form.encodings.length && form.plainOf.get(container)) || container;
    const known = this.#byContainer.get(identity);
    if (known) return known;
    // So common that a reader in each module would slow an import.
    if (isStringList(container))
      return this.#imported("rt.stringList", "[rt.stringList, { items: rt.string }]");
    const other = this.#elsewhere?.(container, form, plain);
    if (other) return this.#imported(`${other}.read`, `...${other}.layouts()`);
    const hint = pascalCase(structuralName({ kind: "ref", to: container }) ?? outerHint);
    let name: string | undefined;
    if (form.graph.recursive.has(container)) {
      // Its code holds its own name, so it is shared by what it was made from instead.
      const source = form.plainOf.get(container) ?? container;
      const byEncodings =
        this.#recursive.get(source) ?? this.#recursive.set(source, new Map()).get(source)!;
      const encodings = this.#encodingsKey(form);
      const shared = byEncodings.get(encodings);
      if (shared) return shared;
      byEncodings.set(encodings, (name = this.#name(hint, form)));
      this.#byContainer.set(identity, name);
    }
    name = this.#declare(
      containerReader(container, this.#drafting(hint, form, plain)),
      hint,
      form,
      name,
    );
    this.#byContainer.set(identity, name);
    return name;
  }

  #imported(reader: string, layout: string): string {
    if (!this.#layouts.includes(layout)) this.#layouts.push(layout);
    return reader;
  }

  /** Equal for two forms of a type only if they encode it alike. */
  #encodingsKey(form: ReaderForm): string {
    if (!this.#encodingsKeys.has(form))
      this.#encodingsKeys.set(form, JSON.stringify(form.encodings));
    return this.#encodingsKeys.get(form)!;
  }

  #drafting(hint: string, form: ReaderForm, plain: ReaderForm): Drafting {
    return {
      form,
      typed: this.#typed,
      hint,
      reader: (shape, inner) => this.reader(shape, inner, form, plain),
      plainReader: (shape, inner) => this.reader(shape, inner, plain, plain),
      codec: (codec) => this.#codec(codec),
      constant: (suffix, code) => this.constant(hint + suffix, code),
    };
  }

  /** The build cannot run the user's code, so its own readers stop at the wire type. */
  #codec(codec: Codec): string {
    if (!this.#typed) return "{ decode: (v) => v, encode: (v) => v }";
    if (!this.codecs.has(codec)) this.codecs.set(codec, this.#names.take(`${codec.name}Codec`));
    return [this.codecs.get(codec), ...codec.export.path.slice(1)].join(".");
  }

  constant(hint: string, code: string): string {
    let name = this.#byCode.get(code);
    if (!name) {
      name = this.#names.take(hint.replace(/^\d*(.)/, (_, first: string) => first.toLowerCase()));
      this.#byCode.set(code, name);
      this.declarations.push(`const ${name} = ${code};`);
    }
    return name;
  }

  #name(hint: string, form: ReaderForm): string {
    const base = `read${hint.length > 48 ? pascalCase(hint.slice(-40).replace(/^[^A-Z]+/, "")) : hint}`;
    return this.#names.take(
      base,
      ...(form.rules === this.#firstRules ? [] : [base + pascalCase(form.rules.target)]),
      base,
    );
  }

  #declare(draft: Draft, hint: string, form: ReaderForm, reserved?: string): string {
    const { body, layout, isObject } = draft;
    const code = indent(typeof body === "string" ? `return ${body};` : body.join("\n"));
    const key = code + layout.join();
    const known = reserved ? undefined : this.#byCode.get(key);
    if (known) return known;
    const name = reserved ?? this.#name(hint, form);
    this.#byCode.set(key, name);
    // Not arrow functions, which take half as long again to load.
    const head = this.#typed
      ? `(v: ${isObject ? "any" : "unknown"}, c: rt.Context, key: rt.Key): unknown`
      : "(v, c, key)";
    this.declarations.push(`function ${name}${head} {\n${code.replaceAll(SELF, name)}\n}`);
    if (layout.length) this.#layouts.push(list("[", [name, list("{", layout, "}", 84)], "]"));
    return name;
  }
}

function isStringList(container: Container): boolean {
  if (container.kind !== "array" || container.into || container.constraints.length) return false;
  const { items } = container;
  return items.kind === "string" && !items.codec && readyReader(items) === "rt.string";
}

/** A name that stays right wherever the reader is shared. */
function structuralName(shape: Shape): string | undefined {
  if (shape.name) return shape.name;
  if (shape.kind === "union") {
    const names = shape.members.map(structuralName);
    return names.length <= 3 && !names.includes(undefined) ? names.join(" or ") : undefined;
  }
  if (shape.kind === "ref") return shape.to.name ?? listName(shape.to);
  if (shape.kind === "enum") return undefined;
  if (shape.kind === "any") return "json";
  if ("into" in shape) return shape.into;
  if (!("constraints" in shape) || !shape.constraints.length) return shape.kind;
  const [{ keyword, value }, ...others] = shape.constraints as [Constraint];
  return others.length
    ? undefined
    : keyword === "format"
      ? (value as string)
      : keyword === "integer"
        ? keyword
        : undefined;
}

function listName(container: Container): string | undefined {
  if (container.kind !== "array" || container.into || container.constraints.length)
    return undefined;
  const isList = (it: Member): boolean => it.kind === "ref" && !it.to.name;
  const item =
    !container.items.name && membersOf(container.items).some(isList)
      ? undefined
      : structuralName(container.items);
  return item && `${item} list`;
}
