import { parseJson } from "../../runtime/core/json.js";
import type { ToolCall } from "../../tools/toolbox.js";
import { bareSchema, checkResponse, configError, usageOf, type Params } from "../adapter.js";
import type { Client, ClientRequest, Message, Reply } from "../client.js";
import { replayedArguments } from "../history.js";
import { settingsOf, withoutToolOptions, type ClientOptions } from "../options.js";
import { spell, systemText } from "./parts.js";
import { GEMINI_PARTS } from "./spellings.js";
import { GEMINI_STOPS, stopOf } from "./stops.js";

/** `new GoogleGenAI({})` */
export interface GeminiSdk {
  models: {
    generateContent(parameters: never): unknown;
    generateContentStream(parameters: never): unknown;
  };
}

interface Part {
  text?: string;
  thought?: boolean;
  functionCall?: { id?: string; name?: string; args?: unknown };
}

interface Response {
  candidates?: { content?: { parts?: Part[] }; finishReason?: string }[];
  promptFeedback?: { blockReason?: string };
  usageMetadata?: {
    promptTokenCount?: number;
    candidatesTokenCount?: number;
    thoughtsTokenCount?: number;
    cachedContentTokenCount?: number;
  };
}

const API = "gemini";
/** What Google documents for a call that Gemini did not make, and so did not sign. */
const UNSIGNED = "skip_thought_signature_validator";
const RESERVED = [
  "contents",
  "systemInstruction",
  "responseMimeType",
  "responseSchema",
  "responseJsonSchema",
  "tools",
  "candidateCount",
  "abortSignal",
];

/** Options other than `model` go into the SDK's `config`, and may also be given under that key. */
export function gemini(sdk: GeminiSdk, options: ClientOptions): Client {
  const { form, parametersOf } = settingsOf("gemini", "gemini", flattened(options), RESERVED);

  function bodyOf(request: ClientRequest): Params {
    const { messages, signal, responseFormat, json, tools } = request;
    const { model, ...config } = parametersOf({
      ...request,
      parameters: flattened(request.parameters ?? {}),
    });
    const functionDeclarations = tools.map(({ name, description, schema }) => ({
      name,
      description,
      parametersJsonSchema: schema,
    }));
    return {
      model,
      contents: toContents(messages),
      config: {
        ...(tools.length
          ? { ...config, tools: [{ functionDeclarations }] }
          : withoutToolOptions(config, ["toolConfig"])),
        ...(tools.some((it) => it.strict) && {
          toolConfig: validating(config["toolConfig"] as Params | undefined),
        }),
        ...((responseFormat || json) && { responseMimeType: "application/json" }),
        ...(responseFormat && { responseJsonSchema: bareSchema("gemini", responseFormat) }),
        systemInstruction: systemText(request),
        abortSignal: signal,
      },
    };
  }

  return {
    ...form,
    body: bodyOf,
    read(response) {
      if (!(response as Response | undefined)?.promptFeedback)
        checkResponse(response, "candidates");
      return replyOf([response as Response]);
    },
    async complete(request) {
      const response = (await sdk.models.generateContent(bodyOf(request) as never)) as Response;
      if (response.candidates || response.promptFeedback || response.usageMetadata)
        return replyOf([response]);
      // Only a fetch of our own could see the body, and that would replace the user's.
      throw new Error(
        "the response is empty. Google's SDK drops an error that comes under the status 200, unless the request is streamed.",
        { cause: response },
      );
    },
    async *stream(request) {
      const chunks: Response[] = [];
      for await (const chunk of (await sdk.models.generateContentStream(
        bodyOf(request) as never,
      )) as AsyncIterable<Response>) {
        chunks.push(chunk);
        yield textOf(partsOf(chunk));
      }
      yield replyOf(chunks);
    },
  };
}

function flattened<Given extends Params>(options: Given): Given {
  const { config, ...flat } = options;
  return { ...flat, ...(config as Params) } as Given;
}

/** The modes ANY and VALIDATED hold calls to their schemas. */
function validating(toolConfig: Params | undefined): Params {
  const calling = { mode: "VALIDATED", ...(toolConfig?.["functionCallingConfig"] as Params) };
  if (calling.mode === "AUTO")
    throw configError("Gemini does not enforce strict tools in the calling mode AUTO.");
  return { ...toolConfig, functionCallingConfig: calling };
}

function toContents(messages: readonly Message[]): Params[] {
  const contents: { role: string; parts: unknown[] }[] = [];
  messages.forEach((message, i) => {
    // The results of one turn's calls must come in one turn.
    if (message.role === "tool" && messages[i - 1]?.role === "tool")
      contents[contents.length - 1]!.parts.push(...toParts(message));
    else
      contents.push({
        role: message.role === "assistant" ? "model" : "user",
        parts: toParts(message),
      });
  });
  return contents;
}

function toParts(message: Message): unknown[] {
  if (message.role === "tool") {
    const { call, error, content, value = "" } = message;
    // From `content`, which the caller may have cut or redacted.
    const json = typeof value === "string" ? undefined : parseJson(content);
    const output = json === undefined ? content : json;
    return [
      {
        functionResponse: {
          id: call.id || undefined,
          name: call.name,
          response: error ? { error: content } : { output },
        },
      },
    ];
  }
  if (message.role === "user")
    return typeof message.content === "string"
      ? [{ text: message.content }]
      : spell(message.content, GEMINI_PARTS);
  if (message.native?.api === API) return message.native.turn as unknown[];
  const calls = (message.toolCalls ?? []).map((call) => ({
    functionCall: {
      id: call.id || undefined,
      name: call.name,
      args: replayedArguments(call.arguments),
    },
    thoughtSignature: UNSIGNED,
  }));
  return [...(message.content ? [{ text: message.content }] : []), ...calls];
}

const partsOf = (response: Response): Part[] => response.candidates?.[0]?.content?.parts ?? [];

const textOf = (parts: Part[]): string =>
  parts.map((it) => (it.thought ? "" : (it.text ?? ""))).join("");

function replyOf(chunks: Response[]): Reply {
  const latest = <T>(pick: (chunk: Response) => T | undefined): T | undefined =>
    chunks.reduce((found: T | undefined, it) => pick(it) ?? found, undefined);
  const parts = chunks.flatMap(partsOf);
  const blocked = latest((it) => it.promptFeedback?.blockReason);
  const reason = latest((it) => it.candidates?.[0]?.finishReason);
  const usage = latest((it) => it.usageMetadata);
  const toolCalls = parts.flatMap(({ functionCall: call }): ToolCall[] =>
    call ? [{ id: call.id ?? "", name: call.name ?? "", arguments: call.args }] : [],
  );
  return {
    message: {
      role: "assistant",
      content: textOf(parts),
      toolCalls,
      native: { api: API, turn: parts },
    },
    stop: blocked ? "refusal" : stopOf(reason, GEMINI_STOPS),
    reason: blocked ?? reason,
    usage: usageOf(
      [usage?.promptTokenCount],
      [usage?.candidatesTokenCount, usage?.thoughtsTokenCount],
      usage?.cachedContentTokenCount,
    ),
    raw: chunks[chunks.length - 1],
  };
}
