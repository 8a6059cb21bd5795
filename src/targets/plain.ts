import type { Rules } from "./rules.js";

/** Ordinary JSON and ordinary JSON Schema. */
export const plain: Rules = {
  target: "plain",
  optionalKeys: "real",
  maps: true,
  tuples: "all",
  anyJson: true,
  root: "anything",
  recursion: "anywhere",
  rootRef: true,
  defaults: true,
  takes: () => true,
  limits: {},
};
