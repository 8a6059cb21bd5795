#!/usr/bin/env node
import { relative } from "node:path";
import { Command, CommanderError } from "commander";
import { generate } from "../build/generate.js";
import { settingsOf, type Options } from "../build/options.js";
import { GenerateError } from "../build/report.js";
import { Stop, UsageError } from "../errors.js";
import { version } from "../package.js";
import { plural } from "../text.js";

interface Flags extends Options {
  type?: string[];
  target?: string;
}

function optionsOf(files: string[], { type, target, ...flags }: Flags): Options {
  const targets = target?.split(",").map((it) => it.trim()) as Options["targets"];
  return {
    ...flags,
    ...(files.length && { files }),
    ...(type && { types: type }),
    ...(targets && { targets }),
  };
}

const program = new Command("gen-schemas")
  .description(
    "Generates strict schemas, relaxed schemas and typed parsers from types tagged /** @structured */.",
  )
  .version(version())
  .argument(
    "[files...]",
    "files, folders or globs to search (default: the tsconfig's files, else src/)",
  )
  .option("-p, --project <tsconfig>", "the tsconfig (default: the nearest)")
  .option(
    "-t, --type <name>",
    "an exported type to generate though untagged; repeats",
    (name, names: string[] = []) => [...names, name],
  )
  .option(
    "-o, --out <folder>",
    "the output folder (default: generated, inside the tsconfig's rootDir)",
  )
  .option(
    "--target <list>",
    "openai, anthropic, gemini, selfhosted or plain, with commas (default: openai)",
  )
  .option("--client", "also emit client/")
  .option("--line-comments", "use // comments as descriptions too")
  .option("--check", "write nothing; fail if the output is stale")
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()
  .action(async (files: string[], flags: Flags) => {
    const { out, types, tools, written, removed } = await generate(optionsOf(files, flags));
    const changes =
      written.length + removed.length
        ? `${written.length} written, ${removed.length} removed`
        : "up to date";
    console.log(
      `${plural(types.length, "type")}${tools.length ? ` and ${plural(tools.length, "tool")}` : ""} in ${relative(".", out) || "."}: ${changes}`,
    );
  });

program
  .command("explain [type]")
  .description("show each target's size, budgets, encodings and parser-only constraints")
  .action(async (type: string | undefined) => {
    const { explain } = await import("../build/explain.js");
    const { text, problems } = explain(type, settingsOf(optionsOf([], program.opts())));
    console.log(text);
    if (problems.length) throw new Stop(...problems);
  });

try {
  await program.parseAsync();
} catch (thrown) {
  const error =
    thrown instanceof Stop
      ? new GenerateError(thrown.problems, process.cwd())
      : (thrown as NodeJS.ErrnoException);
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2;
  else if (error instanceof GenerateError || error instanceof UsageError || error.syscall) {
    console.error(error instanceof GenerateError ? error.message : `error: ${error.message}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  } else throw error;
}
