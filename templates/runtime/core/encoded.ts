// Every runtime has these, but a project need not have the DOM's or Node's declarations.
declare const URL: new (text: string) => { href: string };
declare function btoa(text: string): string;

/** The JSON for a decoded value that is no container. */
export function encodeScalar(value: unknown): unknown {
  if (typeof value !== "object") return typeof value === "bigint" ? String(value) : (value ?? null);
  if (value instanceof Date) return value.toISOString();
  if (value instanceof Uint8Array) {
    return btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join(""));
  }
  return value instanceof URL ? value.href : value;
}
