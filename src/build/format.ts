// Formats the modules that people read with the project's own Prettier, so that its `prettier --check` passes.
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import type * as Prettier from "prettier";
import { ancestorsOf, digest, type Disk } from "../io/disk.js";
import { isForReading, type Destination, type OutputFile } from "../emit/modules/paths.js";
import { Stop } from "../diagnostics/errors.js";
import { BATCH, formatTexts } from "./format-texts.js";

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
  format(files: OutputFile[]): Promise<string[]>;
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
  const isIgnored = async (file: string): Promise<boolean> =>
    !!ignorePath &&
    (await prettier.getFileInfo(file, { ignorePath, resolveConfig: false })).ignored;
  // Asking for each file adds a quarter to the time, and to format one that is ignored does no harm.
  let mayIgnore: Promise<boolean> | undefined;
  const optionsOf = async (path: string): Promise<Prettier.Options | undefined> => {
    const filepath = `${folder}/${path}`;
    mayIgnore ??= isIgnored(`${folder}/index.ts`);
    if ((await mayIgnore) && (await isIgnored(filepath))) return undefined;
    return { ...(await optionsFor(prettier, filepath)), filepath };
  };
  return {
    computed,
    keyOf: (text) => digest(setting + text),
    format: async (files) =>
      formatTexts(
        prettier,
        files.map(([, text]) => text),
        await Promise.all(files.map(([path]) => optionsOf(path))),
      ),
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
    const keep = (path: string, key: string, result: string): void => {
      files.set(path, result);
      formatted.files[path] = [key, digest(result)];
    };
    // From the last, since the second thread starts with the first.
    const waiting = [...files].filter(([path]) => isForReading(path));
    while (waiting.length) {
      const batch: OutputFile[] = [];
      while (waiting.length && batch.length < BATCH) {
        const [path, text] = waiting.pop()!;
        const key = formatter.keyOf(text);
        const [earlierKey, earlierDigest] = earlier?.files[path] ?? [];
        const kept = key === earlierKey ? present.get(path) : undefined;
        const result = kept !== undefined && digest(kept) === earlierDigest ? kept : ready(key);
        if (result === undefined) batch.push([path, text]);
        else keep(path, key, result);
      }
      // Lets the timer run that keeps the folder's lock.
      await setImmediate();
      const results = await formatter.format(batch);
      batch.forEach(([path, text], i) => keep(path, formatter.keyOf(text), results[i]!));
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
