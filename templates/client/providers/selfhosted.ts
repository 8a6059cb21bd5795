import { configError, type Params } from "../adapter.js";
import type { Client, ClientRequest, ResponseFormat } from "../client.js";
import { withFormatInPrompt } from "../instruction.js";
import { chatClient, chatFormat, type ChatSdk } from "./openai-chat.js";
import type { ClientOptions } from "../options.js";
import { forServers } from "./tool-schemas.js";

/** The parameters by which a server is told to follow a schema. */
export type Dialect = (format: ResponseFormat) => Params;

export interface SelfhostedOptions extends ClientOptions {
  /** Default: OpenAI's `response_format`, which vLLM, llama.cpp and Ollama read, and vLLM's `structured_outputs`. */
  dialect?: Dialect;
}

const commonDialect: Dialect = (format) => ({
  ...chatFormat(format),
  structured_outputs: { json: format.schema },
});

/** For an OpenAI-compatible server, through `new OpenAI({ baseURL })`. */
export function selfhosted(
  sdk: ChatSdk,
  { dialect = commonDialect, ...options }: SelfhostedOptions,
): Client {
  if ("structured_outputs" in options)
    throw configError("selfhosted cannot take structured_outputs: give it a dialect instead.");
  const spell: Dialect = (format) => (format.strict ? dialect(format) : {});
  const chat = chatClient("selfhosted", "selfhosted", sdk, options, spell, forServers);
  return {
    ...chat,
    grammar: true,
    body: (request) => chat.body(withSchemaInPrompt(request)),
    complete: async (request) => chat.complete(withSchemaInPrompt(request)),
    stream: (request) => chat.stream(withSchemaInPrompt(request)),
  };
}

/** These servers use a schema to limit the sampler, and never show it to the model. */
function withSchemaInPrompt(request: ClientRequest): ClientRequest {
  const { responseFormat, tools } = request;
  if (tools.some((it) => it.strict)) {
    throw configError(
      'Self-hosted servers do not promise to enforce strict tools. Use the tool constraint "grammar".',
    );
  }
  return responseFormat ? withFormatInPrompt(request, responseFormat) : request;
}
