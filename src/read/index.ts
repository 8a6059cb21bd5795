// TypeScript to model.
import type { Disk } from "../io/disk.js";
import type { Problem } from "../diagnostics/problem.js";
import type { Declared, DeclaredTool } from "../model/shape.js";
import { forgetIds } from "./compiler/ts.js";
import { ParseCache } from "./project/loader.js";
import { findProjects } from "./project/tsconfig.js";
import { layoutOf, readProject, type Layout, type ReadOptions } from "./reading.js";
import { unusedAnnotation } from "./roots/annotations.js";

export type { Earlier } from "./project/earlier.js";
export { outputFolder, type Layout } from "./reading.js";
export { ParseCache };

export interface Model extends Layout {
  outputs: Declared[];
  tools: DeclaredTool[];
  problems: Problem[];
}

export function readModel(options: ReadOptions, disk: Disk, parsed: ParseCache): Model {
  parsed.nextBuild();
  const projects = findProjects(disk, options.root, options.project, options.files);
  const readings = projects.map((project) => readProject(project, options, disk, parsed));
  forgetIds();
  const missing = options.types.filter((name) => !readings.some((it) => it.named.includes(name)));
  const problems = readings.flatMap((it) => it.problems);
  // Another problem may have kept the reader from getting there.
  const unused = options.annotations.filter(
    (annotation) => !problems.length && !readings.some((it) => it.annotated.includes(annotation)),
  );
  const main =
    projects[readings.findIndex((it) => it.outputs.length + it.tools.length)] ?? projects[0]!;
  return {
    outputs: distinct(readings.flatMap((it) => it.outputs)),
    tools: distinct(readings.flatMap((it) => it.tools)),
    problems: [
      ...problems,
      ...unused.map(unusedAnnotation),
      ...missing.map((name): Problem => ({
        code: "not-found",
        message: `--type ${name}: no file that was searched exports a type of that name.`,
        fix: `Check the spelling, and that it is exported. For a package's type, add: export type { ${name} } from "the-package";`,
      })),
    ],
    ...layoutOf(main, disk),
  };
}

/** Projects of one solution may share files. */
function distinct<T extends Declared>(items: T[]): T[] {
  return [...new Map(items.map((it) => [`${it.at.file}:${it.at.offset}:${it.name}`, it])).values()];
}
