// Numbers that meet a schema's bounds and steps together, and are near zero where they may be.
import * as fc from "fast-check";
import { multipleOf } from "../../templates/runtime/index.js";
import type { Chance } from "./chance.js";
import { everyValueOf, type Schema } from "./schema.js";

const TRIES = 200;

/** How far to look for a multiple of one step that is a multiple of another. */
const MOST_MULTIPLES = 1_000_000;

/** `undefined` where none is found. With `isVaried`, a small and round one has not served. */
export function numberFor(schema: Schema, isVaried: boolean, chance: Chance): number | undefined {
  const { minimum = -Infinity, exclusiveMinimum = -Infinity } = schema;
  const { maximum = Infinity, exclusiveMaximum = Infinity } = schema;
  const isInteger = schema.type === "integer";
  const limit = isInteger ? Number.MAX_SAFE_INTEGER : Number.MAX_VALUE;
  const min = Math.max(minimum, exclusiveMinimum, -limit);
  const max = Math.min(maximum, exclusiveMaximum, limit);
  const steps = [...everyValueOf(schema, "multipleOf"), ...(isInteger ? [1] : [])];
  const fits = (it: number): boolean =>
    it >= min &&
    it <= max &&
    it > exclusiveMinimum &&
    it < exclusiveMaximum &&
    steps.every((step) => multipleOf(it, step));

  const common = steps.length ? steps.reduce(commonMultiple) : undefined;
  for (let i = 0; i < TRIES; i++) {
    const parts = common ? 1 : chance.pick(isVaried ? [1, 100, 10_000] : [1, 100]);
    const step = common ?? 1 / parts;
    const [first, last] = [Math.floor(min / step), Math.ceil(max / step)];
    const count = Math.min(parts * 10 ** (isVaried ? chance.between(1, 6) : 2), 2 ** 30);
    const isNegative = isVaried && chance.coin();
    const from = Math.max(first, Math.min(isNegative ? -count : 0, last - count));
    const exact = (from + chance.between(0, Math.min(last - from, count) || 0)) * step;
    // Binary fractions make 3 * 0.1 more than 0.3.
    const found = [Number.isInteger(step) ? exact : Number(exact.toPrecision(15)), exact].find(
      fits,
    );
    // Far from zero, a step is too small to move a number.
    if (found !== undefined && (common || found + step !== found)) return found + 0;
  }
  return min > max ? undefined : [chance.draw(fc.double({ min, max, noNaN: true })) + 0].find(fits);
}

function commonMultiple(a: number, b: number): number {
  const [small, large] = a < b ? [a, b] : [b, a];
  for (let times = 1; times <= MOST_MULTIPLES; times++)
    if (multipleOf(large * times, small)) return large * times;
  return a * b;
}
