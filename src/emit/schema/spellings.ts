// Shorter ways to write a schema, for the providers that take them. They apply once it is settled what is shared,
// so they move nothing that a provider counts, and no value's encoding.
import { joinText } from "../../model/shape.js";
import type { Schema } from "../../targets/limits.js";
import type { Rules } from "../../targets/rules.js";

const isOnlyType = (schema: Schema): boolean =>
  typeof schema["type"] === "string" && Object.keys(schema).length === 1;

/** One schema, whose parts are short already. */
export function shortened(schema: Schema, rules: Rules): Schema {
  if (rules.typeLists && schema.anyOf?.every(isOnlyType)) {
    const { anyOf, ...others } = schema;
    return { ...others, type: [...new Set(anyOf.map((it) => it["type"]))] };
  }
  if (rules.bareLiterals && schema.enum) {
    const { type: _, enum: values, ...others } = schema;
    return values.length === 1 ? { ...others, const: values[0] } : { ...others, enum: values };
  }
  if (rules.omitsEmptyRequired && schema.required?.length === 0) {
    const { required: _, ...others } = schema;
    return others;
  }
  return schema;
}

/** Where a nullable place and its type are both described, one description says both. It changes `place`. */
export function joinDescriptions(place: Schema): void {
  const [type, other, third] = place.anyOf ?? [];
  if (!place["description"] || !type?.["description"] || type.anyOf) return;
  if (other?.["type"] !== "null" || third) return;
  const { description, ...rest } = type;
  place["description"] = joinText(place["description"] as string, description as string);
  place.anyOf = [rest, other];
}
