// Rebuilds whenever something that the last build looked at has changed. Events only prompt a
// comparison with that build's record, so neither a lost detail nor our own writes can mislead it.
import { basename, dirname, resolve } from "node:path";
import type { FSWatcher } from "chokidar";
import type { Invocation } from "../config/invocation.js";
import { ancestorsOf, Disk, FORMATTING_FILE, slashed } from "../io/disk.js";
import { Builder } from "./builder.js";
import { readCache } from "./cache.js";
import { SUBFOLDERS } from "./folder.js";
import type { GenerateResult } from "./generate.js";
import { changesSince, type BuildRecord } from "./record.js";

export interface Rebuild {
  /** Empty for the first build. */
  changed: string[];
  milliseconds: number;
  outcome: GenerateResult | Error;
}

/** Long enough for the steps of one save to arrive together. */
const QUIET_MS = 3;

export function watch(
  invocation: Invocation,
  report: (rebuild: Rebuild) => void,
  onError: (error: unknown) => void,
): { close(): Promise<void> } {
  const builder = new Builder(invocation, readCache(invocation), true);
  let interest: Interest = { folders: new Set(), listed: new Set(), paths: new Set() };
  let watcher: FSWatcher | undefined;
  let isWatcherStale = false;
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;
  let queue = rebuild([]).catch(onError);

  function schedule(): void {
    clearTimeout(timer);
    timer = setTimeout(() => (queue = queue.then(check).catch(onError)), QUIET_MS);
  }

  async function check(): Promise<void> {
    if (isClosed) return;
    const changed = [...new Set(changesSince(builder.record))];
    const folder = builder.record.output?.folder;
    if (changed.some((it) => it.startsWith(`${folder}/`))) builder.forgetOutput();
    await (changed.length ? rebuild(changed) : rewatch());
  }

  async function rebuild(changed: string[]): Promise<void> {
    const start = performance.now();
    const outcome = await builder.build().catch((error: Error) => error);
    const milliseconds = performance.now() - start;
    await rewatch();
    report({ changed, milliseconds, outcome });
    // A rebuild takes most of the output to be as the last one left it.
    if (!(outcome instanceof Error)) schedule();
  }

  function onEvent(_event: string, name: string | null, details: unknown): void {
    const folder = slashed((details as { watchedPath: string }).watchedPath);
    const path = slashed(resolve(folder, name ?? ""));
    // A folder that is removed and made again needs a new watch.
    if (interest.folders.has(path) || name === basename(folder)) isWatcherStale = true;
    else if (
      !interest.paths.has(path) &&
      !interest.listed.has(folder) &&
      name &&
      !FORMATTING_FILE.test(name)
    )
      return;
    schedule();
  }

  async function rewatch(): Promise<void> {
    const earlier = interest.folders;
    interest = interestOf(builder.record);
    const { folders } = interest;
    if (
      !isWatcherStale &&
      folders.size === earlier.size &&
      [...folders].every((it) => earlier.has(it))
    )
      return;
    isWatcherStale = false;
    await watcher?.close();
    const { watch: watchFolders } = await import("chokidar");
    const next = (watcher = watchFolders([...folders], {
      depth: 0,
      ignoreInitial: true,
      ignorePermissionErrors: true,
      ignored: (path) => !folders.has(slashed(path)),
    }));
    await new Promise<void>((ready) =>
      next.on("raw", onEvent).on("error", onError).once("ready", ready),
    );
    // Whatever changed while nothing was watching.
    schedule();
  }

  return {
    async close() {
      isClosed = true;
      await queue;
      clearTimeout(timer);
      await watcher?.close();
    },
  };
}

interface Interest {
  /** To watch. */
  folders: Set<string>;
  /** Folders in which any new file matters. */
  listed: Set<string>;
  /** Other paths that matter, with the folders above them. */
  paths: Set<string>;
}

function interestOf({ inputs, output }: BuildRecord): Interest {
  const outputs = output
    ? [output.folder, ...SUBFOLDERS.map((it) => `${output.folder}/${it}`)]
    : [];
  const listed = new Set([
    ...outputs,
    ...inputs.flatMap(([question, path]) => (question === "entries" ? path : [])),
  ]);
  const paths = new Set([...listed, ...inputs.map(([, path]) => path)]);
  const parents = new Set([
    ...listed,
    ...inputs.map(([question, path]) => (question === "formatting" ? path : dirname(path))),
  ]);
  const disk = new Disk();
  const folders = new Set<string>();
  for (const parent of parents) {
    const above = ancestorsOf(parent);
    for (const it of above) paths.add(it);
    folders.add(disk.realpath(above.find((it) => disk.kind(it) === "folder")!));
  }
  return { folders, listed, paths };
}
