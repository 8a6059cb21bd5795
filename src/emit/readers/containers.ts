// The readers of arrays, tuples and objects.
import type { Constraints } from "../../model/constraints.js";
import { lengths } from "../../model/overlap.js";
import {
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
} from "../code.js";
import { effortFor, isNarrow, rowOf } from "./effort.js";
import { keyCount, keyList } from "./keys.js";
import { access, assignment, PartReading } from "./parts.js";
import { SELF, type Draft, type Drafting } from "./readers.js";
import { rowLoop } from "./rows.js";

/** A container's code without the frame that they all share. */
interface Parts {
  opening: string[];
  statements: string[];
  result: string;
  layout: string[];
}

export function containerReader(container: Container, drafting: Drafting): Draft {
  const { graph } = drafting.form;
  const effort = effortFor(container, graph);
  const reading = new PartReading(drafting, effort);
  const { opening, statements, result, layout } =
    container.kind === "array"
      ? arrayParts(container, drafting, reading)
      : container.kind === "tuple"
        ? tupleParts(container, drafting, reading)
        : objectParts(container, drafting, reading);
  const isRecursive = graph.recursive.has(container);
  const into = "into" in container ? [`into: "${container.into}"`] : [];
  return {
    body: [
      ...opening,
      ...(isRecursive ? ["rt.descend(c);"] : []),
      "const mark = c.notes.length;",
      ...reading.declarations(),
      ...statements,
      ...(isRecursive ? ["c.depth--;"] : []),
      // What is written out here and in the guards is faster than a call of the runtime.
      ...(result === "out" && container.kind === "object"
        ? ["if (c.notes.length > mark) rt.file(c, mark, key);", "return out;"]
        : [`return rt.leave(c, mark, key, ${result});`]),
    ],
    layout: [...layout, ...into],
    isObject: container.kind === "object",
  };
}

const arrayGuard = (): string => `if (!Array.isArray(v)) return rt.noArray(v, c, key, ${SELF});`;

function objectGuard({ fields, index }: ObjectShape): string {
  const isOther =
    index || fields.every((field) => field.optional)
      ? "!rt.isPlain(v)"
      : 'typeof v !== "object" || v === null || Array.isArray(v)';
  const needsRepair = fields.length
    ? `${isOther.length > 20 ? " ||\n    " : " || "}c.repairer?.wants?.(v, ${SELF})`
    : "";
  return `if (${isOther}${needsRepair})\n  return rt.noObject(v, c, key, ${SELF});`;
}

const RESULTS = {
  set: "rt.toSet(out)",
  map: "rt.toMap(out, c)",
  record: "rt.toRecord(out, c)",
  optional: "out[0]",
  nullable: "out.length ? out[0] : null",
};

function arrayParts(array: ArrayShape, drafting: Drafting, reading: PartReading): Parts {
  const { items, into, constraints } = array;
  const { reader, hint, constant, typed } = drafting;
  const row = rowOf(array);
  const item = reader(items, `${hint}${into === "map" || into === "record" ? "Entry" : "Item"}`);
  const unpacking =
    into === "set" || into === "map" ? [`if (rt.is${pascalCase(into)}(v)) v = rt.itemsOf(v);`] : [];
  return {
    opening: [...unpacking, arrayGuard(), ...wholeChecks(constraints, "v.length", constant)],
    statements: [
      `const out = Array${typed ? "<unknown>" : ""}(v.length);`,
      row
        ? rowLoop(row, item, drafting)
        : `for (let i = 0; i < v.length; i++)\n${indent(`out[i] = ${reading.read(items, item, "v[i]", "i")};`)}`,
      ...itemChecks(constraints),
    ],
    result: into ? RESULTS[into] : "out",
    layout: [`items: ${item}`],
  };
}

function tupleParts(tuple: TupleShape, drafting: Drafting, reading: PartReading): Parts {
  const { fields, rest } = tuple;
  const [min, max] = lengths(tuple);
  const limits: Constraints = [
    ...(min ? [{ keyword: "minItems", value: min } as const] : []),
    ...(rest ? [] : [{ keyword: "maxItems", value: max } as const]),
  ];
  const readers = fields.map((field) => readerOf(field, drafting));
  const elements = fields.map((field, i) =>
    reading.value(field, readers[i]!, `v[${i}]`, String(i)),
  );
  const item = rest && drafting.reader(rest.shape, `${drafting.hint}Item`);
  return {
    opening: [arrayGuard(), ...wholeChecks(limits, "v.length", drafting.constant)],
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

function objectParts(object: ObjectShape, drafting: Drafting, reading: PartReading): Parts {
  const { fields, index, into, ignored = [] } = object;
  const readers = new Map(fields.map((field) => [field, readerOf(field, drafting)]));
  const value = (field: Field): string =>
    reading.value(field, readers.get(field)!, access(field.key), stringLiteral(field.key));
  const keysOf = (some: readonly Field[], suffix = "Keys"): string =>
    some.length ? drafting.constant(suffix, keyList(some)) : "[]";
  const spread = fields.find((field) => field.spread);
  const own = fields.filter((field) => !field.spread);

  const opening: string[] = [];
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
    const always = own.filter(isAlwaysSet);
    const inLiteral = always.slice(0, MAX_BRANCHES);
    const entries = inLiteral.map((it) => `${propertyKey(it.decodedKey ?? it.key)}: ${value(it)}`);
    const stores = [
      ...always.slice(inLiteral.length).map((it) => assignment(it, value(it))),
      ...own.filter((it) => !isAlwaysSet(it)).map((it) => reading.store(it, readers.get(it)!)),
    ];
    statements.push(
      block(`const out${drafting.typed ? ": rt.Fields" : ""} = {`, entries, "};"),
      ...inParts(stores, MAX_BRANCHES - inLiteral.length),
    );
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
    const closing = (keys: string): string =>
      list("rt.closed(", ["v", "c", keys, ...(ignored.length ? [jsonLiteral(ignored)] : [])], ");");
    if (fields.length && reading.effort !== "calls") {
      opening.push(keyCount(fields, "v"));
      statements.push(`if (count) c.keys += count;\nelse ${closing(keyList(fields))}`);
    } else statements.push(closing(isNarrow(object) ? keyList(fields) : keysOf(fields)));
  } else {
    statements.push("c.unsure = true;");
    if (fields.length && fields.every((field) => field.optional))
      statements.push(`rt.someKnown(v, c, ${keysOf(fields)});`);
  }

  const text = fields[0]?.shape;
  const embeds = text?.kind === "any" && text.of;
  const layouts = fields
    .filter((field) => !isNever(field.shape))
    .map((field) => fieldLayout(field, readers.get(field)!, drafting));
  return {
    opening: [
      objectGuard(object),
      ...wholeChecks(object.constraints, "rt.countKeys(v)", drafting.constant),
      ...opening,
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

/** `tsc` gives up on a function with about 1,000 branches in a row. */
const MAX_BRANCHES = 500;

/** In functions of their own, if there are more than `room`. */
function inParts(branches: string[], room: number): string[] {
  if (branches.length <= room) return branches;
  return Array.from({ length: Math.ceil(branches.length / MAX_BRANCHES) }, (_, i) => {
    const part = branches.slice(i * MAX_BRANCHES, (i + 1) * MAX_BRANCHES);
    return `function part${i}() {\n${indent(part.join("\n"))}\n}\npart${i}();`;
  });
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
