// While the types of a large project are being read, a second thread emits those that are done or, where
// Prettier has work to do, formats them. It goes from the first type, and the build later goes from the last.
// The build never waits for it, and does itself whatever the thread has not delivered, so every error is the build's own.
import { availableParallelism } from "node:os";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { NO_CACHE, partOf, type Emitting, type Part, type PartCache } from "../compile/files.js";
import { PACKAGE_ROOT } from "../io/package.js";
import type { Declared } from "../model/shape.js";
import { BATCH } from "./format-texts.js";
import type { Answer, Assignment, Request } from "./thread.js";

/** With fewer types, the build is over before a thread has started. */
const LEAST_TYPES = 50;

export function isWorthAThread(types: number): boolean {
  return types >= LEAST_TYPES && availableParallelism() > 1;
}

export class HeadStart {
  readonly #emitting: Emitting;
  readonly #formats: boolean;
  readonly #worker: Worker;
  readonly #channel = new MessageChannel();
  readonly #offered: Declared[] = [];
  readonly #parts = new Map<Declared, Part | undefined>();
  readonly #formatted = new Map<string, string>();
  #batch: Request[] = [];

  constructor(emitting: Emitting, formats: boolean) {
    this.#emitting = emitting;
    this.#formats = formats;
    const port = this.#channel.port2;
    this.#worker = new Worker(`${PACKAGE_ROOT}/dist/thread.cjs`, {
      workerData: { ...emitting, formats, port } satisfies Assignment,
      transferList: [port],
      execArgv: [],
      // Whatever a Prettier config prints, the build prints too.
      stdout: true,
      stderr: true,
    });
    this.#worker.on("error", () => {});
  }

  offer(output: Declared): void {
    const request: Request | undefined = this.#formats
      ? this.#emit(output)?.files[0]
      : [this.#offered.push(output) - 1, output];
    if (request && this.#batch.push(request) === BATCH) this.#send();
  }

  /** Emits what the thread has not got to. */
  parts(outputs: Declared[], { destination }: Emitting): PartCache {
    this.#send();
    // Of several projects, another than the first may have decided the folder.
    if (JSON.stringify(destination) !== JSON.stringify(this.#emitting.destination)) return NO_CACHE;
    this.#receive();
    for (const output of outputs.toReversed()) {
      if (this.#parts.has(output)) continue;
      this.#emit(output);
      this.#receive();
    }
    return (output, emit) => this.#parts.get(output) ?? emit();
  }

  formatted(key: string): string | undefined {
    this.#receive();
    return this.#formatted.get(key);
  }

  stop(): void {
    this.#channel.port1.close();
    void this.#worker.terminate();
  }

  #emit(output: Declared): Part | undefined {
    const part = partOf(output, this.#emitting);
    this.#parts.set(output, part);
    return part;
  }

  #send(): void {
    try {
      this.#channel.port1.postMessage(this.#batch);
    } catch (error) {
      // A type can be too deep to copy.
      if (!(error instanceof RangeError)) throw error;
    }
    this.#batch = [];
  }

  #receive(): void {
    for (let next; (next = receiveMessageOnPort(this.#channel.port1));)
      for (const [key, result] of next.message as Answer[]) {
        if (typeof result === "string") this.#formatted.set(key as string, result);
        else this.#parts.set(this.#offered[key as number]!, result);
      }
  }
}
