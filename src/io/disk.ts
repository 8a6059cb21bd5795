// Every look at the file system goes through here and is recorded, so that the cache and watch
// mode know exactly what a build depended on.
import { hash } from "node:crypto";
import {
  closeSync,
  openSync,
  readSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  type Dirent,
} from "node:fs";
import { basename, dirname } from "node:path";

export type Question = "bytes" | "kind" | "realpath" | "entries" | "formatting";

export type Fact = [question: Question, path: string, answer: string];

const UNREADABLE = "unreadable";

export function digest(content: string | Uint8Array): string {
  return hash("sha1", content, "base64url");
}

let scratch: Buffer | undefined;

/** Nothing for a large file. For a small one, this takes half the time of `readFileSync` and `digest`. */
export function digestOfSmallFile(path: string): string | undefined {
  scratch ??= Buffer.allocUnsafe(1 << 20);
  const file = openSync(path, "r");
  try {
    const length = readSync(file, scratch, 0, scratch.length, 0);
    return length < scratch.length ? digest(scratch.subarray(0, length)) : undefined;
  } finally {
    closeSync(file);
  }
}

const ABSENT = ["ENOENT", "ENOTDIR", "EISDIR", "ELOOP"];

/** As for `tsc`, a folder that is closed to us holds nothing. */
const OUT_OF_SIGHT = [...ABSENT, "EACCES", "EPERM"];

/** `undefined` where there is nothing of the right kind at the path; other failures are errors. */
export function ifPresent<T>(read: () => T, absent = ABSENT): T | undefined {
  try {
    return read();
  } catch (error) {
    if (absent.includes((error as NodeJS.ErrnoException).code!)) return undefined;
    throw error;
  }
}

/** For what may be closed to us, and that we can do without. */
export function ifPermitted<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const FORMATTING_FILE =
  /^(?:\.prettierrc|prettier\.config\.|\.editorconfig$|package\.(?:json|yaml)$)/;

/** As a config, not as a dependency with a version. */
const PRETTIER_KEY = /"prettier"\s*:\s*(?:\{|"[@.a-z][^:"]*")|^prettier:/m;

export function slashed(path: string): string {
  return process.platform === "win32" ? path.replaceAll("\\", "/") : path;
}

/** The folder itself, and each one above it. */
export function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

export class Disk {
  readonly #answers: Record<Question, Map<string, string>> = {
    bytes: new Map(),
    kind: new Map(),
    realpath: new Map(),
    entries: new Map(),
    formatting: new Map(),
  };

  bytes(path: string): Buffer | undefined {
    try {
      const bytes = ifPresent(() => readFileSync(path));
      this.#record("bytes", path, bytes ? digest(bytes) : "");
      return bytes;
    } catch (error) {
      this.#record("bytes", path, UNREADABLE);
      throw error;
    }
  }

  kind(path: string): "file" | "folder" | "" {
    const known = this.#answers.kind.get(path) as "file" | "folder" | "" | undefined;
    if (known !== undefined) return known;
    const stats = ifPresent(() => statSync(path, { throwIfNoEntry: false }), OUT_OF_SIGHT);
    return this.#record("kind", path, !stats ? "" : stats.isDirectory() ? "folder" : "file");
  }

  realpath(path: string): string {
    return (
      this.#answers.realpath.get(path) ??
      this.#record(
        "realpath",
        path,
        slashed(ifPresent(() => realpathSync.native(path), OUT_OF_SIGHT) ?? path),
      )
    );
  }

  entries(folder: string): Dirent[] {
    const entries =
      ifPresent(() => readdirSync(folder, { withFileTypes: true }), OUT_OF_SIGHT) ?? [];
    const relevant = entries.filter((it) => !it.isFile() || /\.[cm]?tsx?$/.test(it.name));
    this.#record(
      "entries",
      folder.replace(/(?<=.)\/$/, ""),
      relevant
        .map((it) => it.name)
        .toSorted()
        .join("/"),
    );
    return entries;
  }

  /** The files in a folder that Prettier takes options from, each with a digest, or that depend on it. */
  formatting(folder: string): void {
    const names = ifPermitted(() => readdirSync(folder)) ?? [];
    const digests = names
      .filter((it) => FORMATTING_FILE.test(it))
      .flatMap((name) => {
        const text = ifPermitted(() => readFileSync(`${folder}/${name}`, "utf8")) ?? "";
        if (!name.startsWith("package.") || PRETTIER_KEY.test(text))
          return `${name}:${digest(text)}`;
        return /"prettier"\s*:/.test(text) ? `${name}:dependency` : [];
      });
    this.#record("formatting", folder, digests.toSorted().join());
  }

  /** Whether the folder above was listed, and this was not in it. */
  lacked(path: string): boolean {
    const listing = this.#answers.entries.get(dirname(path));
    return listing !== undefined && !listing.split("/").includes(basename(path));
  }

  /** Never throws: whether a failure matters is for the build to find out. */
  answer(question: Question, path: string): string {
    if (!this.#answers[question].has(path)) ifPermitted(() => this[question](path));
    return this.#answers[question].get(path) ?? UNREADABLE;
  }

  facts(): Fact[] {
    return Object.entries(this.#answers).flatMap(([question, answers]) =>
      [...answers].map(([path, answer]): Fact => [question as Question, path, answer]),
    );
  }

  /** The first answer stands: if a file changes during a build, the next run must see a difference. */
  #record<T extends string>(question: Question, path: string, answer: T): T {
    if (!this.#answers[question].has(path)) this.#answers[question].set(path, answer);
    return answer;
  }
}
