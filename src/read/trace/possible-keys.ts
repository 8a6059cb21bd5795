// Which keys a written type has. Inside a generic type the checker cannot be asked, so some stay in doubt.
import { bodyOf, mappedKeys, mappedNode } from "./fields.js";
import { typeOfOrigin, type Origin, type Part } from "./origin.js";
import { perSession, type Session } from "../session.js";
import { ts } from "../compiler/ts.js";
import { keyText } from "../compiler/questions.js";

export interface PossibleKeys {
  sure: Set<string>;
  /** Whether it may have keys that `keysOf` does not list. */
  isOpen: boolean;
}

const joined = (all: PossibleKeys[]): PossibleKeys => ({
  sure: new Set(all.flatMap((it) => [...it.sure])),
  isOpen: all.some((it) => it.isOpen),
});

export function possibleKeys(session: Session, { parts }: Origin): PossibleKeys {
  return joined(parts.map((it) => possibleKeysOfPart(session, it)));
}

export const possibleKeysOfPart = perSession((session: Session, part: Part): PossibleKeys => {
  const { type, symbol } = part;
  if (type)
    return {
      sure: new Set(type.getProperties().map((it) => it.name)),
      isOpen: session.checker.getIndexInfosOfType(type).length > 0,
    };
  const body = bodyOf(session, part);
  if (body) {
    // A class may have private fields, which `keyof` leaves out.
    const own = symbol && symbol.flags & ts.SymbolFlags.Class ? [] : body.fields.keys();
    return joined([
      { sure: new Set(own), isOpen: body.indexes.length > 0 },
      ...body.bases.map((it) => possibleKeys(session, it)),
    ]);
  }
  const node = mappedNode(part);
  if (!node || node.nameType) return { sure: new Set(), isOpen: true };
  const keys = mappedKeys(session, part);
  const textOf = (key: Origin): string | undefined => keyText(typeOfOrigin(key));
  return {
    sure: new Set(keys.flatMap((it) => (it.uncertain ? [] : (textOf(it) ?? [])))),
    isOpen: keys.some((it) => textOf(it) === undefined),
  };
});
