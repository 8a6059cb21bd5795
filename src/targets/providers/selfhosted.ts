// What llama.cpp, Ollama and vLLM's xgrammar all take.
import { LEAST_GRAMMAR_ROOM } from "../../../templates/runtime/grammar-size.js";
import { has, limitOf, type Constraints } from "../../model/constraints.js";
import { grammarPattern, MAX_REPEATS } from "./grammar-patterns.js";
import { atMost, patterns, type Condition, type Rules } from "../rules.js";

const NATIVE_FORMATS: unknown[] = ["date-time", "date", "time", "uuid"];

const ATOM = "[A-Za-z0-9!#-'*+/=?_`{-~^-]+";
const LABEL = "[A-Za-z0-9]+(-+[A-Za-z0-9]+)*";
/** llama.cpp has no such format, and xgrammar's refuses valid addresses. */
const EMAIL = `^${ATOM}([.]${ATOM})*@${LABEL}([.]${LABEL})+$`;

const hasNativeFormat = (all: Constraints): boolean =>
  all.some((it) => it.keyword === "format" && NATIVE_FORMATS.includes(it.value));

/** llama.cpp can hang on a larger bound. */
const isSmall = (bound: number): boolean => Math.abs(bound) < 2 ** 31;

/** The servers limit only integers, and read one keyword for each side. */
function integerBound(keyword: "minimum" | "maximum"): Condition {
  return (_, all) => {
    const minimum = Math.max(
      Math.ceil(limitOf(all, "minimum") ?? -Infinity),
      Math.floor(limitOf(all, "exclusiveMinimum") ?? -Infinity) + 1,
    );
    const maximum = Math.min(
      Math.floor(limitOf(all, "maximum") ?? Infinity),
      Math.ceil(limitOf(all, "exclusiveMaximum") ?? Infinity) - 1,
    );
    const value = { minimum, maximum }[keyword];
    const isExact = has(all, "integer") && isSmall(value) && minimum <= maximum;
    // Where a bound stands alone, xgrammar misreads a negative one, and llama.cpp a minimum such as 100.
    const isSafeAlone = value >= 0 && (keyword === "maximum" || value < 100);
    return isExact && (isSafeAlone || [minimum, maximum].every(isSmall)) && { keyword, value };
  };
}

export const selfhosted: Rules = {
  target: "selfhosted",
  optionalKeys: "real",
  // Beside declared keys, llama.cpp's rule for the others lets broken JSON through, or does not compile.
  maps: "alone",
  tuples: "fixed",
  // llama.cpp reads the empty schema as "any object", and Ollama refuses one that has only a description.
  anyJson: "union",
  root: "typed",
  recursion: "anywhere",
  rootRef: false,
  // No grammar uses a default, and llama.cpp takes a key `$ref` in one for a reference.
  defaults: false,
  requiredFirst: true,
  // String lengths are left out: under them xgrammar refuses escapes such as \n.
  takes: {
    minimum: integerBound("minimum"),
    exclusiveMinimum: integerBound("minimum"),
    maximum: integerBound("maximum"),
    exclusiveMaximum: integerBound("maximum"),
    pattern: (value, all) => !hasNativeFormat(all) && patterns(grammarPattern)(value, all),
    format: (value, all) =>
      NATIVE_FORMATS.includes(value) ||
      (value === "email" && !hasNativeFormat(all) && { keyword: "pattern", value: EMAIL }),
    minItems: atMost(MAX_REPEATS),
    maxItems: atMost(MAX_REPEATS),
  },
  // xgrammar does not escape keys, llama.cpp takes `$ref` for a reference, and Ollama an empty key for the root.
  takesKey: (key) => JSON.stringify(key) === `"${key}"` && key !== "$ref" && key !== "",
  limits: { grammarBytes: LEAST_GRAMMAR_ROOM },
};
