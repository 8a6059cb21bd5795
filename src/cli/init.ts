import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { CONFIG_FILE, type Invocation } from "../config/invocation.js";
import { parseConfig } from "../config/load.js";
import { emitJson } from "../emit/schema/json.js";
import { UsageError } from "../diagnostics/errors.js";
import { writeTogether } from "../io/write.js";

const SCRIPTS = {
  schemas: "gen-schemas",
  "schemas:watch": "gen-schemas --watch",
  "schemas:check": "gen-schemas --check",
};

type Manifest = { scripts?: Record<string, string> } & Record<symbol, string>;

/** Adds what is missing, and changes nothing that is there. Returns what it did. */
export function init({ cwd, options }: Invocation): string[] {
  const config = parseConfig(
    {
      $schema: "./node_modules/gen-schemas/src/config/schema.json",
      targets: ["openai"],
      ...options,
    },
    "the options",
  );
  const manifestFile = `${cwd}/package.json`;
  const manifest = readManifest(manifestFile);
  const lines: string[] = [];
  const files: [string, string][] = [];

  if (existsSync(`${cwd}/${CONFIG_FILE}`)) lines.push(`Kept ${CONFIG_FILE}.`);
  else {
    files.push([`${cwd}/${CONFIG_FILE}`, emitJson(config)]);
    lines.push(`Wrote ${CONFIG_FILE}.`);
  }

  const added = Object.entries(SCRIPTS).filter(([name]) => !manifest.scripts?.[name]);
  if (added.length) {
    manifest.scripts = { ...manifest.scripts, ...Object.fromEntries(added) };
    const text = `${JSON.stringify(manifest, undefined, manifest[Symbol.for("indent")])}\n`;
    files.push([
      realpathSync(manifestFile),
      text.replaceAll("\n", manifest[Symbol.for("newline")] || "\n"),
    ]);
    lines.push(`Added the scripts ${added.map(([name]) => name).join(", ")}.`);
  }
  writeTogether(files);
  return [...lines, "Tag an exported type /** @structured */, then run gen-schemas."];
}

function readManifest(file: string): Manifest {
  if (!existsSync(file)) throw new UsageError("There is no package.json here. Run npm init first.");
  // npm's own parser, which remembers the indentation and line endings.
  const parse: (text: string) => Manifest = createRequire(import.meta.url)(
    "json-parse-even-better-errors",
  );
  try {
    return parse(readFileSync(file, "utf8"));
  } catch (error) {
    throw new UsageError(`package.json is not JSON: ${(error as Error).message}`);
  }
}
