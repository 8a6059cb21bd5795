// The parts of a message that every client takes, and the refusal of those that it cannot send.
import { encodeScalar } from "../runtime/core/encoded.js";
import { isObject } from "../runtime/core/objects.js";
import { configError, type Params } from "./adapter.js";
import type { ClientRequest } from "./client.js";

/** It has one of `data`, in base64, and `url`. */
export interface Attachment {
  mediaType: string;
  data: string | undefined;
  url: string | undefined;
  /** The URL, or the data as one. */
  address: string;
  filename: string | undefined;
}

/** How one API writes parts. */
export interface Spelling {
  text(text: string): Params;
  /** Nothing, for a file that the API does not take. */
  file(file: Attachment): Params | undefined;
  isOwn(part: Params): boolean;
  /** Whether a key of the provider's own, such as `cache_control`, may stand on a portable part. */
  takesKey(key: string): boolean;
}

export function spell(content: readonly object[], spelling: Spelling): Params[] {
  return content.map((part) => {
    if (!isObject(part)) throw configError("A part of a message must be an object.");
    const { type, text, mediaType, data: _, url, filename: __, ...others } = part;
    const isFile = type === "file" && mediaType !== undefined;
    if (!isFile && (type !== "text" || typeof text !== "string")) {
      if (spelling.isOwn(part)) return part;
      throw configError(
        `This client cannot send the part ${String(type ?? Object.keys(part))}. Use { type: "text", text } or { type: "file", mediaType, data }.`,
      );
    }
    const foreign = Object.keys(others).find((key) => !spelling.takesKey(key));
    if (foreign) throw configError(`This client cannot send ${foreign} on a part.`);
    const spelt = isFile ? spelling.file(attachmentOf(part)) : spelling.text(text as string);
    if (spelt) return { ...spelt, ...others };
    throw configError(
      `This client cannot send a file of ${mediaType} ${url ? "by url" : "as data"}.`,
    );
  });
}

function attachmentOf(part: Params): Attachment {
  const [mediaType, data, url, filename] = ["mediaType", "data", "url", "filename"].map((key) =>
    part[key] === undefined ? undefined : (encodeScalar(part[key]) as string),
  );
  const isValid =
    data === undefined
      ? typeof url === "string"
      : url === undefined && typeof data === "string" && !/[^\w+/=\r\n-]/.test(data);
  if (!isValid || !mediaType?.includes?.("/"))
    throw configError(
      "A file needs a mediaType such as image/png, and either data (bytes or base64) or a url.",
    );
  return { mediaType, data, url, filename, address: url ?? `data:${mediaType};base64,${data}` };
}

/** For APIs whose system prompt is text alone. */
export function systemText({ system, systemParts = [] }: ClientRequest): string | undefined {
  const key = systemParts.flatMap(Object.keys).find((it) => it !== "type" && it !== "text");
  if (key) throw configError(`This client cannot send ${key} on the system prompt.`);
  return system;
}
