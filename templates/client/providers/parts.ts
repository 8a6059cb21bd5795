// The parts of a message that every client takes, and the refusal of those that it cannot send.
import { encodeScalar } from "../../runtime/core/encoded.js";
import { isObject } from "../../runtime/core/objects.js";
import { configError, type Params } from "../adapter.js";
import type { ClientRequest } from "../client.js";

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
  /** Nothing, for a file that the API does not take. `others` are the part's keys of the provider's own. */
  file(file: Attachment, others: Params): Params | undefined;
  isOwn(part: Params): boolean;
  /** Whether a key of the provider's own, such as `cache_control`, may stand on a portable part. */
  takesKey(key: string): boolean;
}

export function spell(content: readonly object[], spelling: Spelling): Params[] {
  return content.map((part) => {
    if (!isObject(part)) throw configError("A part of a message must be an object.");
    const { type, text, mediaType, data: _, url: __, filename: ___, ...others } = part;
    const isFile = type === "file" && mediaType !== undefined;
    if (!isFile && (type !== "text" || typeof text !== "string")) {
      if (spelling.isOwn(part)) return part;
      throw configError(
        `This client cannot send the part ${String(type ?? Object.keys(part))}. Use { type: "text", text } or { type: "file", mediaType, data }.`,
      );
    }
    const foreign = Object.keys(others).find((key) => !spelling.takesKey(key));
    if (foreign) throw configError(`This client cannot send ${foreign} on a part.`);
    if (!isFile) return { ...spelling.text(text as string), ...others };
    const file = attachmentOf(part);
    const spelt = spelling.file(file, others);
    if (spelt) return spelt;
    throw configError(
      `This client cannot send a file of ${mediaType} ${file.url ? "by url" : "as data"}.`,
    );
  });
}

const DATA_URL = /^data:[^,]*;base64,/;

function attachmentOf(part: Params): Attachment {
  const { mediaType, filename } = part as Partial<Attachment>;
  const [given, ...more] = [part["data"], part["url"]]
    .filter((it) => it !== undefined)
    .map((it) => encodeScalar(it instanceof ArrayBuffer ? new Uint8Array(it) : it));
  const source = typeof given === "string" && !more.length ? given : "";
  // Most APIs take a data URL only as data.
  const url = part["url"] && !DATA_URL.test(source) ? source : undefined;
  const data = url ? undefined : standardBase64(source.replace(DATA_URL, ""));
  if (!(url || data) || !mediaType?.includes?.("/"))
    throw configError(
      "A file needs a mediaType such as image/png, and either data (bytes or base64) or a url.",
    );
  return { mediaType, data, url, filename, address: url ?? `data:${mediaType};base64,${data}` };
}

/** The APIs take neither line breaks nor the alphabet for URLs. Nothing, if the text is not base64. */
function standardBase64(text: string): string | undefined {
  const digits = text
    .replace(/[\r\n]|==?\s*$/g, "")
    .replace(/-/g, "+")
    .replace(/_/g, "/");
  if (digits.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(digits)) return undefined;
  return digits.padEnd(Math.ceil(digits.length / 4) * 4, "=");
}

/** For APIs whose system prompt is text alone. */
export function systemText({ system, systemParts = [] }: ClientRequest): string | undefined {
  const key = systemParts.flatMap(Object.keys).find((it) => it !== "type" && it !== "text");
  if (key) throw configError(`This client cannot send ${key} on the system prompt.`);
  return system;
}
