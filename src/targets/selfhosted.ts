// What vLLM, llama.cpp and Ollama all take.
import { has } from "../model/constraints.js";
import { formats, isSimplePattern, type Condition, type Rules } from "./rules.js";

const onIntegers: Condition = (value, all) => has(all, "integer") && Number.isSafeInteger(value);

export const selfhosted: Rules = {
  target: "selfhosted",
  optionalKeys: "real",
  maps: true,
  tuples: "fixed",
  anyJson: true,
  // llama.cpp reads an empty root schema as "any object".
  root: "typed",
  recursion: "anywhere",
  rootRef: false,
  defaults: true,
  // String lengths are left out: under them xgrammar refuses escapes such as \n.
  takes: {
    minimum: onIntegers,
    exclusiveMinimum: onIntegers,
    maximum: onIntegers,
    exclusiveMaximum: onIntegers,
    pattern: (value, all) => isGrammarPattern(String(value)) && !has(all, "format"),
    format: formats("date-time", "date", "time", "uuid"),
    minItems: true,
    maxItems: true,
  },
  // xgrammar writes keys and enum values into its grammar without escaping them.
  takesLiteral: (value) => !needsEscape(String(value)),
  takesKey: (key) => !needsEscape(key),
  limits: {},
};

function needsEscape(text: string): boolean {
  return JSON.stringify(text).length !== text.length + 2;
}

/**
 * Grammars match a pattern against the whole of a string's JSON text. That is the same thing only
 * if it is anchored and matches nothing that JSON escapes.
 */
function isGrammarPattern(pattern: string): boolean {
  const plain = pattern.replace(/\\[dw.^$*+?()[\]{}|/-]/g, "x");
  if (
    !isSimplePattern(pattern) ||
    /["\\]|\[\^|[^ -~]|[ !-/:-@]-[^\]]*\]|[0-9A-Z[]-[\]-~]/.test(plain)
  )
    return false;
  let outer = plain.replace(/\[[^\]]*\]/g, "x");
  if (/\.|.\^|\$.|[*+?}]\?/.test(outer)) return false;
  while (/\([^()]*\)/.test(outer)) outer = outer.replace(/\([^()]*\)/g, "x");
  return /^\^[^|]*\$$/.test(outer);
}
