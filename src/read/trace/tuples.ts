// The elements of a tuple as written, and how they fit a pattern such as `[infer First, ...infer Rest]`.
import { follow } from "./follow.js";
import { NO_SCOPE, once, withDocs, type Elements, type Origin } from "./origin.js";
import type { Session } from "../session.js";
import { ts, type TS } from "../compiler/ts.js";

export const isRest = (element: TS.Node): boolean =>
  ts.isRestTypeNode(element) || (ts.isNamedTupleMember(element) && !!element.dotDotDotToken);

const isOptional = (element: TS.Node): boolean =>
  ts.isOptionalTypeNode(element) || (ts.isNamedTupleMember(element) && !!element.questionToken);

/** An element without its label, `...` or `?`. */
export const typeIn = (element: TS.Node): TS.Node =>
  isRest(element) || isOptional(element) || ts.isNamedTupleMember(element)
    ? (element as TS.RestTypeNode).type
    : element;

const isReadonly = (tuple: TS.Node | undefined): boolean =>
  !!tuple && ts.isTypeOperatorNode(tuple.parent);

/** Nothing, unless the origins are one tuple of a fixed length. */
function fixedElements(session: Session, origins: Origin[]): Elements | undefined {
  const [only] = origins;
  if (!only || origins.length > 1 || only.uncertain || only.parts.length > 1) return undefined;
  if (only.elements) return only.elements;
  const { node, scope = NO_SCOPE, expansion } = only.parts[0]!;
  if (!node || !ts.isTupleTypeNode(node) || node.elements.some(isOptional)) return undefined;
  const found = node.elements.flatMap((it) =>
    isRest(it)
      ? fixedElements(session, follow(session, typeIn(it), scope, expansion))
      : once(() => withDocs(follow(session, typeIn(it), scope), session.docsOf(it))),
  );
  return found.includes(undefined) ? undefined : (found as Elements);
}

/** The elements that each place of the pattern takes; `false` if there are too few or too many. */
export function shareOut(
  session: Session,
  origins: Origin[],
  { elements: places }: TS.TupleTypeNode,
): Elements[] | false | undefined {
  const rests = places.filter(isRest);
  const isPlain = !places.some(isOptional) && rests.length < 2 && rests.every(takesAnything);
  const elements = isPlain ? fixedElements(session, origins) : undefined;
  if (!elements) return undefined;
  const spare = elements.length - (places.length - rests.length);
  if (spare < 0 || (spare && !rests.length)) return false;
  let end = 0;
  return places.map((it) => elements.slice(end, (end += isRest(it) ? spare : 1)));
}

/** Whether the origins are assignable to the pattern, where their length alone tells. */
export function fitsTuplePattern(
  session: Session,
  origins: Origin[],
  pattern: TS.TupleTypeNode,
): boolean | undefined {
  const shares = shareOut(session, origins, pattern);
  if (!shares) return shares;
  if (isReadonly(origins[0]!.parts[0]!.node) && !isReadonly(pattern)) return false;
  return pattern.elements.every(takesAnything) || undefined;
}

function takesAnything(place: TS.Node): boolean {
  const type = typeIn(place);
  if (ts.isInferTypeNode(type)) return !type.typeParameter.constraint;
  return (isRest(place) ? /^(?:unknown|any)\[\]$/ : /^(?:unknown|any)$/).test(type.getText());
}
