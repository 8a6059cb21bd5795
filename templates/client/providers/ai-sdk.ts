// A client over a language model of the Vercel AI SDK.
import { StructuredError } from "../../runtime/core/error.js";
import type { Target } from "../../runtime/core/form.js";
import { parseJson } from "../../runtime/core/json.js";
import { checkBody, checkStrict, configError, usageOf, type Params } from "../adapter.js";
import { promptFor, type Content } from "./ai-sdk-prompt.js";
import type { Client, ClientRequest, Reply } from "../client.js";
import { withCallsInWords, withFitIds } from "../history.js";
import { settingsOf, withoutToolOptions, type FormOptions } from "../options.js";
import { aiSdkParts } from "./spellings.js";
import { ANTHROPIC_STOPS, CHAT_STOPS, GEMINI_STOPS, stopOf, unlessOnlyReasoning } from "./stops.js";
import { forOpenai } from "./tool-schemas.js";

/** `mistral("…")`, `bedrock("…")` and the like. */
export interface AiSdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  readonly supportedUrls: Record<string, RegExp[]> | PromiseLike<Record<string, RegExp[]>>;
  doGenerate(options: never): unknown;
  doStream(options: never): unknown;
}

/** The form to send, and any of the AI SDK's call settings. The modes `json` and `prompt` need no target. */
export type AiSdkOptions = FormOptions &
  ({ target: Target } | { mode: "json" | "prompt" }) & { [setting: string]: unknown };

type Count = number | undefined;

interface Ending {
  finishReason?: { unified: string; raw?: string };
  usage?: {
    inputTokens: { total: Count; cacheRead: Count; cacheWrite: Count };
    outputTokens: { total: Count };
  };
  warnings?: { type: string; feature?: string }[];
}

interface Result extends Ending {
  content: Content[];
  structuredOutputText?: string;
  response?: { body?: unknown };
}

interface StreamPart extends Content, Ending {
  id?: string;
  delta?: string;
  error?: unknown;
}

interface Streamed {
  stream: {
    getReader(): { read(): Promise<{ value?: StreamPart }>; cancel(): Promise<void> };
  };
}

export function aiSdk(model: AiSdkModel, options: AiSdkOptions): Client {
  if (!["v3", "v4"].includes(model?.specificationVersion))
    throw configError("aiSdk needs a provider's model object, of the AI SDK 6 or 7.");
  const { target, mode = "schema" }: FormOptions = options ?? {};
  if (!target && mode === "schema")
    throw configError('aiSdk needs the target whose form the provider takes, or mode: "json".');
  const { form, parametersOf } = settingsOf(
    "aiSdk",
    "plain",
    { model: model.modelId, ...options },
    ["prompt", "messages", "system", "responseFormat", "tools", "abortSignal"],
  );
  const api = `ai-sdk/${model.provider}`;

  async function callOf(request: ClientRequest): Promise<{ call: never; prefix: number }> {
    const { responseFormat: format, json, tools, signal } = request;
    const { model: id, ...settings } = parametersOf(request);
    if (id !== model.modelId)
      throw configError("aiSdk cannot change its model. Make a client over the other model.");
    // The provider may be OpenAI's, which refuses parts of a plain schema.
    const functions = tools.map(forOpenai).map(({ schema, strict, ...rest }) => ({
      type: "function",
      ...rest,
      inputSchema: schema,
      ...(strict && { strict }),
    }));
    const offersTools =
      tools.length && (settings["toolChoice"] as Params | undefined)?.["type"] !== "none";
    const messages =
      model.provider === "amazon-bedrock" && !offersTools
        ? request.messages.map(withCallsInWords)
        : withFitIds(api, request.messages);
    const { turns, prefix } = promptFor(
      api,
      aiSdkParts(model.specificationVersion, await model.supportedUrls),
      { ...request, messages },
    );
    const call: Params = {
      ...(tools.length
        ? { ...settings, tools: functions }
        : withoutToolOptions(settings, ["toolChoice"])),
      ...(json && { responseFormat: { type: "json" } }),
      prompt: turns,
      abortSignal: signal,
    };
    if (format) {
      checkStrict("aiSdk", format);
      const { name, description, schema } = format;
      const given = settings["providerOptions"] as Record<string, Params> | undefined;
      call["responseFormat"] = { type: "json", name, description, schema };
      // Mistral's provider enforces a schema only when it is told to.
      if (model.provider.startsWith("mistral"))
        call["providerOptions"] = {
          ...given,
          mistral: { strictJsonSchema: true, ...given?.["mistral"] },
        };
    }
    return { call: call as never, prefix };
  }

  function replyOf(request: ClientRequest, result: Result, prefix: number): Reply {
    const { content, finishReason, usage, warnings = [] } = result;
    const isDropped = (feature: string): boolean =>
      warnings.some((it) => it.type === "unsupported" && it.feature === feature);
    if (!content.length) checkBody(result.response?.body);
    if (isDropped("toolContent"))
      throw configError(`${model.modelId} was not sent the tool calls and their results.`);
    if (request.responseFormat && isDropped("responseFormat"))
      throw configError(`${model.modelId} was not sent the schema. Use mode: "json" or "prompt".`);
    const textOf = (isWanted: (part: Content) => boolean): string =>
      content.map((it) => (isWanted(it) ? it.text : "")).join("");
    const toolCalls = content
      .filter((it) => it.type === "tool-call")
      .map((it) => ({ id: it.toolCallId!, name: it.toolName!, arguments: it.input }));
    const { total, cacheRead, cacheWrite } = usage?.inputTokens ?? {};
    const reply: Reply = {
      message: {
        role: "assistant",
        content: result.structuredOutputText ?? textOf(isAnswer),
        toolCalls,
        native: { api, turn: content, prefix },
      },
      stop: stopFor(finishReason),
      reason: finishReason?.raw ?? finishReason?.unified,
      usage: usageOf([total], [usage?.outputTokens.total], cacheRead, cacheWrite),
      raw: result,
    };
    // Reasoning with metadata is a provider's own, and never a misplaced answer.
    return unlessOnlyReasoning(
      reply,
      textOf((it) => it.type === "reasoning" && !it.providerMetadata),
    );
  }

  return {
    ...form,
    async complete(request) {
      const { call, prefix } = await callOf(request);
      return replyOf(request, await called<Result>(() => model.doGenerate(call)), prefix);
    },
    async *stream(request) {
      const { call, prefix } = await callOf(request);
      const reader = (await called<Streamed>(() => model.doStream(call))).stream.getReader();
      const result: Result = { content: [] };
      const blocks = new Map<string, Content>();
      try {
        for (let part; (part = (await reader.read()).value);) yield addPart(result, blocks, part);
      } finally {
        reader.cancel().catch(() => {});
      }
      yield replyOf(request, result, prefix);
    },
  };
}

