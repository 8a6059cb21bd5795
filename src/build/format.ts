// Formats the modules that people read with the project's own Prettier, so that its `prettier --check` passes.
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type * as Prettier from "prettier";
import { ancestorsOf, digest, type Disk } from "../io/disk.js";
import { isForReading } from "../emit/modules/paths.js";
import { Stop } from "../diagnostics/errors.js";

export interface Formatted {
  /** For each file, a digest of its unformatted text and options, and one of the result. */
  files: Record<string, [input: string, output: string]>;
  /** For a config that runs code or names a package, a digest of what it gave; no file shows when that changes. */
  computed: string | undefined;
}

function hasConfig(folder: string, disk: Disk): boolean {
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
  const prettier: typeof Prettier = (await import(pathToFileURL(require.resolve("prettier")).href))
    .default;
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

/** Changes `files` in place. A file that was formatted before, and is still on disk, is not formatted again. */
export async function format(
  { root, folder, files }: { root: string; folder: string; files: Map<string, string> },
  present: Map<string, string>,
  earlier: Formatted | undefined,
  disk: Disk,
): Promise<Formatted | undefined> {
  const prettier = hasConfig(folder, disk) ? await loadPrettier(root, disk) : undefined;
  if (!prettier) return undefined;
  const ignorePath = ancestorsOf(root)
    .map((it) => `${it}/.prettierignore`)
    .find((it) => disk.bytes(it));
  try {
    const configFile = await prettier.resolveConfigFile(`${folder}/index.ts`);
    if (!configFile) return undefined;
    const isComputed =
      /\.[cm]?[jt]s$/.test(configFile) ||
      /^\s*["']?[@\w./-]+["']?\s*$|"prettier"\s*:\s*"[^\d^~]/.test(String(disk.bytes(configFile)));
    const formatted: Formatted = {
      files: {},
      computed: isComputed ? await computedOptions(root, folder, disk) : undefined,
    };
    // The same files and options give the same answers, and asking takes longer than a small rebuild.
    const setting = digest(
      JSON.stringify([
        prettier.version,
        formatted.computed,
        ignorePath && disk.answer("bytes", ignorePath),
        ancestorsOf(folder).map((it) => disk.answer("formatting", it)),
      ]),
    );
    for (const [path, text] of files) {
      if (!isForReading(path)) continue;
      const filepath = `${folder}/${path}`;
      const input = digest(setting + text);
      const [earlierInput, earlierOutput] = earlier?.files[path] ?? [];
      let result = input === earlierInput ? present.get(path) : undefined;
      if (result === undefined || digest(result) !== earlierOutput) {
        // Lets the timer run that keeps the folder's lock.
        await setImmediate();
        const isIgnored =
          ignorePath &&
          (await prettier.getFileInfo(filepath, { ignorePath, resolveConfig: false })).ignored;
        result = isIgnored
          ? text
          : await prettier.format(text, { ...(await optionsFor(prettier, filepath)), filepath });
      }
      files.set(path, result);
      formatted.files[path] = [input, digest(result)];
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
