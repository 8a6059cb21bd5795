// Random TypeScript types, each with its values and with what a value becomes once defaults are applied.
import fc from "fast-check";

const same = (value) => value;
const leaf = (code, family, values, more = {}) => ({
  code,
  family,
  values,
  complete: same,
  ...more,
});
const text = fc.oneof(
  fc.string({ maxLength: 6 }),
  fc.constantFrom("", "é😀", 'a"b\\', "x\ny", "null", "1", "</think>", "```"),
);
const finite = fc
  .oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }))
  .map((it) => it + 0);
const json = fc.jsonValue({ maxDepth: 2 }).map((it) => JSON.parse(JSON.stringify(it)));

export const PRELUDE = `
/** @format email */ type Email = string;
/** @integer @minimum 1 @maximum 9 */ type Digit = number;
/** @exclusiveMinimum 0 @multipleOf 0.25 */ type Quarters = number;
/** @minLength 2 @maxLength 3 */ type Short = string;
/** @pattern ^[a-c]+$ */ type Letters = string;
/** @minItems 1 @maxItems 2 @uniqueItems */ type Few = Digit[];
type Box<T> = { item: T };
interface Pair<A, B> { left: A; right?: B }
enum Level { Low = 1, High = 5 }
/** @maxDepth 3 */ interface Tree { label: string; kids: Tree[]; twin?: Tree }
/** @format date */ type Day = Date;
/** @codec */
export const regex = {
  decode: (source: Letters): RegExp => new RegExp(source),
  encode: (value: RegExp): Letters => value.source,
};
/** @codec */
export const digits = {
  decode: (wire: { digits: Record<string, Digit> }): Int8Array => Int8Array.from(Object.values(wire.digits)),
  encode: (value: Int8Array): { digits: Record<string, Digit> } => ({ digits: Object.fromEntries(value.entries()) }),
};
interface Endless { label: string; kids: Endless[]; twin?: Endless }
`;

const tree = (depth) =>
  depth === 1
    ? fc.record({ label: text, kids: fc.constant([]) }, { noNullPrototype: true })
    : fc.record(
        { label: text, kids: fc.array(tree(depth - 1), { maxLength: 2 }), twin: tree(depth - 1) },
        { requiredKeys: ["label", "kids"], noNullPrototype: true },
      );

const JSON_LEAVES = [
  leaf("string", "string", text, { sample: "d" }),
  leaf("number", "number", finite, { sample: 0 }),
  leaf("boolean", "boolean", fc.boolean(), { sample: false }),
  leaf('"red" | "green" | "dark blue"', "string", fc.constantFrom("red", "green", "dark blue"), {
    sample: "green",
  }),
  leaf("1 | 2 | -3.5", "number", fc.constantFrom(1, 2, -3.5)),
  leaf("Level", "number", fc.constantFrom(1, 5), { sample: 5 }),
  leaf("Email", "string", fc.constantFrom("a@b.co", "x.y+z@mail.example.org")),
  leaf("Digit", "number", fc.integer({ min: 1, max: 9 }), { sample: 3 }),
  leaf(
    "Quarters",
    "number",
    fc.integer({ min: 1, max: 40 }).map((it) => it / 4),
  ),
  leaf("Short", "string", fc.constantFrom("ab", "xyz", "😀😀😀")),
  leaf("Letters", "string", fc.stringMatching(/^[a-c]{1,4}$/)),
  leaf(
    "Few",
    "array",
    fc.uniqueArray(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 2 }),
    { sample: [1, 2] },
  ),
];

