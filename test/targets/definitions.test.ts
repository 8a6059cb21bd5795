import { expect, test } from "vitest";
import { eachSchema } from "../support/judges.js";
import { TARGETS, typeOf } from "../support/project.js";

const BODY = "{ street: string; city: string; country: string; zip: string; floor: number }";
const WORDS = '"january" | "february" | "march" | "april" | "august" | "september" | "november"';
const NOTE = "A comment that is long enough to be worth writing only once. ".repeat(3);
const DECLARATIONS = `interface Home ${BODY}\ninterface Work ${BODY}
  type Start = ${WORDS};\ntype End = ${WORDS};
  interface Enum { a: 1; b: 2; c: 3; d: 4 }`;

const namesIn = (schema) => Object.keys(schema.$defs ?? {}).toSorted();

test.each([
  ["{ added: Home[]; removed: Home[] }", ["HomeList"]],
  ["{ from: Home; to: Home }", ["Home"]],
  [`{ added: ${BODY}; removed: ${BODY} }`, ["Object"]],
  ["{ a: Home; b: Work }", ["Object"]],
  ["{ a: Home[]; b: Work[] }", ["ObjectList"]],
  [`{ a: Home; b: Home; c: ${BODY} }`, ["Object"]],
  ["{ a: Start; b: Start; c: Start }", ["Start"]],
  ["{ a: Start; b: End; c: End }", ["Enum"]],
  ["{ a: Start; b: End; c: End; d: Enum; e: Enum }", ["Enum", "SharedEnum"]],
  ["{ a: Home | null; b: Home | null }", ["HomeOrNull"]],
  [`{\n/** ${NOTE} */ first: string;\n/** ${NOTE} */ last: string }`, ["String"]],
])("%s defines %j", async (type, names) => {
  const T = await typeOf(type, DECLARATIONS, { targets: ["plain"] });
  expect(namesIn(T.schema())).toEqual(names);
});

test("no form names a definition after a field, or after one of two types", async () => {
  const T = await typeOf(
    `{ added?: Home[]; removed?: Work[]; opened: Record<string, Home>; closed: Record<string, Work>;
      early: [Start, Home]; late: [End, Work] }`,
    DECLARATIONS,
    { targets: TARGETS },
  );
  for (const form of TARGETS.map((it) => T.for(it))) {
    for (const schema of [form.schema(), form.relaxedSchema()]) {
      expect(namesIn(schema)).not.toEqual([]);
      expect(namesIn(schema).join()).not.toMatch(
        /added|removed|opened|closed|early|late|home|work|start|end/i,
      );
      eachSchema(schema, ({ $ref }) => {
        if ($ref) expect(namesIn(schema)).toContain($ref.split("/").at(-1));
      });
    }
  }
});

test("a recursive type keeps its name, beside a list of itself that has none", async () => {
  const T = await typeOf("{ top: Tree }", "interface Tree { children: Tree[] }");
  expect(namesIn(T.schema())).toEqual(["Tree", "TreeList"]);
});
