import { gzipSync } from "node:zlib";
import { interleaved, ms, table, times } from "./measure.js";
import { typiaModule, valibotModule, zodModule } from "./peers.js";
import { each, manyShapes, random, SHAPES, sourceOf, valueOf } from "./shapes.js";
import { generatedShapes } from "./values.js";
import { CLI, workspace } from "./workspace.js";

const bytes = (text) => Buffer.byteLength(text).toLocaleString("en-US");

function bundleSizes(project) {
  const gzipped = (code) =>
    bytes(
      gzipSync(project.write({ "entry.js": code }).bundle("entry.js", { minify: true }), {
        level: 9,
      }),
    );
  const rows = ["Small", "Invoice"].map((name) => {
    const shape = { [name]: SHAPES[name] };
    const ours = ["from_value", name].map(
      (it) => `export { ${it} } from "./generated/${name}.js";`,
    );
    return [name, ...[...ours, valibotModule(shape), zodModule(shape, false)].map(gzipped)];
  });
  table(
    "Bundle bytes, minified and gzipped",
    ["Type", "`from_value`", "The whole output type", "Valibot", "Zod"],
    rows,
  );
}

async function importTimes() {
  const shapes = manyShapes(200);
  const project = workspace({ "src/types.ts": sourceOf(shapes) });
  project.node(CLI, "--no-format");
  const modules = {
    ours: 'export * from "./generated/index.js";',
    parsers: each(
      shapes,
      (name) => `export { from_value as ${name} } from "./generated/${name}.js";`,
    ),
    valibot: valibotModule(shapes),
    typia: typiaModule(shapes, project),
    zod: zodModule(shapes, true),
    empty: "export const Type0 = (it) => it;",
  };
  const input = JSON.stringify(valueOf(shapes.Type0, random(1)));
  const samplers = Object.entries(modules).map(([name, code]) => {
    const main = `const start = performance.now();
      const { Type0 } = await import("./${name}.js");
      (Type0.fromValue ?? Type0)(${input});
      const time = performance.now() - start;
      console.log(time);`;
    project.write({ "entry.js": code }).write({
      [`${name}.js`]: project.bundle("entry.js", { minify: true }),
      [`run-${name}.js`]: main,
    });
    return [name, () => Number(project.node(`run-${name}.js`))];
  });
  const t = await interleaved(Object.fromEntries(samplers), 21);
  const row = (label, time) => [
    label,
    ms(time),
    ...[t.valibot, t.typia, t.zod, t.empty].map((it) => times(it / time)),
  ];
  table(
    "Import and first call, 200 types in one bundle",
    ["Ours", "Time", "Valibot", "typia", "Compiled Zod", "An empty module"],
    [row("`from_value`", t.parsers), row("Whole output types", t.ours)],
  );
}

export default async function footprint() {
  const project = generatedShapes();
  bundleSizes(project);
  await importTimes();
}
