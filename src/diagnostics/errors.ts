import type { Problem } from "./problem.js";

/** Wrong flags, options or config. */
export class UsageError extends Error {
  override name = "UsageError";
}

/** Stops a build on problems after which nothing more can be checked. */
export class Stop extends Error {
  readonly problems: Problem[];

  constructor(...problems: Problem[]) {
    super(problems[0]?.message);
    this.problems = problems;
  }
}
