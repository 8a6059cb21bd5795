// Reads one JSON object or array, a chunk at a time, making the documented repairs of syntax.
import { admitsGap, Labels } from "./comments.js";
import { tooDeep } from "../core/error.js";
import { MAX_DEPTH } from "../core/limits.js";
import { EXACT_INTEGER, isRounded } from "../core/losses.js";
import type { RepairKind } from "../core/repair.js";
import { StringToken } from "./strings.js";

export interface Sink {
  open(isArray: boolean): void;
  key(key: string): void;
  /** A string value that is still growing. */
  text(soFar: string): void;
  value(scalar: unknown): void;
  /** `hasGap`: a comment in this object may stand for entries, which matters if it is a record. */
  close(hasGap?: boolean): void;
  /** `inSlot`: in the current key or value, not between them. */
  repair(kind: RepairKind, inSlot: boolean): void;
}

// What comes next. The first five may be preceded by space and comments.
const VALUE = 0;
const KEY = 1;
const COLON = 2;
const SEPARATOR = 3;
const SECOND_BRACE = 4;
const STRING = 5;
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
const WIDE_COMMA = 0xff0c;
const WIDE_COLON = 0xff1a;

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const CURLY_OPENERS = "\u201c\u201d\u201e\u2018";
const CURLY_CLOSERS = "\u201d\u201d\u201c\u2019";
const ESCAPE_QUOTE = 'escape each quote inside a string as \\"';
const NO_GAPS = "every item written out, with no comments";

function isWordCode(code: number): boolean {
  if (code <= 57) return code >= 48 || code === 46 || code === 45 || code === 43 || code === 36;
  const lower = code | 32;
  // Letters beyond ASCII count; typographic quotes, spaces and full-width punctuation do not.
  return (
    (lower >= 97 && lower <= 122) ||
    code === 95 ||
    (code >= 0xc0 && (code < 0x2000 || (code > 0x303f && (code < 0xff00 || code > 0xff20))))
  );
}

/** The quote that ends a string which starts with `code`; NaN if none does. */
function closerOf(code: number): number {
  if (code < 0x2018) return code === QUOTE || code === APOSTROPHE ? code : NaN;
  return CURLY_CLOSERS.charCodeAt(CURLY_OPENERS.indexOf(String.fromCharCode(code)));
}

export class JsonScanner {
  /** The closing brackets that are owed, innermost last. */
  closers: number[] = [];
  /** Whether it has seen enough to be JSON rather than prose in brackets. */
  committed = false;
  /** After a failure: what should have come, and what the model can do about it. */
  expected = "";
  advice = "";

  private readonly sink: Sink;
  private readonly string = new StringToken();
  private readonly labels = new Labels();
  private state = DONE;
  /** The state to return to after a comment. */
  private resumed = VALUE;
  private failedIn = VALUE;
  private inArray = false;
  private isKey = false;
  private afterComma = false;
  private afterString = false;
  /** Whether an item has ended on this line. */
  private itemOnLine = false;
  private opener = QUOTE;
  private quote = QUOTE;
  /** The depths at which a brace was doubled. */
  private doubled: number[] = [];
  /** The word so far; in a comment `/` or `#`, then `//`, or `/*` and, after a star, `/**`. */
  private token = "";
  /** The start of a comment's text. */
  private comment = "";

  constructor(sink: Sink) {
    this.sink = sink;
  }

  start(): void {
    this.closers = [];
    if (this.doubled.length) this.doubled = [];
    if (this.labels.any) this.labels.reset();
    this.string.forget();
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
    return this.failedIn === STRING && this.quote < 128 ? String.fromCharCode(this.quote) : "";
  }

  /** Reads until the value ends or fails, or the chunk runs out. Returns the index of what is unread. */
  read(chunk: string, from: number): number {
    let i = from;
    while (i < chunk.length && this.state < DONE) {
      const { state } = this;
      if (state < STRING) {
        const code = chunk.charCodeAt(i);
        if (code === 10 || code === 13) this.endLine();
        else if (code !== 32 && code !== 9 && !this.punctuation(code)) continue;
        i++;
      } else if (state === STRING) i = this.readString(chunk, i);
      else if (state === WORD) i = this.readWord(chunk, i);
      else if (this.readComment(chunk[i]!)) i++;
    }
    if (this.state === STRING && !this.isKey) this.sink.text(this.string.text);
    return i;
  }

