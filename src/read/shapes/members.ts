// Merges the alternatives that were read for one place into the members of its union.
import { joinText, type Literal, type Member } from "../../model/shape.js";
import type { Doc } from "../comments/docs.js";
import type { Match } from "../trace/match.js";
import { enumMemberOf } from "./scalars.js";
import type { Session } from "../session.js";
import type { TS } from "../compiler/ts.js";
import { checkApplied } from "./applied-tags.js";

export interface Alternative {
  member: Member;
  docs: Doc[];
  match: Match;
}

export function describe(docs: Doc[]): string | undefined {
  return docs.length ? joinText(...docs.map((doc) => doc.description)) : undefined;
}

/** Gathers literals into one enum, puts `null` last, and gives each member the descriptions that are its alone. */
export function mergeMembers(
  session: Session,
  alternatives: Alternative[],
  common: Doc[],
): Member[] {
  const members: Member[] = [];
  const seen = new Set<unknown>();
  const literals = new Map<Literal, string | undefined>();
  let enumAt = -1;
  for (const { member, docs, match } of alternatives) {
    const description = joinText(
      describe(docs.filter((doc) => !common.includes(doc))),
      member.description,
    );
    if (member.kind === "enum" && !member.codec) {
      const [value] = member.values as [Literal];
      if (enumAt < 0) enumAt = members.push(member) - 1;
      literals.set(
        value,
        joinText(literals.get(value), meaningOf(session, value, match.type), description),
      );
      continue;
    }
    const identity =
      member.kind === "ref" ? member.to : JSON.stringify({ ...member, name: undefined });
    if (!seen.has(identity))
      members.push(description && member.kind !== "null" ? { ...member, description } : member);
    seen.add(identity);
  }
  if (enumAt >= 0) members.splice(enumAt, 1, ...literalMembers(literals));
  return members.toSorted((a, b) => Number(a.kind === "null") - Number(b.kind === "null"));
}

/** A numeric enum's values mean nothing to a model without their names. */
export function meaningOf(session: Session, value: Literal, type: TS.Type): string | undefined {
  const member = enumMemberOf(type);
  if (!member) return undefined;
  const name = typeof value === "number" ? (member.name as TS.Identifier).text : undefined;
  const docs = session.docsOf(member);
  for (const doc of docs) checkApplied(session, doc, new Set(), () => "an enum member");
  return [name, describe(docs)].filter(Boolean).join(": ") || undefined;
}

function literalMembers(literals: Map<Literal, string | undefined>): Member[] {
  const notes = (values: Literal[]): string | undefined => {
    const byNote = new Map<string | undefined, string[]>();
    for (const value of values) {
      const text = JSON.stringify(value);
      if (!byNote.get(literals.get(value))?.push(text)) byNote.set(literals.get(value), [text]);
    }
    return joinText(...[...byNote].map(([note, texts]) => note && `${texts.join(", ")} = ${note}`));
  };
  const isBoolean = literals.has(true) && literals.has(false);
  // Providers take only enums whose values are of one type.
  const kinds = [...new Set([...literals.keys()].map((it) => typeof it))];
  return kinds.map((kind) => {
    const values = [...literals.keys()].filter((it) => typeof it === kind);
    const description = notes(values);
    return kind === "boolean" && isBoolean
      ? { kind, description }
      : { kind: "enum", values, description };
  });
}
