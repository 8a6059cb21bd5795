// The readers of arrays, tuples and objects.
import type { Constraints } from "../../model/constraints.js";
import { lengths } from "../../model/overlap.js";
import {
  admitsNull,
  isNever,
  membersOf,
  type ArrayShape,
  type Container,
  type Field,
  type ObjectShape,
  type TupleShape,
} from "../../model/shape.js";
import { itemChecks, wholeChecks } from "./checks.js";
import {
  block,
  indent,
  jsonLiteral,
  list,
  pascalCase,
  propertyKey,
  stringLiteral,
  WIDTH,
} from "../code.js";
import { SELF, type Draft, type Drafting } from "./readers.js";

/** A container's code without the frame that they all share. */
interface Parts {
  opening: string[];
  statements: string[];
  result: string;
  layout: string[];
}

export function containerReader(container: Container, drafting: Drafting): Draft {
  const { opening, statements, result, layout } =
    container.kind === "array"
      ? arrayParts(container, drafting)
      : container.kind === "tuple"
        ? tupleParts(container, drafting)
        : objectParts(container, drafting);
  const isRecursive = drafting.form.graph.recursive.has(container);
  const into = "into" in container ? [`into: "${container.into}"`] : [];
  return {
    body: [
      ...opening,
      ...(isRecursive ? ["rt.descend(c);"] : []),
      "const mark = c.notes.length;",
      ...statements,
      ...(isRecursive ? ["c.depth--;"] : []),
      `return rt.leave(c, mark, key, ${result});`,
    ],
    layout: [...layout, ...into],
  };
}

function guard(test: string, expected: string, hasKeys = false): string {
  const refusal = `return rt.mismatch(v, c, key, "${expected}", ${SELF});`;
  return hasKeys
    ? `if (!rt.${test}(v) || rt.needsRepair(v, c, ${SELF}))\n  ${refusal}`
    : `if (!rt.${test}(v)) ${refusal}`;
}

const RESULTS = {
  set: "rt.toSet(out)",
  map: "rt.toMap(out, c)",
  record: "rt.toRecord(out, c)",
  optional: "out[0]",
  nullable: "out.length ? out[0] : null",
};

function arrayParts(
  { items, into, constraints }: ArrayShape,
  { reader, hint, constant }: Drafting,
): Parts {
  const item = reader(items, `${hint}${into === "map" || into === "record" ? "Entry" : "Item"}`);
  const typed =
    into === "set" || into === "map" ? [`if (rt.is${pascalCase(into)}(v)) v = rt.itemsOf(v);`] : [];
  return {
    opening: [
      ...typed,
      guard("isArray", "an array"),
      ...wholeChecks(constraints, "v.length", constant),
    ],
    statements: [
      "const out = rt.slots(v.length);",
      `for (let i = 0; i < v.length; i++) out[i] = ${item}(v[i], c, i);`,
      ...itemChecks(constraints),
    ],
    result: into ? RESULTS[into] : "out",
    layout: [`items: ${item}`],
  };
}

function tupleParts(tuple: TupleShape, drafting: Drafting): Parts {
  const { fields, rest } = tuple;
  const [min, max] = lengths(tuple);
  const limits: Constraints = [
    ...(min ? [{ keyword: "minItems", value: min } as const] : []),
    ...(rest ? [] : [{ keyword: "maxItems", value: max } as const]),
  ];
  const readers = fields.map((field) => readerOf(field, drafting));
  const elements = fields.map((field, i) =>
    valueOf(field, readers[i]!, `v[${i}]`, String(i), drafting),
  );
  const item = rest && drafting.reader(rest.shape, `${drafting.hint}Item`);
  return {
    opening: [guard("isArray", "an array"), ...wholeChecks(limits, "v.length", drafting.constant)],
    statements: [
      list("const out = [", elements, "];"),
      ...(item
        ? [`for (let i = ${fields.length}; i < v.length; i++) out.push(${item}(v[i], c, i));`]
        : []),
    ],
    result:
      min === fields.length
        ? "out"
        : `rt.toTuple(out, ${item ? `v.length > ${fields.length} ? v.length : ` : ""}${min})`,
    layout: [list("elements: [", readers, "]"), ...(item ? [`items: ${item}`] : [])],
  };
}

