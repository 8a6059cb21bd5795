import { execFileSync } from "node:child_process";
import {
  existsSync,
  renameSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";

export const ROOT = join(import.meta.dirname, "..");
export const CLI = join(
  ROOT,
  JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).bin["gen-schemas"],
);

// Inside bench/, so that projects there resolve both the peers and the packages whose types are read.
const base = mkdtempSync(join(import.meta.dirname, ".work-"));
process.on("exit", () => rmSync(base, { recursive: true }));

export function workspace(files) {
  const dir = mkdtempSync(join(base, "p-"));
  const self = {
    dir,
    path: (name) => join(dir, name),
    write(more) {
      for (const [name, content] of Object.entries(more)) {
        mkdirSync(dirname(self.path(name)), { recursive: true });
        writeFileSync(
          self.path(name),
          typeof content === "string" ? content : JSON.stringify(content),
        );
      }
      return self;
    },
    /** Not deleted, since a file system can be slow to create files just after it has deleted many. */
    setAside(...names) {
      for (const name of names.filter((it) => existsSync(self.path(it))))
        renameSync(self.path(name), join(mkdtempSync(join(base, "old-")), name));
    },
    node: (...args) =>
      execFileSync(process.execPath, args, { cwd: dir, encoding: "utf8", maxBuffer: 1 << 28 }),
    bundle: (entry, options) =>
      buildSync({
        entryPoints: [self.path(entry)],
        bundle: true,
        format: "esm",
        write: false,
        ...options,
      }).outputFiles[0].text,
    /** Compiles each file apart, as tsc would, and imports one. */
    load(entry) {
      buildSync({
        entryPoints: [self.path("generated/**/*.ts"), self.path("src/**/*.ts")],
        outdir: self.path("js"),
        outbase: dir,
        format: "esm",
      });
      return import(pathToFileURL(self.path(`js/${entry}.js`)).href);
    },
  };
  return self.write({ "package.json": { type: "module" }, ...files });
}
