// Formats the modules that people read with the project's own Prettier, so that its `prettier --check` passes.
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import type * as Prettier from "prettier";
import { ancestorsOf, digest, type Disk } from "../io/disk.js";
import { isForReading, type Destination } from "../emit/modules/paths.js";
import { Stop } from "../diagnostics/errors.js";

type Place = Pick<Destination, "root" | "folder">;

export interface Formatted {
  /** For each file, a digest of its unformatted text and options, and one of the result. */
  files: Record<string, [input: string, output: string]>;
  /** For a config that runs code or names a package, a digest of what it gave; no file shows when that changes. */
  computed: string | undefined;
}

/** Whether there is a config for it, or a package.json that depends on it. */
export function usesPrettier(folder: string, disk: Disk): boolean {
  return /prettier|package\./.test(
    ancestorsOf(folder)
      .map((it) => disk.answer("formatting", it))
      .join(),
  );
}

async function loadPrettier(root: string, disk: Disk): Promise<typeof Prettier | undefined> {
  const home = ancestorsOf(root).find((it) =>
    disk.kind(`${it}/node_modules/prettier/package.json`),
  );
  const require = createRequire(home ? `${home}/` : import.meta.url);
  try {
    disk.bytes(require.resolve("prettier/package.json"));
  } catch {
    return undefined;
  }
  const prettier: typeof Prettier = require("prettier");
  await prettier.clearConfigCache();
  return prettier;
}

const optionsFor = (prettier: typeof Prettier, file: string): Promise<Prettier.Options | null> =>
  prettier.resolveConfig(file, { editorconfig: true });

export async function computedOptions(
  root: string,
  folder: string,
  disk: Disk,
): Promise<string | undefined> {
  const prettier = await loadPrettier(root, disk);
  return digest(
    JSON.stringify((prettier && (await optionsFor(prettier, `${folder}/index.ts`))) ?? null),
  );
}

export interface Formatter {
  computed: string | undefined;
  /** Equal for two texts of one file only if formatting gives the same. */
  keyOf(text: string): string;
  format(path: string, text: string): Promise<string>;
}

/** Nothing for a project that does not use Prettier. */
export async function formatterOf(
  { root, folder }: Place,
  disk: Disk,
): Promise<Formatter | undefined> {
  const prettier = usesPrettier(folder, disk) ? await loadPrettier(root, disk) : undefined;
  if (!prettier) return undefined;
  const configFile = await prettier.resolveConfigFile(`${folder}/index.ts`);
  const ignorePath = ancestorsOf(root)
    .map((it) => `${it}/.prettierignore`)
    .find((it) => disk.bytes(it));
  const isComputed =
    configFile &&
    (/\.[cm]?[jt]s$/.test(configFile) ||
      /^\s*["']?[@\w./-]+["']?\s*$|"prettier"\s*:\s*"[^\d^~]/.test(String(disk.bytes(configFile))));
  const computed = isComputed ? await computedOptions(root, folder, disk) : undefined;
  // The same files and options give the same answers, and asking takes longer than a small rebuild.
  const setting = digest(
    JSON.stringify([
      prettier.version,
      computed,
      ignorePath && disk.answer("bytes", ignorePath),
      ancestorsOf(folder).map((it) => disk.answer("formatting", it)),
    ]),
  );
  return {
    computed,
    keyOf: (text) => digest(setting + text),
    async format(path, text) {
      const filepath = `${folder}/${path}`;
      const info =
        ignorePath && (await prettier.getFileInfo(filepath, { ignorePath, resolveConfig: false }));
      if (info && info.ignored) return text;
      const options = await optionsFor(prettier, filepath);
      // The two parsers give the same text, and this one is faster. A plugin may extend only the other.
      const parser = options?.plugins?.length ? {} : { parser: "babel-ts" };
      return prettier.format(text, { ...parser, ...options, filepath });
    },
  };
}

/**
 * Changes `files` in place. A file that was formatted before, and is still on disk, is not formatted again.
 * Neither is one that `ready` has by its key.
 */
export async function format(
  output: Place & { files: Map<string, string> },
  present: Map<string, string>,
  earlier: Formatted | undefined,
  ready: (key: string) => string | undefined,
  disk: Disk,
): Promise<Formatted | undefined> {
  const { files } = output;
  try {
    const formatter = await formatterOf(output, disk);
    if (!formatter) return undefined;
    const formatted: Formatted = { files: {}, computed: formatter.computed };
    // From the last, since the second thread starts with the first.
    for (const path of [...files.keys()].filter(isForReading).toReversed()) {
      const text = files.get(path)!;
      const key = formatter.keyOf(text);
      const [earlierKey, earlierDigest] = earlier?.files[path] ?? [];
      const kept = key === earlierKey ? present.get(path) : undefined;
      let result = kept !== undefined && digest(kept) === earlierDigest ? kept : ready(key);
      if (result === undefined) {
        // Lets the timer run that keeps the folder's lock.
        await setImmediate();
        result = await formatter.format(path, text);
      }
      files.set(path, result);
      formatted.files[path] = [key, digest(result)];
    }
    return formatted;
  } catch (error) {
    throw new Stop({
      code: "prettier",
      message: `Prettier failed: ${(error as Error).message}`,
      fix: "Correct the Prettier config, or pass --no-format.",
    });
  }
}
