import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";

// By the package's own name, which gives the same answer from src/ and from dist/.
const MANIFEST = createRequire(import.meta.url).resolve("gen-schemas/package.json");

export const PACKAGE_ROOT = dirname(MANIFEST);

export function version(): string {
  return JSON.parse(readFileSync(MANIFEST, "utf8")).version;
}
