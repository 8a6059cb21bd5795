// What makes later runs start faster, kept in this package's own folder: V8's compiled form of large scripts,
// and whatever else depends only on an installed file. Node 20 has no `module.enableCompileCache` for the former.
import { isAscii } from "node:buffer";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { digest, ifPermitted } from "./disk.js";
import { cacheFolderOf, PACKAGE_ROOT } from "./package.js";
import { readSealed, writeSealed } from "./write.js";

const FOLDER = `${cacheFolderOf(PACKAGE_ROOT)}/startup`;

/** By its file's name, each cache that is yet to be written. The command's two bundles each have this module. */
const unsaved: Map<string, () => Buffer> = ((globalThis as Record<symbol, any>)[
  Symbol.for("gen-schemas.startup")
] ??= new Map());

function cacheNameOf(label: string, source: string): string {
  const { size, mtimeMs } = statSync(source);
  return `${label}.${digest([source, size, mtimeMs, process.version, process.arch].join())}`;
}

/** Data that `make` gets from the installed file `source`. */
export function derived<T>(label: string, source: string, make: () => T): T {
  const name = cacheNameOf(label, source);
  const json = readSealed(`${FOLDER}/${name}`);
  if (json) return JSON.parse(String(json));
  const data = make();
  unsaved.set(name, () => Buffer.from(JSON.stringify(data)));
  return data;
}

const OPENING = Buffer.from("(function (exports, require, module, __filename, __dirname) {");
const CLOSING = Buffer.from("\n})");

/** As `require`, for a script that has no `import()`. */
export function requireCompiled(label: string, file: string): unknown {
  const require = createRequire(file);
  if (require.cache[file]) return require.cache[file].exports;
  // V8 checks its own version and flags, but of the source only the length, and it crashes on damaged data.
  const name = cacheNameOf(label, file);
  const cachedData = readSealed(`${FOLDER}/${name}`);
  const bytes = Buffer.concat([OPENING, readFileSync(file), CLOSING]);
  const code = bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
  const script = new Script(code, { filename: file, ...(cachedData && { cachedData }) });
  if (!cachedData || script.cachedDataRejected) unsaved.set(name, () => script.createCachedData());

  const module = (require.cache[file] = new Module(file));
  script.runInThisContext()(module.exports, require, module, file, dirname(file));
  module.loaded = true;
  return module.exports;
}

/** Saves at exit, when a script also holds the functions that were compiled on first use. */
export function keepStartupCaches(): void {
  if (!process.listeners("exit").includes(save)) process.on("exit", save);
}

function save(): void {
  for (const [name, content] of unsaved) {
    const label = name.slice(0, name.indexOf(".") + 1);
    // Of another Node or compiler, or left by a run that was killed.
    for (const other of ifPermitted(() => readdirSync(FOLDER)) ?? [])
      if (other.startsWith(label)) ifPermitted(() => rmSync(`${FOLDER}/${other}`));
    writeSealed(`${FOLDER}/${name}`, content());
  }
}
