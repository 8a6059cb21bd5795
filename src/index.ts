export { generate, type GenerateResult } from "./build/generate.js";
export type { Options } from "./config/invocation.js";
export { GenerateError, type Diagnostic } from "./diagnostics/report.js";
export { UsageError } from "./diagnostics/errors.js";
