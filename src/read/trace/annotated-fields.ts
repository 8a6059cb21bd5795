// An annotation names its field. So it holds for that one and for none beside it, even behind a
// mapping that cannot be followed, as in Prisma's rows.
import { declarationOf } from "../compiler/questions.js";
import type { TS } from "../compiler/ts.js";
import type { Session } from "../session.js";
import type { WrittenField } from "./fields.js";
import type { HiddenConstraint, Part } from "./origin.js";

export function withAnnotations(
  session: Session,
  property: TS.Symbol,
  written: WrittenField,
): WrittenField {
  const isUntraced = written.origins.some((it) => it.parts.some((part) => part.hiddenConstraints));
  const node = isUntraced ? declarationOf(property) : undefined;
  if (!node) return written;
  const staysHidden = ({ doc }: HiddenConstraint): boolean =>
    !doc.isAnnotation || doc.node.parent !== node.parent;
  const cleared = (part: Part): Part =>
    part.hiddenConstraints?.every(staysHidden) === false
      ? { ...part, hiddenConstraints: part.hiddenConstraints.filter(staysHidden) }
      : part;
  const own = session.peekDocs(node).some((doc) => doc.isAnnotation) ? session.docsOf(node) : [];
  return {
    ...written,
    origins: written.origins.map((it) => ({ ...it, parts: it.parts.map(cleared) })),
    docs: [...new Set([...own.filter((doc) => doc.isAnnotation), ...written.docs])],
  };
}
