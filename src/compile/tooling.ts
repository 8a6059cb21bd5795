// Files that keep the user's formatter, linter and pull requests away from what nobody reads.
import { INTERNAL, type OutputFile } from "../emit/modules/paths.js";
import { emitJson } from "../emit/schema/json.js";

// Prettier skips a file without a pragma, but thinks that all JSON has one. JSON is also YAML.
const PRETTIER = emitJson({
  requirePragma: true,
  overrides: [{ files: "*.json", options: { parser: "yaml" } }],
});

const OFF = { enabled: false };
const BIOME = emitJson({ root: false, formatter: OFF, linter: OFF, assist: OFF });

const FOLDED = [
  `/${INTERNAL}/**`,
  "/schemas/*/*.relaxed.json",
  "/schemas/.prettierrc.json",
  "/schemas/biome.json",
  "/client/index.ts",
  "/index.ts",
  "/.gitattributes",
];

/** Where the user has a file of their own at one of these paths, theirs stays. */
export const TOOLING: OutputFile[] = [
  [".gitattributes", FOLDED.map((it) => `${it} linguist-generated\n`).join("")],
  ...[INTERNAL, "schemas"].flatMap((folder): OutputFile[] => [
    [`${folder}/.prettierrc.json`, PRETTIER],
    [`${folder}/biome.json`, BIOME],
  ]),
];
