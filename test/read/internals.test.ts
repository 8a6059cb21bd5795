// If one of these fails after an upgrade of the compiler, its private API has changed.
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import * as internals from "../../src/read/compiler/internals.js";
import { libText, ts } from "../../src/read/compiler/load.js";

const require = createRequire(import.meta.url);

function compiled(text) {
  const file = ts.createSourceFile("/a.ts", text, ts.ScriptTarget.ESNext, true);
  const lib = libText("lib.es5.d.ts");
  const program = ts.createProgram(
    ["/a.ts"],
    { strict: true, types: [] },
    {
      ...ts.createCompilerHost({}),
      getDefaultLibFileName: () => "/lib.d.ts",
      getSourceFile: (name, how) => (name === "/a.ts" ? file : ts.createSourceFile(name, lib, how)),
    },
  );
  const checker = program.getTypeChecker();
  const last = file.statements.at(-1);
  const type = checker.getTypeAtLocation(last.name);
  return { program, checker, file, last, type, show: (it) => checker.typeToString(it) };
}

test("the compiler is pinned, and is the one that ts-morph's types describe", () => {
  const { dependencies } = require("../../package.json");
  for (const name of ["ts-morph", "@ts-morph/common"])
    expect(dependencies[name]).toBe(require(`${name}/package.json`).version);
  const ofMorph = createRequire(require.resolve("ts-morph"));
  expect(ofMorph.resolve("@ts-morph/common")).toBe(require.resolve("@ts-morph/common"));
});

test("the private file that is loaded is the compiler that its package uses", () => {
  const inside = createRequire(require.resolve("@ts-morph/common"));
  expect(inside("./typescript").createProgram).toBe(ts.createProgram);
});

test.each([
  ["Missing", true],
  ["{ a: 1 }['b']", true],
  ["any", false],
])("isErrorType of %s is %s", (written, expected) => {
  expect(internals.isErrorType(compiled(`type T = ${written}`).type)).toBe(expected);
});

test("mappedKeyOf and mappedTypeOf", () => {
  const { type, show } = compiled("type T = { [K in 'a' as `x${K}`]: 1 }");
  const property = type.getProperty("xa");
  expect(show(internals.mappedKeyOf(property))).toBe('"a"');
  expect(internals.mappedTypeOf(property)).toBe(type);
});

test.each([
  ["type G<A> = { a: A }; type T = G<1>", ["A=1"]],
  ["type G<A, B> = { a: A; b: B }; type T = G<1, 2>", ["A=1", "B=2"]],
  ["type G<A> = { [K in keyof A]: 1 }; interface I { a: 1 } type T = G<I>", ["A=I"]],
])("instantiationOf %s", (text, expected) => {
  const { type, show } = compiled(text);
  const pairs = internals
    .instantiationOf(type)
    .map((it) => `${show(it.parameter)}=${show(it.argument)}`);
  expect(pairs).toEqual(expect.arrayContaining(expected));
});

test("copiedFrom", () => {
  const { type, checker, file } = compiled(
    "interface I { readonly a: 1 } declare const i: I; const copy = { ...i }; type T = typeof copy",
  );
  const original = checker.getTypeAtLocation(file.statements[0].name).getProperty("a");
  expect(internals.copiedFrom(type.getProperty("a"))).toBe(original);
});

test("hasSymbolKey", () => {
  const { type } = compiled('declare const s: unique symbol; type T = { [s]: 1; "__@s": 2 }');
  const plain = type.getProperties().filter((it) => !internals.hasSymbolKey(it));
  expect(plain.map((it) => it.name)).toEqual(["__@s"]);
});

test("instanceWithDefaults", () => {
  const { checker, last, show } = compiled("interface T<A = number> { a: A }");
  const type = internals.instanceWithDefaults(checker, last);
  expect(show(checker.getTypeOfSymbol(type.getProperty("a")))).toBe("number");
});

test("diagnosticsOfNodes checks those nodes and no others", () => {
  const { program, file, last } = compiled("type A = First; type B = Second");
  expect(internals.diagnosticsOfNodes(program, file, [last]).map((it) => it.messageText)).toEqual([
    "Cannot find name 'Second'.",
  ]);
});

test("syntaxErrorsOf", () => {
  const count = (text) => internals.syntaxErrorsOf(ts.parseJsonText("a.json", text)).length;
  expect(["[1]", "[1"].map(count)).toEqual([0, 1]);
});

test("matchFiles reads only the listings that it is given", () => {
  const listings = {
    "/p": { files: ["a.ts", "b.md"], directories: ["in", "out"] },
    "/p/in": { files: ["c.ts"], directories: [] },
    "/p/out": { files: ["d.ts"], directories: [] },
  };
  expect(
    internals.matchFiles(
      "/p",
      [".ts"],
      ["out"],
      ["**/*"],
      true,
      "/p",
      undefined,
      (it) => listings[it],
      (it) => it,
    ),
  ).toEqual(["/p/a.ts", "/p/in/c.ts"]);
});

test("instantiationOf gives each member of a mapped union its own argument", () => {
  const { type, show } = compiled(
    "type G<A> = { [K in keyof A]: 1 }; interface I { a: 1 } interface J { a: 2 } type T = G<I | J>",
  );
  expect(
    type.types.map((it) => show(internals.instantiationOf(it)[0].argument)).toSorted(),
  ).toEqual(["I", "J"]);
});
