// Flattens `$ref`, `allOf`, `anyOf` and `oneOf` into alternatives, each a list of schemas that all hold.
import { StructuredError } from "../../templates/runtime/core/error.js";
import { isObject, own, type Fields } from "../../templates/runtime/core/objects.js";

/** One schema object, and its JSON pointer. */
export interface Part {
  schema: Fields;
  pointer: string;
}

export type Alternative = Part[];

const MAX_ALTERNATIVES = 2000;
const MAX_REFERENCES = 100;

export function refusal(pointer: string, problem: string): StructuredError {
  const path = pointer.split("/").slice(1).map(unescape);
  return new StructuredError("config", `The schema cannot be used, at ${pointer}:`, [
    { code: "mismatch", path, message: problem },
  ]);
}

export const unescape = (step: string): string => step.replaceAll("~1", "/").replaceAll("~0", "~");

export function below(pointer: string, ...keys: (string | number)[]): string {
  return [
    pointer,
    ...keys.map((it) => String(it).replaceAll("~", "~0").replaceAll("/", "~1")),
  ].join("/");
}

/** What a reference points at; `undefined` unless it is a JSON pointer into `root`. */
export function targetOf($ref: string, root: Fields): unknown {
  if (!/^#(?:\/|$)/.test($ref)) return undefined;
  try {
    return decodeURIComponent($ref)
      .split("/")
      .slice(1)
      .reduce(
        (part: unknown, step) => (part ? own(part as Fields, unescape(step)) : undefined),
        root,
      );
  } catch {
    // A `%` that starts no escape.
    return undefined;
  }
}

export function allOf(lists: Alternative[][], pointer: string): Alternative[] {
  if (lists.reduce((count, it) => count * it.length, 1) > MAX_ALTERNATIVES)
    throw refusal(pointer, `it has more than ${MAX_ALTERNATIVES} alternatives`);
  return lists.reduce(
    (left, right) =>
      left.flatMap((a) =>
        right.map((b) => [
          ...a,
          ...b.filter((it) => !a.some(({ schema }) => schema === it.schema)),
        ]),
      ),
    [[]],
  );
}

export function createFlattener(root: Fields): (schema: unknown, pointer: string) => Alternative[] {
  const known = new Map<Fields, Alternative[]>();

  function flatten(schema: unknown, pointer: string, depth: number): Alternative[] {
    if (!isObject(schema)) return schema === false ? [] : [[]];
    if (isObject(schema["not"]) && !Object.keys(schema["not"]).length) return [];
    if (known.has(schema)) return known.get(schema)!;
    if (depth > MAX_REFERENCES)
      throw refusal(pointer, "it refers to itself without an object or array in between");
    const each = (keyword: string): Alternative[][] =>
      ((schema[keyword] ?? []) as unknown[]).map((it, i) =>
        flatten(it, below(pointer, keyword, i), depth + 1),
      );
    const { $ref } = schema;
    const lists = [
      [[{ schema, pointer }]],
      ...(typeof $ref === "string"
        ? [flatten(resolve($ref, pointer), decodeURIComponent($ref), depth + 1)]
        : []),
      ...each("allOf"),
      ...["anyOf", "oneOf"].filter((it) => it in schema).map((it) => each(it).flat()),
    ];
    known.set(schema, allOf(lists, pointer));
    return known.get(schema)!;
  }

  function resolve($ref: string, pointer: string): unknown {
    const target = targetOf($ref, root);
    if (target === undefined)
      throw refusal(pointer, `${$ref} is not a JSON pointer into this schema`);
    return target;
  }

  return (schema, pointer) => flatten(schema, pointer, 0);
}
