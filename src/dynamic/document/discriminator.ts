// OpenAPI's `discriminator` says that one property names the member of a union. Here it becomes a rule.
import { isObject, own, type Fields } from "../../../templates/runtime/core/objects.js";
import { literalsOf } from "../keywords.js";
import { createFlattener, holds, type Flattener } from "../parts.js";
import { below, targetOf, unescape } from "./pointers.js";
import { addRule } from "./references.js";

const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isObject) : []);

const membersOf = (union: Fields): Fields[] => listOf(union["oneOf"] ?? union["anyOf"]);

export function spellOutDiscriminators(root: Fields, schemas: Fields[]): void {
  const unions = schemas.filter(
    ({ discriminator }) =>
      isObject(discriminator) && typeof discriminator["propertyName"] === "string",
  );
  for (const union of unions) inheritWithoutUnion(union, root);
  const flattener = createFlattener(root);
  const rules = unions.flatMap((union) =>
    membersOf(union).map((it) => [it, tagRule(it, union, flattener)] as const),
  );
  for (const [member, rule] of rules) if (rule) addRule(member, rule);
}

/** A member that extends the schema that lists it inherits all but that list, which would never end. */
function inheritWithoutUnion(union: Fields, root: Fields): void {
  const { oneOf: _oneOf, anyOf: _anyOf, discriminator: _discriminator, ...base } = union;
  const reached = new Set(membersOf(union));
  for (const schema of reached) {
    const target = typeof schema["$ref"] === "string" && targetOf(schema["$ref"], root);
    listOf(schema["allOf"]).forEach((it) => reached.add(it));
    if (target !== union) {
      if (isObject(target)) reached.add(target);
    } else {
      delete schema["$ref"];
      addRule(schema, { ...base });
    }
  }
}

/** None where the member is not named, or states its tag itself. */
function tagRule({ $ref }: Fields, union: Fields, { flatten }: Flattener): Fields | undefined {
  if (typeof $ref !== "string") return undefined;
  const { propertyName, mapping } = union["discriminator"] as Fields;
  const key = propertyName as string;
  const name = unescape($ref.split("/").at(-1)!);
  const mapped = Object.entries(mapping ?? {}).filter(([, it]) => it === $ref || it === name);
  const names: unknown[] = mapped.length ? mapped.map(([tag]) => tag) : [name];
  const statesItsTag = flatten({ $ref }, "#").every((parts) =>
    parts
      .filter(holds)
      .flatMap(({ schema, pointer }) =>
        flatten(
          own((schema["properties"] ?? {}) as Fields, key),
          below(pointer, "properties", key),
        ),
      )
      .map(literalsOf)
      .some((tags) => tags && new Set(tags.map((it) => names.includes(it))).size === 1),
  );
  return statesItsTag ? undefined : { properties: { [key]: { enum: names } }, required: [key] };
}
