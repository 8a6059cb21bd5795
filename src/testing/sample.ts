// Draws JSON for the plain form's schema, and mends it until the type's own parser takes it.
import {
  formatPath,
  StructuredError,
  type Issue,
  type Json,
  type OutputType,
  type Result,
} from "../../templates/runtime/index.js";
import { Chance } from "./chance.js";
import { Draft, jsonOf } from "./draft.js";
import { Document, MAX_SIZE } from "./schema.js";

export interface SampleOptions {
  /** A 32-bit integer. The same seed gives the same value. Default: 0. */
  seed?: number;
  /** JSON values to try at any place where the parser refuses a random one. */
  examples?: readonly Json[];
}

/** What `sample` needs of an output type, whichever forms and choices it has. */
export interface Sampled<T> {
  readonly name: string;
  for(target: "plain"): Pick<OutputType<T>, "schema" | "safeFromValue" | "toValue">;
}

const MAX_ROUNDS = 2000;

// These limit the work where rounds are slow: each parses all of the value, and may draw all of it.
const MAX_CHARACTERS_PARSED = 20_000_000;
const MAX_DRAWS = 300_000;

/** Only its type knows how a value with a codec is encoded, and a client is not told the type. */
export const typesOfSamples = new WeakMap<object, Sampled<any>>();

/** A valid, decoded value of an output type. */
export function sample<T>(type: Sampled<T>, options: SampleOptions = {}): T {
  const { seed = 0, examples = [] } = options;
  if (typeof type?.for !== "function")
    throw new StructuredError("config", "sample takes an output type, generated or dynamic.");
  if (seed !== (seed | 0) && seed !== seed >>> 0)
    throw new StructuredError("config", `A seed is a 32-bit integer, which ${seed} is not.`);
  const plain = type.for("plain");
  const document = new Document(plain.schema());
  if (document.sizeOf(document.root) > MAX_SIZE)
    throw new StructuredError(
      "limit",
      `The smallest value of ${type.name} has more than ${MAX_SIZE} parts and characters, which is too many for a sample.`,
    );

  const draft = new Draft(document, new Chance(seed), examples);
  const tally = new Map<string, { issue: Issue; count: number }>();
  for (let round = 0, parsed = 0; round < MAX_ROUNDS; round++) {
    const json = jsonOf(draft.root);
    const result = readBothWays(plain, json);
    if (result.ok) {
      if (Object(result.value) === result.value) typesOfSamples.set(result.value as object, type);
      return result.value;
    }
    const { error } = result;
    if (!error.issues.length) throw error;
    for (const issue of error.issues) {
      const place = formatPath(issue.path);
      if (!tally.has(place)) tally.set(place, { issue, count: 0 });
      tally.get(place)!.count++;
    }
    parsed += JSON.stringify(json).length;
    if (parsed > MAX_CHARACTERS_PARSED || draft.draws > MAX_DRAWS) break;
    draft.redrawRefused(error.issues.map((it) => it.path));
  }
  const { issue } = [...tally.values()].reduce((a, b) => (b.count > a.count ? b : a));
  throw new StructuredError(
    "config",
    `No sample of ${type.name} was found. Give a JSON value that is valid at the place below, with ` +
      "sample(Type, { examples: [value] }) or with an @example tag there.",
    // What was received is one guess of many.
    [{ ...issue, message: issue.expected ? `expected ${issue.expected}` : issue.message }],
  );
}

/** A codec may decode nonsense without throwing, as `new Date` does, and then fail to encode it. */
function readBothWays<T>(plain: ReturnType<Sampled<T>["for"]>, json: Json): Result<T> {
  const result = plain.safeFromValue(json);
  if (!result.ok) return result;
  try {
    const again = plain.safeFromValue(plain.toValue(result.value));
    return again.ok ? result : again;
  } catch (error) {
    if (error instanceof StructuredError) return { ok: false, error };
    throw error;
  }
}
