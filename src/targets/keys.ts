// Renames, on the wire only, the keys that a provider would refuse.
import { childPath } from "../diagnostics/problem.js";
import type { Graph } from "../model/graph.js";
import type { Field, Shape, Unfinished } from "../model/shape.js";
import type { Encoding } from "./encodings.js";
import type { Rules } from "./rules.js";

export function renameKeys(root: Shape, graph: Graph, rules: Rules, isTool = false): Encoding[] {
  const toolKey = isTool ? rules.toolNames?.key : undefined;
  if (!rules.takesKey && !toolKey) return [];
  const encodings: Encoding[] = [];
  for (const [container, path] of graph.paths) {
    if (container.kind !== "object") continue;
    const pattern = root.kind === "ref" && root.to === container ? toolKey : undefined;
    for (const field of container.fields as readonly Unfinished<Field>[]) {
      const { key } = field;
      if ((rules.takesKey?.(key) ?? true) && (pattern?.test(key) ?? true)) continue;
      const base =
        key
          .replace(/[^\w.-]+/g, "_")
          .replace(/(?<=.)_$/, "")
          .slice(0, 60) || "_";
      let name = base;
      for (let i = 2; container.fields.some((it) => it.key === name); i++) name = `${base}_${i}`;
      field.key = name;
      field.decodedKey = key;
      encodings.push({ kind: "renamed-key", path: childPath(path, key) });
    }
  }
  return encodings;
}
