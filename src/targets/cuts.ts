// Which fields to leave out of a type that is too large. Where all parts lead to each other, as FHIR's
// resources do, no field is heavier than the rest, and the ones to cut are those with the widest unions.
import type { Source } from "../diagnostics/problem.js";
import { refsIn, refsOf, slotsOf } from "../model/graph.js";
import { canBeIgnored, type Container, type Shape } from "../model/shape.js";

const MAX_CUTS = 5;
const LEAST_WIDTH = 4;

/** About what a field takes in a schema, besides its description. */
const FIELD_BYTES = 50;

const widthOf = (shape: Shape): number =>
  refsOf(shape).reduce((sum, { to }) => sum + (to.kind === "array" ? refsIn(to).length : 1), 0);

/** A few optional fields in packages without which `share` of the type remains; or none. */
export function fieldsToCut(root: Shape, share: number): Source[] {
  function walk(isCut: (key: string) => boolean): { weight: number; cuts: Map<string, Source> } {
    const reached = new Set<Container>(refsOf(root).map((it) => it.to));
    const cuts = new Map<string, Source>();
    let weight = 0;
    for (const container of reached)
      for (const { shape, field, at } of slotsOf(container)) {
        if (at.key && canBeIgnored(field)) {
          widths.set(at.key, Math.max(widths.get(at.key) ?? 0, widthOf(shape)));
          if (isCut(at.key)) {
            cuts.set(at.key, at);
            continue;
          }
        }
        weight += FIELD_BYTES + (shape.description?.length ?? 0);
        for (const { to } of refsOf(shape)) reached.add(to);
      }
    return { weight, cuts };
  }

  const widths = new Map<string, number>();
  const goal = walk(() => false).weight * share;
  const widest = [...widths.values()].reduce((most, it) => Math.max(most, it), 0);
  for (let least = widest / 2; least >= LEAST_WIDTH; least /= 2) {
    const { weight, cuts } = walk((key) => widths.get(key)! >= least);
    if (weight <= goal) return cuts.size > MAX_CUTS ? [] : [...cuts.values()];
  }
  return [];
}
