// One checked type can be written in ways that give it different tags or order: `Email[]` and
// `string[]`. This tells whether two ways are the same, however deep the difference lies.
import type { Origin, Part, WrittenType } from "./origin.js";
import { idOf } from "../compiler/ts.js";

/** Only types that expand without end get this far. Two of those count as different, which loses nothing. */
const MAX_PAIRS = 20_000;

export function areAlike(a: Origin, b: Origin): boolean {
  if (outlineOf(a) !== outlineOf(b)) return false;
  const pairs = zip(innerOf(a), innerOf(b));
  // A pair that comes up again is alike if the rest is.
  const seen = new Set<string>();
  for (const [x, y] of pairs) {
    const [left, right] = [identityOf(x), identityOf(y)];
    if (left === right || seen.has(`${left} ${right}`)) continue;
    seen.add(`${left} ${right}`);
    if (seen.size > MAX_PAIRS || surfaceOf(x) !== surfaceOf(y)) return false;
    pairs.push(...zip(x.origins().flatMap(innerOf), y.origins().flatMap(innerOf)));
  }
  return true;
}

/** Equal for origins that are alike, and for few others. It finds the candidates for `areAlike`. */
export function hashOf(origin: Origin): string {
  return `${outlineOf(origin)} ${innerOf(origin).map(surfaceOf)}`;
}

function zip<T>(left: T[], right: T[]): [T, T][] {
  return left.map((it, i) => [it, right[i]!]);
}

function typeArgumentsIn({ scope }: Pick<Part, "scope">): WrittenType[] {
  return scope
    ? [...scope.bindings.values(), ...(scope.otherParameters ? [scope.otherParameters] : [])]
    : [];
}

function argumentsOf(part: Part): WrittenType[] {
  return part.hiddenConstraints ? [] : (part.args ?? (part.node ? typeArgumentsIn(part) : []));
}

function innerOf({ parts, widerTypes = [] }: Origin): WrittenType[] {
  return [
    ...parts.flatMap(argumentsOf),
    ...widerTypes.map((origins) => ({ origins: () => origins, hiddenConstraints: () => [] })),
  ];
}

/** All of an origin but what `innerOf` gives. */
function outlineOf({ parts, widerTypes = [] }: Origin): string {
  const outlines = parts.map((part) => {
    if (part.hiddenConstraints) return `?${part.hiddenConstraints.map((it) => idOf(it.doc))}`;
    const declaration = part.args ? part.symbol : part.node;
    return `${declaration ? idOf(declaration) : ""}<${argumentsOf(part).length}>`;
  });
  return `${outlines.join("&")}/${widerTypes.length}`;
}

function surfaceOf(written: WrittenType): string {
  const leaf = (part: Part): unknown =>
    part.type && !part.node && !part.args ? idOf(part.type) : "";
  return written
    .origins()
    .map((it) => `${it.docs.map(idOf)}:${it.parts.map(leaf)}:${outlineOf(it)}`)
    .join("|");
}

/** A generic alias is followed anew at each level of its recursion, but with the same arguments. */
function identityOf(written: WrittenType): string {
  if (!written.node) return partsOf(written);
  return `${idOf(written.node)}(${typeArgumentsIn(written).map(partsOf).join(";")})`;
}

function partsOf(written: WrittenType): string {
  const idsOf = ({ docs, parts, widerTypes }: Origin): string =>
    `${docs.map(idOf)}:${parts.map(idOf)}:${widerTypes?.map(idOf) ?? ""}`;
  return written.origins().map(idsOf).join("|");
}
