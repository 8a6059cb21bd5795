// Finds the outermost JSON values in a reply, among prose, fences and reasoning, a chunk at a time.
import { tooDeep } from "../core/error.js";
import { MAX_DEPTH } from "../core/limits.js";
import { Pattern } from "./pattern.js";
import { fenceEnding, markerEnding, speaksOfReasoning } from "./reasoning.js";
import { JsonScanner, type Sink } from "./scanner.js";

/**
 * `json`: a whole value. `broken`: JSON with a syntax error. `prose`: brackets around something else.
 * `cut`: the reply ends inside JSON. `begun`: it ends inside what may be JSON or prose.
 */
export type Finding = "json" | "broken" | "prose" | "cut" | "begun";

export interface Listener extends Sink {
  /** A bracket opens outside any JSON. May return where a value ends that it has read by other means. */
  begin(start: number): number | undefined;
  /** What was begun has a syntax error or, where the scanner had not committed, was prose after all. */
  failed(scanner: JsonScanner, offset: number): void;
  /** Reported in the order of their ends. `isClosed`: by the matching bracket. */
  found(finding: Finding, start: number, end: number, isClosed: boolean): void;
  /** A block of reasoning has ended. Whatever was found inside it is void. */
  reasoned(start: number, end: number): void;
}

const FENCE = /* @__PURE__ */ new Pattern(/\n[ \t]*```/);

/** Runs to the next of these characters. A backtick or tilde counts only as the third in a row. */
const upTo = (chars: string): Pattern => new Pattern(`[^]*?[${chars}](?<=[^\`~]|\`\`\`|~~~)`);

const IN_PROSE = /* @__PURE__ */ upTo("[\\]{}>▷`~");
const IN_REASONING = /* @__PURE__ */ upTo("\\]>▷`~");
const IN_BROKEN_JSON = /* @__PURE__ */ upTo("[\\]{}>▷`\"'\\\\\\n");
const IN_FENCE_NAME = /* @__PURE__ */ upTo("^\\w \\t`~-");
const LOOK_BEHIND = 80;

export class Finder {
  /** The name of the reasoning tag that is open, or the bar of such a fence. */
  reasoning = "";

  private readonly listener: Listener;
  /** Set while a candidate is open. */
  private scanner: JsonScanner | undefined;
  /** Where the current chunk starts in the reply. */
  private base = 0;
  /** The end of the previous chunks, for tags and fences that are split between two. */
  private recent = "";
  private start = 0;
  /** The text of a candidate that may yet turn out to be prose. */
  private held = "";
  private rereadCount = 0;
  /** Open brackets of prose: each one's offset, doubled, plus 1 for `{`. */
  private brackets: number[] = [];
  /** The brackets that broken JSON still owes. Whatever is inside them is only a piece of it. */
  private owed: number[] = [];
  private quote = "";
  private escapedAt = -1;
  private failedAt = -1;
  private reasoningStart = 0;
  /** Where each opening marker stood that counts only if it is closed. */
  private unpaired: Map<string, number> | undefined;
  /** Set from a fence's third character to the end of its name. */
  private inFenceLine = false;
  /** Fences that are open inside a fence of reasoning. */
  private innerFences = 0;

  constructor(listener: Listener) {
    this.listener = listener;
  }

  push(text: string): void {
    let i = this.recent.length;
    let chunk = i ? this.recent + text : text;
    this.base -= i;
    while (i < chunk.length) {
      const { scanner } = this;
      if (!scanner) {
        i = this.readProse(chunk, i);
        continue;
      }
      i = scanner.read(chunk, i);
      if (scanner.isOpen()) break;
      this.scanner = undefined;
      const offset = this.base + i;
      if (!scanner.expected) this.listener.found("json", this.start, offset, true);
      else if (this.recover(scanner, offset)) {
        chunk = this.held + chunk;
        this.base -= this.held.length;
        i = this.start + 1 - this.base;
      }
      this.held = "";
    }
    if (!this.scanner) this.recent = behind(chunk, chunk.length);
    else {
      this.recent = "";
      this.held = this.scanner.committed
        ? ""
        : this.held + chunk.slice(Math.max(0, this.start - this.base));
    }
    this.base += chunk.length;
  }

  end(): void {
    while (this.scanner) {
      const { scanner, held, start, base } = this;
      this.listener.found(scanner.committed ? "cut" : "begun", start, base, false);
      if (scanner.committed) return;
      this.scanner = undefined;
      if (!this.recover(scanner, base)) break;
      this.held = "";
      this.base = start + 1;
      this.push(held.slice(1));
    }
    if (this.inFenceLine) this.readFence(this.recent, this.base, true);
    this.abandon(this.base);
  }

  /**
   * True if the failed candidate is to be read again as prose: the quote in `"{"` may have swallowed
   * the real opening bracket. A budget keeps all rereading within a multiple of the reply's length.
   */
  private recover(scanner: JsonScanner, offset: number): boolean {
    const { start } = this;
    this.listener.failed(scanner, offset);
    if (scanner.committed) {
      this.failedAt = offset;
      this.owed = scanner.closers;
      this.quote = scanner.openQuote;
      return false;
    }
    const isReread = this.rereadCount + offset - start <= 3 * offset + 1000;
    if (isReread) this.rereadCount += offset - start;
    for (const closer of isReread ? scanner.closers.slice(0, 1) : scanner.closers) {
      this.brackets.push(start * 2 + Number(closer === 125));
    }
    return isReread;
  }

  /** Reads up to and including the next character that matters outside JSON. */
  private readProse(chunk: string, from: number): number {
    const pattern = this.inFenceLine
      ? IN_FENCE_NAME
      : this.owed.length
        ? IN_BROKEN_JSON
        : this.reasoning
          ? IN_REASONING
          : IN_PROSE;
    const next = pattern.skip(chunk, from);
    if (next < 0) return chunk.length;
    const char = chunk[next - 1]!;
    const offset = this.base + next;
    if (this.inFenceLine) {
      this.readFence(behind(chunk, next - 1), offset - 1, char === "\n" || char === "\r");
      return next - 1;
    }
    const isAngle = char === ">" || char === "\u25b7";
    if ((isAngle || char === "]") && this.readMarker(chunk, next)) return next;
    this.inFenceLine = (char === "`" || char === "~") && !this.quote;
    if (this.reasoning || isAngle || char === "~") return next;
    if (char === "`") {
      if (this.quote || !(this.owed.length || this.brackets.length)) return next;
      // The line break before a fence that stopped the scanner was the scanner's to read.
      if (offset - 3 === this.failedAt || FENCE.ends(behind(chunk, next))) this.abandon(offset - 3);
    } else if (this.owed.length) this.skip(char, offset, chunk, next);
    else if (char === "]" || char === "}") {
      const bracket = this.brackets.pop();
      if (bracket !== undefined)
        this.listener.found("prose", bracket >> 1, offset, bracket % 2 === Number(char === "}"));
    } else {
      this.start = offset - 1;
      const end = this.listener.begin(this.start);
      if (end !== undefined) return end - this.base;
      this.scanner = new JsonScanner(this.listener);
      return next - 1;
    }
    return next;
  }

  /** Follows the strings and brackets of broken JSON to its end. */
  private skip(char: string, offset: number, chunk: string, next: number): void {
    const { owed } = this;
    if (offset === this.escapedAt) return;
    if (char === "\\") this.escapedAt = offset + 1;
    // After a stray quote, a new line is the likeliest place to be outside a string again.
    else if (this.quote) this.quote = char === this.quote || char === "\n" ? "" : this.quote;
    else if (char === '"' || (char === "'" && /[[{,:]\s*'$/.test(behind(chunk, next))))
      this.quote = char;
    else if (char === "[" || char === "{") {
      if (owed.push(char.charCodeAt(0) + 2) > MAX_DEPTH) throw tooDeep();
    } else if (char === "]" || char === "}") {
      const match = owed.lastIndexOf(char.charCodeAt(0));
      owed.length = match < 0 ? owed.length - 1 : match;
      if (!owed.length) this.listener.found("broken", this.start, offset, true);
    }
  }

  private readMarker(chunk: string, next: number): boolean {
    const text = behind(chunk, next);
    const marker = markerEnding(text);
    if (!marker) return false;
    // In a string of broken JSON it is text, unless reasoning is known to be open.
    const isInString = this.quote || text[text.length - marker.length - 1] === '"';
    if (isInString && this.owed.length && !this.reasoning) return false;
    const { name } = marker;
    const end = this.base + next;
    if (marker.closes) {
      // Some chat templates put the opening marker in the prompt, so a lone closing one ends reasoning too.
      if (!this.reasoning) this.endReasoning(this.unpaired?.get(name) ?? 0, end);
      else if (this.reasoning === name) this.endReasoning(this.reasoningStart, end);
      this.unpaired?.delete(name);
    } else if (marker.needsPair) {
      const unpaired = (this.unpaired ??= new Map());
      if (!unpaired.has(name)) unpaired.set(name, end - marker.length);
      return false;
    } else this.beginReasoning(name, end - marker.length);
    return !this.owed.length;
  }

  private readFence(text: string, end: number, endsLine: boolean): void {
    this.inFenceLine = false;
    const fence = (endsLine || this.reasoning) && fenceEnding(text);
    if (!fence) return;
    const { bar, name } = fence;
    if (!this.reasoning) {
      if (name && !/^json/i.test(name) && speaksOfReasoning(name))
        this.beginReasoning(bar, end - fence.length);
    } else if (bar.startsWith(this.reasoning)) {
      if (name && endsLine) this.innerFences++;
      else if (this.innerFences) this.innerFences--;
      else this.endReasoning(this.reasoningStart, end - fence.length + bar.length);
    }
  }

  private beginReasoning(name: string, start: number): void {
    if (this.reasoning || this.owed.length) return;
    this.reasoning = name;
    this.reasoningStart = start;
  }

  private endReasoning(start: number, end: number): void {
    this.listener.reasoned(start, end);
    this.reasoning = this.quote = "";
    this.brackets = [];
    this.owed = [];
  }

  /** A fence, like the end of the reply, ends whatever was left open. */
  private abandon(offset: number): void {
    const { brackets, listener } = this;
    if (this.owed.length) listener.found("broken", this.start, offset, false);
    if (brackets.length > 1)
      listener.found("prose", brackets[brackets.length - 1]! >> 1, offset, false);
    if (brackets.length) listener.found("prose", brackets[0]! >> 1, offset, false);
    this.brackets = [];
    this.owed = [];
  }
}

function behind(chunk: string, end: number): string {
  return chunk.slice(Math.max(0, end - LOOK_BEHIND), end);
}
