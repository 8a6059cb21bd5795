// Words by which a reply says that a value is not its own answer. They only ever lead to a refusal.

/** These reach to the end of their sentence. */
const EXAMPLE =
  /(?:\b(?:for (?:example|instance)|e\.g\.|(?:an?|valid) (?:example|sample|template)|expected (?:format|shape|output)|hypothetical(?:ly)?|(?:zum|ein) beispiel|z\. ?b\.|(?:par|un) exemple|(?:por|un|um) e[jx]emplo|(?:ad|per|un) esempio|bijvoorbeeld|na przykład)|например|例えば|たとえば|例如|比如|예를 들어)[^.!?。\n]{0,40}$/i;

/** These stand directly before the value. */
const LEAD_IN =
  /(?:(?:^|[\n.!?#*]\s*)(?:examples?|sample|template|beispiel|exemple|e[jx]emplo|esempio|voorbeeld|пример|示例|例|예시)(?: (?:output|json|format|response))?|\b(?:such as|(?:looks?|something) like(?: this| so)?|(?<!\b(?:I|we) )(?:says?|said|claims?|claimed|wrote)))[\s*]*[:：]?$/i;

const CONTRADICTION = /^\s*(?:but|aber|mais|pero)\b/;

/** `lead` is the text before a value, and `rest` the text after it. */
export function disowns(lead: string, rest: string): boolean {
  return !!lead && (EXAMPLE.test(lead) || LEAD_IN.test(lead) || CONTRADICTION.test(rest));
}

/** Whether an object's text starts as a report of failure does. */
export function reportsFailure(text: string): boolean {
  return /["'](?:errors?|refusal|failure)["']/i.test(text.slice(0, 200));
}
