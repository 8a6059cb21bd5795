import assert from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Ajv } from "ajv";
import { elapsed, interleaved, ms, table, times } from "./measure.js";
import { manyShapes, random, spell, valueOf } from "./shapes.js";
import { CLI, ROOT, workspace } from "./workspace.js";

const PEER = join(
  import.meta.dirname,
  "node_modules/ts-json-schema-generator/bin/ts-json-schema-generator.js",
);
const STARTUP = join(ROOT, "node_modules/.cache/gen-schemas/startup");
const PEAK = 'process.on("exit", () => console.log("\\npeak", process.resourceUsage().maxRSS));';
const tsconfig = (types) => ({
  compilerOptions: {
    module: "nodenext",
    target: "es2022",
    strict: true,
    skipLibCheck: true,
    types,
  },
  include: ["src"],
});

/** Ten interfaces to a file, each with a comment. */
function filesOf(shapes) {
  const files = {};
  Object.entries(shapes).forEach(([name, type], i) => {
    const path = `src/types${Math.floor(i / 10)}.ts`;
    files[path] =
      `${files[path] ?? ""}/**\n * About ${name}.\n * @structured\n */\nexport interface ${name} ${spell(type, "typescript")}\n`;
  });
  return files;
}

const SERVICE = `import Anthropic from "@anthropic-ai/sdk";\nimport OpenAI from "openai";\nimport * as z from "zod";\nexport const clients = [new OpenAI(), new Anthropic(), z.string()];\n`;

function synthetic(count, extra = {}, types = []) {
  const shapes = manyShapes(count);
  return {
    shapes,
    project: workspace({
      "tsconfig.json": tsconfig(types),
      ".peak.cjs": PEAK,
      ...filesOf(shapes),
      ...extra,
    }),
  };
}

function real(type, from, args) {
  const source = `import type { ${type} } from "${from}";\n/** @structured */\nexport type Root = ${type};\n`;
  return {
    args,
    project: workspace({ "tsconfig.json": tsconfig([]), ".peak.cjs": PEAK, "src/root.ts": source }),
  };
}

const peer = (project, ...node) =>
  project.node(
    ...node,
    PEER,
    "--path",
    "src/*.ts",
    "--tsconfig",
    "tsconfig.json",
    "--no-type-check",
    "--out",
    "peer.json",
  );

/** Both tools' schemas take the same values. */
function checkAgreement(project, shapes) {
  const read = (path) => JSON.parse(readFileSync(project.path(path), "utf8"));
  const { definitions } = read("peer.json");
  for (const [name, type] of Object.entries(shapes).slice(0, 20)) {
    const value = JSON.parse(JSON.stringify(valueOf(type, random(1))), (_, it) => it ?? undefined);
    const { $schema: _dialect, ...relaxed } = read(`generated/schemas/openai/${name}.relaxed.json`);
    for (const schema of [relaxed, definitions[name]])
      assert.deepEqual(
        [value, { ...value, other: 1 }].map((it) => new Ajv().validate(schema, it)),
        [true, false],
      );
  }
}

async function race(label, { project, shapes, args = [] }, rounds) {
  const ours = (...more) => project.node(CLI, "--no-format", ...args, ...more);
  const cold =
    (...more) =>
    () => (project.setAside("generated", "node_modules"), elapsed(() => ours(...more)));
  const t = await interleaved({ peer: () => elapsed(() => peer(project)), cold: cold() }, rounds);
  if (shapes) checkAgreement(project, shapes);
  ours();
  const warm = await interleaved(
    {
      peer: () => elapsed(() => peer(project)),
      build: () => elapsed(() => ours()),
      check: () => elapsed(() => ours("--check")),
    },
    rounds,
  );
  const megabytes = (output) => Math.round(/peak (\d+)/.exec(output)[1] / 1024);
  const peaks = [
    project.node("-r", "./.peak.cjs", CLI, "--no-format", "--no-cache", ...args),
    peer(project, "-r", "./.peak.cjs"),
  ].map(megabytes);
  const beside = (time, peerTime) => `${ms(time)}, ${times(peerTime / time)}`;
  return [
    label,
    ms(t.peer),
    beside(t.cold, t.peer),
    beside(warm.build, warm.peer),
    beside(warm.check, warm.peer),
    `${peaks[0]} / ${peaks[1]} MB`,
  ];
}

let edits = 0;

/** From saving one file to the line that says its output is written. */
async function watchRace(project, ...args) {
  const child = spawn(process.execPath, [CLI, "--watch", ...args], { cwd: project.dir });
  await once(child.stdout, "data");
  const original = readFileSync(project.path("src/types0.ts"), "utf8");
  const edit = async () => {
    await sleep(100);
    return elapsed(async () => {
      project.write({ "src/types0.ts": original.replace("{", `{ edit${edits++}: string;`) });
      let output = "";
      while (!/ 4 written|Failed/.test(output)) [output] = await once(child.stdout, "data");
      assert.doesNotMatch(String(output), /Failed/);
    });
  };
  const t = await interleaved({ edit, peer: () => elapsed(() => peer(project)) }, 9);
  child.kill();
  await once(child, "exit");
  return t;
}

export default async function generation() {
  const rows = [
    await race("5 types", synthetic(5), 7),
    await race("200 types", synthetic(200), 7),
    await race("2,000 types", synthetic(2000), 5),
    await race("5 types in a service", synthetic(5, { "src/service.ts": SERVICE }, ["node"]), 5),
    await race("Slack's `SectionBlock`", real("SectionBlock", "@slack/types"), 5),
    await race(
      "Octokit's `WebhookEvent`, plain",
      real("WebhookEvent", "@octokit/webhooks-types", ["--target", "plain"]),
      3,
    ),
  ];
  table(
    "The command",
    ["Project", "Peer", "Cold", "Unchanged", "Unchanged, `--check`", "Peak memory, ours / peer"],
    rows,
  );

  const { project } = synthetic(200, {
    ".prettierrc": {},
    ".prettierignore": "",
    "gen-schemas.config.json": { limits: { anthropic: { unions: 100 } } },
  });
  const cold =
    (...args) =>
    () => (
      project.setAside("generated", "node_modules"),
      elapsed(() => project.node(CLI, ...args))
    );
  const first =
    (...args) =>
    () => (rmSync(STARTUP, { recursive: true, force: true }), cold(...args)());
  const t = await interleaved(
    {
      peer: () => elapsed(() => peer(project)),
      all: cold("--no-format", "--target", "openai,anthropic,gemini,selfhosted,plain"),
      prettier: cold(),
      first: first("--no-format"),
      firstPrettier: first(),
      node: () => elapsed(() => project.node("-e", "")),
    },
    7,
  );
  const watched = [
    ["Watch, 200 types", await watchRace(project, "--no-format")],
    ["Watch, 200 types, with Prettier", await watchRace(project)],
    ["Watch, 2,000 types", await watchRace(synthetic(2000).project, "--no-format")],
  ];
  table(
    "Other runs",
    ["Run", "Time", "Peer"],
    [
      ...watched.map(([label, it]) => [label, ms(it.edit), times(it.peer / it.edit)]),
      ["Cold, 200 types, all five targets", ms(t.all), times(t.peer / t.all)],
      ["Cold, 200 types, with Prettier", ms(t.prettier), times(t.peer / t.prettier)],
      ["First after an install, 200 types", ms(t.first), times(t.peer / t.first)],
      ["The same, with Prettier", ms(t.firstPrettier), times(t.peer / t.firstPrettier)],
      ["Node running nothing", ms(t.node), times(t.peer / t.node)],
    ],
  );
}
