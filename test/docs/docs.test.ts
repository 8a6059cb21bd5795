// Every code sample in the manual is compiled and run. A block that starts with a path in a comment is
// that file; a line that ends in `// => value` must give that value.
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { linkMastra, OFFLINE } from "../frameworks/support.js";
import { project, ROOT, TARGETS } from "../support/project.js";
import { startProvider } from "../support/provider.js";

const pages = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, "docs")).map((it) => `docs/${it}`),
].filter((it) => it.endsWith(".md"));
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page) =>
  [...textOf(page).matchAll(/^```(\w+)\n([^]*?)^```$/gm)].map(([, language, code]) => ({
    language,
    code,
    path: /^\/\/ ([\w./-]+\.\w+)\b/.exec(code)?.[1],
  }));

const withAssertions = (code) =>
  `import assert from "node:assert";\n${code.replace(
    /^(?:(const (\w+)\b.*);|(.*);) \/\/ => (.*)$/gm,
    (_, declaration, name, expression, value) =>
      `${declaration ?? ""}; assert.deepStrictEqual<unknown>(${name ?? expression}, ${value});`,
  )}`;

let provider;
beforeAll(async () => void (provider = await startProvider()));
afterAll(() => provider.close());

describe.each(pages.filter((page) => blocksOf(page).some((it) => it.language === "ts")))(
  "%s",
  (page) => {
    const blocks = blocksOf(page);
    const samples = blocks
      .filter((it) => it.language === "ts" && !it.path)
      .map((it, i) => [`src/sample${i}.ts`, withAssertions(it.code)]);
    const sources = blocks
      .filter((it) => it.language === "ts" && it.path)
      .map((it) => [it.path, it.code]);
    const made = project(Object.fromEntries([...sources, ...samples]), { packages: true });
    symlinkSync(ROOT, made.path("node_modules/gen-schemas"));
    linkMastra(made);
    beforeAll(() => made.generate({ targets: TARGETS, client: true }));

    test("compiles, and shows generated files as they are", () => {
      const options = {
        strict: true,
        module: "nodenext",
        target: "es2022",
        types: ["node"],
        skipLibCheck: true,
      };
      expect(made.typeErrors("typescript", options, ["src"])).toBe("");
      for (const { path, code } of blocks.filter(
        (it) => it.language === "jsonc" && it.path?.startsWith("generated/"),
      )) {
        expect(new Function(`return (${code})`)()).toEqual(JSON.parse(made.read(path)));
      }
    });

    test.each(samples.map(([path]) => path))("runs %s", async (path) => {
      provider.play(
        ...Array.from({ length: 3 }, () => ({ text: '{"name": "Ada", "email": null}' })),
      );
      const env = {
        ...OFFLINE,
        PATH: process.env.PATH,
        OPENAI_API_KEY: "test",
        OPENAI_BASE_URL: `${provider.url}/v1`,
        ANTHROPIC_API_KEY: "test",
        ANTHROPIC_BASE_URL: provider.url,
      };
      await expect(
        promisify(execFile)(process.execPath, ["--import", "tsx", path], { cwd: made.dir, env }),
      ).resolves.toBeDefined();
    });
  },
);

test.each(pages)("the links in %s lead somewhere", (page) => {
  const anchorsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, it]) =>
      it
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...textOf(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, path, anchor]) => {
      const file = path ? join(ROOT, dirname(page), path) : join(ROOT, page);
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
