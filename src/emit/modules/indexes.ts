// The modules that only export what others declare.
import { list } from "../code.js";
import { header, INTERNAL, moduleFileOf, moduleText, RUNTIME, specifierOf } from "./paths.js";
import type { Destination, OutputFile } from "./paths.js";

export const INDEX_VALUES = ["parseJsonLenient", "StructuredError"];
export const INDEX_TYPES = ["DeepPartial", "Issue", "OutputType", "Repair", "Result", "Stream"];

export function emitIndex(
  names: string[],
  hasTools: boolean,
  destination: Destination,
): OutputFile {
  const runtime = specifierOf(RUNTIME, destination);
  const lines = [
    ...names.map((name) =>
      list("export {", [name], `} from ${specifierOf(moduleFileOf(name), destination)};`, 120),
    ),
    `export { ${INDEX_VALUES.join(", ")} } from ${runtime};`,
    ...(hasTools
      ? [`export { ToolError } from ${specifierOf(`${INTERNAL}/tools/error.ts`, destination)};`]
      : []),
    `export type { ${INDEX_TYPES.filter((it) => !names.includes(it)).join(", ")} } from ${runtime};`,
  ];
  return ["index.ts", moduleText([header("index.ts"), lines.join("\n")])];
}

export function emitClientIndex(destination: Destination): OutputFile {
  return reexporting("client/index.ts", [`../${INTERNAL}/client/index.ts`], destination);
}

export function reexporting(path: string, modules: string[], destination: Destination): OutputFile {
  const lines = modules.map((it) => `export * from ${specifierOf(it, destination)};`);
  return [path, moduleText([header(path), lines.join("\n")])];
}
