// The light half of a build: if the cache still tells the truth, the compiler is never loaded.
import { invocationOf, type Invocation, type Options } from "../config/invocation.js";
import { Disk } from "../io/disk.js";
import { Stop } from "../diagnostics/errors.js";
import { readCache, type Cached } from "./cache.js";
import { changesSince } from "./record.js";
import { GenerateError } from "../diagnostics/report.js";

export interface GenerateResult {
  /** The output folder. */
  out: string;
  /** The names of the output types and of the tools. */
  types: string[];
  tools: string[];
  /** One line for each type that had to be encoded further to fit a provider's limits. */
  notes: string[];
  /** Paths within the output folder. */
  written: string[];
  removed: string[];
}

/** Does what the command does. Rejects with a `GenerateError` where that exits with 1, and a `UsageError` for 2. */
export async function generate(options: Options = {}): Promise<GenerateResult> {
  return run(invocationOf(options));
}

export async function run(invocation: Invocation): Promise<GenerateResult> {
  const cached = readCache(invocation);
  if (cached && (await isCurrent(cached, invocation))) {
    return {
      out: cached.record.output!.folder,
      types: cached.types,
      tools: cached.tools,
      notes: cached.notes,
      written: [],
      removed: [],
    };
  }
  const { Builder } = await import("./builder.js");
  return new Builder(invocation, cached).build().catch((error) => {
    throw error instanceof Stop ? new GenerateError(error.problems, invocation.cwd) : error;
  });
}

async function isCurrent({ record, formatted }: Cached, { root }: Invocation): Promise<boolean> {
  if (!changesSince(record).next().done) return false;
  if (!formatted?.computed) return true;
  const { computedOptions } = await import("./format.js");
  return (
    formatted.computed ===
    (await computedOptions(root, record.output!.folder, new Disk()).catch(() => undefined))
  );
}
