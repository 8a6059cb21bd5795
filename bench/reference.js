// The limit to compare with: straight-line code for one shape that does equal work. It checks each
// value, refuses unknown keys and drops nulls, but says nothing of what is wrong or where.
import { each } from "./shapes.js";

const TESTS = {
  string: (v) => `typeof ${v} === "string"`,
  number: (v) => `Number.isFinite(${v})`,
  boolean: (v) => `typeof ${v} === "boolean"`,
  enum: (v, { values }) => values.map((it) => `${v} === ${JSON.stringify(it)}`).join(" || "),
};

export function referenceModule(shapes) {
  const functions = [];
  const declare = (body) =>
    `read${functions.push(`function read${functions.length + 1}(v) {\n${body}\n}`)}`;
  const read = (type, v) =>
    TESTS[type.kind]
      ? `(${TESTS[type.kind](v, type)} ? ${v} : fail())`
      : `${declare(bodyOf(type))}(${v})`;

  function bodyOf(type) {
    if (type.kind === "array")
      return `if (!Array.isArray(v)) fail();
        const out = new Array(v.length);
        for (let i = 0; i < v.length; i++) out[i] = ${read(type.item, "v[i]")};
        return out;`;
    if (type.kind === "union") {
      const cases = type.members.map(
        (it) => `case ${JSON.stringify(it.fields[0].type.values[0])}: return ${read(it, "v")};`,
      );
      return `switch (v?.type) {\n${cases.join("\n")}\n}\nfail();`;
    }
    const required = type.fields.filter((it) => !it.optional);
    const optional = type.fields
      .filter((it) => it.optional)
      .map(
        ({ key, type: inner }) =>
          `if (v.${key} !== undefined) { keys++; if (v.${key} !== null) out.${key} = ${read(inner, `v.${key}`)}; }`,
      );
    return `if (typeof v !== "object" || v === null || Array.isArray(v)) fail();
      const out = { ${required.map((it) => `${it.key}: ${read(it.type, `v.${it.key}`)}`)} };
      let keys = ${required.length};
      ${optional.join("\n")}
      for (const _ in v) keys--;
      return keys ? fail() : out;`;
  }

  const exported = each(shapes, (name, type) => `export const ${name} = ${declare(bodyOf(type))};`);
  return `function fail() { throw new Error("Invalid"); }\n${functions.join("\n")}\n${exported}`;
}
