import { beforeAll, expect, test } from "vitest";
import { faults, project, TARGETS } from "../support/project.js";

const NASTY = "*/ `${x}` \" ' \\ \n \u2028 \0 </script> $& const a: b = 1";
const made = project({
  "src/text.ts": `
    /** Ends *\\/ early, with \`\${code}\`, "quotes" and
     *
     * a paragraph. @jsx
     * @structured */
    export interface Text {
      literal: ${JSON.stringify(NASTY)} | "other";
      /** @default ${JSON.stringify(NASTY).replace("*/", "*\\/")} */
      fallback?: string;
      /** @pattern ^[/"'\`]\\$\\{$ */
      odd?: string;
      "a-b": 1;
      "": 1;
      "1st"?: 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9;
      "-dash"?: { "(": "x" | "y"; ";": 1[] };
      "%shared"?: [{ a: 1; b: 2; c: 3 }, { a: 1; b: 2; c: 3 }, 1];
      constructor?: string;
      toString: string;
      __proto__: { polluted: boolean };
      nested?: { __proto__?: { polluted: boolean } };
    }`,
  "src/names.ts": [
    "Error",
    "Record",
    "Index",
    "Object",
    "Array",
    "Date",
    "Map",
    "Source",
    "Result",
    "readSource",
    "tools",
  ]
    .map(
      (name) =>
        `/** @structured */ export interface ${name} { a?: string[]; b: { [key: string]: number } }`,
    )
    .join("\n"),
  "src/global.d.ts": "/** @structured */ interface Everywhere { a: 1 }",
  "src/default.ts": "/** @structured */ export default interface Main { a: 1 }",
  "src/renamed.ts": "/** @structured */ interface Inner { a: 1 }\nexport type { Inner as Outer };",
});
let types;

beforeAll(async () => {
  await made.generate({ targets: TARGETS });
  types = made.load();
});

const minimal = () =>
  JSON.parse(
    `{"literal":${JSON.stringify(NASTY)},"a-b":1,"":1,"toString":"t","__proto__":{"polluted":true}}`,
  );

test("users' text stays text", () => {
  expect(types.Text.description).toBe(
    'Ends *\\/ early, with `${code}`, "quotes" and\n\na paragraph. @jsx',
  );
  expect(types.Text.fromValue({ ...minimal(), odd: "`${" })).toMatchObject({
    literal: NASTY,
    fallback: NASTY,
    odd: "`${",
  });
  expect(types.Text.relaxedSchema().properties.literal.enum).toEqual([NASTY, "other"]);
});

test.each(TARGETS)("keys that objects inherit are ordinary keys in the %s form", (target) => {
  const Text = types.Text.for(target);
  const value = Text.fromValue(
    Text.toValue({ ...minimal(), nested: JSON.parse('{"__proto__":{"polluted":true}}') }),
  );
  for (const object of [value, value.nested]) {
    expect(Object.getPrototypeOf(object)).toBe(Object.prototype);
    expect(Object.getOwnPropertyDescriptor(object, "__proto__").value).toEqual({ polluted: true });
  }
  expect(Object.hasOwn(value, "constructor")).toBe(false);
  expect(Object.keys(Text.schema().properties)).toContain("__proto__");
  expect(
    faults(Text, { literal: "other", "a-b": 1, [target === "selfhosted" ? "_" : ""]: 1 }),
  ).toEqual(["toString", "__proto__"]);
});

test("types may have the names of globals and of generated files", () => {
  for (const name of [
    "Error",
    "Record",
    "Index",
    "Object",
    "Array",
    "Date",
    "Map",
    "Source",
    "Result",
    "readSource",
    "tools",
  ]) {
    expect(types[name].fromValue({ a: ["x"], b: [{ key: "k", value: 1 }] })).toEqual({
      a: ["x"],
      b: { k: 1 },
    });
  }
  const files = Object.keys(made.tree()).map((it) => it.toLowerCase());
  expect(new Set(files).size).toBe(files.length);
});

test("global types, default exports and renamed exports are generated", () => {
  for (const name of ["Everywhere", "Main", "Outer"])
    expect(types[name].fromValue({ a: 1 })).toEqual({ a: 1 });
});

test("imports no package, and only types from the sources", () => {
  for (const [path, text] of Object.entries(made.tree())) {
    for (const [line, from] of text.matchAll(/^(?:import|export|\}).* from "(.*)";$/gm)) {
      expect(from, path).toMatch(/^\./);
      expect(!from.includes("/src/") || line.startsWith("import type"), line).toBe(true);
    }
  }
});

test.each(["typescript", "typescript5"])(
  "compiles under %s with the strictest flags, without DOM or Node types",
  (compiler) => {
    expect(made.typeErrors(compiler, undefined, ["generated", "src"])).toBe("");
  },
);
