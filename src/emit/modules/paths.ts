// Where each generated file goes, and how the files import each other.
import { posix } from "node:path";
import { banner } from "../../banner.js";
import type { Export, Target } from "../../model/shape.js";
import { stringLiteral } from "../code.js";

export interface Destination {
  /** The project's folder. */
  root: string;
  folder: string;
  importExtension: ".js" | ".ts" | "none";
}

/** A file's path within the output folder, and its text. */
export type OutputFile = [path: string, text: string];

export const INTERNAL = "internal";
export const SHARED = `${INTERNAL}/shared`;
export const RUNTIME = `${INTERNAL}/runtime/index.ts`;

const RESERVED_FILES = ["index", "tools", "runtime", "client", "schemas"];

/** On a file system that ignores case, `Index.ts` would be `index.ts`. */
export function moduleFileOf(name: string): string {
  return RESERVED_FILES.includes(name.toLowerCase()) ? `${name}.type.ts` : `${name}.ts`;
}

export function schemaFileOf(name: string, target: Target, kind: "strict" | "relaxed"): string {
  return `schemas/${target}/${name}.${kind}.json`;
}

/** Whether people read the file. Only these are formatted. */
export function isForReading(path: string): boolean {
  return path.endsWith(".ts") && !path.startsWith(`${INTERNAL}/`);
}

// ESLint warns of a directive that disables nothing, so the second comment gives it something.
const ESLINT = '/* eslint-disable */ /* eslint max-lines: ["warn", 4] */';
// In internal/, a config file does this.
const BIOME = "// biome-ignore-all lint format assist: generated";

export function header(path: string, ...notes: string[]): string {
  return [banner(path), ...notes, ESLINT, ...(isForReading(path) ? [BIOME] : [])].join("\n");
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

/** From one generated file to another. */
export function importAll(
  name: string,
  from: string,
  to: string,
  destination: Destination,
): string {
  const path = posix.relative(posix.dirname(`/${from}`), `/${to}`);
  return `import * as ${name} from ${specifierOf(path, destination)};`;
}

/** The import of a user's declaration as `local`, and the expression that then names it. */
export function importOf(
  source: Export,
  local: string,
  destination: Destination,
  isType: boolean,
): [lines: string[], name: string] {
  const [first, ...inner] = source.path;
  if (source.file === undefined) return [[], source.path.join(".")];
  const from = source.package
    ? stringLiteral(source.package)
    : specifierOf(posix.relative(destination.folder, source.file), destination);
  const binding = first === local ? local : `${first} as ${local}`;
  const head = `import ${isType ? "type " : ""}{`;
  const line = `${head} ${binding} } from ${from};`;
  return [
    [line.length > 120 ? `${head}\n  ${binding},\n} from ${from};` : line],
    [local, ...inner].join("."),
  ];
}

/** Sections, with an empty line between each two. */
export function moduleText(sections: string[]): string {
  return `${sections.join("\n\n")}\n`;
}