const OTHER_LEAVES = [
  leaf(
    "`id-${number}`",
    "string",
    fc.nat().map((it) => `id-${it}`),
  ),
  leaf('string & { __brand: "id" }', "string", text),
  leaf(
    "Date",
    "string",
    fc.date({ min: new Date("0001-01-01"), max: new Date("9999-01-01"), noInvalidDate: true }),
  ),
  leaf("bigint", "string", fc.bigInt()),
  leaf("Uint8Array", "string", fc.uint8Array({ maxLength: 5 })),
  leaf(
    "URL",
    "string",
    fc.constantFrom("https://example.com/a?b=1#c", "mailto:a@b.co").map((it) => new URL(it)),
  ),
  leaf("unknown", "any", json, { nullable: true }),
  leaf(
    "object",
    "any",
    json.filter((it) => typeof it === "object" && it !== null),
  ),
  leaf(
    "{}",
    "any",
    json.filter((it) => it !== null),
  ),
  leaf("Tree", "object", tree(3)),
  leaf(
    "Day",
    "string",
    fc.integer({ min: -9000, max: 30000 }).map((days) => new Date(days * 86_400_000)),
  ),
  leaf("RegExp", "string", fc.constantFrom(/a/, /abc/)),
  leaf("Int8Array", "object", fc.int8Array({ min: 1, max: 9, maxLength: 3 })),
  leaf("(RegExp | Int8Array | 7)", "mixed", fc.constantFrom(/b/, Int8Array.of(1), 7)),
  leaf("Endless", "object", tree(5)),
  // The members of these look alike in some forms.
  leaf(
    "(string[] | Record<string, string>)",
    "mixed",
    fc.oneof(
      fc.array(text, { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("a", "b"), text, { noNullPrototype: true }),
    ),
  ),
  leaf("({ a: 1 | null } | { a?: 1 })", "object", fc.constantFrom({ a: 1 }, { a: null }, {})),
];

const KEYS = ["a", "b", "id", "a-b", "name", "value", "constructor", "é"];
const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
const list = (item) => fc.array(item.values, { maxLength: 3 });

function orNull(type) {
  if (type.family === "any" || type.nullable) return type;
  const complete = (value) => (value === null ? null : type.complete(value));
  return {
    code: `(${type.code}) | null`,
    family: "mixed",
    nullable: true,
    values: fc.option(type.values),
    complete,
  };
}

function object(fields, tag = []) {
  const all = [...tag, ...fields];
  const hasDefault = (field) => field.mode === "default" && field.type.sample !== undefined;
  const lines = all.map((field) => {
    const mark = field.mode === "optional" || field.mode === "default" ? "?" : "";
    const comment = hasDefault(field)
      ? `/** @default ${JSON.stringify(field.type.sample)} */ `
      : "";
    return `${comment}${JSON.stringify(field.key)}${mark}: ${field.mode === "undefined" ? `(${field.type.code}) | undefined` : field.type.code}`;
  });
  const values = fc.record(
    Object.fromEntries(
      all.map((it) => [
        it.key,
        it.mode === "undefined" && it.type.code !== "unknown"
          ? fc.option(it.type.values, { nil: undefined })
          : it.type.values,
      ]),
    ),
    {
      requiredKeys: all
        .filter((it) => it.mode === "required" || it.mode === "undefined")
        .map((it) => it.key),
      noNullPrototype: true,
    },
  );
  const complete = (value) => ({
    ...Object.fromEntries(all.filter(hasDefault).map((it) => [it.key, it.type.sample])),
    ...mapValues(value, (part, key) =>
      part === undefined ? part : all.find((it) => it.key === key).type.complete(part),
    ),
  });
  return { code: `{ ${lines.join("; ")} }`, family: "object", values, complete };
}

function union(members, pick) {
  const complete = (value) => pick(value).complete(value);
  return {
    code: members.map((it) => `(${it.code})`).join(" | "),
    family: "mixed",
    values: fc.oneof(...members.map((it) => it.values)),
    complete,
  };
}

const literal = (key, value) => [
  { key, mode: "required", type: leaf(JSON.stringify(value), "string", fc.constant(value)) },
];

function jsonContainers(inner, fields) {
  return [
    fields.map((it) => object(it)),
    fields.map((it) => object(it)),
    inner.map((it) => ({
      code: `(${it.code})[]`,
      family: "array",
      values: list(it),
      complete: (value) => value.map(it.complete),
      sample: [],
    })),
    inner.map(orNull),
    inner.map((it) => ({
      ...object([{ key: "item", mode: "required", type: it }]),
      code: `Box<${it.code}>`,
    })),
    fc.tuple(inner, inner).map(([a, b]) => ({
      ...object([
        { key: "left", mode: "required", type: a },
        { key: "right", mode: "optional", type: b },
      ]),
      code: `Pair<${a.code}, ${b.code}>`,
    })),
    fields.map((it) => {
      const written = it.map((field) =>
        field.mode === "undefined" ? { ...field, mode: "required" } : field,
      );
      const partial = object(it.map((field) => ({ ...field, mode: "optional" })));
      return {
        ...partial,
        code: `Partial<Omit<${object(written).code} & { gone: () => void }, "gone">>`,
      };
    }),
    fc.tuple(fields, fields).map(([a, b]) => {
      const members = [object(a, literal("kind", "one")), object(b, literal("kind", "two"))];
      return union(members, (value) => members[value.kind === "one" ? 0 : 1]);
    }),
    fc.tuple(fields, fields).map(([a, b]) => {
      const members = [object(a, literal("first", "x")), object(b, literal("second", "x"))];
      return union(members, (value) => members["first" in value ? 0 : 1]);
    }),
    fc.tuple(fc.constantFrom(...JSON_LEAVES.slice(0, 11)), inner).map(([a, b]) => {
      if (b.family !== "array" && b.family !== "object") return a;
      return union([a, b], (value) => (typeof value === "object" ? b : a));
    }),
  ];
}

function otherContainers(inner) {
  const record = (keyCode, keys) =>
    inner.map((it) => ({
      code: `Record<${keyCode}, ${it.code}>`,
      family: "mixed",
      values: fc.array(fc.tuple(keys, it.values), { maxLength: 3 }).map(Object.fromEntries),
      complete: (value) => mapValues(value, it.complete),
    }));
  const tuple = (code, values, typeAt) => ({
    code,
    family: "mixed",
    values,
    complete: (value) => value.map((it, i) => typeAt(i).complete(it)),
  });
  const two = fc.tuple(inner, inner);
  return [
    record("string", fc.oneof(text, fc.constant("__proto__"))),
    record("number", fc.oneof(fc.integer(), fc.constant(1.5))),
    record("`k${string}`", fc.constantFrom("k", "key")),
    inner.map((it) => ({
      code: `Map<Digit, ${it.code}>`,
      family: "array",
      values: fc
        .array(fc.tuple(fc.integer({ min: 1, max: 9 }), it.values), { maxLength: 3 })
        .map((entries) => new Map(entries)),
      complete: (value) => new Map([...value].map(([key, part]) => [key, it.complete(part)])),
    })),
    fc.constantFrom(...JSON_LEAVES.slice(0, 11)).map((it) =>
      leaf(
        `ReadonlySet<${it.code}>`,
        "array",
        list(it).map((items) => new Set(items)),
      ),
    ),
    two.map(([a, b]) =>
      tuple(`[one: ${a.code}, two: ${b.code}]`, fc.tuple(a.values, b.values), (i) => [a, b][i]),
    ),
    two.map(([a, b]) =>
      tuple(
        `[${a.code}, (${b.code})?]`,
        fc.oneof(fc.tuple(a.values), fc.tuple(a.values, b.values)),
        (i) => [a, b][i],
      ),
    ),
    two.map(([a, b]) =>
      tuple(
        `readonly [${a.code}, ...(${b.code})[]]`,
        fc.tuple(a.values, list(b)).map(([x, rest]) => [x, ...rest]),
        (i) => (i ? b : a),
      ),
    ),
    inner
      .filter((it) => !it.nullable)
      .map((it) => ({
        code: `((${it.code}) | undefined)[]`,
        family: "array",
        values: fc.array(fc.option(it.values, { nil: undefined }), { maxLength: 3 }),
        complete: (value) => value.map((part) => (part === undefined ? part : it.complete(part))),
      })),
    inner.map((it) => ({
      code: `{ known: ${it.code}; [key: string]: unknown }`,
      family: "object",
      values: fc.record(
        { known: it.values, other: json },
        { requiredKeys: ["known"], noNullPrototype: true },
      ),
      complete: (value) => ({ ...value, known: it.complete(value.known) }),
    })),
  ];
}

function typeAt(depth, jsonOnly) {
  const leaves = fc.constantFrom(...JSON_LEAVES, ...(jsonOnly ? [] : OTHER_LEAVES));
  if (!depth) return leaves;
  const inner = typeAt(depth - 1, jsonOnly);
  const modes = ["required", "required", "optional", "default", ...(jsonOnly ? [] : ["undefined"])];
  const field = fc.record({
    key: fc.constantFrom(...KEYS),
    mode: fc.constantFrom(...modes),
    type: inner,
  });
  const fields = fc.uniqueArray(field, { minLength: 1, maxLength: 3, selector: (it) => it.key });
  const containers = fc.oneof(
    ...jsonContainers(inner, fields),
    ...(jsonOnly ? [] : otherContainers(inner)),
  );
  return fc.oneof({ arbitrary: leaves, weight: 1 }, { arbitrary: containers, weight: depth * 2 });
}

/** With `jsonOnly`, the types need no encoding in the plain form. */
export function randomTypes(count, seed, jsonOnly = false) {
  return fc
    .sample(typeAt(3, jsonOnly), { numRuns: count, seed, unbiased: true })
    .map((type, i) => ({ ...type, name: `T${i}` }));
}

export function sourceOf(types) {
  return (
    PRELUDE +
    types.map((it) => `/** @structured */\nexport type ${it.name} = ${it.code};\n`).join("")
  );
}

const JUNK = [
  null,
  true,
  0,
  -1,
  1.1,
  10,
  "",
  "red",
  "abcd",
  "a@b",
  "2020-02-30T00:00:00Z",
  "12",
  "one",
  [],
  [1, 1],
  {},
  { __null: true },
];

/** JSON with one place replaced, removed, repeated or added to. */
export function corrupted(value) {
  const junk = fc.constantFrom(...JUNK);
  if (typeof value !== "object" || value === null) return junk;
  const entries = Object.entries(value);
  const rebuild = (parts) =>
    Array.isArray(value) ? parts.map(([, part]) => part) : Object.fromEntries(parts);
  const added = junk.map((part) => rebuild([...entries, ["extra", part]]));
  if (!entries.length) return fc.oneof(junk, added);
  const index = fc.nat(entries.length - 1);
  const inside = index.chain((i) =>
    corrupted(entries[i][1]).map((part) => rebuild(entries.with(i, [entries[i][0], part]))),
  );
  const removed = index.map((i) => rebuild(entries.toSpliced(i, 1)));
  const repeated = index.map((i) => rebuild([...entries, entries[i]]));
  return fc.oneof(
    { arbitrary: inside, weight: 8 },
    { arbitrary: removed, weight: 2 },
    junk,
    added,
    repeated,
  );
}
