// Which keys an object has, and what each may hold.
import { isObject, own, type Fields } from "../../templates/runtime/core/objects.js";
import { contradiction, limitOf, type Constraints } from "../model/constraints.js";
import {
  constraintsOf,
  DEPENDENCIES,
  has,
  isRuledOut,
  literalsOf,
  OTHER_KEYS,
  surelyFits,
  valuesOf,
} from "./keywords.js";
import {
  allOf,
  holds,
  someOf,
  withLoose,
  type Alternative,
  type Part,
  type Source,
} from "./parts.js";
import { matchesEveryKey, regexOf, unicodePattern } from "./document/patterns.js";
import { below } from "./document/pointers.js";
import { heldBy, type Located } from "./document/positions.js";

export interface ObjectPlan {
  keys: Set<string>;
  required: Set<string>;
  valueAt(key: string): Alternative[];
  /** What any other key holds. Without alternatives the object is closed. */
  others: Alternative[];
  /** Each other key meets one of these. */
  otherKeys: Constraints[];
  constraints: Constraints;
  /** Whether filling the key in could change Ajv's verdict on the object. */
  isWatched(key: string): boolean;
}

const keysUnder = (parts: Part[], ...keywords: string[]): string[] =>
  (valuesOf(parts, ...keywords) as Fields[]).flatMap(Object.keys);

const requiredBy = (parts: Part[]): string[] => valuesOf(parts, "required").flat() as string[];

/** Each key that has a dependency, with the keys that must come with it. */
const dependenciesOf = (parts: Part[]): [string, string[]][] =>
  (valuesOf(parts, ...DEPENDENCIES) as Fields[])
    .flatMap(Object.entries)
    .map(([key, needs]) => [key, Array.isArray(needs) ? needs : []]);

/** The schemas that one part applies to a key. */
function schemasFor({ schema, pointer }: Part, key: string): Located[] {
  const { properties, patternProperties } = schema;
  const found: Located[] = [];
  if (isObject(properties) && Object.hasOwn(properties, key))
    found.push([own(properties, key), below(pointer, "properties", key)]);
  for (const [pattern, it] of Object.entries(patternProperties ?? {}))
    if (regexOf(pattern, () => pointer).test(key))
      found.push([it, below(pointer, "patternProperties", pattern)]);
  return found.length ? found : heldBy(schema, pointer, "additionalProperties");
}

const underAll = ({ schema, pointer }: Part, keywords: string[]): Located[] =>
  keywords.flatMap((it) => heldBy(schema, pointer, it));

