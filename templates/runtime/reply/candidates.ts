// The bracketed stretches of a whole reply, each with its JSON or with what is wrong with it.
import { AS_WRITTEN, asWritten, Builder } from "./builder.js";
import { show, StructuredError, type Issue } from "../core/error.js";
import { Finder, type Finding, type Listener } from "./finder.js";
import { parseJson } from "../core/json.js";
import { MAX_BRACKETS, MAX_TEXT } from "../core/limits.js";
import { EXACT_INTEGER, keysIn, repeatIssue } from "../core/losses.js";
import { GAP, type Fields } from "../core/objects.js";
import { Pattern } from "./pattern.js";
import { addRepair, type Repair, type RepairKind } from "../core/repair.js";
import type { JsonScanner } from "./scanner.js";

export interface Span {
  start: number;
  end: number;
}

export interface Candidate extends Span {
  finding: Finding;
  isClosed: boolean;
  json: unknown;
  repairs: Repair[] | undefined;
  /** The syntax error of a broken one, or a key that a whole one repeats. */
  issue: Issue | undefined;
  /** Its text, if `JSON.parse` read it: what that may have lost is not in `issue` yet. */
  parsed: string | undefined;
}

export interface Scan {
  /** In the order of their ends. */
  candidates: Candidate[];
  /** In the order of their ends; a later block may hold earlier ones. */
  reasoning: Span[];
  endsInReasoning: boolean;
}

const TABLE = /* @__PURE__ */ new Map([[asWritten, AS_WRITTEN]]);

const CLEAN_START = /* @__PURE__ */ new Pattern(/\{\s{0,18}"|\[\s{0,18}["{[]/);

class Collector extends Builder implements Listener {
  candidates: Candidate[] = [];
  reasoning: Span[] = [];

  private readonly reply: string;
  private repairs: Repair[] | undefined;
  private issue: Issue | undefined;
  private shortcuts = 2;

  constructor(reply: string) {
    super(TABLE);
    this.reply = reply;
  }

  /** Most replies are one clean value among prose, which `JSON.parse` reads far faster than the scanner. */
  begin(start: number): number | undefined {
    const { reply } = this;
    this.reset(asWritten);
    this.repairs = this.issue = undefined;
    if (!this.shortcuts || !CLEAN_START.isAt(reply, start)) return undefined;
    this.shortcuts--;
    const end = reply.lastIndexOf(reply[start] === "{" ? "}" : "]") + 1;
    const text = reply.slice(start, end);
    this.root = parseJson(text);
    if (this.root === undefined) return undefined;
    this.found("json", start, end, true, text);
    return end;
  }

  override key(key: string): void {
    super.key(key);
    if (Object.hasOwn(this.innermost() as Fields, key)) this.issue ??= repeatIssue(this.path(true));
  }

  override close(hasGap?: boolean): void {
    if (hasGap) Object.assign(this.innermost() as Fields, { [GAP]: true });
    super.close();
  }

  repair(kind: RepairKind, inSlot: boolean): void {
    addRepair((this.repairs ??= []), kind, this.path(inSlot));
  }

  failed({ expected, advice, committed }: JsonScanner, offset: number): void {
    if (!committed) return;
    const received = show(this.reply.slice(offset, offset + 20));
    const path = this.path(!/^(?:a key|",")/.test(expected));
    const message = `expected ${expected}, before ${received}${advice && `; ${advice}`}`;
    const code = expected === EXACT_INTEGER ? "rounded" : "syntax";
    this.issue = { code, path, message, expected, received };
  }

  found(finding: Finding, start: number, end: number, isClosed: boolean, parsed?: string): void {
    const isJson = finding === "json";
    const json = isJson ? this.root : undefined;
    const repairs = isJson ? this.repairs : undefined;
    const issue = isJson || finding === "broken" ? this.issue : undefined;
    this.candidates.push({ finding, start, end, isClosed, json, repairs, issue, parsed });
  }

  reasoned(start: number, end: number): void {
    const { candidates } = this;
    this.reasoning.push({ start, end });
    let first = candidates.length;
    while (first && candidates[first - 1]!.end > start) first--;
    if (first === candidates.length) return;
    // The tag may have stood in a string that was cut off.
    candidates.push(
      ...candidates
        .splice(first)
        .filter((it) => it.finding === "begun")
        .slice(0, 10),
    );
  }
}

export function scan(reply: string): Scan {
  const collector = new Collector(reply);
  const finder = new Finder(collector);
  finder.push(reply);
  finder.end();
  return {
    candidates: collector.candidates,
    reasoning: collector.reasoning,
    endsInReasoning: !!finder.reasoning,
  };
}

export function checkText(text: string, earlier = 0): void {
  if (typeof text !== "string")
    throw new StructuredError("no-json", `Expected the text of a reply, received ${show(text)}.`);
  if (earlier + text.length > MAX_TEXT)
    throw new StructuredError("limit", `The reply is longer than ${MAX_TEXT} characters.`);
  if (text.length <= MAX_BRACKETS) return;
  let brackets = 0;
  for (let i = 0; i < text.length; i++) if ((text.charCodeAt(i) | 32) === 123) brackets++;
  if (brackets > MAX_BRACKETS)
    throw new StructuredError("limit", `The reply has more than ${MAX_BRACKETS} opening brackets.`);
}

/**
 * The whole text if it is JSON; else the first outermost object or array that is; else `undefined`.
 * Nothing is repaired. To read a reply as a type, use its `fromText`.
 */
export function parseJsonLenient(text: string): unknown {
  checkText(text);
  let json = parseJson(text);
  if (json === undefined) {
    let enclosure = Infinity;
    for (const candidate of scan(text).candidates.reverse()) {
      if (candidate.start > enclosure) continue;
      if (candidate.finding === "prose" && candidate.isClosed) enclosure = candidate.start;
      if (candidate.finding === "json" && !candidate.repairs) json = candidate.json;
    }
  }
  keysIn(json);
  return json;
}
