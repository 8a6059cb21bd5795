// Which kind of container an object type is, or why it is none.
import { codecToPaste } from "../../diagnostics/problem.js";
import { instantiationOf } from "../compiler/internals.js";
import {
  builtinName,
  constituentsOf,
  isReadonlyAlias,
  isSetOrMap,
  objectFlagsOf,
} from "../compiler/questions.js";
import { isForeign, isLib, ts, type TS } from "../compiler/ts.js";
import type { Session } from "../session.js";
import { isBrand, notData, type Refusal } from "./scalars.js";

export interface Kind {
  is: "array" | "tuple" | "collection" | "object";
  /** Without any brand. */
  type: TS.Type;
  /** For a tuple that is also an array: the item type of that. */
  items?: TS.Type | undefined;
  constrainedAs: "array" | "record" | "object" | "indexed";
}

export function kindOf({ checker }: Session, written: TS.Type): Kind | Refusal {
  const pieces = constituentsOf(written);
  const arrays = pieces.filter((it) => checker.isArrayType(it));
  if (arrays.length === pieces.length)
    return { is: "array", type: written, constrainedAs: "array" };
  const alsoArray = pieces.some((it) => checker.isTupleType(it)) ? arrays[0] : undefined;
  const remaining = pieces.filter((it) => it !== alsoArray);
  for (const piece of remaining) {
    const type = listBase(checker, collectionIn(piece));
    const builtin = builtinName(type.symbol);
    const is = checker.isTupleType(type)
      ? "tuple"
      : checker.isArrayType(type)
        ? "array"
        : isSetOrMap(type.symbol)
          ? "collection"
          : undefined;
    if (is) {
      const others = remaining.filter((it) => it !== piece);
      const extra = others.flatMap((it) => it.getProperties()).find((it) => !isBrand(checker, it));
      if (!extra && !others.some((it) => checker.getIndexInfosOfType(it).length))
        return { is, type, items: alsoArray?.getNumberIndexType(), constrainedAs: "array" };
      return {
        refused: `is a collection with ${extra ? `a key of its own, ${JSON.stringify(extra.name)}` : "an index signature"}`,
        fix: "Use a plain collection; @minItems sets a least length.",
      };
    }
    if (isFunction(type, builtin)) return notData("is a function, which JSON cannot hold");
    const behaviour = behaviourOf(type, builtin);
    if (behaviour) return notData(behaviour, codecToPaste(checker.typeToString(written)));
  }
  const isIndexed = checker.getIndexInfosOfType(written).length > 0;
  return {
    is: "object",
    type: written,
    constrainedAs: !isIndexed ? "object" : written.getProperties().length ? "indexed" : "record",
  };
}

/** Sees through `Readonly<Map<K, V>>`, which only fixes the methods in place. */
function collectionIn(type: TS.Type): TS.Type {
  const isReadonly =
    objectFlagsOf(type) & ts.ObjectFlags.Mapped &&
    isReadonlyAlias(type.symbol.declarations?.[0]?.parent);
  const inner = isReadonly ? instantiationOf(type)[0]?.argument : undefined;
  return inner && isSetOrMap(inner.symbol) ? inner : type;
}

/** Sees through `interface Lines extends Array<Line> {}`. */
function listBase(checker: TS.TypeChecker, type: TS.Type): TS.Type {
  if (!(objectFlagsOf(type) & ts.ObjectFlags.Interface)) return type;
  const [base, ...others] = checker.getBaseTypes(type as TS.InterfaceType);
  const isOnlyBase =
    base && !others.length && base.getProperties().length === type.getProperties().length;
  const list = isOnlyBase ? listBase(checker, base) : type;
  return checker.isArrayType(list) ? list : type;
}

function isFunction(type: TS.Type, builtin: string | undefined): boolean {
  return (
    type.getCallSignatures().length > 0 ||
    type.getConstructSignatures().length > 0 ||
    builtin === "Function"
  );
}

/** A method of a class or a built-in. */
function isInstanceMethod({ declarations = [] }: TS.Symbol): boolean {
  return declarations.some((it) =>
    ts.isMethodDeclaration(it) ? ts.isClassLike(it.parent) : ts.isMethodSignature(it) && isLib(it),
  );
}

/** What makes a type more than its data. */
function behaviourOf(type: TS.Type, builtin: string | undefined): string | undefined {
  const methods = type.getProperties().filter((it) => it.flags & ts.SymbolFlags.Method);
  if (builtin && (builtin.endsWith("Error") || methods.length))
    return "is a built-in type with no JSON form";
  // As `DeepPartial` makes of a DOM object.
  const copied =
    objectFlagsOf(type) & ts.ObjectFlags.Mapped && type.getProperties().find(isInstanceMethod);
  if (copied) return `is made from an object with behaviour (${copied.name})`;
  if (!type.symbol || !(type.symbol.flags & ts.SymbolFlags.Class)) {
    // Packages declare classes as interfaces too. One error says more than one for each method.
    const method = methods.find((it) => !(it.flags & ts.SymbolFlags.Optional));
    return method && type.symbol?.declarations?.some(isForeign)
      ? `is an object with behaviour (${method.name})`
      : undefined;
  }
  const behaviour = type.getProperties().find((it) => {
    const modifiers = it.valueDeclaration ? ts.getCombinedModifierFlags(it.valueDeclaration) : 0;
    return (
      it.flags & (ts.SymbolFlags.Method | ts.SymbolFlags.Accessor) ||
      modifiers & ts.ModifierFlags.NonPublicAccessibilityModifier ||
      it.name.startsWith("#")
    );
  });
  return behaviour && `is a class with behaviour or private state (${behaviour.name})`;
}
