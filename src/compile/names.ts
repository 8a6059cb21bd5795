import { INDEX_VALUES } from "../emit/modules/indexes.js";
import { TOOLBOX } from "../emit/modules/tools.js";
import type { Problem, Source } from "../diagnostics/problem.js";
import type { Declared } from "../model/shape.js";

/** Names that a generated module needs for something else, or that JavaScript does not allow for a constant. */
const RESERVED = new Set([
  ...INDEX_VALUES,
  "ToolError",
  "from_value",
  "layouts",
  "rt",
  "default",
  "arguments",
  "eval",
  "await",
  "exports",
  "require",
]);

export function checkNames(outputs: Declared[]): Problem[] {
  return check(
    outputs,
    RESERVED,
    "structured",
    "Give it another name for the generated code, as in @exportAs MyName.",
  );
}

export function checkToolNames(tools: Declared[]): Problem[] {
  return check(
    tools,
    new Set([...RESERVED, TOOLBOX]),
    "tool",
    "Rename it, or tag an alias with another name.",
  );
}

function check(outputs: Declared[], taken: Set<string>, tag: string, fix: string): Problem[] {
  const reserved = outputs
    .filter(({ name }) => taken.has(name))
    .map(({ name, at }): Problem => ({
      code: "name",
      at,
      message: `An output cannot be named ${name}.`,
      fix,
    }));
  const byName = repeatedNames(outputs, (it) => it.name, fix);
  const byWireName = repeatedNames(
    outputs,
    (it) => it.wireName,
    `Give it another name, as in @${tag} my_name.`,
  );
  return [
    ...reserved,
    ...byName,
    ...byWireName.filter((it) => !byName.some(({ at }) => at === it.at)),
  ];
}

/** Letter case does not count, since many file systems ignore it. */
function repeatedNames<T extends { at: Source }>(
  items: T[],
  nameOf: (item: T) => string,
  fix: string,
): Problem[] {
  const first = new Map<string, T>();
  return items.flatMap((item) => {
    const key = nameOf(item).toLowerCase();
    const earlier = first.get(key);
    if (!earlier) first.set(key, item);
    if (!earlier) return [];
    const message = `Two outputs have one name: ${nameOf(item)} and ${nameOf(earlier)}.`;
    return [
      {
        code: "name",
        at: item.at,
        message,
        fix,
        related: [{ at: earlier.at, note: "the other one" }],
      },
    ];
  });
}
