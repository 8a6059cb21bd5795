// Each feature through the interface that users call, at a usual size and at ten times that.
import assert from "node:assert";
import { createRequire } from "node:module";
import { Ajv } from "ajv";
import { dynamicOutput, runTools, tool, toolbox } from "../dist/src/dynamic/index.js";
import { fakeClient, sample, toolCall } from "../dist/src/testing/index.js";
import { elapsed, interleaved, ns, perCall, table, times } from "./measure.js";
import { CLI, workspace } from "./workspace.js";

const require = createRequire(import.meta.url);

const range = (count, item) => Array.from({ length: count }, (_, i) => item(i));
const bySize = (size, make) => ({ small: make(size), large: make(10 * size) });

/** Objects of ten optional fields, which soon use up Anthropic's budgets. */
const optionals = (name, count) =>
  `/** @structured */ export interface ${name} { ${range(
    count / 10,
    (i) => `part${i}: { ${range(10, (j) => `field${i}_${j}?: string`).join("; ")} }`,
  ).join("; ")} }`;

const fields = (name, count) =>
  `/** @structured */ export interface ${name} { ${range(
    count,
    (i) => `field${i}: ${["string", "number", "Email", "Date", "string[]"][i % 5]}`,
  ).join("; ")} }`;

const SOURCE = `
export class Money { constructor(readonly cents: number) {} }
/** @codec */ export const money = {
  decode: (cents: number): Money => new Money(cents),
  encode: (value: Money): number => value.cents,
};
/** @structured */ export interface Priced { lines: { sku: string; price: Money }[] }
/** @structured */ export interface Unpriced { lines: { sku: string; price: number }[] }

/** @structured */ export interface Tree { name: string; kids: Tree[] }
/** @structured */ export interface Unique { name: string; /** @uniqueItems */ kids: Unique[] }

/** @choices */ export type Label = string;
/** @structured */ export interface Triage { title: string; labels: Label[]; details?: Fields20 }

/** @format email */ type Email = string;
${[50, 500].map((it) => optionals(`Optional${it}`, it)).join("\n")}
${[20, 200].map((it) => fields(`Fields${it}`, it)).join("\n")}`;

/** A spine of this depth, with a leaf beside each step. */
const treeOf = (depth) => ({
  name: `node ${depth}`,
  kids: depth ? [treeOf(depth - 1), { name: "leaf", kids: [] }] : [],
});

/** Nanoseconds for each size, and for the yardstick at each size if there is one. */
async function calls(size, make, yardstick) {
  const { small, large } = yardstick ? bySize(size, yardstick) : {};
  const contestants = {
    ...bySize(size, make),
    ...(small && { smallPeer: small, largePeer: large }),
  };
  return perCall(contestants, [undefined]);
}

/** The same for work that is too slow to loop, or asynchronous. */
async function runs(contestants, rounds) {
  const timed = Object.entries(contestants).map(([name, work]) => [
    name,
    async () => 1e6 * (await elapsed(work)),
  ]);
  return interleaved(Object.fromEntries(timed), rounds);
}

function row(label, { small, large, smallPeer, largePeer }) {
  const cell = (time, peer) => (peer ? `${ns(time)}, ${times(peer / time)}` : ns(time));
  return [label, cell(small, smallPeer), cell(large, largePeer), times(large / small)];
}

async function codecs({ Priced, Unpriced }) {
  const jsonOf = (count) => ({ lines: range(count, (i) => ({ sku: `sku ${i}`, price: i })) });
  const reading = (type) => (count) => type.fromValue.bind(type, jsonOf(count));
  const writing = (type) => (count) => type.toValue.bind(type, type.fromValue(jsonOf(count)));
  assert.deepEqual(writing(Priced)(3)(), jsonOf(3));
  return [
    row(
      "`fromValue`, 10 codec values; plain numbers",
      await calls(10, reading(Priced), reading(Unpriced)),
    ),
    row("`toValue` of them; plain numbers", await calls(10, writing(Priced), writing(Unpriced))),
  ];
}

async function fit(types) {
  const building = (target) => (count) => {
    const project = workspace({ "src/types.ts": optionals("Root", count) });
    return () => project.node(CLI, "--no-format", "--no-cache", "--target", target);
  };
  const { small: smallPeer, large: largePeer } = bySize(500, building("gemini"));
  const builds = await runs({ ...bySize(500, building("anthropic")), smallPeer, largePeer }, 3);

  const reading = (target, typeAndValue) => (size) => {
    const [type, value] = typeAndValue(size);
    const form = type.for(target);
    const text = JSON.stringify(form.toValue(value));
    assert.deepEqual(form.fromText(text), value);
    return () => form.fromText(text);
  };
  const beside = (size, make) => calls(size, reading("anthropic", make), reading("plain", make));
  const halfFilled = (count) => [
    types[`Optional${count}`],
    Object.fromEntries(
      range(count / 10, (i) => [
        `part${i}`,
        Object.fromEntries(range(5, (j) => [`field${i}_${2 * j}`, "some text"])),
      ]),
    ),
  ];
  return [
    row("Fit: the command on 500 optional fields; for Gemini", builds),
    row("Fit: `fromText`, 50 fields, most as lists; the plain form", await beside(50, halfFilled)),
    row(
      "Fit: `fromText`, 10 levels, most as JSON text; the plain form",
      await beside(10, (it) => [types.Tree, treeOf(it)]),
    ),
  ];
}

