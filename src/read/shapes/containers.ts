// Gives each array, tuple and object type its one container. Containers are filled from a work
// list, so a cycle needs no special case and a deep type needs no deep stack.
import { annotationToPaste, type Problem } from "../../diagnostics/problem.js";
import type { Constraints } from "../../model/constraints.js";
import type { Codec, Container, Ref } from "../../model/shape.js";
import { areAlike, hashOf } from "../trace/alike.js";
import { asInherited, type Doc, type Tag } from "../comments/docs.js";
import { arrayOf, collectionOf, tupleOf } from "./arrays.js";
import type { Match } from "../trace/match.js";
import { declarationsOf, mappedNode, mappedSource } from "../trace/fields.js";
import { objectOf } from "./objects.js";
import type { Origin } from "../trace/origin.js";
import { kindOf, type Kind } from "./kinds.js";
import type { Refusal } from "./scalars.js";
import { perSession, type Session } from "../session.js";
import { checkApplied, constraintsFor } from "./applied-tags.js";
import { describe } from "./members.js";
import { forgetReadings } from "./shapes.js";
import { idOf, isLib, sourceOf, ts, type TS } from "../compiler/ts.js";
import { builtinName } from "../compiler/questions.js";

/** What changes how a type is read, at a place and all the way below it. */
export interface Rules {
  /** The codecs whose wire type this is a part of. They do not apply again. */
  insideCodecs: Codec[];
  dataOnly: boolean;
}

export const USUAL_RULES: Rules = { insideCodecs: [], dataOnly: false };

/** Where a type is used. */
export interface Place {
  path: string;
  /** What a problem points at. */
  node: TS.Node;
  /** The container that it is used in. */
  parent: Job | undefined;
  rules: Rules;
  /** The key of an index signature, which stays a string. */
  isKey?: boolean;
  /** In a field, `undefined` is not a value but the lack of one. */
  absentIsUndefined?: boolean;
}

export interface Job extends Match, Pick<Kind, "items"> {
  place: Place;
  /** Set on a copy with the right kind; the other members follow when the job runs. */
  container: Container;
  constraints: Constraints;
  open: boolean;
  depth: number;
}

type Fill = (session: Session, job: Job) => Partial<Container>;

const MAX_SELF_NESTING = 50;
/** Fields, plus one for each container. Their schema would run to megabytes, and reading them to minutes. */
const MAX_PARTS = 50_000;

const stateOf = perSession(() => ({
  containers: new Map<string, { origin: Origin; container: Container }[]>(),
  jobs: [] as [Job, Fill][],
  /** Of the root that is being read, in all and by the place where they were first met. */
  parts: 0,
  partsAt: new Map<TS.Node, { place: Place; parts: number }>(),
}));

export function containerOf(
  session: Session,
  { type: written, origin }: Match,
  useDocs: Doc[],
  place: Place,
  constrain: (kind: string, base: Constraints) => Constraints,
  applied: Set<object>,
): Ref | Refusal {
  const kind = kindOf(session, written);
  if ("refused" in kind) return kind;
  const { type, items, constrainedAs } = kind;
  const fill = { array: arrayOf, tuple: tupleOf, collection: collectionOf, object: objectOf }[
    kind.is
  ];

  const { declared, inherited } = declarationDocs(session, origin);
  const constraints = constraintsFor(
    session,
    [...declared, ...inherited],
    constrainedAs,
    constrain(constrainedAs, []),
    applied,
  );
  const openTags = (docs: Doc[]): Tag[] =>
    constrainedAs === "object" ? docs.flatMap((doc) => doc.open ?? []) : [];
  const opens = openTags([...useDocs, ...docsOfWhole(session, origin)]);
  const depthLimits = [...new Set([...useDocs, ...declared].flatMap((doc) => doc.depth ?? []))];
  for (const tag of [...opens, ...openTags(declared), ...depthLimits]) applied.add(tag);
  for (const doc of declared)
    checkApplied(session, doc, applied, () => session.checker.typeToString(written));

  const state = stateOf(session, undefined);
  const own = [...(origin.own ?? []), ...(origin.parts.length === 1 ? declared : [])];
  const name = origin.name ?? nameOf(origin);
  const { insideCodecs, dataOnly } = place.rules;
  const tags = `${own.map(idOf)} ${opens.length > 0} ${constraints.length && JSON.stringify(constraints)}`;
  const key = `${idOf(written)} ${name} ${tags} ${insideCodecs.map(idOf)} ${dataOnly} ${hashOf(origin)}`;
  const candidates = state.containers.get(key) ?? state.containers.set(key, []).get(key)!;
  let container = candidates.find((it) => areAlike(it.origin, origin))?.container;
  if (!container) {
    const declaration = builtinName(type.symbol)
      ? undefined
      : type.symbol?.declarations?.find((it) => !isLib(it));
    container = {
      name,
      description: describe(own),
      at: sourceOf(declaration ?? place.node),
    } as Container;
    candidates.push({ origin, container });
    const parts = 1 + (kind.is === "object" ? type.getProperties().length : 0);
    const earlier = state.partsAt.get(place.node);
    if (earlier) earlier.parts += parts;
    else state.partsAt.set(place.node, { place, parts });
    state.parts += parts;
    const depth = (place.parent?.depth ?? 0) + 1;
    state.jobs.push([
      { type, items, origin, place, container, constraints, open: opens.length > 0, depth },
      fill,
    ]);
  }
  return depthLimits.length
    ? { kind: "ref", to: container, depthLimits }
    : { kind: "ref", to: container };
}

