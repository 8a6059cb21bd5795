import Anthropic from "@anthropic-ai/sdk";
import { fakeClient } from "gen-schemas/testing";
import OpenAI from "openai";
import { anthropic, openaiResponses, type Client } from "../generated/client/index.js";

/** A real provider if its key is set, else a fake that gives the `offline` replies. */
export function connect(...offline: unknown[]): Client {
  const { OPENAI_API_KEY, ANTHROPIC_API_KEY, MODEL } = process.env;
  if (OPENAI_API_KEY) return openaiResponses(new OpenAI(), { model: MODEL ?? "gpt-6.2-sol" });
  if (ANTHROPIC_API_KEY) return anthropic(new Anthropic(), { model: MODEL ?? "claude-sonnet-5-5" });
  return fakeClient(...offline);
}
