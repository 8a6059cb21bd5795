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
  return {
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

export const kindOf = (promise) =>
  promise.then(
    () => "none",
    (error) => error.kind ?? error,
  );
