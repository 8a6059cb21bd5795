// The two modules of all tools: the short one that calls the user's functions, and the one with the readers.
import type { DeclaredTool, Shape } from "../../model/shape.js";
import {
  block,
  docComment,
  indent,
  list,
  Names,
  pascalCase,
  propertyKey,
  stringLiteral,
} from "../code.js";
import { READER_LOCALS, Readers } from "../readers/readers.js";
import {
  choicesArgument,
  choicesIn,
  codecImports,
  definitionCode,
  targetsType,
  type EmittedForm,
} from "./definition.js";
import { wrapped } from "./module.js";
import { CodecTypes, parsedType } from "./parsed.js";
import { header, importAll, importOf, INTERNAL, moduleText, RUNTIME } from "./paths.js";
import type { Destination, OutputFile } from "./paths.js";

export interface EmittedTool {
  tool: DeclaredTool;
  parameters: EmittedForm[];
  /** `null` if the function returns nothing, `undefined` if it may return anything. */
  result: EmittedForm[] | null | undefined;
}

export const TOOLBOX = "tools";
export const TOOLBOX_MODULE = "tools/toolbox.ts";

const PATH = "tools.ts";
const INNER_PATH = `${INTERNAL}/${PATH}`;

export function emitTools(tools: EmittedTool[], destination: Destination): OutputFile[] {
  const names = new Names(["rt", "args", "context", TOOLBOX, ...tools.map((it) => it.tool.name)]);
  const [internal, toolbox] = [names.take("internal"), names.take("toolbox")];
  const innerNames = new Names(READER_LOCALS);
  const readers = new Readers(innerNames, true);
  const imports: string[] = [];
  const shapes: string[] = [];
  const codecs = new CodecTypes(innerNames);
  const definitions: string[] = [];

  const contexts: string[] = [];

  const sections = tools.map(({ tool, parameters, result }) => {
    const { name, wireName, description } = tool;
    const [lines, fn] = importOf(tool.export, names.take(`${name}Function`), destination, false);
    imports.push(...lines);
    const checks: string[] = [];

    /** The output type of the arguments or of the result, with the check of its shape. */
    function outputType(
      part: string,
      source: string,
      shape: Shape,
      forms: EmittedForm[],
      about?: string,
    ): string {
      const hint = `${name} ${part}`;
      const parsed = parsedType(
        shape,
        innerNames.take(`Parsed${pascalCase(hint)}`),
        innerNames,
        codecs,
      );
      shapes.push(...parsed.declarations.map((it) => `export ${it}`));
      checks.push(
        `true satisfies rt.UpToDate<${source}, ${internal}.${parsed.name}, ${parsed.rounds}>;`,
      );
      const constant = innerNames.take(name + pascalCase(part));
      definitions.push(
        definitionCode(constant, { name: hint, wireName, description: about }, forms, readers).code,
      );
      return list(
        `/* @__PURE__ */ rt.outputType<${source}, ${targetsType(forms)}${part === "result" ? "" : choicesArgument(choicesIn(forms))}>(`,
        [`${internal}.${constant}`],
        ")",
      );
    }

    const typeName = (part: string): string =>
      names.take(name[0]!.toUpperCase() + name.slice(1) + part);
    const [args, returned] = [typeName("Arguments"), typeName("Result")];
    const properties = [
      `parameters: ${outputType("arguments", args, tool.shape, parameters, description)}`,
    ];
    if (result !== undefined)
      properties.push(`result: ${result && outputType("result", returned, tool.result!, result)}`);
    if (result === null)
      checks.push(`true satisfies rt.UpToDate<${returned} | undefined, undefined, 1>;`);
    const count = tool.parameters.length;
    const context = tool.context ? typeName("Context") : "unknown";
    if (tool.context) contexts.push(context);
    if (tool.context && tool.context !== "optional") properties.push("needsContext: true");
    const annotation = `${toolbox}.Tool<${args}, ${context}, ${targetsType(parameters)}${choicesArgument(choicesIn(parameters))}>`;
    return [
      `type ${args} = ${argumentsType(tool, fn)};`,
      ...(result !== undefined ? [`type ${returned} = Awaited<ReturnType<typeof ${fn}>>;`] : []),
      ...(tool.context ? [`type ${context} = ${contextType(tool, fn)};`] : []),
      ...checks,
      `true satisfies rt.UpToDate<Required<Parameters<typeof ${fn}>>["length"], ${count}, 1>;\n`,
      docComment(wrapped(description)) +
        `export const ${name}: ${annotation} =\n` +
        indent(
          block(
            `/* @__PURE__ */ ${toolbox}.tool({`,
            [...properties, `run: ${callOf(tool, fn, context)}`],
            "});",
          ),
        ),
    ].join("\n");
  });

  const choices = choicesArgument([...new Set(tools.flatMap((it) => choicesIn(it.parameters)))]);
  const boxArguments =
    contexts.length || choices ? `<${contexts.join(" & ") || "unknown"}${choices}>` : "";
  shapes.unshift(...codecs.imports(destination, INTERNAL));
  const text = moduleText([
    header(PATH),
    [
      ...imports,
      importAll("rt", PATH, RUNTIME, destination),
      importAll(internal, PATH, INNER_PATH, destination),
      importAll(toolbox, PATH, `${INTERNAL}/${TOOLBOX_MODULE}`, destination),
    ].join("\n"),
    ...sections,
    list(
      `export const ${TOOLBOX}: ${toolbox}.Toolbox${boxArguments} = /* @__PURE__ */ ${toolbox}.toolbox([`,
      tools.map((it) => it.tool.name),
      "]);",
    ),
  ]);
  const inner = moduleText([
    header(INNER_PATH),
    [...codecImports(readers, destination), importAll("rt", INNER_PATH, RUNTIME, destination)].join(
      "\n",
    ),
    ...shapes,
    ...readers.declarations,
    readers.layouts(),
    ...definitions,
  ]);
  return [
    [PATH, text],
    [INNER_PATH, inner],
  ];
}

function argumentsType({ parameters }: DeclaredTool, fn: string): string {
  const whole = parameters.indexOf("arguments");
  if (whole >= 0) return `NonNullable<Parameters<typeof ${fn}>[${whole}]>`;
  const fields = parameters.flatMap((it, i) =>
    typeof it === "object"
      ? `${propertyKey(it.key)}${it.optional ? "?" : ""}: Parameters<typeof ${fn}>[${i}]`
      : [],
  );
  return fields.length
    ? `{\n${fields.map((it) => `  ${it};\n`).join("")}}`
    : "Record<string, never>";
}

function contextType({ parameters, context }: DeclaredTool, fn: string): string {
  return context === "this"
    ? `ThisParameterType<typeof ${fn}>`
    : `Parameters<typeof ${fn}>[${parameters.indexOf("context")}]`;
}

function callOf({ parameters, context }: DeclaredTool, fn: string, contextName: string): string {
  const values = parameters.map((it) => {
    if (typeof it !== "object") return it === "arguments" ? "args" : (it ?? "undefined");
    const key = stringLiteral(it.key);
    return it.key in Object.prototype ? `rt.own(args, ${key}) as never` : `args[${key}]`;
  });
  const args = parameters.some((it) => it && it !== "context") ? "args" : context ? "_" : "";
  const head = `(${args}${context ? `, context: ${contextName}` : ""}) => ${fn}`;
  return context === "this"
    ? list(`${head}.call(`, ["context", ...values], ")", 80)
    : list(`${head}(`, values, ")", 80);
}
