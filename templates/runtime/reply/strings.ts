// Collects one string of a reply, a piece at a time, and decodes its escapes.
import type { RepairKind } from "../core/repair.js";

const ESCAPES = '"\\/bfnrt';
const ESCAPED = '"\\/\b\f\n\r\t';
const UNFINISHED = /^(?:u[\da-fA-F]{0,3}|x[\da-fA-F]?|U[\da-fA-F]{0,7})$/;
const BY_CODE = /^(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})$/;

/** What `C:\new`, `\beta` or `\times` decode to. */
const LIKELY_PATH = /[\b\f]|[\t\r][a-z]|\b[a-z]:\n\S/i;

export class StringToken {
  /** The string so far. An unfinished surrogate pair waits in `half`. */
  text = "";
  /** The repairs that it needs. */
  repairs: RepairKind[] | undefined;
  inEscape = false;

  private half = "";
  private escape = "";
  /** It has an escape that a writer who does not escape backslashes may have meant as written. */
  private isDoubtful = false;

  /** What the strings so far say about whether their writer escapes backslashes. */
  private anyUnknownEscape = false;
  private anyLikelyPath = false;

  start(): void {
    this.text = this.half = "";
    this.isDoubtful = this.inEscape = false;
    this.repairs = undefined;
  }

  needs(kind: RepairKind): void {
    if (!this.repairs) this.repairs = [kind];
    else if (!this.repairs.includes(kind)) this.repairs.push(kind);
  }

  /** Takes the last code unit as an argument, since asking `text` for it would copy the whole string. */
  append(piece: string, last: number): void {
    const isHalf = last >= 0xd800 && last <= 0xdbff;
    if (!isHalf && this.half === "") this.text += piece;
    else {
      this.text += this.half + (isHalf ? piece.slice(0, -1) : piece);
      this.half = isHalf ? piece.slice(-1) : "";
    }
  }

  /** False if the character is no part of the escape. */
  readEscape(char: string, quote: number): boolean {
    const escape = this.escape + char;
    this.inEscape = UNFINISHED.test(escape);
    this.escape = this.inEscape ? escape : "";
    if (this.inEscape) return true;
    const decoded = this.decode(escape, quote);
    if (decoded) this.append(decoded, decoded.charCodeAt(decoded.length - 1));
    else {
      this.needs("unknown-escape");
      this.append(`\\${escape.slice(0, -1)}`, 0);
    }
    return !!decoded;
  }

  /** `undefined` where its escapes leave a guess. */
  end(): string | undefined {
    if ((this.isDoubtful || this.repairs) && this.needsGuess()) return undefined;
    return this.half === "" ? this.text : this.text + this.half;
  }

  /** As in `C:\dir\new`: to read `\d` as written but `\n` as a line break would be a guess. */
  private needsGuess(): boolean {
    const hasUnknownEscape = !!this.repairs?.includes("unknown-escape");
    this.anyUnknownEscape ||= hasUnknownEscape;
    this.anyLikelyPath ||= this.isDoubtful && LIKELY_PATH.test(this.text);
    return this.anyUnknownEscape && (this.anyLikelyPath || (hasUnknownEscape && this.isDoubtful));
  }

  private decode(escape: string, quote: number): string | undefined {
    if (escape.length === 1) {
      if (escape.charCodeAt(0) === quote) return escape;
      if (escape === "'") this.needs("python-escape");
      this.isDoubtful ||= "\\bfnrt'".includes(escape);
      return escape === "'" ? escape : ESCAPED[ESCAPES.indexOf(escape)];
    }
    if (!BY_CODE.test(escape)) return undefined;
    const code = parseInt(escape.slice(1), 16);
    if (escape[0] !== "u") {
      this.isDoubtful = true;
      // Python has no need to escape these, so `bin\x64` may well be a path.
      this.needs(code >= 0x20 && code < 0xa0 ? "unknown-escape" : "python-escape");
    }
    return String.fromCodePoint(code);
  }
}
