import { atMost, formats, type Rules } from "../rules.js";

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
  omitsEmptyRequired: true,
  savesTokens: true,
  takes: {
    minimum: true,
    maximum: true,
    format: formats("date-time", "date", "time"),
    minItems: atMost(MAX_ITEM_COUNT),
    // All upper bounds of a schema share one unpublished budget. Only a list that must be empty costs nothing.
    maxItems: atMost(0),
  },
  takesLiteral: (value) => typeof value !== "boolean",
  toolNames: { name: /^[A-Za-z_]/ },
  limits: {},
};
