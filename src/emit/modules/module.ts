// The module of one output type, and the index of them all.
import { posix } from "node:path";
import type { Budget, Form } from "../../../templates/runtime/core/form.js";
import { banner } from "../../banner.js";
import type { Declared, Export, Target } from "../../model/shape.js";
import type { Lowered } from "../../targets/lower.js";
import type { Schema, Usage } from "../../targets/limits.js";
import { optionalKeysOf } from "../../targets/rules.js";
import { block, docComment, jsonLiteral, Names, pascalCase, stringLiteral } from "../code.js";
import { Readers } from "../readers/readers.js";

export interface EmittedForm {
  form: Lowered;
  strict: Schema;
  relaxed: Schema;
  usages: Usage[];
  /** Whether its schemas are also written as files. */
  listed: boolean;
}

export interface Destination {
  folder: string;
  importExtension: ".js" | ".ts" | "none";
}

const RESERVED_FILES = ["index", "tools", "runtime", "client", "schemas"];

/** On a file system that ignores case, `Index.ts` would be `index.ts`. */
export function moduleFileOf(name: string): string {
  return RESERVED_FILES.includes(name.toLowerCase()) ? `${name}.type.ts` : `${name}.ts`;
}

export function schemaFileOf(name: string, target: Target, kind: "strict" | "relaxed"): string {
  return `schemas/${target}/${name}.${kind}.json`;
}

/** A relative path to a source file, with the ending that the project's imports have. */
export function specifierOf(path: string, { importExtension }: Destination): string {
  const [, stem, declaration, family = ""] = /^(.*?)(\.d)?\.([cm])?tsx?$/s.exec(path)!;
  const isKept = importExtension === ".ts" && !declaration;
  const file = isKept
    ? path
    : importExtension === "none" && !family
      ? stem!
      : `${stem}.${family}js`;
  return stringLiteral(file.startsWith("../") || file.startsWith("./") ? file : `./${file}`);
}

/** The import of a user's declaration as `local`, and the expression that then names it. */
export function importOf(
  source: Export,
  local: string,
  destination: Destination,
  isType: boolean,
): [line: string, name: string] {
  const [first, ...inner] = source.path;
  if (source.file === undefined) return ["", source.path.join(".")];
  const from = source.package
    ? stringLiteral(source.package)
    : specifierOf(posix.relative(destination.folder, source.file), destination);
  const binding = first === local ? local : `${first} as ${local}`;
  return [
    `import ${isType ? "type " : ""}{ ${binding} } from ${from};\n`,
    [local, ...inner].join("."),
  ];
}

export function runtimeImport(destination: Destination): string {
  return `import * as rt from ${specifierOf("runtime/index.ts", destination)};\n`;
}

/** What the runtime needs to know of a form besides its readers and schemas. */
export function traitsOf({ form, usages }: EmittedForm): Partial<Form> {
  const { anyCase, limits } = form.rules;
  const optionalKeys = optionalKeysOf(form.rules);
  const budget: Budget | undefined =
    limits.strictTools === undefined ? undefined : { strictTools: [1, limits.strictTools] };
  for (const { name, count, limit } of usages) {
    if (budget && (name === "optionalProperties" || name === "unions"))
      budget[name] = [count, limit];
  }
  return {
    ...(optionalKeys !== "in-place" && { optionalKeys }),
    ...(anyCase && { anyCase }),
    ...(form.wrapped && { wrapped: true }),
    ...(budget && { budget }),
  };
}