/** `undefined` where no object fits. */
export function planObject(parts: Part[], source: Source): ObjectPlan | undefined {
  const flatten = (it: Located): Alternative[] => source.flatten(...it);
  const held = parts.filter(holds);
  const loose = parts.filter((it) => !holds(it));
  const possible = loose.filter((it) => it.role === "possible");
  const dependencies = dependenciesOf(parts);
  const dependent = new Set(dependencies.flat(2));
  const constraints = constraintsOf(held, "record");
  const nameRules = held.flatMap((it) => underAll(it, ["propertyNames"]));
  const names = allOf(nameRules.map(flatten)).map((it) => it.filter(holds));
  const listedNames = names.map(literalsOf);

  const required = new Set(requiredBy(held));
  for (const key of required)
    for (const [trigger, needs] of dependenciesOf(held))
      if (trigger === key) needs.forEach((it) => required.add(it));
  const keys = new Set([
    ...keysUnder(held, "properties"),
    ...keysUnder(loose, "properties"),
    ...requiredBy(parts.filter((it) => !it.pointer.endsWith("/not"))),
    ...dependent,
  ]);

  // At the root, an empty list of properties is how a tool says that it takes no arguments.
  const listsKeys =
    keysUnder(held, "properties").length > 0 ||
    held.some((it) => it.pointer === "#" && has([it], "properties"));
  const isOpen =
    !listsKeys ||
    [...held, ...possible].some((it) => underAll(it, OTHER_KEYS).some(([s]) => s !== false)) ||
    valuesOf(held, "minProperties").some((it) => (it as number) > keys.size);
  const unevaluated = (evaluated: Located[]): Alternative[][] =>
    has(held, "unevaluatedProperties")
      ? [
          someOf(
            [...evaluated, ...parts.flatMap((it) => underAll(it, ["unevaluatedProperties"]))].map(
              flatten,
            ),
          ),
        ]
      : [];

  function valueAt(key: string): Alternative[] {
    if (!nameRules.every(([, at]) => source.fits(at, key))) return [];
    const schemas = (part: Part): Located[] => schemasFor(part, key);
    let lists = held.flatMap(schemas).map(flatten);
    if (!lists.length) {
      // A key that only conditions declare is an extra key wherever none of them holds.
      const isFree = (part: Part): boolean =>
        schemas(part).length ? part.role === "tested" : requiredBy([part]).includes(key);
      const declared = loose.flatMap(schemas);
      if (has(held, "unevaluatedProperties")) lists = unevaluated(declared);
      else if (!isOpen && declared.length && !dependent.has(key) && !parts.some(isFree))
        return someOf(declared.map(flatten));
    }
    return withLoose(allOf(lists), loose, schemas, source);
  }

  function othersOf(): Alternative[] {
    const lists = held.flatMap((part) => {
      const patterns = underAll(part, ["patternProperties"]);
      if (keysUnder([part], "patternProperties").some(matchesEveryKey))
        return [someOf(patterns.map(flatten))];
      const rest = underAll(part, ["additionalProperties"]);
      return rest.length ? [someOf([...patterns, ...rest].map(flatten))] : [];
    });
    const evaluated = (part: Part): Located[] => underAll(part, OTHER_KEYS);
    const own = lists.length ? lists : unevaluated(parts.flatMap(evaluated));
    return withLoose(allOf(own), loose, evaluated, source);
  }

  const isListed = !listedNames.includes(undefined);
  if (isOpen && isListed)
    for (const it of listedNames.flat()) if (typeof it === "string") keys.add(it);
  const others = isOpen && !isListed ? othersOf() : [];
  const least = limitOf(constraints, "minProperties") ?? 0;
  if (
    contradiction(constraints) ||
    required.size > (limitOf(constraints, "maxProperties") ?? Infinity) ||
    (least && !others.length && least > [...keys].filter((it) => valueAt(it).length).length) ||
    isRuledOut(held, "object", [...required]) ||
    held.some((it) => failsEitherWay(it, { required, valueAt }, source)) ||
    [...required].some((it) => !valueAt(it).length)
  )
    return undefined;

  const watchesAll =
    has(parts, "minProperties", "maxProperties") ||
    has(loose, "propertyNames", "unevaluatedProperties");
  return {
    keys,
    required,
    valueAt,
    others,
    otherKeys: keyPatterns(held) ?? names.map((it) => constraintsOf(it, "string")),
    constraints,
    isWatched: (key) =>
      watchesAll ||
      dependent.has(key) ||
      loose.some((it) => schemasFor(it, key).length || requiredBy([it]).includes(key)),
  };
}

/** Whether each branch of an `if` that can be taken requires a key that the object cannot have. */
function failsEitherWay(
  { schema, pointer }: Part,
  { required, valueAt }: Pick<ObjectPlan, "required" | "valueAt">,
  { flatten, fits }: Source,
): boolean {
  if (!isObject(schema["if"])) return false;
  const fails = (branch: string): boolean =>
    flatten(schema[branch], below(pointer, branch)).every((parts) =>
      requiredBy(parts.filter(holds)).some((key) => !valueAt(key).length),
    );
  const { properties = {}, ...condition } = schema["if"];
  const isAlwaysMet = (key: string): boolean =>
    valueAt(key).every((parts) =>
      literalsOf(parts.filter(holds))?.every((it) =>
        fits(below(pointer, "if", "properties", key), it),
      ),
    );
  return (
    fails("then") &&
    (fails("else") ||
      (surelyFits(condition, "object", [...required]) &&
        Object.keys(properties as Fields).every(isAlwaysMet)))
  );
}

/** The patterns of a part that allows no other keys. */
function keyPatterns(held: Part[]): Constraints[] | undefined {
  const closed = held.find(({ schema }) => schema["additionalProperties"] === false);
  const patterns = closed && keysUnder([closed], "patternProperties").map(unicodePattern);
  return patterns?.map((value) => (value ? [{ keyword: "pattern", value }] : []));
}
