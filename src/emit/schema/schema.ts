// Model to JSON Schema: the wire schema of a form, and its relaxed pair.
import { phrase, type Constraint, type Constraints } from "../../model/constraints.js";
import { DECODED } from "../../model/decoded.js";
import { lengths } from "../../model/overlap.js";
import { childPath } from "../../diagnostics/problem.js";
import {
  admitsNull,
  isNever,
  joinText,
  membersOf,
  type AnyKind,
  type Container,
  type Field,
  type Member,
  type ObjectShape,
  type Scalar,
  type Shape,
} from "../../model/shape.js";
import type { WireSchema } from "../../targets/limits.js";
import { plainForm, type Lowered } from "../../targets/lower.js";
import { plain } from "../../targets/providers/plain.js";
import { asSent } from "../../targets/rules.js";
import { defaultIn } from "../readers/defaults.js";
import { describeParts, partsOf } from "./parts.js";
import { ruleInWords, type ParserOnly } from "./parser-only.js";
import {
  printSchema,
  SchemaGraph,
  type Body,
  type Properties,
  type SchemaNode,
} from "./sharing.js";

export interface EmittedSchema extends WireSchema {
  parserOnly: ParserOnly[];
}

const EMBEDDED: Record<AnyKind, string> = {
  anything: "Any JSON value, written as JSON text.",
  "non-null": "Any JSON value but null, written as JSON text.",
  object: "A JSON object or array, written as JSON text.",
};

const SCALARS: Record<AnyKind, string[]> = {
  anything: ["string", "number", "boolean", "null"],
  "non-null": ["string", "number", "boolean"],
  object: [],
};

const NULL: Member = { kind: "null" };

const typeNameOf = (shape: Shape): string | undefined =>
  (shape.kind === "ref" ? shape.to.name : undefined) ?? shape.name;

function isBare(shape: Shape): boolean {
  if (shape.name || shape.description) return false;
  if (shape.kind === "string") return !shape.constraints.length && !shape.into;
  return shape.kind === "number" ? !shape.constraints.length : shape.kind === "boolean";
}

const SIMPLE_TYPES = new Set<unknown>(["string", "number", "integer", "boolean"]);

