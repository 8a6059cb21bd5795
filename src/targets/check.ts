// What a target cannot express, even with encodings.
import { isPlainlyApart } from "../model/overlap.js";
import { slotPath, slotsOf } from "../model/graph.js";
import { DECODED } from "../model/decoded.js";
import {
  annotationToPaste,
  codecToPaste,
  type Problem,
  type Source,
} from "../diagnostics/problem.js";
import { canBeIgnored, type DeclaredTool, type Shape } from "../model/shape.js";
import { orList } from "../text.js";
import type { Lowered } from "./lower.js";

export function checkToolName({ rules }: Lowered, tool: DeclaredTool): Problem[] {
  const pattern = rules.toolNames?.name;
  if (!pattern || pattern.test(tool.wireName)) return [];
  return [
    {
      code: "name",
      at: tool.at,
      path: tool.name,
      message: `${JSON.stringify(tool.wireName)} cannot be sent to ${rules.target} in a tool: it must match ${pattern}.`,
      fix: "Rename it, or leave this target out with @targets.",
    },
  ];
}

export function checkUnions(
  { rules, graph, shape, plainOf, overlapOf }: Lowered,
  name: string,
  rootAt: Source,
): Problem[] {
  const problems: Problem[] = [];
  const check = (union: Shape, at: Source, path: () => string, isOptional = false): void => {
    if (union.kind !== "union" || isPlainlyApart(union.members)) return;
    const { clash } = overlapOf(union.members);
    if (!clash) return;
    const [a, b] = clash.map((member) => label(member, plainOf, 2));
    const fix = clash.some((it) => it.kind === "string")
      ? `Keep one of them, or say how the union travels as JSON:\n${codecToPaste(`${a} | ${b}`)}`
      : 'Keep one of them, or tell them apart with a literal field such as kind: "…". For any JSON at all, use unknown.';
    problems.push({
      code: "ambiguous-union",
      at,
      path: path(),
      message: `${a} and ${b} can look alike in ${rules.target === "plain" ? "JSON" : `the ${rules.target} form`}, yet decode differently.`,
      fix: isOptional ? fix + annotationToPaste(at, "@ignore") : fix,
    });
  };
  check(shape, rootAt, () => name);
  for (const [container, path] of graph.paths) {
    for (const slot of slotsOf(container))
      check(slot.shape, slot.at, () => slotPath(path, slot), canBeIgnored(slot.field));
  }
  return problems;
}

const ANY_NAMES = { anything: "unknown", "non-null": "{}", object: "object" };

/** A shape roughly as TypeScript would write it. */
function label(shape: Shape, plainOf: Lowered["plainOf"], depth: number): string {
  const inner = (it: Shape): string => (depth ? label(it, plainOf, depth - 1) : "…");
  if (shape.kind !== "union" && shape.codec)
    return `the wire type of the codec ${shape.codec.name}`;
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
