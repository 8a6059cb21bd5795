// The tools of a Model Context Protocol server, as a toolbox.
import { StructuredError } from "../../templates/runtime/index.js";
import type { Fields, OutputType, Target } from "../../templates/runtime/index.js";
import { tool, toolbox, ToolError, type Toolbox } from "../../templates/tools/toolbox.js";
import { dynamicOutput } from "./output.js";

/** JSON-RPC's code, with which some servers refuse arguments. */
const INVALID_PARAMS = -32602;
const MAX_NAME = 64;

export interface McpListedTool {
  name: string;
  description?: string | undefined;
  inputSchema: object;
  annotations?: Fields | undefined;
}

/** A connected `Client` of either SDK. */
export interface McpClient {
  listTools(params?: {
    cursor: string;
  }): Promise<{ tools: McpListedTool[]; nextCursor?: string | undefined }>;
  callTool(params: { name: string; arguments: Fields }): Promise<object>;
}

export interface McpToolboxOptions {
  /** Which of the server's tools to take. Default: all. */
  filter?: (tool: McpListedTool) => boolean;
  /** Goes before each name, to keep the tools of several servers apart. */
  prefix?: string;
}

interface Part {
  type: string;
  text?: string;
  mimeType?: string;
  resource?: { uri: string; text?: string; mimeType?: string };
}

interface CallResult {
  content?: Part[];
  structuredContent?: unknown;
  isError?: boolean;
}

export async function mcpToolbox(
  client: McpClient,
  { filter = () => true, prefix = "" }: McpToolboxOptions = {},
): Promise<Toolbox> {
  const listed = (await listAll(client)).filter(filter);
  const names = providerNames(listed.map((it) => prefix + it.name));
  return toolbox(
    listed.map((it, index) =>
      tool({
        parameters: parametersOf(it, names[index]!),
        run: (args) => call(client, it.name, args),
      }),
    ),
  );
}

async function listAll(client: McpClient): Promise<McpListedTool[]> {
  const pages = [await client.listTools()];
  const seen = new Set<string>();
  for (let cursor = pages[0]!.nextCursor; cursor; cursor = pages.at(-1)!.nextCursor) {
    if (seen.has(cursor))
      throw new StructuredError("api", "The MCP server's list of tools repeats a page.");
    seen.add(cursor);
    pages.push(await client.listTools({ cursor }));
  }
  return pages.flatMap((it) => it.tools);
}

/** MCP allows names that providers refuse, such as `files.read`. One that they take is never changed. */
function providerNames(names: string[]): string[] {
  const taken = new Set(names);
  return names.map((name) => {
    const stem = name.replace(/[^\w-]/g, "_").slice(0, MAX_NAME);
    if (stem === name) return name;
    let free = stem;
    for (let n = 2; taken.has(free); n++) free = `${stem.slice(0, MAX_NAME - `_${n}`.length)}_${n}`;
    taken.add(free);
    return free;
  });
}

function parametersOf(listed: McpListedTool, name: string): OutputType<Fields, Target> {
  const { inputSchema, description } = listed;
  try {
    return dynamicOutput(name, inputSchema, { target: "plain", description });
  } catch (cause) {
    if (!(cause instanceof StructuredError)) throw cause;
    const summary = `The MCP tool ${listed.name} cannot be offered; filter can leave it out.`;
    throw new StructuredError("config", `${summary} ${cause.message}`, [], { cause });
  }
}

async function call(client: McpClient, name: string, args: Fields): Promise<unknown> {
  const result: CallResult = await client.callTool({ name, arguments: args }).catch((cause) => {
    throw cause?.code === INVALID_PARAMS ? new ToolError(cause.message, { cause }) : cause;
  });
  const { content = [], structuredContent, isError } = result;
  const parts = content.map(textOf);
  // Text is what a server writes for the model, and mostly repeats the structured content.
  if (structuredContent !== undefined && !content.some((it) => it.type === "text")) {
    if (!parts.length && !isError) return structuredContent;
    parts.push(JSON.stringify(structuredContent));
  }
  const text = parts.join("\n");
  if (isError) throw new ToolError(text || `The tool ${name} failed.`);
  return text;
}

/** A tool's result is text, so the model is told of a part that it cannot be shown. */
function textOf(part: Part): string {
  if (part.type === "resource_link") return JSON.stringify(part);
  const { text, mimeType = part.type } = part.resource ?? part;
  return text ?? `[${[mimeType, part.resource?.uri].filter(Boolean).join(" ")} is not shown]`;
}
