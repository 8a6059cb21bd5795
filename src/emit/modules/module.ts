// The two modules of an output type: the short one that people read, and the one that does the work.
import { posix } from "node:path";
import { refsOf } from "../../model/graph.js";
import type { Declared } from "../../model/shape.js";
import { docComment, Names, stringLiteral } from "../code.js";
import {
  choicesArgument,
  choicesIn,
  definitionCode,
  targetsType,
  type EmittedForm,
} from "./definition.js";
import { CodecTypes, parsedType } from "./parsed.js";
import {
  header,
  importAll,
  importOf,
  INTERNAL,
  moduleFileOf,
  moduleText,
  RUNTIME,
} from "./paths.js";
import { ReaderModule, SharedModules } from "./shared.js";
import type { Destination, OutputFile } from "./paths.js";

/** A longer shape is no help to a reader, and goes into the internal module. */
const MAX_SHAPE_LINES = 40;
const MAX_LINE = 120;

export function emitModules(
  output: Declared,
  forms: EmittedForm[],
  destination: Destination,
): OutputFile[] {
  const { name, description, shape } = output;
  const path = moduleFileOf(name);
  const innerPath = `${INTERNAL}/${path}`;
  const names = new Names([name, "rt", "from_value"]);
  const internal = names.take("internal");
  const [imports, source] = importOf(output.export, names.take("Source"), destination, true);
  // A type and a value of one name would hide a global type of that name.
  const local = imports.length ? name : names.take("Output");
  const exported = imports.length ? "export " : "";

  const codecs = new CodecTypes(names);
  const parsed = parsedType(shape, names.take("Parsed"), names, codecs, name);
  const lines = parsed.declarations.join("\n\n").split("\n");
  const isShort = lines.length <= MAX_SHAPE_LINES && lines.every((it) => it.length <= MAX_LINE);
  const context = forms[0]!.form.rules.anyCase ? ", rt.createContext(rt.repairCase)" : "";
  const annotated = `${exported}const ${local}: rt.OutputType<${local}, ${targetsType(forms)}${choicesArgument(choicesIn(forms))}>`;

  const text = moduleText([
    header(path, `// Source: ${sourceOf(output, destination)}`),
    [
      ...imports,
      ...(isShort ? codecs.imports(destination) : []),
      importAll(internal, path, innerPath, destination),
      importAll("rt", path, RUNTIME, destination),
    ].join("\n"),
    `${exported}type ${local} = ${source};`,
    ...(isShort ? parsed.declarations : []),
    "// Fails to compile once the source type differs from what the parser builds.\n" +
      `true satisfies rt.UpToDate<${source}, ${isShort ? "" : `${internal}.`}${parsed.name}, ${parsed.rounds}>;`,
    `/** Validates JSON in the ${forms[0]!.form.rules.target} form and decodes it, or throws a StructuredError. */\n` +
      `export function from_value(value: unknown): ${local} {\n  return rt.parse(${internal}.read, value${context}) as ${local};\n}`,
    docComment(wrapped(description)) +
      `${annotated.length < MAX_LINE - 2 ? annotated : annotated.replace("<", "<\n  ").replace(/>$/, "\n>")} =\n` +
      `  /* @__PURE__ */ rt.outputType(${internal}.definition);`,
    ...(imports.length ? [] : [`export { ${local} as ${name} };`]),
  ]);
  const shapes = isShort
    ? []
    : [
        ...codecs.imports(destination, INTERNAL),
        ...parsed.declarations.map((it) => `export ${it}`),
      ];
  const shared = new SharedModules(destination);
  const inner = innerModule(innerPath, output, forms, shapes, shared);
  return [[path, text], [innerPath, inner], ...shared.files];
}

function innerModule(
  path: string,
  output: Declared,
  forms: EmittedForm[],
  shapes: string[],
  shared: SharedModules,
): string {
  const roots = forms.flatMap(({ form }) => refsOf(form.shape).map((it) => it.to));
  const module = new ReaderModule(INTERNAL, shared, roots);
  const { code, firstReader } = definitionCode("definition", output, forms, module.readers, (it) =>
    module.schemaText(it),
  );
  return moduleText([
    header(path),
    module.imports(),
    ...shapes,
    ...module.code(firstReader),
    module.readers.layouts(),
    code,
  ]);
}

function sourceOf({ export: exported, at }: Declared, { root }: Destination): string {
  const path = exported.package ?? posix.relative(root, exported.file ?? at.file);
  return stringLiteral(path).slice(1, -1);
}

/** Breaks a description's long lines between words, or within one that is a line long. */
export function wrapped(text: string | undefined): string | undefined {
  return text?.replace(
    /(?=.{101})(.{1,100} |.{99}[^\ud800-\udbff]?)/g,
    (line) => `${line.trimEnd()}\n`,
  );
}
