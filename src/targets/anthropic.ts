import { COMMON_FORMATS, isSimplePattern, type Rules } from "./rules.js";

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
  requiredFirst: true,
  anyCase: true,
  takes({ keyword, value }) {
    if (keyword === "format") return value === "uri" || COMMON_FORMATS.includes(value as string);
    // "Large" repeat counts are refused, without a published figure.
    if (keyword === "pattern")
      return isSimplePattern(value as string) && !/[{,]\d{3,}[,}]/.test(value as string);
    return keyword === "minItems" && Number(value) <= 1;
  },
  toolNames: { key: /^[\w.-]{1,64}$/ },
  // The documented limit is 24 optional properties, but grammars fail to compile from 11 on Vertex.
  limits: { optionalProperties: 10, unions: 16, strictTools: 20 },
};
