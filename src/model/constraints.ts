export const FORMATS = {
  date: "isDate",
  time: "isTime",
  "date-time": "isDateTime",
  duration: "isDuration",
  email: "isEmail",
  hostname: "isHostname",
  ipv4: "isIpv4",
  ipv6: "isIpv6",
  uuid: "isUuid",
  uri: "isUri",
  "uri-reference": "isUriReference",
  "json-pointer": "isJsonPointer",
} as const;

export type Format = keyof typeof FORMATS;

/** Each keyword, and the kind of value that it constrains. */
export const KEYWORDS = {
  integer: "number",
  minimum: "number",
  exclusiveMinimum: "number",
  maximum: "number",
  exclusiveMaximum: "number",
  multipleOf: "number",
  minLength: "string",
  maxLength: "string",
  pattern: "string",
  format: "string",
  minItems: "array",
  maxItems: "array",
  uniqueItems: "array",
  minProperties: "record",
  maxProperties: "record",
} as const;

export type Keyword = keyof typeof KEYWORDS;

export interface Constraint {
  keyword: Keyword;
  value: number | string | true;
}

/** All of them must hold. */
export type Constraints = readonly Constraint[];

const ORDER = Object.keys(KEYWORDS);

/** Of two bounds of one kind the tighter stays; other constraints add up. */
export function withConstraint(constraints: Constraints, added: Constraint): Constraints {
  const { keyword, value } = added;
  const direction = /min/i.test(keyword) ? 1 : /max/i.test(keyword) ? -1 : 0;
  const implies = (it: Constraint): boolean =>
    it.keyword === keyword &&
    (direction ? (Number(it.value) - Number(value)) * direction >= 0 : it.value === value);
  if (constraints.some(implies)) return constraints;
  const kept = direction ? constraints.filter((it) => it.keyword !== keyword) : constraints;
  return [...kept, added].toSorted((a, b) => ORDER.indexOf(a.keyword) - ORDER.indexOf(b.keyword));
}

export function has(constraints: Constraints, keyword: Keyword): boolean {
  return constraints.some((it) => it.keyword === keyword);
}

export function bound(constraints: Constraints, keyword: Keyword): number | undefined {
  return constraints.find((it) => it.keyword === keyword)?.value as number | undefined;
}

const RANGES: [Keyword, Keyword][] = [
  ["minimum", "maximum"],
  ["minimum", "exclusiveMaximum"],
  ["exclusiveMinimum", "maximum"],
  ["exclusiveMinimum", "exclusiveMaximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
  ["minProperties", "maxProperties"],
];

/** Names two bounds that no value meets. */
export function contradiction(constraints: Constraints): string | undefined {
  if (constraints.length < 2) return undefined;
  for (const [lower, upper] of RANGES) {
    const low = bound(constraints, lower) ?? -Infinity;
    const high = bound(constraints, upper) ?? Infinity;
    if (low > high || (low === high && /exclusive/.test(lower + upper))) {
      return `@${lower} ${low} and @${upper} ${high}`;
    }
  }
  return undefined;
}

/** The constraint in words, for error messages and for models. */
export function phrase({ keyword, value }: Constraint): string {
  const count = (noun: string): string => `${value} ${noun}${value === 1 ? "" : "s"}`;
  switch (keyword) {
    case "integer":
      return "whole";
    case "minimum":
      return `at least ${value}`;
    case "exclusiveMinimum":
      return `more than ${value}`;
    case "maximum":
      return `at most ${value}`;
    case "exclusiveMaximum":
      return `less than ${value}`;
    case "multipleOf":
      return `a multiple of ${value}`;
    case "minLength":
      return `at least ${count("character")}`;
    case "maxLength":
      return `at most ${count("character")}`;
    case "pattern":
      return `matching /${value}/`;
    case "format":
      return `format ${value}`;
    case "minItems":
      return `at least ${count("item")}`;
    case "maxItems":
      return `at most ${count("item")}`;
    case "uniqueItems":
      return "no repeated items";
    case "minProperties":
      return `at least ${count("key")}`;
    case "maxProperties":
      return `at most ${count("key")}`;
  }
}
