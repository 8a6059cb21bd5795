// What the runtime makes an output type from: its name, and its readers and schemas in each form.
import type { Budget, Form } from "../../../templates/runtime/core/form.js";
import { MAX_DEPTH } from "../../../templates/runtime/core/limits.js";
import type { Schema, Usage } from "../../targets/limits.js";
import type { Lowered } from "../../targets/lower.js";
import { optionalKeysOf } from "../../targets/rules.js";
import { jsonOf } from "../../targets/size.js";
import { block, indent, jsonLiteral, stringLiteral } from "../code.js";
import { slotsOf } from "../../model/graph.js";
import { membersOf } from "../../model/shape.js";
import { choicesOf } from "../readers/checks.js";
import type { Readers } from "../readers/readers.js";
import { importOf, INTERNAL, type Destination } from "./paths.js";

export interface EmittedForm {
  form: Lowered;
  strict: Schema;
  relaxed: Schema;
  usages: Usage[];
  /** Whether its schemas are also written as files. */
  listed: boolean;
}

/** What the runtime needs to know of a form besides its readers and schemas. */
export function traitsOf({ form, usages }: EmittedForm): Partial<Form> {
  const { anyCase, limits } = form.rules;
  const optionalKeys = optionalKeysOf(form.rules);
  const budget: Budget | undefined =
    limits.strictTools === undefined ? undefined : { strictTools: [1, limits.strictTools] };
  for (const { name, count, limit } of usages) {
    if (budget && (name === "optionalProperties" || name === "unions"))
      budget[name] = [count, limit];
  }
  return {
    ...(optionalKeys !== "in-place" && { optionalKeys }),
    ...(anyCase && { anyCase }),
    ...(form.wrapped && { wrapped: true }),
    ...(form.graph.paths.size > MAX_DEPTH / 2 && { deep: true }),
    ...(budget && { budget }),
  };
}

/** Declares the readers of each form, and then the definition as `constant`. */
export function definitionCode(
  constant: string,
  {
    name,
    wireName,
    description,
  }: { name: string; wireName: string; description?: string | undefined },
  forms: EmittedForm[],
  readers: Readers,
  schemaText = (schema: Schema): string => stringLiteral(jsonOf(schema)),
): { code: string; firstReader: string } {
  const plain = forms.find((it) => it.form.rules.target === "plain")!.form;
  const roots = forms.map(({ form }) => readers.reader(form.shape, name, form, plain));
  const choices = choicesIn(forms);
  const traits = forms.map((it) => ({ ...traitsOf(it), ...(choices.length && enumRoomOf(it)) }));
  const { anyCase, budget } = traits[0]!;
  const properties = [
    `name: ${stringLiteral(wireName)}`,
    ...(description ? [`description: ${stringLiteral(description)}`] : []),
    ...(choices.length
      ? [`choices: { names: ${jsonLiteral(choices)}, fill: rt.fillChoices }`]
      : []),
    `targets: ${jsonLiteral(forms.map((it) => it.form.rules.target))}`,
    `read: ${roots[0]}`,
    ...propertiesOf({ anyCase, budget }),
    `forms() {\n${indent(formsCode(forms, roots, traits, schemaText))}\n}`,
  ];
  const head = `export const ${constant}: rt.Definition<${targetsType(forms)}> = {`;
  return { code: block(head, properties, "};"), firstReader: roots[0]! };
}

const propertiesOf = (traits: object): string[] =>
  Object.entries(traits).flatMap(([key, value]) => (value ? `${key}: ${jsonLiteral(value)}` : []));

/** The body of `forms`. A schema that occurs twice is written once. */
function formsCode(
  forms: EmittedForm[],
  roots: string[],
  traits: Partial<Form>[],
  schemaText: (schema: Schema) => string,
): string {
  const texts = forms.map((it) => ({ strict: jsonOf(it.strict), relaxed: jsonOf(it.relaxed) }));
  const all = texts.flatMap((it) => [it.strict, it.relaxed]);
  const shared: string[] = [];
  const entries = forms.map(({ form }, i) => {
    const schemas = (["strict", "relaxed"] as const).map((kind) => {
      const text = texts[i]![kind];
      const first = all.indexOf(text);
      if (first === all.lastIndexOf(text)) return `${kind}: ${schemaText(forms[i]![kind])}`;
      shared[first] ??= `const schema${first} = ${schemaText(forms[i]![kind])};\n`;
      return `${kind}: schema${first}`;
    });
    const properties = [`read: ${roots[i]}`, "layouts", ...propertiesOf(traits[i]!), ...schemas];
    return block(`${form.rules.target}: {`, properties, "}");
  });
  return shared.join("") + block("return {", entries, "};");
}

/** For a module in that folder of the output. */
export function codecImports(
  { codecs }: Readers,
  destination: Destination,
  folder = INTERNAL,
): string[] {
  const inside = { ...destination, folder: `${destination.folder}/${folder}` };
  return [...codecs].flatMap(([codec, name]) => importOf(codec.export, name, inside, false)[0]);
}

/** What a list given at run time may still take of the provider's limits on enums. */
function enumRoomOf({ form, usages }: EmittedForm): Partial<Form> {
  const room = usages.filter((it) => it.name === "enumValues" || it.name === "characters");
  const { largeEnumValues, largeEnumCharacters } = form.rules.limits;
  const left = Object.fromEntries(room.map((it) => [it.name, it.limit - it.count]));
  return {
    enumRoom: {
      ...left,
      ...(largeEnumValues && largeEnumCharacters && { largeEnumValues, largeEnumCharacters }),
      ...(form.rules.takesLiteral && { plainOnly: true }),
    },
  };
}

export function choicesIn(forms: EmittedForm[]): string[] {
  const { form, strict } = forms.find((it) => it.form.rules.target === "plain")!;
  if (!jsonOf(strict).includes("choices")) return [];
  const { shape, graph } = form;
  const shapes = [shape, ...[...graph.paths.keys()].flatMap(slotsOf).map((it) => it.shape)];
  return [...new Set(choicesOf(shapes.flatMap(membersOf)))];
}

/** The names that `withChoices` takes, as a last type argument. */
export function choicesArgument(names: string[]): string {
  return names.length ? `, ${names.map(stringLiteral).join(" | ")}` : "";
}

export function targetsType(forms: EmittedForm[]): string {
  return forms.map(({ form }) => `"${form.rules.target}"`).join(" | ");
}
