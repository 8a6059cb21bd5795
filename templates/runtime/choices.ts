// Puts the lists that `withChoices` is given into a form's schemas and its parser.
import { choicePhrase } from "./core/choice.js";
import { StructuredError } from "./core/error.js";
import type { ChoiceList, ChoiceLists, EnumRoom, Form } from "./core/form.js";
import { isObject, own, type Fields } from "./core/objects.js";

const isList = Array.isArray as (list: ChoiceList) => list is readonly string[];

const valuesOf = (list: ChoiceList): string[] =>
  isList(list) ? Array.from(new Set(list)) : Object.keys(list);

// A client asks for its own form of a type at each request and each tool call.
const filledForms = new WeakMap<ChoiceLists, Map<Form, Form>>();

export function fillChoices(form: Form, lists: ChoiceLists): Form {
  const known = filledForms.get(lists) ?? new Map<Form, Form>();
  if (!known.has(form)) filledForms.set(lists, known.set(form, filled(form, lists)));
  return known.get(form)!;
}

function filled(form: Form, lists: ChoiceLists): Form {
  const choices = new Map<string, Set<string>>();
  for (const [name, list] of Object.entries(lists)) {
    if (list === undefined) continue;
    const texts: unknown[] = typeof list === "object" && list !== null ? Object.values(list) : [];
    if (!texts.length || texts.some((it) => typeof it !== "string"))
      throw new StructuredError(
        "config",
        `The choices for ${name} must be one or more strings, as a list or with their meanings as an object.`,
      );
    choices.set(name, new Set(valuesOf(list)));
  }
  return {
    ...form,
    choices,
    strict: fillSchema(form.strict, lists, form.enumRoom),
    relaxed: fillSchema(form.relaxed, lists),
  };
}

/** Each marked string becomes an enum while there is room. Without a list it is a plain string. */
export function fillSchema(text: string, lists: ChoiceLists, room: EnumRoom = {}): string {
  const places: [name: string, schema: Fields][] = [];
  // A reviver would take several times as long as the parsing.
  const unmark = (part: unknown): void => {
    if (typeof part !== "object" || part === null) return;
    Object.values(part).forEach(unmark);
    if (isObject(part) && part["type"] === "string" && typeof part["choices"] === "string") {
      places.push([part["choices"], part]);
      delete part["choices"];
    }
  };
  const root = JSON.parse(text) as Fields;
  unmark(root);

  let { enumValues = Infinity, characters = Infinity } = room;
  for (const [name, schema] of places) {
    const list = own(lists, name) as ChoiceList | undefined;
    if (!list) continue;
    const values = valuesOf(list);
    const size = values.join("").length;
    const isLarge =
      values.length > (room.largeEnumValues ?? Infinity) && size > room.largeEnumCharacters!;
    const isOdd = room.plainOnly && values.some((it) => JSON.stringify(it).length > it.length + 2);
    if (isLarge || isOdd || values.length > enumValues || size > characters)
      describe(schema, inWords("One of:", list));
    else {
      enumValues -= values.length;
      characters -= size;
      schema["enum"] = values;
      if (!isList(list)) describe(schema, meanings(list));
    }
  }
  // Inside JSON text, and as the keys of a record, such a string is only described.
  for (const [name, list] of Object.entries(lists))
    if (list && text.includes(choicePhrase(name)))
      describe(root, inWords(`The list ${name}:`, list));
  return JSON.stringify(root);
}

const meanings = (list: Readonly<Record<string, string>>): string =>
  Object.entries(list)
    .map(([value, meaning]) => `${JSON.stringify(value)} = ${meaning.replace(/\s+/g, " ")}`)
    .join("\n");

const inWords = (head: string, list: ChoiceList): string =>
  isList(list) ? `${head} ${JSON.stringify(valuesOf(list))}` : `${head}\n${meanings(list)}`;

function describe(schema: Fields, text: string): void {
  const { description } = schema;
  schema["description"] = typeof description === "string" ? `${description}\n${text}` : text;
}
