import { resolve } from "node:path";
import { slashed } from "../disk.js";
import { UsageError } from "../errors.js";
import type { Target } from "../model/shape.js";
import { TARGET_NAMES } from "../model/targets.js";
import type { Limits } from "../targets/rules.js";

export interface Options {
  /** Files, folders or globs in which to look for tags. Default: the tsconfig's files; with no tsconfig, `src/`. */
  files?: string[];
  /** The tsconfig. Default: the nearest. */
  project?: string;
  /** Exported types to generate though they are untagged. */
  types?: string[];
  /** The output folder. Default: `generated`, inside the tsconfig's `rootDir` where it sets one. */
  out?: string;
  /** The forms to build. Output types speak the first. Default: `["openai"]`. */
  targets?: Target[];
  /** Whether to emit `client/` too. */
  client?: boolean;
  /** Whether `//` comments become descriptions too. */
  lineComments?: boolean;
  /** Overrides of a provider's limits. */
  limits?: Partial<Record<Target, Limits>>;
  /** Write nothing, and fail if the output is stale. */
  check?: boolean;
  /** What relative paths start from. Default: the working directory. */
  cwd?: string;
}

export interface Settings {
  cwd: string;
  files: string[];
  project: string | undefined;
  types: string[];
  out: string | undefined;
  targets: Target[];
  client: boolean;
  lineComments: boolean;
  limits: Partial<Record<Target, Limits>>;
}

export function settingsOf(options: Options): Settings {
  const targets = [...new Set(options.targets ?? ["openai" as const])];
  const unknown = targets.find((it) => !TARGET_NAMES.includes(it));
  if (unknown !== undefined || !targets.length) {
    throw new UsageError(
      `"${unknown ?? ""}" is not a target. The targets are ${TARGET_NAMES.join(", ")}.`,
    );
  }
  return {
    cwd: slashed(resolve(options.cwd ?? ".")),
    files: options.files ?? [],
    project: options.project,
    types: [...new Set(options.types)],
    out: options.out,
    targets,
    client: options.client ?? false,
    lineComments: options.lineComments ?? false,
    limits: options.limits ?? {},
  };
}
