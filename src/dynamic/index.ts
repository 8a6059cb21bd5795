export * from "../../templates/client/index.js";
export { parseJsonLenient, StructuredError } from "../../templates/runtime/index.js";
export type {
  DeepPartial,
  Issue,
  OutputType,
  Repair,
  Result,
  Stream,
} from "../../templates/runtime/index.js";
export { mcpToolbox, type McpClient, type McpToolboxOptions } from "./mcp.js";
export { dynamicOutput, type DynamicOptions } from "./output.js";
export { tighten } from "./tighten.js";
