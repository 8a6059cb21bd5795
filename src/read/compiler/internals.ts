// Every use of the compiler that its public API does not promise. An upgrade can break any of
// these without a type error, so each has a test in test/read/internals.test.ts.
import { ts, type TS } from "./ts.js";

const { TypeFlags } = ts;

/** The `any` that the checker puts in place of what it cannot resolve. */
export function isErrorType(type: TS.Type): boolean {
  const name = (type as { intrinsicName?: string }).intrinsicName;
  return !!(type.flags & TypeFlags.Any) && (name === "error" || name === "unresolved");
}

/** The key that a mapped type's property was made from, before any `as` clause. */
export function mappedKeyOf(property: TS.Symbol): TS.Type | undefined {
  return (property as { links?: { keyType?: TS.Type } }).links?.keyType;
}

/** The mapped type that made a property. */
export function mappedTypeOf(property: TS.Symbol): TS.Type | undefined {
  return (property as { links?: { mappedType?: TS.Type } }).links?.mappedType;
}

interface Mapper {
  source?: TS.Type;
  target?: TS.Type;
  sources?: TS.Type[];
  targets?: TS.Type[];
  mapper1?: Mapper;
  mapper2?: Mapper;
}

/** An instantiated object type's parameters, with the types that they stand for. */
export function instantiationOf(type: TS.Type): { parameter: TS.Type; argument: TS.Type }[] {
  let { mapper } = type as { mapper?: Mapper };
  // A mapped type over a union puts one member in front, in place of the whole union.
  const inFront = new Map<TS.Type | undefined, TS.Type | undefined>();
  for (; mapper?.mapper2; mapper = mapper.mapper2)
    inFront.set(mapper.mapper1?.source, mapper.mapper1?.target);
  const parameters = mapper?.sources ?? [mapper?.source];
  return (mapper?.targets ?? (mapper?.target ? [mapper.target] : [])).map((argument, i) => ({
    parameter: parameters[i]!,
    argument: inFront.get(parameters[i]) ?? argument,
  }));
}

/** The property that this one is a copy of, as after a spread. */
export function copiedFrom(property: TS.Symbol): TS.Symbol | undefined {
  return (property as { links?: { syntheticOrigin?: TS.Symbol } }).links?.syntheticOrigin;
}

/** Whether a property's key is a JavaScript symbol. */
export function hasSymbolKey(property: TS.Symbol): boolean {
  return String(property.escapedName).startsWith("__@");
}

/** The checker instantiates only what a reference names, so this makes one beside the declaration. */
export function instanceWithDefaults(
  checker: TS.TypeChecker,
  declaration: TS.InterfaceDeclaration,
): TS.Type {
  const reference = ts.factory.createTypeReferenceNode(declaration.name.text);
  const asIfParsed = { flags: ts.NodeFlags.None, pos: declaration.pos, end: declaration.end };
  Object.assign(reference, asIfParsed, { parent: declaration });
  Object.assign(reference.typeName, asIfParsed, { parent: reference });
  return checker.getTypeFromTypeNode(reference);
}

/** Checks only these nodes of a file, as an editor checks the part on screen. */
export function diagnosticsOfNodes(
  program: TS.Program,
  file: TS.SourceFile,
  nodes: TS.Node[],
): TS.Diagnostic[] {
  const check = program.getSemanticDiagnostics as (...args: unknown[]) => TS.Diagnostic[];
  return check(file, undefined, nodes);
}

export function syntaxErrorsOf(file: TS.JsonSourceFile): TS.Diagnostic[] {
  return [...(file as unknown as { parseDiagnostics: TS.Diagnostic[] }).parseDiagnostics];
}

/** Applies a tsconfig's `include` and `exclude` to listings that the caller supplies. */
export const { matchFiles } = ts as unknown as {
  matchFiles: (
    folder: string,
    extensions: readonly string[],
    excludes: readonly string[] | undefined,
    includes: readonly string[],
    isCaseSensitive: boolean,
    currentFolder: string,
    depth: number | undefined,
    entriesOf: (folder: string) => { files: string[]; directories: string[] },
    realpath: (path: string) => string,
  ) => string[];
};
