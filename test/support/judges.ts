import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { toStrictJsonSchema } from "openai/lib/transform";

const ajv = addFormats(
  new Ajv2020({
    ownProperties: true,
    multipleOfPrecision: 9,
    strictTuples: false,
    allowUnionTypes: true,
    code: { optimize: false },
  }),
);

export const validator = (schema) => ajv.compile(schema);

/** Calls `visit` on a schema and on every schema in it. */
export function eachSchema(schema, visit) {
  visit(schema);
  const {
    properties = {},
    $defs = {},
    anyOf = [],
    prefixItems = [],
    items,
    additionalProperties,
    propertyNames,
  } = schema;
  for (const child of [
    ...Object.values(properties),
    ...Object.values($defs),
    ...anyOf,
    ...prefixItems,
    items,
    additionalProperties,
    propertyNames,
  ]) {
    if (typeof child === "object") eachSchema(child, visit);
  }
}

export const throughOpenai = (schema) => toStrictJsonSchema(schema);

/**
 * A schema before and after Anthropic's transform; they are equal if it is all supported. The transform
 * drops `type` beside `enum` and demotes `pattern` and `default`, all of which the API takes.
 */
export function throughAnthropic(schema) {
  const before = structuredClone(schema);
  eachSchema(before, (it) => {
    if (it.enum) delete it.type;
    delete it.pattern;
    delete it.default;
  });
  return { before, after: transformJSONSchema(before) };
}

const GEMINI_KEYWORDS = new Set(
  "$defs $ref type format description enum items prefixItems minItems maxItems minimum maximum anyOf properties additionalProperties required".split(
    " ",
  ),
);

/** What @google/genai's documentation of `responseJsonSchema` does not allow. */
export function geminiFaults(schema) {
  const found = [];
  eachSchema(schema, (it) => {
    found.push(...Object.keys(it).filter((key) => !GEMINI_KEYWORDS.has(key)));
    if (it.$ref && Object.keys(it).some((key) => !key.startsWith("$")))
      found.push("$ref with siblings");
    if (it.enum?.some((value) => typeof value === "boolean" || value === null)) found.push("enum");
  });
  return found;
}

let xgrammar;

/** The package is UMD under `"type": "module"`, so it loads only from a `.cjs` copy. */
function loadXgrammar() {
  const require = createRequire(import.meta.url);
  const folder = mkdtempSync(join(tmpdir(), "xgrammar-"));
  copyFileSync(require.resolve("@mlc-ai/web-xgrammar"), join(folder, "xgrammar.cjs"));
  const loaded = require(join(folder, "xgrammar.cjs"));
  rmSync(folder, { recursive: true });
  return loaded;
}

/** The texts that a real grammar engine refuses under a schema. */
export async function grammarRefuses(schema, texts) {
  xgrammar ??= loadXgrammar();
  const grammar = await xgrammar.Grammar.fromJSONSchema(JSON.stringify(schema));
  const refused = [];
  for (const text of texts)
    if (!(await xgrammar.Testings.isGrammarAcceptString(grammar, text))) refused.push(text);
  grammar.dispose();
  return refused;
}
