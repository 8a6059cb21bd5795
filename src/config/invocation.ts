import { existsSync, realpathSync } from "node:fs";
import { ancestorsOf, slashed } from "../io/disk.js";
import type { Config } from "./config.js";

export const CONFIG_FILE = "gen-schemas.config.json";

export interface Options extends Config {
  /** Write nothing, and fail if the output is stale. */
  check?: boolean;
  /** Where to run. Default: the working directory. */
  cwd?: string;
}

/** What is known of a run before any file is parsed. */
export interface Invocation {
  cwd: string;
  /** The nearest folder with a config, a package.json or a tsconfig.json. */
  root: string;
  check: boolean;
  /** How to bring stale output up to date. */
  command: string;
  /** Told why a run is held up. */
  notify?: (message: string) => void;
  /** Told each step of a build, and `undefined` at its end. */
  progress?: ((step: string | undefined) => void) | undefined;
  /** Not yet validated. */
  options: Config;
}

export function invocationOf({ cwd: given = ".", check = false, ...options }: Options): Invocation {
  const cwd = slashed(realpathSync.native(given));
  const markers = [CONFIG_FILE, "package.json", "tsconfig.json"];
  const root =
    ancestorsOf(cwd).find((folder) => markers.some((it) => existsSync(`${folder}/${it}`))) ?? cwd;
  return { cwd, root, check, command: "the same build without check.", options };
}
