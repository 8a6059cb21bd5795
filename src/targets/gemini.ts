import type { Rules } from "./rules.js";

/** Large bounds on arrays make a schema "too complex", without a published figure. */
const MAX_ARRAY_BOUND = 50;

export const gemini: Rules = {
  target: "gemini",
  optionalKeys: "real",
  maps: true,
  tuples: "fixed",
  anyJson: false,
  root: "anything",
  recursion: "through-optional",
  rootRef: false,
  defaults: false,
  takes({ keyword, value }) {
    if (keyword === "format") return ["date-time", "date", "time"].includes(value as string);
    if (keyword === "minItems" || keyword === "maxItems") return Number(value) <= MAX_ARRAY_BOUND;
    return keyword === "minimum" || keyword === "maximum";
  },
  takesLiteral: (value) => typeof value !== "boolean",
  toolNames: { name: /^[A-Za-z_]/ },
  limits: {},
};
