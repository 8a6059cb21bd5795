import { atMost, formats, type Rules } from "./rules.js";

/** Large item counts make a schema "too complex", without a published figure. */
const MAX_ITEM_COUNT = 50;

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
  takes: {
    minimum: true,
    maximum: true,
    format: formats("date-time", "date", "time"),
    minItems: atMost(MAX_ITEM_COUNT),
    maxItems: atMost(MAX_ITEM_COUNT),
  },
  takesLiteral: (value) => typeof value !== "boolean",
  toolNames: { name: /^[A-Za-z_]/ },
  limits: {},
};
