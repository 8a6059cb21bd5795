// Defaults are checked and encoded by running the generated readers, so the build and the parser cannot disagree.
import * as rt from "../../../templates/runtime/index.js";
import { withoutDefaults, type Graph } from "../../model/graph.js";
import { childPath } from "../../diagnostics/problem.js";
import { membersOf, type Default, type Field, type Shape } from "../../model/shape.js";
import { plainForm, type Lowered } from "../../targets/lower.js";
import { plain } from "../../targets/providers/plain.js";
import { optionalKeysOf } from "../../targets/rules.js";
import { evaluate, type Rooted } from "./evaluate.js";

const inPlainForm = (shape: Shape): Rooted => plainForm(shape, plain);

export interface InvalidDefault extends Pick<Default, "at" | "foreign"> {
  path: string;
  message: string;
}

// Types share fields, and running a reader is slow.
const faults = new WeakMap<Field, string | undefined>();

/** The fields whose default does not fit their type. */
export function invalidDefaults(graph: Graph): Map<Field, InvalidDefault> {
  const invalid = new Map<Field, InvalidDefault>();
  // Innermost first, since an outer default takes on the inner ones.
  for (const [container, path] of [...graph.paths].toReversed()) {
    for (const field of container.kind === "array" ? [] : container.fields) {
      if (!field.default) continue;
      const { at, foreign, json } = field.default;
      if (!faults.has(field))
        faults.set(field, faultOf(json, withoutDefaults(field.shape, invalid)));
      const fault = faults.get(field);
      if (!fault) continue;
      const message = `@default does not fit the field's type: ${fault}`;
      invalid.set(field, { at, foreign, path: childPath(path, field.key), message });
    }
  }
  return invalid;
}

function faultOf(json: unknown, shape: Shape): string | undefined {
  const c = rt.createContext();
  try {
    const form = inPlainForm(shape);
    evaluate(form, form).read(json, c);
  } catch (error) {
    if (error instanceof rt.StructuredError) return "it needs itself as a default, without end.";
    throw error;
  }
  const [issue] = rt.issuesOf(c);
  return (
    issue && `${issue.path.length ? `at ${rt.formatPath(issue.path)}, ` : ""}${issue.message}.`
  );
}

/** A field's default as JSON of the given form. */
export function defaultIn(form: Lowered, field: Field): unknown {
  const { json, plain: plainShape } = field.default!;
  if (!plainShape || !membersOf(field.shape).some((it) => it.kind === "ref")) return json;
  const { read, readPlain, layouts } = evaluate(
    { ...form, shape: field.shape },
    inPlainForm(plainShape),
  );
  return rt.encode(
    read,
    rt.parse(readPlain, json),
    rt.layoutTable(layouts()),
    optionalKeysOf(form.rules),
  );
}
