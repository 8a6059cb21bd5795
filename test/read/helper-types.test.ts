// Through any mix of common helper types, a constraint stays on its own fields. The judge is the compiler:
// in a twin of the project, each constrained alias is a literal type, which it cannot lose.
import fc from "fast-check";
import { expect, test } from "vitest";
import { invocationOf } from "../../src/config/invocation.js";
import { loadSettings } from "../../src/config/load.js";
import { Disk } from "../../src/io/disk.js";
import { membersOf } from "../../src/model/shape.js";
import { ParseCache, readModel } from "../../src/read/index.js";
import { faults, problemsOf, project, typeOf as outputOf } from "../support/project.js";

const HELPERS = `
  import type * as F from "type-fest";
  type Flat<T> = { [K in keyof T]: T[K] } & {};
  type Merge<A, B> = Omit<A, keyof B> & B;
  type FlatMerge<A, B> = Flat<Merge<A, B>>;
  type Merge3<A, B, C> = Merge<Merge<A, B>, C>;
  type Fill<A, B> = Flat<Merge<Partial<A>, Required<B>>>;
  type Loosen<T, K> = Flat<Omit<T, K & keyof T> & Partial<Pick<T, K & keyof T>>>;
  type Take<A, B, K> = Omit<A, K & keyof A> & Pick<B, K & keyof B>;
  type Drop<T, K> = T extends unknown ? Omit<T, K & keyof T> : never;
  type Not<A, B> = { [K in Exclude<keyof A, keyof B>]?: never };
  type Xor<A, B> = A | B extends object ? (Not<A, B> & B) | (Not<B, A> & A) : A | B;
  type OneOf<T> = T extends [infer A] ? A : T extends [infer A, infer B, ...infer R] ? OneOf<[Xor<A, B>, ...R]> : never;
  type All<T> = T extends [infer A, ...infer R] ? Merge<A, All<R>> : {};
  type Deep<T> = T extends object ? { [K in keyof T]?: Deep<T[K]> } : T;
  type Texts<T> = { [K in keyof T as T[K] extends number ? never : K]: T[K] };
  type Some<T> = { [K in keyof T]-?: Required<Pick<T, K>> & Partial<Omit<T, K>> }[keyof T];
  type Values<T> = { a: T[keyof T] };
  type Emails<T> = Record<keyof T, Email>;
  type Both<A, B> = Flat<Texts<A> & Texts<B>>;
  type Over<A, B> = { [K in keyof A | keyof B]: K extends keyof B ? B[K] : K extends keyof A ? A[K] : never };
  interface Box<T> { a: Email; b: T }
  interface Child<T> extends Omit<Box<T>, "a"> { a: string }
  type Optional<T, K> = F.SetOptional<T, K & keyof T>;
  type Needed<T, K> = F.SetRequired<T, K & keyof T>;
  type AtLeast<T, K> = F.RequireAtLeastOne<T, K & keyof T>;
  type Mix<A, B> = F.Merge<Omit<A, "z">, B & { z: number }>;
  type Field<T, K> = { a: T[K & keyof T] };
  type Last<T> = T extends [...unknown[], infer L] ? L : never;`;

const KEYS = ["a", "b", "c", "d"];
const key = fc.constantFrom(...KEYS.map((it) => `"${it}"`));
const object = fc
  .dictionary(fc.constantFrom(...KEYS), fc.constantFrom("Email", "Email", "string", "number"), {
    minKeys: 1,
  })
  .map((fields) => `{ ${Object.entries(fields).map((it) => it.join(": "))} }`);
const leaf = fc.oneof({ weight: 9, arbitrary: object }, fc.constant("Child<Email>"));

