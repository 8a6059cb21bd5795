import type { Invocation } from "../config/invocation.js";
import { digest } from "../io/disk.js";
import { cacheFolderOf, PACKAGE_ROOT } from "../io/package.js";
import { readSealed, writeSealed } from "../io/write.js";
import type { Formatted } from "./format.js";
import type { BuildRecord } from "./record.js";

export interface Cached {
  record: BuildRecord;
  types: string[];
  tools: string[];
  notes: string[];
  formatted: Formatted | undefined;
}

function pathOf({ root, cwd, options }: Invocation): string {
  const key = JSON.stringify([PACKAGE_ROOT, cwd, Object.entries(options).toSorted()]);
  return `${cacheFolderOf(root)}/${digest(key)}.json`;
}

export function readCache(invocation: Invocation): Cached | undefined {
  const json = readSealed(pathOf(invocation));
  return json && JSON.parse(String(json));
}

export function writeCache(invocation: Invocation, cached: Cached): void {
  writeSealed(pathOf(invocation), Buffer.from(JSON.stringify(cached)));
}
