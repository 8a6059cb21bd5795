// One checked type can be written in ways that give it different tags or order: `Email[]` and
// `string[]`. This tells whether two ways are the same, however deep the difference lies.
import type { Origin, Part, Written } from "./origin.js";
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

function boundIn({ scope }: Pick<Part, "scope">): Written[] {
  return scope ? [...scope.bindings.values(), ...(scope.unbound ? [scope.unbound] : [])] : [];
}

function argumentsOf(part: Part): Written[] {
  return part.suspects ? [] : (part.args ?? (part.node ? boundIn(part) : []));
}

function innerOf({ parts, bounds = [] }: Origin): Written[] {
  return [
    ...parts.flatMap(argumentsOf),
    ...bounds.map((origins) => ({ origins: () => origins, suspects: () => [] })),
  ];
}

/** All of an origin but what `innerOf` gives. */
function outlineOf({ parts, bounds = [] }: Origin): string {
  const outlines = parts.map((part) => {
    if (part.suspects) return `?${part.suspects.map((it) => idOf(it.doc))}`;
    const declaration = part.args ? part.symbol : part.node;
    return `${declaration ? idOf(declaration) : ""}<${argumentsOf(part).length}>`;
  });
  return `${outlines.join("&")}/${bounds.length}`;
}

function surfaceOf(written: Written): string {
  const leaf = (part: Part): unknown =>
    part.type && !part.node && !part.args ? idOf(part.type) : "";
  return written
    .origins()
    .map((it) => `${it.docs.map(idOf)}:${it.parts.map(leaf)}:${outlineOf(it)}`)
    .join("|");
}

/** A generic alias is followed anew at each level of its recursion, but with the same arguments. */
function identityOf(written: Written): string {
  if (!written.node) return partsOf(written);
  return `${idOf(written.node)}(${boundIn(written).map(partsOf).join(";")})`;
}

function partsOf(written: Written): string {
  const idsOf = ({ docs, parts, bounds }: Origin): string =>
    `${docs.map(idOf)}:${parts.map(idOf)}:${bounds?.map(idOf) ?? ""}`;
  return written.origins().map(idsOf).join("|");
}
