import type * as runtime from "../../templates/runtime/index.js";

type Runtime = typeof runtime;

/** The name of a runtime function with that signature, so a table cannot name one that is missing. */
export type RuntimeName<Signature> = {
  [Name in keyof Runtime]: Runtime[Name] extends Signature ? Name : never;
}[keyof Runtime];
