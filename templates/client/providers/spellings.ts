// How each API writes text and files.
import { toBytes } from "../../runtime/core/builtins.js";
import { configError } from "../adapter.js";
import type { Spelling } from "./parts.js";

const PDF = "application/pdf";

export const CHAT_PARTS: Spelling = {
  text: (text) => ({ type: "text", text }),
  file({ mediaType, data, address, filename = "file.pdf" }, others) {
    if (mediaType.startsWith("image/")) {
      const { detail, ...outer } = others;
      return { type: "image_url", image_url: { url: address, detail }, ...outer };
    }
    if (data === undefined) return undefined;
    if (mediaType === PDF)
      return { type: "file", file: { filename, file_data: address }, ...others };
    const format = /^audio\/(?:x-)?(wav|mp3|mpeg)$/.exec(mediaType)?.[1]!.replace("mpeg", "mp3");
    return format ? { type: "input_audio", input_audio: { data, format }, ...others } : undefined;
  },
  // Its parts, and those that compatible servers add, have their content under their type's name.
  isOwn: (part) => part["type"] !== "image" && String(part["type"]) in part,
  takesKey: (key) => key !== "providerOptions",
};

export const RESPONSES_PARTS: Spelling = {
  text: (text) => ({ type: "input_text", text }),
  file({ mediaType, url, address, filename = mediaType === PDF ? "file.pdf" : undefined }, others) {
    if (mediaType.startsWith("image/"))
      return { type: "input_image", image_url: address, detail: "auto", ...others };
    if (mediaType.startsWith("audio/"))
      return url ? undefined : { type: "input_audio", audio_url: address, ...others };
    if (mediaType.startsWith("video/")) return undefined;
    if (url) return { type: "input_file", file_url: url, ...others };
    if (!filename) throw configError(`This client needs a filename for a file of ${mediaType}.`);
    return { type: "input_file", filename, file_data: address, ...others };
  },
  isOwn: ({ type }) => String(type).startsWith("input_"),
  takesKey: (key) => key !== "providerOptions",
};

declare const TextDecoder: new (
  encoding: string,
  options: { fatal: boolean },
) => { decode(bytes: Uint8Array | undefined): string };

function decoded(data: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(toBytes(data));
  } catch {
    throw configError("The data of a text file must be UTF-8, as bytes or base64.");
  }
}

export const ANTHROPIC_PARTS: Spelling = {
  text: (text) => ({ type: "text", text }),
  file({ mediaType, data, url, filename }, others) {
    const document = { type: "document", title: filename, ...others };
    if (data && mediaType.startsWith("text/"))
      return {
        ...document,
        source: { type: "text", media_type: "text/plain", data: decoded(data) },
      };
    const source = url ? { type: "url", url } : { type: "base64", media_type: mediaType, data };
    if (mediaType === PDF) return { ...document, source };
    return /^image\/(?:jpeg|png|gif|webp)$/.test(mediaType)
      ? { type: "image", source, ...others }
      : undefined;
  },
  isOwn: (part) =>
    "source" in part || /^(?:tool_result|container_upload)$/.test(String(part["type"])),
  takesKey: (key) => key !== "providerOptions",
};

export const GEMINI_PARTS: Spelling = {
  text: (text) => ({ text }),
  file: ({ mediaType: mimeType, data, url }, others) => ({
    ...(url ? { fileData: { mimeType, fileUri: url } } : { inlineData: { mimeType, data } }),
    ...others,
  }),
  isOwn: (part) =>
    !("type" in part) &&
    ["text", "inlineData", "fileData", "functionResponse", "toolResponse"].some(
      (key) => key in part,
    ),
  takesKey: (key) => key === "mediaResolution" || key === "videoMetadata",
};

declare const URL: new (url: string) => object;

/** `urls` are those that the model fetches itself, by media type. Nothing is downloaded here. */
export function aiSdkParts(version: string, urls: Record<string, RegExp[]>): Spelling {
  return {
    text: (text) => ({ type: "text", text }),
    file({ mediaType, data, url, filename }, others) {
      const isFetched = ([types, patterns]: [string, RegExp[]]): boolean =>
        mediaType.startsWith(types.replace(/\*.*/, "")) && patterns.some((it) => it.test(url!));
      if (url && !Object.entries(urls).some(isFetched)) return undefined;
      const link = url && new URL(url);
      const tagged = link ? { type: "url", url: link } : { type: "data", data };
      return {
        type: "file",
        mediaType,
        filename,
        data: version === "v3" ? link || data : tagged,
        ...others,
      };
    },
    isOwn: () => false,
    takesKey: (key) => key === "providerOptions",
  };
}
