import {
  createContext,
  fail,
  leave,
  mismatch,
  type Attempt,
  type Context,
  type Key,
  type Literal,
  type Repairer,
  type Reader,
} from "./context.js";
import { fingerprint } from "./fingerprint.js";
import { MAX_ISSUES } from "./limits.js";
import { own, type Fields } from "./objects.js";

/** Reads `v` aside from `c`. Outcomes are remembered, which keeps nested unions linear. */
export function attempt(reader: Reader, v: unknown, c: Context, repairer?: Repairer): Attempt {
  const { tried } = c;
  const earlier = tried?.get(v);
  const known = earlier?.find((it) => it.reader === reader && it.context.repairer === repairer);
  if (known) return known;
  const context = createContext(repairer, c.choices);
  context.depth = c.depth;
  context.typed = c.typed;
  context.tried = c.tried;
  const outcome = { reader, value: reader(v, context, undefined), context };
  if (earlier) earlier.push(outcome);
  else tried?.set(v, [outcome]);
  return outcome;
}

/** Takes an attempt's outcome as the reading of `key`. */
export function adopt({ value, context }: Attempt, c: Context, key: Key): unknown {
  if (context.notes.length && c.failures < MAX_ISSUES) c.notes.push({ key, inner: context.notes });
  c.failures += context.failures;
  c.repairs += context.repairs;
  c.dropped += context.dropped;
  c.keys += context.keys;
  c.unsure ||= context.unsure;
  return value;
}

/** For members that no tag tells apart. The build has proved that all that fit decode alike. */
export function firstOf(v: unknown, c: Context, key: Key, members: Reader[]): unknown {
  const scope = c.tried ? c : { ...c, tried: new Map() };
  let attempts: Attempt[] = [];
  for (const member of members) {
    const outcome = attempt(member, v, scope);
    if (!outcome.context.failures && !outcome.context.dropped) return adopt(outcome, c, key);
    attempts.push(outcome);
  }
  // A key that one member leaves out of a typed value may be a field of another.
  const whole = c.typed && fullest(attempts);
  if (whole) return adopt(whole, c, key);
  if (c.repairer) {
    attempts = members.map((member) => attempt(member, v, scope, c.repairer));
    const [first, ...others] = attempts.filter((it) => !it.context.failures);
    if (first) {
      return others.every((it) => fingerprint(it.value) === fingerprint(first.value))
        ? adopt(first, c, key)
        : fail(v, c, key, "a value that is exactly one of the alternatives", "ambiguous");
    }
  }
  return adopt(
    attempts.reduce((best, it) => (distance(it) < distance(best) ? it : best)),
    c,
    key,
  );
}

/** Like `firstOf`, where one member keeps a `null` that another would take for an absent key. */
export function fullestOf(v: unknown, c: Context, key: Key, members: Reader[]): unknown {
  const scope = c.tried ? c : { ...c, tried: new Map() };
  const best = fullest(members.map((member) => attempt(member, v, scope)));
  if (best) return adopt(best, c, key);
  const repaired =
    c.repairer && fullest(members.map((member) => attempt(member, v, scope, c.repairer)));
  return firstOf(
    v,
    c,
    key,
    repaired
      ? members.filter((it) => !dropsMore(attempt(it, v, scope, c.repairer), repaired))
      : members,
  );
}

export function fullest(attempts: Attempt[]): Attempt | undefined {
  const fitting = attempts.filter((it) => !it.context.failures);
  return fitting.length
    ? fitting.reduce((best, it) => (dropsMore(best, it) ? it : best))
    : undefined;
}

function dropsMore(a: Attempt, b: Attempt): boolean {
  const more = a.context.dropped - b.context.dropped;
  return more ? more > 0 : countNulls(a.value) < countNulls(b.value);
}

function countNulls(value: unknown): number {
  if (typeof value !== "object" || value === null) return Number(value === null);
  const parts =
    value instanceof Map || value instanceof Set
      ? Array.from(value as Iterable<unknown>)
      : Object.values(value);
  return parts.reduce((count: number, part) => count + countNulls(part), 0);
}

/** How far a value is from a member. A wrong key at its top says more than faults further in. */
function distance({ context }: Attempt): number {
  const notes = context.notes.flatMap((note) => note.inner ?? note);
  const faults = notes.filter((note) => note.code);
  const keys = faults.filter((note) => note.code === "missing" || note.code === "unknown-key");
  return (keys.length + faults.length) * MAX_ISSUES + Math.min(context.failures, MAX_ISSUES - 1);
}

/** The `tag` of a discriminated union names no member. */
export function unknownTag(
  v: Fields,
  c: Context,
  key: Key,
  tag: string,
  values: Literal[],
  union: Reader,
): unknown {
  if (c.repairer?.wants?.(v, union)) return mismatch(v, c, key, "an object", union);
  const { failures } = c;
  const mark = c.notes.length;
  const readTag: Reader = (value, context, at) =>
    values.includes(value as Literal)
      ? value
      : mismatch(value, context, at, listed(values), readTag, values);
  const repaired = leave(c, mark, key, readTag(own(v, tag), c, tag));
  return c.failures > failures ? undefined : union({ ...v, [tag]: repaired }, c, key);
}

/** `"a", "b" or "c"` */
export function listed(values: Literal[]): string {
  const texts = values.slice(0, 20).map((value) => JSON.stringify(value));
  const last = values.length > 20 ? `one of ${values.length - 20} more` : texts.pop();
  return texts.length ? `${texts.join(", ")} or ${last}` : `${last}`;
}
