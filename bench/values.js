import assert from "node:assert";
import { pathToFileURL } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { dynamicOutput } from "../dist/src/dynamic/index.js";
import { elapsed, interleaved, ns, perCall, table, times } from "./measure.js";
import { zodModule } from "./peers.js";
import { referenceModule } from "./reference.js";
import { each, random, SHAPES, sourceOf, valueOf } from "./shapes.js";
import { CLI, workspace } from "./workspace.js";

const withoutNulls = (value) => JSON.parse(JSON.stringify(value), (_, it) => it ?? undefined);

export function textsOf(name) {
  const next = random(7);
  return Array.from({ length: name === "Large" ? 8 : 200 }, () =>
    JSON.stringify(valueOf(SHAPES[name], next)),
  );
}

export function generatedShapes() {
  const tools = each(
    SHAPES,
    (name) => `/** @tool */\nexport function take${name}(args: ${name}): number { return 1; }`,
  );
  const project = workspace({ "src/types.ts": `${sourceOf(SHAPES)}\n${tools}` });
  project.node(CLI, "--no-format");
  return project;
}

export default async function values() {
  const project = generatedShapes();
  const ours = await project.load("generated/index");
  const { tools } = await project.load("generated/tools");
  const load = (name, code) =>
    import(pathToFileURL(project.write({ [name]: code }).path(name)).href);
  const zod = await load("zod.js", zodModule(SHAPES, true));
  const reference = await load("reference.js", referenceModule(SHAPES));

  const rows = [];
  const others = [];
  for (const name of Object.keys(SHAPES)) {
    const type = ours[name];
    const { from_value } = await import(
      pathToFileURL(project.path(`js/generated/${name}.js`)).href
    );
    const inputs = textsOf(name).map((it) => JSON.parse(it));
    const parsers = {
      ours: type.fromValue,
      from_value,
      zod: zod[name],
      reference: reference[name],
    };
    const t = await perCall(parsers, inputs);
    // Afterwards: where a young parser's results outlive a collection, V8 puts all later ones in its old heap.
    for (const input of inputs) {
      for (const parse of Object.values(parsers))
        assert.deepStrictEqual(parse(input), withoutNulls(input));
    }
    rows.push([
      name,
      ns(t.ours),
      ns(t.from_value),
      times(t.zod / t.ours),
      times(t.reference / t.ours),
    ]);

    const schema = zod[`${name}Schema`];
    const invalid = inputs.map((it) => ({ ...it, [Object.keys(it)[0]]: { wrong: true } }));
    assert(invalid.every((it) => !type.safeFromValue(it).ok && !schema.safeParse(it).success));
    const bad = await perCall(
      {
        ours: (it) => type.safeFromValue(it).error.issues,
        zod: (it) => schema.safeParse(it).error.issues,
      },
      invalid,
    );
    const standard = await perCall(
      { ours: type["~standard"].validate, zod: schema["~standard"].validate },
      inputs,
    );
    const dynamic = dynamicOutput(name, type.for("plain").schema());
    assert.deepStrictEqual(
      inputs.map((it) => dynamic.fromValue(it)),
      inputs.map((it) => type.fromValue(it)),
    );
    const validate = new Ajv2020().compile(type.relaxedSchema());
    const runTime = await perCall(
      { ours: dynamic.fromValue, ajv: (it) => validate(it) && stripNulls(it) },
      inputs,
    );
    const typed = inputs.map((it) => type.fromValue(it));
    const encoded = await perCall({ ours: type.toValue, stringify: JSON.stringify }, typed);
    const calls = inputs.map((it) => ({
      id: "1",
      name: `take${name}`,
      arguments: it,
      form: "openai",
    }));
    others.push([
      name,
      `${ns(bad.ours)}, ${times(bad.zod / bad.ours)}`,
      `${ns(standard.ours)}, ${times(standard.zod / standard.ours)}`,
      `${ns(runTime.ours)}, ${times(runTime.ajv / runTime.ours)}`,
      `${ns(encoded.ours)}, ${times(encoded.stringify / encoded.ours)}`,
      ns(await perDispatch(tools, calls)),
    ]);
  }
  // Last, because V8 compiles a parser differently once it has met an unknown key.
  for (const name of Object.keys(SHAPES))
    for (const parse of [ours[name].fromValue, zod[name], reference[name]])
      assert.throws(() => parse({ ...JSON.parse(textsOf(name)[0]), unknown: 1 }));
  table("Values", ["Type", "`fromValue`", "`from_value`", "Compiled Zod", "The reference"], rows);
  table(
    "Other calls",
    [
      "Type",
      "Invalid input; Zod",
      "`~standard`; Zod",
      "`dynamicOutput`; Ajv",
      "`toValue`; `JSON.stringify`",
      "Tool dispatch",
    ],
    others,
  );
}

function stripNulls(value) {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(stripNulls);
  const out = {};
  for (const key in value) if (value[key] !== null) out[key] = stripNulls(value[key]);
  return out;
}

async function perDispatch(tools, calls) {
  const round = async () => {
    for (const call of calls) assert.equal((await tools.dispatch(call)).value, 1);
  };
  for (let i = 0; i < 20; i++) await round();
  const { ours } = await interleaved({ ours: () => elapsed(round) }, 51);
  return (ours * 1e6) / calls.length;
}
