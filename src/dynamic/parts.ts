// Flattens `$ref`, `allOf`, `anyOf` and `oneOf` into alternatives, each a list of schemas about one value.
import { isObject, own, type Fields } from "../../templates/runtime/core/objects.js";
import {
  CONDITIONALS,
  DEPENDENCIES,
  has,
  isRuledOut,
  isStructural,
  literalsOf,
  rulesIn,
  surelyFits,
  valuesOf,
} from "./keywords.js";
import { below, refusal, targetOf } from "./document/pointers.js";
import { heldBy, type Located } from "./document/positions.js";

/** One schema object, and its JSON pointer. */
export interface Part {
  schema: Fields;
  pointer: string;
  /**
   * A part without a role holds. So does a `blended` one, but alternatives that differ only in such
   * parts share one wider container. A `possible` part holds for some values (`then`), and a `tested`
   * one is only asked (`if`, `not`): these two can add keys, and take none away.
   */
  role?: "blended" | "possible" | "tested" | undefined;
  /** Those of its `anyOf` and `oneOf` that do not become a union. */
  unstated?: string[];
}

export type Alternative = Part[];

export const ANYTHING: Alternative[] = [[]];

export const holds = ({ role }: Part): boolean => !role || role === "blended";

export const idOf = (parts: Part[]): string =>
  parts.map(({ role = "", pointer }) => role + pointer).join(" ");

/** Unions that hold together multiply. Past this, the later ones are only possible. */
const MAX_PRODUCT = 256;
const MAX_REFERENCES = 100;

const ABOUT_PRESENCE = new Set(["type", "required", "not", ...DEPENDENCIES]);

export function allOf(lists: Alternative[][]): Alternative[] {
  if (lists.some((it) => !it.length)) return [];
  let product: Part[][][] = [[]];
  for (const list of lists) {
    const isTooMany = product.length > 1 && product.length * list.length > MAX_PRODUCT;
    const factor = isTooMany && list.length > 1 ? [loosened(list)] : list;
    if (factor.length === 1) for (const it of product) it.push(factor[0]!);
    else product = product.flatMap((left) => factor.map((right) => [...left, right]));
  }
  return product.map((it) => distinct(it.flat()));
}

/** One alternative that is as wide as all of these. */
function loosened(list: Alternative[]): Alternative {
  const common = new Set(commonTo(list));
  return distinct(list.flat()).map((it) =>
    common.has(it) || !holds(it) ? it : { ...it, role: "possible" },
  );
}

/** The parts that hold in every alternative. */
export function commonTo([first = [], ...others]: Alternative[]): Part[] {
  return first.filter(
    (part) =>
      holds(part) &&
      others.every((parts) => parts.some((it) => it.schema === part.schema && holds(it))),
  );
}

function distinct(parts: Part[]): Part[] {
  const held = new Set<Fields>();
  const loose = { possible: new Set<Fields>(), tested: new Set<Fields>() };
  return parts.filter(({ schema, role }) => {
    const seen = role === "possible" || role === "tested" ? loose[role] : held;
    return !held.has(schema) && seen.size < seen.add(schema).size;
  });
}

export const blended = (list: Alternative[]): Alternative[] =>
  list.map((parts) => parts.map((it) => (it.role ? it : { ...it, role: "blended" })));

/** A value fits one of the lists at least. It may fit several, and so have the keys of several. */
export function someOf(lists: Alternative[][]): Alternative[] {
  const different = new Map(
    lists.filter((it) => it.length).map((it) => [it.map(idOf).join("|"), it]),
  );
  const all = [...different.values()].flat();
  return different.size > 1 ? blended(all) : all;
}

export interface Flattener {
  flatten(schema: unknown, pointer: string): Alternative[];
  /** All that some schemas say about one value, for parts that need not hold. */
  reach(schemas: Located[], role: "possible" | "tested"): Part[];
  /** Whether no value fits two of the alternatives, since a required key has other literals in each. */
  areTagged(alternatives: Alternative[]): boolean;
}