/** Declares the readers of each form, and returns the `forms` property of an output type. */
export function formsCode(
  name: string,
  forms: EmittedForm[],
  readers: Readers,
): { code: string; firstReader: string } {
  const plain = forms.find((it) => it.form.rules.target === "plain")!.form;
  const roots = forms.map(({ form }) => readers.reader(form.shape, name, form, plain));
  const texts = forms.map((it) => ({
    strict: JSON.stringify(it.strict),
    relaxed: JSON.stringify(it.relaxed),
  }));
  const all = texts.flatMap(Object.values);
  const entries = forms.map((it, i) => {
    const { target } = it.form.rules;
    const schemas = (["strict", "relaxed"] as const).map((kind) => {
      const comment = it.listed ? `// ${schemaFileOf(name, target, kind)}\n` : "";
      const text = texts[i]![kind];
      const isRepeated = all.indexOf(text) !== all.lastIndexOf(text);
      const literal = stringLiteral(text);
      return `${comment}${kind}: ${isRepeated ? readers.constant(pascalCase(`${name} ${kind}`), literal) : literal}`;
    });
    const traits = Object.entries(traitsOf(it)).map(
      ([key, value]) => `${key}: ${jsonLiteral(value)}`,
    );
    return block(`${target}: {`, [`read: ${roots[i]}`, "layouts", ...traits, ...schemas], "}");
  });
  return { code: block("forms: {", entries, "}"), firstReader: roots[0]! };
}

export function targetsType(forms: EmittedForm[]): string {
  return forms.map(({ form }) => `"${form.rules.target}"`).join(" | ");
}

export function emitModule(
  output: Declared,
  forms: EmittedForm[],
  destination: Destination,
): string {
  const { name, description } = output;
  const names = new Names([name, "rt", "layouts", "from_value", "v", "c", "key", "out", "mark"]);
  const [importLine, sourceType] = importOf(output.export, names.take("Source"), destination, true);
  const readers = new Readers(names, true);
  const { code, firstReader } = formsCode(name, forms, readers);
  const context = forms[0]!.form.rules.anyCase ? ", rt.createContext(rt.mendCase)" : "";
  const properties = [
    `name: ${stringLiteral(output.wireName)}`,
    ...(description ? [`description: ${stringLiteral(description)}`] : []),
    code,
  ];

  // A type and a value of one name would hide a global type of that name.
  const local = importLine ? name : names.take("Output");
  const exported = importLine ? "export " : "";
  const sections = [
    banner(moduleFileOf(name)) + importLine + runtimeImport(destination).trimEnd(),
    `${docComment(description)}${exported}type ${local} = ${sourceType};`,
    `/** Validates JSON in the ${forms[0]!.form.rules.target} form and decodes it, or throws a StructuredError. */\n` +
      `export function from_value(value: unknown): ${local} {\n  return rt.parse(${firstReader}, value${context}) as ${local};\n}`,
    ...readers.declarations,
    `const layouts = ${readers.layouts()};`,
    `${docComment(description)}${block(`${exported}const ${local}: rt.OutputType<${local}, ${targetsType(forms)}> = /* @__PURE__ */ rt.outputType({`, properties, "});")}`,
    ...(importLine ? [] : [`export { ${local} as ${name} };`]),
  ];
  return `${sections.join("\n\n")}\n`;
}

export const INDEX_VALUES = ["parseJsonLenient", "StructuredError"];
const INDEX_TYPES = ["DeepPartial", "Issue", "OutputType", "Repair", "Result", "Stream"];

export function emitIndex(names: string[], destination: Destination): string {
  const runtime = specifierOf("runtime/index.ts", destination);
  const lines = [
    ...names.map(
      (name) => `export { ${name} } from ${specifierOf(moduleFileOf(name), destination)};`,
    ),
    `export { ${INDEX_VALUES.join(", ")} } from ${runtime};`,
    `export type { ${INDEX_TYPES.filter((it) => !names.includes(it)).join(", ")} } from ${runtime};`,
  ];
  return `${banner("index.ts")}${lines.join("\n")}\n`;
}

const SCALAR_LIST = /\[\n((?: +(?:"(?:[^"\\\n]|\\.)*"|[-+.\w]+),?\n){1,20}) *\]/g;

/** Indented JSON in which short lists of scalars stay on one line. */
export function emitJson(schema: object): string {
  const text = JSON.stringify(schema, undefined, 2).replace(SCALAR_LIST, (whole, items: string) => {
    const line = `[${items.trim().replace(/\n +/g, " ")}]`;
    return line.length <= 80 ? line : whole;
  });
  return `${text}\n`;
}
