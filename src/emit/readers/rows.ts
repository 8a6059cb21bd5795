// The loop of a list of rows.
import { membersOf, type Field, type ObjectShape } from "../../model/shape.js";
import { indent, list, pascalCase, propertyKey, stringLiteral } from "../code.js";
import { anyOf, shortcutOf, testsOf } from "./checks.js";
import { keyCount } from "./keys.js";
import { absence, assignment } from "./parts.js";
import type { Drafting } from "./readers.js";

/** Copies each faultless row into `out` with no call. Any other goes to its reader, which reports or repairs it. */
export function rowLoop({ fields }: ObjectShape, reader: string, drafting: Drafting): string {
  const local = (field: Field): string => `x${fields.indexOf(field)}`;
  const tests = fields.map((field) => {
    const constant: Drafting["constant"] = (suffix, code) =>
      drafting.constant(`Item${pascalCase(field.key)}${suffix}`, code);
    const x = local(field);
    const fits = [
      ...(field.optional ? [absence(field, x, x)] : []),
      ...membersOf(field.shape).flatMap((it) => shortcutOf(it, x, x) ?? testsOf(it, constant, x)),
    ];
    return fits.length > 1 ? `(${anyOf(fits)})` : fits[0]!;
  });
  const entries = fields.flatMap((it) =>
    it.optional ? [] : `${propertyKey(it.key)}: ${local(it)}`,
  );
  const copying = [
    list(`const copy${drafting.typed ? ": rt.Fields" : ""} = {`, entries, "};", 80),
    ...fields
      .filter((it) => it.optional)
      .map(
        (it) =>
          `if (${absence(it, local(it), local(it), true)}) ${assignment(it, local(it), "copy")}`,
      ),
    "out[i] = copy;",
    "c.keys += count;",
    "continue;",
  ];
  const testing = [
    keyCount(fields, "row"),
    ...fields.map((it) => `const ${local(it)} = row[${stringLiteral(it.key)}];`),
    braced(`if (${["count", ...tests].join(" &&\n  ")})`, copying),
  ];
  return braced("for (let i = 0; i < v.length; i++)", [
    "const row = v[i];",
    braced('if (typeof row === "object" && row !== null && !Array.isArray(row))', testing),
    `out[i] = ${reader}(row, c, i);`,
  ]);
}

const braced = (head: string, statements: string[]): string =>
  `${head} {\n${indent(statements.join("\n"))}\n}`;
