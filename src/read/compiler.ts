// Loads the compiler that ts-morph ships, without ts-morph's wrappers, which reading does not use.
// Parsing its 12 MB of code is half of a small build, so V8's compiled form is kept between runs.
// Node 20 has no `module.enableCompileCache` to do that.
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import type * as morph from "ts-morph";
import { digest, ifPermitted, writeAtomically } from "../disk.js";
import { PACKAGE_ROOT } from "../package.js";

interface Common {
  ts: typeof morph.ts;
  getLibFiles(): { fileName: string; text: string }[];
}

const COMMON = createRequire(createRequire(import.meta.url).resolve("ts-morph")).resolve(
  "@ts-morph/common",
);

function load(file: string): unknown {
  const require = createRequire(file);
  if (require.cache[file]) return require.cache[file].exports;
  // V8 checks its own version and flags, but of the source only the length.
  const { size, mtimeMs } = statSync(file);
  const key = digest([file, size, mtimeMs, process.version, process.arch].join());
  const cacheFile = `${PACKAGE_ROOT}/node_modules/.cache/gen-schemas/${key}.v8`;
  const cachedData = ifPermitted(() => readFileSync(cacheFile));
  const code = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, "utf8")}\n})`;
  const script = new Script(code, { filename: file, ...(cachedData && { cachedData }) });
  // At exit it also holds the functions that were compiled on first use.
  if (!cachedData || script.cachedDataRejected)
    process.once("exit", () => ifPermitted(() => save(cacheFile, script)));

  const module = (require.cache[file] = new Module(file));
  script.runInThisContext()(module.exports, require, module, file, dirname(file));
  module.loaded = true;
  return module.exports;
}

function save(cacheFile: string, script: Script): void {
  mkdirSync(dirname(cacheFile), { recursive: true });
  writeAtomically(cacheFile, script.createCachedData());
}

load(createRequire(COMMON).resolve("./typescript"));

export const { ts, getLibFiles }: Common = load(COMMON) as Common;
