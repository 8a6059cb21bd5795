// Makes a type fit a provider's limits, encoding as little as it can. Each try is measured as the provider would.
import { emitSchema, type EmittedSchema } from "../emit/schema/schema.js";
import { distances, graphOf, refsOf, slotsOf, type Graph, type Slot } from "../model/graph.js";
import { membersOf, NEVER, type Container, type Shape } from "../model/shape.js";
import type { Encoding } from "../targets/encodings.js";
import { measure, type Usage, type WireSchema } from "../targets/limits.js";
import { lower, type Lowered, type Plan, type Subject } from "../targets/lower.js";
import type { Rules } from "../targets/rules.js";
import { isTooLarge } from "../targets/size.js";
import { refusedCycles, unfold } from "../targets/unfold.js";
import { plural } from "../text.js";

export interface Fitted {
  form: Lowered;
  strict: EmittedSchema;
  usages: Usage[];
}

/** What the other tools of a request have used of its budgets. */
export interface Spent {
  optionalProperties: number;
  unions: number;
}

interface Place {
  shape: Shape;
  distance: number;
}

/** One way to bring some counts down: the places that it can change, in the order in which it does. */
interface Remedy {
  limits: Usage["name"][];
  how: "asText" | "described";
  candidates(places: Place[]): Shape[][];
}

const deepestFirst = (places: Place[], size: (shape: Shape) => number): Shape[][] =>
  places
    .map((it) => ({ ...it, size: size(it.shape) }))
    .filter((it) => it.size > 1)
    .toSorted((a, b) => b.distance - a.distance || b.size - a.size)
    .map((it) => [it.shape]);

const containers = (places: Place[]): Shape[][] =>
  deepestFirst(places, (shape) =>
    refsOf(shape).reduce(
      (sum, { to }) => sum + (to.kind === "array" ? 0 : slotsOf(to).length + 1),
      0,
    ),
  );

const unions = (places: Place[]): Shape[][] =>
  deepestFirst(places, (shape) => membersOf(shape).filter((it) => it.kind !== "null").length);

/** Equal enums are one definition, so they go together; the largest first. */
function enums(places: Place[], leastSize: number): Shape[][] {
  const byValues = new Map<string, Shape[]>();
  for (const { shape } of places) {
    const values = JSON.stringify(
      membersOf(shape).flatMap((it) => (it.kind === "enum" ? it.values : [])),
    );
    if (values.length > leastSize && !byValues.get(values)?.push(shape))
      byValues.set(values, [shape]);
  }
  return [...byValues].toSorted(([a], [b]) => b.length - a.length).map(([, shapes]) => shapes);
}

const REMEDIES: Remedy[] = [
  { limits: ["properties"], how: "asText", candidates: containers },
  {
    limits: ["enumValues", "largeEnumCharacters"],
    how: "described",
    candidates: (it) => enums(it, 2),
  },
  { limits: ["characters"], how: "described", candidates: (it) => enums(it, 2000) },
  { limits: ["unions"], how: "asText", candidates: unions },
  {
    limits: ["properties", "characters", "unions", "enumValues", "grammarBytes"],
    how: "asText",
    candidates: containers,
  },
];

const excess = ({ usages }: Fitted, name: Usage["name"]): number => {
  const usage = usages.find((it) => it.name === name);
  return usage ? Math.max(0, usage.count - usage.limit) : 0;
};

