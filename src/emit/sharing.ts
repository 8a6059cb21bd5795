// A schema is built as a graph in which equal parts are one node, and printed with a definition
// for each part that is recursive or shorter when shared.
import { put } from "../../templates/runtime/objects.js";
import type { Source } from "../model/problem.js";
import { joinText } from "../model/shape.js";
import type { Schema, WireSchema } from "../targets/limits.js";
import { Names, pascalCase } from "./code.js";

export interface Body {
  description?: string | undefined;
  default?: unknown;
  /** The node that this one only annotates. */
  inner?: SchemaNode;
  properties?: Record<string, SchemaNode>;
  [keyword: string]: unknown;
}

export class SchemaNode {
  readonly id: number;
  readonly name: string;
  body: Body = {};
  children: SchemaNode[] = [];
  /** Of its text with every part that is not recursive written out. */
  size = 0;
  recursive = false;
  /** Where each property is declared. */
  sources: Map<string, Source> | undefined;

  constructor(id: number, name: string) {
    this.id = id;
    this.name = name;
  }

  toJSON(): number {
    return this.id;
  }
}

const ONE = ["inner", "items", "additionalProperties", "propertyNames"];
const MANY = ["anyOf", "prefixItems"];
const REF_SIZE = '{"$ref":"#/$defs/"}'.length;

export class SchemaGraph {
  readonly #byText = new Map<string, SchemaNode>();
  #count = 0;

  node(body: Body, name: string): SchemaNode {
    const text = JSON.stringify(body);
    let node = this.#byText.get(text);
    if (!node)
      this.#byText.set(text, (node = this.fill(new SchemaNode(this.#count++, name), body, text)));
    return node;
  }

  /** A node that its own parts may refer to. */
  reserve(name: string): SchemaNode {
    return Object.assign(new SchemaNode(this.#count++, name), { recursive: true });
  }

  fill(node: SchemaNode, body: Body, text = JSON.stringify(body)): SchemaNode {
    node.body = body;
    const parts = [
      ...Object.values(body.properties ?? {}),
      ...ONE.map((it) => body[it]),
      ...MANY.flatMap((it) => body[it]),
    ];
    node.children = parts.filter((it) => it instanceof SchemaNode);
    node.size = node.children.reduce(
      (sum, it) => sum + (it.recursive ? REF_SIZE : it.size),
      text.length,
    );
    return node;
  }
}

export function printSchema(root: SchemaNode, rootRef: boolean): WireSchema {
  const core = root.body.inner ?? root;
  const shared = sharedNodes(root);
  const names = new Names();
  const pointers = new Map<SchemaNode, string>(rootRef ? [[core, "#"]] : []);
  const pending: [name: string, node: SchemaNode][] = [];
  const sources = new Map<Schema, Source>();

  function use(node: SchemaNode): Schema {
    if (!shared.has(node)) return inline(node);
    if (!pointers.has(node)) {
      const name = names.take(pascalCase(node.name).slice(0, 48) || "Type");
      pointers.set(node, `#/$defs/${name}`);
      pending.push([name, node]);
    }
    return { $ref: pointers.get(node)! };
  }

  function inline(node: SchemaNode, print = use): Schema {
    const { inner, properties, ...rest } = node.body;
    if (inner) return annotate(print(inner), node.body);
    const schema: Schema = {};
    for (const keyword in node.body) {
      const value = rest[keyword];
      if (keyword === "properties") schema.properties = {};
      else if (value instanceof SchemaNode) schema[keyword] = use(value);
      else if (MANY.includes(keyword)) schema[keyword] = (value as SchemaNode[]).map(use);
      else if (value !== undefined) schema[keyword] = value;
    }
    for (const key in properties) {
      const property = use(properties[key]!);
      put(schema.properties!, key, property);
      if (node.sources?.has(key)) sources.set(property, node.sources.get(key)!);
    }
    return schema;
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

function sharedNodes(root: SchemaNode): Set<SchemaNode> {
  const finished: SchemaNode[] = [];
  const uses = new Map<SchemaNode, number>();
  const visit = (node: SchemaNode): void => {
    if (uses.has(node)) return;
    uses.set(node, 0);
    node.children.forEach(visit);
    finished.push(node);
  };
  visit(root);

  const shared = new Set<SchemaNode>();
  for (const node of finished.toReversed()) {
    const count = uses.get(node)! || 1;
    const reference = REF_SIZE + node.name.length;
    if (node.recursive || (count - 1) * node.size > (count + 1) * reference) shared.add(node);
    for (const child of node.children)
      uses.set(child, uses.get(child)! + (shared.has(node) ? 1 : count));
  }
  return shared;
}
