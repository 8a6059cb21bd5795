// A wide object inside an output type gets modules of its own, which every type that holds it imports.
// Each is named by its content, so no type's files depend on what else is generated.
import { hash } from "node:crypto";
import { posix } from "node:path";
import { graphOf } from "../../model/graph.js";
import type { Container } from "../../model/shape.js";
import { childrenOf, type Schema } from "../../targets/limits.js";
import { jsonOf } from "../../targets/size.js";
import { Names, pascalCase, stringLiteral } from "../code.js";
import { READER_LOCALS, Readers, type ReaderForm } from "../readers/readers.js";
import { codecImports } from "./definition.js";
import { header, importAll, moduleText, RUNTIME, SHARED, type Destination } from "./paths.js";

const WIDE = 100;

/** The shared modules of one output type. */
export class SharedModules {
  readonly files = new Map<string, string>();
  readonly #paths = new Map<Container, string>();
  readonly destination: Destination;

  constructor(destination: Destination) {
    this.destination = destination;
  }

  /** The path of the module with a container's readers. */
  readers(container: Container, form: ReaderForm, plain: ReaderForm): string {
    if (!this.#paths.has(container)) {
      const name = pascalCase(container.name ?? "").slice(0, 40) || "Object";
      const module = new ReaderModule(SHARED, this, [container]);
      const root = { kind: "ref", to: container } as const;
      // Code is tuned by its path, which must not depend on the type that holds the object.
      const alone = (it: ReaderForm): ReaderForm => ({
        ...it,
        graph: { ...it.graph, paths: graphOf(root).paths },
      });
      const read = module.readers.reader(root, name, alone(form), alone(plain));
      const layouts = `export ${module.readers.layouts()}`;
      this.#paths.set(
        container,
        this.#add(name, [module.imports(), ...module.code(read), layouts]),
      );
    }
    return this.#paths.get(container)!;
  }

  /** The path of the module with a piece of a schema. */
  text(json: string): string {
    return this.#add("schema", [`export const text: string = ${stringLiteral(json)};`]);
  }

  #add(name: string, sections: string[]): string {
    const path = `${SHARED}/${name}-${hash("sha1", sections.join("\n")).slice(0, 16)}.ts`;
    this.files.set(path, moduleText([header(path), ...sections]));
    return path;
  }
}

/** The readers of one module in `folder`, and its imports. */
export class ReaderModule {
  readonly readers: Readers;
  readonly #folder: string;
  readonly #shared: SharedModules;
  readonly #names = new Names([...READER_LOCALS, "read", "definition"]);
  readonly #aliases = new Map<string, string>();

  /** `own` are the containers that the module is about. */
  constructor(folder: string, shared: SharedModules, own: Container[]) {
    this.#folder = folder;
    this.#shared = shared;
    this.readers = new Readers(this.#names, true, (container, form, plain) => {
      const isWide = container.kind === "object" && container.fields.length >= WIDE;
      // One on a cycle would have to import the module that imports it.
      return isWide && !own.includes(container) && !form.graph.recursive.has(container)
        ? this.#aliasOf(shared.readers(container, form, plain))
        : undefined;
    });
  }

  /** An expression for a schema's JSON text. */
  schemaText(schema: Schema): string {
    let rest = jsonOf(schema);
    const terms: string[] = [];
    // Spares most schemas the search: each key takes several characters.
    for (const properties of rest.length > WIDE * 5 ? wideProperties(schema) : []) {
      const piece = JSON.stringify(properties);
      const at = rest.indexOf(piece);
      if (at < 0) continue;
      terms.push(
        stringLiteral(rest.slice(0, at)),
        `${this.#aliasOf(this.#shared.text(piece))}.text`,
      );
      rest = rest.slice(at + piece.length);
    }
    return [...terms, stringLiteral(rest)].join(" + ");
  }

  imports(): string {
    const { destination } = this.#shared;
    const from = posix.join(this.#folder, "module.ts");
    return [
      ...codecImports(this.readers, destination, this.#folder),
      importAll("rt", from, RUNTIME, destination),
      ...Array.from(this.#aliases, ([path, alias]) => importAll(alias, from, path, destination)),
    ].join("\n");
  }

  /** The readers, of which `first` is exported as `read`. */
  code(first: string): string[] {
    const exported = first.includes(".")
      ? `export const read: rt.Reader = ${first};`
      : `export { ${first} as read };`;
    return [...this.readers.declarations, exported];
  }

  #aliasOf(path: string): string {
    if (!this.#aliases.has(path)) this.#aliases.set(path, this.#names.take("shared"));
    return this.#aliases.get(path)!;
  }
}

/** Of the outermost wide objects below the root, in the order of its text. */
function wideProperties(root: Schema): object[] {
  const found: object[] = [];
  const visit = (schema: Schema): void => {
    if (schema.properties && Object.keys(schema.properties).length >= WIDE)
      found.push(schema.properties);
    else childrenOf(schema).forEach(visit);
  };
  [...childrenOf(root), ...Object.values(root.$defs ?? {})].forEach(visit);
  return found;
}
