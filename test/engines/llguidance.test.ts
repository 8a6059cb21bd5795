import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { project, TARGETS } from "../support/project.js";
import { randomPatterns } from "../support/random-patterns.js";
import { randomTypes, sourceOf } from "../support/random-types.js";
import { DEEP, ENFORCED, OTHERS } from "./fixtures.js";

const SCRIPT = `
import json, sys
from llguidance import LLMatcher
grammars = map(LLMatcher.grammar_from_json_schema, json.load(sys.stdin))
json.dump([LLMatcher.validate_grammar(it) for it in grammars], sys.stdout)`;

/** For each schema, why llguidance cannot compile it, or an empty string. */
function faultsOf(schemas) {
  const input = JSON.stringify(schemas.map((it) => JSON.stringify(it)));
  const { status, stdout, stderr } = spawnSync("python3", ["-c", SCRIPT], {
    input,
    encoding: "utf8",
  });
  expect(status, `python3 must have llguidance; see CONTRIBUTING.md.\n${stderr}`).toBe(0);
  return JSON.parse(stdout);
}

test("llguidance refuses a pattern that is not respelt", () => {
  expect(faultsOf([{ type: "string", pattern: "^[a-z[\\]]*$" }])[0]).toContain("regex");
});

test("llguidance compiles every wire schema of every provider", async () => {
  const seed = Number(process.env.SEED ?? 1);
  const patterns = [
    ...randomPatterns(40, seed).filter((it) => !it.includes("*/")),
    "^[a&&b~~c]$",
    "^[+--]\\cJ\\0$",
    "^[^][\\b]$",
    "^\\u{1F642}\\uD83D\\uDE42$",
  ];
  const types = [
    ...[...ENFORCED, ...OTHERS, ...patterns.map((it) => `{ /** @pattern ${it} */ a: string }`)].map(
      (code, i) => ({ name: `Fixture${i}`, code }),
    ),
    ...randomTypes(40, seed),
  ];
  // The plain form states every constraint, and no provider is asked to enforce it.
  const targets = TARGETS.filter((it) => it !== "plain");
  const made = project(sourceOf(types));
  await made.generate({ targets });
  const api = made.load();
  const forms = types.flatMap(({ name, code }) =>
    // llguidance reads no JSON deeper than 128 levels. Only OpenAI and self-hosted servers use it.
    (code === DEEP ? ["openai", "selfhosted"] : targets).map((target) => ({
      code,
      target,
      schema: api[name].for(target).schema(),
    })),
  );
  const faults = faultsOf(forms.map((it) => it.schema));
  expect(faults).toHaveLength(forms.length);
  expect(
    forms.flatMap(({ code, target }, i) => (faults[i] ? [target, code, faults[i]] : [])),
  ).toEqual([]);
});
