// Schemas with thousands of parts side by side.
import { expect, test } from "vitest";
import { dynamicOutput } from "../../src/dynamic/index.js";

const COUNT = 6000;
const list = (item, length = COUNT) => Array.from({ length }, (_, i) => item(i));
const keyed = (item, length) => Object.fromEntries(list((i) => [`k${i}`, item(i)], length));
const text = () => ({ type: "string" });
const wide = { type: "object", properties: keyed(text) };

// Only Ajv enforces `not`, so each wrong value shows that it still judges.
const notX = { type: "string", not: { const: "x" } };
const nested = (levels) =>
  levels
    ? { type: "object", properties: { ...keyed(text, 300), next: nested(levels - 1), notX } }
    : {};

test.each([
  ["properties", { ...wide, properties: { ...wide.properties, notX } }, { k1: "a" }, { notX: "x" }],
  ["properties at many levels", nested(20), { next: { k1: "a" } }, { next: { notX: "x" } }],
  ["elements", { type: "array", prefixItems: [notX, ...list(text)] }, ["a"], ["x"]],
  ["members", { anyOf: list((i) => ({ const: `v${i}` })) }, "v5", "x"],
  ["conditions", { allOf: [notX, ...list(text)] }, "a", "x"],
])(
  "a schema of thousands of %s builds, and is enforced",
  (_, schema, right, wrong) => {
    const T = dynamicOutput("large", schema);
    expect(T.fromValue(T.toValue(right))).toEqual(right);
    expect(T.for("plain").safeFromValue(wrong).error.kind).toBe("invalid");
  },
  30_000,
);

test.each([
  ["a oneOf", { oneOf: list((i) => ({ const: i }), 20_000) }],
  [
    "a chain",
    {
      $ref: "#/$defs/k0",
      $defs: keyed((i) => ({ items: { $ref: `#/$defs/k${(i + 1) % COUNT}` } })),
    },
  ],
])("%s that Ajv cannot compile is refused with its cause", (_, schema) => {
  expect(() => dynamicOutput("large", schema)).toThrow(/too large for Ajv.*oneOf.*chain/);
});
