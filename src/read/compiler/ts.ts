import type * as morph from "ts-morph";
import type { Source } from "../../diagnostics/problem.js";
import { ts } from "./load.js";

export { ts };

export type { ts as TS } from "ts-morph";

/** The text is private, so that a model goes to another thread without a copy of it for each field. */
class SourceInFile implements Source {
  readonly file: string;
  readonly offset: number;
  declare key?: string | undefined;
  readonly #text: string;

  constructor({ fileName, text }: morph.ts.SourceFile, offset: number) {
    this.file = fileName;
    this.offset = offset;
    this.#text = text;
  }

  get text(): string {
    return this.#text;
  }
}

export function sourceAt(file: morph.ts.SourceFile, offset: number): Source {
  return new SourceInFile(file, offset);
}

export function sourceOf(node: morph.ts.Node): Source {
  const file = node.getSourceFile();
  const name = ts.getNameOfDeclaration(node as morph.ts.Declaration);
  const source = sourceAt(file, (name ?? node).getStart(file));
  if (isForeign(file) && !isLib(file)) source.key = keyOf(node);
  return source;
}

/** The names of the namespaces, the type and the fields that lead to a node. */
export function keyOf(node: morph.ts.Node): string | undefined {
  const names: string[] = [];
  for (let it = node; it.parent; it = it.parent) {
    const { name } = it as morph.ts.NamedDeclaration;
    if (ts.isVariableDeclaration(it) || ts.isParameter(it)) return undefined;
    const isFileLevel =
      ts.isModuleDeclaration(it) &&
      (ts.isStringLiteral(it.name) || it.flags & ts.NodeFlags.GlobalAugmentation);
    if (name && "text" in name && !isFileLevel) names.unshift(name.text);
  }
  return names.join(".") || undefined;
}

export const LIB_FOLDER = "/node_modules/typescript/lib/";

export function isLib(node: morph.ts.Node): boolean {
  return node.getSourceFile().fileName.startsWith(LIB_FOLDER);
}

/** In a package or the standard library, which the user cannot edit. */
export function isForeign(node: morph.ts.Node): boolean {
  return node.getSourceFile().fileName.includes("/node_modules/");
}

/** The first node at or below `root` that passes `test`. */
export function findNode(
  root: morph.ts.Node,
  test: (node: morph.ts.Node) => boolean,
): morph.ts.Node | undefined {
  return test(root) ? root : ts.forEachChild(root, (child) => findNode(child, test));
}

/** The innermost node whose text, or the comments before it, hold `offset`. */
export function nodeAt(root: morph.ts.Node, offset: number): morph.ts.Node {
  const child = ts.forEachChild(root, (it) =>
    it.pos <= offset && offset < it.end ? it : undefined,
  );
  return child ? nodeAt(child, offset) : root;
}

const ids = new Map<object, number>();
let lastId = 0;

/** For cache keys only: ids depend on what was read before, so no output may show one. */
export function idOf(object: object): number {
  let id = ids.get(object);
  if (!id) ids.set(object, (id = ++lastId));
  return id;
}

/** Between readings. A `WeakMap` would need none, but slows every collection of garbage. */
export function forgetIds(): void {
  ids.clear();
}