/** The result is past a limit only where that is too low for anything to fit. */
export function fit(
  subject: Subject,
  graph: Graph,
  rules: Rules,
  spent: Spent,
  plain: WireSchema,
): Fitted {
  const base: Plan = { optionalsSpent: spent.optionalProperties };

  function attempt(what: Subject, inside: Graph, plan: Plan): Fitted {
    const form = lower(what, inside, rules, plan);
    const strict = emitSchema(form, "strict", subject.name, plan.unionsToSave !== undefined);
    return { form, strict, usages: measure(strict, rules, subject.at) };
  }

  /** Lists only where the budget of unions, less what other tools took, calls for them. */
  function withFewestLists(what: Subject, inside: Graph, plan: Plan): Fitted {
    const overspent = ({ usages }: Fitted): number => {
      const usage = usages.find((it) => it.name === "unions");
      return usage?.count ? usage.count + spent.unions - usage.limit : 0;
    };
    const saving = (unionsToSave: number): Fitted =>
      attempt(what, inside, { ...plan, unionsToSave });
    let fitted = attempt(what, inside, plan);
    if (overspent(fitted) > 0) fitted = saving(0);
    if (overspent(fitted) > 0) fitted = saving(overspent(fitted));
    return overspent(fitted) > 0 ? saving(Infinity) : fitted;
  }

  function within(depth: number): Fitted {
    const unfolded = unfold(subject.shape, graph, rules, depth);
    const what = { ...subject, shape: unfolded.shape };
    let plan = {
      ...base,
      originals: unfolded.originals,
      asText: unfolded.asText,
      described: new Set<Shape>(),
    };
    const top = (it: Plan): Shape => (it.asText!.has(what.shape) ? NEVER : what.shape);
    const isOpen =
      (it: Plan) =>
      (slot: Slot): boolean =>
        !it.asText!.has(slot.shape);
    const inside = (it: Plan): Graph => graphOf(top(it), what.name, isOpen(it));
    const tried = (it: Plan): Fitted =>
      attempt(
        what,
        inside(it),
        rules.limits.unions === undefined ? it : { ...it, unionsToSave: Infinity },
      );

    let current = tried(plan);
    for (const { limits, how, candidates } of REMEDIES) {
      const isOver = (it: Fitted): boolean => limits.some((name) => excess(it, name));
      if (!isOver(current)) continue;
      const found = candidates(
        placesOf(what.shape, distances(top(plan), isOpen(plan))).filter(
          (it) => !plan.asText.has(it.shape),
        ),
      );
      const taking = (count: number): typeof plan => ({
        ...plan,
        [how]: new Set([...plan[how], ...found.slice(0, count).flat()]),
      });
      if (!found.length) continue;
      let fitting: Fitted | undefined;
      const isEnough = (count: number): boolean => {
        // What lies between two tries that are both too large is not worth a search.
        if (fitting && [current, fitting].every((it) => isTooLarge(it.strict, rules))) return false;
        const fitted = tried(taking(count));
        if (!isOver(fitted)) fitting = fitted;
        return fitting === fitted;
      };
      plan = taking(leastThat(isEnough, found.length));
      current = fitting ?? tried(plan);
    }
    return rules.limits.unions === undefined ? current : withFewestLists(what, inside(plan), plan);
  }

  const { depth = Infinity } = rules.limits;
  // Text is shorter than a schema, so a type that is too large as one text needs no search.
  const smallest = isTooLarge(plain, rules) ? within(1) : undefined;
  if (smallest && isTooLarge(smallest.strict, rules)) return smallest;

  const asItIs = refusedCycles(graph, rules).size
    ? undefined
    : withFewestLists(subject, graph, base);
  let fitted = asItIs?.usages.every((it) => it.count <= it.limit)
    ? asItIs
    : within(asItIs && !excess(asItIs, "depth") ? Infinity : depth);
  // Other encodings may have added a level.
  for (let room = depth; room > 0 && excess(fitted, "depth"); room--) fitted = within(room);
  return isTooLarge(fitted.strict, rules) ? within(Math.min(depth, 2)) : fitted;
}

/** Every place that could travel as text. A record's keys cannot, nor a map's entries apart from their map. */
function placesOf(root: Shape, distance: Map<Container, number>): Place[] {
  const inner = [...distance].flatMap(([container, outer]) =>
    container.kind === "array" && container.into === "map"
      ? []
      : slotsOf(container)
          .filter(({ shape }) => container.kind !== "object" || shape !== container.index?.key)
          .map(({ shape }) => ({ shape, distance: outer + 1 })),
  );
  return [{ shape: root, distance: 0 }, ...inner];
}

/** Each try lowers the whole type, so a search among thousands of places stops when it is this close. */
const TOLERANCE = 1 / 16;

/** The least count from 1 to `most` that is enough, within the tolerance; or `most` if none is. */
function leastThat(isEnough: (count: number) => boolean, most: number): number {
  let [low, high] = [1, most];
  while (high - low >= Math.max(1, high * TOLERANCE)) {
    const middle = (low + high) >> 1;
    if (isEnough(middle)) high = middle;
    else low = middle + 1;
  }
  return high;
}

const STEPS: [Encoding["kind"], string][] = [
  ["list", "as a list"],
  ["typed-text", "as JSON text"],
  ["described-enum", "only described"],
];

/** One line if any form of a type had to be fitted. */
export function fitNotes(name: string, forms: { form: Lowered }[]): string[] {
  const changes = forms.flatMap(({ form: { rules, encodings } }) => {
    const counts = STEPS.flatMap(([kind, how]) => {
      const count = encodings.filter((it) => it.kind === kind).length;
      return count ? `${plural(count, "place")} ${how}` : [];
    });
    return counts.length ? `${rules.target} (${counts.join(", ")})` : [];
  });
  return changes.length
    ? [`${name} is encoded further to fit ${changes.join(" and ")}; explain says where.`]
    : [];
}