export function createFlattener(root: Fields): Flattener {
  const known = new Map<Fields, Alternative[]>();

  function flatten(schema: unknown, pointer: string, depth = 0): Alternative[] {
    if (!isObject(schema)) return schema === false ? [] : ANYTHING;
    if (known.has(schema)) return known.get(schema)!;
    if (depth > MAX_REFERENCES)
      throw refusal(pointer, "it refers to itself without an object or array in between");
    const inner = ([it, at]: Located): Alternative[] => flatten(it, at, depth + 1);
    const part = { schema, pointer, unstated: [] as string[] };
    if (isRuledOut([part], undefined)) return [];
    const unions = ["anyOf", "oneOf"]
      .filter((it) => it in schema)
      .map((keyword) => {
        const members = heldBy(schema, pointer, keyword).flatMap(inner);
        if (!refinesOneObject(part, keyword, members)) return members;
        part.unstated.push(keyword);
        return blended(members);
      });
    const { sure, possible, tested } = conditionalsOf(schema, pointer);
    const alternatives = allOf([
      [[part]],
      ...[...referredBy(schema, pointer), ...heldBy(schema, pointer, "allOf"), ...sure].map(inner),
      ...unions,
      [[...reach(possible, "possible"), ...reach(tested, "tested")]],
    ]);
    known.set(schema, alternatives);
    return alternatives;
  }

  /** Whether the members say which keys one object has, and are no kinds of their own. */
  function refinesOneObject(holder: Part, keyword: string, members: Alternative[]): boolean {
    const isAboutPresence = (parts: Alternative): boolean =>
      has(parts, "required", ...DEPENDENCIES) &&
      parts
        .filter(holds)
        .every((it) => rulesIn(it.schema).every((rule) => ABOUT_PRESENCE.has(rule)));
    if (members.length < 2) return false;
    if (members.every(isAboutPresence)) return true;
    return (
      keyword === "anyOf" &&
      has([holder], "properties", "unevaluatedProperties") &&
      !areTagged(members.map((it) => [holder, ...it]))
    );
  }

  function areTagged(alternatives: Alternative[]): boolean {
    const members = alternatives.map((it) => it.filter(holds));
    const keys = valuesOf(members[0] ?? [], "required").flat() as string[];
    return keys.some((key) => {
      const tags = members.flatMap((parts) => {
        if (!valuesOf(parts, "required").flat().includes(key)) return [undefined];
        const declared = parts.flatMap(({ schema, pointer }): Located[] => {
          const it = own((schema["properties"] ?? {}) as Fields, key);
          const at = below(pointer, "properties", key);
          return isObject(it) ? [[it, at], ...referredBy(it, at)] : [];
        });
        const stated = declared.flatMap(([schema, pointer]) =>
          isObject(schema) ? { schema, pointer } : [],
        );
        return literalsOf(stated) ?? [undefined];
      });
      return !tags.includes(undefined) && new Set(tags).size === tags.length;
    });
  }

  function reach(schemas: Located[], role: "possible" | "tested"): Part[] {
    const seen = { possible: new Set<unknown>(), tested: new Set<unknown>() };
    const parts: Part[] = [];
    const queue = schemas.map((it) => ({ located: it, as: role }));
    for (const { located, as } of queue) {
      const [schema, pointer] = located;
      if (!isObject(schema) || seen[as].has(schema)) continue;
      seen[as].add(schema);
      parts.push({ schema, pointer, role: as });
      const { sure, possible, tested } = conditionalsOf(schema, pointer);
      const joined = ["allOf", "anyOf", "oneOf"].flatMap((it) => heldBy(schema, pointer, it));
      for (const it of [...referredBy(schema, pointer), ...joined, ...sure, ...possible])
        queue.push({ located: it, as });
      for (const it of tested) queue.push({ located: it, as: "tested" });
    }
    return parts.filter(isStructural);
  }

  function referredBy({ $ref }: Fields, pointer: string): Located[] {
    if (typeof $ref !== "string") return [];
    const target = targetOf($ref, root);
    if (target === undefined) throw refusal(pointer, `${$ref} is not in this schema`);
    return [[target, decodeURIComponent($ref)]];
  }

  return { flatten: (schema, pointer) => flatten(schema, pointer), reach, areTagged };
}

/** The schemas that a condition brings in, by whether the schema's own `type` and `required` settle it. */
function conditionalsOf(
  schema: Fields,
  pointer: string,
): Record<"sure" | "possible" | "tested", Located[]> {
  const [not, condition, then, otherwise] = CONDITIONALS.map((it) =>
    heldBy(schema, pointer, it),
  ) as [Located[], Located[], Located[], Located[]];
  const { type, required } = schema;
  const keys = type === "object" && Array.isArray(required) ? (required as string[]) : [];
  const dependent = ["dependencies", "dependentSchemas"].flatMap((keyword) => {
    const settled = keys.map((key) => below(pointer, keyword, key));
    return heldBy(schema, pointer, keyword).map((it) => ({ it, isSure: settled.includes(it[1]) }));
  });
  const sure = dependent.filter(({ isSure }) => isSure).map(({ it }) => it);
  const possible = dependent.filter(({ isSure }) => !isSure).map(({ it }) => it);
  if (surelyFits(schema["if"], type as string, keys) || schema["else"] === false)
    sure.push(...condition, ...(condition.length ? then : []));
  else if (schema["if"] === false || (condition.length && schema["then"] === false))
    sure.push(...otherwise);
  else if (condition.length) possible.push(...then, ...otherwise);
  return { sure, possible, tested: [...not, ...condition] };
}

/** The schema, as the translation asks about it. */
export interface Source extends Flattener {
  /** Ajv's verdict on a value, by the schema at a pointer. */
  fits(pointer: string, value: unknown): boolean;
}

/** Adds to a child's alternatives what the parts of its parent that need not hold say about it. */
export function withLoose(
  alternatives: Alternative[],
  loose: Part[],
  schemasOf: (part: Part) => Located[],
  { reach }: Flattener,
): Alternative[] {
  const parts = (["possible", "tested"] as const).flatMap((role) =>
    reach(loose.filter((it) => it.role === role).flatMap(schemasOf), role),
  );
  return parts.length ? allOf([alternatives, [parts]]) : alternatives;
}