function typeOf(depth) {
  if (!depth) return leaf;
  const t = fc.oneof(leaf, typeOf(depth - 1));
  const call = (names, ...args) =>
    fc.tuple(fc.constantFrom(...names), ...args).map(([name, ...all]) => `${name}<${all}>`);
  const list = fc.array(t, { minLength: 2, maxLength: 4 }).map((it) => `[${it}]`);
  return fc.oneof(
    call(
      [
        "Flat",
        "Partial",
        "Required",
        "Deep",
        "Texts",
        "Some",
        "Values",
        "Emails",
        "F.Writable",
        "F.PartialDeep",
      ],
      t,
    ),
    call(
      ["Merge", "FlatMerge", "Fill", "Xor", "Both", "Over", "Mix", "F.Merge", "F.MergeExclusive"],
      t,
      t,
    ),
    fc.tuple(t, key).map(([it, name]) => `{ b: ${it}[${name} & keyof ${it}] }`),
    fc.tuple(t, key).map(([it, name]) => `{ b: (${it} & { [K in ${name}]: unknown })[${name}] }`),
    call(["Merge3"], t, t, t),
    call(["Loosen", "Drop", "Omit", "Optional", "Needed", "AtLeast", "Field"], t, key),
    call(["Take"], t, t, key),
    call(["OneOf", "All", "Last"], list),
  );
}

/** Each alternative of an object type as text, in which an email is `E` however it is spelt. */
function outline(shape) {
  const marks = (field) => {
    const all = membersOf(field.shape).map((it) =>
      it.kind === "enum" || it.constraints?.length ? "E" : it.kind,
    );
    return [...new Set(all)].filter((it) => it !== "E" || !all.includes("string")).toSorted();
  };
  const members = membersOf(shape).map(({ to }) =>
    String(to?.fields.map((it) => `${it.key}:${marks(it)}`).toSorted()),
  );
  return [...new Set(members)].toSorted();
}

function read(email, types) {
  const roots = types.map((it, i) => `/** @structured */ export type T${i} = { it: ${it} };`);
  const { dir } = project([email, HELPERS, ...roots].join("\n"), { packages: true });
  const settings = loadSettings(invocationOf({ cwd: dir }), new Disk());
  const { outputs, problems } = readModel(settings, new Disk(), new ParseCache());
  const refused = new Set(problems.map((it) => /^T\d+/.exec(it.path)[0]));
  return new Map(
    outputs
      .filter((it) => !refused.has(it.name))
      .map((it) => [types[it.name.slice(1)], outline(it.shape.to.fields[0].shape)]),
  );
}

const EMAIL = "/** @format email */ type Email = string;";
const TWIN = 'type Email = "E";';

test.each([2, 3])("a constraint is neither lost nor lent through %i levels of helpers", (depth) => {
  const types = fc.sample(typeOf(depth), { seed: Number(process.env.SEED ?? 4), numRuns: 300 });
  const expected = read(TWIN, types);
  const actual = read(EMAIL, types);
  // A problem that several types have is reported for the first alone.
  const isRefused = (type) => !read(EMAIL, [type]).size;
  const wrong = [...actual].filter(
    ([type, it]) =>
      expected.has(type) && String(it) !== String(expected.get(type)) && !isRefused(type),
  );
  expect(wrong).toEqual([]);
  expect(actual.size).toBeGreaterThan(expected.size * 0.85);
  expect(expected.size).toBeGreaterThan(280);
});

test("the usual helpers are not refused", () => {
  const user = "{ a: Email; b: string; c?: Email }";
  const types = [
    ...["SetOptional", "SetRequired", "Except", "Writable"].map(
      (it) => `F.${it}<${user}, "a" | "c">`,
    ),
    ...["RequireAtLeastOne", "RequireExactlyOne"].map((it) => `F.${it}<${user}, "a" | "b">`),
    ...["F.Merge", "F.OverrideProperties", "Fill", "Both"].map(
      (it) => `${it}<${user}, { a: string; b: Email }>`,
    ),
    `Flat<Xor<${user}, { d: string }>>`,
    `Xor<Xor<{ d: string }, ${user}>, { e: string }>`,
  ];
  const actual = read(EMAIL, types);
  expect([...actual.keys()]).toEqual(types);
  expect(actual).toEqual(read(TWIN, types));
});

