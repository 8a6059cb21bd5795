// Keeps two runs from writing one folder at once. Each leaves a marker with its process id, so the
// marker of a killed run is known for dead at once, where a lock with a timeout would be waited for.
// An id can be reused, so a run also renews its marker, and one that is not renewed is dead too.
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ifPermitted } from "../io/disk.js";

const MARKER = /^\.gen-schemas-(\d+)-[\w-]+\.lock$/;

const RENEWAL_MS = 500;
const LIFETIME_MS = 5000;

export async function whileLocked<T>(
  folder: string,
  work: () => Promise<T>,
  notify?: (message: string) => void,
): Promise<T> {
  const own = `.gen-schemas-${process.pid}-${randomUUID()}.lock`;
  const renew = (): void => writeFileSync(`${folder}/${own}`, "");
  const remove = (name: string): void => rmSync(`${folder}/${name}`, { force: true });
  // By the file system's clock, which on a network is not ours.
  const renewedAt = (name: string): number =>
    statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const isLive = (name: string): boolean =>
    isRunning(processOf(name)) && Math.abs(renewedAt(own) - renewedAt(name)) < LIFETIME_MS;

  let renewal: NodeJS.Timeout | undefined;
  mkdirSync(folder, { recursive: true });
  try {
    for (let tries = 0; ; tries++) {
      renew();
      const others = readdirSync(folder).filter((it) => it !== own && MARKER.test(it));
      const live = others.filter(isLive);
      for (const it of others) if (!live.includes(it)) remove(it);
      if (!live.length) break;
      if (!tries)
        notify?.(`Waiting for process ${processOf(live[0]!)}, which left ${folder}/${live[0]}.`);
      // Of two that came together, one steps back.
      if (live.some((it) => it < own)) remove(own);
      await sleep(10);
    }
    renewal = setInterval(() => ifPermitted(renew), RENEWAL_MS);
    return await work();
  } finally {
    clearInterval(renewal);
    remove(own);
  }
}

function processOf(marker: string): number {
  return Number(MARKER.exec(marker)![1]);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
