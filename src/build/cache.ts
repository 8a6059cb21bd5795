import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Invocation } from "../config/invocation.js";
import { digest, ifPermitted, writeAtomically } from "../disk.js";
import { PACKAGE_ROOT } from "../package.js";
import type { Formatted } from "./format.js";
import type { BuildRecord } from "./record.js";

export interface Cached {
  record: BuildRecord;
  types: string[];
  tools: string[];
  formatted: Formatted | undefined;
}

function pathOf({ root, cwd, options }: Invocation): string {
  const key = JSON.stringify([PACKAGE_ROOT, cwd, Object.entries(options).toSorted()]);
  return `${root}/node_modules/.cache/gen-schemas/${digest(key)}.json`;
}

/** The first line is a digest of the rest, so a damaged cache is no cache. */
export function readCache(invocation: Invocation): Cached | undefined {
  const [sum, json = ""] =
    ifPermitted(() => readFileSync(pathOf(invocation), "utf8").split("\n")) ?? [];
  return digest(json) === sum ? JSON.parse(json) : undefined;
}

/** A read-only node_modules only makes the next run slower. */
export function writeCache(invocation: Invocation, cached: Cached): void {
  const json = JSON.stringify(cached);
  ifPermitted(() => {
    mkdirSync(dirname(pathOf(invocation)), { recursive: true });
    writeAtomically(pathOf(invocation), `${digest(json)}\n${json}`);
  });
}
