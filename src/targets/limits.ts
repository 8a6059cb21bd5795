// Measures a wire schema as its provider would.
import { grammarBytes, grammarRoom } from "../../templates/runtime/grammar-size.js";
import type { Problem, Source } from "../diagnostics/problem.js";
import { grouped } from "../text.js";
import type { Limits, Rules } from "./rules.js";

export interface Schema {
  [keyword: string]: unknown;
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
  anyOf?: Schema[];
  enum?: unknown[];
}

export interface WireSchema {
  schema: Schema;
  /** The field that each property's schema was made from. */
  sources: Map<Schema, Source>;
}

type Measured = Exclude<keyof Limits, "largeEnumValues" | "strictTools" | "bytes">;

export interface Usage {
  name: Measured;
  count: number;
  limit: number;
  /** What each place adds to the count. */
  shares: Map<Source, number>;
}

export const LIMIT_NOUNS: Record<Measured, string> = {
  properties: "properties",
  depth: "levels of nested objects",
  enumValues: "enum values",
  characters: "characters of names and enum values",
  largeEnumCharacters: "characters in one large enum",
  optionalProperties: "optional properties",
  unions: "union-typed or nullable places",
  grammarBytes: "bytes of grammar",
};

export function childrenOf({
  properties,
  items,
  prefixItems = [],
  anyOf = [],
  additionalProperties,
}: Schema): Schema[] {
  const children = [
    ...Object.values(properties ?? {}),
    ...prefixItems,
    ...anyOf,
    items,
    additionalProperties,
  ];
  return children.filter((it) => typeof it === "object") as Schema[];
}

const lengthOf = (values: unknown[] = []): number =>
  values.reduce((sum: number, it) => sum + String(it).length, 0);

export function measure(
  { schema: root, sources }: WireSchema,
  { limits }: Rules,
  rootAt: Source,
): Usage[] {
  const names = Object.keys(limits).filter((it) => it in LIMIT_NOUNS) as Measured[];
  if (!names.length) return [];
  const usages = new Map(
    names.map((name) => [
      name,
      { name, count: 0, limit: limits[name]!, shares: new Map<Source, number>() },
    ]),
  );
  const add = (name: Measured, at: Source, amount: number): void => {
    const usage = usages.get(name);
    if (!usage || !amount) return;
    usage.count =
      name === "largeEnumCharacters" ? Math.max(usage.count, amount) : usage.count + amount;
    usage.shares.set(at, (usage.shares.get(at) ?? 0) + amount);
  };
  const targetOf = ({ $ref }: Schema): Schema | undefined =>
    $ref === "#" ? root : $ref ? root.$defs![$ref.slice("#/$defs/".length)] : undefined;
  const next = (schema: Schema): Schema[] =>
    schema.$ref ? [targetOf(schema)!] : childrenOf(schema);

  // Each schema once, with the field that it first stands under; children before parents.
  const placeOf = new Map<Schema, Source>();
  const deepest = new Map<Schema, { depth: number; via: Schema | undefined }>();
  const visit = (schema: Schema, outer: Source): void => {
    if (placeOf.has(schema)) return;
    const at = sources.get(schema) ?? outer;
    placeOf.set(schema, at);
    let best = { depth: 0, via: undefined as Schema | undefined };
    for (const child of next(schema)) {
      visit(child, at);
      const depth = deepest.get(child)?.depth ?? 0;
      if (depth > best.depth) best = { depth, via: child };
    }
    deepest.set(schema, { depth: best.depth + Number(schema["type"] === "object"), via: best.via });
  };
  visit(root, rootAt);

  // Budgets count a definition at each use; sizes count it once.
  const uses = new Map([[root, 1]]);
  add("characters", rootAt, lengthOf(Object.keys(root.$defs ?? {})));
  for (const schema of [...deepest.keys()].toReversed()) {
    const at = placeOf.get(schema)!;
    const times = uses.get(schema) ?? 1;
    for (const child of next(schema)) uses.set(child, (uses.get(child) ?? 0) + times);
    const keys = Object.keys(schema.properties ?? {});
    add("properties", at, keys.length);
    add("optionalProperties", at, times * (keys.length - (schema.required?.length ?? 0)));
    add("unions", at, schema.anyOf || Array.isArray(schema["type"]) ? times : 0);
    add("enumValues", at, schema.enum?.length ?? 0);
    add("characters", at, lengthOf(keys) + lengthOf(schema.enum));
    const isLarge =
      schema["type"] === "string" && (schema.enum?.length ?? 0) > (limits.largeEnumValues ?? 0);
    if (isLarge) add("largeEnumCharacters", at, lengthOf(schema.enum));
  }
  for (let schema: Schema | undefined = root; schema; schema = deepest.get(schema)!.via) {
    if (schema["type"] === "object") add("depth", placeOf.get(schema)!, 1);
  }
  const grammar = usages.get("grammarBytes");
  if (grammar) {
    add("grammarBytes", rootAt, grammarBytes(root));
    grammar.limit = Math.max(grammar.limit, grammarRoom(root));
  }
  return [...usages.values()];
}

export function checkLimits(
  usages: Usage[],
  { target }: Rules,
  name: string,
  at: Source,
): Problem[] {
  return usages
    .filter((usage) => usage.count > usage.limit)
    .map(({ name: limitName, count, limit, shares }) => ({
      code: "limit",
      at,
      path: name,
      message: `The ${target} schema has ${grouped(count)} ${LIMIT_NOUNS[limitName]}; the limit is ${grouped(limit)}.`,
      fix: `No encoding fits a limit this low. Raise limits.${target}.${limitName} in the config.`,
      related: [...shares]
        .toReversed()
        .toSorted((a, b) => b[1] - a[1])
        .slice(0, 5)
        .map(([source, share]) => ({ at: source, note: `adds ${grouped(share)}` })),
    }));
}
