// A JSON Schema as compact, TypeScript-like text, for a model that is shown its format in the prompt.
import { choicePhrase } from "./core/choice.js";
import { isObject, type Fields } from "./core/objects.js";

export interface TypeText {
  text: string;
  /** The `$ref`s that it names. */
  refs: string[];
}

interface Scope {
  root: Fields;
  refs: string[];
  /** The definitions that are being written in place. */
  open: string[];
  reword: Reword | undefined;
}

/** Gives what is shown in place of a description. */
export type Reword = (description: string, owner: Fields) => string;

/** A definition this short, as JSON, costs less written at each use. */
const MAX_INLINED = 80;

/** About the characters of prose that cost as much as the label of a footnote. */
const LABEL_COST = 18;

const ROOT = "Answer";

const SIGNS: Record<string, string> = {
  minimum: ">=",
  maximum: "<=",
  exclusiveMinimum: ">",
  exclusiveMaximum: "<",
};

/** Keywords that the text's own structure says, or that say nothing to a model. */
const STRUCTURAL =
  /^(?:\$.*|definitions|type|description|properties|required|additionalProperties|items|prefixItems|anyOf|oneOf|allOf|enum|const)$/;

/** A long line that several descriptions have is said once, in a footnote. */
export function promptOf(schema: Fields): string {
  const counts = new Map<string, number>();
  const seen = new Set<Fields>();
  const whole = wholeText(schema, (description, owner) => {
    if (seen.size < seen.add(owner).size)
      for (const line of description.split("\n")) counts.set(line, (counts.get(line) ?? 0) + 1);
    return description;
  });
  const labels = new Map<string, string>();
  counts.forEach((count, line) => {
    if ((count - 1) * line.length > (count + 1) * LABEL_COST)
      labels.set(line, `[^${labels.size + 1}]`);
  });
  // Footnotes of the user's own would be taken for these.
  if (!labels.size || /\[\^\d+\]/.test(whole)) return whole;
  let text = wholeText(schema, (description) =>
    description
      .split("\n")
      .map((line) => labels.get(line) ?? line)
      .join("\n"),
  );
  labels.forEach((label, line) => (text += `\n// ${label}: ${onOneLine(line)}`));
  return text;
}

function wholeText(schema: Fields, reword: Reword): string {
  const { text, refs } = typeText(schema, schema, "", reword);
  const definitions = definitionsOf(schema, reword)(refs);
  const own = definitions.get("#") ?? text;
  definitions.delete("#");
  return [own, ...Array.from(definitions.values())].join("\n");
}

/** Gives a function from references to the definitions of those, and of all that they refer to. */
export function definitionsOf(
  root: Fields,
  reword?: Reword,
): (refs: string[]) => Map<string, string> {
  const known = new Map<string, TypeText>();
  return (refs) => {
    const found = new Map(refs.map((ref) => [ref, ""]));
    found.forEach((_, ref) => {
      if (!known.has(ref))
        known.set(ref, typeText(resolve(ref, root), root, `${nameOf(ref, root)} = `, reword));
      found.set(ref, known.get(ref)!.text);
      for (const inner of known.get(ref)!.refs) if (!found.has(inner)) found.set(inner, "");
    });
    return found;
  };
}

const resolve = (ref: string, root: Fields): unknown =>
  ref
    .split("/")
    .slice(1)
    .reduce((part: unknown, step) => (part as Fields | undefined)?.[step], root);

function nameOf(ref: string, root: Fields): string {
  if (ref !== "#") return ref.slice(ref.lastIndexOf("/") + 1);
  let name = ROOT;
  while (resolve(`#/$defs/${name}`, root)) name = `Whole${name}`;
  return name;
}

export function typeText(schema: unknown, root: Fields, head = "", reword?: Reword): TypeText {
  const scope: Scope = { root, refs: [], open: [], reword };
  const note = noteOf(schema, scope);
  const text = `${note && `// ${note}\n`}${head}${alternatives(schema, scope).join("|")}`;
  return { text, refs: scope.refs };
}

/** A line break is spelt out, unless a sentence ends there: it may be all that parts the items of a list. */
const onOneLine = (text: string): string =>
  text.replace(/\s+/g, (gap, at: number) =>
    gap.includes("\n") && !/[.!?]/.test(text.charAt(at - 1)) ? "\\n" : " ",
  );

/** A description on one line, so that none of it can pass for the type. */
function noteOf(schema: unknown, { reword }: Scope): string {
  const description = isObject(schema) && schema["description"];
  return typeof description === "string"
    ? onOneLine(reword?.(description, schema as Fields) ?? description)
    : "";
}

