// Each of these runs for hours if reading takes exponential time. They run the command, which a timeout can stop.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI, project } from "../support/project.js";

const times = (count, each) => Array.from({ length: count }, (_, i) => each(i));

function built(declarations, type) {
  const made = project(
    `/** @format email */\ntype Email = string;\n${declarations}\n/** @structured */\nexport type T = ${type};\n`,
  );
  const options = { cwd: made.dir, encoding: "utf8", timeout: 30_000 };
  expect(spawnSync(process.execPath, [CLI, "--target", "plain"], options)).toMatchObject({
    status: 0,
    stderr: "",
  });
  return made.load().T;
}

test.each([
  ["intersections", (i, base, own) => `type L${i} = ${base} & ${own};`],
  ["interfaces", (i, base, own) => `interface L${i} extends ${base} ${own}`],
])("a chain of 40 %s that each omit a field keeps its first constraint", (_, link) => {
  const links = times(40, (i) =>
    link(i + 1, `Omit<L${i}, "gone${i}">`, `{ kept${i}: 1; gone${i + 1}: 1 }`),
  );
  const T = built(`interface L0 { mail: Email; gone0: 1 }\n${links.join("\n")}`, "L40");
  const value = {
    mail: "a@example.com",
    ...Object.fromEntries(times(40, (i) => [`kept${i}`, 1])),
    gone40: 1,
  };
  expect(T.fromValue(value)).toEqual(value);
  expect(() => T.fromValue({ ...value, mail: "a" })).toThrow("mail");
});

const RECURSIVE_UNION = `
interface Base { ${times(5, (i) => `p${i}?: Any;`).join(" ")} }
type Any = ${times(20, (i) => `({ kind: "k${i}" } & Base)`).join(" | ")};
type Frozen<X> = { readonly [K in keyof X]: Frozen<X[K]> };
type Copy<X> = X extends object ? { [K in keyof X]: Copy<X[K]> } : X;`;

test.each(["Any", "Frozen<Any>", "Copy<Any>"])("%s, of 20 members that each hold it", (type) => {
  const T = built(RECURSIVE_UNION, `{ root: ${type} }`);
  const holding = (kind) => ({ root: { kind: "k3", p4: { kind: "k19", p0: { kind } } } });
  expect(T.fromValue(holding("k0"))).toEqual(holding("k0"));
  expect(() => T.fromValue(holding("k20"))).toThrow("kind");
});

test("a recursive mapped type keeps the constraints of 40 members with the same keys", () => {
  const members = times(
    40,
    (i) =>
      `/** @minimum ${i} */\ntype From${i} = number;\ninterface N${i} { kind: "k${i}"; n: From${i}; all: Any[] }`,
  );
  const T = built(
    `${members.join("\n")}\ntype Any = ${times(40, (i) => `N${i}`).join(" | ")};\ntype Frozen<X> = { readonly [K in keyof X]: Frozen<X[K]> };`,
    "{ root: Frozen<Any> }",
  );
  const holding = (n) => ({ root: { kind: "k0", n: 0, all: [{ kind: "k7", n, all: [] }] } });
  expect(T.fromValue(holding(7))).toEqual(holding(7));
  expect(() => T.fromValue(holding(6))).toThrow("root.all[0].n");
});
