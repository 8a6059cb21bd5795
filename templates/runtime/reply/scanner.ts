// Reads one JSON object or array, a chunk at a time, making the documented repairs of syntax.
import { ELISION, Labels } from "./comments.js";
import { tooDeep } from "../core/error.js";
import { MAX_DEPTH } from "../core/limits.js";
import { EXACT_INTEGER, isRounded } from "../core/losses.js";
import type { RepairKind } from "../core/repair.js";
import { StringToken } from "./strings.js";
import { isWordCode, plainDecimal } from "./words.js";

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

/** The quote that ends a string which starts with `code`; 0 if none does. */
function closerOf(code: number): number {
  if (code < 0x2018) return code === QUOTE || code === APOSTROPHE ? code : 0;
  return CURLY_CLOSERS.charCodeAt(CURLY_OPENERS.indexOf(String.fromCharCode(code))) || 0;
}

export class JsonScanner {
  /** The closing brackets that are owed, innermost last. */
  readonly closers: number[] = [];
  /** Whether it has seen enough to be JSON rather than prose in brackets. */
  committed = false;
  /** Set by a failure: what should have come, and what the model can do about it. */
  expected = "";
  advice = "";
  /** After a failure: the quote of the string that it happened in. */
  openQuote = "";

  private readonly sink: Sink;
  private readonly string = new StringToken();
  /** Set from the first comment on. */
  private labels: Labels | undefined;
  private state = VALUE;
  /** The state to return to after a comment. */
  private resumed = VALUE;
  private inArray = false;
  private isKey = false;
  private afterComma = false;
  private afterString = false;
  /** Whether an item has ended on this line. */
  private itemOnLine = false;
  private opener = QUOTE;
  private quote = QUOTE;
  /** The depths at which a brace was doubled. */
  private readonly doubled: number[] = [];
  /** The word so far; in a comment `/` or `#`, then `//`, or `/*` and, after a star, `/**`. */
  private token = "";
  /** The start of a comment's text. */
  private comment = "";

  constructor(sink: Sink) {
    this.sink = sink;
  }

  isOpen(): boolean {
    return this.state !== DONE;
  }

  /** Reads until the value ends or fails, or the chunk runs out. Returns the index of what is unread. */
  read(chunk: string, from: number): number {
    const { length } = chunk;
    let i = from;
    while (i < length) {
      const { state } = this;
      if (state === STRING) i = this.readString(chunk, i);
      else if (state < STRING) {
        if (this.punctuation(chunk.charCodeAt(i))) i++;
      } else if (state === WORD) i = this.readWord(chunk, i);
      else if (state === DONE) return i;
      else if (this.readComment(chunk[i]!)) i++;
    }
    if (this.state === STRING && !this.isKey) this.sink.text(this.string.text);
    return i;
  }

  /** False if the character is left for the next state. The commonest cases stand apart, so that V8 inlines them. */
  private punctuation(code: number): boolean {
    const { state } = this;
    if (code === QUOTE && state <= KEY) this.beginString(QUOTE, QUOTE);
    else if (code === 58 && state === COLON) {
      this.committed = true;
      this.state = VALUE;
    } else if (code === 44 && state === SEPARATOR) {
      if (this.afterString) this.committed = true;
      this.afterComma = true;
      this.state = this.inArray ? VALUE : KEY;
    } else return code === 32 || this.structure(code);
    return true;
  }

  /** Brackets, line ends and the start of a word. */
  private structure(code: number): boolean {
    const { state, inArray } = this;
    if (state <= KEY && isWordCode(code)) {
      this.begin(WORD);
      this.token = "";
      return false;
    }
    if (
      inArray ? code === CLOSE_ARRAY : code === CLOSE_OBJECT && state !== VALUE && state !== COLON
    )
      return this.close();
    if (state === VALUE && (code === OPEN_ARRAY || code === OPEN_OBJECT)) {
      this.begin(code === OPEN_ARRAY ? VALUE : KEY);
      if (this.closers.push(code + 2) > MAX_DEPTH) throw tooDeep();
      this.itemOnLine = false;
      this.sink.open((this.inArray = code === OPEN_ARRAY));
    } else if (code === 10 || code === 13) {
      this.itemOnLine = false;
      this.labels?.lineEnds();
    } else return code === 9 || this.unusual(code);
    return true;
  }

