// Under the constraint `none` a tool has its plain schema, of which APIs refuse or drop parts.
// Those parts move into descriptions. The arguments keep the plain form, and the parser checks all of it.
import { isObject, put, type Fields } from "../../runtime/core/objects.js";
import { definitionsOf, typeText } from "../../runtime/prompt.js";
import type { ToolDefinition } from "../../tools/toolbox.js";

/** A copy of a schema, with `change` applied to each schema that stands directly in it. */
function withChildren(schema: Fields, change: (child: Fields) => Fields): Fields {
  const copy = { ...schema };
  for (const keyword of ["items", "additionalProperties", "propertyNames"]) {
    const child = schema[keyword];
    if (isObject(child)) copy[keyword] = change(child);
  }
  for (const keyword of ["anyOf", "allOf", "prefixItems"]) {
    const children = schema[keyword];
    if (Array.isArray(children)) copy[keyword] = children.map((it) => change(it));
  }
  for (const keyword of ["properties", "$defs"]) {
    const children = schema[keyword];
    if (!isObject(children)) continue;
    const changed: Fields = (copy[keyword] = {});
    for (const key of Object.keys(children)) put(changed, key, change(children[key] as Fields));
  }
  return copy;
}

const lines = (...parts: unknown[]): string => parts.filter(Boolean).join("\n");

function noting(schema: Fields, note: unknown): Fields {
  return note ? { ...schema, description: lines(schema["description"], note) } : schema;
}

/** OpenAI refuses an array without `items`, and many patterns, though it enforces none of these. */
export function forOpenai(tool: ToolDefinition): ToolDefinition {
  function accepted({ pattern, ...schema }: Fields): Fields {
    const copy = withChildren(schema, accepted);
    if (copy["prefixItems"] && !copy["items"]) copy["items"] = { description: "See prefixItems." };
    return noting(copy, pattern !== undefined && `(matching /${pattern}/)`);
  }
  return tool.strict ? tool : { ...tool, schema: accepted(tool.schema) };
}

/** What Ollama shows a model of a parameter. llama.cpp makes a grammar of any of it. */
const SHOWN = ["type", "description", "enum", "items", "anyOf", "properties", "required"];

/** Shared parts are written at each use until they add up to this many characters, and named after that. */
const MAX_INLINED = 50_000;

/** llama.cpp reads a key `$ref` as a reference, and closes an object that has properties. */
function needsText({ properties, additionalProperties, prefixItems, allOf }: Fields): boolean {
  const hasRefKey = isObject(properties) && "$ref" in properties;
  return hasRefKey || isObject(additionalProperties) || !!prefixItems || !!allOf;
}

/** Ollama drops `$ref` and every constraint, and llama.cpp refuses some of them. */
export function forServers(tool: ToolDefinition): ToolDefinition {
  const root = withNamedRoot(tool.schema);
  const definitions = definitionsOf(root);
  const named: string[] = [];
  let room = MAX_INLINED;

  function asText({ description, ...schema }: Fields, type: unknown): Fields {
    const { text, refs } = typeText(schema, root);
    named.push(...refs);
    return { ...(!!type && { type }), description: lines(description, `Type: ${text}`) };
  }

  function referenced($ref: string): Fields {
    const target = (root["$defs"] as Record<string, Fields>)[$ref.slice("#/$defs/".length)]!;
    if (room < 0 || definitions(typeText(target, root).refs).has($ref))
      return asText({ $ref }, target["type"]);
    room -= JSON.stringify(target).length;
    return shown(target);
  }

  function shown(schema: Fields): Fields {
    if (typeof schema["$ref"] === "string") return referenced(schema["$ref"]);
    if (needsText(schema)) return asText(schema, schema["type"]);
    if (!Object.keys(schema).length) return { description: "Any JSON value." };
    const kept: Fields = {};
    const rules: Fields = {};
    for (const key of Object.keys(schema).filter((it) => it !== "$defs")) {
      const isShown = SHOWN.includes(key) || key === "additionalProperties";
      (isShown ? kept : rules)[key] = schema[key];
    }
    return noting(withChildren(kept, shown), typeText(rules, root).text.slice("any".length));
  }

  // Ollama drops the description of the arguments as a whole, so that joins the tool's.
  const { description, ...schema } = shown(root);
  const types = Array.from(definitions(named).values());
  return {
    ...tool,
    description: lines(tool.description, description, ...types) || undefined,
    // Chat templates expect properties, even of arguments that are only described.
    schema: schema["properties"]
      ? schema
      : { ...schema, properties: {}, additionalProperties: true },
  };
}

/** Gives the root a definition, for the references to `#`. */
function withNamedRoot(schema: Fields): Fields {
  let name = "Arguments";
  while (isObject(schema["$defs"]) && name in schema["$defs"]) name += "_";
  const renamed = (it: Fields): Fields =>
    it["$ref"] === "#" ? { $ref: `#/$defs/${name}` } : withChildren(it, renamed);
  const { $defs, ...root } = renamed(schema);
  return { ...root, $defs: { ...($defs as Fields), [name]: root } };
}
