// The types that an alternative allows, and the members for those that hold no other values.
import { contradiction, limitOf, type Constraints } from "../model/constraints.js";
import type { Literal, Member } from "../model/shape.js";
import {
  allowsType,
  constraintsOf,
  DESCRIBED,
  has,
  isRuledOut,
  ITEMS,
  notesOf,
  OTHER_KEYS,
  rulesIn,
  STANDARD,
  valuesOf,
} from "./keywords.js";
import type { Part, Source } from "./parts.js";

const TYPES = ["object", "array", "string", "number", "boolean", "null"];

/** The types that all parts allow; `undefined` for any value at all. */
export function typesOf(parts: Part[]): string[] | undefined {
  const lists = valuesOf(parts, "type").map((it) => [it].flat() as string[]);
  const allowed = (type: string): boolean => lists.every((it) => allowsType(it, type));
  const types = lists.length
    ? [...new Set(lists.flat())].filter(
        (it) => allowed(it) && !(it === "integer" && allowed("number")),
      )
    : impliedTypes(parts);
  return types?.filter((it) => !isRuledOut(parts, it));
}

function impliedTypes(parts: Part[]): string[] | undefined {
  const isRoot = parts[0]?.pointer === "#";
  const types = [
    ...(has(parts, "properties") || (isRoot && has(parts, "required")) ? ["object"] : []),
    ...(has(parts, "items") ? ["array"] : []),
  ];
  if (types.length) return types;
  return has(parts, ...OTHER_KEYS, ...ITEMS) ? TYPES : undefined;
}

/** Any JSON, of which Ajv takes what the parts allow. */
export const anyMember = (parts: Part[]): Member => ({
  kind: "any",
  accepts: "anything",
  description: notesOf(parts, ["type", "enum", "const", "required", ...STANDARD]),
});

export function scalarMembers(type: string, parts: Part[]): Member[] {
  if (type === "null" || type === "boolean") return [{ kind: type }];
  const kind = type === "string" ? "string" : "number";
  const base: Constraints = type === "integer" ? [{ keyword: "integer", value: true }] : [];
  const constraints = constraintsOf(parts, kind, base);
  if (contradiction(constraints) || skipsItsRange(constraints, type)) return [];
  return [{ kind, constraints, description: notesOf(parts) }];
}

/** Whether no whole number, or no multiple of a whole step, lies between the limits. */
function skipsItsRange(constraints: Constraints, type: string): boolean {
  const step = limitOf(constraints, "multipleOf") ?? (type === "integer" ? 1 : NaN);
  if (!Number.isInteger(step)) return false;
  const lowest = Math.max(
    Math.ceil((limitOf(constraints, "minimum") ?? -Infinity) / step) * step,
    (Math.floor((limitOf(constraints, "exclusiveMinimum") ?? -Infinity) / step) + 1) * step,
  );
  return (
    lowest > (limitOf(constraints, "maximum") ?? Infinity) ||
    lowest >= (limitOf(constraints, "exclusiveMaximum") ?? Infinity)
  );
}

export function literalMembers(listed: unknown[], parts: Part[], { fits }: Source): Member[] {
  const types = valuesOf(parts, "type").map((it) => [it].flat());
  const strict = parts.filter(({ schema }) =>
    rulesIn(schema).some((it) => STANDARD.includes(it) || DESCRIBED.includes(it)),
  );
  const values = listed.filter(
    (value) =>
      types.every((it) => allowsType(it, typeOf(value))) &&
      strict.every((it) => fits(it.pointer, value)),
  );
  if (values.some((it) => typeof it === "object" && it !== null)) return [anyMember(parts)];
  return [...new Set(values.map((it) => typeof it))].map((type) =>
    type === "object"
      ? { kind: "null" }
      : { kind: "enum", values: values.filter((it) => typeof it === type) as Literal[] },
  );
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}
