// JSON Schema to model, so that a run-time schema gets the forms and parsers of a compiled type.
// Where the model has no word for a rule, it is wider than the schema, and Ajv enforces the rule.
import type { Fields } from "../../templates/runtime/core/objects.js";
import { createOverlapFinder } from "../model/overlap.js";
import {
  isNever,
  joinText,
  unionOf,
  type Container,
  type Member,
  type Shape,
} from "../model/shape.js";
import { arrayContents, objectContents, sourceAt } from "./containers.js";
import { comparesWholeValues, couldTipOneOf, dropRecursiveDefaults } from "./defaults.js";
import { withoutEmpty } from "./inhabited.js";
import { describe, isStructural, literalsOf, notesOf } from "./keywords.js";
import {
  blended,
  commonTo,
  createFlattener,
  holds,
  idOf,
  type Alternative,
  type Part,
  type Source,
} from "./parts.js";
import { refusal } from "./document/pointers.js";
import { anyMember, literalMembers, scalarMembers, typesOf } from "./scalars.js";

/** Past this many objects and arrays, the deeper ones are any JSON. */
const MAX_CONTAINERS = 5000;

const KINDS = ["object", "array"] as const;

type Kind = (typeof KINDS)[number];

/** The alternatives that share one container. */
interface Group {
  kind: Kind;
  alternatives: Alternative[];
}

/** For a union whose members would decode one value differently: first this is tried, then that. */
type Remedy = "no-defaults" | "blend";

export function translate(root: Fields, fits: Source["fits"]): Shape {
  const source = { ...createFlattener(root), fits };
  const remedies = new Map<string, Remedy>();
  for (;;) {
    const { shape, unions } = attempt(root, source, remedies);
    if (isNever(shape)) throw refusal("#", "no value fits it");
    const overlapOf = createOverlapFinder();
    const clashing = unions.filter(
      ([id, members]) => remedies.get(id) !== "blend" && overlapOf(members).clash,
    );
    if (!clashing.length) return shape;
    for (const id of new Set(clashing.map(([it]) => it)))
      remedies.set(id, remedies.has(id) ? "blend" : "no-defaults");
  }
}

function attempt(
  root: Fields,
  source: Source,
  remedies: Map<string, Remedy>,
): { shape: Shape; unions: [id: string, members: Member[]][] } {
  const containers = new Map<string, Container>();
  const pending: (() => void)[] = [];
  const filled = new Set<Container>();
  const unions: [string, Member[]][] = [];

  function shapeOf(given: Alternative[], outerFills: boolean): Shape {
    const id = given.length > 1 ? given.map(idOf).join("|") : "";
    const alternatives = remedies.get(id) === "blend" ? blended(given) : given;
    const common = commonTo(alternatives);
    const ownOf = (parts: Part[]): Part[] =>
      parts.filter((it) => !common.some(({ schema }) => schema === it.schema));
    const groups = new Map<string, Group>();
    const found = alternatives.flatMap((it) => membersFor(it, groups, ownOf));

    const isFull = groups.size > 0 && containers.size >= MAX_CONTAINERS;
    const any = found.find((it) => it.kind === "any");
    if (isFull || any) {
      const only = any && found.length === 1 ? any : anyMember(common);
      const rules = alternatives.length > 1 ? notesOf(common, ["anyOf", "oneOf"]) : undefined;
      return unionOf([only], { description: joinText(describe(common), rules) });
    }
    const rivals = (kind: Kind): Alternative[][] =>
      [...groups.values()].filter((it) => it.kind === kind).map((it) => it.alternatives);
    const fills =
      outerFills && !remedies.has(id) && !KINDS.some((it) => couldTipOneOf(rivals(it), source));
    const scalars = new Map<string, Member>();
    const members = found.flatMap((it): Member[] => {
      if (!("alternatives" in it)) {
        const key = JSON.stringify(it);
        return scalars.size < scalars.set(key, it).size ? [it] : [];
      }
      const own = ownOf(commonTo(it.alternatives)).filter((part) => !isStructural(part));
      return [{ kind: "ref", to: containerFor(it, fills), description: describe(own) }];
    });
    if (groups.size > 1) unions.push([id, members.filter((it) => it.kind === "ref")]);
    const description = describe(groups.size ? common.filter((it) => !isStructural(it)) : common);
    const isNull = (it: Member): number => Number(it.kind === "null");
    return unionOf(
      members.toSorted((a, b) => isNull(a) - isNull(b)),
      { description },
    );
  }

  /** An object or array joins its group, and only the first of each group is listed. */
  function membersFor(
    alternative: Alternative,
    groups: Map<string, Group>,
    ownOf: (parts: Part[]) => Part[],
  ): (Member | Group)[] {
    const parts = alternative.filter(holds);
    const described = (it: Member): Member =>
      it.kind === "null"
        ? it
        : { ...it, description: joinText(describe(ownOf(parts)), it.description) };
    const literals = literalsOf(parts);
    if (literals) return literalMembers(literals, parts, source).map(described);
    const types = typesOf(parts);
    if (!types) return [described(anyMember(parts))];
    return types.flatMap((kind): (Member | Group)[] => {
      if (kind !== "object" && kind !== "array") return scalarMembers(kind, parts).map(described);
      const key = kind + idOf(parts.filter((it) => !it.role));
      if (groups.get(key)?.alternatives.push(alternative)) return [];
      return [groups.set(key, { kind, alternatives: [alternative] }).get(key)!];
    });
  }

  function containerFor({ kind, alternatives }: Group, outerFills: boolean): Container {
    const group = alternatives.map((it) => it.filter(isStructural).map(settled));
    const fillsDefaults = outerFills && !comparesWholeValues(group.flat());
    const key = [kind, fillsDefaults, ...new Set(group.map(idOf))].join("|");
    if (containers.has(key)) return containers.get(key)!;
    const parts = commonTo(group);
    const pointer = parts.at(-1)?.pointer ?? "#";
    const name = /^#\/(?:\$defs|definitions|components\/schemas)\/([^/]+)$/.exec(pointer)?.[1];
    const at = sourceAt(pointer);
    const container = { kind, name, at } as Container;
    containers.set(key, container);
    pending.push(() => {
      const contents = (kind === "array" ? arrayContents : objectContents)(group, {
        source,
        pointer,
        fillsDefaults,
        shapeOf: (it) => shapeOf(it, fillsDefaults),
      });
      if (!contents) return;
      const { unstated, ...rest } = contents;
      const description = joinText(describe(parts), notesOf(parts, unstated));
      filled.add(Object.assign(container, rest, { description }));
    });
    return container;
  }

  const unpruned = shapeOf(source.flatten(root, "#"), true);
  for (const fill of pending) fill();
  const shape = withoutEmpty(unpruned, [...filled]);
  dropRecursiveDefaults(shape);
  const isFilled = (it: Member): boolean => it.kind === "ref" && filled.has(it.to);
  return { shape, unions: unions.map(([id, members]) => [id, members.filter(isFilled)]) };
}

/** Within its container a blended part simply holds, so the container can be shared. */
const settled = (part: Part): Part =>
  part.role === "blended" ? { ...part, role: undefined } : part;
