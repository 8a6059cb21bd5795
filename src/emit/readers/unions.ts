// The readers of unions, and of single scalars, which are unions of one.
import {
  membersOf,
  type Literal,
  type ObjectShape,
  type Ref,
  type Shape,
} from "../../model/shape.js";
import {
  ANY_READERS,
  anyOf,
  choicesOf,
  decoderOf,
  encoderOf,
  expectation,
  spellingsOf,
  streamsText,
  testsOf,
} from "./checks.js";
import { indent, jsonLiteral, list, pascalCase, stringLiteral, WIDTH } from "../code.js";
import { access } from "./parts.js";
import { SELF, type Draft, type Drafting } from "./readers.js";

export function alternativesReader(shape: Shape, drafting: Drafting): Draft {
  if (shape.kind === "any") {
    const inner = shape.of
      ? drafting.plainReader(shape.of, drafting.hint)
      : ANY_READERS[shape.accepts];
    return { body: `rt.embedded(v, c, key, ${inner})`, layout: [] };
  }
  const members = membersOf(shape);
  const { constant } = drafting;
  const tests = members.flatMap((member) => testsOf(member, constant));
  const choices = choicesOf(members);
  const mismatch = (): string =>
    list(
      choices.length ? "rt.wrongChoice(" : "rt.mismatch(",
      [
        ...(choices.length ? [jsonLiteral(choices)] : []),
        "v",
        "c",
        "key",
        stringLiteral(expectation(shape)),
        SELF,
        ...spellingsOf(members, constant),
      ],
      ")",
      90,
    );
  const any = members.find((member) => member.kind === "any");
  const last = [
    ...members.flatMap((member) => decoderOf(member) ?? []),
    any?.accepts === "non-null" ? "rt.nonNullJson(v, c, key)" : mismatch(),
  ].join(" ??\n  ");
  const layout = [
    ...(members.some(streamsText) ? ["text: true"] : []),
    ...members.flatMap(encoderOf),
  ];

  const statements = members.some((it) => it.kind === "null" && it.into)
    ? ["if (v == null) return undefined;"]
    : [];
  const refs = members.filter((member) => member.kind === "ref");
  if (!statements.length && !refs.length && !any)
    return { body: tests.length ? conditional(anyOf(tests), last) : last, layout };

  if (tests.length) statements.push(`if (${anyOf(tests)}) return v;`);
  // `{}` and `object` give the same value as any other member would, or the build has refused the union.
  if (any) {
    const isContainer = "rt.isArray(v) || rt.isPlain(v)";
    return {
      body: [...statements, `if (${isContainer}) return rt.anyJson(v, c, key);`, `return ${last};`],
      layout,
    };
  }
  const tag = bestTag(
    refs.flatMap(({ to }) => (to.kind === "object" && to.into !== "null" ? [to] : [])),
  );
  const hintOf = (ref: Ref): string =>
    drafting.hint + pascalCase(String((tag && tagValues(ref.to as ObjectShape, tag)?.[0]) ?? ""));
  const readers = new Map(refs.map((ref) => [ref, drafting.reader(ref, hintOf(ref))]));
  const call = (candidates: Ref[]): string => {
    const names = [...new Set(candidates.map((it) => readers.get(it)!))];
    if (names.length === 1) return `return ${names[0]}(v, c, key);`;
    const choose = drafting.form.overlapOf(members).nulls ? "fullestOf" : "firstOf";
    return `return rt.${choose}(v, c, key, ${list("[", names, "]", 60)});`;
  };

  const marker = refs.find(({ to }) => to.kind === "object" && to.into === "null");
  const objects = refs.filter((ref) => ref.to.kind === "object" && ref !== marker);
  const arrays = refs.filter((ref) => ref.to.kind !== "object");
  if (marker) statements.push("if (rt.isNullMarker(v)) return null;");
  for (const into of ["set", "map"]) {
    const typed = arrays.filter(({ to }) => to.kind === "array" && to.into === into);
    if (typed.length) statements.push(`if (rt.is${pascalCase(into)}(v)) ${call(typed)}`);
  }
  if (arrays.length) statements.push(`if (rt.isArray(v)) ${call(arrays)}`);
  // A typed Date, URL or Uint8Array is an object too.
  const isObject =
    members.some(decoderOf) || arrays.some(({ to }) => "into" in to)
      ? "rt.isPlain(v)"
      : "rt.isObject(v)";
  if (tag) statements.push(`if (${isObject}) {\n${indent(dispatch(objects, tag, call))}\n}`);
  else if (objects.length) statements.push(`if (${isObject}) ${call(objects)}`);
  return {
    body: [...statements, `return ${last};`],
    layout: [
      ...layout,
      ...layoutOf(shape, readers, hintOf, drafting),
      ...(tag ? [`tag: ${stringLiteral(tag)}`] : []),
    ],
  };
}

