// Settings from flags or options, over those of the config file, over the defaults.
import { posix, relative, resolve } from "node:path";
import { formatPath, StructuredError, type Issue } from "../../templates/runtime/core/error.js";
import { outputType } from "../../templates/runtime/output.js";
import { slashed, type Disk } from "../io/disk.js";
import { Stop, UsageError } from "../diagnostics/errors.js";
import { positionOf } from "../diagnostics/problem.js";
import { readJson } from "../read/project/tsconfig.js";
import { distance } from "fastest-levenshtein";
import type { Config } from "./config.js";
import { CONFIG_FILE, type Invocation } from "./invocation.js";
import { definition } from "./parser.js";

const ConfigType = outputType<Config, "plain">(definition);

type Defaulted =
  "files" | "types" | "targets" | "client" | "lineComments" | "format" | "cache" | "limits";

export interface Settings extends Omit<Config, Defaulted>, Required<Pick<Config, Defaulted>> {
  /** The project's folder, which every relative path here starts from. */
  root: string;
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
  const settings = {
    files: [],
    types: [],
    targets: ["openai" as const],
    client: false,
    lineComments: false,
    format: true,
    cache: true,
    limits: {},
    ...readConfig(`${root}/${CONFIG_FILE}`, disk),
    ...given,
    ...(given.files && { files: given.files.map(rebased) }),
    ...(given.project && { project: fromCwd(given.project) }),
    ...(given.out && { out: fromCwd(given.out) }),
  };
  return { ...settings, root, types: [...new Set(settings.types)] };
}

function readConfig(path: string, disk: Disk): Config {
  try {
    return parseConfig(readJson(disk, path) ?? {}, CONFIG_FILE);
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    const [{ at, message }] = error.problems as [Stop["problems"][number]];
    throw new UsageError(
      `${CONFIG_FILE}${at ? `:${positionOf(at).line}` : ""} is not JSON: ${message}`,
    );
  }
}

export function parseConfig(json: unknown, where: string): Config {
  try {
    return ConfigType.fromValue(json);
  } catch (error) {
    if (!(error instanceof StructuredError)) throw error;
    throw new UsageError(error.issues.map((issue) => `In ${where}, ${describe(issue)}`).join("\n"));
  }
}

function describe({ path, message, expected }: Issue): string {
  if (expected !== "no such key") return `${formatPath(path)}: ${message}.`;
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
