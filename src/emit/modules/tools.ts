// The module of all tools.
import { banner } from "../../banner.js";
import type { DeclaredTool } from "../../model/shape.js";
import { block, docComment, list, Names, propertyKey, stringLiteral } from "../code.js";
import {
  formsCode,
  importOf,
  runtimeImport,
  targetsType,
  type Destination,
  type EmittedForm,
} from "./module.js";
import { Readers } from "../readers/readers.js";

export interface EmittedTool {
  tool: DeclaredTool;
  parameters: EmittedForm[];
  /** `null` if the function returns nothing, `undefined` if it may return anything. */
  result: EmittedForm[] | null | undefined;
}

export const TOOLS_FILE = "tools.ts";
export const TOOLBOX = "tools";

export function emitTools(tools: EmittedTool[], destination: Destination): string {
  const names = new Names([
    "rt",
    "layouts",
    "args",
    "v",
    "c",
    "key",
    "out",
    "mark",
    TOOLBOX,
    ...tools.map((it) => it.tool.name),
  ]);
  const readers = new Readers(names, true);
  const imports: string[] = [];

  const definitions = tools.map(({ tool, parameters, result }) => {
    const { name, description } = tool;
    const [importLine, fn] = importOf(
      tool.export,
      names.take(`${name}Function`),
      destination,
      false,
    );
    imports.push(importLine);
    const typeOf = (
      type: string,
      forms: EmittedForm[],
      hint: string,
      about: string | undefined,
    ): string =>
      block(
        `rt.outputType<${type}, ${targetsType(forms)}>({`,
        [
          `name: ${stringLiteral(tool.wireName)}`,
          ...(about ? [`description: ${stringLiteral(about)}`] : []),
          formsCode(
            `${name} ${hint}`,
            forms.map((it) => ({ ...it, listed: false })),
            readers,
          ).code,
        ],
        "})",
      );

    const argsType = names.take(`${name[0]!.toUpperCase()}${name.slice(1)}Arguments`);
    const properties = [
      `parameters: /* @__PURE__ */ ${typeOf(argsType, parameters, "arguments", description)}`,
      ...(result
        ? [
            `result: /* @__PURE__ */ ${typeOf(`Awaited<ReturnType<typeof ${fn}>>`, result, "result", undefined)}`,
          ]
        : []),
      ...(result === null ? ["result: null"] : []),
      `run: ${callOf(tool, fn)}`,
    ];
    return (
      `type ${argsType} = ${argumentsType(tool, fn)};\n\n` +
      docComment(description) +
      block(
        `export const ${name}: rt.Tool<${argsType}> = /* @__PURE__ */ rt.tool({`,
        properties,
        "});",
      )
    );
  });

  const sections = [
    banner(TOOLS_FILE) + imports.join("") + runtimeImport(destination).trimEnd(),
    ...readers.declarations,
    `const layouts = ${readers.layouts()};`,
    ...definitions,
    list(
      `export const ${TOOLBOX}: rt.Toolbox = /* @__PURE__ */ rt.toolbox([`,
      tools.map((it) => it.tool.name),
      "]);",
    ),
  ];
  return `${sections.join("\n\n")}\n`;
}

function argumentsType({ parameters }: DeclaredTool, fn: string): string {
  if (!parameters) return `NonNullable<Parameters<typeof ${fn}>[0]>`;
  const fields = parameters.flatMap((it, i) =>
    it ? `${propertyKey(it.key)}${it.optional ? "?" : ""}: Parameters<typeof ${fn}>[${i}]` : [],
  );
  return fields.length
    ? `{\n${fields.map((it) => `  ${it};\n`).join("")}}`
    : "Record<string, never>";
}

function callOf({ parameters }: DeclaredTool, fn: string): string {
  if (!parameters) return `(args) => ${fn}(args)`;
  const values = parameters.map((field) => {
    if (!field) return "undefined";
    const key = stringLiteral(field.key);
    return field.key in Object.prototype ? `rt.own(args, ${key}) as never` : `args[${key}]`;
  });
  return list(`(${parameters.some(Boolean) ? "args" : ""}) => ${fn}(`, values, ")", 80);
}