function conditional(test: string, otherwise: string): string {
  const line = `${test} ? v : ${otherwise}`;
  return line.length < WIDTH - 20 && !line.includes("\n")
    ? line
    : `${test}\n  ? v\n${indent(`: ${otherwise}`)}`;
}

function layoutOf(
  shape: Shape,
  readers: Map<Ref, string>,
  hintOf: (ref: Ref) => string,
  drafting: Drafting,
): string[] {
  if (!readers.size) return [];
  const members = [...readers.values()];
  const layout = [list("members: [", members, "]", 70)];
  if (shape.kind !== "union" || !shape.plain || members.length < 2) return layout;
  const typed = [...readers.keys()].map((ref) => {
    const plain = shape.plain![shape.members.indexOf(ref)]!;
    return plain.kind === "null" ? readers.get(ref)! : drafting.plainReader(plain, hintOf(ref));
  });
  return typed.every((it, i) => it === members[i])
    ? layout
    : [...layout, list("typed: [", typed, "]", 70)];
}

function tagValues(object: ObjectShape, key: string): Literal[] | undefined {
  const field =
    object.kind === "object"
      ? object.fields.find((it) => it.key === key && !it.optional && it.decodedKey === undefined)
      : undefined;
  const values =
    field &&
    membersOf(field.shape).flatMap<Literal | undefined>((it) =>
      it.kind === "enum" && !it.codec ? it.values : [undefined],
    );
  return values && !values.includes(undefined) ? (values as Literal[]) : undefined;
}

/** The required literal field that leaves the fewest members to try. */
function bestTag(objects: ObjectShape[]): string | undefined {
  let best: string | undefined;
  let fewest = objects.length;
  for (const { key } of objects.length > 1 ? objects[0]!.fields : []) {
    const values = objects.map((object) => tagValues(object, key));
    if (values.includes(undefined)) continue;
    const counts = new Map<unknown, number>();
    for (const value of values.flat()) counts.set(value, (counts.get(value) ?? 0) + 1);
    const most = Math.max(...counts.values());
    if (most < fewest) [best, fewest] = [key, most];
  }
  return best;
}

function dispatch(objects: Ref[], tag: string, call: (candidates: Ref[]) => string): string {
  const candidates = new Map<Literal, Ref[]>();
  for (const ref of objects) {
    for (const value of tagValues(ref.to as ObjectShape, tag)!)
      if (!candidates.get(value)?.push(ref)) candidates.set(value, [ref]);
  }
  const labels = new Map<string, string>();
  for (const [value, refs] of candidates)
    labels.set(call(refs), `${labels.get(call(refs)) ?? ""}case ${jsonLiteral(value)}:\n`);
  const cases = [...labels].map(([code, label]) => label + indent(code));
  const values = list("[", [...candidates.keys()].map(jsonLiteral), "]", 40);
  const unknown = `default:\n${indent(`return rt.unknownTag(v, c, key, ${stringLiteral(tag)}, ${values}, ${SELF});`)}`;
  return `switch (${access(tag)}) {\n${indent([...cases, unknown].join("\n"))}\n}`;
}
