// Inside a generic alias, syntax alone cannot tell what `Omit<A, keyof B>` holds. But the checker knows the
// arguments of the mapped type that it is passed to, and those give the written types their checked ones.
import { matchOrigins } from "./match.js";
import { bind, once, type Origin, type Part, type Scope, type WrittenType } from "./origin.js";
import { perSession, type Session } from "../session.js";
import { instantiationOf } from "../compiler/internals.js";
import type { TS } from "../compiler/ts.js";

/** The scope of a mapped type, with each type argument as the checker has it. */
export const checkedScope = perSession((session: Session, { type, node, scope }: Part): Scope => {
  let checked = scope!;
  if (!checked.bindings.size || !type || type.symbol?.declarations?.[0] !== node) return checked;
  for (const { parameter, argument } of instantiationOf(type)) {
    const binding = checked.bindings.get(parameter.symbol);
    if (binding?.origins().some((it) => it.uncertain || it.parts.some((part) => !part.type)))
      checked = bind(checked, parameter.symbol, asChecked(session, binding, argument));
  }
  return checked;
});

const known = perSession(
  (_session: Session, _binding: WrittenType) => new Map<TS.Type, WrittenType>(),
);

/** The same object each time, by which a recursive type is seen to repeat. */
function asChecked(session: Session, binding: WrittenType, type: TS.Type): WrittenType {
  const byType = known(session, binding);
  if (!byType.has(type))
    byType.set(type, {
      origins: once(() => settled(session, type, binding.origins())),
      hiddenConstraints: binding.hiddenConstraints,
    });
  return byType.get(type)!;
}

/** Those of the origins that the checker's type really has. */
export function settled(session: Session, type: TS.Type, origins: Origin[]): Origin[] {
  const { matches } = matchOrigins(session, type, origins);
  return matches.map((it) => ({ ...it.origin, uncertain: false }));
}