test("an ignored field is in no type that helpers make, and no other field is lost", () => {
  const types = fc.sample(typeOf(2), { seed: Number(process.env.SEED ?? 4), numRuns: 300 });
  const withField = (field) => types.map((it) => it.replaceAll(/d: (?:Email|string)/g, field));
  const tagged = withField("\n/** @ignore */ d?: boolean");
  const twins = withField("d?: boolean");
  const [actual, expected] = [read(TWIN, tagged), read(TWIN, twins)];
  const others = (members) =>
    [
      ...new Set(members.map((it) => it.replace(/d:[^:]*?(?=z:|$)/, "").replace(/,$/, ""))),
    ].toSorted();
  let hidden = 0;
  tagged.forEach((type, i) => {
    const [own, twin] = [actual.get(type), expected.get(twins[i])];
    if (!own || !twin) return;
    if (/d:[^:]*boolean/.test(twin.join(" x:"))) hidden++;
    const isRight =
      !/d:[^:]*boolean/.test(own.join(" x:")) && `${others(own)}` === `${others(twin)}`;
    expect(isRight || !read(TWIN, [type]).size, `${type}: ${own.join(" | ")}`).toBe(true);
  });
  expect(hidden).toBeGreaterThan(50);
});

const USER = `interface User { name: string;
  /** @ignore */ hash?: string }`;

test.each([
  ['Omit<User | (User & { team: 1 }), "id">', { name: "a" }],
  ["{ [K in keyof User & string as `user_${K}`]?: User[K] }", { user_name: "a" }],
  ["{ [K in keyof User | 'more']?: User[K & keyof User] }", { name: "a" }],
  ["{ [K in keyof User | never]?: Unwrapped<User[K]> }", { name: "a" }],
  ["F.AllUnionFields<User | { team: string }>", { name: "a" }],
])("@ignore holds in %s", async (type, value) => {
  const declarations = `import type * as F from "type-fest"; ${USER}
    type Unwrapped<T> = T extends string ? \`\${T}\` : T;`;
  const T = await outputOf(type, declarations, { packages: true, targets: ["plain"] });
  expect(JSON.stringify(T.schema())).not.toContain("hash");
  const key = Object.keys(value)[0].replace("name", "hash");
  expect(T.toValue({ ...value, [key]: "secret" })).toEqual(value);
});

test("a type that is only borrowed from an ignored field is not ignored", async () => {
  const T = await outputOf(
    '{ a?: User["hash"]; b?: User[{ [K in keyof User]-?: K }["hash"]] }',
    USER,
  );
  expect(Object.keys(T.schema().properties)).toEqual(["a", "b"]);
});

const TWINS = `import type * as F from "type-fest"; ${USER} ${EMAIL}
  interface Untagged { name: string; hash?: string }
  type Patched<T> = F.Merge<Partial<T>, Partial<User>> & { more: 1 };`;

test.each([
  "F.Merge<Untagged, User>",
  "F.Merge<User, Untagged>[]",
  "F.OverrideProperties<Untagged, User> & { more: 1 }",
  "Patched<Untagged>",
  'F.Merge<{ to: string }, { to: Email }>["to"]',
])("%s is refused, since the compiler takes its two types for one", async (type) => {
  const source = `${TWINS}\n/** @structured */ export type T = ${type};`;
  const problems = await problemsOf(source, { packages: true });
  expect(problems.map((it) => it.message).join()).toContain("differ at most in tags");
});

test.each([
  "F.Merge<User, User>",
  "F.Merge<Untagged, Readonly<User>>",
  "F.If<F.IsEqual<1, 1>, User, Untagged>",
  "F.Merge<{ name: string }, User>",
])("%s is not taken for such a pair", async (type) => {
  const T = await outputOf(type, TWINS, { packages: true, targets: ["plain"] });
  expect(Object.keys(T.schema().properties)).toEqual(["name"]);
});

