// Modules in which each peer exports one parsing function for each shape.
import { createRequire } from "node:module";
import { each, spell } from "./shapes.js";

const require = createRequire(import.meta.url);

const DROP_NULLS =
  "const dropNulls = (input) => { const out = {}; for (const key in input) if (input[key] !== null) out[key] = input[key]; return out; };";

export const zodModule = (shapes, compiled) =>
  `import * as z from "zod";\n${DROP_NULLS}\n${each(shapes, (name, type) => {
    const schema = compiled
      ? `z.compile(${spell(type, "zod")}, { strict: true })`
      : spell(type, "zod");
    return `export const ${name}Schema = ${schema};\nexport const ${name} = (it) => ${name}Schema.parse(it);`;
  })}`;

export const valibotModule = (shapes) =>
  `import * as v from "valibot";\n${each(shapes, (name, type) => `const ${name}Schema = ${spell(type, "valibot")};\nexport const ${name} = (it) => v.parse(${name}Schema, it);`)}`;

export function typiaModule(shapes, project) {
  const ts = require("typescript");
  const source = each(
    shapes,
    (name, type) =>
      `export const ${name} = typia.misc.createAssertClone<${spell(type, "typia")}>();`,
  );
  const file = project
    .write({ "peer/typia.ts": `import typia from "typia";\n${source}` })
    .path("peer/typia.ts");
  const options = {
    strict: true,
    skipLibCheck: true,
    types: [],
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
  const program = ts.createProgram([file], options);
  const transform = require("typia/lib/transform").default(
    program,
    {},
    { addDiagnostic: (it) => console.error(it.messageText) },
  );
  let code;
  program.emit(program.getSourceFile(file), (_, text) => (code = text), undefined, false, {
    before: [transform],
  });
  return code;
}