/** A type that has no line of its own, with its description. */
function inline(schema: unknown, scope: Scope): string[] {
  const note = noteOf(schema, scope).replace(/\*\//g, "* /");
  const types = alternatives(schema, scope);
  return note ? [`${grouped(types)} /* ${note} */`] : types;
}

const grouped = (types: string[]): string =>
  types.length > 1 ? `(${types.join("|")})` : types[0]!;

/** An enum's values cost several tokens each, however short they are. */
function isShort(definition: unknown): boolean {
  if (!isObject(definition) || definition["properties"]) return false;
  const members = definition["enum"] ?? definition["anyOf"];
  return (
    !(Array.isArray(members) && members.length > 2) &&
    JSON.stringify(definition).length <= MAX_INLINED
  );
}

function reference(ref: string, scope: Scope): string[] {
  const target = resolve(ref, scope.root);
  if (isShort(target) && !scope.open.includes(ref))
    return inline(target, { ...scope, open: [...scope.open, ref] });
  scope.refs.push(ref);
  return [nameOf(ref, scope.root)];
}

function alternatives(schema: unknown, scope: Scope): string[] {
  if (!isObject(schema)) return [schema === false ? "never" : "any"];
  const { $ref, allOf } = schema;
  const members = schema["anyOf"] ?? schema["oneOf"];
  const values = "const" in schema ? [schema["const"]] : schema["enum"];
  const type = schema["type"] ?? (schema["properties"] ? "object" : "any");
  let types: string[];
  if (typeof $ref === "string") types = reference($ref, scope);
  else if (Array.isArray(values)) types = values.map((it) => JSON.stringify(it));
  else if (Array.isArray(members)) types = members.flatMap((it) => inline(it, scope));
  else
    types = (Array.isArray(type) ? type : [type]).map((it) =>
      it === "object"
        ? objectText(schema, scope)
        : it === "array"
          ? arrayText(schema, scope)
          : String(it),
    );
  if (!types.length) types = ["never"];
  if (Array.isArray(allOf))
    types = [[types, ...allOf.map((it) => inline(it, scope))].map(grouped).join("&")];

  const rules = Object.keys(schema)
    .filter((keyword) => !STRUCTURAL.test(keyword))
    .flatMap((keyword) => ruleText(keyword, schema, scope));
  if (!rules.length) return types;
  const isNullable = types.length === 2 && types[1] === "null";
  return [
    `${isNullable ? types[0] : grouped(types)}(${rules.join(", ")})`,
    ...(isNullable ? ["null"] : []),
  ];
}

function ruleText(keyword: string, schema: Fields, scope: Scope): string[] {
  const value = schema[keyword];
  if (schema["prefixItems"] && /^m..Items$/.test(keyword)) return [];
  if (keyword === "choices") return [choicePhrase(String(value))];
  if (keyword === "format") return [String(value)];
  if (keyword === "pattern") return [patternText(String(value))];
  if (keyword === "propertyNames") return [`keys ${grouped(inline(value, scope))}`];
  return [
    Object.hasOwn(SIGNS, keyword)
      ? SIGNS[keyword]! + String(value)
      : `${keyword} ${JSON.stringify(value)}`,
  ];
}

const patternText = (source: string): string =>
  `/${source.replace(/\\[^]|\//g, (it) => (it === "/" ? "\\/" : it)).replace(/\n/g, "\\n")}/`;

function arrayText({ items, prefixItems, minItems = 0, maxItems }: Fields, scope: Scope): string {
  const list = (): string => {
    const type = grouped(inline(items, scope));
    return `${type.endsWith("/") ? `(${type})` : type}[]`;
  };
  if (!Array.isArray(prefixItems)) return list();
  const elements = prefixItems.map(
    (it, i) => grouped(inline(it, scope)) + (i < Number(minItems) ? "" : "?"),
  );
  return `[${[...elements, ...(items && maxItems === undefined ? [`...${list()}`] : [])].join(",")}]`;
}

function objectText({ properties, required, additionalProperties }: Fields, scope: Scope): string {
  const needed = new Set(Array.isArray(required) ? required : []);
  const entries = Object.entries(isObject(properties) ? properties : {}).map(
    ([key, schema]): [string, unknown] => [
      (/^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key)) + (needed.has(key) ? "" : "?"),
      schema,
    ],
  );
  if (isObject(additionalProperties) || (!properties && additionalProperties !== false))
    entries.push(["[key:string]", additionalProperties]);
  const fields = entries.map(([key, schema], i) => {
    const note = noteOf(schema, scope);
    const text = `${key}:${alternatives(schema, scope).join("|")}`;
    return note ? `${text} // ${note}\n` : i + 1 < entries.length ? `${text},` : text;
  });
  return `{${fields.join("")}}`;
}
