// Watch mode keeps the files of each type, and emits only those of a type that has changed.
import type { Emitting, Part, PartCache } from "../compile/files.js";
import { digest } from "../io/disk.js";
import { fingerprintOf } from "../model/fingerprint.js";
import type { Declared } from "../model/shape.js";

export class Emitted {
  #parts = new Map<string, Part>();
  #context = "";
  /** A type that was not read anew is the same object. */
  readonly #keys = new WeakMap<Declared, string>();

  /** For one build. What that does not ask for is forgotten. */
  cache({ settings, destination }: Emitting, behind: PartCache): PartCache {
    const context = JSON.stringify([destination, settings]);
    const earlier = context === this.#context ? this.#parts : undefined;
    this.#context = context;
    this.#parts = new Map();
    return (output, emit) => {
      const key = this.#keys.get(output) ?? digest(output.at.file + fingerprintOf(output));
      this.#keys.set(output, key);
      const part = earlier?.get(key) ?? behind(output, emit);
      if (part) this.#parts.set(key, part);
      return part;
    };
  }
}
