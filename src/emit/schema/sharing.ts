// A schema is built as a graph in which equal parts are one node, and printed with a definition
// for each part that is recursive or shorter when shared.
import { put } from "../../../templates/runtime/core/objects.js";
import type { Source } from "../../diagnostics/problem.js";
import { joinText } from "../../model/shape.js";
import type { Schema, WireSchema } from "../../targets/limits.js";
import { Names } from "../code.js";
import { definitionName } from "./naming.js";

export type Properties = [key: string, node: SchemaNode, at: Source][];

export interface Body {
  description?: string | undefined;
  default?: unknown;
  /** The node that this one only annotates. */
  inner?: SchemaNode;
  properties?: Properties;
  [keyword: string]: unknown;
}

export class SchemaNode {
  readonly id: number;
  /** The name of the type that it stands for, if that is the same at each use. */
  typeName: string | undefined;
  body: Body = {};
  children: SchemaNode[] = [];
  /** Of its text with every part that is not recursive written out. */
  size = 0;
  recursive = false;

  constructor(id: number, typeName: string | undefined) {
    this.id = id;
    this.typeName = typeName;
  }

  usedAs(typeName: string | undefined): this {
    if (typeName !== this.typeName) this.typeName = undefined;
    return this;
  }

  fill(body: Body, text: string, children: SchemaNode[]): this {
    this.body = body;
    this.children = children;
    this.size = text.length;
    for (const child of children) this.size += child.recursive ? REF_SIZE : child.size;
    return this;
  }
}

const REF_SIZE = '{"$ref":"#/$defs/"}'.length;

export class SchemaGraph {
  readonly #byText = new Map<string, SchemaNode>();
  #count = 0;

  node(body: Body, name?: string): SchemaNode {
    const children: SchemaNode[] = [];
    const text = textOf(body, children);
    let node = this.#byText.get(text);
    if (!node)
      this.#byText.set(
        text,
        (node = new SchemaNode(this.#count++, name).fill(body, text, children)),
      );
    return node.usedAs(name);
  }

  /** A node that its own parts may refer to. */
  reserve(name: string | undefined): SchemaNode {
    return Object.assign(new SchemaNode(this.#count++, name), { recursive: true });
  }

  complete(reserved: SchemaNode, body: Body): SchemaNode {
    const children: SchemaNode[] = [];
    return reserved.fill(body, textOf(body, children), children);
  }
}

/** About as long as the body's JSON, with each child as its id. */
function textOf(body: Body, children: SchemaNode[]): string {
  let text = "";
  for (const keyword in body) {
    const value = body[keyword];
    if (value === undefined) continue;
    text += `"${keyword}":`;
    if (value instanceof SchemaNode) text += children[children.push(value) - 1]!.id;
    else if (keyword === "properties") {
      for (const [key, child] of value as Properties)
        text += `${key.length}:${key}:${children[children.push(child) - 1]!.id},`;
    } else if (isNodeList(keyword))
      for (const child of value as SchemaNode[])
        text += `${children[children.push(child) - 1]!.id},`;
    else text += keyword === "type" ? `"${value}",` : `${JSON.stringify(value)},`;
  }
  return text;
}

const isNodeList = (keyword: string): boolean => keyword === "anyOf" || keyword === "prefixItems";

/** A described reference is an `anyOf` of one, so with `savesUnions` a described part is written in place. */
export function printSchema(root: SchemaNode, rootRef: boolean, savesUnions: boolean): WireSchema {
  const isInPlace = ({ body }: SchemaNode): boolean =>
    savesUnions && !!body.inner && !body.inner.recursive;
  const partsOf = (node: SchemaNode): SchemaNode[] =>
    isInPlace(node) ? partsOf(node.body.inner!) : node.children;
  const core = root.body.inner ?? root;
  const shared = sharedNodes(root, partsOf);
  const names = new Names();
  const typeNames = new Set([...shared].filter((it) => it.typeName).map(definitionName));
  const pointers = new Map<SchemaNode, string>(rootRef ? [[core, "#"]] : []);
  const pending: [name: string, node: SchemaNode][] = [];
  const sources = new Map<Schema, Source>();

  function use(node: SchemaNode): Schema {
    if (!shared.has(node)) return inline(node);
    if (!pointers.has(node)) {
      let wanted = definitionName(node);
      // A neutral name must not pass for one of the user's types.
      while (!node.typeName && typeNames.has(wanted)) wanted = `Shared${wanted}`;
      const name = names.take(wanted);
      pointers.set(node, `#/$defs/${name}`);
      pending.push([name, node]);
    }
    return { $ref: pointers.get(node)! };
  }

  function inline(node: SchemaNode, print = use): Schema {
    const { body } = node;
    if (body.inner) return annotate(isInPlace(node) ? inline(body.inner) : print(body.inner), body);
    const schema: Schema = {};
    for (const keyword in body) {
      const value = body[keyword];
      if (keyword === "properties") schema.properties = propertiesOf(value as Properties);
      else if (value instanceof SchemaNode) schema[keyword] = use(value);
      else if (isNodeList(keyword)) schema[keyword] = (value as SchemaNode[]).map(use);
      else if (value !== undefined) schema[keyword] = value;
    }
    // An object lists integer keys first, and `required` must have the same order.
    if (schema.required?.some((key) => key < ":")) {
      const required = new Set(schema.required);
      schema.required = Object.keys(schema.properties!).filter((key) => required.has(key));
    }
    return schema;
  }

  function propertiesOf(properties: Properties): Record<string, Schema> {
    const printed: Record<string, Schema> = {};
    for (const [key, node, at] of properties) {
      const property = use(node);
      put(printed, key, property);
      sources.set(property, at);
    }
    return printed;
  }

  const schema = inline(root, inline);
  for (const [name, node] of pending) (schema.$defs ??= {})[name] = inline(node);
  return { schema, sources };
}

function annotate(schema: Schema, { description, default: value }: Body): Schema {
  // Providers refuse or ignore anything beside a `$ref`, and llama.cpp knows "any" only as `{}`.
  const isBare = schema.$ref !== undefined || Object.keys(schema).length === 0;
  const text = joinText(description, schema["description"] as string | undefined);
  const annotated: Schema = {
    ...(text && { description: text }),
    ...(isBare ? { anyOf: [schema] } : schema),
  };
  if (text) annotated["description"] = text;
  if (value !== undefined) annotated["default"] = value;
  return annotated;
}

function sharedNodes(
  root: SchemaNode,
  partsOf: (node: SchemaNode) => SchemaNode[],
): Set<SchemaNode> {
  const finished: SchemaNode[] = [];
  const uses = new Map<SchemaNode, number>();
  const visit = (node: SchemaNode): void => {
    if (uses.has(node)) return;
    uses.set(node, 0);
    partsOf(node).forEach(visit);
    finished.push(node);
  };
  visit(root);

  const shared = new Set<SchemaNode>();
  for (const node of finished.toReversed()) {
    const count = uses.get(node)! || 1;
    const isShorter =
      count > 1 && (count - 1) * node.size > (count + 1) * (REF_SIZE + definitionName(node).length);
    if (node.recursive || isShorter) shared.add(node);
    for (const child of partsOf(node))
      uses.set(child, uses.get(child)! + (shared.has(node) ? 1 : count));
  }
  return shared;
}
