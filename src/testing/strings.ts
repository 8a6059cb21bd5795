// Strings that meet a schema's lengths, patterns and formats together.
import * as fc from "fast-check";
import * as runtime from "../../templates/runtime/index.js";
import { FORMATS, type Format } from "../model/constraints.js";
import { DECODED } from "../model/decoded.js";
import type { Chance } from "./chance.js";
import { patternOf, someLength, tryText, type Pattern } from "./patterns.js";
import { everyValueOf, MAX_SIZE, type Schema } from "./schema.js";

const DATE = "20[0-3]\\d-(0[1-9]|1[0-2])-(0[1-9]|1\\d|2[0-8])";
const ANY_DATE = "\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])";
const CLOCK = "([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d";
const ANY_TIME = `${CLOCK}(\\.\\d+)?(Z|[+-](0\\d|1[0-2]):[03]0)`;
const LABELS = "([a-zA-Z\\d]{1,63}\\.)";
const OCTET = "([1-9]?\\d|1\\d\\d|2[0-4]\\d|25[0-5])";
const HEX = "[\\da-fA-F]";

/**
 * Each format as patterns: how it is usually written, with hosts and addresses that are reserved for
 * examples, and more loosely, for where the usual way breaks another constraint.
 */
const SPELLINGS: Record<Format, [usual: string, loose: string]> = {
  date: [DATE, ANY_DATE],
  time: [`${CLOCK}Z`, ANY_TIME],
  "date-time": [`${DATE}T${CLOCK}Z`, `${ANY_DATE}T${ANY_TIME}`],
  duration: ["P[1-9]D|PT[1-9]H[1-5]\\dM", "P(\\d+Y)?(\\d+M)?(\\d+D)?(T(\\d+H)?(\\d+M)?(\\d+S)?)?"],
  email: ["[a-z]{3,}@example\\.com", "[\\w.+-]+@[a-zA-Z\\d.-]+\\.[a-zA-Z]+"],
  hostname: ["([a-z]{3,63}\\.)+example\\.com", `${LABELS}*[a-zA-Z\\d-]{1,63}`],
  ipv4: [`192\\.0\\.2\\.${OCTET}`, `(${OCTET}\\.){3}${OCTET}`],
  ipv6: [
    "2001:db8::[\\da-f]{1,4}",
    `(${HEX}{1,4}:){7}${HEX}{1,4}|(${HEX}{1,4}:){1,6}:${HEX}{0,4}|::${HEX}{0,4}`,
  ],
  uuid: [
    "[\\da-f]{8}-[\\da-f]{4}-4[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}",
    `(urn:uuid:)?${HEX}{8}(-${HEX}{4}){3}-${HEX}{12}`,
  ],
  uri: ["https://example\\.com/[a-z]{3,}", "[a-z][a-z\\d+.-]*:[\\w/.:@?=&#~+-]+"],
  "uri-reference": ["/[a-z]{3,}", "[\\w/.:@?=&#~+-]*"],
  "json-pointer": ["(/[a-z]{3,})+", "(/[^~]*)?"],
};

/** What codecs often decode, beside the formats: numbers, ids, times, places and JSON. */
const LIKELY = [
  "[1-9]\\d{0,2}\\.\\d[1-9]",
  "[1-9]\\d{0,3}",
  ...Object.values(SPELLINGS).map(([usual]) => usual),
  "[\\da-f]{24}",
  `${DATE}T${CLOCK}`,
  `${DATE}T${CLOCK}\\+00:00\\[UTC\\]`,
  CLOCK,
  "20[0-3]\\d-0[1-9]",
  "[1-9]\\.\\d\\.\\d",
  "#[\\da-f]{6}",
  "\\+1202555010\\d",
  "[1-9]\\d\\.\\d\\d USD",
  "USD|EUR",
  "en-US|de-DE",
  "Europe/Paris|Asia/Tokyo",
  "text/plain",
  "#/[a-z]{3}",
  "\\{\\}",
  "\\[\\]",
];

const TRIES = 600;

/** After this many tries a format is spelt loosely, and any character will do. */
const USUAL_TRIES = 40;

const WORDS = fc.lorem({ maxCount: 3 });

const patterns = new Map<string, Pattern>();

function parsed(source: string): Pattern {
  if (!patterns.has(source)) patterns.set(source, patternOf(source));
  return patterns.get(source)!;
}

const whole = (source: string): Pattern => parsed(`^(?:${source})$`);

export function fitsString(schema: Schema, text: string): boolean {
  return (
    runtime.minLength(text, schema.minLength ?? 0) &&
    runtime.maxLength(text, schema.maxLength ?? Infinity) &&
    everyValueOf(schema, "format").every((it) => runtime[FORMATS[it as Format]](text)) &&
    everyValueOf(schema, "pattern").every((it) => parsed(it).regex.test(text))
  );
}

/** `undefined` where none is found. With `isVaried`, the usual kind of string has not served. */
export function stringFor(schema: Schema, isVaried: boolean, chance: Chance): string | undefined {
  const own = everyValueOf(schema, "pattern").map(parsed);
  const formats = everyValueOf(schema, "format").map((it) => SPELLINGS[it as Format]);
  // The parser takes a number as a key only as JavaScript spells it, which its pattern cannot say.
  if (schema.pattern === DECODED["numeric-key"].spelling.value) own.push(whole("[1-9]\\d{0,5}"));
  const words = !own.length && !formats.length && !isVaried && chance.draw(WORDS);
  if (words && fitsString(schema, words)) return words;

  for (let i = 0; i < TRIES; i++) {
    const isUsual = i < USUAL_TRIES;
    // A pattern may spell out the format better than we do.
    const spelt = isUsual || !own.length || chance.coin() ? formats : [];
    const all = [...own, ...spelt.map((it) => whole(it[isUsual ? 0 : 1]))];
    const length = lengthFor(schema, all, 8 + (i >> 3), chance);
    const style = isUsual && !isVaried ? "plain" : chance.pick(["plain", "any", "alike"] as const);
    const text = tryText(all, length, style, chance);
    if (text !== undefined && fitsString(schema, text)) return text;
  }
  return undefined;
}

function lengthFor(schema: Schema, all: Pattern[], spread: number, chance: Chance): number {
  const min = Math.max(schema.minLength ?? 0, ...all.map((it) => it.lengths[0]));
  const longest = Math.min(schema.maxLength ?? Infinity, MAX_SIZE);
  const natural = all.length && chance.coin() ? someLength(chance.pick(all).tree, chance) : -1;
  if (natural >= min && natural <= longest) return natural;
  const max = Math.min(longest, min + spread);
  // Without anchors, a string may be longer than what the pattern matches.
  const matched = Math.min(max, ...all.map((it) => it.lengths[1]));
  return chance.between(Math.min(min, max), matched >= min && chance.coin() ? matched : max);
}

/** Strings of many kinds that fit, for a place where the parser wants more than the schema says. */
export function likelyStrings(schema: Schema, chance: Chance): string[] {
  return LIKELY.flatMap(
    (source) => stringFor({ pattern: `^(?:${source})$` }, false, chance) ?? [],
  ).filter((it) => fitsString(schema, it));
}
