// Types that grammar engines have trouble with.
const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const nest = (levels, wrap) => (levels ? wrap(nest(levels - 1, wrap), levels) : "boolean");
const tagged = (tags, type = "string") => `{ /** ${tags} */ a: ${type} }`;

const PATTERNS = String.raw`^\d{5}$
^\w+\/\w+$
^[\w\-\.]+@[\d\-]$
^[a-z0-9]+(?:-[a-z0-9]+)*$
^(?<year>\d{4})-\d\d?$
^[a-z[\]]*$
^a\.?b\+*\^{2}[\^-]\$$
^a+?$|^b{2,}$
^(a|)\x41\u0042$
^[a-z]{1,1000}$`.split("\n");

const HARD_PATTERNS = String.raw`^([a-z]* ?)+$
^[a-z]{1,2000}$
^([a-z]{1,1000}[0-9]{1,1000})?$
^[à-ü]é+$
^\p{L}+$
^(?!x).*$
\d`.split("\n");

/** The servers enforce all of each of these, so the parser must accept every sample. */
export const ENFORCED = [
  ...PATTERNS.map((it) => tagged(`@pattern ${it}`)),
  "{ a: `${bigint}`; b: `user_${number}`; c: bigint; d: Uint8Array }",
  tagged("@format email"),
  tagged("@integer @minimum 1 @exclusiveMinimum 6 @maximum 20 @exclusiveMaximum 8.5", "number"),
  tagged("@integer @minimum -20.5 @maximum -3", "number | null"),
  tagged("@maxItems 1000", "boolean[]"),
  String.raw`{ a: 'say "hi"' | "back\\slash" | "line\nbreak" | "日本" }`,
  "{ first?: boolean; second: boolean; third?: null; fourth: 4 }",
  '{ $ref: boolean; "": { root: null; space: 1 }; \'a"b\'?: 2; 日本: 3 }',
  tagged('@default {"$ref": "x"}', "{ $ref: 'x' }").replace("a:", "a?:"),
  "{ pair: [boolean, 'x']; rest: [1, ...boolean[]]; none: [] }",
];

export const DEEP = nest(92, (it, i) => `{ level${i}?: ${it} }`);

export const OTHERS = [
  ...HARD_PATTERNS.map((it) => tagged(`@pattern ${it}`)),
  tagged("@maxItems 5000", "boolean[]"),
  tagged("@minItems 2000", "boolean[]"),
  tagged("@integer @minimum 9007199254740991", "number"),
  tagged("@minLength 2 @maxLength 3"),
  "{ a: unknown; /** Anything. */ b?: unknown; c: {}; d: object }",
  '{ "a]": 1; [key: string]: 1 }',
  "{ größe: 1; [key: string]: 1 }",
  "{ $ref: 1; [key: string]: 1 }",
  '{ "content-type": 1; [key: string]: 1 }',
  "{ at: Date; link: URL; counts: Map<string, 1>; tags: Set<'a' | 'b'> }",
  // Past Ollama's room for a grammar.
  DEEP,
  `{ ${range(30, (i) => `section_number_${i}?: { ${range(12, (j) => `field_${i}_${j}?: boolean`)} }`)} }`,
];

export const MANY_TOOLS = range(
  24,
  (i) =>
    `/** @tool */ export function many${i}(${range(7, (j) => `parameter_${i}_${j}?: boolean`)}) {}`,
).join("\n");

export const TOOLS = String.raw`
  interface Address { street: string; /** @pattern \d{5} */ zip: string; country: "NO" | "SE"; note?: string }
  export interface Filter { field: string; anyOf?: Filter[] }
  interface Step { action: string; then: Step[] }
  /** Ships goods. @tool */
  export function ship(from: Address, /** Where to. */ to: Address, stock: Record<string, { crates: number }>) {}
  /** @tool */
  export function search(filter: Filter) {}
  /** @tool */
  export function find({ field }: Filter) {}
  /** @tool */
  export function plan(steps: Step[], at: [latitude: number, name: string], extra: unknown) {}
  /** @tool */
  export function book(/** @integer @minimum 17 */ seats: number, /** @maxItems 5000 */ ids: bigint[], /** @format email */ mail = "a@b.co") {}
  /** @tool */
  export function link(target: { $ref: string; größe: 1 }, headers: { "a]": string; [name: string]: string }) {}
  /** @tool */
  export function resolve({ $ref }: { $ref: string; base?: string }) {}
  /** @tool */
  export function now() {}`;
