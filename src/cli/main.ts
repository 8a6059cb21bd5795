import { Command, CommanderError, Option } from "commander";
import { run } from "../build/generate.js";
import { invocationOf, type Invocation, type Options } from "../config/invocation.js";
import { Stop } from "../diagnostics/errors.js";
import { version } from "../io/package.js";
import { TARGET_NAMES } from "../model/shape.js";
import { orList } from "../text.js";
import { printError, printNotice, printProgress, printRebuild, summary } from "./print.js";

interface Flags extends Options {
  type?: string[];
  target?: string;
  watch?: boolean;
}

function invocation(files: string[]): Invocation {
  const { type, target, watch: _watch, format, cache, ...flags } = program.opts<Flags>();
  const options = {
    ...flags,
    ...(files.length && { files }),
    ...(type && { types: type }),
    ...(target !== undefined && { targets: target.split(",").map((it) => it.trim()) }),
    // Commander sets these to true when their `--no-` flag is absent, which would override the config.
    ...(!format && { format }),
    ...(!cache && { cache }),
  };
  const words = process.argv.slice(2).filter((it) => it !== "--check");
  const command = [
    "npx gen-schemas",
    ...words.map((it) => (/^[\w./,=@-]+$/.test(it) ? it : JSON.stringify(it))),
  ].join(" ");
  return {
    ...invocationOf(options as Options),
    command,
    notify: printNotice,
    progress: printProgress,
  };
}

const program: Command = new Command("gen-schemas")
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
  .option("--target <list>", `${orList([...TARGET_NAMES])}, with commas (default: openai)`)
  .option("--client", "also emit client/")
  .option("--line-comments", "use // comments as descriptions too")
  .addOption(new Option("--watch", "rebuild whenever a source changes").conflicts("check"))
  .option("--check", "write nothing; fail if the output is stale")
  .option("--no-format", "do not run the project's Prettier on the output")
  .option("--no-cache", "build even if nothing has changed")
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()
  .action(async (files: string[], flags: Flags) => {
    if (!flags.watch) {
      const result = await run(invocation(files));
      return console.log([...result.notes, summary(result)].join("\n"));
    }
    const { watch } = await import("../build/watch.js");
    const watcher = watch(invocation(files), printRebuild, printError);
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void watcher.close());
  });

program
  .command("explain [type]")
  .description("show each target's size, budgets, encodings and parser-only constraints")
  .action(async (type: string | undefined) => {
    const { explain } = await import("../build/explain.js");
    const { text, problems } = explain(type, invocation([]));
    console.log(text);
    if (problems.length) throw new Stop(...problems);
  });

program
  .command("init")
  .description("add the config file and the package scripts")
  .action(async () => {
    const { init } = await import("./init.js");
    console.log(init(invocation([])).join("\n"));
  });

program.parseAsync().catch((error: unknown) => {
  process.exitCode = error instanceof CommanderError ? error.exitCode && 2 : printError(error);
});
