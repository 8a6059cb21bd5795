// Writing that cannot leave a file cut short, and caches that cannot be read back damaged.
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { digest, ifPermitted } from "./disk.js";

export const TEMPORARY = /\.gen-schemas-\d+\.tmp$/;

const temporaryOf = (file: string): string => `${file}.gen-schemas-${process.pid}.tmp`;

/**
 * Writes all files under temporary names before the first takes its place, so a full disk changes
 * none. They take their places in order; `beforeReplacing` runs between the two steps.
 * Where all are new there is nothing to spoil, and they are written in place.
 */
export function writeTogether(
  files: [file: string, content: string | Uint8Array, isNew?: boolean][],
  beforeReplacing?: () => void,
): void {
  const isInPlace = files.every(([, , isNew]) => isNew);
  const pathOf = (file: string): string => (isInPlace ? file : temporaryOf(file));
  try {
    for (const folder of new Set(files.map(([file]) => dirname(file))))
      mkdirSync(folder, { recursive: true });
    for (const it of files) writeAt(pathOf(it[0]), ...it);
    beforeReplacing?.();
    if (!isInPlace) for (const [file] of files) renameSync(temporaryOf(file), file);
  } catch (error) {
    for (const [file] of files) ifPermitted(() => rmSync(pathOf(file)));
    throw error;
  }
}

function writeAt(path: string, file: string, content: string | Uint8Array, isNew = false): void {
  try {
    const mode = isNew ? undefined : statSync(file, { throwIfNoEntry: false })?.mode;
    writeFileSync(path, content, { mode, encoding: "utf8" });
  } catch (error) {
    // Node's message for a full disk names no file.
    (error as Error).message = `${file} could not be written: ${(error as Error).message}`;
    throw error;
  }
}

/** Ties the content to its place, so that one whole cache cannot pass for another. */
const sealOf = (file: string, content: Uint8Array): string => `${digest(file + digest(content))}\n`;

/** A cache that cannot be written only makes the next run slower. */
export function writeSealed(file: string, content: Buffer): void {
  const sealed = Buffer.concat([Buffer.from(sealOf(file, content)), content]);
  ifPermitted(() => writeTogether([[file, sealed]]));
}

/** The first line is a digest of the rest, so a damaged cache is no cache. */
export function readSealed(file: string): Buffer | undefined {
  const sealed = ifPermitted(() => readFileSync(file));
  if (!sealed) return undefined;
  const start = sealed.indexOf("\n") + 1;
  const content = sealed.subarray(start);
  return sealed.toString("latin1", 0, start) === sealOf(file, content) ? content : undefined;
}
