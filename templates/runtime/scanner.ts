// Reads one JSON object or array, a chunk at a time, allowing the documented slips of syntax.
import { tooDeep } from "./error.js";
import { MAX_DEPTH } from "./limits.js";
import type { RepairKind } from "./repair.js";

export interface Sink {
  open(isArray: boolean): void;
  key(key: string): void;
  /** A string value that is still growing. */
  text(soFar: string): void;
  value(scalar: unknown): void;
  close(): void;
  /** `inSlot`: in the current key or value, not between them. */
  repair(kind: RepairKind, inSlot: boolean): void;
}

// What comes next. The first four may be preceded by space and comments.
const VALUE = 0;
const KEY = 1;
const COLON = 2;
const SEPARATOR = 3;
const STRING = 4;
const ESCAPE = 5;
const WORD = 6;
const COMMENT = 7;
const DONE = 8;
const FAILED = 9;

const QUOTE = 34;
const APOSTROPHE = 39;
const BACKSLASH = 92;
const OPEN_ARRAY = 91;
const CLOSE_ARRAY = 93;
const OPEN_OBJECT = 123;
const CLOSE_OBJECT = 125;

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const ELISION =
  /^\s*(?:\.\.\.|\u2026|etc\b)|\b(?:\d+ more|more (?:items|entries|rows)|omitted|truncated|and so on)\b/i;
const ESCAPES = '"\\/bfnrt';
const ESCAPED = '"\\/\b\f\n\r\t';

function isWordCode(code: number): boolean {
  if (code <= 57) return code >= 48 || code === 46 || code === 45 || code === 43 || code === 36;
  const lower = code | 32;
  // Letters beyond ASCII count; typographic quotes and spaces do not.
  return (
    (lower >= 97 && lower <= 122) ||
    code === 95 ||
    (code >= 0xc0 && (code < 0x2000 || code > 0x303f))
  );
}

export class JsonScanner {
  /** The closing brackets that are owed, innermost last. */
  closers: number[] = [];
  /** Whether it has seen enough to be JSON rather than prose in brackets. */
  committed = false;
  /** After a failure: what should have come. */
  expected = "";

  private readonly sink: Sink;
  private state = DONE;
  /** The state to return to after a comment. */
  private resumed = VALUE;
  private failedIn = VALUE;
  private inArray = false;
  private isKey = false;
  private afterComma = false;
  private afterString = false;
  private quote = QUOTE;
  /** The string, word or comment so far. A string's unfinished surrogate pair waits in `half`. */
  private token = "";
  private half = "";
  private escape = "";
  private hasBackslash = false;
  private slips: RepairKind[] = [];

  constructor(sink: Sink) {
    this.sink = sink;
  }

  start(): void {
    this.closers = [];
    this.slips.length = 0;
    this.committed = this.afterComma = this.inArray = false;
    this.state = VALUE;
  }

  isOpen(): boolean {
    return this.state < DONE;
  }

  hasFailed(): boolean {
    return this.state === FAILED;
  }

  stop(): void {
    this.fail("");
  }

  /** After a failure: the quote of the string that it happened in. */
  openQuote(): string {
    return this.failedIn === STRING ? String.fromCharCode(this.quote) : "";
  }

  /** Reads until the value ends or fails, or the chunk runs out. Returns the index of what is unread. */
  read(chunk: string, from: number): number {
    let i = from;
    while (i < chunk.length && this.state < DONE) {
      const { state } = this;
      if (state <= SEPARATOR) {
        const code = chunk.charCodeAt(i);
        if (code === 32 || code === 10 || code === 13 || code === 9 || this.punctuation(code)) i++;
      } else if (state === STRING) i = this.readString(chunk, i);
      else if (state === WORD) i = this.readWord(chunk, i);
      else if (state === ESCAPE ? this.readEscape(chunk[i]!) : this.readComment(chunk[i]!)) i++;
    }
    if ((this.state === STRING || this.state === ESCAPE) && !this.isKey) this.sink.text(this.token);
    return i;
  }

  /** False if the character is left for the next state. */
  private punctuation(code: number): boolean {
    const { state, inArray, afterComma } = this;
    if (state === COLON && code === 58) {
      this.committed = true;
      this.state = VALUE;
    } else if (state === SEPARATOR && code === 44) {
      if (this.afterString) this.committed = true;
      this.afterComma = true;
      this.state = inArray ? VALUE : KEY;
    } else if (state <= KEY && (code === QUOTE || code === APOSTROPHE)) {
      this.begin(STRING);
      this.quote = code;
      if (code === APOSTROPHE) this.slips.push("single-quotes");
    } else if (
      code === (inArray ? CLOSE_ARRAY : CLOSE_OBJECT) &&
      (inArray || state === KEY || state === SEPARATOR)
    ) {
      if (afterComma) this.sink.repair("trailing-comma", false);
      this.close();
    } else if (state === VALUE && (code === OPEN_ARRAY || code === OPEN_OBJECT)) {
      if (this.closers.push(code + 2) > MAX_DEPTH) throw tooDeep();
      this.inArray = code === OPEN_ARRAY;
      this.afterComma = false;
      this.state = this.inArray ? VALUE : KEY;
      this.sink.open(this.inArray);
    } else if (state <= KEY && isWordCode(code)) {
      this.begin(WORD);
      return false;
    } else if (code === 47 || (code === 35 && this.committed)) {
      this.resumed = state;
      this.escape = "";
      this.token = code === 47 ? "/" : "//";
      this.state = COMMENT;
    } else {
      return this.fail(["a value", "a key", '":"', `"," or "${inArray ? "]" : "}"}"`][state]!);
    }
    return true;
  }

