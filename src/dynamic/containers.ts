// Fills in an object or an array from the alternatives that it stands for: one, or several that are blended.
import { limitOf, type Constraints } from "../model/constraints.js";
import type { Source as Location } from "../diagnostics/problem.js";
import { unionOf, type Container, type Field, type Member, type Shape } from "../model/shape.js";
import { planArray } from "./arrays.js";
import { valuesOf } from "./keywords.js";
import { planObject, type ObjectPlan } from "./objects.js";
import { commonTo, someOf, type Alternative, type Source } from "./parts.js";
import { below } from "./document/pointers.js";

export const sourceAt = (pointer: string): Location => ({ file: pointer, text: "", offset: 0 });

export interface Filling {
  source: Source;
  pointer: string;
  fillsDefaults: boolean;
  shapeOf(alternatives: Alternative[]): Shape;
}

/** `undefined` where no value fits. */
export type Contents = (Partial<Container> & { unstated: string[] }) | undefined;

/** The constraints that every plan has. */
function shared(plans: { constraints: Constraints }[]): Constraints {
  return plans[0]!.constraints.filter(({ keyword, value }) =>
    plans.every((it) => limitOf(it.constraints, keyword) === value),
  );
}

export function objectContents(group: Alternative[], filling: Filling): Contents {
  const plans = group.flatMap((it) => planObject(it, filling.source) ?? []);
  if (!plans.length) return undefined;
  const keys = new Set(plans.flatMap((it) => [...it.keys]));
  const fields = [...keys].map((key) => fieldOf(key, plans, filling));
  const open = plans.filter((it) => it.others.length);
  const counts = ["minProperties", "maxProperties"];
  if (!open.length) return { fields, constraints: [], unstated: counts };

  const rules = open.flatMap((it) => it.otherKeys);
  const strings = (rules.every((it) => it.length) ? rules : [[]]).map((constraints): Member => ({
    kind: "string",
    constraints,
  }));
  const index = {
    key: unionOf(strings),
    value: filling.shapeOf(someOf(open.map((it) => it.others))),
  };
  // Beside fields, the model would count the other keys alone.
  return fields.length
    ? { fields, index, constraints: [], unstated: counts }
    : { fields, index, constraints: shared(plans), unstated: [] };
}

function fieldOf(key: string, plans: ObjectPlan[], filling: Filling): Field {
  const alternatives = someOf(
    plans.filter((it) => it.keys.has(key) || it.others.length).map((it) => it.valueAt(key)),
  );
  const common = commonTo(alternatives);
  const at = sourceAt(below(filling.pointer, "properties", key));
  const optional = !plans.every((it) => it.required.has(key));
  const field = { key, shape: filling.shapeOf(alternatives), optional, at };
  const [json] = valuesOf(common, "default");
  const takesDefault =
    json !== undefined &&
    filling.fillsDefaults &&
    plans.every((it) => it.keys.has(key) && !it.required.has(key) && !it.isWatched(key)) &&
    common.every((it) => filling.source.fits(it.pointer, json));
  return takesDefault ? { ...field, default: { json, at, foreign: true } } : field;
}

export function arrayContents(group: Alternative[], filling: Filling): Contents {
  const { source, pointer, shapeOf } = filling;
  const plans = group.flatMap((it) => planArray(it, source) ?? []);
  const [plan, second] = plans;
  if (!plan) return undefined;
  if (second || !plan.elements.length) {
    const items = shapeOf(someOf(plans.flatMap((it) => [...it.elements, it.rest])));
    return { items, constraints: shared(plans), unstated: [] };
  }
  const least = limitOf(plan.constraints, "minItems") ?? 0;
  const fields = plan.elements.map((it, i): Field => ({
    key: `_${i}`,
    shape: shapeOf(it),
    optional: i >= least,
    at: sourceAt(pointer),
  }));
  if (!plan.rest.length && least > fields.length) return undefined;
  return {
    kind: "tuple",
    fields,
    ...(plan.rest.length && { rest: { key: "rest", shape: shapeOf(plan.rest) } }),
    constraints: [],
    unstated: ["uniqueItems", ...(plan.rest.length ? ["minItems", "maxItems"] : [])],
  };
}
