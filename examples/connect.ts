import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { anthropic, openaiResponses, type Client } from "../generated/client/index.js";

interface Turn {
  text?: string;
  calls?: { name: string; args: unknown }[];
}

/** Runs `job` on a real provider if its key is set, else on a loopback server that plays `offline`. */
export async function withClient(
  offline: Turn[],
  job: (client: Client) => Promise<void>,
): Promise<void> {
  const { OPENAI_API_KEY, ANTHROPIC_API_KEY, MODEL } = process.env;
  if (OPENAI_API_KEY) return job(openaiResponses(new OpenAI(), { model: MODEL ?? "gpt-6.2-sol" }));
  if (ANTHROPIC_API_KEY)
    return job(anthropic(new Anthropic(), { model: MODEL ?? "claude-sonnet-5-5" }));

  const { startProvider } = await import(
    new URL("../test/support/provider.ts", import.meta.url).href
  );
  const provider = await startProvider();
  provider.play(...offline);
  try {
    await job(
      openaiResponses(new OpenAI({ apiKey: "offline", baseURL: `${provider.url}/v1` }), {
        model: "offline",
      }),
    );
  } finally {
    provider.close();
  }
}