  private endLine(): void {
    this.itemOnLine = false;
    if (this.labels.any) this.labels.lineEnds();
  }

  /** False if the character is left for the next state. */
  private punctuation(code: number): boolean {
    const { state, inArray } = this;
    if (state === COLON && (code === 58 || code === WIDE_COLON)) {
      this.committed = true;
      this.state = VALUE;
    } else if (state === SEPARATOR && (code === 44 || code === WIDE_COMMA)) {
      if (this.afterString) this.committed = true;
      this.afterComma = true;
      this.state = inArray ? VALUE : KEY;
    } else if (state <= KEY && closerOf(code)) {
      this.begin(STRING);
      this.string.start();
      this.quote = closerOf((this.opener = code));
      if (code !== QUOTE) this.string.needs(code === APOSTROPHE ? "single-quotes" : "curly-quotes");
      return true;
    } else if (
      inArray ? code === CLOSE_ARRAY : code === CLOSE_OBJECT && state !== VALUE && state !== COLON
    ) {
      return this.close();
    } else if (state === VALUE && (code === OPEN_ARRAY || code === OPEN_OBJECT)) {
      this.begin(code === OPEN_ARRAY ? VALUE : KEY);
      if (this.closers.push(code + 2) > MAX_DEPTH) throw tooDeep();
      this.itemOnLine = false;
      this.sink.open((this.inArray = code === OPEN_ARRAY));
    } else if (state <= KEY && isWordCode(code)) {
      this.begin(WORD);
      this.token = "";
      return false;
    } else return this.unusual(code);
    if (code > 127) this.sink.repair("full-width-punctuation", false);
    return true;
  }

  /** A character that JSON does not allow here. */
  private unusual(code: number): boolean {
    const { state, inArray, closers, doubled } = this;
    if (code === 47 || (code === 35 && this.committed)) {
      this.resumed = state;
      this.comment = "";
      this.token = code === 47 ? "/" : "#";
      this.state = COMMENT;
    } else if (code === 0x3000 || code === 0xa0) this.sink.repair("full-width-punctuation", false);
    else if (state === KEY && code === OPEN_OBJECT && !this.afterComma && !this.isDoubled()) {
      doubled.push(closers.push(CLOSE_OBJECT));
      this.sink.repair("doubled-braces", false);
    } else if (state === SEPARATOR && !this.itemOnLine && this.mayBeNextItem(code)) {
      this.sink.repair("missing-comma", false);
      this.state = inArray ? VALUE : KEY;
      return false;
    } else {
      const isAfterQuote =
        (state === SEPARATOR && this.afterString && this.itemOnLine) || state === COLON;
      return this.fail(
        ["a value", "a key", '":"', `"," or "${inArray ? "]" : "}"}"`, '"}"'][state]!,
        isAfterQuote && code !== CLOSE_ARRAY ? ESCAPE_QUOTE : "",
      );
    }
    return true;
  }

  private isDoubled(): boolean {
    return this.doubled.length > 0 && this.doubled[this.doubled.length - 1] === this.closers.length;
  }

  private mayBeNextItem(code: number): boolean {
    if (!this.inArray) return !!closerOf(code) || isWordCode(code);
    // Python joins two strings on successive lines into one.
    const mayBeJoined =
      this.afterString && (this.quote === APOSTROPHE || /\s$/.test(this.string.text.slice(-1)));
    if (closerOf(code)) return !mayBeJoined;
    return code === OPEN_ARRAY || code === OPEN_OBJECT || isWordCode(code);
  }

  private begin(state: number): void {
    this.isKey = this.state === KEY;
    if (this.labels.any && (this.isKey || this.inArray))
      this.labels.itemBegins(this.closers.length);
    this.afterComma = false;
    this.state = state;
  }

  private close(): boolean {
    const { closers, labels } = this;
    const hasGap = labels.any && labels.closesWithGap(closers.length);
    if (hasGap && this.inArray) return this.refuse(NO_GAPS);
    if (this.afterComma) this.sink.repair("trailing-comma", false);
    if (this.state !== SECOND_BRACE) this.sink.close(hasGap);
    const isDoubled = this.isDoubled();
    if (isDoubled) this.doubled.pop();
    closers.pop();
    this.committed = this.itemOnLine = true;
    this.afterComma = this.afterString = false;
    this.inArray = closers.length > 0 && closers[closers.length - 1] === CLOSE_ARRAY;
    this.state = isDoubled ? SECOND_BRACE : closers.length ? SEPARATOR : DONE;
    return true;
  }