  private beginString(opener: number, quote: number): void {
    this.begin(STRING);
    this.string.start();
    this.opener = opener;
    this.quote = quote;
  }

  /** A character that JSON does not allow here. */
  private unusual(code: number): boolean {
    const { state, inArray, closers, doubled } = this;
    if (state <= KEY && closerOf(code)) {
      this.beginString(code, closerOf(code));
      this.string.needs(code === APOSTROPHE ? "single-quotes" : "curly-quotes");
    } else if (code === 47 || (code === 35 && this.committed)) {
      this.resumed = state;
      this.comment = "";
      this.token = code === 47 ? "/" : "#";
      this.state = COMMENT;
    } else if (code === 0x3000 || code === 0xa0) this.sink.repair("full-width-punctuation", false);
    else if (state === COLON ? code === WIDE_COLON : state === SEPARATOR && code === WIDE_COMMA) {
      this.punctuation(state === COLON ? 58 : 44);
      this.sink.repair("full-width-punctuation", false);
    } else if (state === KEY && code === OPEN_OBJECT && !this.afterComma && !this.isDoubled()) {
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
    if (this.labels && (this.isKey || this.inArray)) this.labels.itemBegins(this.closers.length);
    this.afterComma = false;
    this.state = state;
  }

  private close(): boolean {
    const { closers, labels } = this;
    const hasGap = labels?.closesWithGap(closers.length);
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
    if (this.state === STRING && this.quote < 128) this.openQuote = String.fromCharCode(this.quote);
    this.state = DONE;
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
    const straight = quote < 128 ? quote : QUOTE;
    let i = from;
    let code = 0;
    let last = 0;
    for (; i < chunk.length; i++, last = code) {
      code = chunk.charCodeAt(i);
      if (code === straight || code === BACKSLASH || code < 32) break;
      if (code > 127 && (code === quote || code === this.opener)) break;
    }
    if (i > from) string.append(chunk.slice(from, i), last);
    if (i === chunk.length) return i;
    if (code === quote) return this.endString() ? i + 1 : i;
    this.interrupt(code);
    return i + 1;
  }

  private endString(): boolean {
    const text = this.string.end();
    if (text === undefined) return this.fail("each backslash in the string written as \\\\");
    this.finish(text, this.string.repairs);
    this.afterString = true;
    return true;
  }

  /** A character in a string that does not stand for itself. */
  private interrupt(code: number): void {
    const { string } = this;
    if (code === BACKSLASH) string.inEscape = true;
    else if (code === 10 || code === 13 || code === 9) {
      string.needs("raw-newline");
      string.append(String.fromCharCode(code), code);
    } else
      this.fail(code < 32 ? "no control character in a string" : "straight quotes around strings");
  }

  private finish(value: unknown, repairs?: RepairKind[]): void {
    const { sink, isKey } = this;
    if (isKey) sink.key(value as string);
    if (repairs) this.report(repairs);
    if (!isKey) sink.value(value);
    this.afterString = false;
    this.itemOnLine = true;
    this.state = isKey ? COLON : SEPARATOR;
  }

  private report(repairs: RepairKind[]): void {
    for (const kind of repairs) this.sink.repair(kind, true);
  }

  private readWord(chunk: string, from: number): number {
    let i = from;
    while (i < chunk.length && isWordCode(chunk.charCodeAt(i))) i++;
    const word = (this.token += chunk.slice(from, i));
    if (i === chunk.length) return i;
    const decimal = plainDecimal(word);
    if (this.isKey) this.finish(word, ["bare-key"]);
    else if (decimal >= 0) this.finish(decimal);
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
      if (ELISION.isAt(this.comment, 0)) return this.refuse(NO_GAPS);
      const isBetweenItems = this.inArray || resumed === KEY || resumed === SEPARATOR;
      if (isBetweenItems)
        (this.labels ??= new Labels()).comment(this.closers.length, this.itemOnLine);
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