  private begin(state: number): void {
    this.isKey = this.state === KEY;
    this.afterComma = false;
    this.token = "";
    this.hasBackslash = false;
    this.state = state;
  }

  private close(): void {
    const { closers } = this;
    closers.pop();
    this.committed = true;
    this.afterComma = this.afterString = false;
    this.inArray = closers.length > 0 && closers[closers.length - 1] === CLOSE_ARRAY;
    this.state = closers.length ? SEPARATOR : DONE;
    this.sink.close();
  }

  private fail(expected: string): false {
    this.expected = expected;
    this.failedIn = this.state;
    this.half = "";
    this.state = FAILED;
    return false;
  }

  private readString(chunk: string, from: number): number {
    const { quote } = this;
    let i = from;
    let code = 0;
    for (; i < chunk.length; i++) {
      code = chunk.charCodeAt(i);
      if (code === quote || code === BACKSLASH || code < 32) break;
    }
    if (i > from) this.append(chunk.slice(from, i), chunk.charCodeAt(i - 1));
    if (i === chunk.length) return i;
    if (code === quote) return this.endString() ? i + 1 : i;
    if (code === BACKSLASH) {
      this.escape = "";
      this.state = ESCAPE;
    } else if (code === 10 || code === 13 || code === 9) {
      this.slip("raw-newline");
      this.append(chunk[i]!, code);
    } else this.fail("no control character in a string");
    return i + 1;
  }

  /** Takes the last code unit as an argument, since asking `token` for it would copy the whole string. */
  private append(piece: string, last: number): void {
    const isHalf = last >= 0xd800 && last <= 0xdbff;
    if (!isHalf && !this.half) this.token += piece;
    else {
      this.token += this.half + (isHalf ? piece.slice(0, -1) : piece);
      this.half = isHalf ? piece.slice(-1) : "";
    }
  }

  private readEscape(char: string): boolean {
    const escape = this.escape + char;
    if (/^u[\da-fA-F]{0,3}$/.test(escape)) {
      this.escape = escape;
      return true;
    }
    this.state = STRING;
    const decoded = /^u[\da-fA-F]{4}$/.test(escape)
      ? String.fromCharCode(parseInt(escape.slice(1), 16))
      : escape === "'" && this.quote === APOSTROPHE
        ? escape
        : ESCAPED[ESCAPES.indexOf(escape)];
    if (decoded === "\\") this.hasBackslash = true;
    if (decoded) this.append(decoded, decoded.charCodeAt(0));
    else {
      this.slip("unknown-escape");
      this.append(`\\${this.escape}`, BACKSLASH);
    }
    return !!decoded;
  }

  private slip(kind: RepairKind): void {
    if (!this.slips.includes(kind)) this.slips.push(kind);
  }

  private endString(): boolean {
    const text = this.half ? this.token + this.half : this.token;
    this.half = "";
    // In `C:\dir\new`, reading `\d` as written but `\n` as a line break would be a guess.
    if (
      this.slips.length &&
      this.slips.includes("unknown-escape") &&
      (this.hasBackslash || /[\b\f]|[\n\r\t][a-z]/.test(text))
    ) {
      return this.fail("each backslash in the string written as \\\\");
    }
    this.finish(text, true);
    return true;
  }

  private finish(value: unknown, isString: boolean): void {
    const { sink, slips, isKey } = this;
    if (isKey) sink.key(value as string);
    if (slips.length) for (const kind of slips.splice(0)) sink.repair(kind, true);
    if (!isKey) sink.value(value);
    this.afterString = isString;
    this.state = isKey ? COLON : SEPARATOR;
  }

  private readWord(chunk: string, from: number): number {
    let i = from;
    while (i < chunk.length && isWordCode(chunk.charCodeAt(i))) i++;
    const word = (this.token += chunk.slice(from, i));
    if (i === chunk.length) return i;
    if (this.isKey) {
      this.slips.push("bare-key");
      this.finish(word, false);
    } else if (word === "null" || word === "true" || word === "false") {
      this.finish(word === "null" ? null : word === "true", false);
    } else if (NUMBER.test(word)) this.finish(Number(word), false);
    else if (word === "None" || word === "True" || word === "False") {
      this.slips.push("python-literal");
      this.finish(word === "None" ? null : word === "True", false);
    } else this.fail(`a JSON value in place of ${word.slice(0, 40)}`);
    return i;
  }

  /** `token` is `/`, then `//`, or `/*` and, after a star, `/**`. `escape` is the start of the comment's text. */
  private readComment(char: string): boolean {
    const { token } = this;
    if (token === "/") {
      if (char !== "/" && char !== "*") return this.fail('"/" or "*"');
      this.token += char;
    } else if (token === "//" ? char === "\n" || char === "\r" : token === "/**" && char === "/") {
      if (ELISION.test(this.escape))
        return this.fail("every item in place of a comment that stands for some");
      this.sink.repair("comment", false);
      this.state = this.resumed;
    } else if (
      this.resumed === SEPARATOR &&
      this.afterString &&
      char.charCodeAt(0) === this.quote
    ) {
      // In `"see "#1" here"`, what seems to be a comment is the rest of the string.
      return this.fail("each quote inside a string written with a backslash");
    } else {
      if (this.escape.length < 80) this.escape += char;
      if (token !== "//") this.token = char === "*" ? "/**" : "/*";
    }
    return true;
  }
}
