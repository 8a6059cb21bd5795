// What the parts of one alternative say, keyword by keyword.
import { fingerprint } from "../../templates/runtime/core/fingerprint.js";
import { isObject, type Fields } from "../../templates/runtime/core/objects.js";
import {
  CONSTRAINTS,
  FORMATS,
  KEYWORDS,
  withConstraint,
  type Constraints,
} from "../model/constraints.js";
import { joinText } from "../model/shape.js";
import { plain } from "../targets/providers/plain.js";
import type { Part } from "./parts.js";
import { unicodePattern } from "./document/patterns.js";

export const DEPENDENCIES = ["dependencies", "dependentRequired", "dependentSchemas"];
export const CONDITIONALS = ["not", "if", "then", "else"];
export const OTHER_KEYS = ["patternProperties", "additionalProperties", "unevaluatedProperties"];
export const ITEMS = ["items", "prefixItems", "additionalItems", "unevaluatedItems"];

/** The constraints that JSON Schema has a keyword for. */
export const STANDARD: string[] = KEYWORDS.filter((it) => plain.takes[it]);

/** The model has no word for these, so they are described, and left to Ajv. */
export const DESCRIBED = [
  ...CONDITIONALS,
  ...DEPENDENCIES,
  "contains",
  "minContains",
  "maxContains",
  "propertyNames",
  "patternProperties",
];

const RULES = new Set([
  ...STANDARD,
  ...DESCRIBED,
  ...OTHER_KEYS,
  ...ITEMS,
  "type",
  "enum",
  "const",
  "properties",
  "required",
]);

/** The keywords by which a schema can refuse a value, but for those that only lead to other schemas. */
export const rulesIn = (schema: Fields): string[] =>
  Object.keys(schema).filter((it) => RULES.has(it));

/** Whether a part has a say in what an object or array holds. */
export const isStructural = (part: Part): boolean =>
  !!part.unstated?.length || rulesIn(part.schema).some((it) => it !== "type");

export const valuesOf = (parts: Part[], ...keywords: string[]): unknown[] =>
  parts.flatMap(({ schema }) =>
    keywords.filter((it) => schema[it] !== undefined).map((it) => schema[it]),
  );

export const has = (parts: Part[], ...keywords: string[]): boolean =>
  parts.some(({ schema }) => keywords.some((it) => it in schema));

export const describe = (parts: Part[]): string | undefined =>
  joinText(...(valuesOf(parts, "description") as string[]));

/** The values that every `enum` and `const` allows; `undefined` where there is none. */
export function literalsOf(parts: Part[]): unknown[] | undefined {
  const [first, ...others] = [
    ...valuesOf(parts, "enum"),
    ...valuesOf(parts, "const").map((it) => [it]),
  ].filter(Array.isArray);
  const allowed = others.map((list) => new Set(list.map((it) => fingerprint(it))));
  return (
    first && [...new Set(first)].filter((it) => allowed.every((set) => set.has(fingerprint(it))))
  );
}

export function constraintsOf(parts: Part[], kind: string, base: Constraints = []): Constraints {
  return KEYWORDS.filter((it) => STANDARD.includes(it) && CONSTRAINTS[it].on === kind)
    .flatMap((keyword) =>
      valuesOf(parts, keyword).map((it) => ({ keyword, value: statable(keyword, it) as number })),
    )
    .filter(({ value }) => value !== undefined)
    .reduce(withConstraint, base);
}

/** A constraint's value as the model holds it, if it does. */
function statable(keyword: string, value: unknown): unknown {
  if (keyword === "pattern") return unicodePattern(value as string);
  if (keyword === "format") return Object.hasOwn(FORMATS, value as string) ? value : undefined;
  return value === false ? undefined : value;
}

/** The characters that the rules of one place may take up in its description. */
const MAX_NOTES = 2000;

/** The rules that only Ajv enforces, for the model to read. `also` names more of them. */
export function notesOf(parts: Part[], also: string[] = []): string | undefined {
  const notes = new Set<string>();
  let left = MAX_NOTES;
  for (const { schema, unstated = [] } of parts) {
    const own = [
      ...[...DESCRIBED, ...unstated, ...also].filter((it) => it in schema),
      ...["format", "pattern"].filter(
        (it) => it in schema && statable(it, schema[it]) === undefined,
      ),
    ];
    const note = [...new Set(own)].map((it) => `${it}: ${JSON.stringify(schema[it])}`).join(", ");
    // Without its list of values, a place could not be filled in at all.
    if (note.length > left && !own.includes("enum") && !own.includes("const")) {
      notes.add("further rules apply");
    } else if (note) {
      notes.add(note);
      left -= note.length;
    }
  }
  return notes.size ? `(${[...notes].join(", ")})` : undefined;
}

/** Whether every value of a type that has these keys fits, as far as a look at the schema's top shows. */
export function surelyFits(schema: unknown, type: string | undefined, keys: string[]): boolean {
  if (!isObject(schema)) return schema === true;
  if (["$ref", "allOf", "anyOf", "oneOf"].some((it) => it in schema)) return false;
  return rulesIn(schema).every((keyword) => {
    const listed = [schema[keyword]].flat() as string[];
    if (keyword === "type") return allowsType(listed, type);
    return keyword === "required" && listed.every((it) => keys.includes(it));
  });
}

export const allowsType = (types: unknown[], type: string | undefined): boolean =>
  types.includes(type) || (type === "integer" && types.includes("number"));

/** Whether a `not`, an `if` or a `oneOf` plainly refuses every value of a type that has these keys. */
export function isRuledOut(parts: Part[], type: string | undefined, keys: string[] = []): boolean {
  const fits = (schema: unknown): boolean => surelyFits(schema, type, keys);
  return parts.some(
    ({ schema }) =>
      fits(schema["not"]) ||
      (schema["then"] === false && fits(schema["if"])) ||
      (Array.isArray(schema["oneOf"]) && schema["oneOf"].filter(fits).length > 1),
  );
}
