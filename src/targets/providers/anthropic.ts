import { simplePattern } from "./patterns.js";
import { atMost, COMMON_FORMATS, formats, patterns, type Rules } from "../rules.js";

export const anthropic: Rules = {
  target: "anthropic",
  optionalKeys: "budgeted",
  maps: false,
  tuples: "none",
  anyJson: false,
  root: "object",
  recursion: "none",
  rootRef: false,
  defaults: true,
  typeLists: true,
  bareLiterals: true,
  omitsEmptyRequired: true,
  requiredFirst: true,
  anyCase: true,
  savesTokens: true,
  takes: {
    // "Large" repeat counts are refused, without a published figure.
    pattern: patterns((it) => simplePattern(it, 99)),
    format: formats(...COMMON_FORMATS, "uri"),
    minItems: atMost(1),
  },
  toolNames: { key: /^[\w.-]{1,64}$/ },
  // The documented limit is 24 optional properties, but grammars fail to compile from 11 on Vertex.
  limits: { optionalProperties: 10, unions: 16, strictTools: 20 },
};
