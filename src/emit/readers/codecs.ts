// The readers of places that a codec carries, alone or as some members of a union.
import { membersOf, unionOf, type Codec, type Member, type Shape } from "../../model/shape.js";
import { list, stringLiteral } from "../code.js";
import { expectation } from "./checks.js";
import type { Draft, Drafting } from "./readers.js";

export function codecReader(shape: Shape, drafting: Drafting): Draft {
  const { reader, plainReader, hint } = drafting;
  const members = membersOf(shape);
  const plain = (shape.kind === "union" && shape.plain) || members;
  /** The members of one codec, or of none: in this form and in the plain one. */
  const partOf = (
    codec: Codec | undefined,
    change = (it: Member): Member => it,
  ): [Shape, Shape] => {
    const isOwn = (_: unknown, i: number): boolean => members[i]!.codec === codec;
    const [own, originals] = [
      members.filter(isOwn).map(change),
      plain.filter(isOwn).flatMap(membersOf).map(change),
    ];
    const isBare = own.length === 1 && !own[0]!.codec;
    return [
      isBare ? own[0]! : { kind: "union", members: own, plain: originals },
      unionOf(originals),
    ];
  };
  // Members without a codec come first: only they can tell their own typed values.
  const codecs = [
    ...new Set(
      members.toSorted((a, b) => Number(!!a.codec) - Number(!!b.codec)).map((it) => it.codec),
    ),
  ];

  if (codecs.length === 1) {
    const [wire, typed] = partOf(codecs[0], (it) => ({ ...it, codec: undefined }));
    const [codec, read] = [drafting.codec(codecs[0]!), reader(wire, `${hint}Wire`)];
    const expected = stringLiteral(`${expectation(wire)} that is a valid ${codecs[0]!.name}`);
    // In the plain form the two readers are one.
    const readTyped = plain === members ? read : plainReader(typed, `${hint}Wire`);
    return {
      body: list("rt.coded(", ["v", "c", "key", codec, read, expected], ")", 88),
      layout: [`codec: [${codec}, ${read}, ${readTyped}]`],
    };
  }

  const parts = codecs.map((codec) => {
    const [wire, typed] = partOf(codec);
    const read = reader(wire, hint);
    return [read, plain === members ? read : plainReader(typed, hint)] as const;
  });
  const readers = parts.map(([read]) => read);
  const isNullable = parts.length === 2 && members.every((it) => it.codec ?? it.kind === "null");
  return {
    body: isNullable
      ? `(v == null ? ${readers[0]} : ${readers[1]})(v, c, key)`
      : `rt.firstOf(v, c, key, ${list("[", readers, "]", 60)})`,
    layout: [
      list(
        "parts: [",
        parts.map((it) => `[${it.join(", ")}]`),
        "]",
        70,
      ),
    ],
  };
}