/** The comments on the interfaces that a type is, and on those that it extends or maps. */
function declarationDocs(session: Session, origin: Origin): { declared: Doc[]; inherited: Doc[] } {
  const direct = origin.parts.flatMap((part) => (part.args && part.symbol ? [part.symbol] : []));
  const docsOf = (symbol: TS.Symbol): Doc[] => interfaceDocs(session, symbol);
  const others = declarationsOf(session, origin).filter((it) => !direct.includes(it));
  return { declared: direct.flatMap(docsOf), inherited: others.flatMap(docsOf).map(asInherited) };
}

/** The comments on the one interface that a type is or maps; not on its bases, nor on the sides of an `&`. */
function docsOfWhole(session: Session, { parts }: Origin): Doc[] {
  const [part, ...others] = parts;
  if (!part || others.length) return [];
  if (part.args && part.symbol) return interfaceDocs(session, part.symbol);
  const source = mappedNode(part) && mappedSource(session, part);
  return source ? docsOfWhole(session, source) : [];
}

function interfaceDocs(session: Session, symbol: TS.Symbol): Doc[] {
  return symbol.declarations!.flatMap((it) =>
    ts.isInterfaceDeclaration(it) || ts.isClassLike(it) ? session.docsOf(it) : [],
  );
}

function nameOf({ parts }: Origin): string | undefined {
  const { symbol, args } = parts[0]!;
  if (parts.length > 1 || !args || !symbol || builtinName(symbol)) return undefined;
  return ts.getNameOfDeclaration(symbol.declarations![0])?.getText();
}

function tooLarge(session: Session): Problem {
  const heaviest = [...stateOf(session, undefined).partsAt.values()]
    .toSorted((a, b) => b.parts - a.parts)
    .slice(0, 3);
  const at = sourceOf(heaviest[0]!.place.node);
  const listed = heaviest.map(({ place, parts }) => `${place.path.slice(0, 200)} (${parts})`);
  return {
    at,
    path: undefined,
    code: "limit",
    message: `This type has more than ${MAX_PARTS} fields in all, which no model can use. Most come in through ${listed.join(", ")}.`,
    fix: `Take the fields that you need with Pick, or tag optional ones @ignore.${annotationToPaste(at, "@ignore")}`,
  };
}

function endless({ place }: Job): Problem {
  return {
    at: sourceOf(place.node),
    path: place.path.slice(0, 200),
    code: "limit",
    message: "This type expands without end: each level is a new, larger type.",
    fix: "Let the recursion use the same type arguments at every level.",
  };
}

/** Fills every container that has been asked for. False if the type is too large; none of it may then be used. */
export function fillContainers(session: Session): boolean {
  const isFilled = fillAll(session);
  const state = stateOf(session, undefined);
  state.parts = 0;
  state.partsAt.clear();
  return isFilled;
}

function fillAll(session: Session): boolean {
  const state = stateOf(session, undefined);
  for (let next = state.jobs.pop(); next; next = state.jobs.pop()) {
    const [job, fill] = next;
    const ancestor = endlessAncestor(job);
    if (ancestor || state.parts > MAX_PARTS) {
      session.report(ancestor ? endless(ancestor) : tooLarge(session));
      state.jobs.length = 0;
      state.containers.clear();
      forgetReadings(session);
      return false;
    }
    session.path = job.place.path;
    const waiting = state.jobs.length;
    session.skipped = [];
    Object.assign(job.container, fill(session, job));
    if (session.skipped.length) Object.assign(job.container, { skipped: session.skipped });
    // Depth first, to meet an endless type early, and in written order, to report in that order.
    state.jobs.push(...state.jobs.splice(waiting).toReversed());
  }
  return true;
}

/** The outermost of too many instances of one declaration that contain each other. */
function endlessAncestor(job: Job): Job | undefined {
  if (job.depth < MAX_SELF_NESTING || (job.depth % 10 && job.depth < 1000)) return undefined;
  const byDeclaration = new Map<unknown, Job[]>();
  for (let it: Job | undefined = job; it; it = it.place.parent) {
    const jobs =
      byDeclaration.get(it.place.node) ?? byDeclaration.set(it.place.node, []).get(it.place.node)!;
    jobs.push(it);
  }
  return [...byDeclaration.values()].find((jobs) => jobs.length > MAX_SELF_NESTING)?.at(-1);
}
