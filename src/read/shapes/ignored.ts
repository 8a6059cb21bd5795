// Whether a field is tagged `@ignore`, on itself or on the field that a mapped type took its value from.
import type { Doc } from "../comments/docs.js";
import type { WrittenField } from "../trace/fields.js";
import { isNullishOrigin, type Origin } from "../trace/origin.js";
import type { Session } from "../session.js";

const tagOf = ({ docs }: Pick<Origin, "docs">): Doc | undefined => docs.find((doc) => doc.ignore);

/** One member of a union is enough, since its value must not be shown. */
export function ignoreTagOf(field: WrittenField): Doc | undefined {
  const present = field.origins.filter((it) => !isNullishOrigin(it));
  const tagged = present.filter(tagOf);
  const isSure = tagged.length === present.length || tagged.some((it) => !it.uncertain);
  return tagOf(field) ?? (isSure && tagged[0] ? tagOf(tagged[0]) : undefined);
}

/** A key may be respelt on the way, as by `CamelCasedProperties`. */
const simplified = (key: string): string => key.toLowerCase().replace(/[\s"'_-]/g, "");

/** For a field that `ignoreTagOf` finds no tag for. */
export function checkHiddenIgnore(
  session: Session,
  key: string,
  isOptional: boolean,
  { origins }: WrittenField,
): void {
  const hidden = origins
    .flatMap((origin) => origin.parts.flatMap((part) => part.hiddenConstraints ?? []))
    .find((it) => it.doc.ignore && simplified(it.name) === simplified(key));
  const doc =
    hidden?.doc ??
    origins
      .filter((it) => !isNullishOrigin(it))
      .map(tagOf)
      .find(Boolean);
  // On a required field, a package's tag is skipped in any case.
  if (doc && (isOptional || !doc.foreign))
    session.report({
      at: doc.ignore!.at,
      code: "untraced-constraint",
      message: `This @ignore may apply to the field ${key}, but cannot be traced to it.`,
      fix: "Leave the field out with Omit, or write the type out.",
    });
}
