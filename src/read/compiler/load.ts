// Loads the compiler that ts-morph ships, without ts-morph's wrappers, which reading does not use.
// Parsing its 12 MB of code is half of a small build, so V8's compiled form is kept between runs.
// Node 20 has no `module.enableCompileCache` to do that.
import { isAscii } from "node:buffer";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import type * as morph from "ts-morph";
import { digest, ifPermitted } from "../../io/disk.js";
import { cacheFolderOf, PACKAGE_ROOT } from "../../io/package.js";
import { readSealed, writeSealed } from "../../io/write.js";

interface Common {
  ts: typeof morph.ts;
  getLibFiles(): { fileName: string; text: string }[];
}

const COMMON = createRequire(import.meta.url).resolve("@ts-morph/common");

const OPENING = Buffer.from("(function (exports, require, module, __filename, __dirname) {");
const CLOSING = Buffer.from("\n})");

const CACHE_FOLDER = cacheFolderOf(PACKAGE_ROOT);

/** By the name of each cache file in use, the script that it has yet to be made from, if any. */
const scripts = new Map<string, Script | undefined>();

function load(file: string): unknown {
  const require = createRequire(file);
  if (require.cache[file]) return require.cache[file].exports;
  // V8 checks its own version and flags, but of the source only the length, and it crashes on damaged data.
  const { size, mtimeMs } = statSync(file);
  const key = digest([file, size, mtimeMs, process.version, process.arch].join());
  const cacheName = `${key}.v8`;
  const cachedData = readSealed(`${CACHE_FOLDER}/${cacheName}`);
  const bytes = Buffer.concat([OPENING, readFileSync(file), CLOSING]);
  const code = bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
  const script = new Script(code, { filename: file, ...(cachedData && { cachedData }) });
  scripts.set(cacheName, !cachedData || script.cachedDataRejected ? script : undefined);

  const module = (require.cache[file] = new Module(file));
  script.runInThisContext()(module.exports, require, module, file, dirname(file));
  module.loaded = true;
  return module.exports;
}

/** Saves at exit, when a script also holds the functions that were compiled on first use. */
export function keepCompiledCode(): void {
  if (!process.listeners("exit").includes(save)) process.on("exit", save);
}

function save(): void {
  // Of another Node or compiler, or left by a run that was killed.
  for (const name of ifPermitted(() => readdirSync(CACHE_FOLDER)) ?? [])
    if (name.includes(".v8") && !scripts.has(name))
      ifPermitted(() => rmSync(`${CACHE_FOLDER}/${name}`));
  for (const [name, script] of scripts)
    if (script) writeSealed(`${CACHE_FOLDER}/${name}`, script.createCachedData());
}

// This file is private to the package, which is why package.json pins its exact version.
load(createRequire(COMMON).resolve("./typescript"));

export const { ts, getLibFiles }: Common = load(COMMON) as Common;
