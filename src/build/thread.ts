// The second thread of a large build. It answers each request in turn, and stops at the first that throws.
import { workerData, type MessagePort } from "node:worker_threads";
import { partOf, type Emitting, type Part } from "../compile/files.js";
import type { OutputFile } from "../emit/modules/paths.js";
import { Disk } from "../io/disk.js";
import type { Declared } from "../model/shape.js";
import { formatterOf } from "./format.js";

export interface Assignment extends Emitting {
  /** Whether it is sent modules to format, and not types to emit. */
  formats: boolean;
  port: MessagePort;
}

/** A type to emit, under a number; or a module to format. */
export type Request = [id: number, output: Declared] | OutputFile;

/** A type's part, under its number; or a formatted module, under its key. */
export type Answer = [id: number, part: Part | undefined] | [key: string, text: string];

const assignment: Assignment = workerData;
const { port } = assignment;

async function formatAll(): Promise<void> {
  const formatter = (await formatterOf(assignment.destination, new Disk()))!;
  // Loads the parser while the first types are still being read.
  let queue: Promise<unknown> = formatter.format([["index.ts", "export {};"]]);
  port.on("message", (files: OutputFile[]) => {
    queue = queue.then(async () => {
      const results = await formatter.format(files);
      port.postMessage(files.map(([, text], i): Answer => [formatter.keyOf(text), results[i]!]));
    });
  });
}

if (assignment.formats) void formatAll();
else
  port.on("message", (outputs: [number, Declared][]) =>
    port.postMessage(outputs.map(([id, it]): Answer => [id, partOf(it, assignment)])),
  );
