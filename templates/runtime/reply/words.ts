// What JSON has without quotes: numbers, `true`, `false` and `null`, and bare keys.

export function isWordCode(code: number): boolean {
  if (code <= 57) return code >= 48 || code === 46 || code === 45 || code === 43 || code === 36;
  const lower = code | 32;
  // Letters beyond ASCII count; typographic quotes, spaces and full-width punctuation do not.
  return (
    (lower >= 97 && lower <= 122) ||
    code === 95 ||
    (code >= 0xc0 && (code < 0x2000 || (code > 0x303f && (code < 0xff00 || code > 0xff20))))
  );
}

/**
 * The value of up to 15 characters such as `12` or `0.75`, or -1 for any other word. It is far quicker than
 * `Number`, and equal to it, since both sides of the division are exact.
 */
export function plainDecimal(word: string): number {
  let digits = 0;
  /** 0 before the point. */
  let scale = 0;
  for (let i = 0; i < word.length; i++) {
    const digit = word.charCodeAt(i) - 48;
    const followsLeadingZero = i > 0 && !digits && !scale;
    if (word[i] === "." && i && !scale) scale = 1;
    else if (digit < 0 || digit > 9 || i > 14 || followsLeadingZero) return -1;
    else {
      digits = digits * 10 + digit;
      scale *= 10;
    }
  }
  return scale === 1 ? -1 : digits / (scale || 1);
}
