// How generated code can import a declaration.
import type { Export } from "../../model/shape.js";
import { isGlobal } from "../compiler/syntax.js";
import type { Loader } from "../project/loader.js";
import { perSession, type Session } from "../session.js";
import { ts, type TS } from "../compiler/ts.js";

/** The first name under which a module or namespace exports each symbol, its own name for choice. */
const exportNames = perSession((session: Session, module: TS.Symbol) => {
  const names = new Map<TS.Symbol | undefined, string>();
  for (const exported of session.checker.getExportsOfModule(module)) {
    const symbol = session.resolved(exported);
    if (!names.has(symbol) || exported.name === symbol?.name) names.set(symbol, exported.name);
  }
  return names;
});

/** `undefined` for a declaration that is not exported. */
export function exportPathOf(
  session: Session,
  declaration: TS.Node,
  symbol: TS.Symbol,
): string[] | undefined {
  const scope = ts.findAncestor(
    declaration.parent,
    (it) => ts.isSourceFile(it) || ts.isModuleDeclaration(it),
  )!;
  const isNamespace =
    ts.isModuleDeclaration(scope) &&
    ts.isIdentifier(scope.name) &&
    !(scope.flags & ts.NodeFlags.GlobalAugmentation);
  if (!isNamespace && isGlobal(declaration)) return [symbol.name];
  const module = session.symbolOf(ts.isModuleDeclaration(scope) ? scope.name : scope);
  const name = module && exportNames(session, module).get(symbol);
  if (!name || !isNamespace) return name ? [name] : undefined;
  const outer = exportPathOf(session, scope, module);
  return outer && [...outer, name];
}

export function exportOf(loader: Loader, declaration: TS.Node, path: string[]): Export {
  if (isGlobal(declaration)) return { file: undefined, path };
  const file = declaration.getSourceFile().fileName;
  const ambient = ts.findAncestor(
    declaration,
    (it) => ts.isModuleDeclaration(it) && ts.isStringLiteral(it.name),
  );
  const ambientName = (ambient as TS.ModuleDeclaration | undefined)?.name.text;
  return {
    file,
    path,
    package: ambientName?.startsWith(".") ? undefined : (ambientName ?? packageOf(loader, file)),
  };
}

function packageOf(loader: Loader, file: string): string | undefined {
  const parts = /.*\/node_modules\/(((?:@[^/]+\/)?[^/]+)(.*?)(?:\.d)?\.[cm]?tsx?)$/.exec(file);
  if (!parts) return undefined;
  const [, inPackage, folder, subpath] = parts;
  const name = folder!.replace(/^@types\/(.+)__/, "@$1/").replace(/^@types\//, "");
  const from = `${loader.project.folder}/index.ts`;
  return [name, `${name}${subpath}.js`].find((it) =>
    loader.resolve(it, from)?.resolvedFileName.endsWith(inPackage!),
  );
}
