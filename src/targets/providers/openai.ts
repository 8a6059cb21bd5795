import { simplePattern } from "./patterns.js";
import { COMMON_FORMATS, formats, patterns, type Rules } from "../rules.js";

export const openai: Rules = {
  target: "openai",
  optionalKeys: "nullable",
  maps: false,
  tuples: "none",
  anyJson: false,
  root: "object",
  recursion: "anywhere",
  rootRef: true,
  defaults: false,
  typeLists: true,
  savesTokens: true,
  takes: {
    minimum: true,
    exclusiveMinimum: true,
    maximum: true,
    exclusiveMaximum: true,
    multipleOf: true,
    pattern: patterns(simplePattern),
    format: formats(...COMMON_FORMATS),
    minItems: true,
    maxItems: true,
  },
  takesLiteral: (value) => !/["\n]/.test(String(value)),
  limits: {
    properties: 5000,
    depth: 10,
    enumValues: 1000,
    characters: 120_000,
    largeEnumValues: 250,
    largeEnumCharacters: 15_000,
  },
};
