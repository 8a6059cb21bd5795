// Built-in types that travel as strings. Each `to…` takes the string or the typed value, and
// gives a fresh typed value or `undefined`.
import { isDate, isDateTime, isUri } from "./formats.js";

// Every runtime has these, but a project need not have the DOM's or Node's declarations.
declare const URL: new (text: string) => { href: string };
declare function atob(text: string): string;

export function toDate(v: unknown): Date | undefined {
  const date =
    v instanceof Date ? new Date(v.getTime()) : typeof v === "string" ? parseDate(v) : undefined;
  // RFC 3339 has four digits for the year. A leap second gives an invalid date, and NaN here.
  const year = date ? date.getUTCFullYear() : NaN;
  return year >= 0 && year <= 9999 ? date : undefined;
}

function parseDate(text: string): Date | undefined {
  // Digits past the millisecond are cut, as `Date` does.
  const parts =
    isDateTime(text) && /^.{10}[^](.{8})(?:\.(\d{1,3})\d*)?(?:z|([+-]\d\d):?(\d\d)?)$/i.exec(text);
  if (!parts) return undefined;
  const zone = parts[3] ? `${parts[3]}:${parts[4] ?? "00"}` : "Z";
  return new Date(`${text.slice(0, 10)}T${parts[1]}.${(parts[2] ?? "").padEnd(3, "0")}${zone}`);
}

const DAY = 86_400_000;

/** A day is its midnight in UTC. Any other time would be lost on the wire. */
export function toDay(v: unknown): Date | undefined {
  const date = toDate(typeof v === "string" ? isDate(v) && `${v}T00:00:00Z` : v);
  return date && date.getTime() % DAY === 0 ? date : undefined;
}

export function fromDay(date: Date): string {
  return date.toISOString().slice(0, 10);
}

export function toBigInt(v: unknown): bigint | undefined {
  if (typeof v === "bigint") return v;
  return typeof v === "string" && /^(?:0|-?[1-9]\d*)$/.test(v) ? BigInt(v) : undefined;
}

export function toBytes(v: unknown): Uint8Array | undefined {
  if (v instanceof Uint8Array) return new Uint8Array(v);
  if (typeof v !== "string" || v.length % 4 || !/^[A-Za-z0-9+/]*={0,2}$/.test(v)) return undefined;
  const binary = atob(v);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function toUrl(v: unknown): object | undefined {
  const text = v instanceof URL ? v.href : v;
  try {
    return typeof text === "string" && isUri(text) ? new URL(text) : undefined;
  } catch {
    return undefined;
  }
}
