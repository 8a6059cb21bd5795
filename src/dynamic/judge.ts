// Ajv has the last word on each value, so nothing that the translation lacks can let a wrong one through.
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { isUri } from "../../templates/runtime/core/formats.js";
import {
  isObject,
  multipleOf,
  StructuredError,
  type Fields,
} from "../../templates/runtime/index.js";
import { rulesIn } from "./keywords.js";
import type { Source } from "./parts.js";
import { regexOf } from "./document/patterns.js";
import { referenceTo, refusal } from "./document/pointers.js";
import { breadthOf, schemasIn } from "./document/positions.js";

const OPTIONS = { strict: false, logger: false, ownProperties: true } as const;

const ROOT = "root";

/** Code that stops at the first error nests a block for each part, and the stack ends at about 2,000. */
const MAX_NESTED_CHECKS = 500;

/** A small definition is checked faster in place. Copies of a large one would make too much code. */
const MAX_INLINE_KEYWORDS = 8;
const MAX_INLINE_VALUES = 24;

const TOO_LARGE =
  "it is too large for Ajv to compile. It has thousands of parts under one oneOf, not or if, " +
  "or hundreds of references in a chain. Split it, or write a choice of values as an enum";

// An instance keeps all that it compiles, so only the meta-schemas, which are slow to compile, share one.
const metaCheckers = new Map<unknown, Ajv>();

/** What is wrong with a value, if anything. */
export type Judge = (value: unknown) => ErrorObject[] | undefined;

/** Also takes out of `root` the keywords that its draft lacks, so that the translation reads what Ajv does. */
export function compile(root: Fields): { judge: Judge; fits: Source["fits"] } {
  const schemas = new Set(schemasIn(root).keys());
  hideIdsInData(schemas);
  const Dialect = dialectOf(String(root["$schema"]), [...schemas]);
  if (!metaCheckers.has(Dialect)) metaCheckers.set(Dialect, new Dialect(OPTIONS));
  const checker = metaCheckers.get(Dialect)!;
  for (const schema of schemas)
    for (const keyword of ["$schema", "$async", ...rulesIn(schema)])
      if (keyword[0] === "$" || !checker.getKeyword(keyword)) delete schema[keyword];
  if (!checker.validateSchema(root)) {
    const { instancePath, message } = checker.errors![0]!;
    throw refusal(`#${instancePath}`, `it is not JSON Schema: ${message}`);
  }

  const placeOf = (pattern: string) => (): string =>
    [...schemasIn(root)].find(
      ([it]) => it["pattern"] === pattern || Object.hasOwn(it["patternProperties"] ?? {}, pattern),
    )?.[1] ?? "#";
  const ownProperties = mayMeetInheritedKey(root);
  const instance = (allErrors: boolean): Ajv => {
    const ajv = new Dialect({
      ...OPTIONS,
      ownProperties,
      allErrors,
      meta: false,
      validateSchema: false,
      inlineRefs: MAX_INLINE_KEYWORDS,
      loopEnum: MAX_INLINE_VALUES,
      code: {
        optimize: false,
        regExp: Object.assign((pattern: string) => regexOf(pattern, placeOf(pattern)), {
          code: "regexOf",
        }),
      },
    });
    // Ajv's own is either too strict for 0.07 / 0.01, or too lax for everything else.
    ajv.removeKeyword("multipleOf").addKeyword({
      keyword: "multipleOf",
      type: "number",
      errors: false,
      validate: (step: number, value: number) => multipleOf(value, step),
      error: { message: ({ schema }) => `must be a multiple of ${schema}` },
    });
    // Its `uri` refuses an empty path, which RFC 3986 allows.
    return addFormats
      .default(ajv, { keywords: false })
      .addFormat("uri", isUri)
      .addSchema(root, ROOT);
  };
  const isBroad =
    schemas.size > MAX_NESTED_CHECKS &&
    [...schemas].some((it) => breadthOf(it) > MAX_NESTED_CHECKS);
  const ajv = instance(isBroad);
  const quick = compiled(ajv, "#");
  let thorough = isBroad ? quick : undefined;
  return {
    judge: (value) =>
      run(quick, value) || run((thorough ??= compiled(instance(true), "#")), value)
        ? undefined
        : thorough.errors!,
    fits: (pointer, value) => run(compiled(ajv, pointer), value),
  };
}

/** The judge sees only plain objects. Telling their own keys from inherited ones doubles its time. */
function mayMeetInheritedKey(schema: Fields): boolean {
  const text = JSON.stringify(schema);
  return (
    Object.keys(Object.prototype).length > 0 ||
    Object.getOwnPropertyNames(Object.prototype).some((key) => text.includes(`"${key}"`))
  );
}

function compiled(ajv: Ajv, pointer: string): ValidateFunction {
  try {
    return ajv.getSchema(pointer === "#" ? ROOT : ROOT + referenceTo(pointer))!;
  } catch (error) {
    if (error instanceof StructuredError) throw error;
    if (error instanceof RangeError) throw refusal(pointer, TOO_LARGE);
    throw refusal(pointer, (error as Error).message.replace(` from id ${ROOT}`, ""));
  }
}

function run(validate: ValidateFunction, value: unknown): boolean {
  try {
    return validate(value);
  } catch (cause) {
    // The stack runs out on a condition that refers to itself, or on a pattern over a huge string.
    const summary = "Checking the value against its schema takes too many nested steps.";
    throw new StructuredError("limit", summary, [], { cause });
  }
}

function dialectOf($schema: string, schemas: Fields[]): typeof Ajv {
  if (/draft-0\d/.test($schema)) return Ajv;
  if ($schema.includes("2019-09")) return Ajv2019;
  if ($schema.includes("2020-12")) return Ajv2020;
  // 2019-09 has the older spelling of a tuple, and every newer keyword but `prefixItems`.
  const isOlder =
    schemas.some((it) => Array.isArray(it["items"])) && !schemas.some((it) => "prefixItems" in it);
  return isOlder ? Ajv2019 : Ajv2020;
}

/** Ajv looks for schemas' ids under keywords that it does not know too, such as OpenAPI's `example`. */
function hideIdsInData(schemas: Set<Fields>): void {
  const hide = (data: unknown): void => {
    if (!isObject(data) || schemas.has(data)) return;
    for (const key of ["$id", "$anchor", "$dynamicAnchor"])
      if (typeof data[key] === "string") delete data[key];
    Object.values(data).forEach(hide);
  };
  for (const schema of schemas)
    for (const keyword of Object.keys(schema))
      if (keyword !== "const" && keyword !== "default") hide(schema[keyword]);
}