export function emitSchema(
  form: Lowered,
  kind: "strict" | "relaxed",
  rootName: string,
  savesUnions = false,
): EmittedSchema {
  const relaxed = kind === "relaxed";
  const rules = relaxed ? plain : form.rules;
  const graph = new SchemaGraph();
  const nodes = new Map<Container, SchemaNode>();
  /** Without and with `null`. A shape that is no more than its kind goes by that. */
  const scalarNodes = [
    new Map<Shape | string, SchemaNode>(),
    new Map<Shape | string, SchemaNode>(),
  ];
  const parserOnly: ParserOnly[] = [];
  let json: SchemaNode | undefined;
  const texts = describeParts(
    relaxed ? [] : partsOf(form),
    (all) => emitSchema(plainForm(all, plain), "strict", rootName).schema,
  );

  function annotated(
    inner: SchemaNode,
    name: string | undefined,
    description: string | undefined,
    value?: unknown,
  ): SchemaNode {
    if (!description && value === undefined) return inner;
    if (!inner.body.inner) return graph.node({ description, default: value, inner }, name);
    return graph.node(
      {
        description: joinText(description, inner.body.description),
        default: value,
        inner: inner.body.inner,
      },
      name,
    );
  }

  function shapeNode(shape: Shape, path: string, orNull = false): SchemaNode {
    const known = scalarNodes[orNull ? 1 : 0]!;
    const key = isBare(shape) ? shape.kind : shape;
    let node = known.get(key);
    if (node) return node;
    const noted = parserOnly.length;
    node = newNode(shape, path, orNull);
    // Each path that a constraint is only described at is to be listed.
    if (shape.kind !== "ref" && parserOnly.length === noted) known.set(key, node);
    return node;
  }

  function newNode(shape: Shape, path: string, orNull: boolean): SchemaNode {
    const name = typeNameOf(shape);
    if (orNull && !admitsNull(shape)) {
      const members =
        shape.kind === "union"
          ? [...shape.members, NULL]
          : [shape.description ? { ...shape, description: undefined } : shape, NULL];
      return annotated(unionNode(members, shape.name, path), shape.name, shape.description);
    }
    const node =
      shape.kind === "ref"
        ? containerNode(shape.to, name)
        : shape.kind === "union"
          ? unionNode(shape.members, name, path)
          : graph.node(scalarBody(shape, path), name);
    return annotated(node, name, shape.description);
  }

  function unionNode(
    members: readonly Member[],
    name: string | undefined,
    path: string,
  ): SchemaNode {
    // Nothing fits `never`; where it stands, `maxItems` or an optional key makes sure that nothing has to.
    if (members.length < 2) return shapeNode(members[0] ?? NULL, path);
    const anyOf = members.map((member) => shapeNode(member, path));
    const { body } = anyOf[0]!;
    const isSimple = SIMPLE_TYPES.has(body["type"]) && !body["enum"] && !body["choices"];
    const isNullable = members.length === 2 && members[1]!.kind === "null";
    return graph.node(
      isSimple && isNullable ? { ...body, type: [body["type"], "null"] } : { anyOf },
      name,
    );
  }

  /** States each constraint that the target takes, and describes the others. */
  function constrained(body: Body, constraints: Constraints, path: string): Body {
    if (!constraints.length) return body;
    const described: Constraint[] = [];
    for (const constraint of constraints) {
      const sent = asSent(rules, constraint, constraints);
      const { keyword, value } = sent ?? constraint;
      // The pattern that stands for a format does not tell a model what is meant.
      if (keyword === "pattern" && constraint.keyword === "format")
        body.description = joinText(body.description, `(${phrase(constraint)})`);
      if (keyword === "integer") body["type"] = "integer";
      else if (!sent) described.push(constraint);
      else if ((body[keyword] ?? value) === value) body[keyword] = value;
      else if (rules !== plain) described.push(constraint);
      else ((body["allOf"] ??= []) as Body[]).push({ type: body["type"], [keyword]: value });
    }
    return described.length
      ? describing(body, { kind: "constraints", constraints: described, path })
      : body;
  }

  function describing(body: Body, rule: ParserOnly): Body {
    parserOnly.push(rule);
    const { description, ...keywords } = body;
    return { description: joinText(description, `(${ruleInWords(rule)})`), ...keywords };
  }

  function scalarBody(shape: Scalar, path: string): Body {
    switch (shape.kind) {
      case "string":
        if (!shape.into) return constrained({ type: "string" }, shape.constraints, path);
        return constrained(
          { description: DECODED[shape.into].meaning, type: "string" },
          [DECODED[shape.into].spelling],
          path,
        );
      case "number":
        return constrained({ type: "number" }, shape.constraints, path);
      case "enum": {
        const type = typeof shape.values[0];
        if (
          (relaxed || !shape.described) &&
          shape.values.every((it) => rules.takesLiteral?.(it) ?? true)
        )
          return { type, enum: shape.values };
        return describing({ type }, { kind: "literals", values: shape.values, path });
      }
      case "any":
        if (shape.of && !relaxed)
          return { description: texts.byPart.get(shape.of), type: "string" };
        return shape.embedded
          ? { description: EMBEDDED[shape.accepts], type: "string" }
          : anyBody(shape.accepts);
      default:
        return { type: shape.kind };
    }
  }

  function anyBody(accepts: AnyKind): Body {
    if (accepts !== "anything") return kindsOfJson(accepts, anyNode());
    return rules.anyJson === "union" ? { inner: anyNode() } : {};
  }

  function anyNode(): SchemaNode {
    if (rules.anyJson !== "union") return graph.node({});
    if (json) return json;
    json = graph.reserve("Json");
    return graph.complete(json, kindsOfJson("anything", json));
  }

  function kindsOfJson(accepts: AnyKind, anything: SchemaNode): Body {
    const bodies = [
      ...SCALARS[accepts].map((type) => ({ type })),
      { type: "array", items: anything },
      { type: "object", additionalProperties: anything },
    ];
    return { anyOf: bodies.map((it) => graph.node(it)) };
  }

  function containerNode(container: Container, name: string | undefined): SchemaNode {
    const known = nodes.get(container);
    if (known) return known.usedAs(name);
    const reserved = form.graph.recursive.has(container) ? graph.reserve(name) : undefined;
    if (reserved) nodes.set(container, reserved);
    const body = containerBody(container, form.graph.paths.get(container)!);
    const node = reserved ? graph.complete(reserved, body) : graph.node(body, name);
    nodes.set(container, node);
    return node;
  }

  function containerBody(container: Container, path: string): Body {
    const { description } = container;
    if (container.kind === "object") return objectBody(container, path);
    if (container.kind === "array") {
      const items = shapeNode(container.items, `${path}[]`);
      const body = constrained({ description, type: "array", items }, container.constraints, path);
      if (container.into === "record" || container.into === "map")
        parserOnly.push({ kind: "distinct-keys", path });
      return body;
    }
    const prefixItems = container.fields.map((field, i) => {
      const label = field.key === `_${i}` ? undefined : field.key;
      return annotated(fieldNode(field, `${path}[${i}]`, !!field.optional), undefined, label);
    });
    const [minItems, max] = lengths(container);
    const hasRest = container.rest && !isNever(container.rest.shape);
    const end = hasRest
      ? { items: shapeNode(container.rest!.shape, `${path}[]`) }
      : { maxItems: Math.min(max, prefixItems.length) };
    const body: Body = { description, type: "array", prefixItems, minItems, ...end };
    const constraints = (rules.withheld ?? [])
      .filter((keyword) => keyword in body)
      .map((keyword) => ({ keyword, value: body[keyword] as number }));
    for (const { keyword } of constraints) body[keyword] = undefined;
    return constraints.length ? describing(body, { kind: "constraints", constraints, path }) : body;
  }

  function objectBody(object: ObjectShape, path: string): Body {
    const isOmissible = (field: Field): boolean =>
      !!field.optional && (relaxed || !(field.nullable || field.listed));
    const fields = object.fields.filter((field) => relaxed || !isNever(field.shape));
    if (rules.requiredFirst) fields.sort((a, b) => Number(isOmissible(a)) - Number(isOmissible(b)));
    const properties: Properties = [];
    const required: string[] = [];
    for (const field of fields) {
      const orNull = !!(relaxed ? field.optional : field.nullable);
      const { key, shape, at } = field;
      // A path costs a test of the key, and a bare shape has nothing to list under it.
      const node = fieldNode(field, isBare(shape) ? "" : childPath(path, key), orNull);
      properties.push({ key, node, at });
      if (!isOmissible(field)) required.push(key);
    }
    const { index, description } = object;
    let body: Body =
      fields.length || !index
        ? { description, type: "object", properties, required }
        : { description, type: "object" };
    if (!index || isNever(index.value)) {
      if (!object.open || rules !== plain) body["additionalProperties"] = false;
    } else {
      body["additionalProperties"] = shapeNode(index.value, `${path}[*]`);
      body = withKeyRule(body, object, path);
    }
    return constrained(body, object.constraints, path);
  }

  function withKeyRule(body: Body, { index, fields }: ObjectShape, path: string): Body {
    const keys = membersOf(index!.key) as readonly (Scalar & { kind: "string" })[];
    const constraints = keys.map((key) =>
      key.into ? [DECODED[key.into].spelling] : key.constraints,
    );
    if (constraints.some((it) => !it.length)) return body;
    if (rules !== plain) {
      const besideFields = fields.length > 0;
      return describing(
        body,
        keys[0]!.into
          ? { kind: "numeric-keys", besideFields, path }
          : { kind: "keys", alternatives: constraints, besideFields, path },
      );
    }
    const declared: Member[] = fields.length
      ? [{ kind: "enum", values: fields.map((it) => it.key) }]
      : [];
    return { ...body, propertyNames: unionNode([...keys, ...declared], undefined, path) };
  }

  function fieldNode(field: Field, path: string, orNull: boolean): SchemaNode {
    const node = shapeNode(field.shape, path, orNull);
    if (!field.default) return node;
    const value = defaultIn(form, field);
    if (rules.defaults) return annotated(node, field.shape.name, undefined, value);
    const inner = node.body.inner ?? node;
    return annotated(
      inner,
      field.shape.name,
      joinText(node.body.inner && node.body.description, `Default: ${JSON.stringify(value)}`),
    );
  }

  const { schema, sources } = printSchema(shapeNode(form.shape, rootName), rules, savesUnions);
  if (texts.common)
    schema["description"] = joinText(schema["description"] as string | undefined, texts.common);
  return {
    schema: relaxed
      ? { $schema: "https://json-schema.org/draft/2020-12/schema", ...schema }
      : schema,
    sources,
    parserOnly,
  };
}
