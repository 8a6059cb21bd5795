// Settings from flags or options, over those of the config file, over the defaults.
import { createRequire } from "node:module";
import { posix, relative, resolve } from "node:path";
import { formatPath, StructuredError, type Issue } from "../../templates/runtime/core/error.js";
import { outputType } from "../../templates/runtime/output.js";
import { slashed, type Disk } from "../io/disk.js";
import { UsageError } from "../diagnostics/errors.js";
import { positionOf, type Annotation } from "../diagnostics/problem.js";
import type { ParseError } from "jsonc-parser";
import { distance } from "fastest-levenshtein";
import type { Config } from "./config.js";
import { CONFIG_FILE, type Invocation } from "./invocation.js";
import { definition } from "./parser.js";

const ConfigType = outputType<Config, "plain">(definition);

type Defaulted =
  "files" | "types" | "targets" | "client" | "lineComments" | "format" | "cache" | "limits";

export interface Settings
  extends Omit<Config, Defaulted | "annotations">, Required<Pick<Config, Defaulted>> {
  /** The project's folder, which every relative path here starts from. */
  root: string;
  annotations: Annotation[];
}

export function loadSettings({ root, cwd, options }: Invocation, disk: Disk): Settings {
  const given = parseConfig(options, "the options");
  const fromCwd = (path: string): string => slashed(resolve(cwd, path));
  const prefix = slashed(relative(root, cwd));
  const rebased = (pattern: string): string =>
    pattern.replace(
      /^(!?)(.*)/s,
      (_, not: string, path: string) =>
        not + (prefix && !posix.isAbsolute(path) ? posix.join(prefix, path) : path),
    );
  const file = `${root}/${CONFIG_FILE}`;
  const bytes = disk.bytes(file);
  const text = bytes && decode(bytes);
  const settings = {
    files: [],
    types: [],
    targets: ["openai" as const],
    client: false,
    lineComments: false,
    format: true,
    cache: true,
    limits: {},
    ...(text === undefined ? {} : readConfig(file, text)),
    ...given,
    ...(given.files && { files: given.files.map(rebased) }),
    ...(given.project && { project: fromCwd(given.project) }),
    ...(given.out && { out: fromCwd(given.out) }),
  };
  const annotations = Object.entries(settings.annotations ?? {}).map(([key, comment]) => {
    const offset = given.annotations ? -1 : text!.indexOf(JSON.stringify(key));
    const line = `${JSON.stringify(key)}: ${JSON.stringify(comment)}`;
    return {
      key,
      comment,
      at: offset < 0 ? { file, text: line, offset: 0 } : { file, text: text!, offset },
    };
  });
  return { ...settings, root, annotations, types: [...new Set(settings.types)] };
}

/** The file is JSON with comments and trailing commas, like a tsconfig. */
// Many projects have no config, so its packages are loaded only when there is one.
const require = createRequire(import.meta.url);

/** UTF-8, unless a byte order mark says UTF-16. */
function decode(bytes: Uint8Array): string {
  const encoding: typeof import("@exodus/bytes/encoding-lite.js") = require("@exodus/bytes/encoding-lite.js");
  return encoding.legacyHookDecode(bytes);
}

function readConfig(file: string, text: string): Config {
  const {
    getNodeValue,
    parseTree,
    printParseErrorCode,
  }: typeof import("jsonc-parser") = require("jsonc-parser");
  const errors: ParseError[] = [];
  // Unlike `parse`, the tree keeps a key named `__proto__` as a key.
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const { line } = positionOf({ file, text, offset: errors[0].offset });
    const words = printParseErrorCode(errors[0].error).replace(
      /\B[A-Z]/g,
      (it) => ` ${it.toLowerCase()}`,
    );
    throw new UsageError(`${CONFIG_FILE}:${line} is not JSON: ${words}.`);
  }
  if (!tree) throw new UsageError(`${CONFIG_FILE} is not JSON: It is empty.`);
  return parseConfig(getNodeValue(tree) ?? {}, CONFIG_FILE);
}

export function parseConfig(json: unknown, where: string): Config {
  try {
    return ConfigType.fromValue(json);
  } catch (error) {
    if (!(error instanceof StructuredError)) throw error;
    throw new UsageError(error.issues.map((issue) => `In ${where}, ${describe(issue)}`).join("\n"));
  }
}

function describe({ code, path, message }: Issue): string {
  if (code !== "unknown-key") return `${formatPath(path)}: ${message}.`;
  const keys = new Set<string>();
  JSON.stringify(ConfigType.schema(), (key, part) => {
    if (key === "properties")
      for (const name of Object.keys(part).filter((it) => it !== key)) keys.add(name);
    return part;
  });
  const meant = [...keys].find(
    (it) =>
      distance(it.toLowerCase(), String(path.at(-1)).toLowerCase()) <= (it.length > 4 ? 2 : 1),
  );
  return `${formatPath(path)} is not a setting${meant && meant !== path.at(-1) ? `; did you mean ${meant}?` : "."}`;
}
