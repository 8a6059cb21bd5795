import type { EmittedTool } from "../emit/modules/tools.js";
import type { Problem } from "../diagnostics/problem.js";
import { isNever, type DeclaredTool } from "../model/shape.js";
import { checkTool } from "../targets/check.js";
import { buildForms, type BuiltForm, type FormSettings } from "./forms.js";

interface BuiltTool extends EmittedTool {
  parameters: BuiltForm[];
  result: BuiltForm[] | null | undefined;
}

/** Tools are sent together, so they draw in turn on one budget of optional keys. */
export function buildTools(
  tools: DeclaredTool[],
  settings: FormSettings,
  problems: Problem[],
): BuiltTool[] {
  let optionalsSpent = 0;
  return tools.map((tool) => {
    const parameters = buildForms(tool, settings, problems, optionalsSpent);
    problems.push(...parameters.flatMap(({ form }) => checkTool(form, tool)));
    optionalsSpent +=
      parameters.flatMap((it) => it.usages).find((it) => it.name === "optionalProperties")?.count ??
      0;
    if (tool.result && isNever(tool.result)) return { tool, parameters, result: null };
    const result =
      tool.result &&
      buildForms(
        { name: `${tool.name}()`, shape: tool.result, at: tool.at, targets: ["plain"] },
        settings,
        problems,
      );
    return { tool, parameters, result };
  });
}
