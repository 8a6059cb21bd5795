// What a target cannot express, even with encodings.
import { graphOf, slotPath, slotsOf } from "../model/graph.js";
import { DECODED } from "../model/decoded.js";
import { childPath, type Problem, type Source } from "../diagnostics/problem.js";
import type { DeclaredTool, Member, Shape } from "../model/shape.js";
import { orList } from "../text.js";
import type { Lowered } from "./lower.js";

export function checkForm(form: Lowered, name: string, at: Source): Problem[] {
  return [...checkRecursion(form, name), ...checkKeys(form), ...checkUnions(form, name, at)];
}

export function checkTool({ rules, shape }: Lowered, tool: DeclaredTool): Problem[] {
  const fields = shape.kind === "ref" && shape.to.kind === "object" ? shape.to.fields : [];
  const names = [
    { text: tool.wireName, at: tool.at, pattern: rules.toolNames?.name },
    ...fields.map(({ key, at }) => ({ text: key, at, pattern: rules.toolNames?.key })),
  ];
  return names
    .filter(({ text, pattern }) => pattern && !pattern.test(text))
    .map(({ text, at, pattern }) => ({
      code: "name",
      at,
      path: tool.name,
      message: `${JSON.stringify(text)} cannot be sent to ${rules.target} in a tool: it must match ${pattern}.`,
      fix: "Rename it, or leave this target out with @targets.",
    }));
}

function checkRecursion({ rules, graph }: Lowered, name: string): Problem[] {
  if (rules.recursion === "anywhere" || !graph.recursive.size) return [];
  const everywhere: Shape = {
    kind: "union",
    members: [...graph.recursive].map((to) => ({ kind: "ref", to })),
  };
  const refused =
    rules.recursion === "none"
      ? graph.recursive
      : graphOf(everywhere, name, (slot) => !slot.field?.optional).recursive;
  const containers = [...graph.paths.keys()].filter((it) => refused.has(it));
  const first = containers.find((it) => it.name) ?? containers[0];
  if (!first) return [];
  const isOptionalEnough = rules.recursion === "through-optional";
  return [
    {
      code: "unsupported-type",
      at: first.at,
      path: graph.paths.get(first),
      message: `${first.name ?? "This type"} is recursive, and ${rules.target} takes ${isOptionalEnough ? "recursion only through optional fields" : "no recursive schema"}.`,
      fix: `Tag it, or a field that uses it, /** @maxDepth 3 */ to allow that many levels${isOptionalEnough ? ", or make the recursive field optional" : ""}.`,
    },
  ];
}

function checkKeys({ rules, graph }: Lowered): Problem[] {
  if (!rules.refusesKey) return [];
  return [...graph.paths].flatMap(([container, path]) =>
    (container.kind === "object" ? container.fields : []).flatMap(({ key, at }) => {
      const reason = rules.refusesKey!(key);
      const fix = "Rename the key, or leave this target out with @targets.";
      return reason
        ? [
            {
              code: "name",
              at,
              path: childPath(path, key),
              message: `This key cannot be sent to ${rules.target}: ${reason}.`,
              fix,
            },
          ]
        : [];
    }),
  );
}

function checkUnions(
  { rules, graph, shape, plainOf, overlapOf }: Lowered,
  name: string,
  rootAt: Source,
): Problem[] {
  const problems: Problem[] = [];
  const check = (union: Shape, at: Source, path: () => string): void => {
    if (union.kind !== "union" || isNullable(union.members)) return;
    const { clash } = overlapOf(union.members);
    if (!clash) return;
    const [a, b] = clash.map((member) => label(member, plainOf, 2));
    problems.push({
      code: "ambiguous-union",
      at,
      path: path(),
      message: `${a} and ${b} can look alike in ${rules.target === "plain" ? "JSON" : `the ${rules.target} form`}, yet decode differently.`,
      fix: 'Keep one of them, or tell them apart with a literal field such as kind: "…". For any JSON at all, use unknown.',
    });
  };
  check(shape, rootAt, () => name);
  for (const [container, path] of graph.paths) {
    for (const slot of slotsOf(container)) check(slot.shape, slot.at, () => slotPath(path, slot));
  }
  return problems;
}

const isNullable = (members: readonly Member[]): boolean =>
  members.length === 2 &&
  members[0]!.kind !== "null" &&
  members[1]!.kind === "null" &&
  !members[1]!.into;

const ANY_NAMES = { anything: "unknown", "non-null": "{}", object: "object" };

/** A shape roughly as TypeScript would write it. */
function label(shape: Shape, plainOf: Lowered["plainOf"], depth: number): string {
  const inner = (it: Shape): string => (depth ? label(it, plainOf, depth - 1) : "…");
  switch (shape.kind) {
    case "union":
      return (
        shape.name ?? (shape.members.map((it) => label(it, plainOf, depth)).join(" | ") || "never")
      );
    case "enum":
      return orList(shape.values.slice(0, 5).map((it) => JSON.stringify(it)));
    case "string":
      return shape.into ? DECODED[shape.into].typeName : "string";
    case "null":
      return shape.into ?? "null";
    case "any":
      return ANY_NAMES[shape.accepts];
    case "ref":
      break;
    default:
      return shape.kind;
  }
  const container = plainOf.get(shape.to) ?? shape.to;
  if (container.name) return container.name;
  if (container.kind === "array") {
    return container.into === "map"
      ? "a Map"
      : container.into === "set"
        ? `Set<${inner(container.items)}>`
        : `${inner(container.items)}[]`;
  }
  if (container.kind === "tuple")
    return `[${container.fields.map((it) => inner(it.shape)).join(", ")}]`;
  if (container.into === "json") return inner(container.fields[0]!.shape);
  if (container.index && !container.fields.length)
    return `Record<${inner(container.index.key)}, ${inner(container.index.value)}>`;
  const fields = container.fields
    .slice(0, 4)
    .map((it) => `${it.key}${it.optional ? "?" : ""}: ${inner(it.shape)}`);
  return `{ ${fields.join("; ")}${container.fields.length > 4 ? "; …" : ""} }`;
}
