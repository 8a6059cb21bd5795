export { aiSdk, type AiSdkModel, type AiSdkOptions } from "./providers/ai-sdk.js";
export { anthropic, type AnthropicOptions } from "./providers/anthropic.js";
export type { Attempt } from "./attempts.js";
export { readAnswer, requestBody } from "./batch.js";
export type * from "./client.js";
export type { Answer, StructuredOptions } from "./exchange.js";
export { gemini } from "./providers/gemini.js";
export { grammarOver } from "./grammar.js";
export { openaiChat } from "./providers/openai-chat.js";
export { openaiResponses } from "./providers/openai-responses.js";
export type { ClientOptions } from "./options.js";
export { requestReply, type CheckedReply } from "./reply.js";
export { responseFormat, type RequestOptions } from "./request.js";
export { runTools, streamTools, type Run, type RunEvent, type RunOptions } from "./run-tools.js";
export { selfhosted, type Dialect, type SelfhostedOptions } from "./providers/selfhosted.js";
export { requestAnswer, requestStructured, streamStructured } from "./structured.js";
export type { StructuredStream } from "./structured.js";
export { tool, toolbox, ToolError } from "../tools/toolbox.js";
export type {
  Tool,
  Toolbox,
  ToolList,
  ToolCall,
  ToolConstraint,
  ToolDefinition,
  ToolResult,
} from "../tools/toolbox.js";
export { aiOutput, type AiOutput } from "../frameworks/ai-output.js";
export { aiTools, type AiTool, type AiToolCall } from "../frameworks/ai-tools.js";
export { mastraOutput, type MastraOutput } from "../frameworks/mastra.js";
export { mcpTools, type McpTools } from "../frameworks/mcp.js";
export { frameworkTools, type FrameworkTool } from "../frameworks/tools.js";
