import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { slashed, type Disk } from "./disk.js";

// By the package's own name, which gives the same answer from src/ and from dist/.
const MANIFEST = createRequire(import.meta.url).resolve("gen-schemas/package.json");

export const PACKAGE_ROOT = dirname(MANIFEST);

export function cacheFolderOf(root: string): string {
  return `${root}/node_modules/.cache/gen-schemas`;
}

export function version(): string {
  return JSON.parse(readFileSync(MANIFEST, "utf8")).version;
}

/** Makes this tool's own code an input of the build: two checkouts can have one version number. */
export function noteOwnFiles(disk: Disk): void {
  disk.bytes(slashed(MANIFEST));
  disk.bytes(slashed(createRequire(import.meta.url).resolve("ts-morph/package.json")));
  // The bundled command holds all of src/.
  disk.bytes(slashed(`${PACKAGE_ROOT}/dist/main.cjs`));
}