  private fail(expected: string, advice = ""): false {
    this.expected = expected;
    this.advice = advice;
    this.failedIn = this.state;
    this.state = FAILED;
    return false;
  }

  /** Fails what is well-formed enough to be JSON, but would lose something. */
  private refuse(expected: string): false {
    this.committed = true;
    return this.fail(expected);
  }

  private readString(chunk: string, from: number): number {
    const { quote, string } = this;
    if (string.inEscape) return from + Number(string.readEscape(chunk[from]!, quote));
    // Between curly quotes, a straight or an opening one leaves in doubt where the string ends.
    const [straight, opener] = [quote < 128 ? quote : QUOTE, this.opener];
    let i = from;
    let code = 0;
    for (; i < chunk.length; i++) {
      code = chunk.charCodeAt(i);
      if (code === straight || code === BACKSLASH || code < 32) break;
      if (code > 127 && (code === quote || code === opener)) break;
    }
    if (i > from) string.append(chunk.slice(from, i), chunk.charCodeAt(i - 1));
    if (i === chunk.length) return i;
    if (code === quote) return this.endString() ? i + 1 : i;
    if (code === BACKSLASH) string.inEscape = true;
    else if (code === 10 || code === 13 || code === 9) {
      string.needs("raw-newline");
      string.append(chunk[i]!, code);
    } else
      this.fail(code < 32 ? "no control character in a string" : "straight quotes around strings");
    return i + 1;
  }

  private endString(): boolean {
    const text = this.string.end();
    if (text === undefined) return this.fail("each backslash in the string written as \\\\");
    this.finish(text, this.string.repairs);
    this.afterString = true;
    return true;
  }

  private finish(value: unknown, repairs?: RepairKind[]): void {
    const { sink, isKey } = this;
    if (isKey) sink.key(value as string);
    if (repairs?.length) for (const kind of repairs) sink.repair(kind, true);
    if (!isKey) sink.value(value);
    this.afterString = false;
    this.itemOnLine = true;
    this.state = isKey ? COLON : SEPARATOR;
  }

  private readWord(chunk: string, from: number): number {
    let i = from;
    while (i < chunk.length && isWordCode(chunk.charCodeAt(i))) i++;
    const word = (this.token += chunk.slice(from, i));
    if (i === chunk.length) return i;
    if (this.isKey) this.finish(word, ["bare-key"]);
    else if (word === "null" || word === "true" || word === "false")
      this.finish(word === "null" ? null : word === "true");
    else if (NUMBER.test(word)) {
      const number = Number(word);
      if (isRounded(word, number)) this.refuse(EXACT_INTEGER);
      else this.finish(number);
    } else if (word === "None" || word === "True" || word === "False")
      this.finish(word === "None" ? null : word === "True", ["python-literal"]);
    else {
      const advice = /^(?:undefined|nil|nan|null|none|n)$/i.test(word)
        ? "use null for no value"
        : "";
      this.fail(`a JSON value in place of ${word.slice(0, 40)}`, advice);
    }
    return i;
  }

  private readComment(char: string): boolean {
    const { token, resumed } = this;
    if (token === "/") {
      if (char !== "/" && char !== "*") return this.fail('"/" or "*"');
      this.token += char;
    } else if (token === "//" ? char === "\n" || char === "\r" : token === "/**" && char === "/") {
      if (admitsGap(this.comment)) return this.refuse(NO_GAPS);
      const isBetweenItems = this.inArray || resumed === KEY || resumed === SEPARATOR;
      if (isBetweenItems) this.labels.comment(this.closers.length, this.itemOnLine);
      this.sink.repair("comment", false);
      this.state = resumed;
      return token !== "//";
    } else if (token === "#") {
      // `#ml` in a list is an item that lacks its quotes.
      if (this.inArray && /\S/.test(char)) return this.fail("a value in double quotes");
      this.token = "//";
      return false;
    } else if (resumed === SEPARATOR && this.afterString && char.charCodeAt(0) === this.quote) {
      // In `"see "#1" here"`, what seems to be a comment is the rest of the string.
      return this.fail("a comma, or the end of the string", ESCAPE_QUOTE);
    } else {
      if (this.comment.length < 80) this.comment += char;
      if (token !== "//") this.token = char === "*" ? "/**" : "/*";
    }
    return true;
  }
}
