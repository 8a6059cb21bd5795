// A schema is built as a graph in which equal parts are one node, and printed with a definition
// for each part that is recursive or shorter when shared.
import type { Source } from "../../diagnostics/problem.js";
import { joinText } from "../../model/shape.js";
import type { Schema, WireSchema } from "../../targets/limits.js";
import type { Rules } from "../../targets/rules.js";
import { Names } from "../code.js";
import { definitionName } from "./naming.js";
import { joinDescriptions, shortened } from "./spellings.js";

export type Properties = { key: string; node: SchemaNode; at: Source }[];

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
  body: Body;
  readonly children: SchemaNode[];
  /** The length of `textOf` its body. */
  length = 0;
  recursive = false;
  /** How often it is written out, once `sharedNodes` has reached it. */
  uses = -1;
  isShared = false;
  #size = 0;

  constructor(id: number, typeName: string | undefined, body: Body, children: SchemaNode[]) {
    this.id = id;
    this.typeName = typeName;
    this.body = body;
    this.children = children;
  }

  usedAs(typeName: string | undefined): this {
    if (typeName !== this.typeName) this.typeName = undefined;
    return this;
  }

  /** Of its text with every part that is not recursive written out. */
  get size(): number {
    if (this.#size) return this.#size;
    const { description } = this.body;
    let size = this.length + (description === undefined ? 0 : JSON.stringify(description).length);
    for (const child of this.children) size += child.recursive ? REF_SIZE : child.size;
    return (this.#size = size);
  }
}

const REF_SIZE = '{"$ref":"#/$defs/"}'.length;

export class SchemaGraph {
  readonly #byText = new Map<string, SchemaNode>();
  /** A number for each description, so that long ones are neither copied nor hashed again. */
  readonly #descriptions = new Map<string, number>();
  #count = 0;

  node(body: Body, name?: string): SchemaNode {
    const children: SchemaNode[] = [];
    const text = textOf(body, children);
    const key =
      body.description === undefined ? text : `${this.#numberOf(body.description)}${text}`;
    let node = this.#byText.get(key);
    if (node) return node.usedAs(name);
    this.#byText.set(key, (node = new SchemaNode(this.#count++, name, body, children)));
    node.length = text.length;
    return node;
  }

  #numberOf(description: string): number {
    const known = this.#descriptions;
    return known.get(description) ?? known.set(description, known.size).size - 1;
  }

  /** A node that its own parts may refer to. */
  reserve(name: string | undefined): SchemaNode {
    const node = new SchemaNode(this.#count++, name, {}, []);
    node.recursive = true;
    return node;
  }

  complete(reserved: SchemaNode, body: Body): SchemaNode {
    reserved.body = body;
    reserved.length = textOf(body, reserved.children).length;
    return reserved;
  }
}

/** About as long as the body's JSON, with each child as its id, and without the words of its description. */
function textOf(body: Body, children: SchemaNode[]): string {
  let text = "";
  for (const keyword in body) {
    const value = body[keyword];
    if (value === undefined) continue;
    text += `"${keyword}":`;
    if (keyword === "type") text += `"${value}",`;
    else if (keyword === "description") text += ",";
    else if (value instanceof SchemaNode) text += children[children.push(value) - 1]!.id;
    else if (keyword === "properties") {
      for (const { key, node } of value as Properties)
        text += `${key.length}:${key}:${children[children.push(node) - 1]!.id},`;
    } else if (isNodeList(keyword))
      for (const child of value as SchemaNode[])
        text += `${children[children.push(child) - 1]!.id},`;
    else text += `${typeof value === "boolean" ? value : JSON.stringify(value)},`;
  }
  return text;
}

const isNodeList = (keyword: string): boolean => keyword === "anyOf" || keyword === "prefixItems";

/** A described reference is an `anyOf` of one, so with `savesUnions` a described part is written in place. */
export function printSchema(root: SchemaNode, rules: Rules, savesUnions: boolean): WireSchema {
  const isInPlace = ({ body }: SchemaNode): boolean =>
    savesUnions && !!body.inner && !body.inner.recursive;
  const partsOf = (node: SchemaNode): SchemaNode[] =>
    isInPlace(node) ? partsOf(node.body.inner!) : node.children;
  const core = root.body.inner ?? root;
  const shared = sharedNodes(root, partsOf, rules);
  const names = new Names();
  const typeNames = new Set(shared.filter((it) => it.typeName).map(definitionName));
  const pointers = new Map<SchemaNode, string>();
  if (rules.rootRef) pointers.set(core, "#");
  const pending: [name: string, node: SchemaNode][] = [];
  const objects: [Properties, Record<string, Schema>][] = [];

  function use(node: SchemaNode): Schema {
    if (!node.isShared) return inline(node);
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
    if (body.inner) {
      const place = annotate(isInPlace(node) ? inline(body.inner) : print(body.inner), body);
      if (rules.savesTokens) joinDescriptions(place);
      return place;
    }
    const schema: Schema = {};
    for (const keyword in body) {
      const value = body[keyword];
      if (typeof value !== "object") {
        if (value !== undefined) schema[keyword] = value;
      } else if (keyword === "properties") schema.properties = propertiesOf(value as Properties);
      else if (value instanceof SchemaNode) schema[keyword] = use(value);
      else if (isNodeList(keyword)) schema[keyword] = (value as SchemaNode[]).map(use);
      else schema[keyword] = value;
    }
    // An object lists integer keys first, and `required` must have the same order.
    if (schema.required?.some((key) => key < ":")) {
      const required = new Set(schema.required);
      schema.required = Object.keys(schema.properties!).filter((key) => required.has(key));
    }
    return shortened(schema, rules);
  }

  function propertiesOf(properties: Properties): Record<string, Schema> {
    // Without a prototype, `__proto__` is a key like any other, and V8 makes no class for each set of keys.
    const printed: Record<string, Schema> = Object.create(null);
    for (const { key, node } of properties) printed[key] = use(node);
    objects.push([properties, printed]);
    return printed;
  }

  const schema = inline(root, inline);
  for (const [name, node] of pending) (schema.$defs ??= {})[name] = inline(node);
  const sources = (): Map<Schema, Source> =>
    new Map(objects.flatMap(([all, printed]) => all.map(({ key, at }) => [printed[key]!, at])));
  return { schema, sources };
}

function annotate(schema: Schema, { description, default: value }: Body): Schema {
  // Providers refuse or ignore anything beside a `$ref`, and llama.cpp knows "any" only as `{}`.
  const isBare = schema.$ref !== undefined || Object.keys(schema).length === 0;
  const text = joinText(description, schema["description"] as string | undefined);
  const annotated: Schema = text ? { description: text } : {};
  if (isBare) annotated.anyOf = [schema];
  else Object.assign(annotated, schema);
  if (text) annotated["description"] = text;
  if (value !== undefined) annotated["default"] = value;
  return annotated;
}

/** Marks the nodes that get a definition, and lists them. */
function sharedNodes(
  root: SchemaNode,
  partsOf: (node: SchemaNode) => SchemaNode[],
  rules: Rules,
): SchemaNode[] {
  const finished: SchemaNode[] = [];
  const visit = (node: SchemaNode): void => {
    if (node.uses >= 0) return;
    node.uses = 0;
    partsOf(node).forEach(visit);
    finished.push(node);
  };
  visit(root);

  const shared: SchemaNode[] = [];
  for (let node; (node = finished.pop());) {
    const count = node.uses || 1;
    node.isShared = node.recursive || (count > 1 && isShorterShared(node, count, rules));
    if (node.isShared) shared.push(node);
    const parts = partsOf(node);
    for (let i = 0; i < parts.length; i++) parts[i]!.uses += node.isShared ? 1 : count;
  }
  return shared;
}

/** A reference is mostly punctuation, so it takes as many tokens as this many more characters do. */
const REF_SURCHARGE = 8;

const TYPE_SIZE = '"type":"string",'.length;

function isShorterShared(node: SchemaNode, count: number, rules: Rules): boolean {
  const saves = (size: number, refSize: number): boolean => {
    const roomForName = ((count - 1) * size) / (count + 1) - refSize;
    return roomForName > 1 && roomForName > definitionName(node).length;
  };
  if (!saves(node.size, REF_SIZE)) return false;
  if (!rules.savesTokens) return true;
  const dropped = rules.bareLiterals && node.body["enum"] ? TYPE_SIZE : 0;
  if (saves(node.size - dropped, REF_SIZE + REF_SURCHARGE)) return true;
  // A few tokens are not worth the room that copies would take from a limit.
  const { properties, enumValues, characters } = rules.limits;
  return (properties ?? enumValues ?? characters) !== undefined && hasNames(node);
}

const hasNames = (node: SchemaNode): boolean =>
  node.recursive || !!(node.body.properties ?? node.body["enum"]) || node.children.some(hasNames);