/** Gives a provider's failures the kinds and messages that they have with the other clients. */
async function called<T>(send: () => unknown): Promise<T> {
  try {
    return (await send()) as T;
  } catch (cause) {
    const { name, message, statusCode, responseBody } = Object(cause);
    if (name === "AI_UnsupportedFunctionalityError")
      throw new StructuredError("config", `This client cannot send the request: ${message}`, [], {
        cause,
      });
    if (statusCode === 200) checkBody(parseJson(responseBody ?? ""));
    throw cause;
  }
}

const isAnswer = ({ type, providerMetadata = {} }: Content): boolean =>
  type === "text" && !Object.values(providerMetadata).some((it) => it["phase"] === "commentary");

/** Gives the text that the part adds to the answer. */
function addPart(result: Result, blocks: Map<string, Content>, part: StreamPart): string {
  const { type, ...fields } = part;
  if (type === "error") checkBody(part);
  if (type === "finish" || type === "stream-start") Object.assign(result, fields);
  if (type === "tool-call") result.content.push(part);
  const [, kind, step] = /^(text|reasoning)-(start|delta|end)$/.exec(type) ?? [];
  if (!kind) return "";
  const key = `${kind} ${part.id}`;
  if (step === "start" || !blocks.has(key)) {
    blocks.set(key, { type: kind, text: "" });
    result.content.push(blocks.get(key)!);
  }
  const block = blocks.get(key)!;
  block.text += part.delta ?? "";
  block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
  return isAnswer(block) ? (part.delta ?? "") : "";
}

/** The provider's own word settles what the SDK's leaves open. */
function stopFor(reason: Ending["finishReason"]): Reply["stop"] {
  if (reason?.raw === "pause_turn" || reason?.raw === "stop_sequence") return "other";
  const stop = stopOf(reason?.unified, {
    done: ["stop", "tool-calls"],
    length: ["length"],
    refusal: ["content-filter"],
  });
  const own = [CHAT_STOPS, ANTHROPIC_STOPS, GEMINI_STOPS]
    .map((stops) => stopOf(reason?.raw, stops))
    .filter((it) => it !== "done" || reason?.unified === "other");
  return [stop, ...own].find((it) => it !== "other") ?? "other";
}
