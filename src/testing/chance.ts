import * as fc from "fast-check";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** A seeded source of draws, for a walk that decides what to draw next from what it drew before. */
export class Chance {
  readonly #random: fc.Random;

  constructor(seed: number) {
    const generator = xoroshiro128plus(seed);
    // Neighbouring seeds start with nearly the same draws.
    generator.jump();
    this.#random = new fc.Random(generator);
  }

  draw<T>(arbitrary: fc.Arbitrary<T>): T {
    return arbitrary.generate(this.#random, undefined).value;
  }

  /** Both ends are included. */
  between(min: number, max: number): number {
    return this.#random.nextInt(min, max);
  }

  coin(): boolean {
    return this.#random.nextBoolean();
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)]!;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const ranked = items.map((item) => ({ item, rank: this.between(0, 2 ** 30) }));
    return ranked.sort((a, b) => a.rank - b.rank).map((it) => it.item);
  }
}
