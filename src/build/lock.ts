// Keeps two runs from writing one folder at once. Each leaves a marker with its process id, so the
// marker of a killed run is known for dead at once, where a lock with a timeout would be waited for.
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const MARKER = /^\.gen-schemas-(\d+)-[\w-]+\.lock$/;

/** A process id can be reused, so no marker is waited for longer than this. */
const PATIENCE_MS = 60_000;

export async function whileLocked<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const own = `.gen-schemas-${process.pid}-${randomUUID()}.lock`;
  const remove = (name: string): void => rmSync(`${folder}/${name}`, { force: true });
  const deadline = Date.now() + PATIENCE_MS;
  mkdirSync(folder, { recursive: true });
  try {
    for (;;) {
      writeFileSync(`${folder}/${own}`, "");
      const others = readdirSync(folder).filter((it) => it !== own && MARKER.test(it));
      const live = others.filter(
        (it) => Date.now() < deadline && isRunning(Number(MARKER.exec(it)![1])),
      );
      for (const it of others) if (!live.includes(it)) remove(it);
      if (!live.length) return await work();
      // Of two that came together, one steps back.
      if (live.some((it) => it < own)) remove(own);
      await sleep(10);
    }
  } finally {
    remove(own);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
