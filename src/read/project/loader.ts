// Builds programs from a project's files, parsing each file once.
import { dirname } from "node:path";
import { isGenerated } from "../../banner.js";
import type { Disk } from "../../io/disk.js";
import { LEAST_LIBS, libText } from "../compiler/load.js";
import type { Imports } from "./earlier.js";
import { readText, SOURCE_FILE, type Project } from "./tsconfig.js";
import { LIB_FOLDER, ts, type TS } from "../compiler/ts.js";

/** How much of a project is loaded: its own tagged modules; all files but most of the standard library; or all that `tsc` loads. */
export type Load = "light" | "packages" | "full";

/** Parsed files. Watch mode keeps one for its whole life; files that a build no longer uses are dropped. */
export class ParseCache {
  #files = new Map<string, TS.SourceFile>();
  #earlier = new Map<string, TS.SourceFile>();

  nextBuild(): void {
    if (!this.#files.size) return;
    this.#earlier = this.#files;
    this.#files = new Map();
  }

  get(key: string, text: string, parse: () => TS.SourceFile): TS.SourceFile {
    const known = this.#files.get(key) ?? this.#earlier.get(key);
    const file = known?.text === text ? known : parse();
    this.#files.set(key, file);
    return file;
  }
}

// `URL` is recognised by name, so it need not cost the DOM library or Node's types.
const URL_LIB = "lib.url.d.ts";
const URL_LIB_TEXT =
  "interface URL { href: string; pathname: string; hostname: string; toJSON(): string }";

function libAt(path: string): string | undefined {
  const name = path.slice(LIB_FOLDER.length);
  return name === URL_LIB ? URL_LIB_TEXT : libText(name);
}

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;

export class Loader {
  readonly project: Project;
  /** Of the last program. */
  imports: Imports = new Map();
  readonly #disk: Disk;
  readonly #parsed: ParseCache;
  readonly #options: TS.CompilerOptions;
  readonly #texts = new Map<string, string | undefined>();
  readonly #resolutions: TS.ModuleResolutionCache;
  readonly #host: TS.ModuleResolutionHost;

  constructor(project: Project, disk: Disk, parsed: ParseCache) {
    this.project = project;
    this.#disk = disk;
    this.#parsed = parsed;
    this.#options = readingOptions(project.options);
    this.#resolutions = ts.createModuleResolutionCache(project.folder, (it) => it, this.#options);
    this.#host = {
      fileExists: (path) => disk.kind(path) === "file",
      directoryExists: (path) => disk.kind(path) === "folder",
      getDirectories: (path) => disk.entries(path).flatMap((it) => (it.isFile() ? [] : it.name)),
      readFile: (path) => this.text(path),
      realpath: (path) => disk.realpath(path),
      getCurrentDirectory: () => project.folder,
    };
  }

