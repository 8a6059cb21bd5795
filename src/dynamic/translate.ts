// JSON Schema to model, so that a run-time schema gets the forms and parsers of a compiled type.
import type { Fields } from "../../templates/runtime/core/objects.js";
import {
  CONSTRAINTS,
  FORMATS,
  withConstraint,
  type Constraints,
  KEYWORDS,
} from "../model/constraints.js";
import type { Source } from "../diagnostics/problem.js";
import {
  isNever,
  joinText,
  membersOf,
  unionOf,
  type Container,
  type Field,
  type Literal,
  type Member,
  type Shape,
} from "../model/shape.js";
import { plain } from "../targets/plain.js";
import { allOf, below, createFlattener, refusal, type Alternative, type Part } from "./parts.js";

/** These could add keys or items that a strict schema has no place for. */
const INEXPRESSIBLE = [
  "patternProperties",
  "prefixItems",
  "if",
  "dependentSchemas",
  "$dynamicRef",
  "$recursiveRef",
];

/** The model has no word for these, so they are described, and left to Ajv. */
export const DESCRIBED = [
  "not",
  "contains",
  "minContains",
  "maxContains",
  "dependentRequired",
  "dependencies",
  "propertyNames",
  "minProperties",
  "maxProperties",
];

/** The constraints that JSON Schema has a keyword for. */
const STANDARD = KEYWORDS.filter((it) => plain.takes[it]);

const STRUCTURAL = [
  ...STANDARD,
  ...DESCRIBED,
  "type",
  "properties",
  "required",
  "additionalProperties",
  "items",
];
const MAX_CONTAINERS = 20_000;

export const sourceAt = (pointer: string): Source => ({ file: pointer, text: "", offset: 0 });

const valuesOf = (parts: Part[], keyword: string): unknown[] =>
  parts.flatMap(({ schema }) => (schema[keyword] === undefined ? [] : [schema[keyword]]));

const describe = (parts: Part[]): string | undefined =>
  joinText(...(valuesOf(parts, "description") as string[]));

export function translate(root: Fields): Shape {
  const flatten = createFlattener(root);
  const containers = new Map<string, Container>();
  const pending: (() => void)[] = [];

  function shapeOf(alternatives: Alternative[], pointer: string): Shape {
    const [first = []] = alternatives;
    const common = first.filter((part) => alternatives.every((it) => it.includes(part)));
    const members = alternatives.flatMap((parts) => {
      for (const part of parts) checkExpressible(part);
      return membersFor(parts, pointer).map((member): Member => {
        const own = parts.filter(
          (it) => !common.includes(it) && (member.kind !== "ref" || !isStructural(it)),
        );
        return member.kind === "null"
          ? member
          : { ...member, description: joinText(describe(own), member.description) };
      });
    });
    const isContainer = members.some((it) => it.kind === "ref");
    const present = members.filter((it) => it.kind !== "null");
    const description = describe(isContainer ? common.filter((it) => !isStructural(it)) : common);
    return unionOf([...present, ...members.filter((it) => it.kind === "null").slice(0, 1)], {
      description,
    });
  }

  function membersFor(parts: Part[], pointer: string): Member[] {
    const types = typesOf(parts);
    const lists = [
      ...valuesOf(parts, "enum"),
      ...valuesOf(parts, "const").map((it) => [it]),
    ] as unknown[][];
    if (lists.length) return literalsOf(lists, types, pointer);
    if (!types)
      throw refusal(
        pointer,
        "it allows any value, which strict mode cannot express; give it a type",
      );
    return types.map((type): Member => {
      if (type === "null" || type === "boolean") return { kind: type };
      if (type === "object" || type === "array")
        return { kind: "ref", to: containerFor(type, parts.filter(isStructural)) };
      const kind = type === "string" ? "string" : "number";
      const base: Constraints = type === "integer" ? [{ keyword: "integer", value: true }] : [];
      return { kind, constraints: constraintsOf(parts, kind, base), description: notesOf(parts) };
    });
  }

  function containerFor(kind: "object" | "array", parts: Part[]): Container {
    const key = kind + parts.map((it) => it.pointer).join(" ");
    if (containers.has(key)) return containers.get(key)!;
    const { pointer } = parts.at(-1)!;
    if (containers.size > MAX_CONTAINERS)
      throw refusal(pointer, `it has more than ${MAX_CONTAINERS} objects and arrays`);
    const name = /^#\/(?:\$defs|definitions)\/([^/]+)$/.exec(pointer)?.[1];
    const container = {
      kind,
      name,
      description: joinText(describe(parts), notesOf(parts)),
      at: sourceAt(pointer),
    } as Container;
    containers.set(key, container);
    pending.push(() =>
      Object.assign(
        container,
        kind === "array"
          ? arrayOf(parts, pointer)
          : { fields: fieldsOf(parts, pointer), constraints: [] },
      ),
    );
    return container;
  }

  function arrayOf(parts: Part[], pointer: string): Partial<Container> {
    const lists = parts.map((it) => flatten(it.schema["items"], below(it.pointer, "items")));
    const items = shapeOf(allOf(lists, pointer), below(pointer, "items"));
    return {
      items,
      constraints: constraintsOf(
        parts,
        "array",
        isNever(items) ? [{ keyword: "maxItems", value: 0 }] : [],
      ),
    };
  }

  function fieldsOf(parts: Part[], pointer: string): Field[] {
    const others = ["additionalProperties", "unevaluatedProperties"].flatMap((it) =>
      valuesOf(parts, it),
    );
    const declared = valuesOf(parts, "properties") as Fields[];
    // At the root, an empty list of properties is how a tool says that it takes no arguments.
    const listsKeys = declared.some((it) => pointer === "#" || Object.keys(it).length);
    if (!others.includes(false) && (others.length || !listsKeys)) {
      throw refusal(
        pointer,
        "it is an open map, which strict mode cannot express; list its properties, or use an array of entries",
      );
    }
    const keys = new Set(declared.flatMap(Object.keys));
    const required = valuesOf(parts, "required").flat() as string[];
    const undeclared = required.find((key) => !keys.has(key));
    if (undeclared !== undefined)
      throw refusal(
        pointer,
        `it requires ${JSON.stringify(undeclared)}, which is not among its properties`,
      );

    // Where it matters which keys are present, filling one in could make a valid value invalid.
    const countsKeys = ["oneOf", "not", "dependentRequired", "dependencies", "maxProperties"].some(
      (it) => valuesOf(parts, it).length,
    );
    return [...keys].map((key) => {
      const owners = parts.filter(({ schema }) =>
        Object.hasOwn((schema["properties"] ?? {}) as Fields, key),
      );
      const at = below(owners[0]!.pointer, "properties", key);
      const alternatives = allOf(
        owners.map((it) =>
          flatten((it.schema["properties"] as Fields)[key], below(it.pointer, "properties", key)),
        ),
        at,
      );
      const optional = !required.includes(key);
      const field: Field = { key, shape: shapeOf(alternatives, at), optional, at: sourceAt(at) };
      const [json] = valuesOf(
        alternatives[0]?.filter((part) => alternatives.every((it) => it.includes(part))) ?? [],
        "default",
      );
      // `default: null` on a type without null is a common way to say that there is none.
      return optional && json !== undefined && !countsKeys
        ? { ...field, default: { json, at: field.at, foreign: json === null } }
        : field;
    });
  }

  const shape = shapeOf(flatten(root, "#"), "#");
  for (const fill of pending) fill();
  if (!membersOf(shape).length) throw refusal("#", "no value fits it");
  return shape;
}

