// The values of `@format`. Where an RFC leaves room, these give the verdict of ajv-formats.
// A URI may have an empty path, as `magnet:?xt=a` has: RFC 3986 allows that, and ajv-formats does not.
// No pattern repeats a group without a limit, which would overflow on very long strings.

export function isDate(text: string): boolean {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return false;
  const year = Number(text.slice(0, 4));
  const month = Number(text.slice(5, 7));
  const day = Number(text.slice(8));
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = month === 2 ? (leap ? 29 : 28) : 30 + ((month > 7 ? month + 1 : month) % 2);
  return month >= 1 && month <= 12 && day >= 1 && day <= days;
}

export function isTime(text: string): boolean {
  const parts =
    /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:z|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)$/i.exec(
      text,
    );
  if (!parts || parts[3] !== "60") return !!parts;
  // A leap second ends the last minute of a UTC day.
  const offset = (parts[4] === "-" ? -1 : 1) * (Number(parts[5] ?? 0) * 60 + Number(parts[6] ?? 0));
  return (Number(parts[1]) * 60 + Number(parts[2]) - offset + 1) % 1440 === 0;
}

export function isDateTime(text: string): boolean {
  return /[t\s]/i.test(text.charAt(10)) && isDate(text.slice(0, 10)) && isTime(text.slice(11));
}

export function isDuration(text: string): boolean {
  return (
    /^P(?:\d+W|(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)$/.test(text) &&
    !/[PT]$/.test(text)
  );
}

export function isEmail(text: string): boolean {
  return (
    /^[\w!#$%&'*+/=?^`{|}~-][\w.!#$%&'*+/=?^`{|}~-]*@[a-z\d][a-z\d-]*\.[a-z\d.-]*[a-z\d]$/i.test(
      text,
    ) &&
    !/\.[.@]/.test(text) &&
    !/\.-|-\./.test(text.slice(text.indexOf("@")))
  );
}

export function isHostname(text: string): boolean {
  const name = text.replace(/\.$/, "");
  return (
    name.length <= 253 &&
    name.split(".").every((label) => /^(?!-)[a-z\d-]{0,62}[a-z\d]$/i.test(label))
  );
}

export function isIpv4(text: string): boolean {
  const parts = text.split(".", 5);
  return (
    parts.length === 4 &&
    parts.every((part) => /^(?:0|[1-9]\d{0,2})$/.test(part) && Number(part) < 256)
  );
}

export function isIpv6(text: string): boolean {
  if (text.length > 45) return false;
  const lastGroup = text.lastIndexOf(":") + 1;
  const hex = isIpv4(text.slice(lastGroup)) ? `${text.slice(0, lastGroup)}0:0` : text;
  const halves = hex.split("::");
  const groups = halves.flatMap((half) => (half ? half.split(":") : []));
  return (
    (halves.length === 2 ? groups.length < 8 : halves.length === 1 && groups.length === 8) &&
    groups.every((group) => /^[\da-f]{1,4}$/i.test(group))
  );
}

export function isUuid(text: string): boolean {
  return /^(?:urn:uuid:)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
}

export function isUri(text: string): boolean {
  return /^[a-z][a-z\d+.-]*:/i.test(text) && isUriReference(text);
}

export function isUriReference(text: string): boolean {
  // Square brackets may stand only around an IP address that is the host.
  const host =
    /^(?:[a-z][a-z\d+.-]*:)?\/\/?(?:[^/?#@[\]]*@)?\[([^\]]*)\](?::\d*)?(?=[/?#]|$)/i.exec(text);
  const rest = host ? text.replace(`[${host[1]}]`, "") : text;
  return (
    (!host || isIpv6(host[1]!) || /^v[\da-f]+\.[\w.~!$&'()*+,;=:-]+$/i.test(host[1]!)) &&
    /^[\w.~!$&'()*+,;=:@/?%-]*(?:#[\w.~!$&'()*+,;=:@/?%-]*)?$/.test(rest) &&
    !/%(?![\da-f]{2})/i.test(rest)
  );
}

export function isJsonPointer(text: string): boolean {
  return /^(?:\/|$)/.test(text) && !/~(?![01])/.test(text);
}
