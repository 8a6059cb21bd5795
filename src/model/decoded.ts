// Every type that travels as a string and is decoded. To add one, add an entry here, and to the
// runtime its decoder and its case in `encodeScalar`.
import type { Reader } from "../../templates/runtime/core/context.js";
import type { Constraint } from "./constraints.js";
import type { RuntimeName } from "./runtime-names.js";

type Definition<Name> = {
  typeName: string;
  /** What the string looks like on the wire. */
  spelling: Constraint;
  /** Told to the model, where the spelling does not say it. */
  meaning: string | undefined;
  /** What an issue says was expected. */
  expectation: string;
  /** Those that one string can spell too, so that a union of the two is refused. Either side may say so. */
  mistakenFor: Name[];
} & (
  | {
      /** A `class` is the global one named `typeName`. */
      is: "class" | "primitive";
      /** Gives `undefined` for what it cannot decode. */
      decoder: RuntimeName<(json: unknown) => object | bigint | undefined>;
      /** Where the value alone does not say how it is spelt. */
      encoder?: RuntimeName<(value: never) => string>;
    }
  /** The key of an index signature, which is checked and stays a string. */
  | { is: "key"; reader: RuntimeName<Reader> }
);

/** Lets entries name each other, with the compiler checking the names. */
function define<Name extends string>(
  table: Record<Name, Definition<NoInfer<Name>>>,
): Readonly<Record<Name, Definition<Name>>> {
  return table;
}

export const DECODED = define({
  date: {
    typeName: "Date",
    is: "class",
    spelling: { keyword: "format", value: "date-time" },
    meaning: undefined,
    expectation: "an RFC 3339 date-time with a time zone",
    decoder: "toDate",
    mistakenFor: [],
  },
  day: {
    typeName: "Date",
    is: "class",
    spelling: { keyword: "format", value: "date" },
    meaning: undefined,
    expectation: "a date such as 2027-01-02, which stands for midnight UTC",
    decoder: "toDay",
    encoder: "fromDay",
    mistakenFor: [],
  },
  bigint: {
    typeName: "bigint",
    is: "primitive",
    spelling: { keyword: "pattern", value: "^(0|-?[1-9][0-9]*)$" },
    meaning: "An integer, in digits.",
    expectation: "an integer in a string of digits",
    decoder: "toBigInt",
    mistakenFor: ["bytes"],
  },
  bytes: {
    typeName: "Uint8Array",
    is: "class",
    spelling: {
      keyword: "pattern",
      value: "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$",
    },
    meaning: "Bytes, in base64.",
    expectation: "base64 text",
    decoder: "toBytes",
    mistakenFor: ["bigint"],
  },
  url: {
    typeName: "URL",
    is: "class",
    spelling: { keyword: "format", value: "uri" },
    meaning: undefined,
    expectation: "an absolute URL, percent-encoded as in RFC 3986",
    decoder: "toUrl",
    mistakenFor: [],
  },
  "numeric-key": {
    typeName: "number",
    is: "key",
    spelling: {
      keyword: "pattern",
      value: "^(0|-?[1-9][0-9]*|-?(0|[1-9][0-9]*)[.][0-9]*[1-9])(e[+-][0-9]+)?$",
    },
    meaning: undefined,
    expectation: "a number as the key",
    reader: "numericKey",
    mistakenFor: [],
  },
});

export type Decoded = keyof typeof DECODED;

export function canBeMistaken(a: Decoded, b: Decoded): boolean {
  return DECODED[a].mistakenFor.includes(b) || DECODED[b].mistakenFor.includes(a);
}
