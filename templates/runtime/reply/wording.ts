// Words by which a reply says that a value is not its own answer. They only ever lead to a refusal.
import { Pattern } from "./pattern.js";

const words = (...lists: string[]): string => `(?:${lists.join("|")})`;

/** These reach to the end of their sentence, up to 40 characters away. None may be longer than 20. */
const FOR_EXAMPLE = /* @__PURE__ */ words(
  "for (?:example|instance)|e\\.g\\.|(?:an?|valid) (?:example|sample|template)|hypothetical(?:ly)?",
  "expected (?:format|shape|output)|(?:zum|ein) beispiel|z\\. ?b\\.|(?:par|un) exemple",
  "(?:por|un|um) e[jx]emplo|(?:ad|per|un) esempio|bijvoorbeeld|na przykład|například|till exempel",
  "for eksempel|esimerkiksi|örneğin|misalnya|ví dụ|например|наприклад|مثال|לדוגמה|उदाहरण",
  "例えば|たとえば|例如|比如|예를 들어",
);

/** These are a label of their own. */
const EXAMPLE = /* @__PURE__ */ words(
  "examples?|sample|template|beispiel|exemple|e[jx]emplo|esempio|voorbeeld|contoh|пример|示例|例|예시",
);

/** These stand directly before the value. */
const NOT_OWN = /* @__PURE__ */ words(
  "such as|(?:something|(?:would|might|could) look|an? \\w+ looks) like(?: this| so)?",
  "(?<!\\b(?:I|we) )(?:says?|said|claims?|claimed|wrote|sent)|input was|(?:can't|cannot|won't) \\w+",
);

let forExample: RegExp | undefined;
let label: Pattern | undefined;

/** Whether the text before a value says that it is not the answer. */
export function disowns(lead: string): boolean {
  forExample ??= new RegExp(`(?:^|[^a-z])${FOR_EXAMPLE}[^.!?。)\\n]{0,40}$`, "gi");
  label ??= new Pattern(
    `(?:(?:^|[\\n.!?#*])\\s*${EXAMPLE}(?: output| json| format| response)?|\\b${NOT_OWN})[\\s*]*[:：]?`,
    "i",
  );
  forExample.lastIndex = Math.max(0, lead.length - 61);
  return lead !== "" && (forExample.test(lead) || label.ends(lead));
}

/** Words after a value that say so. */
export const DENIAL: Pattern = /* @__PURE__ */ new Pattern(
  /\s*(?:but|aber|mais|pero)\b|[\s.]*(?:That|This)(?: is|'s| was) (?:only|just) an example/,
);

/** Whether an object's text starts as a report of failure does. */
export function reportsFailure(text: string): boolean {
  return /["'](?:errors?|refusal|failure)["']/i.test(text.slice(0, 200));
}
