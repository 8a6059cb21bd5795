import { isObject, outputType, StructuredError } from "../../templates/runtime/index.js";
import type { Fields, Form, Layouts, OutputType, Target } from "../../templates/runtime/index.js";
import { buildForms } from "../compile/forms.js";
import { evaluate } from "../emit/readers/evaluate.js";
import { traitsOf } from "../emit/modules/definition.js";
import type { Problem } from "../diagnostics/problem.js";
import { graphOf } from "../model/graph.js";
import { TARGET_NAMES, type Shape } from "../model/shape.js";
import type { Limits, Overrides, Withhold } from "../targets/rules.js";
import { sourceAt } from "./containers.js";
import { compile, type Judge } from "./judge.js";
import { judged } from "./judged.js";
import { modernize } from "./document/modernize.js";
import { refusal } from "./document/pointers.js";
import { copyOf } from "./tighten.js";
import { translate } from "./translate.js";

export interface DynamicOptions {
  /** The form that it speaks. Default: `openai`. The others are built when `for` asks for them. */
  target?: Target;
  /** Default: the schema's own. */
  description?: string | undefined;
  /** Overrides of a provider's limits. */
  limits?: Partial<Record<Target, Limits>>;
  /** Keywords that a provider is not sent, and that only the parser enforces. */
  withhold?: Withhold;
}

/** An output type for a JSON Schema. `T` is the caller's word for what it describes. */
export function dynamicOutput<T = unknown>(
  name: string,
  schema: object,
  options: DynamicOptions = {},
): OutputType<T, Target> {
  const { target: first = "openai", limits = {}, withhold } = options;
  if (!/^[\w-]{1,64}$/.test(name ?? ""))
    throw new StructuredError(
      "config",
      `A name is 1 to 64 ASCII letters, digits, _ and -, which ${JSON.stringify(name)} is not.`,
    );
  if (!TARGET_NAMES.includes(first))
    throw new StructuredError(
      "config",
      `The targets are ${TARGET_NAMES.join(", ")}, not ${first}.`,
    );
  if (!isObject(schema)) throw refusal("#", "it is not an object");
  const own = copyOf(schema, 0) as Fields;
  modernize(own);
  const { judge, fits } = compile(own);
  const shape = translate(own, fits);

  const forms = {} as Record<Target, Form>;
  for (const target of new Set([first, ...TARGET_NAMES])) {
    let form: Form | undefined;
    Object.defineProperty(forms, target, {
      enumerable: true,
      get: () => (form ??= formOf(name, shape, target, { limits, withhold }, judge)),
    });
  }
  const description = options.description ?? (own["description"] as string | undefined);
  const { read, anyCase, budget } = forms[first];
  return outputType<T, Target>({
    name,
    targets: Object.keys(forms) as Target[],
    read,
    forms: () => forms,
    ...(description && { description }),
    ...(anyCase && { anyCase }),
    ...(budget && { budget }),
  });
}

function formOf(
  name: string,
  shape: Shape,
  target: Target,
  overrides: Overrides,
  judge: Judge,
): Form {
  const problems: Problem[] = [];
  const forms = buildForms(
    // Any of these types may become the parameters of a tool.
    { name, shape, at: sourceAt("#"), targets: [target], isTool: true },
    { targets: [], ...overrides },
    problems,
  );
  if (problems.length) throw refusal(problems[0]!.at!.file, problems[0]!.message);
  const built = forms[0]!;
  const { read: unjudged, layouts } = evaluate(built.form, forms.at(-1)!.form);
  const hasTuples = [...graphOf(shape).paths.keys()].some((it) => it.kind === "tuple");
  const read = judged(unjudged, judge, built.form.wrapped ? ["value"] : [], hasTuples);
  return {
    ...traitsOf(built),
    read,
    layouts: () =>
      layouts().flatMap(([reader, layout]): Layouts =>
        reader === unjudged
          ? [
              [reader, layout],
              [read, layout],
            ]
          : [[reader, layout]],
      ),
    strict: JSON.stringify(
      isUnionOfObjects(built.form.shape) ? { type: "object", ...built.strict } : built.strict,
    ),
    relaxed: JSON.stringify(built.relaxed),
  };
}

/** Such a root has to say that it is an object, to be a tool's arguments. */
const isUnionOfObjects = (shape: Shape): boolean =>
  shape.kind === "union" &&
  shape.members.every((it) => it.kind === "ref" && it.to.kind === "object");
