// Reads a whole answer, which may have a layer too many or too few around it.
import {
  accepts,
  createContext,
  type Attempt,
  type Key,
  type Repairer,
  type Reader,
} from "../core/context.js";
import { fingerprint } from "../core/fingerprint.js";
import { repairerOf, tableOf, type Form, type NamedForm } from "../core/form.js";
import type { Layout } from "../core/layout.js";
import { countKeys, isPlain } from "../core/objects.js";
import type { RepairKind } from "../core/repair.js";

/** Keys that say nothing about what they hold, as `simplified` spells them. */
const GENERIC_KEY =
  /^(?:properties|(?:structured)?output|result|response|(?:final)?answer|arguments|args|param(?:eter)?s|parameter(?:name|value)?|data|json|value)$/;

const MAX_LAYERS = 3;

const simplified = (key: string): string => key.toLowerCase().replace(/[\s$_-]/g, "");

/** The layouts that the top of an answer may have, with or without its wrapper. */
function topLayouts(form: Form, reader: Reader = form.read): Layout[] {
  const layout = tableOf(form).get(reader) ?? {};
  const inner = layout.into === "value" ? [layout.fields![0]![1]] : (layout.members ?? []);
  return [layout, ...inner.flatMap((it) => topLayouts(form, it))];
}

/** Whether a key at the top can only be packaging: the type's name, or a generic word that the type does not use. */
export function isEnvelope({ name, form }: NamedForm, key: string): boolean {
  const word = simplified(key);
  return (
    (word === simplified(name) || GENERIC_KEY.test(word)) &&
    !topLayouts(form).some(
      (it) => it.others ?? it.fields?.some(([own]) => simplified(own) === word),
    )
  );
}

/** Whether an array is one of a reader's values, or would be but for the wrapper. */
export function takesArrays(form: Form, reader: Reader = form.read): boolean {
  return topLayouts(form, reader).some((it) => it.items ?? it.elements) || accepts(reader, []);
}

/** The key of an object type's list, where that is all that the type requires. */
export function soleListKey(form: Form): string | undefined {
  const table = tableOf(form);
  const { fields = [], into } = table.get(form.read) ?? {};
  const [only, second] = fields.length > 1 ? fields.filter(([, , mode]) => !mode) : fields;
  if (into || !only || second || !takesArrays(form, only[1])) return undefined;
  return fields.some((it) => it !== only && takesArrays(form, it[1])) ? undefined : only[0];
}

export function readStrictly(form: Form, v: unknown): Attempt {
  return run(form, v, repairerOf(form, false));
}

/** A valid value is never repaired, and neither is one that two repairs would read differently. */
export function readValue(
  type: NamedForm,
  v: unknown,
  repair: boolean,
  strict: Attempt = readStrictly(type.form, v),
): Attempt {
  if (!repair || !strict.context.failures) return strict;
  const readings = readingsOf(type, v, MAX_LAYERS);
  const [first, ...others] = readings.filter((it) => !it.context.failures);
  if (!first) return readings[0]!;
  return others.every((it) => fingerprint(it.value) === fingerprint(first.value)) ? first : strict;
}

/** The first is the one to report where all fail. */
function readingsOf(type: NamedForm, v: unknown, layers: number): Attempt[] {
  const { form } = type;
  const repairer = repairerOf(form, true);
  const readings = [run(form, v, repairer)];
  if (form.wrapped) {
    // Beside a wrapper that is there, its content is taken for the answer only as it stands.
    const hasWrapper = isPlain(v) && Object.keys(v).some((key) => simplified(key) === "value");
    const wrapped = noted(
      "missing-wrapper",
      run(form, { value: v }, hasWrapper ? undefined : repairer),
    );
    readings[hasWrapper ? "push" : "unshift"](wrapped);
  }
  const listKey = Array.isArray(v) ? soleListKey(form) : undefined;
  if (listKey !== undefined)
    readings.push(noted("missing-object", run(form, { [listKey]: v }, repairer)));
  const key = layers ? packagingKey(type, v) : undefined;
  if (key === undefined) return readings;
  const inner = readingsOf(type, (v as Record<string, unknown>)[key], layers - 1);
  return [
    ...readings,
    ...inner.map((it) => noted(key === 0 ? "single-item" : "envelope", it, key)),
  ];
}

/** Where the answer stands, if `v` is only packaging. */
function packagingKey(type: NamedForm, v: unknown): Key {
  if (Array.isArray(v)) return v.length === 1 && isPlain(v[0]) && countKeys(v[0]) ? 0 : undefined;
  if (!isPlain(v)) return undefined;
  // A tool call that was written out names the type beside its arguments.
  const keys = Object.keys(v).filter((key) => key !== "name" || v[key] !== type.name);
  return keys.length === 1 && isEnvelope(type, keys[0]!) ? keys[0] : undefined;
}

function noted(repair: RepairKind, outcome: Attempt, key?: Key): Attempt {
  const { context } = outcome;
  context.notes = [
    { key: undefined, repair },
    { key, inner: context.notes },
  ];
  return outcome;
}

function run({ read, choices }: Form, v: unknown, repairer: Repairer | undefined): Attempt {
  const context = createContext(repairer, choices);
  return { reader: read, value: read(v, context, undefined), context };
}