function objectParts(object: ObjectShape, drafting: Drafting): Parts {
  const { fields, index, into, ignored = [] } = object;
  const readers = new Map(fields.map((field) => [field, readerOf(field, drafting)]));
  const value = (field: Field): string =>
    valueOf(field, readers.get(field)!, access(field.key), stringLiteral(field.key), drafting);
  const keysOf = (some: readonly Field[], suffix = "Keys"): string => {
    const keys = some.map((it) => stringLiteral(it.key));
    return keys.length ? drafting.constant(suffix, list("[", keys, "]", 70)) : "[]";
  };
  const spread = fields.find((field) => field.spread);
  const own = fields.filter((field) => !field.spread);

  const statements: string[] = [];
  let result = "out";
  // `undefined` travels as `null`, so its reader takes both; the key must be there all the same.
  for (const { key, shape, optional } of fields) {
    if (optional || !membersOf(shape).some((it) => it.kind === "null" && it.into)) continue;
    statements.push(
      `if (!(${stringLiteral(key)} in v)) rt.fail(undefined, c, ${stringLiteral(key)}, "a value or null");`,
    );
  }
  if (into === "tuple") {
    statements.push(list("const out = [", own.map(value), "];"));
    const required = own.filter((field) => !field.optional).length;
    if (spread || required < own.length)
      result = `rt.toTuple(out, ${required}${spread ? `, ${value(spread)}` : ""})`;
  } else if (into === "null") {
    statements.push(`${value(fields[0]!)};`);
    result = "null";
  } else if (into === "value" || into === "json") {
    statements.push(`const out = ${value(fields[0]!)};`);
  } else {
    // One literal for the keys that are always there gives every value the same hidden class.
    const isAlwaysSet = (field: Field): boolean =>
      !field.optional || !!field.keepsKey || !!field.default;
    const entries = own
      .filter(isAlwaysSet)
      .map((field) => `${propertyKey(field.decodedKey ?? field.key)}: ${value(field)}`);
    statements.push(block(`const out${drafting.typed ? ": rt.Fields" : ""} = {`, entries, "};"));
    for (const field of own)
      if (!isAlwaysSet(field)) statements.push(optionalStore(field, readers.get(field)!));
    if (spread)
      statements.push(
        `rt.spread(${value(spread)}, c, ${stringLiteral(spread.key)}, out, ${keysOf(
          own.map((it) => ({ ...it, key: it.decodedKey ?? it.key })),
          "Fields",
        )});`,
      );
  }

  const others = index && drafting.reader(index.value, `${drafting.hint}Value`);
  if (index) {
    const readKey = drafting.reader(index.key, `${drafting.hint}Key`);
    statements.push(
      list(
        "rt.indexed(",
        ["v", "c", "out", readKey, others!, ...(fields.length ? [keysOf(fields)] : [])],
        ");",
      ),
    );
  } else if (!object.open) {
    statements.push(
      `rt.closed(v, c, ${keysOf(fields)}${ignored.length ? `, ${jsonLiteral(ignored)}` : ""});`,
    );
  } else if (fields.length && fields.every((field) => field.optional)) {
    statements.push(`rt.someKnown(v, c, ${keysOf(fields)});`);
  }

  const text = fields[0]?.shape;
  const embeds = text?.kind === "any" && text.of;
  const layouts = fields
    .filter((field) => !isNever(field.shape))
    .map((field) => fieldLayout(field, readers.get(field)!, drafting));
  return {
    opening: [
      guard(
        fields.some((field) => !field.optional) && !index ? "isObject" : "isPlain",
        "an object",
        fields.length > 0,
      ),
      ...wholeChecks(object.constraints, "rt.countKeys(v)", drafting.constant),
    ],
    statements,
    result,
    layout: [
      list("fields: [", layouts, "]", 70),
      ...(embeds ? [`embeds: ${drafting.plainReader(embeds, drafting.hint)}`] : []),
      ...(others ? [`others: ${others}`] : object.open ? ["open: true"] : []),
    ],
  };
}

function readerOf(field: Field, { reader, hint }: Drafting): string {
  return reader(field.shape, hint + pascalCase(field.key));
}

function fieldLayout(field: Field, reader: string, { form }: Drafting): string {
  const isSpecial = field.nullable && form.rules.optionalKeys !== "nullable";
  const mode = field.spread
    ? "spread"
    : field.listed
      ? "listed"
      : isSpecial
        ? "nullable"
        : field.optional
          ? "optional"
          : undefined;
  const { key, decodedKey } = field;
  const more = decodedKey === undefined ? (mode ? [mode] : []) : [mode, decodedKey];
  return `[${[stringLiteral(key), reader, ...more.map(jsonLiteral)].join(", ")}]`;
}

export function access(key: string): string {
  return key in Object.prototype ? `rt.own(v, ${stringLiteral(key)})` : `v[${stringLiteral(key)}]`;
}

function valueOf(
  field: Field,
  reader: string,
  input: string,
  key: string,
  drafting: Drafting,
): string {
  const read = `${reader}(${input}, c, ${key})`;
  if (!field.optional) return read;
  const isAbsent = field.listed
    ? `rt.isAbsent(${input})`
    : `${input} ${admitsNull(field.shape) ? "=== undefined" : "== null"}`;
  const fallback = defaultCode(field, key, drafting);
  const line = `${isAbsent} ? ${fallback} : ${read}`;
  return line.length + key.length < WIDTH - 6 ? line : `${isAbsent}\n  ? ${fallback}\n  : ${read}`;
}

function optionalStore({ key, shape, listed, decodedKey = key }: Field, reader: string): string {
  const literal = stringLiteral(decodedKey);
  const read = `${reader}(${access(key)}, c, ${stringLiteral(key)})`;
  const test = listed
    ? `if (!rt.isAbsent(${access(key)}))`
    : `if (${access(key)} ${admitsNull(shape) ? "!== undefined" : "!= null"})`;
  const store =
    decodedKey in Object.prototype
      ? `rt.put(out, ${literal}, ${read});`
      : `out[${literal}] = ${read};`;
  return test.length + store.length < WIDTH - 3
    ? `${test} ${store}`
    : `${test} {\n${indent(store)}\n}`;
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
