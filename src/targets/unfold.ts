// Copies a type level by level, up to where a target's limits on recursion and depth end.
// What lies beyond is marked to travel as JSON text.
import {
  distances,
  graphOf,
  mapShapes,
  refsOf,
  slotsOf,
  type Graph,
  type Slot,
} from "../model/graph.js";
import { membersOf, type Container, type Field, type Member, type Shape } from "../model/shape.js";
import { takesTuple, type Rules } from "./rules.js";

export interface Unfolded {
  /** No two of its places are one object, so a plan can name each. */
  shape: Shape;
  asText: Set<Shape>;
  originals: Map<Shape, Shape>;
}

interface Position {
  /** Levels of objects that may still be opened. */
  room: number;
  /** How often the cycle that it is on has been gone round. */
  rounds: number;
}

/** Each round copies the whole cycle, so a large one gets fewer. */
const roundsFor = (size: number): number => (size <= 20 ? 2 : size <= 100 ? 1 : 0);

/** For each container on a cycle that the target refuses: all that are on it. */
export function refusedCycles(graph: Graph, { recursion }: Rules): Map<Container, Container[]> {
  if (recursion === "anywhere" || !graph.recursive.size) return new Map();
  const everywhere: Shape = {
    kind: "union",
    members: [...graph.recursive].map((to) => ({ kind: "ref", to })),
  };
  const { groups, recursive } =
    recursion === "none" ? graph : graphOf(everywhere, "", (slot) => !slot.field?.optional);
  return new Map(
    groups
      .filter(([it]) => recursive.has(it!))
      .flatMap((group) => group.map((it) => [it, group] as const)),
  );
}

export function unfold(root: Shape, graph: Graph, rules: Rules, depth: number): Unfolded {
  const cycles = refusedCycles(graph, rules);
  const distance = distances(root);
  const heights = heightsOf(graph, rules);
  const asText = new Set<Shape>();
  const originals = new Map<Shape, Shape>();
  const copies = new Map<Container, Map<string, Container>>();
  const pending: [copy: Container, source: Container, position: Position][] = [];

  /** Where a container stands once it is entered; nothing if it may not be. */
  function enter(
    to: Container,
    outer: Position,
    from?: Container,
    field?: Field,
  ): Position | undefined {
    const cycle = cycles.get(to);
    const isOnCycle =
      cycle &&
      from &&
      cycle === cycles.get(from) &&
      (rules.recursion === "none" || !field?.optional);
    const turnsBack = isOnCycle && distance.get(to)! <= distance.get(from)!;
    const rounds = isOnCycle ? outer.rounds + Number(turnsBack) : 0;
    if (cycle && rounds > roundsFor(cycle.length)) return undefined;
    if (heights.get(to)! + Number(!!cycles.size) <= outer.room) return { room: Infinity, rounds };
    // One level is kept for the object around any JSON text inside it.
    const room = outer.room - levelsOf(to, rules);
    return room < 1 ? undefined : { room, rounds };
  }

  function copyOf(source: Container, position: Position): Container {
    const byPosition = copies.get(source) ?? copies.set(source, new Map()).get(source)!;
    const key = `${position.room} ${position.rounds}`;
    if (!byPosition.has(key))
      pending.push([byPosition.set(key, { ...source }).get(key)!, source, position]);
    return byPosition.get(key)!;
  }

  function place(shape: Shape, outer: Position, from?: Container, field?: Field): Shape {
    const positions = new Map(refsOf(shape).map((it) => [it, enter(it.to, outer, from, field)]));
    const isBeyond = [...positions.values()].includes(undefined);
    const members = membersOf(shape).map((it): Member =>
      it.kind === "ref" && !isBeyond ? { ...it, to: copyOf(it.to, positions.get(it)!) } : { ...it },
    );
    const copy = shape.kind === "union" ? { ...shape, members } : members[0]!;
    originals.set(copy, shape);
    if (isBeyond) asText.add(copy);
    return copy;
  }

  const isObject = root.kind === "ref" && root.to.kind === "object" && !root.to.index;
  const shape = place(root, {
    room: depth - Number(!isObject && rules.root === "object"),
    rounds: 0,
  });
  for (const [copy, source, position] of pending)
    Object.assign(
      copy,
      mapShapes(source, (it, field) => place(it, position, source, field)),
    );
  return { shape, asText, originals };
}

/** The levels of objects that a container takes on the wire. A map's entry is counted with its map. */
function levelsOf(container: Container, rules: Rules): number {
  if (container.kind === "array") return Number(container.into === "map");
  if (container.kind === "tuple") return Number(!takesTuple(rules, container));
  if (container.into === "entry") return 0;
  return container.index && container.fields.length && !rules.maps ? 2 : 1;
}

/** The most levels that each container can take, going round no cycle twice. */
function heightsOf({ groups }: Graph, rules: Rules): Map<Container, number> {
  const heights = new Map<Container, number>();
  const below = ({ shape, field }: Slot): number =>
    membersOf(shape).reduce((most, it) => {
      const isWrapped = it.kind === "any" || (it.kind === "null" && !!field?.optional);
      return Math.max(most, it.kind === "ref" ? (heights.get(it.to) ?? 0) : Number(isWrapped));
    }, 0);
  for (const group of groups) {
    const own = group.reduce((sum, it) => sum + levelsOf(it, rules), 0);
    const height = own + group.flatMap(slotsOf).reduce((most, it) => Math.max(most, below(it)), 0);
    for (const container of group) heights.set(container, height);
  }
  return heights;
}
