// One description of each type, from which its TypeScript, the peers' schemas and its values are made.

export function random(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const [string, number, boolean] = ["string", "number", "boolean"].map((kind) => ({ kind }));
const oneOf = (...values) => ({ kind: "enum", values });
const list = (item, length) => ({ kind: "array", item, length });
const prose = (words) => ({ kind: "string", words });
/** A key that ends in `?` is optional. */
const object = (fields) => ({
  kind: "object",
  fields: Object.entries(fields).map(([key, type]) => ({
    key: key.replace("?", ""),
    optional: key.endsWith("?"),
    type,
  })),
});

const line = object({
  sku: string,
  description: prose(6),
  quantity: number,
  price: number,
  "discount?": number,
  "note?": string,
});
const party = object({
  name: string,
  "email?": string,
  address: object({ street: string, city: string, "zip?": string }),
});
const invoice = (lines) =>
  object({
    id: string,
    status: oneOf("draft", "sent", "paid"),
    from: party,
    to: party,
    lines: list(line, lines),
    tags: list(string, 3),
    "paid?": boolean,
  });
const events = Array.from({ length: 20 }, (_, i) =>
  object({ type: oneOf(`event_${i}`), id: string, [`count${i}`]: number, [`label${i}?`]: string }),
);

export function randomObject(next, depth, width = 3 + next(6)) {
  const typeAt = () => {
    const pick = next(depth ? 9 : 7);
    if (pick < 7)
      return [
        string,
        string,
        prose(8),
        number,
        boolean,
        oneOf("low", "middle", "high"),
        list(string, 4),
      ][pick];
    return pick === 7 ? randomObject(next, depth - 1) : list(randomObject(next, depth - 1), 5);
  };
  return object(
    Object.fromEntries(
      Array.from({ length: width }, (_, i) => [
        `${WORDS[next(WORDS.length)]}${i}${next(3) ? "" : "?"}`,
        typeAt(),
      ]),
    ),
  );
}

const WORDS =
  "lamp desk order north quiet seven river paper window garden letter market silver travel".split(
    " ",
  );

/** The last two change with SEED, so that there are always inputs that nothing was tuned to. */
const unseen = random(Number(process.env.SEED ?? 1));
export const SHAPES = {
  Small: object({ name: string, age: number, "email?": string, "active?": boolean }),
  Invoice: invoice(10),
  Large: invoice(1000),
  Union: object({ events: list({ kind: "union", members: events }, 20) }),
  Random1: randomObject(unseen, 2, 8),
  Random2: randomObject(unseen, 3, 20),
};

/** A reply in OpenAI's strict form: an absent key is null. */
export function valueOf(type, next) {
  switch (type.kind) {
    case "string":
      return Array.from({ length: type.words ?? 1 }, () => WORDS[next(WORDS.length)]).join(" ");
    case "number":
      return next(2) ? next(1000) : next(100_000) / 100;
    case "boolean":
      return next(2) === 0;
    case "enum":
      return type.values[next(type.values.length)];
    case "array":
      return Array.from({ length: type.length }, () => valueOf(type.item, next));
    case "union":
      return valueOf(type.members[next(type.members.length)], next);
    default:
      return Object.fromEntries(
        type.fields.map((it) => [it.key, it.optional && next(2) ? null : valueOf(it.type, next)]),
      );
  }
}

const quoted = (values) => values.map((it) => JSON.stringify(it));

const typescript = (optional) => ({
  scalar: (kind) => kind,
  enum: (values) => quoted(values).join(" | "),
  array: (item) => `(${item})[]`,
  union: (members) => members.join(" | "),
  field: (key, type, isOptional) => (isOptional ? optional(key, type) : `${key}: ${type}`),
  object: (fields) => `{ ${fields.join("; ")} }`,
});

const zod = (finish) => ({
  scalar: (kind) => `z.${kind}()`,
  enum: (values) =>
    values.length > 1 ? `z.enum([${quoted(values)}])` : `z.literal(${quoted(values)})`,
  array: (item) => `z.array(${item})`,
  union: (members) => `z.discriminatedUnion("type", [${members}])`,
  field: (key, type, isOptional) => `${key}: ${type}${isOptional ? finish.optional : ""}`,
  object: (fields, hasOptional) =>
    `z.strictObject({ ${fields} })${hasOptional ? finish.object : ""}`,
});

const SPELLINGS = {
  typescript: typescript((key, type) => `${key}?: ${type}`),
  typia: typescript((key, type) => `${key}: ${type} | null`),
  zod: zod({ optional: ".nullish()", object: ".transform(dropNulls)" }),
  zodWire: zod({ optional: ".nullable()", object: "" }),
  valibot: {
    scalar: (kind) => `v.${kind}()`,
    enum: (values) => `v.picklist([${quoted(values)}])`,
    array: (item) => `v.array(${item})`,
    union: (members) => `v.variant("type", [${members}])`,
    field: (key, type, isOptional) => `${key}: ${isOptional ? `v.nullish(${type})` : type}`,
    object: (fields) => `v.strictObject({ ${fields} })`,
  },
};

export function spell(type, language) {
  const words = SPELLINGS[language];
  const inner = (it) => spell(it, language);
  if (type.kind === "enum") return words.enum(type.values);
  if (type.kind === "array") return words.array(inner(type.item));
  if (type.kind === "union") return words.union(type.members.map(inner));
  if (type.kind !== "object") return words.scalar(type.kind);
  return words.object(
    type.fields.map((it) => words.field(it.key, inner(it.type), it.optional)),
    type.fields.some((it) => it.optional),
  );
}

export const each = (shapes, line) =>
  Object.entries(shapes)
    .map(([name, type]) => line(name, type))
    .join("\n");

export const sourceOf = (shapes) =>
  each(
    shapes,
    (name, type) => `/** @structured */\nexport type ${name} = ${spell(type, "typescript")};`,
  );

export function manyShapes(count) {
  const next = random(count);
  return Object.fromEntries(
    Array.from({ length: count }, (_, i) => [`Type${i}`, randomObject(next, 1)]),
  );
}
