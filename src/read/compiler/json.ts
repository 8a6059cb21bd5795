import { ts, type TS } from "./ts.js";

/** JSON as the compiler reads a tsconfig, with comments and trailing commas. Empty text has no value. */
export function parseJsonc(path: string, text: string): { json: unknown; errors: TS.Diagnostic[] } {
  const file = ts.parseJsonText(path, text);
  // The compiler has no public way to ask for a JSON file's syntax errors.
  const errors = [...(file as unknown as { parseDiagnostics: TS.Diagnostic[] }).parseDiagnostics];
  return { json: file.statements.length ? ts.convertToObject(file, errors) : undefined, errors };
}
