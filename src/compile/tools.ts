import type { EmittedTool } from "../emit/modules/tools.js";
import type { Problem } from "../diagnostics/problem.js";
import { isNever, type DeclaredTool } from "../model/shape.js";
import { checkToolName } from "../targets/check.js";
import { buildForms, type BuiltForm, type FormSettings } from "./forms.js";

interface BuiltTool extends EmittedTool {
  parameters: BuiltForm[];
  result: BuiltForm[] | null | undefined;
}

/** Tools are sent together, so they draw in turn on the budgets of one request. */
export function buildTools(
  tools: DeclaredTool[],
  settings: FormSettings,
  problems: Problem[],
): BuiltTool[] {
  const spent = { optionalProperties: 0, unions: 0 };
  return tools.map((tool) => {
    const parameters = buildForms({ ...tool, isTool: true }, settings, problems, spent);
    problems.push(...parameters.flatMap(({ form }) => checkToolName(form, tool)));
    for (const { name, count } of parameters.flatMap((it) => it.usages))
      if (name === "optionalProperties" || name === "unions") spent[name] += count;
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