test("a field that is looked up has the constraints of the branch that the compiler took", async () => {
  const T = await outputOf(
    `{ gained: F.Merge<{ to: string; n: 1 }, { to: Email }>["to"];
       lost: F.Merge<{ to: Email; n: 1 }, { to: string }>["to"] }`,
    TWINS,
    { packages: true },
  );
  expect(faults(T, { gained: "x", lost: "x" })).toEqual(["gained"]);
});

test("where @ignore cannot be traced, the type is refused", async () => {
  const source = `${USER}
    /** @structured */ export type T = { [K in keyof User | never]?: Parameters<(it: User[K]) => void>[0] };`;
  expect((await problemsOf(source)).map((it) => it.message)).toEqual([
    "This @ignore may apply to the field hash, but cannot be traced to it.",
  ]);
});

test.each(["Rebuilt", "Patch", "Whole", "F.ReadonlyDeep", "F.Jsonify", "F.RequiredDeep"])(
  "a list and its items keep their constraints in %s",
  async (helper) => {
    const T = await outputOf(
      `${helper}<{ /** @maxItems 1 */ a: { e: Email }[]; b: string[] }>`,
      `import type * as F from "type-fest"; ${EMAIL}
       type Patch<T> = { [K in keyof T]?: T[K] extends Array<infer U> ? Array<Patch<U>> : T[K] };
       type List<T> = [T] extends [(infer U)[]] ? U[] : T;
       type Whole<T extends { a: unknown; b: unknown }> = { a: List<T["a"]>; b: T["b"] };
       type Rebuilt<T> = T extends (infer U)[] ? Rebuilt<U>[] : T extends object ? { [K in keyof T]: Rebuilt<T[K]> } : T;`,
      { packages: true },
    );
    const value = { a: [{ e: "a@b.co" }, { e: "x" }], b: ["x", "y"] };
    expect(faults(T, value)).toEqual(["a", "a.1.e"]);
  },
);

test("a list's constraints pass neither to its items nor to a list around it", async () => {
  const T = await outputOf(
    "{ inner: Item<Grid>; outer: Many<Grid> }",
    `/** @maxItems 1 */ type Grid = number[][];
     type Item<T> = T extends (infer U)[] ? U : never;
     type Many<T> = T extends unknown ? T[] : never;`,
  );
  expect(faults(T, { inner: [1, 2], outer: [[], [[], []]] })).toEqual(["outer.1"]);
});

test("merged objects without tags are read whole", async () => {
  const T = await outputOf(
    "F.MergeDeep<{ o: { a: string } }, { o: { b: string } }>",
    'import type * as F from "type-fest";',
    { packages: true },
  );
  expect(T.schema().properties.o.required).toEqual(["a", "b"]);
});

test.each(["Readonly<%>", "F.ReadonlyDeep<%>"])(
  "a Set or Map in %s keeps its constraints",
  async (helper) => {
    const around = (type) => helper.replace("%", type);
    const T = await outputOf(
      `{ s: ${around("Few")}; m: ${around("ReadonlyMap<string, { e: Email }>")} }`,
      `import type * as F from "type-fest"; ${EMAIL}\n/** @maxItems 1 */ type Few = Set<Email>;`,
      { packages: true, targets: ["plain"] },
    );
    const value = { s: new Set(["a@b.co"]), m: new Map([["k", { e: "a@b.co" }]]) };
    expect(T.fromValue(T.toValue(value))).toEqual(value);
    const wrong = { s: ["a@b.co", "x"], m: [{ key: "k", value: { e: "x" } }] };
    expect(faults(T, wrong)).toEqual(["s", "s.1", "m.0.value.e"]);
  },
);
