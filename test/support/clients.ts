import { createAnthropic } from "@ai-sdk/anthropic";
import { createMistral } from "@ai-sdk/mistral";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";

/** For each kind of client, a function that makes one over the real SDK. */
export function clientsOf(api, url) {
  const sdkOptions = (path) => ({ apiKey: "test", baseURL: url + path, maxRetries: 0 });
  const google = new GoogleGenAI({
    apiKey: "test",
    vertexai: false,
    httpOptions: { baseUrl: url, retryOptions: { attempts: 1 } },
  });
  const make = (create, sdk, fixed) => (options) =>
    create(sdk, { model: "own", ...fixed, ...options });
  const overAiSdk = (model, target) => (options) => api.aiSdk(model, { target, ...options });
  const openai = createOpenAI(sdkOptions("/v1"));
  return {
    aiOpenaiChat: overAiSdk(openai.chat("own"), "openai"),
    aiOpenaiResponses: overAiSdk(openai.responses("own"), "openai"),
    aiAnthropic: overAiSdk(createAnthropic(sdkOptions("/v1"))("claude-sonnet-5-5"), "anthropic"),
    aiMistral: overAiSdk(createMistral(sdkOptions("/v1"))("mistral-large-latest"), "openai"),
    openaiChat: make(api.openaiChat, new OpenAI(sdkOptions("/v1"))),
    openaiResponses: make(api.openaiResponses, new OpenAI(sdkOptions("/v1"))),
    anthropic: make(api.anthropic, new Anthropic(sdkOptions(""))),
    forcedTool: make(api.anthropic, new Anthropic(sdkOptions("")), { forceTool: true }),
    gemini: make(api.gemini, google),
    selfhosted: make(api.selfhosted, new OpenAI(sdkOptions("/local/v1"))),
  };
}

export const CLIENTS = [
  "openaiChat",
  "openaiResponses",
  "anthropic",
  "forcedTool",
  "gemini",
  "selfhosted",
];

export const AI_SDK_CLIENTS = ["aiOpenaiChat", "aiOpenaiResponses", "aiAnthropic", "aiMistral"];

export const ALL_CLIENTS = [...CLIENTS, ...AI_SDK_CLIENTS];

export const kindOf = (promise) =>
  promise.then(
    () => "none",
    (error) => error.kind ?? error,
  );
