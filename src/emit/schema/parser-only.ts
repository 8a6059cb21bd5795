import { phrase, type Constraints } from "../../model/constraints.js";
import type { Literal } from "../../model/shape.js";
import { orList } from "../../text.js";

/** A rule that a wire schema cannot state, so that only the parser enforces it. */
export type ParserOnly = { path: string } & (
  | { kind: "constraints"; constraints: Constraints }
  | { kind: "literals"; values: readonly Literal[] }
  | { kind: "numeric-keys"; besideFields: boolean }
  | { kind: "keys"; alternatives: Constraints[]; besideFields: boolean }
  | { kind: "distinct-keys" }
);

const phrases = (constraints: Constraints): string => constraints.map(phrase).join(", ");

/** For the model, and for `explain`. */
export function ruleInWords(rule: ParserOnly): string {
  switch (rule.kind) {
    case "constraints":
      return phrases(rule.constraints);
    case "literals":
      return `exactly ${orList(rule.values.map((it) => JSON.stringify(it)))}`;
    case "numeric-keys":
    case "keys": {
      const allowed = rule.kind === "keys" ? orList(rule.alternatives.map(phrases)) : "numbers";
      return `${rule.besideFields ? "other keys" : "keys"}: ${allowed}`;
    }
    case "distinct-keys":
      return "no repeated keys";
  }
}
