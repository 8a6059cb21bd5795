// One full build: settings, compiler, Prettier, folder. Watch mode keeps a builder, and so a warm compiler.
import type { Invocation } from "../config/invocation.js";
import { loadSettings, type Settings } from "../config/load.js";
import { Disk } from "../io/disk.js";
import { Stop } from "../diagnostics/errors.js";
import { noteOwnFiles } from "../io/package.js";
import { keepCompiledCode } from "../read/compiler/load.js";
import { ParseCache, readModel } from "../read/index.js";
import { writeCache, type Cached } from "./cache.js";
import { compile, type Emitted, type Output } from "../compile/files.js";
import { applyChanges, normalized, planChanges, readFolder } from "./folder.js";
import { format, type Formatted } from "./format.js";
import type { GenerateResult } from "./generate.js";
import { jobOf } from "./job.js";
import { whileLocked } from "./lock.js";
import { ownedPaths } from "./ownership.js";
import { recordOf, type BuildRecord } from "./record.js";

export class Builder {
  /** Of the last build, whether or not it succeeded. */
  record: BuildRecord = { inputs: [] };

  readonly #invocation: Invocation;
  readonly #parsed = new ParseCache();
  readonly #emitted: Emitted | undefined;
  #formatted: Formatted | undefined;

  constructor(invocation: Invocation, cached: Cached | undefined, emitted?: Emitted) {
    this.#emitted = emitted;
    this.#invocation = invocation;
    this.#formatted = cached?.formatted;
  }

  async build(): Promise<GenerateResult> {
    const disk = new Disk();
    this.record = { inputs: [] };
    try {
      return await this.#build(disk);
    } finally {
      this.#invocation.progress?.(undefined);
      if (!this.record.output) this.record = { inputs: disk.facts() };
    }
  }

  async #build(disk: Disk): Promise<GenerateResult> {
    const { check, notify, progress } = this.#invocation;
    if (!check) keepCompiledCode();
    const settings = loadSettings(this.#invocation, disk);
    noteOwnFiles(disk);
    const model = readModel({ ...settings, progress }, disk, this.#parsed);
    progress?.("Making schemas and parsers");
    const output = compile(jobOf(model, settings, disk), this.#emitted);
    progress?.(check ? "Comparing the output" : "Writing the output");
    const update = (): Promise<GenerateResult> => this.#update(output, settings, disk);
    return check ? update() : whileLocked(output.folder, update, notify);
  }

  async #update(
    { folder, files, types, tools, notes }: Output,
    settings: Settings,
    disk: Disk,
  ): Promise<GenerateResult> {
    const { cwd, check, command } = this.#invocation;
    const present = readFolder(folder);
    for (const path of present.keys()) if (path.endsWith(".lock")) present.delete(path);
    const earlier = settings.cache ? this.#formatted : undefined;
    this.#formatted = settings.format
      ? await format({ root: settings.root, folder, files }, present, earlier, disk)
      : undefined;

    const ours = ownedPaths(present);
    const { changes, blocked } = planChanges(folder, present, ours, files, cwd);
    if (blocked.length) {
      this.record = recordOf(disk, settings.root, folder, present, ours);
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
    this.record = recordOf(
      disk,
      settings.root,
      folder,
      present,
      new Set([...ours, ...files.keys()]),
    );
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