  /** Generated files count as absent, so that the output never depends on earlier output. */
  text(path: string): string | undefined {
    if (!this.#texts.has(path)) {
      const text = path.startsWith(LIB_FOLDER) ? libAt(path) : readText(this.#disk, path);
      this.#texts.set(path, text !== undefined && isGenerated(text) ? undefined : text);
    }
    return this.#texts.get(path);
  }

  resolve(
    specifier: string,
    from: string,
    mode?: TS.ResolutionMode,
  ): TS.ResolvedModuleFull | undefined {
    return ts.resolveModuleName(
      specifier,
      from,
      this.#options,
      this.#host,
      this.#resolutions,
      undefined,
      mode,
    ).resolvedModule;
  }

  #resolveOwn(
    specifier: string,
    from: string,
    mode?: TS.ResolutionMode,
  ): TS.ResolvedModuleFull | undefined {
    const { paths, baseUrl } = this.#options;
    if (!/^[./#]/.test(specifier) && !paths && !baseUrl) return undefined;
    const found = this.resolve(specifier, from, mode);
    return found?.isExternalLibraryImport || found?.resolvedFileName.includes("/node_modules/")
      ? undefined
      : found;
  }

  /** The listed files and those of the project that they import, found without parsing any. */
  ownFiles(): string[] {
    const files = new Set([...this.project.files, ...(this.project.searched ?? [])]);
    for (const file of files) {
      const text = this.text(file);
      if (text === undefined) files.delete(file);
      for (const [, specifier] of text?.matchAll(SPECIFIER) ?? []) {
        const sibling =
          /^\.\/[^./]+(?:\.[jt]s)?$/.test(specifier!) &&
          `${dirname(file)}${specifier!.slice(1).replace(/\..*|$/, ".ts")}`;
        const found =
          sibling && files.has(sibling)
            ? sibling
            : this.#resolveOwn(specifier!, file)?.resolvedFileName;
        if (found && SOURCE_FILE.test(found) && this.text(found) !== undefined) files.add(found);
      }
    }
    return [...files].toSorted();
  }

  /** The full load without null checks, or nothing if the project has them on. */
  lenientProgram(rootNames: string[]): TS.Program | undefined {
    const { strict = false, strictNullChecks = strict } = this.project.options;
    return strictNullChecks
      ? undefined
      : this.program(rootNames, "full", { strict, strictNullChecks });
  }

  program(rootNames: string[], load: Load, overrides?: TS.CompilerOptions): TS.Program {
    const options = {
      ...this.#options,
      ...overrides,
      lib: this.#libs(load),
      types: load === "light" ? [] : (this.#options.types ?? ["*"]),
    };
    // The compiler stores what follows from these options on the parsed file.
    const variant = [options.module, options.moduleDetection, options.jsx].join();
    const imports: Imports = (this.imports = new Map());
    const host: TS.CompilerHost = {
      ...this.#host,
      getCurrentDirectory: () => this.project.folder,
      useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
      getCanonicalFileName: (path) =>
        ts.sys.useCaseSensitiveFileNames ? path : path.toLowerCase(),
      getDefaultLibLocation: () => LIB_FOLDER,
      getDefaultLibFileName: () => `${LIB_FOLDER}lib.es5.d.ts`,
      getNewLine: () => "\n",
      writeFile: () => {},
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
      getModuleResolutionCache: () => this.#resolutions,
      getSourceFile: (path, how) => {
        const text = this.text(path);
        if (text === undefined) return undefined;
        const key = `${path} ${variant} ${typeof how === "object" && how.impliedNodeFormat}`;
        return this.#parsed.get(key, text, () => ts.createSourceFile(path, text, how));
      },
      resolveModuleNameLiterals: (literals, from, _project, _options, file) =>
        literals.map((literal) => {
          const mode = ts.getModeForUsageLocation(file, literal, options);
          const found =
            load === "light"
              ? this.#resolveOwn(literal.text, from, mode)
              : this.resolve(literal.text, from, mode);
          const path = found?.resolvedFileName ?? "";
          if (!imports.get(from)?.push(path)) imports.set(from, [path]);
          return { resolvedModule: found && this.text(path) !== undefined ? found : undefined };
        }),
    } as TS.CompilerHost;
    return ts.createProgram({ rootNames: [...rootNames, LIB_FOLDER + URL_LIB], options, host });
  }

  #libs(load: Load): string[] {
    if (load !== "full") return LEAST_LIBS;
    // The project's own libraries decide what `keyof string[]` is.
    const { lib, target = ts.ScriptTarget.ESNext } = this.project.options;
    if (!lib) return [...LEAST_LIBS, ts.getDefaultLibFileName({ target })];
    // A library that is newer than this compiler is missing from the list.
    const hasLanguage = lib.some((it) => /^lib\.es\w+\.d\.ts$/.test(it));
    return [...LEAST_LIBS, ...(hasLanguage ? [] : ["lib.esnext.d.ts"]), ...lib];
  }
}

function readingOptions(options: TS.CompilerOptions): TS.CompilerOptions {
  const { ModuleKind, ModuleResolutionKind } = ts;
  const isNode =
    options.module !== undefined &&
    options.module >= ModuleKind.Node16 &&
    options.module < ModuleKind.Preserve;
  const {
    moduleResolution = isNode ? ModuleResolutionKind.NodeNext : ModuleResolutionKind.Bundler,
  } = options;
  return {
    ...options,
    // Without it the checker erases `null` and `undefined`.
    strictNullChecks: true,
    target: ts.ScriptTarget.ESNext,
    module:
      options.module ??
      (moduleResolution === ModuleResolutionKind.Bundler
        ? ModuleKind.Preserve
        : moduleResolution === ModuleResolutionKind.Node10
          ? ModuleKind.CommonJS
          : ModuleKind.NodeNext),
    moduleResolution,
    noEmit: true,
    noCheck: false,
    // Errors under these say nothing about what a type is.
    strictPropertyInitialization: false,
    noImplicitOverride: false,
    noUnusedLocals: false,
    noUnusedParameters: false,
    erasableSyntaxOnly: false,
    noLib: false,
    noResolve: false,
    libReplacement: false,
    composite: false,
    incremental: false,
  };
}
