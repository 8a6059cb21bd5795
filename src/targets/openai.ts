import { COMMON_FORMATS, isSimplePattern, type Rules } from "./rules.js";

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
  takes({ keyword, value }) {
    if (keyword === "format") return COMMON_FORMATS.includes(value as string);
    if (keyword === "pattern") return isSimplePattern(value as string);
    return !/Length|Properties|unique/.test(keyword);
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
