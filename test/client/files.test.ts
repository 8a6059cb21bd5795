// Files through each client. The SDKs' own types judge what is sent.
import { expect, test } from "vitest";
import { ALL_CLIENTS, kindOf } from "../support/clients.js";
import { api, clients, made, provider, sent } from "./setup.js";

const data = new TextEncoder().encode("é ??>>!");
const BASE64 = Buffer.from(data).toString("base64");
const url = "http://127.0.0.1/file";
const FILES = {
  image: { mediaType: "image/png", data },
  imageUrl: { mediaType: "image/png", url },
  pdf: { mediaType: "application/pdf", data },
  pdfUrl: { mediaType: "application/pdf", url },
  audio: { mediaType: "audio/wav", data },
  text: { mediaType: "text/csv", filename: "a.csv", data },
  video: { mediaType: "video/mp4", data },
};

async function partSent(name, file) {
  provider.play({ text: "Seen." });
  const messages = [{ role: "user", content: [{ type: "file", ...file }] }];
  await api.requestReply(clients[name](), { messages });
  const [request] = provider.requests;
  const [turn] = request.messages ?? request.input ?? request.contents;
  return (turn.content ?? turn.parts)[0];
}

test.each([
  ["openaiChat", "OpenAI.ChatCompletionContentPart", ["pdfUrl", "text", "video"]],
  [
    "openaiResponses",
    "OpenAI.Responses.ResponseInputContent | OpenAI.Responses.ResponseInputAudioContent",
    ["video"],
  ],
  ["anthropic", "Anthropic.ContentBlockParam", ["audio", "video"]],
  ["gemini", "Part", []],
])("%s sends each file as a %s, or refuses it", async (name, type, refused) => {
  const parts = [];
  for (const [kind, file] of Object.entries(FILES)) {
    if (refused.includes(kind)) {
      expect([await kindOf(partSent(name, file)), provider.requests]).toEqual(["config", []]);
      continue;
    }
    parts.push(await partSent(name, file));
    expect(sent()).toContain(
      file.url ?? (name === "anthropic" && kind === "text" ? "é ??>>!" : BASE64),
    );
  }
  if (name.startsWith("openai"))
    parts.push(await partSent(name, { ...FILES.image, detail: "low" }));
  made.write({
    "parts.ts": `import type Anthropic from "@anthropic-ai/sdk";
      import type { Part } from "@google/genai";
      import type OpenAI from "openai";
      export const parts: (${type})[] = ${JSON.stringify(parts)};`,
  });
  expect(typeErrors("parts.ts")).toBe("");
});

const typeErrors = (file) =>
  made.typeErrors("typescript", { strict: true, module: "nodenext", skipLibCheck: true }, [file]);

test.each(ALL_CLIENTS)("%s sends the same for each way to give the bytes", async (name) => {
  const expected = await partSent(name, FILES.image);
  const address = `data:image/png;base64,${BASE64}`;
  for (const given of [
    { data: BASE64 },
    { data: Buffer.from(data).toString("base64url") },
    { data: `${BASE64.slice(0, 4)}\r\n${BASE64.slice(4)}\n` },
    { data: data.buffer },
    { data: address },
    { url: address },
  ])
    expect(await partSent(name, { mediaType: "image/png", ...given })).toEqual(expected);
  for (const given of [
    { data: "hello" },
    { data: "a=b=" },
    { data: "" },
    { url: "" },
    { data, url },
    {},
  ])
    expect(await kindOf(partSent(name, { mediaType: "image/png", ...given }))).toBe("config");
});

test("a file that a provider of the AI SDK cannot send is a config error", async () => {
  expect(await kindOf(partSent("aiAnthropic", FILES.audio))).toBe("config");
});

test("values of the SDKs' own types can be given as options, and an error's reply is a Reply", () => {
  made.write({
    "options.ts": `import type Anthropic from "@anthropic-ai/sdk";
      import type { GenerateContentConfig } from "@google/genai";
      import type { Reply, RequestOptions } from "./generated/client/index.js";
      import type { StructuredError } from "./generated/index.js";
      declare const [system, parameters, error]: [Anthropic.TextBlockParam[], GenerateContentConfig, StructuredError];
      export const options: RequestOptions = { messages: [], system, parameters };
      export const reply: Reply | undefined = error.reply;`,
  });
  expect(typeErrors("options.ts")).toBe("");
});
