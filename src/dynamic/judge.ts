// Ajv has the last word on each value, so nothing that the translation lacks can let a wrong one through.
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import {
  fail,
  isObject,
  leave,
  type Context,
  type Fields,
  type Path,
  type Reader,
} from "../../templates/runtime/index.js";
import { refusal, unescape } from "./parts.js";
import { schemasIn } from "./positions.js";
import { DESCRIBED } from "./translate.js";

const OPTIONS = {
  strict: false,
  logger: false,
  ownProperties: true,
  // The readers check it more closely.
  multipleOfPrecision: 2,
} as const;

// An instance keeps all that it compiles, so only the meta-schemas, which are slow to compile, share one.
const metaCheckers = new Map<unknown, Ajv>();

/** What is wrong with a value, if anything. */
export type Judge = (value: unknown) => ErrorObject[] | undefined;

export function compile({ $schema, ...rest }: Fields): Judge {
  const schema = { ...rest, $async: false as const };
  const schemas = schemasIn(schema);
  hideIdsInData(schemas);
  const Dialect = dialectOf(String($schema), [...schemas]);
  if (!metaCheckers.has(Dialect)) metaCheckers.set(Dialect, new Dialect(OPTIONS));
  const checker = metaCheckers.get(Dialect)!;
  if (!checker.validateSchema(schema)) {
    const { instancePath, message } = checker.errors![0]!;
    throw refusal(`#${instancePath}`, `it is not JSON Schema: ${message}`);
  }
  const validator = (allErrors: boolean): ValidateFunction => {
    const ajv = new Dialect({
      ...OPTIONS,
      allErrors,
      meta: false,
      validateSchema: false,
      code: { optimize: false },
    });
    return addFormats.default(ajv, { keywords: false }).compile(schema);
  };
  try {
    const quick = validator(false);
    let thorough: ValidateFunction | undefined;
    return (value) =>
      quick(value) || (thorough ??= validator(true))(value) ? undefined : thorough.errors!;
  } catch (error) {
    throw refusal("#", (error as Error).message);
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

/** `read`, with what it decodes checked against the schema as it was given. */
export function judged(read: Reader, judge: Judge, base: Path): Reader {
  return (v, c, key) => {
    const { failures } = c;
    const value = read(v, c, key);
    const all = c.failures === failures && judge(value);
    if (!all) return value;
    // What fails below one of these is about an alternative that was not meant.
    const choices = [
      ...new Set(
        all
          .filter((it) => it.keyword === "contains" || it.keyword === "oneOf")
          .map((it) => `${it.schemaPath}/`),
      ),
    ];
    const errors = all.filter(
      (it) =>
        [...DESCRIBED, "oneOf", "format"].includes(it.keyword) &&
        !choices.some((choice) => it.schemaPath.startsWith(choice)),
    );
    for (const error of errors.length ? errors : all.slice(-1)) report(error, value, base, c);
    return value;
  };
}

function report(
  { instancePath, keyword, message }: ErrorObject,
  root: unknown,
  base: Path,
  c: Context,
): void {
  const path = [...base];
  let value = root;
  for (const step of instancePath.split("/").slice(1).map(unescape)) {
    path.push(Array.isArray(value) ? Number(step) : step);
    value = (value as Fields)[step];
  }
  const mark = c.notes.length;
  fail(value, c, undefined, `a value that meets ${keyword} (it ${message})`);
  for (const key of path.toReversed()) leave(c, mark, key);
}
