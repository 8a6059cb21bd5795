import type { Rules } from "../rules.js";

/** Ordinary JSON and ordinary JSON Schema. */
export const plain: Rules = {
  target: "plain",
  optionalKeys: "real",
  maps: true,
  tuples: "all",
  anyJson: "empty",
  root: "anything",
  recursion: "anywhere",
  rootRef: true,
  defaults: true,
  takes: {
    minimum: true,
    exclusiveMinimum: true,
    maximum: true,
    exclusiveMaximum: true,
    multipleOf: true,
    minLength: true,
    maxLength: true,
    pattern: true,
    format: true,
    minItems: true,
    maxItems: true,
    uniqueItems: true,
    minProperties: true,
    maxProperties: true,
  },
  limits: {},
};