function isStructural({ schema }: Part): boolean {
  return STRUCTURAL.some((it) => it in schema);
}

function checkExpressible({ schema, pointer }: Part): void {
  const keyword = Array.isArray(schema["items"])
    ? "a list of items"
    : INEXPRESSIBLE.find((it) => it in schema);
  if (keyword) throw refusal(pointer, `it has ${keyword}, which strict mode cannot express`);
}

/** The types that all parts allow; `undefined` where none says. */
function typesOf(parts: Part[]): string[] | undefined {
  const lists = parts.flatMap(({ schema }) =>
    schema["type"] ? [[schema["type"]].flat() as string[]] : [],
  );
  if (!lists.length)
    return valuesOf(parts, "properties").length
      ? ["object"]
      : valuesOf(parts, "items").length
        ? ["array"]
        : undefined;
  const allowed = (type: string): boolean =>
    lists.every((it) => it.includes(type) || (type === "integer" && it.includes("number")));
  return [...new Set(lists.flat())].filter(
    (type) => allowed(type) && !(type === "integer" && allowed("number")),
  );
}

function literalsOf(lists: unknown[][], types: string[] | undefined, pointer: string): Member[] {
  if (lists.flat().some((it) => typeof it === "object" && it !== null))
    throw refusal(pointer, "strict mode takes only scalars in an enum");
  const hasType = (it: unknown): boolean =>
    !types ||
    types.includes(it === null ? "null" : typeof it) ||
    (Number.isInteger(it) && types.includes("integer"));
  const values = lists[0]!.filter((it) => hasType(it) && lists.every((list) => list.includes(it)));
  return [...new Set(values.map((it) => typeof it))].map((type) =>
    type === "object"
      ? { kind: "null" }
      : { kind: "enum", values: values.filter((it) => typeof it === type) as Literal[] },
  );
}

function constraintsOf(parts: Part[], kind: string, base: Constraints): Constraints {
  return STANDARD.filter((it) => CONSTRAINTS[it].on === kind)
    .flatMap((keyword) =>
      valuesOf(parts, keyword).map((value) => ({ keyword, value: value as number })),
    )
    .filter(({ keyword, value }) =>
      keyword === "format" ? Object.hasOwn(FORMATS, value) : (value as unknown) !== false,
    )
    .reduce(withConstraint, base);
}

function notesOf(parts: Part[]): string | undefined {
  const notes = [...DESCRIBED, "format"].flatMap((keyword) =>
    valuesOf(parts, keyword).flatMap((it) =>
      keyword === "format" && Object.hasOwn(FORMATS, it as string)
        ? []
        : `${keyword}: ${JSON.stringify(it)}`,
    ),
  );
  return notes.length ? `(${notes.join(", ")})` : undefined;
}