async function choices({ Triage }) {
  const listsOf = (count) => ({ Label: range(count, (i) => `label ${i}`) });
  const reply = { title: "A title", labels: listsOf(5).Label };
  const making = (count) => Triage.withChoices.bind(Triage, listsOf(count));
  assert(!making(20)().safeFromValue({ ...reply, labels: ["other"] }).ok);
  const asking = (count) => {
    const make = making(count);
    return () => make().schema();
  };
  const reading = (type) => () => type.fromValue(reply);
  return [
    row("`withChoices`, 20 values", await calls(20, making)),
    row("`withChoices`, and its `schema()`", await calls(20, asking)),
    row(
      "`fromValue` with them; with no list",
      await calls(
        20,
        (it) => reading(making(it)()),
        () => reading(Triage),
      ),
    ),
  ];
}

async function loop({ Fields20, Fields200, Triage }) {
  const tools = toolbox(
    [Triage, Fields20, Fields200].map((parameters) => tool({ parameters, run: () => "Done." })),
  );
  const call = toolCall("Triage", { title: "A title", labels: ["bug"] });
  const answer = sample(Fields20);
  const TURNS = 1000;
  const running = (turns) => async () => {
    for (let done = 0; done < TURNS; done += turns) {
      const client = fakeClient(...range(turns - 1, () => call), answer);
      const messages = [{ role: "user", content: "Go." }];
      const run = await runTools(client, { messages, tools, output: Fields20, maxTurns: turns });
      assert.equal(run.attempts, turns);
    }
  };
  const { small, large } = await runs(bySize(10, running), 5);
  return [row("`runTools`, each of 10 turns", { small: small / TURNS, large: large / TURNS })];
}

/** GitHub's schema of one event, with only the definitions that it reaches. */
function webhookSchema(names) {
  const { definitions: all, $schema } = require("@octokit/webhooks-schemas");
  const reached = new Set(names);
  for (const name of reached)
    for (const [, it] of JSON.stringify(all[name]).matchAll(/"#\/definitions\/([^"]+)"/g))
      reached.add(it);
  const definitions = Object.fromEntries([...reached].map((it) => [it, all[it]]));
  return { $schema, definitions, $ref: `#/definitions/${names[0]}` };
}

async function dynamic() {
  const { examples } = require("@octokit/webhooks-examples").find((it) => it.name === "push");
  const push = examples.at(-1);
  const cases = {
    small: [webhookSchema(["commit"]), examples.find((it) => it.commits.length).commits[0]],
    large: [webhookSchema(["push$event"]), push],
  };
  const contestants = Object.entries(cases).flatMap(([size, [schema, value]]) => {
    const json = dynamicOutput("event", schema).toValue(value);
    const ajv = () =>
      new Ajv({ strict: false, validateFormats: false, meta: false, validateSchema: false });
    return [
      [size, () => dynamicOutput("event", schema).fromValue(json)],
      [`${size}Peer`, () => assert(ajv().compile(schema)(value))],
    ];
  });
  const bytes = Object.values(cases).map(([schema]) =>
    JSON.stringify(schema).length.toLocaleString("en-US"),
  );
  return [
    row(
      `\`dynamicOutput\` and a first parse, ${bytes.join(" and ")} bytes; Ajv`,
      await runs(Object.fromEntries(contestants), 21),
    ),
  ];
}

async function samples(types) {
  let seed = 0;
  const drawing = (count) => () => sample(types[`Fields${count}`], { seed: seed++ });
  return [row("`sample`, 20 fields", await calls(20, drawing))];
}

async function uniqueItems({ Unique, Tree }) {
  const reading = (type) => (depth) => type.fromValue.bind(type, treeOf(depth));
  assert(!Unique.safeFromValue({ name: "", kids: [treeOf(3), treeOf(3)] }).ok);
  return [
    row(
      "Recursive `@uniqueItems`, 10 levels; without the tag",
      await calls(10, reading(Unique), reading(Tree)),
    ),
  ];
}

export default async function features() {
  const project = workspace({ "src/types.ts": SOURCE });
  project.node(CLI, "--no-format", "--target", "openai,anthropic");
  const types = await project.load("generated/index");
  const rows = [];
  for (const job of [codecs, fit, choices, loop, dynamic, samples, uniqueItems])
    rows.push(...(await job(types)));
  table(
    "Features",
    ["Job; its yardstick", "At that size", "At ten times the size", "Growth"],
    rows,
  );
}
