// One full build: settings, compiler, Prettier, folder. Watch mode keeps a builder, and so a warm compiler.
import type { Invocation } from "../config/invocation.js";
import { loadSettings, type Settings } from "../config/load.js";
import { digest, Disk } from "../io/disk.js";
import { Stop } from "../diagnostics/errors.js";
import { noteOwnFiles } from "../io/package.js";
import { keepStartupCaches } from "../io/startup.js";
import { ParseCache, readModel, type Earlier, type Layout } from "../read/index.js";
import { writeCache, type Cached } from "./cache.js";
import { compile, NO_CACHE, type Output } from "../compile/files.js";
import { Emitted } from "./emitted.js";
import { applyChanges, normalized, planChanges, readFolder } from "./folder.js";
import { format, usesPrettier, type Formatted } from "./format.js";
import type { GenerateResult } from "./generate.js";
import { HeadStart, isWorthAThread } from "./head-start.js";
import { destinationOf, jobOf } from "./job.js";
import { whileLocked } from "./lock.js";
import { ownedPaths } from "./ownership.js";
import { recordOf, type BuildRecord } from "./record.js";

interface Contents {
  folder: string;
  texts: Map<string, string>;
  digests: Record<string, string>;
}

export class Builder {
  /** Of the last build, whether or not it succeeded. */
  record: BuildRecord = { inputs: [] };

  readonly #invocation: Invocation;
  readonly #parsed = new ParseCache();
  readonly #emitted: Emitted | undefined;
  readonly #earlier: Earlier | undefined;
  #formatted: Formatted | undefined;
  #headStart: HeadStart | undefined;
  #hasBuilt = false;
  /** The output folder, as the last build left it. */
  #left: Contents | undefined;

  constructor(invocation: Invocation, cached: Cached | undefined, isWatching = false) {
    this.#emitted = isWatching ? new Emitted() : undefined;
    this.#earlier = isWatching ? new Map() : undefined;
    this.#invocation = invocation;
    this.#formatted = cached?.formatted;
  }

  /** For when something else has changed the output. */
  forgetOutput(): void {
    this.#left = undefined;
  }

  async build(): Promise<GenerateResult> {
    const disk = new Disk();
    this.record = { inputs: [] };
    try {
      return await this.#build(disk);
    } finally {
      this.#headStart?.stop();
      this.#headStart = undefined;
      this.#hasBuilt = true;
      this.#invocation.progress?.(undefined);
      if (!this.record.output) this.record = { inputs: disk.facts() };
    }
  }

  async #build(disk: Disk): Promise<GenerateResult> {
    const { check, notify, progress } = this.#invocation;
    if (!check) keepStartupCaches();
    const settings = loadSettings(this.#invocation, disk);
    noteOwnFiles(disk);
    const model = readModel(
      {
        ...settings,
        progress,
        earlier: this.#earlier,
        onProject: (count, layout) => this.#startAhead(count, layout, settings, disk),
        onOutput: (it) => this.#headStart?.offer(it),
      },
      disk,
      this.#parsed,
    );
    progress?.("Making schemas and parsers");
    const job = jobOf(model, settings, disk);
    const ahead = this.#headStart?.parts(model.outputs, job) ?? NO_CACHE;
    const output = compile(job, this.#emitted?.cache(job, ahead) ?? ahead);
    progress?.(check ? "Comparing the output" : "Writing the output");
    const update = (): Promise<GenerateResult> => this.#update(output, settings, disk);
    return check ? update() : whileLocked(output.folder, update, notify);
  }

  /** Later builds of watch mode have little to emit. */
  #startAhead(types: number, layout: Layout, settings: Settings, disk: Disk): void {
    if (this.#hasBuilt || this.#headStart || !isWorthAThread(types)) return;
    const destination = destinationOf(settings, layout);
    const wasFormatted = settings.cache && this.#formatted;
    const formats = settings.format && !wasFormatted && usesPrettier(destination.folder, disk);
    this.#headStart = new HeadStart({ settings, destination }, formats);
  }

  async #update(
    { folder, files, types, tools, notes }: Output,
    settings: Settings,
    disk: Disk,
  ): Promise<GenerateResult> {
    const { cwd, check, command } = this.#invocation;
    const left = this.#left?.folder === folder ? this.#left : undefined;
    this.#left = undefined;
    let present = left?.texts ?? readFolder(folder);
    const earlier = settings.cache ? this.#formatted : undefined;
    const ready = (key: string): string | undefined => this.#headStart?.formatted(key);
    this.#formatted = settings.format
      ? await format({ root: settings.root, folder, files }, present, earlier, ready, disk)
      : undefined;
    // Whatever is about to be replaced or removed is read first, as it may be the user's by now.
    if (left)
      present = readFolder(folder, (path) =>
        left.texts.get(path) === files.get(path) ? files.get(path) : undefined,
      );

    const ours = ownedPaths(present);
    const { changes, blocked } = planChanges(folder, present, ours, files, cwd);
    if (blocked.length) {
      this.record = recordOf(disk, settings.root, folder, digestsOf(present, left), ours);
      throw new Stop(...blocked);
    }
    if (check) {
      const stale = changes.filter(
        ({ before, after }) => !before || !after || normalized(before) !== normalized(after),
      );
      if (stale.length)
        throw new Stop((await import("./stale.js")).staleProblem(stale, folder, cwd, command));
      return { out: folder, types, tools, notes, written: [], removed: [] };
    }

    applyChanges(folder, present, changes);
    const digests = digestsOf(present, left);
    this.#left = { folder, texts: present, digests };
    this.record = recordOf(disk, settings.root, folder, digests, [...ours, ...files.keys()]);
    if (settings.cache)
      writeCache(this.#invocation, {
        record: this.record,
        types,
        tools,
        notes,
        formatted: this.#formatted,
      });
    const pathsOf = (isRemoval: boolean): string[] =>
      changes.filter((it) => (it.after === undefined) === isRemoval).map((it) => it.path);
    return { out: folder, types, tools, notes, written: pathsOf(false), removed: pathsOf(true) };
  }
}

function digestsOf(
  texts: Map<string, string>,
  earlier: Contents | undefined,
): Record<string, string> {
  const digests: Record<string, string> = {};
  for (const [path, text] of texts)
    digests[path] = earlier?.texts.get(path) === text ? earlier.digests[path]! : digest(text);
  return digests;
}
